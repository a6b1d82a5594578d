package display

import (
	"testing"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

func TestPromptsAndMarksAreNeverCovered(t *testing.T) {
	world := frames.NewWorld(frames.Options{Renders: true})
	kit := ui.NewKit(&ui.Input{Touch: ui.Touch{Shown: true, Playing: true, Buttons: make([]string, 10)}})
	var goal frames.Local
	d, err := New(&Game{Zoom: 40, HUD: func(_ *Display, h *HUD) {
		h.Prompt(world.Root(), frames.Local{0, 1}, "use", "Open")
		h.Prompt(world.Root(), frames.Local{0.2, 1}, "grab", "Pick up")
		h.Mark(Mark{Name: "Goal", In: world.Root(), At: goal, Distance: 100, Goal: true})
	}}, kit)
	if err != nil {
		t.Fatal(err)
	}
	d.Canvas = d.NewCanvas(anchor.New(world, anchor.Settings{}))
	for _, size := range [][2]float64{{390, 760}, {760, 340}} {
		for angle := 0.0; angle < 6.3; angle += 0.1 {
			goal = frames.Pose{Angle: angle}.Compose(frames.Pose{Position: frames.Local{100, 0}}).Point()
			kit.Begin(size[0], size[1], 1)
			d.Canvas.View.Begin(render.Camera{Zoom: 40, Viewport: kit.Screen()})
			d.DrawHUD(Situation{Guides: true, Aligned: true})
			taken := d.hud.taken // two prompts, the arrow and its label
			if len(taken) != 4 || taken[0].Overlaps(taken[1]) {
				t.Fatalf("%v, at %.1f rad: drawn in %v", size, angle, taken)
			}
			for _, box := range taken {
				if kit.Covers(box) {
					t.Errorf("%v, at %.1f rad: a button covers %v", size, angle, box)
				}
			}
		}
	}
}
