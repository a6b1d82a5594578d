package sim

import (
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
)

// Event is something that happens in a game, such as a death or a purchase. Each firing is a mark in the
// replay, and a playtest's report counts them and shows when and where they were. It changes nothing in the world.
type Event opaque.Of[world.Event]

// NewEvent declares an event. Its name is shown as it is, and may be several words.
func NewEvent(g *Game, name string) *Event {
	return (*Event)(opaque.Hide(g.open().DeclareEvent(world.Event{Name: name})))
}

// Fire says that the event has happened where an entity is, from any rule. It counts once, on the server, and for the
// player who controls the entity, drives it or spawned it. The detail, such as what was bought, may be empty.
func (v *Event) Fire(at *Entity, detail string) { happened((*opaque.Of[world.Event])(v), at, detail) }

// Goal is something that each player should get to. A playtest's report says how many did, and how long that took.
type Goal opaque.Of[world.Event]

// NewGoal declares a goal. Its name is shown as it is, and may be several words.
func NewGoal(g *Game, name string) *Goal {
	return (*Goal)(opaque.Hide(g.open().DeclareEvent(world.Event{Name: name, Goal: true})))
}

// Reach says that an entity's player has got to the goal, from any rule. Only their first time counts.
func (v *Goal) Reach(by *Entity) { happened((*opaque.Of[world.Event])(v), by, "") }

// Mission is a row of goals, its steps, which may differ from one scenario to the next.
// A playtest's report says how far along it each player got, and where they got stuck.
type Mission opaque.Of[world.Event]

func (m *Mission) open() *world.Event { return opaque.Open((*opaque.Of[world.Event])(m)) }

// NewMission declares a mission. It is left out of a report until it has steps.
func NewMission(g *Game, name string) *Mission {
	return (*Mission)(opaque.Hide(g.open().DeclareEvent(world.Event{Name: name, Goal: true, Steps: true})))
}

// SetSteps lists the steps that the players of a world have before them, in order. A client does nothing.
func (m *Mission) SetSteps(w *World, steps ...string) {
	if witness, ok := w.open().Witness(); ok {
		witness.SetSteps(m.open(), steps)
	}
}

// Reach says that an entity's player has got to a step, from any rule. Only their first time counts.
func (m *Mission) Reach(by *Entity, step string) { happened((*opaque.Of[world.Event])(m), by, step) }

// ReachTogether is Reach for all who are playing. Those who join later do not have the step before them.
func (m *Mission) ReachTogether(w *World, step string) {
	if witness, ok := w.open().Witness(); ok {
		witness.Happened(m.open(), nil, step)
	}
}

// happened does nothing for a nil entity, such as that of a player who has none.
func happened(event *opaque.Of[world.Event], at *Entity, detail string) {
	if at == nil {
		return
	}
	if witness, ok := at.open().World.Witness(); ok {
		witness.Happened(opaque.Open(event), at.open(), detail)
	}
}
