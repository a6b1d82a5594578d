package sim_test

import (
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// windyRink blows every disc along at a tunable speed.
func windyRink() (*rink, *sim.Tunable) {
	r := newRink()
	wind := sim.NewTunable(r.Game, "wind", "The wind's speed", 2, sim.Range{Min: 0, Max: 10, Unit: "m/s"})
	r.Predicted(systems.Tick, "blow", "moves the discs with the wind", func(w *sim.World) {
		for e := range r.disc.Each(w) {
			motion := e.Motion()
			motion.Velocity = mgl64.Vec2{wind.Get(w), 0}
			e.SetMotion(motion)
		}
	})
	return r, wind
}

func TestATunableChangesInTheSameTickOnEverySide(t *testing.T) {
	r, wind := windyRink()
	b := testbed.New(t, r.open(), "", "game.wind=3 m/s")
	near, far := b.Play("Near", ""), b.Play("Far", "rtt=300ms,jitter=20ms,loss=5%")
	if speed := far.OnServer().State().Velocity[0]; speed != 3 {
		t.Fatalf("the setting gives a speed of %v", speed)
	}
	// As a slider is dragged.
	for _, value := range []string{"3.5", "4", "1", "9", "7.25m/s"} {
		b.Check(b.Server.Tune("wind", value))
		b.Run(0.07)
	}
	b.Run(2)
	for _, p := range []*testbed.Player{near, far, b.Play("Late", "rtt=80ms")} {
		from := p.OnServer().State().Position[0]
		b.Run(1)
		moved, value := p.OnServer().State().Position[0]-from, wind.Get((*sim.World)(opaque.Hide(p.World)))
		if wrong := p.Gauges().Corrections; wrong != 0 || value != 7.25 || math.Abs(moved-7.25) > 0.13 {
			t.Errorf("%s has the value %v, moves %v m in a second, and was corrected %d times", p.Welcome.Name, value, moved, wrong)
		}
	}
	for _, bad := range [][2]string{{"wind", "11"}, {"wind", "NaN"}, {"wind", "3 kg"}, {"rain", "1"}} {
		if err := b.Server.Tune(bad[0], bad[1]); err == nil || !strings.Contains(err.Error(), bad[0]) {
			t.Errorf("%q gives %v", bad, err)
		}
	}
}

func TestOnlyTheHostsSettingCounts(t *testing.T) {
	r, wind := windyRink()
	p := testbed.New(t, r.open(), "").Play("Ann", "", func(o *testbed.Options) { _ = o.Settings.Set("game.wind=9") })
	if value := wind.Get((*sim.World)(opaque.Hide(p.World))); value != 2 || p.OnServer().State().Velocity[0] != 2 {
		t.Errorf("the client has %v, and the server moves it at %v", value, p.OnServer().State().Velocity)
	}
}

func TestARestartKeepsWhatWasTuned(t *testing.T) {
	r, wind := windyRink()
	r.Authority(systems.PostTick, "again", "restarts the world once", func(w *sim.World) {
		if w.Tick() == 300 {
			w.Restart()
		}
	})
	b := testbed.New(t, r.open(), "")
	p := b.Play("Ann", "rtt=50ms")
	first := p.OnServer().ID
	b.Check(b.Server.Tune("wind", "8"))
	b.Run(4)
	if value := wind.Get((*sim.World)(opaque.Hide(p.World))); value != 8 || p.OnServer().ID == first || p.OnServer().State().Velocity[0] != 8 {
		t.Errorf("the client has %v, and the server moves entity %d at %v", value, p.OnServer().ID, p.OnServer().State().Velocity)
	}
}

func TestASavedWorldKeepsWhatWasTunedUntilTheSettingsChange(t *testing.T) {
	r, wind := windyRink()
	b := testbed.New(t, r.open(), "", "game.wind=3")
	b.Check(b.Server.Tune("wind", "8"))
	b.Run(1)
	scenario, err := r.open().Scenario("")
	b.Check(err)
	for setting, want := range map[string]float64{"game.wind=3": 8, "game.wind=5": 5, "tick.rate=60": 2} {
		config, err := settings.Resolve("", []string{setting})
		b.Check(err)
		next, err := server.New(server.Options{
			Game: r.open(), Scenario: scenario, Settings: config, Saved: b.Server.Save()(), Clock: b.Clock.Now, Stopwatch: meter.Stopwatch(),
		})
		b.Check(err)
		next.Tick()
		if value := wind.Get((*sim.World)(opaque.Hide(next.World))); value != want {
			t.Errorf("with %s the wind is %v, not %v", setting, value, want)
		}
		next.Close("")
	}
}

func TestBadTunablesAndEventsAreRefusedByName(t *testing.T) {
	tunable := func(name string, value float64, r sim.Range) func(*sim.Game) {
		return func(g *sim.Game) { sim.NewTunable(g, name, "", value, r) }
	}
	for want, misuse := range map[string]func(*sim.Game){
		`"wind" is declared twice`:      tunable("wind", 1, sim.Range{Max: 2}),
		`"Top Speed" needs a name`:      tunable("Top Speed", 1, sim.Range{Max: 2}),
		`"outside" needs a finite`:      tunable("outside", 3, sim.Range{Max: 2}),
		`"rangeless" needs a finite`:    tunable("rangeless", 0, sim.Range{}),
		`"endless" needs a finite`:      tunable("endless", 1, sim.Range{Max: math.Inf(1)}),
		`"wordy" must be one word`:      tunable("wordy", 1, sim.Range{Max: 2, Unit: "per second"}),
		`event " " needs a name`:        func(g *sim.Game) { sim.NewEvent(g, " ") },
		`event "won" is declared twice`: func(g *sim.Game) { sim.NewEvent(g, "won"); sim.NewGoal(g, "won") },
	} {
		r, _ := windyRink()
		misuse(r.Game)
		if err := r.open().Seal(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
