package guide

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/stage"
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

func (g *Guide) markThing(t *stage.Thing, goal bool) Mark {
	mark := g.mark(t.Name, t.Where, t.State)
	mark.Radius, mark.Goal = t.Reach(), goal
	return mark
}

// mark measures from the pawn to something with a state in a frame.
func (g *Guide) mark(name string, in *frames.Frame, state frames.State) Mark {
	mark := Mark{Name: name, In: in, At: state.Point(), Goal: true}
	from := stateIn(g.pawn, in)
	way := state.From(from.Pose)
	if mark.Distance = way.Len(); mark.Distance > 0 {
		mark.Closing = way.Dot(from.Velocity.Sub(state.Velocity)) / mark.Distance
	}
	return mark
}

func (g *Guide) markSpot(name string, in *frames.Frame, at mgl64.Vec2) Mark {
	return g.mark(name, in, frames.State{Pose: frames.Pose{Position: frames.Local(at)}})
}

// stateIn returns a thing's state in a frame, with its pose as it is drawn.
func stateIn(t *stage.Thing, in *frames.Frame) frames.State {
	// Simulated frames are up to a tick ahead of the picture: many metres, at a ship's speed.
	pose := frames.ConvertShown(t.State.Pose, t.Where, in)
	shared := frames.Shared(t.Where, in)
	outer := frames.Convert(t.State, t.Where, shared)
	carried := frames.Convert(frames.State{Pose: pose}, in, shared)
	velocity := frames.ConvertDirection(outer.Velocity.Sub(carried.Velocity), shared, in)
	return frames.State{Pose: pose, Velocity: velocity, Spin: outer.Spin - carried.Spin}
}

func pick(sign float64, negative, positive string) string {
	if sign < 0 {
		return negative
	}
	return positive
}
