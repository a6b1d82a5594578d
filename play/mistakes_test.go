//go:build !js

package play_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// newDiceGame has a predicted rule that rolls a die for each player, from the hundredth tick on.
func newDiceGame(roll func(*sim.Entity) float64) play.Game[trigger] {
	type die struct{ Face float64 }
	rules := sim.NewGame("dice", "1")
	dice := sim.NewComponent[die](rules, "die").Predicted()
	players := sim.NewKind(rules, "player", func(e *sim.Entity, _ *struct{}) sim.Parts {
		dice.Set(e, die{})
		return sim.Parts{Body: &physics.BodyDef{Mass: 1, NeverSleeps: true, Shapes: []physics.Shape{physics.NewCircle([2]float64{}, 1)}}}
	})
	rules.OnJoin(func(p *sim.Player) error { return p.Control(must(players.Spawn(p.World(), struct{}{}, sim.Place{}))) })
	rules.Predicted(systems.Tick, "roll", "rolls", func(w *sim.World) {
		for player, d := range dice.Each(w) {
			if w.Tick() >= 100 {
				d.Face = roll(player)
			}
		}
	})
	return play.Game[trigger]{Rules: rules}
}

// stderrOf runs a command line, and returns what it wrote to standard error.
func stderrOf(t *testing.T, game play.Game[trigger], arguments string) string {
	t.Helper()
	file, usual := must(os.Create("stderr")), os.Stderr
	defer file.Close()
	os.Stderr = file
	err := play.Run(t.Context(), game, strings.Fields(arguments)...)
	os.Stderr = usual
	if err != nil {
		t.Fatal(err)
	}
	return string(must(os.ReadFile("stderr")))
}

func TestAMistakeIsNamedOnStandardErrorOnScreenAndByVerify(t *testing.T) {
	const want = "rule dice:roll gives different results from the same state: die.Face of player 1 is 0."
	t.Chdir(t.TempDir())
	game := newDiceGame(func(*sim.Entity) float64 { return rand.Float64() })
	var shown int
	game.HUD = func(c *play.Client, _ *play.HUD) {
		shown = max(shown, opaque.Open((*opaque.Of[display.Display])(c)).Toasts.Len())
	}
	if said := stderrOf(t, game, "--headless --seconds=4 --record=game.orec"); strings.Count(said, want) != 1 || shown != 1 {
		t.Errorf("the screen had %d messages, and standard error: %s", shown, said)
	}
	if err := play.Run(t.Context(), game, "replay", "game.orec", "--verify"); err == nil || !strings.Contains(err.Error(), "tick 100, ") || !strings.Contains(err.Error(), want) {
		t.Errorf("verifying gave %v", err)
	}
}

func TestVerifyNamesTheFieldThatAChangedRuleWrites(t *testing.T) {
	t.Chdir(t.TempDir())
	// The server's die is not the client's, so the recording is full of trials, and none finds a mistake.
	game := newDiceGame(func(e *sim.Entity) float64 {
		if e.World().Server() {
			return 6
		}
		return 1
	})
	if said := stderrOf(t, game, "--headless --seconds=4 --link=rtt=200ms,loss=10% --record=game.orec"); strings.Contains(said, "dice:roll") {
		t.Error(said)
	}
	if err := play.Run(t.Context(), game, "replay", "game.orec", "--verify"); err != nil {
		t.Error(err)
	}
	const want = "die.Face of player 1 is 2 here and 1 in the recording; it was touched by the rule dice:roll"
	changed := newDiceGame(func(*sim.Entity) float64 { return 2 })
	if err := play.Run(t.Context(), changed, "replay", "game.orec", "--verify"); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("verifying gave %v", err)
	}
}
