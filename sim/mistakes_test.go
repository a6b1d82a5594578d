package sim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

type gear struct {
	Presses int
	Heat    float64
}

// workshop is a game with sound rules on either side of one that a test gives it.
type workshop struct {
	*sim.Game
	input   *sim.Input[Controls]
	walkers *sim.Kind[string]
	bolts   *sim.Kind[float64]
	chests  *sim.Kind[int]
	gears   *sim.Component[gear]
	shown   *sim.Component[gear]
	secret  *sim.Component[gear]
	luck    *sim.Component[float64]
	weather *sim.Global[gear]
	tally   *sim.Local[int]
}

func newWorkshop(suspect func(g *workshop, walker *sim.Entity)) *workshop {
	g := &workshop{}
	g.Game, g.input, g.walkers = newWalkingGame()
	g.gears = sim.NewComponent[gear](g.Game, "gear").Predicted()
	g.shown = sim.NewComponent[gear](g.Game, "shown").Interpolated()
	g.secret = sim.NewComponent[gear](g.Game, "secret")
	g.luck = sim.NewComponent[float64](g.Game, "luck").Predicted()
	g.weather, g.tally = sim.NewGlobal[gear](g.Game, "weather"), sim.NewLocal[int](g.Game)
	g.bolts = sim.NewKind(g.Game, "bolt", func(_ *sim.Entity, radius *float64) sim.Parts { return sim.Parts{Body: disc(physics.Dynamic, *radius)} })
	g.chests = sim.NewKind(g.Game, "chest", func(e *sim.Entity, _ *int) sim.Parts {
		g.gears.Set(e, gear{})
		g.secret.Set(e, gear{})
		return sim.Parts{}
	})
	eachWalker := func(phase systems.Phase, name string, run func(*sim.Entity)) {
		g.Predicted(phase, name, name, func(w *sim.World) {
			for walker := range g.luck.Each(w) {
				run(walker)
			}
		})
	}
	eachWalker(systems.Tick, "count", func(walker *sim.Entity) {
		if g.input.Of(walker).Use {
			g.gears.Get(walker).Presses++
		}
	})
	eachWalker(systems.Tick, "suspect", func(walker *sim.Entity) { suspect(g, walker) })
	// This one spreads the suspect's error, and must not be blamed for it.
	eachWalker(systems.PostTick, "follow", func(walker *sim.Entity) {
		*g.luck.Get(walker) = walker.Random().Float64() + g.gears.Get(walker).Heat + g.weather.Get(walker.World()).Heat
	})
	return g
}

// play has each player walk to and fro, and press the key now and then.
func (g *workshop) play(t testing.TB, presses int, links ...string) *simtest.Stepper {
	s := simtest.New(t, g.Game, "")
	spawn(s.Server(), g.chests, 1, 0, -3)
	var clients []*simtest.Client
	for i, link := range links {
		clients = append(clients, s.Join(fmt.Sprint("Player ", i), link))
	}
	for walker := range g.walkers.Each(s.Server()) {
		g.gears.Set(walker, gear{})
		g.shown.Set(walker, gear{})
		g.luck.Set(walker, 0)
	}
	s.Run(1)
	for press := range presses {
		for i, client := range clients {
			*simtest.Controls(client, g.input) = Controls{Move: mgl64.Vec2{float64(press%2*2 - 1), float64(1 - 2*i)}, Use: true}
		}
		s.Run(0.7)
	}
	return s
}

func (g *workshop) chest(w *sim.World) *sim.Entity { return slices.Collect(g.chests.All(w))[0] }

