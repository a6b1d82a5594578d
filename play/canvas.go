package play

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

// Canvas is one picture of the world.
type Canvas opaque.Of[display.Canvas]

// View returns what the world is drawn with. Layers from 64 up are the tools'.
func (c *Canvas) View() *render.View { return c.open().View }

// Pen returns a pen for the frame that an entity is drawn in, and its pose there.
func (c *Canvas) Pen(e *sim.Entity, layer render.Layer) (render.Pen, frames.Pose) {
	in, state := e.Drawn()
	return c.View().In(in, layer), state.Pose
}

// Loose returns those of a frame's plain bodies that may be in view, at a cost that does not grow with
// the rest. The slice is good until the next call.
func (c *Canvas) Loose(frame *frames.Frame) []*sim.Entity { return hideAll(c.open().Loose(frame)) }

// Batch is the fast way to draw thousands of a frame's plain bodies, each as one sprite. It keeps a body's sprite for
// as long as the body lies still, is over a second old, and the zoom stays within a twentieth. It returns the bodies
// that may be in view and for which sprite gave false, in a slice that is good until the next call of this or of Loose.
func (c *Canvas) Batch(frame *frames.Frame, layer render.Layer, sprite func(*sim.Entity) (render.Sprite, bool)) []*sim.Entity {
	return hideAll(c.open().Batch(frame, layer, func(e *world.Entity) (render.Sprite, bool) { return sprite((*sim.Entity)(opaque.Hide(e))) }))
}

// Overlay returns what draws over the world, in logical pixels.
func (c *Canvas) Overlay() *render.Overlay { return c.open().Overlay }

// Backdrop has a view of the game's own drawn before the world, in place of Game.Background: a sky, or hills that
// slide by more slowly. Begin that view with the camera of [Canvas.View], at any zoom.
func (c *Canvas) Backdrop(view *render.View) {
	c.open().Behind = append(c.open().Behind, display.Backdrop{View: view})
}

// Behind is Backdrop for any painting with Ebitengine, and costs a copy of the screen. In a headless run the image is nil.
func (c *Canvas) Behind(paint func(*ebiten.Image)) {
	c.open().Behind = append(c.open().Behind, display.Backdrop{Paint: paint})
}

// Bare reports whether a tool wants the picture without labels and scales.
func (c *Canvas) Bare() bool { return c.open().Bare }

// Label writes a name some pixels above a point, and reports whether it had room among the others and the panels.
func (c *Canvas) Label(at render.Point, above float64, text string, color render.Color) bool {
	return c.open().Label(at, above, text, color)
}
