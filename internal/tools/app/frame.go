package app

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// update is the first half of a drawn frame: input, fixed steps, and the camera.
func (a *App) update() error {
	defer a.reportPanic()
	if err := a.tend(); err != nil {
		return err
	}
	start := time.Now()
	a.chat.update(a)
	busy := a.screen != nil || a.chat.typing
	a.HoldControls, a.Display.Zoom.Held, a.Quiet, a.Paused = busy, busy, false, false
	a.Eye, a.Distance, a.HideKeysStub = anchor.Anchor{}, nil, false
	if !busy {
		a.readKeys()
	}
	if !busy && a.screen == nil && a.Client != nil {
		a.eachTool(func(t Tool) func(*App) { return t.Update })
	}
	a.Input.Touch.Playing = a.screen == nil && !a.HoldControls && a.playing()
	a.pauseBehindScreen()
	a.pick()
	if err := a.step(); err != nil {
		return err
	}
	if a.Client != nil {
		a.follow()
	}
	a.cost = time.Since(start)
	return a.checkEnd()
}

func (a *App) step() error {
	if a.options.Drive != nil {
		a.played += a.Elapsed
		return a.options.Drive(a)
	}
	if a.Session != nil {
		a.followPluginActions()
		a.Client.SetHands(a.hands())
		a.Session.Frame(a.controls())
	}
	return nil
}

func (a *App) follow() {
	seconds := a.Elapsed.Seconds()
	animated := seconds
	if a.Paused {
		animated = 0
	} else if a.Session != nil && !a.options.Headless {
		animated *= a.Session.Clock.Rate()
	}
	a.zoom()
	d := a.Display
	d.Elapsed, d.Delta, d.Awaited = seconds, animated, a.Client.Gauges().Awaited
	d.Update()
	a.hud.observe(a)
	a.eachTool(func(t Tool) func(*App) { return t.Stepped })
}

func (a *App) checkEnd() error {
	if limit := a.options.Limit; limit > 0 && a.gameTime() >= limit {
		a.Quit()
		if a.options.Session.Dial != nil && a.last.Snapshots+a.stats().Snapshots == 0 {
			return fmt.Errorf("the server sent no snapshot in %v", limit)
		}
		if a.comeback.cause != nil {
			return a.comeback.cause
		}
	}
	if a.options.Limit == 0 && a.arrived {
		a.Quit()
	}
	return a.stuck
}

// paint is the second half: the world, and the panels over it. With a nil screen it only fills the vertices.
// The picture is the screen if that can be read, and else nil.
func (a *App) paint(screen, picture *ebiten.Image) {
	defer a.reportPanic()
	start := time.Now()
	if a.Client == nil || a.Client.Loading() {
		a.drawPanels(screen)
	} else {
		a.pose.Run(func() { a.Display.Canvas.View.Rig().Pose(a.Display.Camera.Zoom) })
		a.draw.Run(func() {
			a.drawWorld(screen)
			a.drawPanels(screen)
		})
	}
	if a.Session != nil {
		a.Client.CountFrameTime(a.cost + time.Since(start))
	}
	for _, tool := range a.options.Tools {
		if tool.Drawn != nil {
			tool.Drawn(a, picture)
		}
	}
	a.Input.Forget()
	if a.Client != nil && a.Client.Gauges().Awaited > 0 {
		a.collector.rest()
	}
}

func (a *App) pictureWanted() bool {
	return slices.ContainsFunc(a.options.Tools, func(t Tool) bool { return t.Reads != nil && t.Reads(a) })
}

// Viewport returns the camera that fills the screen.
func (a *App) Viewport() render.Camera {
	return render.Camera{Zoom: a.Display.Camera.Zoom, Viewport: a.Kit.Screen(), Scale: a.Kit.Scale()}
}

func (a *App) drawWorld(screen *ebiten.Image) {
	for _, tool := range a.options.Tools {
		if tool.Paint != nil && tool.Paint(a, screen) {
			a.hud.paneShown = false
			return
		}
	}
	a.hud.paneShown = true
	canvas := a.Display.Canvas
	canvas.Resolution = 1
	if screen != nil && !a.done { // the last drawn frame may be saved
		wanted := time.Duration(float64(time.Second) / min(cmp.Or(a.options.FPS, 60), 60))
		a.resolution.observe(a.Elapsed, a.cost, wanted)
		if a.resolution.low {
			canvas.Resolution = a.settings.Window.LateRenderScale
		}
	}
	canvas.View.Rig().Draw(func() {
		canvas.Draw(a.Viewport())
		a.DrawGizmos(canvas.View)
		canvas.Submit(screen)
	})
}

func (a *App) drawPanels(screen *ebiten.Image) {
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
	a.Kit.End(screen)
}

func (a *App) reportPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	for _, tool := range a.options.Tools {
		if tool.Panicked != nil {
			tool.Panicked(a, fmt.Sprint(cause), debug.Stack())
		}
	}
	panic(cause)
}
