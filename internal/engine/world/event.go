package world

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Event is something that happens in a game, for a playtest's report. It changes nothing in the world.
type Event struct {
	Name  string
	Goal  bool
	Steps bool // it is a goal with steps, which each world lists
}

// Witness is a server, as it hears of a game's events.
type Witness interface {
	// Happened takes an entity that may be nil. A goal is then every player's.
	Happened(event *Event, at *Entity, detail string)
	SetSteps(goal *Event, steps []string)
}

// DeclareEvent lists an event. Its name is only ever shown, so it may be any words.
func (g *Game) DeclareEvent(event Event) *Event {
	const longest = 64
	g.Changing()
	name := event.Name
	switch {
	case strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > longest || strings.ContainsFunc(name, unicode.IsControl):
		g.Refuse("the event %q needs a name of one line, of up to %d characters", name, longest)
	case slices.ContainsFunc(g.Events, func(other *Event) bool { return other.Name == name }):
		g.Refuse("the event %q is declared twice", name)
	}
	g.Events = append(g.Events, &event)
	return &event
}

// Witness returns who hears of events. A client has none: its server runs the same rules, and each tick only once.
func (w *World) Witness() (Witness, bool) {
	witness, ok := w.Side.(Witness)
	return witness, ok
}
