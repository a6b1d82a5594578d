package app

import (
	"slices"

	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/systems/plugin"
)

// pick copies what the game says of the place that a designer has clicked on.
func (a *App) pick() {
	if !a.Input.ClickedWorld() || a.Game.Pick == nil || a.Kit.Copy == nil || a.HoldControls || !a.hud.paneShown || !a.playing() || a.Session.Server == nil {
		return
	}
	if slices.ContainsFunc(a.plugins.bound, func(action plugin.Action) bool { return action.Click }) {
		return
	}
	text := a.Game.Pick(a.Display)
	if text == "" {
		return
	}
	if err := a.Kit.Copy(text); err != nil {
		a.log.Warn("could not copy", "text", text, "cause", err)
		a.Display.Toasts.Replace("pick", text+ui.Sentence(err.Error()), true)
		return
	}
	a.Display.Toasts.Replace("pick", text+"Copied.", false)
}
