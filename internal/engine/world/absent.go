package world

import "github.com/orrery/orrery/frames"

// Keeper is a Side that keeps the entities of absent players out of the world.
type Keeper interface {
	// MoveAbsent is sim.World.MoveAbsent.
	MoveAbsent(from *frames.Frame, destination func(frames.Local) *frames.Frame)
}
