package server

import (
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

const (
	// eventsPerTick are noted with their place and player. Past that they are only counted.
	eventsPerTick = 1024
	// maxSteps are listed of one goal.
	maxSteps = 256
)

// Happened implements world.Witness.
func (s side) Happened(event *world.Event, at *world.Entity, detail string) {
	p := s.notebook.playerBehind(at)
	if s.repeating || event.Goal && at != nil && !s.notebook.firstReach(p, event, detail) {
		return
	}
	detail = wire.Printable(detail, wire.ChatLength)
	// Nobody hears of another's, which might give away where they are or what they do.
	notice := wire.Notice{Event: &wire.Event{Name: event.Name, Detail: detail, Goal: event.Goal}}
	if at == nil {
		s.eachPlaying(func(p *player) { p.notify(notice) })
	} else if p != nil && (event.Goal || s.allows(p.eventsLimit)) {
		p.notify(notice)
	}
	if s.tape.record != nil {
		s.notebook.noteEvent(journal.GameEvent{Name: event.Name, Detail: detail, Goal: event.Goal}, p, at)
	}
}

// playerBehind returns who controls an entity, drives it or spawned it, or nil.
func (book *notebook) playerBehind(e *world.Entity) *player {
	if e == nil {
		return nil
	}
	for _, id := range [...]world.ID{e.ID, e.Driver, book.lobby.blocks[e.ID.Block()]} {
		// One who is just leaving counts, so that a game's OnLeave may fire an event.
		if i := slices.IndexFunc(book.players, func(p *player) bool { return p.Pawn == id }); i >= 0 && id != 0 {
			return book.players[i]
		}
	}
	return nil
}

// reach is a player's getting to a goal.
type reach struct {
	player int
	goal   *world.Event
	step   string
}

// firstReach lets a rule say in every tick that a player is at a goal.
func (book *notebook) firstReach(p *player, goal *world.Event, step string) bool {
	if p == nil || book.reached[reach{p.number, goal, step}] {
		return false
	}
	if book.reached == nil {
		book.reached = map[reach]bool{}
	}
	book.reached[reach{p.number, goal, step}] = true
	return true
}

func (book *notebook) noteEvent(fired journal.GameEvent, p *player, at *world.Entity) {
	notes := book.notes()
	if len(notes.Events) >= eventsPerTick && !fired.Goal {
		extra := notes.Events[eventsPerTick:]
		if i := slices.IndexFunc(extra, func(other journal.GameEvent) bool { return other.Name == fired.Name }); i >= 0 {
			extra[i].More++
		} else {
			notes.Events = append(notes.Events, journal.GameEvent{Name: fired.Name})
		}
		return
	}
	if p != nil {
		fired.Player = p.number
	}
	if at != nil && at.In() != nil {
		fired.Placed, fired.Position = true, book.positionOf(fired.Player, at.In(), at.State().Point())
	}
	notes.Events = append(notes.Events, fired)
}

// SetSteps implements world.Witness.
func (s side) SetSteps(goal *world.Event, steps []string) {
	var printable []string
	for _, step := range steps[:min(len(steps), maxSteps)] {
		printable = append(printable, wire.Printable(step, wire.ChatLength))
	}
	if slices.Equal(printable, s.notebook.steps[goal]) {
		return
	}
	if s.notebook.steps == nil {
		s.notebook.steps = map[*world.Event][]string{}
	}
	s.notebook.steps[goal], s.notebook.declared = printable, false
}

// noteDeclared lists the game's events at the start of a recording, and again when a goal's steps have changed.
func (book *notebook) noteDeclared() {
	if book.declared {
		return
	}
	book.declared = true
	for _, event := range book.World.Game.Events {
		if steps := book.steps[event]; !event.Steps || len(steps) > 0 {
			notes := book.notes()
			notes.Declared = append(notes.Declared, journal.EventType{Name: event.Name, Goal: event.Goal, Steps: steps})
		}
	}
}
