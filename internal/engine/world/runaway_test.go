package world_test

import (
	"log/slog"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/discs"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

func TestEachRunawayIsNamedOnceInTheLog(t *testing.T) {
	g := discs.New(t)
	// This script has no answer after half a second.
	script := func(seconds float64) frames.State {
		return frames.State{Pose: frames.Pose{Position: frames.Local{50 + math.Sqrt(0.5-seconds), 0}}}
	}
	scripted := sim.NewKind(g.Game, "scripted", func(_ *sim.Entity, isFrame *bool) sim.Parts {
		if *isFrame {
			return sim.Parts{Name: "the tram", Script: script, Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: 1}}}
		}
		return sim.Parts{Name: "the lift", Script: script, Body: &physics.BodyDef{Shapes: []physics.Shape{physics.NewCircle(vec{}, 1)}}}
	})
	var rocket, bystander *sim.Entity
	g.Fill(func(w *sim.World) {
		rocket = g.Spawn(w, discs.Pawn(), discs.At(still, vec{1, 0}))
		bystander = g.Spawn(w, discs.Pawn(), discs.At(vec{0, 9}, vec{0, 3}))
		for _, isFrame := range []bool{false, true} {
			_, err := scripted.Spawn(w, isFrame, sim.Place{})
			g.Check(err)
		}
	})
	g.Authority(systems.Tick, "boost", "multiplies a speed without end", func(*sim.World) {
		motion := rocket.Motion()
		motion.Velocity[0] = 1e6*motion.Velocity[0] - 1
		rocket.SetMotion(motion)
	})

	var log strings.Builder
	scenario, err := g.Inner().Scenario("")
	g.Check(err)
	usual, err := settings.Resolve("", nil)
	g.Check(err)
	stopped := func() time.Duration { return 0 }
	s, err := server.New(server.Options{
		Game: g.Inner(), Scenario: scenario, Settings: usual, Clock: stopped, Stopwatch: stopped, Log: slog.New(slog.NewTextHandler(&log, nil)),
	})
	g.Check(err)
	defer s.Close("the test has ended")
	for range 60 {
		s.Tick()
	}
	for _, name := range []string{s.World.Entity(1).String(), "the lift", "the tram"} {
		if count := strings.Count(log.String(), name); count != 1 {
			t.Errorf("%s is named %d times in:\n%s", name, count, &log)
		}
	}
	if y := bystander.State().Point()[1]; math.Abs(y-12) > 1e-9 {
		t.Errorf("the bystander is at %g m, want 12", y)
	}
}
