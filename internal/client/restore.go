package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/replay/coder"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

// Restore returns a client as it was at a keyframe, to Repeat the frames that
// followed. It reads the Engine, Stopwatch and Log of options. If prepare is not
// nil, it gets the client while that is still empty, and may set its Dresser.
func Restore(options Options, keyframe []byte, inventory *Inventory, prepare func(*Client)) (*Client, error) {
	var h head
	r := coder.Reader(keyframe)
	if new(tape).codeHead(r, &h); r.Err() != nil {
		return nil, r.Err()
	}
	options.Conn, options.Settings, options.Clock = nil, settingsFrom(h.settings), func() time.Duration { return 0 }
	c := New(options)
	if c.options.Conn = (noConn{}); prepare != nil {
		prepare(c)
	}
	c.Dresser = understudy{c.Dresser, &c.tape.holding}
	c.tape.repeating, c.tape.firstSlices, c.tape.teardowns = true, map[arrivalKey]func(){}, map[arrivalKey]func(){}
	c.witnessPlugins()
	c.switchOff(h.off)
	if err := c.restore(&h, inventory); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Client) restore(h *head, inventory *Inventory) error {
	var told notices
	if err := json.Unmarshal(h.notices, &told); err != nil || told.Welcome == nil {
		return err
	}
	c.plan, c.watching, c.controls, c.loading = h.plan, h.watching, game.UnpackInput(h.input), h.loading
	c.Players, c.Altered, c.spawnsRead, c.chunksRead = told.Players, told.Altered, h.spawnsRead, h.chunksRead
	c.counters = counters{lateBeforePlay: h.lateBeforePlay, crossings: h.crossings, corrections: h.corrections, resyncs: h.resyncs}
	header, _, err := wire.ReadHeader(h.header)
	c.header = header
	err = cmp.Or(err, c.receiver.UnmarshalBinary(h.receiver), c.readNotice(transport.Message{Data: wire.Notice{Welcome: told.Welcome}.Encode()}))
	if err != nil {
		return err
	}
	// With the caps lifted and a Pump behind it, the queue runs no load inline.
	options := c.queue.Options()
	options.Disabled = true
	c.queue.SetOptions(options)
	c.pumpNothing()

	c.Stage.Now = h.plan.Now - time.Minute // nothing is to fade in
	c.World.Frames.Seek(c.World.Time(c.Tick()))
	if err := c.restoreWorld(h, inventory); err != nil {
		return err
	}
	if err := c.restorePrediction(h); err != nil {
		return err
	}
	for _, waiting := range h.waiting {
		if err := c.offerAgain(waiting); err != nil {
			return err
		}
	}
	c.SetSettings(c.options.Settings)
	c.queue.SetLoading(!h.loading.Done)
	c.Stage.Now = h.plan.Now
	c.interpolate(0)
	return nil
}

func (c *Client) restoreWorld(h *head, inventory *Inventory) error {
	keys := inventory.keys()
	for _, key := range keys {
		if err := c.offerAgain(change{key, inventory.items[key]}); err != nil {
			return err
		}
	}
	// Origins come first, so that no body is rounded by a shift.
	for _, f := range h.frames {
		c.require(f.id)
		if frame := c.World.Frame(f.id); frame != nil {
			if frame.SetOrigin(f.origin); f.heard {
				c.origins[frame] = f.theirs
			}
			if err := frame.SetGravity(f.gravity); err != nil {
				return err
			}
		}
	}
	for _, key := range keys {
		if c.queue.Require(key) != nil {
			c.queue.Cancel(key) // its frame had gone, and it was about to follow
		}
	}
	c.World.ECS.Flush()
	for _, t := range c.things {
		if t.Body != nil && t.latest.Fine != (mgl64.Vec2{}) {
			c.placeStandIn(t) // a spawn rounds the place to one float64
		}
	}
	return nil
}

func (c *Client) offerAgain(stored change) error {
	key := stored.key
	if key.Ground {
		c.offerChunk(wire.Chunk{Key: game.GroundKey{Frame: key.Entity, Key: key.Chunk}, Data: stored.body})
		return nil
	}
	spawn := wire.Spawn{Def: game.Def{ID: key.Entity}}
	body, state := coder.Reader(stored.body), coder.Reader(stored.state)
	codeDef(body, &spawn)
	codeState(state, &spawn)
	if err := cmp.Or(body.Err(), state.Err()); err != nil {
		return fmt.Errorf("%v: %w", key, err)
	}
	c.offerEntity(spawn)
	return nil
}

func (c *Client) restorePrediction(h *head) error {
	for _, list := range [...][]replica.Exact{h.stations, h.predicted} {
		for _, exact := range list {
			if t := c.things[game.ID(exact.Body)]; t == nil || t.Body == nil || c.World.Frame(game.ID(exact.Frame)) == nil {
				return errors.New("a predicted body is not in the world")
			}
		}
	}
	for _, exact := range h.stations {
		t := c.things[game.ID(exact.Body)]
		c.World.SetExtra(t.Entity, exact.Extra)
		if err := t.Body.SetSimState(exact.State); err != nil {
			return err
		}
	}
	if err := c.rewind(&truth{c.Tick(), h.predicted}); err != nil {
		return err
	}
	c.hold.Release()
	for _, t := range c.predicted {
		t.previous, t.switched = t.current.After(-c.World.Delta), false
	}
	for _, p := range h.past {
		if p.hasInput {
			*c.inputs.Put(p.Tick) = game.UnpackInput(p.input)
		}
		if p.guessed {
			*c.history.Put(p.Tick) = p.Bodies
		}
	}
	for i := range h.pending {
		c.pending = &h.pending[i]
	}
	return nil
}

// noConn is the connection of a client that repeats.
type noConn struct{}

func (noConn) Send(transport.Channel, []byte) error { return nil }
func (noConn) Queued(transport.Channel) int         { return 0 }
func (noConn) Receive() (transport.Message, bool)   { return transport.Message{}, false }
func (noConn) Pause(transport.Channel, bool)        {}
func (noConn) Close(string)                         {}
func (noConn) Err() error                           { return nil }
