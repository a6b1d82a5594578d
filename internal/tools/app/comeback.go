package app

import (
	"errors"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/net/transport"
)

// How long a client goes on trying: as long as each kind of server keeps a player's entity, but a script is not held up for long.
const (
	lastingPatience    = 15 * time.Minute
	usualPatience      = time.Minute
	unattendedPatience = 30 * time.Second
	retryEvery         = time.Second
)

// comeback is the effort to join a server again that went away. The zero value is none.
type comeback struct {
	cause                error
	since, until, nextAt time.Time
}

func (a *App) unattended() bool {
	return a.options.Headless || a.options.Limit > 0 || a.options.Autopilot
}

// considerComeback is called as a connection ends. A player who was sent away stays away.
func (a *App) considerComeback(cause error) {
	var patience time.Duration
	switch lasting := a.Client.Offer().Lasting; {
	case !wire.Interrupted(cause):
	case a.comeback.cause != nil: // it went again before its welcome
		return
	case lasting && a.unattended():
		patience = unattendedPatience
	case lasting:
		patience = lastingPatience
	case errors.Is(cause, transport.ErrLost) && !a.unattended() && a.Client.Welcome != nil:
		patience = usualPatience
	}
	a.comeback = comeback{}
	if now := time.Now(); patience > 0 {
		a.comeback = comeback{cause: cause, since: now, until: now.Add(patience)}
		a.log.Warn("waiting for the server to come back", "cause", cause)
	}
}

func (a *App) tendComeback() {
	c := &a.comeback
	if c.cause == nil {
		return
	}
	if a.Session == nil {
		a.played += a.Elapsed
	}
	switch now := time.Now(); {
	case a.Session != nil && a.Client.Welcome != nil:
		*c = comeback{}
		a.log.Info("joined again")
		a.tellOfWorld("You are back in the game.", false)
	case a.Session != nil || a.attempt != nil:
	case now.After(c.until):
		a.failure, *c = fmt.Errorf("%w, and the server has not come back", c.cause), comeback{}
	case now.After(c.nextAt):
		c.nextAt = now.Add(retryEvery)
		a.Resume()
	}
}

func (a *App) drawComeback() {
	a.Kit.Panel("comeback", ui.Middle, 480, func(p *ui.Panel) {
		c := &a.comeback
		p.Title("Waiting for the server", time.Since(c.since).Round(time.Second).String())
		p.Text(ui.Body(ui.Orange), ui.Sentence(c.cause.Error()))
		p.Text(ui.Body(ui.Faint), "You will be back in your place as soon as it answers.")
		p.Row(12)
		// The focus is here, so that an Enter or a jump that was meant for the game does no harm.
		if p.Button("Try now", "") {
			c.nextAt = time.Time{}
		}
		if p.Button("Stop waiting", "") {
			a.abandon()
			a.failure, *c = c.cause, comeback{}
		}
	})
}

// enterNewWorld follows the server into another world, on the same connection.
func (a *App) enterNewWorld() error {
	a.last = a.stats()
	a.detach()
	if err := a.Session.Renew(); err != nil {
		a.Client = a.Session.Client
		return err
	}
	a.tellOfWorld("The host has started a new world.", false)
	return a.Show(a.Session.Client)
}
