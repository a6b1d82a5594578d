package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
)

// World is what the players did in one scenario, from its start to its end.
type World struct {
	Scenario string
	Source   *Player // the server, or the player whose own recording it is
	From, To time.Duration
	Tracks   []*Track // without the bots', unless there were only bots
	Events   []Event  // in order
	Tunings  []Tuning

	Goals  []Goal
	Counts []Count
	Areas  []*Area

	run      string // in a player's own recording, its name in the server's
	declared []journal.EventType
	tracks   map[*Player]*Track
	frames   map[world.ID]*Frame
}

// Track is one player's way through a world.
type Track struct {
	Player    *Player
	Stays     []Span
	Positions []Position // one a second
	Rides     []Position // of what they were aboard, in the frame around that
}

// Span is a stretch of a recording's time.
type Span struct{ From, To time.Duration }

// Position is a point in a frame's own coordinates, at a time.
type Position struct {
	At    time.Duration
	Frame *Frame // nil for nowhere
	X, Y  float64
}

// Frame is a place that players were in.
type Frame struct {
	ID    world.ID
	Name  string
	parts map[uint64][]journal.Line // the last that was seen of each
}

// Event is one firing of one of the game's events.
type Event struct {
	Name, Detail string
	Goal         bool
	Player       *Player // may be nil; a goal is then everybody's
	Times        int
	Position
}

// Tuning is a tunable's value from a time on.
type Tuning struct {
	At time.Duration
	journal.Tuned
}

// Count is how often one of the game's events happened.
type Count struct {
	Name     string
	Total    int
	ByPlayer []Share
	Timeline Graph
}

// Share is one player's part of a Count.
type Share struct {
	Name  string
	Times int
}

func newWorld(scenario string, source *Player, from time.Duration) *World {
	return &World{Scenario: oneLine(scenario), Source: source, From: from, tracks: map[*Player]*Track{}, frames: map[world.ID]*Frame{}}
}

func (w *World) read(notes *journal.Notes, at time.Duration, player func(number int) *Player) {
	for _, declared := range notes.Declared {
		w.declare(declared)
	}
	for _, outline := range notes.Outlines {
		frame := w.frame(outline.Frame)
		frame.Name = cmp.Or(oneLine(outline.Name), frame.Name)
		frame.parts[outline.Part] = outline.Lines
	}
	for _, position := range notes.Positions {
		p, placed := player(position.Player), w.position(position, at)
		if p != nil && placed.Frame != nil {
			track := w.track(p)
			track.Positions = append(track.Positions, placed)
		}
	}
	for _, position := range notes.Rides {
		p, placed := player(position.Player), w.position(position, at)
		if p != nil && placed.Frame != nil {
			track := w.track(p)
			track.Rides = append(track.Rides, placed)
		}
	}
	for _, fired := range notes.Events {
		event := Event{Name: oneLine(fired.Name), Detail: oneLine(fired.Detail), Goal: fired.Goal, Player: player(fired.Player), Times: 1 + max(fired.More, 0)}
		event.At = at
		if fired.Placed {
			event.Position = w.position(fired.Position, at)
		}
		w.Events = append(w.Events, event)
	}
	for _, tuned := range notes.Tuned {
		tuned.Name, tuned.Unit = oneLine(tuned.Name), oneLine(tuned.Unit)
		w.Tunings = append(w.Tunings, Tuning{at, tuned})
	}
}

func (w *World) declare(declared journal.EventType) {
	declared.Name = oneLine(declared.Name)
	i := slices.IndexFunc(w.declared, func(other journal.EventType) bool { return other.Name == declared.Name })
	if i < 0 {
		w.declared = append(w.declared, declared)
	} else {
		w.declared[i] = declared
	}
}

func (w *World) position(p journal.Position, at time.Duration) Position {
	const farthest = 1e30 // m
	if math.Abs(p.X) < farthest && math.Abs(p.Y) < farthest {
		return Position{At: at, Frame: w.frame(p.Frame), X: p.X, Y: p.Y}
	}
	return Position{At: at}
}

