package client

import (
	"encoding/json"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/replay/coder"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
)

// mostBodies bounds the lists of bodies, and of one body's contacts, in a keyframe.
const mostBodies = 1 << 16

// head is the small part of a keyframe: what is predicted, and what waits.
type head struct {
	plan     Plan
	settings []string
	off      []string
	notices  []byte // JSON
	header   []byte
	receiver []byte
	watching game.ID
	input    uint64
	loading  loading

	spawnsRead, chunksRead, lateBeforePlay uint32
	crossings, corrections, resyncs        int

	frames    []frameState
	predicted []replica.Exact
	stations  []replica.Exact // those that are not predicted, but still follow their script
	pending   []truth         // none or one
	past      []pastTick      // since the last snapshot
	waiting   []change
}

type notices struct {
	Welcome *wire.Welcome `json:"welcome"`
	Players []wire.Player `json:"players"`
	Altered []string      `json:"altered"`
}

type frameState struct {
	id      game.ID
	origin  frames.Local
	heard   bool // the server's origin is known, and is theirs
	theirs  frames.Local
	gravity physics.Gravity
}

type pastTick struct {
	truth
	input             uint64
	hasInput, guessed bool
}

func (t *tape) codeHead(c *coder.Coder, h *head) {
	h.plan.code(c)
	coder.List(c, &h.settings, mostWords, c.Text)
	coder.List(c, &h.off, mostWords, c.Text)
	c.Bytes(&h.notices)
	c.Bytes(&h.header)
	c.Bytes(&h.receiver)
	coder.Uint(c, &h.watching)
	coder.Uint(c, &h.input)
	c.Bool(&h.loading.Done)
	coder.Int(c, &h.loading.DoneAt)
	coder.Uint(c, &h.spawnsRead, &h.chunksRead, &h.lateBeforePlay)
	coder.Int(c, &h.loading.Total, &h.crossings, &h.corrections, &h.resyncs)
	coder.List(c, &h.frames, mostItems, func(f *frameState) {
		coder.Uint(c, &f.id)
		c.Bool(&f.heard)
		g := &f.gravity
		c.Float(&f.origin[0], &f.origin[1], &f.theirs[0], &f.theirs[1], &g.Uniform[0], &g.Uniform[1], &g.Surface, &g.Radius)
	})
	bodies := func(list *[]replica.Exact) {
		coder.List(c, list, mostBodies, func(e *replica.Exact) { t.codeExact(c, e) })
	}
	bodies(&h.predicted)
	bodies(&h.stations)
	coder.List(c, &h.pending, 1, func(p *truth) {
		coder.Uint(c, &p.Tick)
		bodies(&p.Bodies)
	})
	coder.List(c, &h.past, prediction.HistoryTicks, func(p *pastTick) {
		coder.Uint(c, &p.Tick, &p.input)
		c.Bool(&p.hasInput, &p.guessed)
		bodies(&p.Bodies)
	})
	coder.List(c, &h.waiting, mostItems, func(w *change) { w.code(c) })
}

// codeExact uses the wire's words, but leaves out no contact.
func (t *tape) codeExact(c *coder.Coder, e *replica.Exact) {
	bare := *e
	bare.Impulses = nil
	t.words = bare.AppendWords(t.words[:0])
	coder.Uint(c, &e.Body)
	coder.List(c, &t.words, mostWords, func(word *uint64) { coder.Uint(c, word) })
	if c.Reading() {
		var err error
		*e, err = replica.ReadExact(e.Body, t.words)
		c.Require(err == nil)
	}
	coder.List(c, &e.Impulses, mostBodies, func(i *physics.Impulse) {
		coder.Uint(c, &i.Other)
		coder.Uint(c, &i.Piece, &i.OtherPiece)
		coder.Uint(c, &i.Feature)
		c.Float(&i.Normal, &i.Tangent)
	})
}

func (c *Client) appendHead(dst []byte) []byte {
	n := &c.counters
	h := head{
		plan: c.plan, settings: c.changedSettings(), off: c.tape.off, header: c.header.Append(nil),
		watching: c.watching, input: c.tape.input.Pack(), loading: c.loading,
		spawnsRead: c.spawnsRead, chunksRead: c.chunksRead, lateBeforePlay: n.lateBeforePlay,
		crossings: n.crossings, corrections: n.corrections, resyncs: n.resyncs,
		past: c.pastTicks(), waiting: c.waitingArrivals(),
	}
	h.notices, _ = json.Marshal(notices{c.Welcome, c.Players, c.Altered}) // they came as JSON
	h.receiver, _ = c.receiver.AppendBinary(nil)                          // it never fails
	if c.pending != nil {
		h.pending = []truth{*c.pending}
	}
	exact := func(t *thing) (e replica.Exact) {
		c.describe(t, &e)
		return e
	}
	for _, t := range c.predicted {
		if t.In() != nil {
			h.predicted = append(h.predicted, exact(t))
		}
	}
	for _, frame := range c.World.Frames.AppendFrames(nil) {
		id := c.World.FrameID(frame)
		theirs, heard := c.origins[frame]
		h.frames = append(h.frames, frameState{id, frame.Origin(), heard, theirs, frame.Gravity()})
		if t := c.things[id]; t != nil && t.Body != nil && t.Simulated && !t.predicted {
			h.stations = append(h.stations, exact(t))
		}
	}
	w := coder.Writer(dst)
	c.tape.codeHead(w, &h)
	return w.Data
}

// pastTicks returns those that a later snapshot could be compared with, or have replayed.
func (c *Client) pastTicks() (past []pastTick) {
	if c.plan.First == 0 {
		return nil
	}
	last := c.Tick()
	for tick := max(c.header.Tick, last-min(last, prediction.HistoryTicks-1)); tick <= last; tick++ {
		p := pastTick{truth: truth{Tick: tick}}
		if input := c.inputs.At(tick); input != nil {
			p.input, p.hasInput = input.Pack(), true
		}
		if bodies := c.history.At(tick); bodies != nil {
			p.Bodies, p.guessed = *bodies, true
		}
		past = append(past, p)
	}
	return past
}

func (c *Client) waitingArrivals() (waiting []change) {
	w := coder.Writer(nil)
	for o, payload := range c.queue.Pending() {
		next := change{o.Key, item{body: payload}}
		if !o.Key.Ground {
			start := len(w.Data)
			codeDef(w, &o.Value)
			middle := len(w.Data)
			codeState(w, &o.Value)
			next.item = item{w.Data[start:middle], w.Data[middle:]}
		}
		waiting = append(waiting, next)
	}
	return waiting
}
