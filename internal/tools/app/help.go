package app

import "github.com/orrery/orrery/internal/tools/ui"

func (a *App) drawHelp() {
	switch {
	case a.Input.Touch.Shown:
		a.Kit.Panel("touch menu", ui.Left, 78, func(p *ui.Panel) {
			if p.Button("Menu", "") {
				a.Open((&menu{}).draw)
			}
			if a.canChat() && p.TypingButton("Chat") {
				a.chat.open(a)
			}
		})
	case a.settings.Window.ShowHelp:
		a.Kit.Panel("help", ui.Left, 196, a.listKeys)
	case !a.HideKeysStub:
		a.Kit.Panel("keys", ui.Left, 116, func(p *ui.Panel) { p.Keys("Keys", "help") })
	}
}

func (a *App) listKeys(p *ui.Panel) {
	if !a.Quiet && a.playing() {
		if a.Game.Help != nil {
			a.Game.Help(a.Display, p)
		} else {
			listActions(p, a.Game.Actions)
		}
		p.Row(6)
	}
	if a.Display.HasWidgets() {
		p.Keys("Use the panels", "use_panels")
	}
	p.Keys("Zoom, or the wheel", "zoom_in", "zoom_out")
	if zoom := a.Display.Zoom.Value() / a.Game.Zoom; !a.Display.Zoom.Held && (zoom < 0.25 || zoom > 4) {
		p.Keys("Usual zoom", "zoom_reset")
	}
	if a.Session != nil && len(a.Client.World.Players) > 1 {
		p.Keys("Watch a player", "watch")
	}
	if a.canChat() {
		p.Keys("Chat", "chat")
	}
	listActions(p, a.actions[len(a.Game.Actions):])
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
}

// listActions gives actions in a row with the same help one line.
func listActions(p *ui.Panel, actions []ui.Action) {
	var names []string
	for i, action := range actions {
		names = append(names, action.Name)
		if i+1 < len(actions) && actions[i+1].Help == action.Help {
			continue
		}
		if action.Help != "" {
			p.Keys(action.Help, names...)
		}
		names = nil
	}
}
