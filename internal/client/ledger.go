package client

import (
	"hash/crc32"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/replay/coder"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
)

// ledger follows what has been admitted, at a cost in proportion to what
// changes: it keeps a sum for the hash, and lists the changes for an Inventory.
type ledger struct {
	digests map[arrivalKey]uint32
	sum     uint32 // of the digests, so their order does not matter
	touched []*thing
	changes []byte
	scratch []byte
	exact   replica.Exact
	words   []uint64
}

func (c *Client) enterLedger(key arrivalKey, spawn *wire.Spawn) {
	t := &c.tape
	if key.Ground {
		data := c.grounds[game.GroundKey{Frame: key.Entity, Key: key.Chunk}].data
		t.book(change{key: key, item: item{body: data}}, data)
		return
	}
	body := coder.Writer(t.scratch[:0])
	codeDef(body, spawn)
	size := len(body.Data)
	t.scratch = c.appendState(body.Data, c.things[key.Entity])
	t.book(change{key: key, item: item{t.scratch[:size], t.scratch[size:]}}, t.scratch[size:])
}

func (c *Client) leaveLedger(key arrivalKey) {
	if t := &c.tape; t.on() {
		t.sum -= t.digests[key]
		delete(t.digests, key)
		t.list(change{key: key})
	}
}

func (c *Client) touchLedger(t *thing) {
	if c.tape.on() {
		c.tape.touched = append(c.tape.touched, t)
	}
}

func (c *Client) settleLedger() {
	t := &c.tape
	for _, touched := range t.touched {
		if c.things[touched.ID] == touched {
			t.scratch = c.appendState(t.scratch[:0], touched)
			t.book(change{key: entityKey(touched.ID), item: item{state: t.scratch}}, t.scratch)
		}
	}
	clear(t.touched)
	t.touched = t.touched[:0]
}

func (t *tape) book(c change, content []byte) {
	if t.digests == nil {
		t.digests = map[arrivalKey]uint32{}
	}
	// A checksum is linear, and multiplying keeps two changes from cancelling in the sum.
	mixed := (uint64(crc32.ChecksumIEEE(content))<<32 | uint64(c.key.Entity)) * 0x9e3779b97f4a7c15
	digest := uint32((mixed ^ mixed>>29) * 0xbf58476d1ce4e5b9 >> 32)
	if old, known := t.digests[c.key]; !known || old != digest {
		t.sum += digest - old
		t.digests[c.key] = digest
		t.list(c)
	}
}

func (t *tape) list(c change) {
	if t.recorder != nil {
		w := coder.Writer(t.changes)
		c.code(w)
		t.changes = w.Data
	}
}

// appendState appends the server's last word on a thing, or else where it
// stepped out to when its frame went.
func (c *Client) appendState(dst []byte, t *thing) []byte {
	last, _ := t.track.Last()
	spawn := wire.Spawn{Tick: last.Tick, State: t.latest}
	if !t.predicted && t.Body != nil && t.In() != nil && last.Frame.Gone() {
		spawn.State.Frame, spawn.State.State = replica.ID(c.World.FrameID(t.In())), t.Body.State()
	}
	w := coder.Writer(dst)
	codeState(w, &spawn)
	return w.Data
}

// hash covers the predicted bodies to the bit, and all that has been admitted.
func (c *Client) hash(tick uint64) uint32 {
	t := &c.tape
	c.settleLedger()
	w := coder.Writer(t.scratch[:0])
	coder.Uint(w, &tick)
	coder.Uint(w, &t.sum)
	for _, predicted := range c.predicted {
		if predicted.In() != nil {
			c.describe(predicted, &t.exact)
			t.codeExact(w, &t.exact)
		}
	}
	t.scratch = w.Data
	return crc32.ChecksumIEEE(w.Data)
}

func codeDef(c *coder.Coder, s *wire.Spawn) {
	coder.Uint(c, &s.Def.Kind)
	c.Text((*string)(&s.Def.Prop))
	c.Text(&s.Def.Name)
	c.Float(&s.Def.Size)
	c.Bool(&s.Def.Inertial)
	c.Bytes(&s.Detail)
	c.Require(s.Def.Kind < game.Kinds && s.Def.Size >= 0 && s.Def.Size < 1e30)
}

func codeState(c *coder.Coder, s *wire.Spawn) {
	coder.Uint(c, &s.Tick, &s.State.Extra[0], &s.State.Extra[1])
	coder.Uint(c, &s.State.Frame)
	coder.Uint(c, &s.State.Teleports)
	codeMotion(c, &s.State.State)
}

func codeMotion(c *coder.Coder, s *frames.State) {
	c.Float(&s.Position[0], &s.Position[1], &s.Fine[0], &s.Fine[1], &s.Angle, &s.Velocity[0], &s.Velocity[1], &s.Spin)
}