func TestEachKindOfMistakeIsNamedOnce(t *testing.T) {
	var counter int
	var spent bool
	onPress := func(act func(g *workshop, e *sim.Entity)) func(*workshop, *sim.Entity) {
		return func(g *workshop, e *sim.Entity) {
			if g.input.Of(e).Use {
				act(g, e)
			}
		}
	}
	const uneven, refused = "the rule walk:suspect gives different results from the same state: ", "the rule walk:suspect is refused: "
	for name, c := range map[string]struct {
		suspect func(g *workshop, e *sim.Entity)
		want    string
	}{
		"rand": {func(g *workshop, e *sim.Entity) { g.gears.Get(e).Heat = rand.Float64() }, uneven + "gear.Heat of walker 2 is 0."},
		"rand on a press": {onPress(func(_ *workshop, e *sim.Entity) {
			motion := e.Motion()
			motion.Spin = rand.Float64()
			e.SetMotion(motion)
		}), uneven + "motion.Spin of walker 2 is 0."},
		"rand in a force": {onPress(func(_ *workshop, e *sim.Entity) { check(e.Body().ApplyForce(mgl64.Vec2{}, rand.Float64())) }), uneven + "motion.Forces of walker 2"},
		"rand in a shot": {onPress(func(g *workshop, e *sim.Entity) {
			from := place(0, -20)
			from.Velocity[1] = -1 - rand.Float64()
			_, err := g.bolts.SpawnBy(e, 0.1, from)
			check(err)
		}), uneven + "motion.Velocity[1] of bolt "},
		"rand in a chest": {onPress(func(g *workshop, e *sim.Entity) { g.gears.Get(g.chest(e.World())).Heat = rand.Float64() }), uneven + "gear.Heat of chest 1 is 0."},
		"a map's order": {func(g *workshop, e *sim.Entity) {
			for _, heat := range map[string]float64{"a": 1, "b": 2, "c": 3} {
				g.gears.Get(e).Heat = heat
			}
		}, uneven + "gear.Heat of walker 2 is "},
		"a clock": {func(g *workshop, e *sim.Entity) { g.gears.Get(e).Heat = float64(time.Now().Nanosecond()) }, uneven + "gear.Heat of walker 2 is "},
		"a variable": {onPress(func(g *workshop, e *sim.Entity) {
			counter++
			g.gears.Get(e).Heat = float64(counter)
		}), uneven + "gear.Heat of walker 2 is 1 in one run and 3 in the next"},
		"a variable that is set once": {onPress(func(g *workshop, e *sim.Entity) {
			if !spent {
				spent, g.gears.Get(e).Heat = true, 7
			}
		}), uneven + "gear.Heat of walker 2 is 7 in one run and 0 in the next"},
		"a local": {func(g *workshop, e *sim.Entity) {
			*g.tally.Of(e.World())++
			g.gears.Get(e).Heat = float64(*g.tally.Of(e.World()))
		}, uneven + "gear.Heat of walker 2 is "},
		"an interpolated component": {onPress(func(g *workshop, e *sim.Entity) { g.shown.Get(e).Heat += 2 }), refused + "shown.Heat of walker 2, from 0 to 2"},
		"the server's component":    {onPress(func(g *workshop, e *sim.Entity) { g.secret.Get(g.chest(e.World())).Heat = 4 }), refused + "secret.Heat of chest 1, from 0 to 4"},
		"a global":                  {onPress(func(g *workshop, e *sim.Entity) { g.weather.Get(e.World()).Presses++ }), refused + "weather.Presses, from 0 to 1"},
		"a kind's data":             {onPress(func(g *workshop, e *sim.Entity) { *g.chests.Data(g.chest(e.World())) = 5 }), refused + "data of chest 1, from 1 to 5"},
	} {
		got := newWorkshop(c.suspect).play(t, 3, "rtt=150ms").Mistakes()
		if len(got) != 1 || !strings.HasPrefix(got[0], c.want) {
			t.Errorf("%s: got %q, want one that starts %q", name, got, c.want)
		}
	}
}

func TestSoundRulesAreNeverAccused(t *testing.T) {
	g := newWorkshop(func(g *workshop, e *sim.Entity) {
		if g.input.Of(e).Use {
			g.gears.Get(g.chest(e.World())).Presses++
			from := sim.Place{State: e.State()}
			from.Pose = from.Moved(mgl64.Vec2{0, 1})
			_, err := g.bolts.SpawnBy(e, 0.3, from)
			check(err)
		}
		for bolt := range g.bolts.Each(e.World()) {
			if bolt.Random().IntN(200) == 0 {
				bolt.Despawn()
			}
		}
	})
	g.Authority(systems.PostTick, "meddle", "changes what no client can foresee", func(w *sim.World) {
		if w.Tick()%37 == 0 {
			g.weather.Set(w, gear{Heat: rand.Float64()})
		}
		for _, held := range g.gears.Each(w) {
			if w.Tick()%53 == 0 {
				held.Heat = rand.Float64()
			}
		}
	})
	if got := g.play(t, 25, "rtt=300ms,jitter=60ms,loss=15%,reorder=5%", "rtt=80ms,loss=5%").Mistakes(); got != nil {
		t.Errorf("got %q", got)
	}
}

// failing is a test that notes how it would fail.
type failing struct {
	exampleTest
	said []string
}

func (f *failing) Error(words ...any) { f.said = append(f.said, fmt.Sprint(words...)) }

func TestAMistakeFailsATest(t *testing.T) {
	inner := &failing{}
	newWorkshop(func(g *workshop, e *sim.Entity) { g.gears.Get(e).Heat = rand.Float64() }).play(inner, 1, "")
	inner.end()
	if len(inner.said) != 1 || !strings.Contains(inner.said[0], "walk:suspect") {
		t.Errorf("it failed with %q", inner.said)
	}
}
