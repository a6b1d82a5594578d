package rules

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// startOf returns where a new player's pawn stands: where it did before the scenario was saved, if there is still room.
func startOf(p *sim.Player) sim.Place {
	w := p.World()
	if place, was := p.Before(); was && !walledIn(w, place) {
		return place
	}
	return spawnPoint(w, 0, len(slices.Collect(PawnKind.Each(w))))
}

func walledIn(w *sim.World, place sim.Place) bool {
	const half = PawnHeight/2 - pawnRadius
	// Thinner than a pawn, which may have been leaning on a wall.
	core := physics.NewCapsule(mgl64.Vec2{0, -half}, mgl64.Vec2{0, half}, pawnRadius/2)
	core.Category, core.Ignores = GroupPawn, ^GroupHull
	_, err := place.In.FreePlace([]physics.Shape{core}, place.Pose, 0)
	return err != nil || aboveGround(w, place.In, place.Pose, 0, 0) != place.Pose
}
