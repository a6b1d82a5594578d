package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
)

// connection is how the app stands with its server.
type connection struct {
	ctx     context.Context
	started bool
	attempt *attempt
	failure error           // why there is no game
	own     *world.Scenario // what the embedded server last ran
	watcher *watcher
	played  time.Duration // in sessions before this one
	last    client.Stats  // of the session before this one
	resume  float64       // the clock's rate before a screen paused it

	comeback  comeback
	uploads   []*upload // offered to the player, or waiting their turn
	uploading *upload
}

// attempt is a session that is starting on another goroutine.
type attempt struct {
	options session.Options
	reload  bool
	cancel  context.CancelFunc
	done    chan struct{}
	session *session.Session
	err     error
}

func (a *App) start() {
	a.started = true
	if a.options.Drive != nil {
		return
	}
	a.connect(a.options.Session, false)
	if scenario := a.options.Session.Scenario; scenario != nil && scenario.File != "" {
		var err error
		a.watcher, err = watch(a.Game.Rules, scenario.File)
		if err != nil {
			a.Warn("Saving the scenario will not reload it: " + err.Error())
		}
	}
}

// Reconnect joins the same server again, or starts the embedded one afresh.
func (a *App) Reconnect() { a.connect(a.options.Session, false) }

// Resume joins the same server again without the player's asking. A server that has kicked them says so.
func (a *App) Resume() {
	options := a.options.Session
	options.Resuming = true
	a.connect(options, false)
}

func (a *App) playAlone() {
	options := a.options.Session
	options.Scenario, options.Dial = a.own, nil
	a.connect(options, false)
}

// Failure says why there is no game. It is nil during one, and during an attempt to connect.
func (a *App) Failure() error {
	if a.attempt != nil || a.comeback.cause != nil {
		return nil
	}
	return a.failure
}

// connect starts a session. The present one goes on until that has worked.
func (a *App) connect(options session.Options, reload bool) {
	a.abandon()
	options.Settings, options.Virtual = a.settings, a.options.Headless
	if a.Session != nil {
		options.Link = a.Session.Link.Conditions()
	}
	if seed := a.options.Seed; seed != nil {
		options.Seed, options.Repeatable = uint64(*seed), true
		if options.Scenario != nil {
			options.Scenario.Seed = *seed
		}
	}
	if options.Dial != nil && a.options.Secret != nil {
		var err error
		options.Secret, err = a.options.Secret(a.settings.Player.Name)
		if err != nil {
			a.log.Warn("joining as a new player", "cause", err)
			a.Warn("You are joining as a new player. " + ui.Sentence(err.Error()))
		}
	}
	ctx, cancel := context.WithCancel(a.ctx)
	try := &attempt{options: options, reload: reload, cancel: cancel, done: make(chan struct{})}
	a.attempt = try
	go func() {
		defer close(try.done)
		try.session, try.err = session.Start(ctx, options)
	}()
}

// followRename has the secret in use go with the player's new name, so that the next start finds it.
func (a *App) followRename() {
	if a.options.Secret == nil || a.options.Session.Secret == "" {
		return
	}
	if _, err := a.options.Secret(a.settings.Player.Name); err != nil {
		a.Warn(ui.Sentence(err.Error()))
	}
}

func (a *App) abandon() {
	if try := a.attempt; try != nil {
		a.attempt = nil
		try.cancel()
		<-try.done
		if try.err == nil {
			try.session.Close()
		}
	}
}

// tend takes in a session that has started, a saved scenario, and the end of a connection.
func (a *App) tend() error {
	if saved, err := a.watcher.Poll(); err != nil {
		a.refuseReload(err)
	} else if options := a.options.Session; saved != nil && options.Dial == nil {
		options.Scenario, options.Before = saved, a.whereabouts()
		a.connect(options, true)
	}
	if try := a.attempt; try != nil && (a.options.Headless || closed(try.done)) {
		<-try.done
		if err := a.adopt(try); err != nil {
			return err
		}
	}
	a.tendUploads()
	if a.Session != nil && errors.Is(a.Client.Err(), client.ErrNewWorld) {
		if err := a.enterNewWorld(); err != nil {
			return err
		}
	}
	if a.Session != nil && a.Client.Err() != nil {
		a.failure = a.Client.Err()
		a.considerComeback(a.failure)
		a.hangUp()
	}
	a.tendComeback()
	if a.ctx.Err() == nil && a.comeback.cause == nil && (a.unattended() || errors.Is(a.failure, plugins.ErrBadPlugin) || errors.Is(a.failure, server.ErrBadSave)) {
		return a.failure
	}
	return nil
}

