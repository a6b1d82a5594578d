package rules

import (
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// Goal is a scenario's goal, with the things that it names.
type Goal struct {
	Do                   scenario.Task
	Text                 string
	At                   Area
	Ship, Prop           sim.ID
	Speed, Seconds, Zoom float64
	Shortcut             bool
	Via                  []Area
	Hints                []Hint
	To                   sim.ID // the ship that Ship docks to
}

// Hint is a designer's advice, for a player who is in an area.
type Hint struct {
	In, Arrow Area
	Text      string
}

// Score is how far the players have got, together. Times are ticks, and zero is not yet.
type Score struct {
	Done           []uint64 // by goal
	Started, Ended uint64
	Late           bool    // it ended by running out of time
	Bump           float64 // m/s of the last landing, if that was too hard
}

// Progress is the running scenario's score.
var Progress = sim.NewGlobal[Score](Game, "progress")

// Count returns how many goals are done.
func (s *Score) Count() (done int) {
	for _, at := range s.Done {
		done += min(int(at), 1)
	}
	return done
}

// Open reports whether a goal is one for the players to work on now.
func (s *Score) Open(brief *Briefing, goal int) bool {
	return s.Ended == 0 && goal < len(s.Done) && s.Done[goal] == 0 && (brief.Mission.AnyOrder || goal == slices.Index(s.Done, 0))
}

// SecondsLeft returns the time until the mission, or an open goal, is lost. It is infinite if there is no limit.
func (s *Score) SecondsLeft(w *sim.World) float64 {
	brief := Brief.Get(w)
	now := w.Time(w.Tick())
	left := math.Inf(1)
	if brief.Mission.Seconds > 0 && s.Started > 0 {
		left = w.Time(s.Started) + brief.Mission.Seconds - now
	}
	for i := range brief.Goals {
		since := s.Started
		if brief.Goals[i].Seconds == 0 || since == 0 || !s.Open(brief, i) {
			continue
		}
		if i > 0 && !brief.Mission.AnyOrder {
			since = s.Done[i-1]
		}
		left = min(left, w.Time(since)+brief.Goals[i].Seconds-now)
	}
	return left
}

// delayed returns the score as if all in it had happened a tick later.
func (s *Score) delayed() Score {
	later := *s
	later.Started++
	later.Done = slices.Clone(s.Done)
	for i, at := range later.Done {
		if at != 0 {
			later.Done[i]++
		}
	}
	return later
}

func judgeGoals(w *sim.World) {
	brief, score := Brief.Get(w), *Progress.Get(w)
	listMission(w, &score)
	var pawns []*sim.Entity
	for p := range w.Players() {
		if p.Entity() != nil && len(brief.Goals) > 0 {
			pawns = append(pawns, p.Entity())
		}
	}
	switch {
	case len(pawns) == 0:
		if score.Started != 0 && score.Ended == 0 { // the clocks stand still while nobody plays
			Progress.Set(w, score.delayed())
		}
	case score.Ended != 0:
		if slices.ContainsFunc(pawns, func(pawn *sim.Entity) bool { return bool(Controls.Of(pawn).Restart) }) {
			restart(w)
		}
	case score.Started == 0:
		Progress.Set(w, Score{Done: make([]uint64, len(brief.Goals)), Started: w.Tick()})
	case score.SecondsLeft(w) < 0:
		score.Ended, score.Late = w.Tick(), true
		Progress.Set(w, score)
		for _, pawn := range pawns {
			timeouts.Fire(pawn, "")
		}
	default:
		advance(w, score, pawns)
	}
}

// advance notes the first goal that has just been met.
func advance(w *sim.World, score Score, pawns []*sim.Entity) {
	brief := Brief.Get(w)
	for i := range brief.Goals {
		goal := &brief.Goals[i]
		if score.Done[i] != 0 || !score.Open(brief, i) && !goal.Shortcut {
			continue
		}
		if speed, landed := touchdown(w.Entity(goal.Ship)); goal.Do == scenario.Land && landed && goal.At.Holds(w.Entity(goal.Ship)) && speed >= goal.Speed {
			score.Bump = speed
			hardLandings.Fire(w.Entity(goal.Ship), "")
			Progress.Set(w, score)
		}
		if !goal.met(w, pawns) {
			continue
		}
		score.Done, score.Bump = slices.Clone(score.Done), 0
		for j := range i + 1 {
			if score.Done[j] == 0 && (j == i || goal.Shortcut) {
				score.Done[j] = w.Tick()
				mission.ReachTogether(w, brief.Goals[j].Text)
			}
		}
		if score.Count() == len(score.Done) {
			score.Ended = w.Tick()
		}
		Progress.Set(w, score)
		return
	}
}

func (g *Goal) met(w *sim.World, pawns []*sim.Entity) bool {
	ship, prop := w.Entity(g.Ship), w.Entity(g.Prop)
	if g.Ship != 0 && (ship == nil || ship.In() == nil) {
		return false
	}
	switch g.Do {
	case scenario.Reach:
		return g.At.Holds(ship) || ship == nil && slices.ContainsFunc(pawns, g.At.Holds)
	case scenario.Carry:
		return g.At.Holds(prop)
	case scenario.Bring:
		return g.At.Holds(prop) && prop.Driver() == 0 && fmath.Len(prop.State().Velocity) < 0.5
	case scenario.Sit:
		return Ships.Get(ship).Pilot != 0
	case scenario.Leave:
		return slices.ContainsFunc(pawns, func(pawn *sim.Entity) bool { return pawn.In() == ship.In() })
	case scenario.Speed:
		return fmath.Len(ship.State().Velocity) >= g.Speed
	case scenario.Spin:
		return math.Abs(ship.State().Spin) >= g.Speed
	case scenario.Stop:
		return g.At.Holds(ship) && fmath.Len(frames.Convert(ship.State(), ship.In(), g.At.Frame(w)).Velocity) < g.Speed
	case scenario.Dock:
		return slices.ContainsFunc(Docked(ship), func(e *sim.Entity) bool { return e.ID() == g.To })
	case scenario.DigOut, scenario.FillIn, scenario.CutAway, scenario.Patch:
		return g.At.Frame(w) != nil && len(g.Spots(w)) == 0
	case scenario.Land:
		speed, landed := touchdown(ship)
		return landed && speed < g.Speed && g.At.Holds(ship)
	}
	return false
}
