package client

import (
	"errors"
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// predictor is the client's running ahead of the server.
type predictor struct {
	hold    prediction.Hold
	heard   map[*frames.Frame]bool // those whose origin is the server's
	history prediction.History[remembered]
	guesses map[world.ID]*guess

	controls   []uint64 // the input for this tick
	inputs     prediction.History[[]uint64]
	delays     prediction.History[float64]
	lastRemote float64 // the time of what was not predicted, in the last picture that the player saw
}

// remembered is the exact state of all that was predicted at the end of a tick.
type remembered struct {
	records []world.Record
	words   []uint64 // what they point into
}

func (c *Client) beginStep() {
	for _, e := range c.World.Predicted {
		c.holdFrame(e)
	}
	// A correction or a replayed tick has moved bodies since plugins last saw them.
	if c.Plugins.Loaded() {
		for _, e := range c.World.Predicted {
			c.World.RecordPose(e)
		}
	}
}

func (c *Client) holdFrame(e *world.Entity) {
	frame := e.In()
	if frame == nil {
		return
	}
	origin := frame.Origin()
	// Until the server's is known, any origin near the body keeps its numbers small.
	if e.Body != nil && !c.predictor.heard[frame] && fmath.Len(e.Body.SimState().Position) > c.options.Settings.Frames.OriginShiftThreshold {
		origin = c.World.Frames.SnapOrigin(e.State().Point())
	}
	c.predictor.hold.Begin(frame, origin)
}

// holdEntered holds a frame for the rules that follow a crossing into it.
func (c *Client) holdEntered(crossing frames.Crossing) {
	if e := c.World.Of(crossing.Body.Key()); e != nil && e.Simulated {
		c.predictor.hold.Begin(crossing.To, crossing.To.Origin())
	}
}

func (c *Client) applyInput() {
	p, w := &c.predictor, c.World
	tick := w.Step.Tick
	if !w.Step.Replaying {
		c.onLink((*link).sampleInput)
		kept := p.inputs.Put(tick)
		*kept = append((*kept)[:0], p.controls...)
		*p.delays.Put(tick) = math.Round(fmath.Clamp(float64(tick)-p.lastRemote, 0, prediction.HistoryTicks)*wire.DelaySteps) / wire.DelaySteps
	}
	if delay := p.delays.At(tick); delay != nil {
		w.Scene.Self.Delay = *delay
	}
	for _, e := range w.Predicted {
		switch input := p.inputs.At(tick); {
		case e.ID != w.Scene.Self.Pawn:
			e.ResetInput(e.Input) // another player is taken to hold on, and to press nothing
		case input != nil:
			e.SetInput(*input)
		default: // a tick that a resync skipped
			w.Game.Input.Release(e.Input)
			e.ResetInput(e.Input)
		}
	}
}

func (c *Client) remember() {
	w := c.World
	kept := c.predictor.history.Put(w.Step.Tick)
	kept.records, kept.words = kept.records[:0], kept.words[:0]
	for _, e := range w.Predicted {
		if e.In() == nil || e.Body == nil {
			continue
		}
		start := len(kept.words)
		kept.words = e.AppendExact(kept.words, world.Predicted, e.Guessed)
		kept.records = append(kept.records, world.Record{ID: e.ID, Words: kept.words[start:]})
		c.sample(e)
	}
	w.KeepPast()
}

// sample adds where a predicted entity is to the ticks that it is drawn from.
func (c *Client) sample(e *world.Entity) {
	a, tick := e.Replica.Ahead, c.World.Step.Tick
	if len(a.Ticks) > 0 && (tick <= a.Ticks[0].Tick || tick > a.Ticks[len(a.Ticks)-1].Tick+1) {
		a.Ticks = a.Ticks[:0]
	}
	if len(a.Ticks) > 0 {
		a.Ticks = a.Ticks[:tick-a.Ticks[0].Tick]
	}
	a.Ticks = append(a.Ticks, prediction.Sample{Tick: tick, Frame: e.In(), State: e.State(), Teleport: e.Teleports != a.Teleports})
	a.Teleports = e.Teleports
}

// rewind goes back to the server's state, and replays the ticks since.
func (c *Client) rewind(to *journal.Rewind) {
	w := c.World
	step := w.Step
	defer func() { w.Step = step }()
	teleports := map[world.ID]uint8{}
	for _, e := range w.Predicted {
		teleports[e.ID] = e.Teleports
	}
	if to.Tick >= step.Tick || step.Tick-to.Tick > prediction.HistoryTicks || !c.restore(to) {
		return
	}
	for tick := to.Tick + 1; tick < step.Tick; tick++ {
		w.Registry.Replay(tick)
	}
	c.counters.replays++
	for _, e := range w.Predicted {
		if before, known := teleports[e.ID]; known && before != e.Teleports {
			e.Replica.Jumped = true
		}
	}
}

// restore predicts some entities from their records, and no others. It reports whether there are any.
func (c *Client) restore(to *journal.Rewind) bool {
	w := c.World
	c.settleGuesses(to)
	for _, e := range w.Predicted {
		if find(to.Records, e.ID) == nil {
			c.stopPredicting(e)
		}
	}
	w.Predicted = w.Predicted[:0]
	for _, record := range to.Records {
		if e := c.shown(record.ID); e != nil && !slices.Contains(w.Predicted, e) {
			c.startPredicting(e, world.Near)
		}
	}
	var err error
	if len(w.Predicted) != len(to.Records) {
		err = errors.New("an entity is not in the world")
	} else if len(to.Records) > 0 {
		err = w.Restore(to.Tick, to.Records, &c.predictor.hold)
	}
	if err != nil {
		c.log.Warn("cannot go back to the server's state", "cause", err)
		return c.restore(&journal.Rewind{Tick: to.Tick})
	}
	if len(to.Records) == 0 {
		c.predictor.history.Clear()
		return false
	}
	for _, e := range w.Predicted {
		c.predictor.heard[e.In()] = true
		e.Replica.Ahead.Teleports = e.Teleports
	}
	c.remember()
	return true
}

func (c *Client) startPredicting(e *world.Entity, role world.Role) {
	r := e.Replica
	if r.Ahead == nil {
		r.Ahead, r.News = &world.Ahead{Role: role, Teleports: e.Teleports}, world.Handover
	} else {
		r.News = world.Correction
	}
	c.World.Predicted = append(c.World.Predicted, e)
	c.activate(e)
}

func (c *Client) stopPredicting(e *world.Entity) {
	if e.In() == nil {
		e.Simulated = false
		return
	}
	if err := errors.Join(e.SetSimulated(false), c.placeStandIn(e)); err != nil {
		c.log.Warn("cannot stop predicting an entity", "entity", e.ID, "cause", err)
	}
}

// resync drops all that was predicted, to start again from the next snapshot.
func (c *Client) resync() {
	c.counters.resyncs++
	c.restore(&journal.Rewind{Tick: math.MaxUint32 << 8})
	c.predictor.inputs.Clear() // after a lapse, the same ticks come round again
}
