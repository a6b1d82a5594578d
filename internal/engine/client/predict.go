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
	writes  map[world.ID]*write
	relays  map[relayKey][]uint64

	controls  []uint64 // the newest input
	committed uint64   // the last tick that has been given one
	inputs    prediction.History[[]uint64]
	delays    prediction.History[lag]
	// The times of what was not predicted and of what was, in the last picture that the player saw.
	lastRemote, lastRender float64
}

// lag is how many ticks before an input's own the player saw the world. World.Player describes the fields.
type lag struct{ delay, age float64 }

// lagAt returns that of an input for a tick, rounded as it travels.
func (c *Client) lagAt(tick uint64) (l lag) {
	const oldest = 100 // ticks; an age in steps must fit its field
	p := &c.predictor
	l.delay = math.Round(fmath.Clamp(float64(tick)-p.lastRemote, 0, prediction.HistoryTicks)*wire.DelaySteps) / wire.DelaySteps
	if c.World.Game.Rewind > 0 || len(c.World.Roster().Plugins) > 0 {
		l.age = math.Round(fmath.Clamp(float64(tick)-p.lastRender, 0, oldest)*wire.AgeSteps) / wire.AgeSteps
	}
	return l
}

// remembered is the exact state of all that was predicted at the end of a tick.
type remembered struct {
	records []world.Exact
	words   []uint64 // what they point into
}

func (c *Client) beginStep() {
	if !c.World.Step.Replaying {
		c.moveCoasting()
	}
	for _, e := range c.World.Predicted {
		c.holdFrame(e)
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
		c.commitInputs()
	}
	if lag := p.delays.At(tick); lag != nil {
		w.Scene.Self.Delay, w.Scene.Self.Age = lag.delay, lag.age
	}
	for _, e := range w.Predicted {
		input := p.inputs.At(tick)
		switch relayed := p.relays[relayKey{e.ID, tick}]; {
		case e.ID != w.Scene.Self.Pawn && relayed != nil:
			e.SetInput(relayed)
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

// commitInputs gives the controls to the tick that the input delay leads to, and to any before it that have none.
// A tick keeps the input that it was given, since that may have been sent.
func (c *Client) commitInputs() {
	p, now := &c.predictor, c.World.Step.Tick
	last := now + uint64(c.options.Settings.Prediction.InputDelay)
	for tick := max(p.committed+1, now); tick <= last; tick++ {
		kept := p.inputs.Put(tick)
		*kept = append((*kept)[:0], p.controls...)
		*p.delays.Put(tick) = c.lagAt(tick)
		p.committed = tick
	}
}

func (c *Client) remember() {
	w := c.World
	c.keepWrites()
	c.takeRecords(c.predictor.history.Put(w.Step.Tick))
	for _, e := range w.Predicted {
		if e.In() != nil {
			c.sample(e)
		}
	}
	w.KeepPast()
}

// takeRecords fills in the records of all that is predicted, in memory that it reuses.
func (c *Client) takeRecords(kept *remembered) {
	kept.records, kept.words = kept.records[:0], kept.words[:0]
	keep := func(e *world.Entity, record func([]uint64, world.Span) []uint64) {
		start := len(kept.words)
		kept.words = record(kept.words, world.Rewound)
		kept.records = append(kept.records, world.Exact{ID: e.ID, Words: kept.words[start:]})
	}
	for _, e := range c.World.Predicted {
		if e.In() != nil {
			keep(e, e.AppendExact)
		}
	}
	for _, e := range c.written() {
		keep(e, e.AppendWritten)
	}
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
	moving := slices.DeleteFunc(slices.Clone(to.Records), func(record world.Exact) bool { return !record.Moves() })
	for _, e := range w.Predicted {
		if find(moving, e.ID) == nil {
			c.stopPredicting(e)
		}
	}
	w.Predicted = w.Predicted[:0]
	c.restoreWrites(to)
	for _, record := range moving {
		if e := c.shown(record.ID); e != nil && !slices.Contains(w.Predicted, e) {
			c.startPredicting(e, world.Near)
		}
	}
	var err error
	if len(w.Predicted) != len(moving) {
		err = errors.New("an entity is not in the world")
	} else if len(moving) > 0 {
		err = w.Restore(to.Tick, moving, &c.predictor.hold)
	}
	if err != nil {
		c.log.Warn("cannot go back to the server's state", "cause", err)
		return c.restore(&journal.Rewind{Tick: to.Tick})
	}
	if len(moving) == 0 {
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
	c.predictor.committed = 0
	clear(c.predictor.relays)
}
