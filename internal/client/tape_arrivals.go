package client

import (
	"bytes"
	"sync"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/arrival"
)

// arrivals follows the queue. What a Pump does depends on the stopwatch and on
// the workers, so each of its steps is an event. What is required follows from
// the simulation, and needs none.
type arrivals struct {
	pumping bool
	begun   int // arrivals that are between their first slice and their last

	// Only for repeating.
	firstSlices map[arrivalKey]func()
	teardowns   map[arrivalKey]func()
	holding     bool // no picture is to be finished
}

// taped returns an offer whose progress the tape hears of, or decides.
func (c *Client) taped(o offer, payload []byte) offer {
	t := &c.tape
	if !t.on() {
		return o
	}
	if t.repeating {
		o = c.repeatable(o, payload)
	}
	key, admit, done, begun := o.Key, o.Admit, o.Done, false
	o.Admit = func(spawn *wire.Spawn) (bool, error) {
		finished, err := admit(spawn)
		switch {
		case err != nil:
		case finished:
			c.enterLedger(key, spawn)
			t.notePumped(endedArrival, key)
		case !begun:
			begun = true
			t.begun++
			t.notePumped(beganArrival, key)
		}
		return finished, err
	}
	o.Done = func(outcome arrival.Outcome, err error) {
		if begun {
			t.begun--
		}
		if outcome == arrival.Failed {
			t.notePumped(failedArrival, key)
		}
		if done != nil {
			done(outcome, err)
		}
	}
	return o
}

func (t *tape) notePumped(kind eventKind, key arrivalKey) {
	if t.pumping {
		t.note(event{kind: kind, key: key})
	}
}

// repeatable lets an offer's first slice be run alone, and keeps a failure of
// its Prepare from showing at whatever time a worker finds it.
func (c *Client) repeatable(o offer, payload []byte) offer {
	t, key, admit, done := &c.tape, o.Key, o.Admit, o.Done
	prepare := func() error { return nil }
	if inner := o.Prepare; inner != nil {
		payload = bytes.Clone(payload)
		prepare = sync.OnceValue(func() error { return inner(payload) })
		o.Prepare = func([]byte) error { _ = prepare(); return nil }
	}
	slice := func(spawn *wire.Spawn) (bool, error) {
		if err := prepare(); err != nil {
			return false, err
		}
		t.finishLeaving(key)
		return admit(spawn)
	}
	o.Admit = slice
	if o.Prepare != nil { // nothing else has a picture to hang
		c.queue.Cancel(key)
		t.firstSlices[key] = func() { _, _ = slice(c.queue.Value(key)) } // an error comes again with the last slice
		o.Done = func(outcome arrival.Outcome, err error) {
			if delete(t.firstSlices, key); done != nil {
				done(outcome, err)
			}
		}
	}
	return o
}

// remove queues the teardown of something that has been hidden.
func (c *Client) remove(key arrivalKey, kind arrival.Kind, teardown func()) {
	t := &c.tape
	c.leaveLedger(key)
	if t.repeating {
		t.finishLeaving(key)
		t.teardowns[key] = teardown
		return
	}
	c.queue.Remove(key, kind, func() {
		t.notePumped(toreDown, key)
		teardown()
	})
}

func (t *tape) finishLeaving(key arrivalKey) {
	if teardown := t.teardowns[key]; teardown != nil {
		delete(t.teardowns, key)
		teardown()
	}
}

func (c *Client) pump() {
	t := &c.tape
	if !t.repeating {
		t.pumping = true
		c.queue.Pump()
		t.pumping = false
		return
	}
	for {
		switch e, _ := t.take(beganArrival, endedArrival, failedArrival, toreDown); e.kind {
		case beganArrival:
			if slice := t.firstSlices[e.key]; slice != nil {
				t.holding = true
				slice()
				t.holding = false
			}
		case endedArrival:
			_ = c.queue.Require(e.key) // if it does not come in, the next hash says so
		case failedArrival:
			c.queue.Cancel(e.key)
		case toreDown:
			t.finishLeaving(e.key)
		default:
			c.pumpNothing()
			return
		}
	}
}

// pumpNothing closes the queue's drawn frame. The queue is manual only
// meanwhile, so that loads run inline exactly when they did.
func (c *Client) pumpNothing() {
	options := c.queue.Options()
	manual := options
	manual.Manual = true
	c.queue.SetOptions(manual)
	c.queue.Pump()
	c.queue.SetOptions(options)
}

// understudy is the Dresser of a client that repeats. Whether or not there is a
// picture, it takes a second slice exactly when the recorded client did.
type understudy struct {
	dresser stage.Dresser // may be nil
	holding *bool
}

type heldCostume struct {
	costume stage.Costume // may be nil
	holding *bool
}

func (u understudy) Ground(key terrain.Key, ground *terrain.Ground) stage.Costume {
	if u.dresser == nil {
		return heldCostume{nil, u.holding}
	}
	return heldCostume{u.dresser.Ground(key, ground), u.holding}
}

func (u understudy) Hull(hull *game.Hull) stage.Costume {
	if u.dresser == nil {
		return heldCostume{nil, u.holding}
	}
	return heldCostume{u.dresser.Hull(hull), u.holding}
}

func (h heldCostume) Wear(frame *frames.Frame) bool {
	return !*h.holding && (h.costume == nil || h.costume.Wear(frame))
}

func (h heldCostume) Remove() {
	if h.costume != nil {
		h.costume.Remove()
	}
}
