// Package client is a game's client without its picture. It fills its world's Scene.
//
// It has two halves. The link talks to a server, keeps the clocks, and decides what comes in when.
// All that it does to the world is a [journal.Event]. The other half applies those, predicts, and works out
// where things are drawn, and can as well be fed from a recording.
package client

import (
	"cmp"
	"errors"
	"log/slog"
	"reflect"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
)

// Options sets up a Client.
type Options struct {
	Game      *world.Game
	Settings  settings.Settings
	Engine    physics.Engine  // nil is the built-in solver
	Clock     transport.Clock // game time, as the connection has it
	Stopwatch world.Stopwatch
	// Repeatable spends the arrival budget at fixed prices, and not by the stopwatch. Call Wait between drawn frames.
	Repeatable bool
	Bot        bool         // it gives way to people on a full server
	Resuming   bool         // it joins again by itself, which a server refuses after a kick
	Log        *slog.Logger // nil is silent

	PluginCache *pluginhost.Cache // that of a server in the same process; may be nil
}

// Baker makes the picture of a kind's data or of a blob, on a worker. It may return nil.
type Baker func(cell world.Cell, value reflect.Value) world.Picture

// Client is one player's side of a game. It runs the drawn frame, and leaves each job to a part. It belongs to one goroutine.
type Client struct{ *shared }

// shared is what all of a client's parts work on, and how they reach each other.
type shared struct {
	World   *world.World
	Plugins *plugins.Plugins
	// Bakers are for kinds and layers. Set them before the first drawn frame.
	Bakers map[*world.Declaration]Baker
	// Pilot, if set, gives a pointer to the game's input once a tick, in place of the player.
	Pilot func() reflect.Value
	// Observe, if set, is called at the end of each drawn frame, live or from a journal.
	Observe func()
	// Hidden, if set, reports whether a browser has had the tab out of sight since the last call.
	Hidden func() bool

	// View is the metres from the player to the farthest corner of the screen. Whoever draws keeps it up to date. Zero is no screen.
	View float64

	// Welcome is nil until the server has answered. Altered is its latest word.
	Welcome *wire.Welcome
	Altered []string

	options      Options
	log          *slog.Logger
	err          error
	plan         journal.Plan
	gauges       journal.Gauges
	watching     world.ID
	admit, blend *systems.Stage

	counters counters

	link      *link      // talks to the server; nil unless the client is live
	store     *store     // applies events to the world
	predictor *predictor // runs ahead of the server, and goes back
	poser     *poser     // works out where things are drawn
	tape      *tape      // writes the journal, or repeats one
	auditor   *auditor   // finds mistakes in predicted rules
}

func newShared(options Options) *shared {
	c := &shared{options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), Bakers: map[*world.Declaration]Baker{}}
	c.store = &store{shared: c, coasting: coasting{listed: map[*world.Entity]bool{}}}
	c.predictor = &predictor{
		shared:   c,
		heard:    map[*frames.Frame]bool{},
		guesses:  map[world.ID]*guess{},
		writes:   map[world.ID]*write{},
		relays:   map[relayKey][]uint64{},
		controls: make([]uint64, options.Game.Input.Len()),
	}
	c.poser = &poser{shared: c}
	c.tape = &tape{shared: c}
	c.auditor = &auditor{shared: c}
	return c
}

// New returns a client with an empty world. Call Connect and then Frame once a drawn frame,
// or else Follow or Verify for each of a journal's frames. Close it when done.
func New(options Options) (*Client, error) {
	c := &Client{newShared(options)}
	w, err := world.New(world.Options{
		Game: options.Game, Side: side{c.shared}, Client: true, Engine: options.Engine, Settings: options.Settings, Stopwatch: options.Stopwatch,
		Log: c.log,
	})
	if err != nil {
		return nil, err
	}
	c.World, c.plan.First = w, 1
	w.Scene.Self = world.Player{World: w, Predicts: func(e *world.Entity) bool { return e.Simulated }}
	w.Frames.OnCrossed(c.predictor.holdEntered)
	c.SetSettings(options.Settings)
	if err := c.addSystems(); err != nil {
		return nil, err
	}
	c.Plugins = plugins.New(w, c.log, options.PluginCache)
	return c, nil
}

