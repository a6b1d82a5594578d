// Package client is the game's client without its picture: it talks to a
// server, predicts the player, takes in what arrives, and fills a stage.
package client

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/arrival"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems"
)

// Options sets up a Client.
type Options struct {
	Conn     transport.Conn // if nil, call Connect
	Token    string
	Settings settings.Settings
	Engine   physics.Engine // nil is the built-in solver

	Clock     transport.Clock      // game time, as the connection has it
	Stopwatch func() time.Duration // real time, for budgets and timings
	Log       *slog.Logger         // nil is silent
}

// Client is one player's side of the game. It belongs to one goroutine.
type Client struct {
	World     *game.World
	Stage     *stage.Stage
	Registry  *systems.Registry
	Scheduler systems.Scheduler
	Plugins   *game.Plugins

	// Dresser, if set before the first Frame, makes the pictures of ground and hulls.
	Dresser stage.Dresser
	// Pilot, if set, works the controls once a tick, in place of the player.
	Pilot func() Controls

	// Welcome is nil until the server has answered. Players and Altered are its latest word.
	Welcome *wire.Welcome
	Players []wire.Player
	Altered []string

	options Options
	log     *slog.Logger
	err     error
	plan    Plan
	helloAt time.Duration
	admit   *systems.Stage
	blend   *systems.Stage

	clock    *prediction.Clock
	playback *prediction.Playback
	receiver replica.Receiver
	header   wire.Header // of the newest snapshot
	lapses   uint32      // the server's, as of when the clocks were set

	controls game.Input
	inputs   prediction.History[game.Input]
	packet   []byte

	things   map[game.ID]*thing
	active   []*thing // those whose place on the stage changes
	watching game.ID

	predictor

	queue      *arrival.Queue[arrivalKey, wire.Spawn]
	codec      *terrain.Codec
	grounds    map[game.GroundKey]*ground
	spawnsRead uint32
	chunksRead uint32
	loading    loading
	anchors    map[*frames.Frame]frames.Local

	counters counters
	tape     tape
}

// Plan is what the clocks decided for one drawn frame.
type Plan struct {
	Now time.Duration
	prediction.Steps
	Remote float64 // the time, in ticks, at which things that are not predicted are drawn
}

// New says hello to a server. Call Frame once a drawn frame, and Close when done.
func New(options Options) *Client {
	c := &Client{
		options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		things: map[game.ID]*thing{}, grounds: map[game.GroundKey]*ground{}, codec: terrain.NewCodec(), anchors: map[*frames.Frame]frames.Local{},
	}
	c.origins = map[*frames.Frame]frames.Local{}
	c.World = game.NewWorld(game.Options{Engine: options.Engine, Frames: options.Settings.Frames, Rate: options.Settings.Tick.Rate, Client: true})
	c.Stage = stage.New(c.World)
	c.queue = c.newQueue()
	c.SetSettings(options.Settings)
	c.addSystems()
	c.Plugins = c.World.NewPlugins(game.PluginOptions{Registry: c.Registry, Scheduler: &c.Scheduler, Log: c.log})
	if options.Conn != nil {
		c.Connect(options.Conn, options.Token)
	}
	return c
}

// Connect says hello, for a client that was made without a connection so as to load its plugins first.
func (c *Client) Connect(conn transport.Conn, token string) {
	c.options.Conn, c.helloAt = conn, c.options.Clock()
	c.request(wire.Request{Hello: &wire.Hello{Protocol: wire.Protocol, Token: token, Name: c.options.Settings.Player.Name}})
}

func (c *Client) addSystems() {
	c.Registry = systems.NewRegistry(systems.Options{
		Delta: c.World.Delta, Stopwatch: c.options.Stopwatch, PhaseEnd: func(systems.Phase) { c.World.ECS.Flush() },
	})
	add := func(phase systems.Phase, predicted bool, name, description string, run func(systems.Step)) {
		c.Registry.MustAdd(systems.System{Name: name, Description: description, Phase: phase, Predicted: predicted, Run: func(step systems.Step) {
			c.World.Witness.BeforeRule()
			run(step)
		}})
	}
	add(systems.NetworkReceive, false, "orrery:receive", "reads snapshots, and queues spawns and ground", func(systems.Step) { c.receive() })
	add(systems.PreTick, false, "orrery:timers", "runs due timers", c.Scheduler.Run)
	add(systems.PreTick, false, "orrery:reconcile", "goes back to the server's state and replays, where the prediction differs", c.reconcile)
	add(systems.PreTick, true, "orrery:hold", "puts the frames of what is predicted at their simulation pose", func(systems.Step) { c.beginStep() })
	add(systems.PreTick, true, "orrery:input", "gives the pawn this tick's input", c.applyInput)
	c.World.AddRules(c.Registry)
	add(systems.PostTick, true, "orrery:remember", "keeps the prediction, to compare with the server's state", c.remember)
	add(systems.Tracking, false, "orrery:footing", "admits at once the ground that predicted bodies are about to touch", func(systems.Step) { c.requireGround() })
	add(systems.NetworkSend, false, "orrery:send", "sends recent inputs, acknowledgements and credit", c.sendInputs)
	c.admit = c.Registry.AddStage("orrery:admit", "adds arrivals to the world, within the budget")
	c.blend = c.Registry.AddStage("orrery:interpolate", "works out where each thing is drawn")
}

