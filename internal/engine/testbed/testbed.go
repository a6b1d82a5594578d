// Package testbed steps a server and several clients on one manual clock, for tests. Package simtest is its face for games.
package testbed

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// Token is what the server wants in a hello.
const Token = "token"

// Bed is a server, its clients and their clock.
type Bed struct {
	Server  *server.Server
	Clock   session.Clock
	Players []*Player

	t       testing.TB
	options server.Options
	joined  uint64
	lost    time.Duration // to the server's stalls
}

// Player is a client, and the hands on its controls.
type Player struct {
	*client.Client
	Link       *transport.Link
	FPS        float64
	Stalled    bool             // it draws no frames
	ForPlugins plugins.Controls // for plugins; the presses last one drawn frame
	OnFrame    func()           // runs after each drawn frame

	controls  reflect.Value
	bed       *Bed
	nextFrame time.Duration
}

// Options is how a player joins.
type Options struct {
	client.Options
	Conn          transport.Conn
	Token, Secret string
}

// New starts a server on a scenario's name or file, with some settings changed. It closes everything when the test ends.
func New(t testing.TB, game *world.Game, scenario string, assignments ...string) *Bed {
	t.Helper()
	b := &Bed{t: t}
	start, err := game.Scenario(scenario)
	b.Check(err)
	resolved, err := settings.Resolve("", assignments)
	b.Check(err)
	b.options = server.Options{Game: game, Scenario: start, Settings: resolved, Token: Token, Clock: b.Clock.Now, Stopwatch: meter.Stopwatch()}
	b.Server, err = server.New(b.options)
	b.Check(err)
	t.Cleanup(b.Close)
	return b
}

// Restart ends the clients and the server, and starts a new server from the saved world.
func (b *Bed) Restart() {
	b.t.Helper()
	options := b.options
	options.Saved = b.Server.Save()()
	next, err := server.New(options)
	b.Check(err)
	b.Close()
	b.Server = next
}

// Close ends the clients and the server. A second call does nothing.
func (b *Bed) Close() {
	for _, p := range b.Players {
		p.Close()
	}
	b.Players = nil
	b.Server.Close("the test has ended")
}

// Check ends the test if there is an error.
func (b *Bed) Check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Connect returns the client's end of a new connection, under link conditions such as "rtt=150ms".
func (b *Bed) Connect(conditions string) *transport.Link {
	b.t.Helper()
	parsed, err := transport.ParseConditions(conditions)
	b.Check(err)
	near, far := transport.Pair(b.Clock.Now)
	b.Server.Accept(far)
	b.joined++
	return transport.NewLink(near, b.Clock.Now, parsed, b.joined)
}

// Join adds a player who draws 60 frames a second, and whose secret is their name. Edits may change the options first.
func (b *Bed) Join(name, conditions string, edits ...func(*Options)) *Player {
	b.t.Helper()
	p := &Player{Link: b.Connect(conditions), FPS: 60, bed: b, nextFrame: b.Clock.Now() + time.Millisecond}
	options := Options{
		Options: client.Options{Game: b.Server.World.Game, Settings: b.options.Settings, Clock: b.Clock.Now, Stopwatch: meter.Stopwatch(), Repeatable: true},
		Conn:    p.Link, Token: Token, Secret: name,
	}
	options.Settings.Player.Name, options.PluginCache = name, b.Server.Plugins.Host.Cache()
	for _, edit := range edits {
		edit(&options)
	}
	var err error
	p.Client, err = client.New(options.Options)
	b.Check(err)
	p.Connect(options.Conn, options.Token, options.Secret)
	if input := options.Game.Input; input != nil {
		p.controls = reflect.New(input.Codec.Type)
	}
	b.Players = append(b.Players, p)
	return p
}

// Play joins a player, and runs until the start of play, in which nothing is counted, is over.
func (b *Bed) Play(name, conditions string, edits ...func(*Options)) *Player {
	b.t.Helper()
	p := b.Join(name, conditions, edits...)
	b.Until("loading ends", 20, func() bool { return !p.Loading() || p.Err() != nil })
	b.Check(p.Err())
	b.Run(2.5)
	return p
}

// Controls returns a player's controls, which are held from frame to frame, except for the presses. T is the game's input.
func Controls[T any](p *Player) *T {
	controls, _ := reflect.TypeAssert[*T](p.controls)
	return controls
}

// Leave closes a player's client.
func (p *Player) Leave() {
	p.Close()
	p.bed.Players = slices.DeleteFunc(slices.Clone(p.bed.Players), func(other *Player) bool { return other == p })
}

// OnServer returns the server's own entity for the one that the player controls.
func (p *Player) OnServer() *world.Entity { return p.bed.Server.World.Entity(p.World.Scene.Self.Pawn) }

// Run lets some seconds of game time pass.
func (b *Bed) Run(seconds float64) {
	for end := b.Clock.Now() + time.Duration(seconds*float64(time.Second)); b.Clock.Now() < end; {
		b.Step()
	}
}

// Until runs until something is so, and ends the test if that takes over some seconds.
func (b *Bed) Until(what string, seconds float64, so func() bool) {
	b.t.Helper()
	for end := b.Clock.Now().Seconds() + seconds; !so(); b.Step() {
		if b.Clock.Now().Seconds() > end {
			b.t.Fatalf("waited %v s in vain until %s", seconds, what)
		}
	}
}

// StallServer lets the clients run for some seconds that the server does not make up.
func (b *Bed) StallServer(seconds float64) {
	stall := time.Duration(seconds * float64(time.Second))
	b.lost += stall
	b.Server.Do((*server.Server).Lapse)
	b.Run(seconds)
}

// Step runs whatever is due next: a server tick, or one client's drawn frame.
func (b *Bed) Step() {
	due := b.lost + b.Server.Due(b.Server.Ticks()+1)
	var next *Player
	for _, p := range b.Players {
		if p.nextFrame < due {
			next, due = p, p.nextFrame
		}
	}
	b.Clock.Add(due - b.Clock.Now())
	if next != nil {
		next.frame()
		return
	}
	for _, p := range b.Players {
		p.Link.Flush()
	}
	b.Server.Tick()
	b.Server.Wait()
}

func (p *Player) frame() {
	p.nextFrame += time.Duration(float64(time.Second) / p.FPS)
	if p.Stalled {
		return
	}
	p.Wait()
	p.SetPluginControls(p.ForPlugins)
	p.ForPlugins.Pressed = nil
	p.Frame(p.controls)
	p.World.Game.Input.EndPresses(p.controls)
	if p.OnFrame != nil {
		p.OnFrame()
	}
}