func (w *World) frame(id world.ID) *Frame {
	if w.frames[id] == nil {
		w.frames[id] = &Frame{ID: id, Name: fmt.Sprint("frame ", id), parts: map[uint64][]journal.Line{}}
		if id == 0 {
			w.frames[id].Name = "the open world"
		}
	}
	return w.frames[id]
}

func (w *World) track(p *Player) *Track {
	if w.tracks[p] == nil {
		w.tracks[p] = &Track{Player: p}
	}
	return w.tracks[p]
}

func (w *World) addStay(p *Player, from, to time.Duration) {
	track := w.track(p)
	track.Stays = append(track.Stays, Span{from, to})
}

// finish works out the goals, counts and maps. The players give the order of the tracks.
func (w *World) finish(at time.Duration, players []*Player) {
	w.To = at
	for _, p := range players {
		if track := w.tracks[p]; track != nil && len(track.Stays) > 0 {
			slices.SortFunc(track.Stays, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
			w.Tracks = append(w.Tracks, track)
		}
	}
	// Bots wander, and would hide what people did.
	if slices.ContainsFunc(w.Tracks, func(t *Track) bool { return !t.Player.Bot }) {
		w.Tracks = slices.DeleteFunc(w.Tracks, func(t *Track) bool { return t.Player.Bot })
		w.Events = slices.DeleteFunc(w.Events, func(e Event) bool { return e.Player != nil && e.Player.Bot })
	}
	w.declareFired()
	w.findGoals()
	w.countEvents()
	w.findAreas()
}

// declareFired adds the events and the steps that happened and were not declared, as in a player's own recording.
func (w *World) declareFired() {
	for _, e := range w.Events {
		i := slices.IndexFunc(w.declared, func(d journal.EventType) bool { return d.Name == e.Name })
		if i < 0 && len(w.declared) < maxKinds {
			i = len(w.declared)
			w.declared = append(w.declared, journal.EventType{Name: e.Name, Goal: e.Goal})
		}
		if i < 0 || !e.Goal || e.Detail == "" {
			continue
		}
		if d := &w.declared[i]; len(d.Steps) < maxKinds && !slices.Contains(d.Steps, e.Detail) {
			d.Steps = append(slices.Clip(d.Steps), e.Detail)
		}
	}
}

// maxKinds bounds the events and the goals of one world, and so the time that a hostile file can take.
const maxKinds = 256

func (w *World) countEvents() {
	const slots = 120
	timeline := newAxis(w.From, w.To, time.Second, slots)
	for _, declared := range w.declared[:min(len(w.declared), maxKinds)] {
		if declared.Goal {
			continue
		}
		count := Count{Name: declared.Name, Timeline: Graph{Values: make([]float64, timeline.slots), Least: 1}}
		times := map[*Player]int{}
		for _, e := range w.Events {
			if e.Name == count.Name {
				count.Total += e.Times
				count.Timeline.Values[timeline.slotOf(e.At)] += float64(e.Times)
				times[e.Player] += e.Times
			}
		}
		for _, track := range w.Tracks {
			if times[track.Player] > 0 {
				count.ByPlayer = append(count.ByPlayer, Share{track.Player.Name, times[track.Player]})
			}
		}
		slices.SortStableFunc(count.ByPlayer, func(a, b Share) int { return cmp.Compare(b.Times, a.Times) })
		w.Counts = append(w.Counts, count)
	}
}

// played returns the time for which the player was connected within a span.
func (t *Track) played(within Span) (total time.Duration) {
	for _, stay := range t.Stays {
		total += max(min(stay.To, within.To)-max(stay.From, within.From), 0)
	}
	return total
}

// Command returns what opens the replay on a player at a time.
func (w *World) Command(p *Player, at time.Duration) string {
	if p == nil {
		return w.Source.Command(at)
	}
	return p.Command(at)
}
