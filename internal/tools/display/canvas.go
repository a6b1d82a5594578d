package display

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// LayerTop is above all that a game draws, and free for gizmos.
const LayerTop render.Layer = 64

const maxLabels = 64

// Canvas is one picture of the world. Its rig gives the anchor and the mode.
type Canvas struct {
	View    *render.View
	Overlay *render.Overlay
	Bare    bool // labels are left out
	Behind  []Backdrop
	// Resolution, from 0 to 1, is the share of the pixels along each side that the world is drawn with. Text has them all.
	Resolution float64

	display            *Display
	background         *render.Overlay
	avoid              *ui.Kit // whose panels lie over the picture, or nil
	labels             []label
	loose              []*world.Entity
	batches            map[batchKey]*batch
	small              *ebiten.Image // the world, at under the full resolution
	finished, uploaded bool          // since Draw
}

// Backdrop is painted before the world. It is a view, or else a game's own function.
type Backdrop struct {
	View  *render.View
	Paint func(*ebiten.Image)
}

type label struct {
	box   render.Rect
	text  string
	color render.Color
}

// NewCanvas returns a canvas that draws about a rig's anchor.
func (d *Display) NewCanvas(rig *anchor.Rig) *Canvas {
	return &Canvas{
		batches: map[batchKey]*batch{}, View: render.NewView(d.Atlas, rig), Overlay: render.NewOverlay(d.Atlas), background: render.NewOverlay(d.Atlas), display: d,
		Resolution: 1,
	}
}

// Draw fills the canvas afresh. Submit it before drawing another.
func (c *Canvas) Draw(camera render.Camera) {
	d := c.display
	c.Overlay.Begin(camera.Viewport, camera.Scale)
	camera.Scale *= c.Resolution
	c.View.Begin(camera)
	c.Behind, c.labels = c.Behind[:0], c.labels[:0]
	c.finished, c.uploaded = false, false
	c.forgetBatches()
	c.View.Scenery(d.Scenery)
	if d.Game.Draw != nil {
		d.Game.Draw(d, c)
	}
	c.drawPluginKinds()
}

// PaintsFreely reports whether Submit hands its image to the game, which may then give the GPU any command.
func (c *Canvas) PaintsFreely() bool {
	return slices.ContainsFunc(c.Behind, func(b Backdrop) bool { return b.Paint != nil })
}

// Upload gives the GPU every command of the picture but the draws on Submit's image, unless the game paints freely.
func (c *Canvas) Upload() {
	c.finish()
	c.uploaded = true
	for _, backdrop := range c.Behind {
		if backdrop.View != nil {
			backdrop.View.Upload()
		}
	}
	c.background.Upload()
	c.View.Upload()
	c.Overlay.Upload()
	if c.Resolution < 1 {
		c.paintSmall()
	}
}

// Submit paints the whole viewport on dst. With a nil dst it fills the vertices and needs no window.
func (c *Canvas) Submit(dst *ebiten.Image) {
	c.finish()
	if c.Resolution < 1 && dst != nil {
		if !c.uploaded {
			c.paintSmall()
		}
		options := ebiten.DrawImageOptions{Blend: ebiten.BlendCopy, Filter: ebiten.FilterLinear, DisableMipmaps: true}
		options.GeoM.Scale(1/c.Resolution, 1/c.Resolution)
		dst.DrawImage(c.small, &options)
	} else {
		c.submitWorld(dst)
	}
	c.Overlay.Submit(dst)
}

// finish adds what has to wait for the game's HUD: the labels that it leaves room for.
func (c *Canvas) finish() {
	if c.finished {
		return
	}
	c.finished = true
	camera := c.View.Camera()
	c.background.Begin(camera.Viewport, camera.Scale)
	if len(c.Behind) == 0 {
		c.background.Fill(camera.Viewport, c.display.Game.Background)
	}
	for _, l := range c.labels {
		if !slices.ContainsFunc(c.display.hud.taken, l.box.Overlaps) || c.avoid == nil {
			c.write(l)
		}
	}
}

func (c *Canvas) paintSmall() {
	camera := c.View.Camera()
	box := image.Rect(0, 0, int(math.Ceil(camera.Viewport.W*camera.Scale)), int(math.Ceil(camera.Viewport.H*camera.Scale)))
	if c.small != nil && c.small.Bounds() != box {
		c.small.Deallocate()
		c.small = nil
	}
	if c.small == nil {
		c.small = ebiten.NewImageWithOptions(box, &ebiten.NewImageOptions{Unmanaged: true})
	}
	c.submitWorld(c.small)
}

func (c *Canvas) submitWorld(dst *ebiten.Image) {
	c.background.Submit(dst)
	for _, backdrop := range c.Behind {
		if backdrop.View != nil {
			backdrop.View.Submit(dst)
		} else {
			backdrop.Paint(dst)
		}
	}
	c.View.Submit(dst)
}

// Loose returns a frame's loose entities that may be in view. The slice is good until the next call.
func (c *Canvas) Loose(frame *frames.Frame) []*world.Entity {
	low, high := c.View.Visible(frame)
	c.loose = c.display.World.Scene.AppendLoose(c.loose[:0], frame, low, high)
	return c.loose
}

func labelStyle(color render.Color) render.TextStyle {
	return render.TextStyle{Font: render.Bold, Size: 13, Align: render.Centre, Glide: true, Color: color}
}

// Label writes a name some pixels above a point, and reports whether it had room.
func (c *Canvas) Label(at render.Point, above float64, text string, color render.Color) bool {
	if c.Bare || text == "" || color.A <= 0 || len(c.labels) == maxLabels || !c.Overlay.Screen().Inset(-above).Contains(at) {
		return false
	}
	style := labelStyle(color)
	width, height := c.Overlay.TextWidth(style, text)+16, style.LineHeight()
	box := render.Rect{X: at[0] - width/2, Y: at[1] - above - height - 2, W: width, H: height}
	screen := c.Overlay.Screen()
	box.X = max(min(box.X, screen.X+screen.W-box.W-6), screen.X+6) // its tag has round ends
	if c.avoid != nil && c.avoid.Covers(box) || slices.ContainsFunc(c.labels, func(l label) bool { return l.box.Overlaps(box) }) {
		return false
	}
	c.labels = append(c.labels, label{box, text, color})
	return true
}

// write puts text on a dark tag, which is a line so that it is not snapped to pixels and glides with its text.
func (c *Canvas) write(l label) {
	middle := l.box.Centre()
	from, to := render.Point{l.box.X + 3, middle[1]}, render.Point{l.box.X + l.box.W - 3, middle[1]}
	c.Overlay.Line(l.box.H, render.RGB(ui.Paper).Fade(0.6*float64(l.color.A)), from, to)
	c.Overlay.Text(render.Point{middle[0], l.box.Y}, labelStyle(l.color), l.text)
}
