package rules_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
)

// knocksHeard sends crates at 4 m/s against a wall, from some distances, and returns what a player nearby is told.
func knocksHeard(t *testing.T, distances ...float64) (heard []rules.Knock) {
	const yard = "version = 1\nname = \"yard\"\n[[spawn]]\nname = \"Yard\"\nposition = [-20, 0]\n[[platform]]\nposition = [-1, 0]\nsize = [2, 40]\n"
	path := filepath.Join(t.TempDir(), "yard.toml")
	if err := os.WriteFile(path, []byte(yard), 0o600); err != nil {
		t.Fatal(err)
	}
	s := simtest.New(t, rules.Game, path)
	ada := s.Join("Ada", "rtt=150ms,loss=5%")
	ada.OnFrame(func() {
		for firing := range rules.Knocked.Shown(ada.World()) {
			if firing.New {
				heard = append(heard, firing.Value)
			}
		}
	})
	for i, distance := range distances {
		state := frames.State{Pose: frames.Pose{Position: frames.Local{distance, 0.6*float64(i) - 18}}, Velocity: [2]float64{-4, 0}}
		if _, err := rules.PropKind.Spawn(s.Server(), rules.Prop{Kind: scenario.Crate, Size: 0.5}, sim.Place{State: state}); err != nil {
			t.Fatal(err)
		}
	}
	s.Run(3)
	return heard
}

func TestAKnockHasTheEnergyThatWasLost(t *testing.T) {
	const want = 12.5 * 4 * 4 / 2 // J
	heard := knocksHeard(t, 3)
	if len(heard) != 1 || heard[0].Material != rules.Wood || math.Abs(float64(heard[0].Energy)/want-1) > 0.1 {
		t.Errorf("heard %+v, want one of wood with %v J", heard, want)
	}
}

func TestTheServerSendsTenKnocksASecondAtMost(t *testing.T) {
	var distances []float64
	for i := range 60 { // one in each tick, for a second
		distances = append(distances, 3+4*float64(i)/60)
	}
	if heard := knocksHeard(t, distances...); len(heard) < 8 || len(heard) > 11 {
		t.Errorf("heard %d", len(heard))
	}
}
