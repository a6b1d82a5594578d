package report

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Goal is one of a game's goals, or one step of a goal that has several.
type Goal struct {
	Number     int // from 1, within its world
	Name, Step string
	Players    int       // who were in the world
	Attempts   []Attempt // of those who got to it, or to the step before
}

// Attempt is one player's try at a goal. Its times count only those for which they were connected.
type Attempt struct {
	Player  *Player
	Reached bool
	Span                  // from the step before, or joining, until they got there or left
	Took    time.Duration // of that span
	Total   time.Duration // since joining
	// Haunt is where they spent most of it. Its Frame is nil if that is not known.
	Haunt     Position
	HauntTime time.Duration

	positions, rides []Position
}

// Label names the goal.
func (g Goal) Label() string { return cmp.Or(g.Step, g.Name) }

// Reached returns how many players got there.
func (g Goal) Reached() int { return len(g.Attempts) - len(g.Stopped()) }

// Stopped returns the attempts of those who got no further than this.
func (g Goal) Stopped() []Attempt {
	return slices.DeleteFunc(slices.Clone(g.Attempts), func(a Attempt) bool { return a.Reached })
}

// Took returns the median time that those who got there spent on this goal alone.
func (g Goal) Took() time.Duration { return g.median(func(a Attempt) time.Duration { return a.Took }) }

// Total returns the median time from joining to getting there.
func (g Goal) Total() time.Duration {
	return g.median(func(a Attempt) time.Duration { return a.Total })
}