func (c *Client) addSystems() error {
	w := c.World
	w.Add(systems.NetworkReceive, false, "receive", "reads snapshots, and queues spawns and ground", func() { c.onLink((*link).receive) })
	w.AddTimers()
	w.Add(systems.PreTick, false, "reconcile", "goes back to the server's state and replays, where the prediction differs", func() {
		c.onLink(func(l *link) { l.checker.reconcile() })
	})
	w.Add(systems.PreTick, true, "hold", "puts the frames of what is predicted at their simulation pose", func() {
		c.predictor.beginStep()
		c.auditor.beginTrace()
	})
	if err := w.AddRules(c.predictor.applyInput); err != nil {
		return err
	}
	w.Add(systems.PostTick, true, "remember", "keeps the prediction, to compare with the server's state", c.predictor.remember)
	w.Add(systems.Tracking, false, "footing", "admits at once the ground that predicted bodies are about to touch", func() {
		c.onLink(func(l *link) { l.arrivals.requireBlobs() })
	})
	w.Add(systems.NetworkSend, false, "send", "sends recent inputs, acknowledgements and credit", func() { c.onLink((*link).sendInputs) })
	c.admit = w.Registry.AddStage("orrery:admit", "adds arrivals to the world, within the budget")
	c.blend = w.Registry.AddStage("orrery:interpolate", "works out where each thing is drawn")
	return nil
}

// Frame does all of one drawn frame up to posing and drawing. Controls is a pointer to
// the game's input, or the zero Value to let go of everything.
func (c *Client) Frame(controls reflect.Value) {
	if c.err != nil {
		return
	}
	if c.Pilot == nil {
		c.link.press(controls, c.plan.Count == 0)
	}
	before := c.plan.Now
	if plan, started := c.link.nextPlan(); started {
		c.link.followPlugins()
		c.simulate(plan)
		c.blend.Run(func() { c.poser.interpolate(plan.Now-before, nil) })
	}
	c.auditor.tellMistakes()
	c.gauges = c.link.traffic.measure()
	c.link.tellHost(&c.gauges)
	c.tape.recordFrame()
	c.observe()
}

func (c *shared) observe() {
	if c.Observe != nil {
		c.Observe()
	}
}

// simulate runs a plan's ticks, and then lets arrivals in.
func (c *shared) simulate(plan journal.Plan) {
	c.predictor.lastRemote, c.predictor.lastRender = c.plan.Remote, c.plan.Render
	c.setPlan(plan)
	if plan.Resync {
		c.predictor.resync()
	}
	for i := range plan.Count {
		tick := plan.First + uint64(i)
		c.tape.noteSwitches()
		c.World.Registry.Run(tick)
		c.tape.noteHash(tick)
		c.predictor.hold.End()
	}
	c.counters.endSteps(plan.Count, c.predictor.hold.Release())
	c.tape.nextStep()
	c.admit.Run(func() {
		c.onLink(func(l *link) { l.arrivals.admitArrivals() })
		c.World.ECS.Flush()
	})
}

func (c *shared) setPlan(plan journal.Plan) {
	c.plan, c.World.Scene.Now = plan, plan.Now
}

// Plan returns what the clocks decided for this drawn frame.
func (c *Client) Plan() journal.Plan { return c.plan }

// Tick returns the last tick that has run.
func (c *shared) Tick() uint64 { return c.plan.First + uint64(c.plan.Count) - 1 }

// Pawn returns the player's entity, or nil until that is in the picture.
func (c *shared) Pawn() *world.Entity { return c.shown(c.World.Scene.Self.Pawn) }

// Settings returns the settings in force.
func (c *Client) Settings() settings.Settings { return c.options.Settings }

// SetSettings changes the prediction and arrival settings from now on.
func (c *shared) SetSettings(s settings.Settings) {
	c.options.Settings, c.predictor.hold.Keep = s, s.Prediction.Hold
	if c.link != nil {
		c.link.arrivals.setBudget(s.Arrival)
		c.tape.noteSettings()
	}
}

// Watch moves the content anchor to another player's entity, or back with zero.
func (c *Client) Watch(pawn world.ID) {
	c.emit(journal.Event{Watch: &pawn})
	c.World.Scene.Focus = cmp.Or(c.shown(pawn), c.Pawn())
	if c.link != nil {
		c.link.request(wire.Request{Watch: &pawn})
	}
}

// Wait returns once the workers are idle. A run on virtual time calls it between drawn frames.
func (c *Client) Wait() {
	if c.link != nil {
		c.link.arrivals.queue.Wait()
	}
	c.Plugins.Host.Wait()
}

// Err says why the game has ended, in words for the player, or is nil.
func (c *Client) Err() error { return c.err }

// Close leaves the game.
func (c *Client) Close() {
	c.Plugins.Host.Close()
	if c.link != nil {
		c.hangUp("the player left")
		c.link.arrivals.queue.Clear()
		c.link.arrivals.queue.Wait()
	}
}

func (c *shared) fail(err error) {
	if c.err != nil {
		return
	}
	c.err = err
	c.tape.note(journal.Event{Ended: new(err.Error())})
	if c.link != nil {
		c.hangUp(err.Error())
		c.link.arrivals.queue.Clear()
	}
}

func (c *shared) hangUp(reason string) {
	if !errors.Is(c.err, ErrNewWorld) {
		c.link.conn.Close(reason)
	}
}

func (c *shared) ticksIn(d time.Duration) float64 { return d.Seconds() / c.World.Step.Delta }
