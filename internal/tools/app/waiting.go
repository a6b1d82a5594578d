package app

import (
	"fmt"

	"github.com/orrery/orrery/internal/tools/ui"
)

// drawWaiting stands in for the world while there is none: connecting, loading, or cut off.
func (a *App) drawWaiting() {
	if a.comeback.cause != nil && a.Session == nil {
		a.drawComeback()
		return
	}
	if a.Failure() != nil {
		a.drawFailure()
		return
	}
	a.Kit.Panel("loading", ui.Middle, 400, func(p *ui.Panel) {
		p.Title(a.Game.Title, "")
		progress, text := 0.0, "Starting the world…"
		switch c := a.Client; {
		case c != nil && c.AwaitsPlugins():
			progress, text = c.Gauges().Progress, "Fetching the server's plugins…"
		case c != nil && c.Welcome != nil:
			progress = c.Gauges().Progress
			text = fmt.Sprintf("Loading %s… %.0f%%", c.Welcome.Scenario, 100*progress)
		case a.attempt != nil && len(a.attempt.options.Plugins) > 0:
			text = "Loading plugins…"
		case a.options.Session.Dial != nil:
			text = "Connecting to the server…"
		}
		p.Text(ui.Body(ui.Faint), text)
		p.Bar(progress, ui.Sky)
	})
}

func (a *App) drawFailure() {
	a.Kit.Panel("failure", ui.Middle, 480, func(p *ui.Panel) {
		if a.last.Snapshots > 0 {
			p.Title("Disconnected", "")
		} else {
			p.Title("Could not join", "")
		}
		p.Text(ui.Body(ui.Orange), ui.Sentence(a.failure.Error()))
		if a.last.Snapshots > 0 && a.options.Session.Dial != nil {
			p.Text(ui.Body(ui.Faint), "A server that is still running keeps your place for a minute.")
		}
		p.Row(12)
		if p.Button("Try again", "") {
			a.Reconnect()
		}
		if a.options.Join != nil && p.Button("Join with another invite", "") {
			a.Open((&menu{page: joinPage}).draw)
		}
		if a.options.Session.Dial != nil && a.own != nil && p.Button("Play alone", "") {
			a.playAlone()
		}
		if !a.options.NoQuit && p.Button("Quit", "") {
			a.Quit()
		}
	})
}