// Frame does all of one drawn frame up to posing and drawing.
func (c *Client) Frame(controls Controls) {
	if c.err != nil {
		return
	}
	if c.Pilot == nil {
		c.press(controls)
	}
	now := c.options.Clock()
	if c.Welcome == nil {
		c.plan.Now = now
		if c.receive(); c.Welcome == nil {
			c.tapeFrame()
			return
		}
	}
	lapsed := c.header.Lapses != c.lapses
	if lapsed {
		c.resetClocks(now)
	}
	plan := Plan{now, c.clock.Advance(now), c.playback.Advance(now)}
	plan.Resync = plan.Resync || lapsed
	c.run(plan)
}

// resetClocks takes the newest snapshot as a handshake.
func (c *Client) resetClocks(now time.Duration) {
	const longestTrip = time.Second // a longer one has measured the stall itself
	arrived := c.counters.snapshotAt
	c.clock = prediction.NewClock(c.Welcome.Rate, c.header.Tick, arrived-min(c.counters.roundTrip, longestTrip), now)
	c.playback = prediction.NewPlayback(c.Welcome.Rate, wire.SnapshotInterval)
	c.playback.Observe(c.header.Tick, arrived)
	c.lapses = c.header.Lapses
}

func (c *Client) run(plan Plan) {
	elapsed := plan.Now - c.plan.Now
	c.plan, c.Stage.Now = plan, plan.Now
	if plan.Resync {
		c.resync()
	}
	for i := range plan.Count {
		c.tapeSwitches()
		c.Registry.Run(plan.First + uint64(i))
		c.tapeTick(plan.First + uint64(i))
		c.hold.End()
	}
	c.counters.endSteps(plan.Count, c.hold.Release())
	c.admit.Run(c.admitArrivals)
	c.blend.Run(func() { c.interpolate(elapsed) })
	c.tapeFrame()
}

// Tick returns the last tick that has run.
func (c *Client) Tick() uint64 { return c.plan.First + uint64(c.plan.Count) - 1 }

// Settings returns the settings in force.
func (c *Client) Settings() settings.Settings { return c.options.Settings }

// SetSettings changes the prediction and arrival settings from now on.
func (c *Client) SetSettings(s settings.Settings) {
	c.options.Settings, c.hold.Keep = s, s.Prediction.Hold
	options := c.queue.Options()
	options.Disabled, options.MaxPerFrame = !s.Arrival.Enabled, s.Arrival.MaxPerFrame
	options.Budget, options.MaxDeferredLoads = s.Arrival.Budget, s.Arrival.MaxDeferredLoads
	c.queue.SetOptions(options)
	c.tapeSettings()
}

// Watch moves the content anchor to another player's pawn, or back with zero.
func (c *Client) Watch(pawn game.ID) {
	c.watching = pawn
	c.tape.note(event{kind: newWatch, number: uint64(pawn)})
	c.request(wire.Request{Watch: &pawn})
}

// Wait returns once the workers are idle. A run on virtual time calls it between drawn frames.
func (c *Client) Wait() { c.queue.Wait() }

// Err says why the game has ended, in words for the player, or is nil.
func (c *Client) Err() error { return c.err }

// Close leaves the game.
func (c *Client) Close() {
	c.Plugins.Host.Close()
	c.options.Conn.Close("the player left")
	c.queue.Clear()
	c.queue.Wait()
}

func (c *Client) fail(err error) {
	if c.err == nil {
		c.err = err
		c.options.Conn.Close(err.Error())
		c.queue.Clear()
	}
}

func (c *Client) request(request wire.Request) {
	// An error means that the connection has ended, which the next receive finds.
	_ = c.options.Conn.Send(transport.Control, request.Encode())
}
