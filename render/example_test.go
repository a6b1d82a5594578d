package render_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

// One drawn frame: a still floor and a moving crate, a light-year from the origin.
func Example() {
	world := frames.NewWorld(frames.Options{Renders: true})
	ship, err := world.Root().NewFrame(frames.FrameDef{Pose: frames.Pose{Position: frames.Local{9.46e15, 0}, Angle: 1}})
	if err != nil {
		panic(err)
	}
	var floor render.Mesh
	floor.AddSprite(render.Sprite{Size: mgl64.Vec2{10, 1}, Color: render.RGB(0x556677)})
	var scenery render.Scenery
	scenery.Add(render.Still{Frame: ship, Mesh: &floor})

	rig := anchor.New(world, anchor.Settings{})
	view := render.NewView(render.NewAtlas(), rig)
	crate := frames.Pose{Position: frames.Local{2, 1}}

	rig.SetContent(anchor.Anchor{Frame: ship})
	view.Begin(render.Camera{Zoom: 64, Viewport: render.Rect{W: 1280, H: 720}})
	view.Scenery(&scenery)
	view.In(ship, 1).Sprite(render.Sprite{Pose: crate, Size: mgl64.Vec2{1, 1}, Color: render.RGB(0xcc8844)})
	view.Submit(nil) // in a game, the screen

	fmt.Println(view.Stats().Triangles, "triangles, and the crate at", view.ToScreen(ship, crate))
	// Output: 4 triangles, and the crate at [768 296]
}
