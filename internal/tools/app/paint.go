package app

import (
	"cmp"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/systems"
)

// composition is a drawn frame between compose and present.
type composition struct {
	canvas *display.Canvas // the world, if that is still to be painted
	// offscreen says that the drawn frame has to be painted on the window's picture, and copied to the screen.
	offscreen bool
	stage     *systems.Stage // that the drawing counts for, or nil while loading
	drawTime  time.Duration
}

// compose works out the picture, and sends the GPU all that present will need. The picture is nil when headless.
//
// Without a GPU, copying the picture to the screen is an eighth of a drawn frame, so present paints on the
// screen itself where it can. Backends differ there. Metal clears the screen whenever drawing comes back to
// it, and OpenGL does not flip a scissor for it. So present must be one unbroken run of unclipped draws, and
// a drawn frame in which a tool or a game paints for itself goes by the picture.
func (a *App) compose(picture *ebiten.Image) {
	defer a.reportPanic()
	start := a.stopwatch()
	c := &a.composition
	*c = composition{offscreen: a.done || a.pictureWanted()}
	drawStart := start
	if a.Client != nil && !a.Client.Loading() {
		a.pose.Run(func() { a.Display.Canvas.View.Rig().Pose(a.Display.Camera.Zoom) })
		c.stage, drawStart = a.draw, a.stopwatch()
		a.drawWorld(picture)
	}
	a.drawPanels()
	if picture != nil {
		if c.canvas != nil {
			c.canvas.Upload()
		}
		a.Kit.Upload()
	}
	end := a.stopwatch()
	c.drawTime = end - drawStart
	a.cost += end - start
}

// present paints what compose has worked out, and ends the drawn frame. With a nil dst it only fills the vertices.
// The picture is dst if that can be read, and else nil.
func (a *App) present(dst, picture *ebiten.Image) {
	defer a.reportPanic()
	start, c := a.stopwatch(), &a.composition
	if c.canvas != nil {
		c.canvas.Submit(dst)
	}
	a.Kit.End(dst)
	took := a.stopwatch() - start
	if c.stage != nil {
		c.stage.Count(c.drawTime + took)
	}
	if a.Session != nil {
		a.Client.CountFrameTime(a.cost + took)
	}
	for _, tool := range a.options.Tools {
		if tool.Drawn != nil {
			tool.Drawn(a, picture)
		}
	}
	a.Input.Forget()
	if a.Input.Touch.Shown && a.playing() {
		a.offerButtons() // for the next drawn frame to lay out
	}
	if a.Client != nil && a.Client.Gauges().Awaited > 0 {
		a.collector.rest()
	}
}

// paintHeadless is the second half of a drawn frame without a window.
func (a *App) paintHeadless() {
	a.compose(nil)
	a.present(nil, nil)
}

func (a *App) pictureWanted() bool {
	return slices.ContainsFunc(a.options.Tools, func(t Tool) bool { return t.Reads != nil && t.Reads(a) })
}

// Viewport returns the camera that fills the screen.
func (a *App) Viewport() render.Camera {
	return render.Camera{Zoom: a.Display.Camera.Zoom, Viewport: a.Kit.Screen(), Scale: a.Kit.Scale()}
}

func (a *App) drawWorld(picture *ebiten.Image) {
	for _, tool := range a.options.Tools {
		if tool.Paint != nil && tool.Paint(a, picture) {
			a.hud.paneShown, a.composition.offscreen = false, true
			return
		}
	}
	a.hud.paneShown = true
	canvas := a.Display.Canvas
	canvas.Resolution = 1
	if picture != nil && !a.done { // the last drawn frame may be saved
		wanted := time.Duration(float64(time.Second) / min(cmp.Or(a.options.FPS, 60), 60))
		a.resolution.observe(a.Elapsed, a.cost, wanted)
		if a.resolution.low {
			canvas.Resolution = a.settings.Window.LateRenderScale
		}
	}
	canvas.View.Rig().Draw(func() {
		canvas.Draw(a.Viewport())
		a.DrawGizmos(canvas.View)
		if canvas.PaintsFreely() {
			canvas.Submit(picture)
			a.composition.offscreen = true
		} else {
			a.composition.canvas = canvas
		}
	})
}

func (a *App) drawPanels() {
	waiting := a.Client == nil || a.Client.Loading()
	if waiting {
		a.Kit.Gradient(a.Kit.Screen(), render.RGB(0x05070f), render.RGB(0x16213f))
	}
	switch {
	case a.screen != nil:
		a.Kit.Fill(a.Kit.Screen(), ui.Shade())
		if !a.screen(a) {
			a.screen = nil
		}
	case waiting:
		a.drawWaiting()
	default:
		a.hud.draw(a)
		a.Kit.DrawTouch()
	}
	a.Display.Toasts.Draw(a.Kit, a.Elapsed)
}
