package app

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/orrery/orrery/anchor"
)

// update is the first half of a drawn frame: input, fixed steps, and the camera.
func (a *App) update() error {
	defer a.reportPanic()
	if err := a.tend(); err != nil {
		return err
	}
	start := a.stopwatch()
	a.chat.update(a)
	busy := a.screen != nil || a.chat.typing || a.widgetsHaveKeys()
	if a.Input.Pressed("use_panels") && (!busy || a.Kit.Keyed()) {
		a.Kit.PassKeys()
	}
	a.HoldControls, a.Display.Zoom.Held = busy, busy
	a.Quiet, a.HideKeysStub = false, false
	a.Eye, a.Distance = anchor.Anchor{}, nil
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
	a.playSounds()
	a.cost = a.stopwatch() - start
	return a.checkEnd()
}

// widgetsHaveKeys reports whether the keys and the gamepad are working a dialog of the game's, or a docked panel.
func (a *App) widgetsHaveKeys() bool { return a.Display.DialogOpen() || a.Kit.Keyed() }

func (a *App) step() error {
	a.Animated = a.Elapsed
	if a.options.Drive != nil {
		a.played += a.Elapsed
		return a.options.Drive(a)
	}
	if a.Session != nil {
		if !a.options.Headless {
			a.Animated = time.Duration(float64(a.Elapsed) * a.Session.Clock.Rate())
		}
		a.followPluginActions()
		a.Client.SetPluginControls(a.pluginControls())
		a.Session.Frame(a.controls())
	}
	return nil
}

// CatchUp updates the game for time that has been played and will not be drawn.
func (a *App) CatchUp(passed time.Duration) {
	// Games are written for short steps, but a seek over an hour must not take long.
	const longestStep, maxSteps = 100 * time.Millisecond, 200
	steps := min(1+passed/longestStep, maxSteps)
	d := a.Display
	d.CatchingUp = true
	for range steps {
		a.animate(passed/steps, passed/steps)
		a.Client.World.Scene.Fresh = 0 // an effect is new only once
	}
	d.CatchingUp = false
}

func (a *App) animate(elapsed, animated time.Duration) {
	d := a.Display
	d.Elapsed, d.Delta = elapsed.Seconds(), animated.Seconds()
	d.Awaited = a.Client.Gauges().Awaited
	d.Update()
}

func (a *App) follow() {
	a.zoom()
	a.animate(a.Elapsed, a.Animated)
	a.hud.observe(a)
	a.showMistakes()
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
