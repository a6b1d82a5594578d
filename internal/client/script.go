package client

import (
	"time"

	"github.com/orrery/orrery/internal/replay/coder"
	"github.com/orrery/orrery/net/transport"
)

// Bounds on a script, far above what one drawn frame does.
const (
	mostSteps  = 4096
	mostEvents = 1 << 21
	mostWords  = 1024 // settings, or names of systems
	lastTick   = 1 << 41
)

// eventKind is stored in recordings: add kinds only at the end.
type eventKind uint8

const (
	gotMessage    eventKind = iota // channel, at, data
	drained                        // a receive that got messages found no more
	newInput                       // number
	tickHash                       // number
	beganArrival                   // key: its colliders are in, and its picture is not
	endedArrival                   // key
	failedArrival                  // key
	toreDown                       // key
	newSettings                    // words
	newSwitches                    // words: the native systems that are off
	newWatch                       // number
	gameEnded                      // data: why
	pluginPush                     // number of rules begun, key, values: the new velocity
	pluginGravity                  // number of rules begun, key, values: the new field
	pluginVerdict                  // number of rules begun, key, channel: the verdict
)

// event is one thing that the simulation could not have worked out by itself.
type event struct {
	kind    eventKind
	channel transport.Channel
	number  uint64
	at      time.Duration
	key     arrivalKey
	data    []byte
	words   []string
	values  []float64
}

func (e *event) code(c *coder.Coder) {
	coder.Uint(c, &e.kind)
	switch e.kind {
	case gotMessage:
		coder.Uint(c, &e.channel)
		coder.Int(c, &e.at)
		c.Bytes(&e.data)
		c.Require(e.at >= 0 && e.channel <= transport.Ground)
	case drained:
	case newInput, tickHash, newWatch:
		coder.Uint(c, &e.number)
	case beganArrival, endedArrival, failedArrival, toreDown:
		e.key.code(c)
	case newSettings, newSwitches:
		coder.List(c, &e.words, mostWords, c.Text)
	case gameEnded:
		c.Bytes(&e.data)
	case pluginPush, pluginGravity, pluginVerdict:
		coder.Uint(c, &e.number)
		coder.Uint(c, &e.key.Entity)
		coder.Uint(c, &e.channel)
		coder.List(c, &e.values, 4, func(v *float64) { c.Float(v) })
	default:
		c.Require(false)
	}
}

func (k *arrivalKey) code(c *coder.Coder) {
	coder.Uint(c, &k.Entity)
	if c.Bool(&k.Ground); k.Ground {
		coder.Int(c, &k.Chunk.X, &k.Chunk.Y)
	}
}

func (p *Plan) code(c *coder.Coder) {
	coder.Int(c, &p.Now)
	coder.Uint(c, &p.First)
	coder.Int(c, &p.Count)
	c.Bool(&p.Resync)
	c.Float(&p.Render, &p.Remote)
	c.Require(p.Now >= 0 && p.Count >= 0 && p.Count <= mostSteps && p.First < lastTick)
}

// Script is one drawn frame as recorded: its plan, and its events in order.
type Script struct {
	plan   Plan
	events []event
}

// Append appends the script's bytes.
func (s *Script) Append(dst []byte) []byte {
	c := coder.Writer(dst)
	s.plan.code(c)
	for i := range s.events {
		s.events[i].code(c)
	}
	return c.Data
}

// Read undoes Append. The script then holds parts of data.
func (s *Script) Read(data []byte) error {
	c := coder.Reader(data)
	s.plan.code(c)
	for s.events = s.events[:0]; c.More(); {
		s.events = append(s.events, event{})
		s.events[len(s.events)-1].code(c)
		c.Require(len(s.events) <= mostEvents)
	}
	return c.Err()
}

// AlterInput changes the first input that the script records, and returns its tick if there is one.
func (s *Script) AlterInput(alter func(packed uint64) uint64) (tick uint64, found bool) {
	tick = s.plan.First
	for i, e := range s.events {
		switch e.kind {
		case newInput:
			s.events[i].number = alter(e.number)
			return tick, true
		case tickHash:
			tick++
		}
	}
	return 0, false
}
