// Package simtest steps a game's server and clients on a manual clock, for the game's own tests.
// They run the real engine, and share only bytes. No real time passes, and a run repeats exactly.
package simtest

import (
	"testing"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/sim"
)

// Stepper is a server, its clients and their clock.
type Stepper struct {
	t     testing.TB
	bed   *testbed.Bed
	board *world.Board
}

// New starts a server on a scenario's name or file, or on the usual one for "". Settings are
// as --set takes them, such as "tick.rate=30". Everything is closed when the test ends,
// and a mistake in the rules then fails it: see [Stepper.Mistakes].
func New(t testing.TB, game *sim.Game, scenario string, settings ...string) *Stepper {
	t.Helper()
	s := &Stepper{t, testbed.New(t, opaque.Open((*opaque.Of[world.Game])(game)), scenario, settings...), &world.Board{}}
	s.bed.Server.World.Guard.PostTo(s.board)
	t.Cleanup(s.failOnMistakes)
	return s
}

// Server returns the server's world.
func (s *Stepper) Server() *sim.World { return (*sim.World)(opaque.Hide(s.bed.Server.World)) }

// Join adds a client under link conditions as --link takes them, such as "rtt=150ms". It steps until that has
// loaded and played for 2.5 s, from when its counters count. A name that has left gets its entity back.
func (s *Stepper) Join(name, link string) *Client {
	s.t.Helper()
	player := s.bed.Join(name, link)
	player.World.Guard.PostTo(s.board)
	s.bed.Until("loading ends", 20, func() bool { return !player.Loading() || player.Err() != nil })
	s.bed.Check(player.Err())
	s.bed.Run(2.5)
	return &Client{player}
}

// Run lets some seconds of game time pass.
func (s *Stepper) Run(seconds float64) { s.bed.Run(seconds) }

// Until steps until something is so, and fails the test if that takes over some seconds.
func (s *Stepper) Until(what string, seconds float64, so func() bool) {
	s.t.Helper()
	s.bed.Until(what, seconds, so)
}

// Client is one player's side. It draws 60 frames a second.
type Client struct{ player *testbed.Player }

// Controls returns a client's controls, to change. They are held, but a press lasts one drawn frame.
func Controls[T any](c *Client, _ *sim.Input[T]) *T { return testbed.Controls[T](c.player) }

// World returns the client's world.
func (c *Client) World() *sim.World { return (*sim.World)(opaque.Hide(c.player.World)) }

// Entity returns what the player controls, as the client has it, or nil.
func (c *Client) Entity() *sim.Entity { return (*sim.Entity)(opaque.Hide(c.player.Pawn())) }

// OnFrame sets what runs after each of the client's drawn frames.
func (c *Client) OnFrame(run func()) { c.player.OnFrame = run }

// Corrections returns how often the server has had something that the client predicted in another place.
func (c *Client) Corrections() int { return c.player.Gauges().Corrections }

// Mispredictions returns how many snapshots made the client go back, by cause.
func (c *Client) Mispredictions() map[string]int { return c.player.Stats().Mispredictions }

// Err says why the client's game has ended, or is nil.
func (c *Client) Err() error { return c.player.Err() }

// Leave closes the client.
func (c *Client) Leave() { c.player.Leave() }
