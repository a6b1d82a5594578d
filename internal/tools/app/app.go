// Package app is the client's loop, in a window or headless: it turns input
// into controls, runs the client, and draws the world and the panels over it.
//
// Call Run. A Tool adds keys, panels or its own way of drawing.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/systems"
)

// App is a running client. It belongs to the loop's goroutine.
type App struct {
	Game    *display.Game
	Session *session.Session // nil while connecting, and under Options.Drive
	Client  *client.Client   // nil while connecting
	Display *display.Display
	Kit     *ui.Kit
	Input   *ui.Input
	Elapsed time.Duration // real time since the last drawn frame; game time when headless
	// Animated is the game time that this drawn frame shows to have passed. Options.Drive sets it.
	Animated time.Duration

	// These last one drawn frame, and are for a tool's Update to set.
	HoldControls bool // the player's entity gets no input
	Quiet        bool // no hint, prompt, pointers or help for play
	HideKeysStub bool // nothing stands in for a hidden help panel
	// Eye, if set, is the place that the status line tells of, in place of the focus's.
	Eye anchor.Anchor
	// Distance, if set, is the metres from the world's origin that the status line gives.
	Distance *float64

	collector collector
	options   Options
	settings  settings.Settings
	log       *slog.Logger
	actions   []ui.Action
	done      bool
	connection
	player
	hud         hud
	audio       *audio
	chat        chat
	plugins     pluginKeys
	screen      Screen
	resolution  resolution
	pose, draw  *systems.Stage
	composition composition
	stopwatch   func() time.Duration
	cost        time.Duration // of this drawn frame so far
}

// Screen draws a Middle panel in place of all others, and reports whether it stays open.
type Screen func(*App) (open bool)

// Run plays until the player quits, ctx ends or the options say so. It returns the stats even with an error.
func Run(ctx context.Context, options Options) (client.Stats, error) {
	a, err := newApp(ctx, options)
	if err != nil {
		return client.Stats{}, err
	}
	if options.Headless {
		err = a.runHeadless(ctx)
	} else {
		err = a.runWindow(ctx)
	}
	stats := a.stats()
	return stats, errors.Join(err, a.close())
}

func newApp(ctx context.Context, options Options) (_ *App, err error) {
	a := &App{Game: options.Game, options: options, settings: options.Session.Settings, Input: &ui.Input{}, stopwatch: meter.Stopwatch()}
	a.options.Session.Game = a.Game.Rules
	a.ctx, a.log = ctx, cmp.Or(options.Session.Log, slog.New(slog.DiscardHandler))
	a.Kit = ui.NewKit(a.Input)
	a.Input.Touch.Shown = options.Touch
	if options.Text != nil {
		options.Text(a.Kit)
	}
	if options.Autopilot && a.Game.Autopilot == nil {
		return nil, fmt.Errorf("%s has no autopilot", a.Game.Title)
	}
	if err := a.gatherActions(); err != nil {
		return nil, err
	}
	a.audio = newAudio(a.Game.Title, a.settings.Sound.Volume, options.Headless, options.Sound)
	a.Display, err = display.New(a.Game, a.Kit)
	return a, err
}

// Show makes a client the one that is drawn. Call it before the client's first drawn frame.
func (a *App) Show(c *client.Client) error {
	a.detach()
	d := a.Display
	if a.options.Drive == nil {
		d.Zoom.Set(a.Game.Zoom)
	}
	if err := d.Show(c.World); err != nil {
		return err
	}
	a.Client, c.Bakers = c, d.Bakers
	a.tuneRig()
	a.pose = c.World.Registry.AddStage("orrery:pose", "places each frame about the render anchor, outermost first")
	a.draw = c.World.Registry.AddStage("orrery:draw", "fills the vertex buffers of the world and the panels")
	a.player = player{}
	if a.options.Autopilot {
		c.Pilot = a.fly
	}
	a.hud.attach()
	a.eachTool(func(t Tool) func(*App) { return t.Attach })
	return nil
}

func (a *App) detach() {
	if a.Client != nil {
		a.eachTool(func(t Tool) func(*App) { return t.Detach })
		a.Client = nil
	}
}

func (a *App) eachTool(hook func(Tool) func(*App)) {
	for _, tool := range a.options.Tools {
		if call := hook(tool); call != nil {
			call(a)
		}
	}
}

// Open shows a screen until it closes. Meanwhile the pawn gets no input, and an embedded server is paused.
func (a *App) Open(screen Screen) {
	a.screen = screen
	a.Input.Forget()
}

// FPS returns the cap on a window's drawn frames a second, which may be changed. Zero is none.
func (a *App) FPS() *float64 { return &a.options.FPS }

// Save hands the player a file, and says where it is.
func (a *App) Save(name string, data []byte) (where string, err error) {
	if a.options.Save != nil {
		return a.options.Save(name, data)
	}
	where, err = filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return where, os.WriteFile(where, data, 0o644)
}

// Quit ends the run after this drawn frame.
func (a *App) Quit() { a.done = true }

// Toast shows a message for a few seconds.
func (a *App) Toast(text string) { a.Display.Toasts.Add(text, false) }

// Warn shows a problem for somewhat longer.
func (a *App) Warn(text string) { a.Display.Toasts.Add(text, true) }

// Settings returns the settings in force.
func (a *App) Settings() settings.Settings { return a.settings }

// Set applies "KEY=VALUE" for the rest of this run.
func (a *App) Set(assignment string) error {
	next := a.settings
	if err := next.Set(assignment); err != nil {
		return err
	}
	return a.use(next)
}

func (a *App) use(next settings.Settings) error {
	keymap, err := ui.NewKeymap(a.actions, next.Keys)
	if err != nil {
		return err
	}
	anchorChanged := next.Anchor != a.settings.Anchor
	a.settings, a.Input.Keymap = next, keymap
	if a.Session != nil {
		a.Client.SetSettings(next)
	}
	if anchorChanged && a.Client != nil {
		a.tuneRig()
	}
	return nil
}

// keep is Set, and also saves the change.
func (a *App) keep(assignments ...string) error {
	name := a.settings.Player.Name
	for _, assignment := range assignments {
		if err := a.Set(assignment); err != nil {
			return err
		}
	}
	if a.settings.Player.Name != name {
		a.followRename()
	}
	if a.options.Store == nil {
		return nil
	}
	return a.options.Store.Update(assignments...)
}

func (a *App) tuneRig() {
	s, rig := a.settings.Anchor, a.Display.Canvas.View.Rig()
	rig.Settings = anchor.Settings{Threshold: s.Threshold, Step: s.Step}
	if !s.ShiftChildren {
		rig.Settings.Mode = anchor.Origin
	}
}

func (a *App) close() (err error) {
	a.disconnect()
	err = a.audio.close()
	for _, tool := range slices.Backward(a.options.Tools) {
		if tool.Close != nil {
			err = errors.Join(err, tool.Close(a))
		}
	}
	return err
}
