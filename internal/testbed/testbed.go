// Package testbed steps a server and several clients on one manual clock, for tests.
package testbed

import (
	"testing"
	"time"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/server"
	"github.com/orrery/orrery/internal/session"
	"github.com/orrery/orrery/net/transport"
)

// Token is what the server wants in a hello.
const Token = "token"

// Bed is a server, its clients and their clock.
type Bed struct {
	Server  *server.Server
	Clock   session.Clock
	Players []*Player

	t        testing.TB
	settings settings.Settings
	joined   uint64
	lost     time.Duration // to the server's stalls
}

// Player is a client, and the hands on its controls.
type Player struct {
	*client.Client
	Link *transport.Link
	// Controls are held from frame to frame, except for the presses.
	Controls client.Controls
	FPS      float64
	Stalled  bool   // it draws no frames
	OnFrame  func() // runs after each drawn frame

	bed       *Bed
	nextFrame time.Duration
}

// New starts a server on a built-in scenario, or on the text of one, with
// some settings changed. It closes everything when the test ends.
func New(t testing.TB, nameOrText string, assignments ...string) *Bed {
	t.Helper()
	b := &Bed{t: t}
	world, err := scenario.Parse("test.toml", []byte(nameOrText))
	if scenario.IsBuiltin(nameOrText) {
		world, err = scenario.Load(nameOrText)
	}
	b.Check(err)
	b.settings, err = settings.Resolve("", assignments)
	b.Check(err)
	b.Server, err = server.New(server.Options{Scenario: world, Settings: b.settings, Token: Token, Clock: b.Clock.Now, Stopwatch: session.Stopwatch()})
	b.Check(err)
	t.Cleanup(b.Close)
	return b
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

// Join adds a player who draws 60 frames a second. Edits may change the client's options first.
func (b *Bed) Join(name, conditions string, edits ...func(*client.Options)) *Player {
	b.t.Helper()
	p := &Player{Link: b.Connect(conditions), FPS: 60, bed: b, nextFrame: b.Clock.Now() + time.Millisecond}
	options := client.Options{Conn: p.Link, Token: Token, Settings: b.settings, Clock: b.Clock.Now, Stopwatch: session.Stopwatch()}
	options.Settings.Player.Name = name
	for _, edit := range edits {
		edit(&options)
	}
	p.Client = client.New(options)
	b.Players = append(b.Players, p)
	return p
}

// Play joins a player, and runs until the start of play, in which nothing is counted, is over.
func (b *Bed) Play(name, conditions string, edits ...func(*client.Options)) *Player {
	b.t.Helper()
	p := b.Join(name, conditions, edits...)
	b.Until("loading ends", 20, func() bool { return !p.Loading() })
	b.Run(2.5)
	return p
}

// Leave closes a player's client.
func (p *Player) Leave() {
	p.Close()
	for i, other := range p.bed.Players {
		if other == p {
			p.bed.Players = append(p.bed.Players[:i:i], p.bed.Players[i+1:]...)
		}
	}
}

// OnServer returns the server's own entity for the player's pawn.
func (p *Player) OnServer() *game.Entity { return p.bed.Server.World.Entity(p.Welcome.Pawn) }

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
	p.Frame(p.Controls)
	p.Controls.Jump, p.Controls.Use, p.Controls.Travel = false, false, false
	if p.OnFrame != nil {
		p.OnFrame()
	}
}
