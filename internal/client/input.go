package client

import (
	"math"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/systems"
)

// Controls is what the player is doing with the keys or the gamepad.
type Controls struct {
	X, Y  float64 // -1 to 1: right and up, in the pawn's or the ship's axes
	Roll  float64 // -1 to 1: counter-clockwise
	Boost bool
	Brake bool
	// These say that the key went down since the last call. Each acts exactly
	// once, however many fixed steps the drawn frame runs.
	Jump, Use, Travel bool
}

// Apply returns an input with these controls held, and their presses counted.
func (c Controls) Apply(input game.Input) game.Input {
	axis := func(value float64) int8 { return int8(math.Round(fmath.Clamp(value, -1, 1) * game.Full)) }
	count := func(presses uint8, pressed bool) uint8 {
		if pressed {
			return (presses + 1) % 16
		}
		return presses
	}
	return game.Input{
		X: axis(c.X), Y: axis(c.Y), Roll: axis(c.Roll), Boost: c.Boost, Brake: c.Brake,
		Jumps: count(input.Jumps, c.Jump), Uses: count(input.Uses, c.Use), Travels: count(input.Travels, c.Travel),
	}
}

func (c *Client) press(controls Controls) {
	if !c.Loading() {
		c.controls = controls.Apply(c.controls)
	}
}

func (c *Client) applyInput(step systems.Step) {
	if !step.Replaying {
		if c.Pilot != nil && !c.Loading() {
			c.press(c.Pilot())
		}
		c.tapeInput()
		*c.inputs.Put(step.Tick) = c.controls
	}
	if c.Stage.Pawn == nil {
		return
	}
	pawn := c.World.Pawns.Get(c.Stage.Pawn.Handle)
	if input := c.inputs.At(step.Tick); input != nil {
		pawn.Next = *input
	} else {
		pawn.Next = pawn.Input.Released() // a tick that a resync skipped
	}
}

func (c *Client) sendInputs(step systems.Step) {
	var buffer [wire.RepeatedInputs]game.Input
	offers, loads := c.queue.Room()
	in := wire.Inputs{
		Tick: step.Tick, Inputs: buffer[:0], Ack: c.receiver.Ack(), Stamp: wire.StampAt(c.plan.Now), Lapses: c.lapses,
		Spawns: c.spawnsRead, SpawnLimit: c.spawnsRead + uint32(offers), ChunkLimit: c.chunksRead + uint32(loads),
	}
	for age := range min(wire.RepeatedInputs, step.Tick) {
		input := c.inputs.At(step.Tick - age)
		if input == nil {
			break
		}
		in.Inputs = append(in.Inputs, *input)
	}
	c.packet = in.Append(c.packet[:0])
	_ = c.options.Conn.Send(transport.Datagram, c.packet) // as in request
}

func (c *Client) ticksIn(d time.Duration) float64 { return d.Seconds() / c.World.Delta }
