package client

import (
	"errors"
	"slices"

	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/replay/coder"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/systems"
)

// Recorder stores what a client does. What it is given is good only until it returns.
type Recorder interface {
	// Frame takes a drawn frame's Script as bytes, and its changes to the Inventory.
	Frame(script, changes []byte, measures Measures)
	// KeyframeDue is asked after each frame. Unless the client is settled, a
	// keyframe would lack the colliders of what is half admitted or half gone.
	KeyframeDue(settled bool) bool
	// Keyframe takes what Restore needs beside the Inventory. The first one of a client is fresh.
	Keyframe(head []byte, fresh bool)
}

// tape is the seam through which all that is not deterministic passes. A client
// that records writes events to it, and one that repeats takes them from it.
type tape struct {
	recorder  Recorder // nil unless recording
	repeating bool

	written []byte  // this frame's events so far
	left    []event // those that are yet to be repeated
	buffer  []byte

	receiving bool // messages have come since the last drained
	ended     bool
	input     game.Input
	off       []string
	infos     []systems.Info

	ledger
	arrivals
	effects
	measuring
	verifier
}

// Record has a recorder store all that the client does. Call it before the first Frame.
func (c *Client) Record(recorder Recorder) {
	c.tape.recorder = recorder
	c.witnessPlugins()
	recorder.Keyframe(c.appendHead(nil), true)
}

func (t *tape) on() bool { return t.recorder != nil || t.repeating }

func (t *tape) note(e event) {
	if t.recorder != nil {
		c := coder.Writer(t.written)
		e.code(c)
		t.written = c.Data
	}
}

// take returns the next event to repeat, if it is of one of some kinds.
func (t *tape) take(kinds ...eventKind) (e event, found bool) {
	if len(t.left) == 0 || !slices.Contains(kinds, t.left[0].kind) {
		return event{}, false
	}
	e, t.left = t.left[0], t.left[1:]
	return e, true
}

func (c *Client) nextMessage() (transport.Message, bool) {
	t := &c.tape
	c.measureSnapshot()
	if t.repeating {
		e, found := t.take(gotMessage, drained)
		return transport.Message{Channel: e.channel, Data: e.data, At: e.at}, found && e.kind == gotMessage
	}
	message, ok := c.options.Conn.Receive()
	if ok {
		t.note(event{kind: gotMessage, channel: message.Channel, at: message.At, data: message.Data})
	} else if t.receiving {
		t.note(event{kind: drained})
	}
	t.receiving = ok
	return message, ok
}

func (c *Client) tapeInput() {
	t := &c.tape
	if e, found := t.take(newInput); found {
		c.controls = game.UnpackInput(e.number)
	} else if c.controls != t.input {
		t.input = c.controls
		t.note(event{kind: newInput, number: c.controls.Pack()})
	}
}

func (c *Client) tapeSettings() {
	if c.tape.recorder != nil {
		c.tape.note(event{kind: newSettings, words: c.changedSettings()})
	}
}

// changedSettings leaves out what the player types freely, in case it is an invite.
func (c *Client) changedSettings() []string {
	s := c.options.Settings
	s.Player, s.Keys = settings.Player{}, nil
	return s.Changes(settings.Default())
}

func settingsFrom(changes []string) settings.Settings {
	s := settings.Default()
	for _, change := range changes {
		_ = s.Set(change) // another release's setting means nothing to this one
	}
	return s
}

// tapeSwitches runs before each tick, since plugins throw switches between any two.
func (c *Client) tapeSwitches() {
	t := &c.tape
	if e, found := t.take(newSwitches); found {
		c.switchOff(e.words)
	}
	if t.recorder == nil {
		return
	}
	var off []string
	t.infos = c.Registry.AppendInfo(t.infos[:0])
	for i := range t.infos {
		if info := &t.infos[i]; info.Owner == "" && !info.Enabled {
			off = append(off, info.Name)
		}
	}
	if !slices.Equal(off, t.off) {
		t.off = off
		t.note(event{kind: newSwitches, words: off})
	}
}

func (c *Client) switchOff(names []string) {
	for _, name := range c.tape.off {
		c.Registry.SetEnabled(name, true)
	}
	for _, name := range names {
		c.Registry.SetEnabled(name, false)
	}
	c.tape.off = names
}

func (c *Client) tapeEnding() {
	t := &c.tape
	if e, found := t.take(gameEnded); found {
		c.fail(errors.New(string(e.data)))
	} else if c.err != nil && !t.ended {
		t.ended = true
		t.note(event{kind: gameEnded, data: []byte(c.err.Error())})
	}
}

func (c *Client) tapeTick(tick uint64) {
	if !c.tape.on() {
		return
	}
	c.World.Witness.BeforeRule()
	if c.tapeEnding(); c.err != nil {
		return
	}
	if hash := c.hash(tick); c.tape.repeating {
		c.compareHash(tick, hash)
	} else {
		c.tape.note(event{kind: tickHash, number: uint64(hash)})
	}
}

func (c *Client) tapeFrame() {
	t := &c.tape
	if !t.on() {
		return
	}
	c.World.Witness.BeforeRule()
	c.tapeEnding()
	c.settleLedger()
	if t.recorder != nil {
		script := Script{plan: c.plan}
		t.buffer = append(script.Append(t.buffer[:0]), t.written...)
		t.recorder.Frame(t.buffer, t.changes, c.measureFrame())
		if c.err == nil && c.Welcome != nil && t.recorder.KeyframeDue(t.begun == 0 && c.queue.Stats().Removing == 0) {
			t.buffer = c.appendHead(t.buffer[:0])
			t.recorder.Keyframe(t.buffer, false)
		}
	}
	t.written, t.changes, t.rules = t.written[:0], t.changes[:0], 0
}