func (g Goal) median(value func(Attempt) time.Duration) time.Duration {
	var times []time.Duration
	for _, a := range g.Attempts {
		if a.Reached {
			times = append(times, value(a))
		}
	}
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

func (w *World) findGoals() {
	for _, declared := range w.declared {
		if !declared.Goal {
			continue
		}
		first := len(w.Goals)
		steps := declared.Steps
		if len(steps) == 0 {
			steps = []string{""}
		}
		for _, step := range steps[:min(len(steps), maxKinds-first)] {
			w.Goals = append(w.Goals, Goal{Number: len(w.Goals) + 1, Name: declared.Name, Step: oneLine(step), Players: len(w.Tracks)})
		}
		for _, track := range w.Tracks {
			w.addAttempts(w.Goals[first:], track)
		}
	}
}

// addAttempts follows one player through the steps of one goal, which they may take in any order.
func (w *World) addAttempts(steps []Goal, track *Track) {
	since, left := track.Stays[0].From, track.Stays[len(track.Stays)-1].To
	done := make([]bool, len(steps))
	for _, e := range w.Events {
		if !e.Goal || e.At > left || e.Player != nil && e.Player != track.Player {
			continue
		}
		for i := range steps {
			if done[i] || steps[i].Name != e.Name || steps[i].Step != "" && steps[i].Step != e.Detail {
				continue
			}
			done[i] = true
			// What the others got to together before this player came is neither their doing nor theirs to do.
			if e.At >= since {
				steps[i].Attempts = append(steps[i].Attempts, track.attempt(Span{since, e.At}, true))
				since = e.At
			}
			break
		}
	}
	if i := slices.Index(done, false); i >= 0 {
		steps[i].Attempts = append(steps[i].Attempts, track.attempt(Span{since, left}, false))
	}
}

func (t *Track) attempt(span Span, reached bool) Attempt {
	a := Attempt{Player: t.Player, Reached: reached, Span: span, Took: t.played(span), Total: t.played(Span{0, span.To})}
	a.positions, a.rides = during(t.Positions, span), during(t.Rides, span)
	a.Haunt, a.HauntTime = hauntOf(a.positions)
	return a
}

// during returns those of some positions, which are in order, that lie in a span.
func during(positions []Position, span Span) []Position {
	firstFrom := func(at time.Duration) int {
		i, _ := slices.BinarySearchFunc(positions, at, func(p Position, at time.Duration) int { return cmp.Compare(p.At, at) })
		return i
	}
	return positions[firstFrom(span.From):firstFrom(max(span.To, span.From)+1)]
}

// hauntOf returns the middle of the few metres in which most of some positions lie, at the first time there, and how long was spent there.
func hauntOf(positions []Position) (haunt Position, spent time.Duration) {
	const side = 2.0 // m; a square and the eight around it count together
	counts := map[cell]int{}
	for _, p := range positions {
		for _, near := range cellAt(p, side).block() {
			counts[near]++
		}
	}
	var best cell
	for _, p := range positions {
		if here := cellAt(p, side); counts[here] > counts[best] {
			best = here
		}
	}
	var found float64
	for _, p := range positions {
		here := cellAt(p, side)
		if here.frame != best.frame || math.Abs(here.x-best.x) > 1 || math.Abs(here.y-best.y) > 1 {
			continue
		}
		if found == 0 {
			haunt = p
		}
		found++
		haunt.X += (p.X - haunt.X) / found
		haunt.Y += (p.Y - haunt.Y) / found
	}
	return haunt, time.Duration(found) * time.Second
}

// Snag is a goal at which players got stuck.
type Snag struct {
	Goal
	Stuck     []Attempt     // those who never got there or, if all did, everybody's
	Spent     time.Duration // by all of those together
	Haunt     Position      // where they spent most of it
	HauntTime time.Duration
	// Berth is where what they were aboard lay for most of it. Its Frame is nil if there was no such place.
	Berth Position
}

// Snags returns the goals at which players stopped, the costliest first, and then the slowest of those that all got past.
func (w *World) Snags() (snags []Snag) {
	const most = 3
	var slowest Snag
	told := map[*Player]bool{} // a player is stuck on the first goal that they missed, and not again on each after it
	for _, goal := range w.Goals {
		stopped := slices.DeleteFunc(goal.Stopped(), func(a Attempt) bool { return told[a.Player] })
		for _, a := range stopped {
			told[a.Player] = true
		}
		if len(stopped) > 0 {
			snags = append(snags, newSnag(goal, stopped))
		}
		if len(goal.Stopped()) > 0 {
			continue
		}
		if passed := newSnag(goal, goal.Attempts); passed.Spent > slowest.Spent {
			slowest = passed
		}
	}
	slices.SortStableFunc(snags, func(a, b Snag) int { return cmp.Compare(b.Spent, a.Spent) })
	snags = snags[:min(len(snags), most)]
	if slowest.Spent > 0 && len(w.Goals) > 1 {
		snags = append(snags, slowest)
	}
	return snags
}

func newSnag(goal Goal, stuck []Attempt) Snag {
	snag := Snag{Goal: goal, Stuck: stuck}
	var positions, rides []Position
	for _, a := range stuck {
		snag.Spent += a.Took
		positions = append(positions, a.positions...)
		rides = append(rides, a.rides...)
	}
	snag.Haunt, snag.HauntTime = hauntOf(positions)
	if berth, spent := hauntOf(rides); spent > snag.Spent/2 {
		snag.Berth = berth
	}
	return snag
}

// Passed reports whether everybody who tried the goal got there in the end.
func (s Snag) Passed() bool { return s.Stuck[0].Reached }

// Brief reports whether the players left too soon to be called stuck: after less than half a minute, and than others needed.
func (s Snag) Brief() bool { return s.Longest().Took < max(s.Took(), 30*time.Second) }

// Each returns the mean time that a player spent on it.
func (s Snag) Each() time.Duration { return s.Spent / time.Duration(len(s.Stuck)) }

// HauntShare returns the part of their time that they spent at the Haunt, in per cent.
func (s Snag) HauntShare() float64 {
	return math.Round(100 * min(s.HauntTime.Seconds()/max(s.Spent.Seconds(), 1), 1))
}

// Longest returns the attempt that took the most time.
func (s Snag) Longest() Attempt {
	return slices.MaxFunc(s.Stuck, func(a, b Attempt) int { return cmp.Compare(a.Took, b.Took) })
}
