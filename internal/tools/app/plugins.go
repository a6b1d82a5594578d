package app

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/systems/plugin"
)

// pluginKeys is the actions that the running plugins have added, which come last among the app's.
type pluginKeys struct {
	bound []plugin.Action
}

// settingOf returns what an action of a plugin is called in the settings, such as "blaster_shoot".
func settingOf(action plugin.Action) string {
	return strings.NewReplacer(":", "_", "-", "_").Replace(strings.ToLower(action.Name))
}

func (a *App) followPluginActions() {
	same := func(was plugin.Action, is *plugins.Action) bool {
		return was.Name == is.Name && was.Help == is.Help && was.Pad == is.Pad && was.Click == is.Click && slices.Equal(was.Keys, is.Keys)
	}
	now := a.Client.Plugins.Actions()
	if slices.EqualFunc(a.plugins.bound, now, same) {
		return
	}
	a.actions, a.plugins.bound = a.actions[:len(a.actions)-len(a.plugins.bound)], nil
	pads := map[string]ui.Pad{"A": ui.PadA, "B": ui.PadB, "X": ui.PadX, "Y": ui.PadY, "LB": ui.PadLB, "RB": ui.PadRB, "LT": ui.PadLT, "RT": ui.PadRT}
	for _, added := range now {
		_, own, _ := strings.Cut(added.Name, ":")
		action := ui.Action{Name: settingOf(added.Action), Help: added.Help, Pad: pads[strings.ToUpper(added.Pad)], Click: added.Click, Button: actionLabel(own)}
		for _, name := range added.Keys {
			var key ebiten.Key
			if key.UnmarshalText([]byte(name)) != nil {
				a.Warn("The action " + added.Name + " asks for " + strconv.Quote(name) + ", which is no key.")
				continue
			}
			action.Keys = append(action.Keys, key)
		}
		a.actions, a.plugins.bound = append(a.actions, action), append(a.plugins.bound, added.Action)
	}
	_ = a.bindActions() // the player's own keys have passed once
}

// pluginControls returns what the player does for plugins in this drawn frame.
func (a *App) pluginControls() (controls plugins.Controls) {
	view, in := a.Display.Canvas.View, a.Input
	if len(a.plugins.bound) == 0 || a.HoldControls || !a.playing() || view.Camera().Zoom == 0 {
		return controls
	}
	for _, action := range a.plugins.bound {
		if in.Held(settingOf(action)) {
			controls.Held = append(controls.Held, action.Name)
		}
		if in.Pressed(settingOf(action)) {
			controls.Pressed = append(controls.Pressed, action.Name)
		}
	}
	if focus := a.Display.Focus(); focus != nil {
		const reach = 200 // px
		controls.In = focus.Replica.In
		controls.At = a.Display.Aim(controls.In, reach/view.Camera().Zoom)
	}
	return controls
}

func (a *App) drawPluginPanels() {
	for i, shown := range a.Client.Plugins.Panels() {
		side := [...]ui.Side{plugin.Right: ui.Right, plugin.Left: ui.Left, plugin.Top: ui.Top, plugin.Bottom: ui.Foot}[shown.Dock]
		a.Kit.Panel("plugin "+strconv.Itoa(i), side, 240, func(p *ui.Panel) {
			if shown.Title != "" {
				p.Title(shown.Title, "")
			}
			for _, row := range shown.Rows {
				if row.Text+row.Value != "" {
					p.Pair(row.Text, row.Value)
				}
				if row.Color.A > 0 {
					p.Gauge(row.Gauge, render.ColorOf(row.Color))
				}
			}
		})
	}
}