func (a *App) adopt(try *attempt) error {
	a.attempt = nil
	try.cancel()
	switch {
	case try.err != nil && a.Session == nil:
		if a.ctx.Err() == nil {
			a.failure = try.err
		}
		return nil
	case try.err != nil && try.reload:
		a.refuseReload(try.err)
		return nil
	case try.err != nil:
		a.tellOfWorld("Could not join: "+try.err.Error(), true)
		return nil
	case try.reload:
		a.log.Info("reloaded the scenario", "file", try.options.Scenario.File)
		a.tellOfWorld("Reloaded "+try.options.Scenario.File, false)
	case wire.EndedWith(a.failure, wire.Kicked) && !try.options.Resuming: // perhaps by an Enter that was meant for the chat
		a.tellOfWorld("The host had removed you from the game, and you have joined again.", true)
	default:
		a.tellOfWorld("", false)
	}
	a.hangUp()
	a.own = cmp.Or(try.options.Scenario, a.own)
	a.Session = try.session
	a.options.Session = try.options
	a.failure = nil
	a.options.Session.Before, a.options.Session.Resuming = nil, false
	a.options.Session.Saved = nil
	zoom := a.Display.Zoom
	err := a.Show(a.Session.Client)
	if try.reload {
		a.Display.Zoom = zoom
	}
	return err
}

// whereabouts returns where the player is, or is about to be put back, or nil.
func (a *App) whereabouts() *world.Whereabouts {
	if a.Session == nil || a.Session.Server == nil {
		return nil
	}
	e := a.Client.World.Entity(a.Client.World.Scene.Self.Pawn)
	if e == nil || !e.Visible() || a.Client.Loading() {
		return a.Session.Server.World.Before // which is not written once the server runs
	}
	place := &world.Whereabouts{State: e.Replica.State}
	if owner := e.World.Owner(e.Replica.In); owner != nil {
		place.Frame = owner.Name
	}
	return place
}

func (a *App) refuseReload(cause error) {
	a.log.Warn("kept the old world", "cause", cause)
	a.tellOfWorld("Kept the old world. "+cause.Error(), true)
}

// tellOfWorld shows the latest news of joining or reloading, and takes the earlier news away.
func (a *App) tellOfWorld(text string, warning bool) {
	a.Display.Toasts.Replace("world", text, warning)
}

func (a *App) hangUp() {
	if a.Session == nil {
		return
	}
	a.last, a.played = a.stats(), a.gameTime()
	a.options.Session.Link = a.Session.Link.Conditions()
	a.failUploads()
	a.chat.interrupt()
	a.detach()
	a.Session.Close()
	a.Session, a.resume = nil, 0
}

func (a *App) disconnect() {
	a.abandon()
	a.hangUp()
	a.detach()
	a.watcher.Close()
}

// pauseBehindScreen stops an embedded server's clock while a screen is open.
func (a *App) pauseBehindScreen() {
	if a.Session == nil || a.Session.Server == nil {
		return
	}
	switch clock := &a.Session.Clock; {
	case a.screen != nil && clock.Rate() != 0:
		a.resume = clock.Rate()
		clock.SetRate(0)
	case a.screen == nil && a.resume != 0:
		clock.SetRate(a.resume)
		a.resume = 0
	}
}

func (a *App) gameTime() time.Duration {
	if a.Session == nil {
		return a.played
	}
	return a.played + a.Session.Clock.Now()
}

func (a *App) stats() client.Stats {
	if a.Client == nil {
		return a.last
	}
	stats := a.Client.Stats()
	stats.RouteDone = a.arrived
	if a.Game.Goals != nil {
		stats.Goals.Done, stats.Goals.Total = a.Game.Goals(a.Display)
	}
	return stats
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
