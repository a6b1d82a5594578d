package guide

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/sim"
)

// Mark is a place to point at.
type Mark struct {
	Name     string
	In       *frames.Frame
	At       frames.Local
	Radius   float64 // m; zero for a spot
	Distance float64 // m
	Closing  float64 // m/s; negative when it draws away
	Goal     bool    // it is where the advice leads
}

func frameOf(e *sim.Entity) *frames.Frame {
	in, _ := e.Drawn()
	return in
}

// present reports whether an entity is in the picture.
func present(e *sim.Entity) bool {
	return e != nil && frameOf(e) != nil && !frameOf(e).Gone() && (e.Frame() == nil || !e.Frame().Gone())
}

func (g *Guide) markEntity(e *sim.Entity) Mark {
	in, state := e.Drawn()
	mark := g.mark(e.Name(), in, state)
	mark.Radius, mark.Goal = e.Reach(), false
	return mark
}

// markArea marks an area's middle. One that is all about a ship, a ring or a planet is marked as that.
func (g *Guide) markArea(area *rules.Area) (mark Mark, found bool) {
	in, owner := area.Frame(g.world), g.world.Entity(area.In)
	switch {
	case in == nil || area.Name == "":
		return mark, false
	case present(owner) && (area.Whole || owner.Reach() > 0 && area.Radius > owner.Reach()):
		mark = g.markEntity(owner)
		mark.Goal = true
		return mark, true
	}
	return g.markSpot(area.Name, in, mgl64.Vec2(area.Pose.Position)), true
}

// mark measures from the pawn to something with a state in a frame.
func (g *Guide) mark(name string, in *frames.Frame, state frames.State) Mark {
	mark, from := Mark{Name: name, In: in, At: state.Point(), Goal: true}, stateIn(g.pawn, in)
	way := state.From(from.Pose)
	mark.Distance = way.Len()
	if mark.Distance > 0 {
		mark.Closing = way.Dot(from.Velocity.Sub(state.Velocity)) / mark.Distance
	}
	return mark
}

func (g *Guide) markSpot(name string, in *frames.Frame, at mgl64.Vec2) Mark {
	return g.mark(name, in, frames.State{Pose: frames.Pose{Position: frames.Local(at)}})
}

// stateIn returns an entity's state in a frame, with its pose as it is drawn.
func stateIn(e *sim.Entity, in *frames.Frame) frames.State {
	// Simulated frames are up to a tick ahead of the picture: many metres, at a ship's speed.
	own, state := e.Drawn()
	pose, shared := frames.ConvertShown(state.Pose, own, in), frames.Shared(own, in)
	outer, carried := frames.Convert(state, own, shared), frames.Convert(frames.State{Pose: pose}, in, shared)
	velocity := frames.ConvertDirection(outer.Velocity.Sub(carried.Velocity), shared, in)
	return frames.State{Pose: pose, Velocity: velocity, Spin: outer.Spin - carried.Spin}
}

func pick(sign float64, negative, positive string) string {
	if sign < 0 {
		return negative
	}
	return positive
}
