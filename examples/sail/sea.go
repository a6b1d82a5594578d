package main

import (
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// goldenAngle, in radians, spreads the points of a spiral evenly.
const goldenAngle = 2.4

func buildIsland(_ *sim.Entity, radius *float64) sim.Parts {
	return sim.Parts{Body: roundBody(physics.Static, *radius, groupLand, 0)}
}

// buildBarrel makes a target, which boats sail through.
func buildBarrel(*sim.Entity, *struct{}) sim.Parts {
	return sim.Parts{Body: roundBody(physics.Static, 1.3, groupFlotsam, groupHulls)}
}

// start fills a new world, on the server.
func start(w *sim.World) error {
	if _, err := boats.Spawn(w, Flag{Name: hulkName, Color: 0x444b55}, atSea(vec{60, 14})); err != nil {
		return err
	}
	for i := range 24 {
		point := fmath.Rotate(vec{float64(18 + 3*i), 0}, goldenAngle*float64(i))
		if _, err := barrels.Spawn(w, struct{}{}, atSea(point)); err != nil {
			return err
		}
	}
	for _, island := range []struct {
		centre vec
		radius float64
	}{
		{vec{8, 24}, 8},
		{vec{-30, 8}, 6},
		{vec{105, -40}, 16},
		{vec{-60, 70}, 14},
		{vec{70, 85}, 11},
		{vec{-75, -55}, 12},
	} {
		if _, err := islands.Spawn(w, island.radius, atSea(island.centre)); err != nil {
			return err
		}
	}
	return nil
}

// replaceBarrel sinks a barrel, and floats another a third of the way round the sea. It is for the server.
func replaceBarrel(barrel *sim.Entity) {
	point := fmath.Rotate(vec(barrel.State().Point()), 2)
	if _, err := barrels.Spawn(barrel.World(), struct{}{}, atSea(point)); err == nil {
		barrel.Despawn()
	}
}
