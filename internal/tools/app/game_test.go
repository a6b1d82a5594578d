package app

import (
	"reflect"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

type walk struct {
	Speed float64
	Jump  sim.Press
}

// The smallest game that shows what the app does with input: a walker that counts its jumps.
var (
	walking    = sim.NewGame("walking", "1")
	walks      = sim.NewInput[walk](walking)
	jumpCounts = sim.NewComponent[int](walking, "jumps").Predicted()
	walkers    = sim.NewKind(walking, "walker", func(e *sim.Entity, _ *struct{}) sim.Parts {
		jumpCounts.Set(e, 0)
		return sim.Parts{Body: &physics.BodyDef{Mass: 1, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 1)}}}
	})
)

func init() {
	walking.OnJoin(func(p *sim.Player) error {
		walker, err := walkers.Spawn(p.World(), struct{}{}, sim.Place{})
		if err != nil {
			return err
		}
		return p.Control(walker)
	})
	walking.Predicted(systems.Tick, "walk", "moves each walker", func(w *sim.World) {
		for walker, jumps := range jumpCounts.Each(w) {
			motion := walker.Motion()
			motion.Velocity[0] = walks.Of(walker).Speed
			walker.SetMotion(motion)
			if walks.Of(walker).Jump {
				*jumps++
			}
		}
	})
}

func walkingGame() *display.Game {
	return &display.Game{
		Rules: opaque.Open((*opaque.Of[world.Game])(walking)), Zoom: 40,
		Actions: []ui.Action{
			{Name: "left", Keys: []ebiten.Key{ebiten.KeyA}, Pad: ui.PadLeft},
			{Name: "right", Keys: []ebiten.Key{ebiten.KeyD, ebiten.KeyArrowRight}, Pad: ui.PadRight},
			{Name: "jump", Keys: []ebiten.Key{ebiten.KeySpace}, Pad: ui.PadA},
		},
		Controls: func(d *display.Display) reflect.Value {
			return reflect.ValueOf(&walk{5 * d.Kit.Input.Axis("left", "right"), sim.Press(d.Kit.Input.Pressed("jump"))})
		},
	}
}
