//go:build !js

package play_test

import (
	"context"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// The examples share these rules: a walker on a raft that turns, three crates on the bank, and a bell to ring.

type Controls struct {
	Move mgl64.Vec2
	Ring sim.Press
}

var (
	rules    = sim.NewGame("raft", "1")
	controls = sim.NewInput[Controls](rules)
	walkers  = sim.NewKind(rules, "walker", buildWalker)
	crates   = sim.NewKind(rules, "crate", buildCrate)
	rafts    = sim.NewKind(rules, "raft", buildRaft) // its data is its radius
	rings    = sim.NewComponent[int](rules, "rings").Predicted()
	rung     = sim.NewEffect[int](rules, "rung") // with how many times the walker has
)

func buildWalker(e *sim.Entity, name *string) sim.Parts {
	rings.Set(e, 0)
	return sim.Parts{Name: *name, Body: &physics.BodyDef{Mass: 70, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 0.5)}}}
}

func buildCrate(*sim.Entity, *struct{}) sim.Parts {
	box := physics.NewBox(mgl64.Vec2{-0.5, -0.5}, mgl64.Vec2{0.5, 0.5})
	return sim.Parts{Body: &physics.BodyDef{Mass: 20, Shapes: []physics.Shape{box}}}
}

func buildRaft(_ *sim.Entity, radius *float64) sim.Parts {
	return sim.Parts{Name: "Raft", Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: *radius}}, Script: frames.State{Spin: 0.2}.After}
}

func init() {
	rules.OnStart(func(w *sim.World) error {
		for i := range 3 {
			bank := frames.Pose{Position: frames.Local{8, float64(2*i - 2)}}
			if _, err := crates.Spawn(w, struct{}{}, sim.Place{State: frames.State{Pose: bank}}); err != nil {
				return err
			}
		}
		_, err := rafts.Spawn(w, 5, sim.Place{})
		return err
	})
	rules.OnJoin(func(p *sim.Player) error {
		walker, err := walkers.Spawn(p.World(), p.Name(), sim.Place{In: p.World().FrameNamed("Raft")})
		if err != nil {
			return err
		}
		return p.Control(walker)
	})
	rules.Predicted(systems.Tick, "walk", "walks, and rings the bell", func(w *sim.World) {
		for walker, count := range rings.Each(w) {
			input, motion := controls.Of(walker), walker.Motion()
			motion.Velocity = fmath.Scale(frames.ConvertDirection(fmath.Limit(input.Move, 1), w.Root(), walker.In()), 4)
			walker.SetMotion(motion)
			if input.Ring {
				*count++
				rung.Fire(walker, *count)
			}
		}
	})
}

// run plays a game for two seconds without a window, while an autopilot rings the bell twice.
func run(game play.Game[Controls]) {
	ticks := 0
	game.Autopilot = func(*play.Client) (Controls, bool, error) {
		ticks++
		return Controls{Ring: ticks == 20 || ticks == 40}, false, nil
	}
	if err := play.Run(context.Background(), game, "--headless", "--autopilot", "--seconds=2", "--link=rtt=150ms"); err != nil {
		fmt.Println(err)
	}
}
