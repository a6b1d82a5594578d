package client_test

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/discs"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// mine is a game with a rock 30 m away, which loses one ore for each press on the sides that mines says.
func mine(t *testing.T, kind physics.Kind, mines func(*sim.World) bool) (g *discs.Game, ore func(*world.World) int) {
	g = discs.New(t)
	ores := sim.NewComponent[int](g.Game, "ore").Predicted()
	var rock sim.ID
	g.Fill(func(w *sim.World) {
		e := g.Spawn(w, discs.Thing{Kind: kind, Radius: 0.5, Mass: 500}, discs.At(vec{30, 0}, still))
		ores.Set(e, 10)
		rock = e.ID()
	})
	g.OnFire(func(e *sim.Entity) {
		if w := e.World(); mines(w) {
			*ores.Get(w.Entity(rock))--
		}
	})
	return g, func(w *world.World) int {
		drawn, _ := ores.Drawn(discs.In(w, rock))
		return drawn
	}
}

// watch returns each value that a player sees in turn, over some seconds.
func watch(bed *testbed.Bed, p *testbed.Player, seconds float64, value func(*world.World) int) []int {
	seen := []int{value(p.World)}
	p.OnFrame = func() { seen = slices.Compact(append(seen, value(p.World))) }
	bed.Run(seconds)
	return seen
}

func TestAWriteThatTheServerRefusesIsTakenBack(t *testing.T) {
	for _, kind := range []physics.Kind{physics.Static, physics.Dynamic} {
		g, ore := mine(t, kind, func(w *sim.World) bool { return !w.Server() })
		bed := g.Start()
		a := bed.Play("a", far)
		discs.Keys(a).Fire = true
		if seen := watch(bed, a, 0.3, ore); !slices.Equal(seen, []int{10, 9, 10}) {
			t.Errorf("within two round trips the player saw %v", seen)
		}
	}
}

func TestAWriteThatTheServerMakesTooIsSeenAtOnceAndOnce(t *testing.T) {
	for _, link := range []string{"", far, bad} {
		g, ore := mine(t, physics.Static, func(*sim.World) bool { return true })
		g.Replaying()
		bed := g.Start()
		a := bed.Play("a", link)
		for want := 9; want > 4; want-- {
			discs.Keys(a).Fire = true
			bed.Run(0.04)
			if seen := watch(bed, a, 0.1*float64(want), ore); !slices.Equal(seen, []int{want}) {
				t.Errorf("on %q, after a press the player saw %v, and not %d", link, seen, want)
			}
		}
	}
}
