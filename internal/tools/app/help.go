package app

import (
	"github.com/orrery/orrery/internal/game/view"
	"github.com/orrery/orrery/internal/tools/ui"
)

func (a *App) drawHelp() {
	s := a.Client.Stage
	if !a.settings.Window.ShowHelp {
		if !a.HideKeysStub {
			a.Kit.Panel("keys", ui.Left, 116, func(p *ui.Panel) { p.Keys("Keys", "help") })
		}
		return
	}
	a.Kit.Panel("help", ui.Left, 196, func(p *ui.Panel) {
		switch {
		case a.Quiet || a.Session == nil || s.Pawn == nil || s.Focus != s.Pawn:
		case s.Pawn.Extra.Pawn().Seated:
			p.Title("At the controls", "")
			p.Keys("Thrust", "up", "left", "down", "right")
			p.Keys("Boost", "boost")
			p.Keys("Roll", "roll_left", "roll_right")
			p.Keys("Stop and level", "brake")
			p.Keys("Stand up", "use")
			p.Row(6)
		default:
			p.Title("On foot", "")
			p.Keys("Walk", "left", "right")
			p.Keys("Jump", "jump")
			p.Keys("Jetpack", "up", "down")
			p.Keys("Run, or boost", "boost")
			p.Keys("Match a ship's speed", "brake")
			p.Keys("Use a door or seat", "use")
			p.Row(6)
		}
		p.Keys("Zoom, or the wheel", "zoom_in", "zoom_out")
		if zoom := a.Camera.Zoom() / view.DefaultZoom; !a.HoldZoom && (zoom < 0.25 || zoom > 4) {
			p.Keys("Usual zoom", "zoom_reset")
		}
		if a.Session != nil && len(a.Client.Welcome.Spawns) > 1 {
			p.Keys("Travel", "travel")
			p.Keys("Arrival budget", "budget")
		}
		if a.Session != nil && len(a.Client.Players) > 1 {
			p.Keys("Watch a player", "watch")
		}
		for _, action := range a.actions {
			if action.Help != "" {
				p.Keys(action.Help, action.Name)
			}
		}
		for _, tool := range a.options.Tools {
			if tool.Help != nil {
				tool.Help(a, p)
			}
		}
		p.Keys("Net graph", "net_graph")
		p.Keys("Arrivals", "arrivals")
		p.Keys("Systems", "systems")
		p.Keys("Hide these keys", "help")
		p.Keys("Menu", "menu")
	})
}
