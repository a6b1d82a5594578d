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
	*shared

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
func (p *predictor) lagAt(tick uint64) (l lag) {
	const oldest = 100 // ticks; an age in steps must fit its field
	l.delay = math.Round(fmath.Clamp(float64(tick)-p.lastRemote, 0, prediction.HistoryTicks)*wire.DelaySteps) / wire.DelaySteps
	if p.World.Game.Rewind > 0 || len(p.World.Roster().Plugins) > 0 {
		l.age = math.Round(fmath.Clamp(float64(tick)-p.lastRender, 0, oldest)*wire.AgeSteps) / wire.AgeSteps
	}
	return l
}

// remembered is the exact state of all that was predicted at the end of a tick.
type remembered struct {
	records []world.Exact
	words   []uint64 // what they point into
}

func (p *predictor) beginStep() {
	if !p.World.Step.Replaying {
		p.store.moveCoasting()
	}
	for _, e := range p.World.Predicted {
		p.holdFrame(e)
	}
}

func (p *predictor) holdFrame(e *world.Entity) {
	frame := e.In()
	if frame == nil {
		return
	}
	origin := frame.Origin()
	// Until the server's is known, any origin near the body keeps its numbers small.
	if e.Body != nil && !p.heard[frame] && fmath.Len(e.Body.SimState().Position) > p.options.Settings.Frames.OriginShiftThreshold {
		origin = p.World.Frames.SnapOrigin(e.State().Point())
	}
	p.hold.Begin(frame, origin)
}

// holdEntered holds a frame for the rules that follow a crossing into it.
func (p *predictor) holdEntered(crossing frames.Crossing) {
	if e := p.World.Of(crossing.Body.Key()); e != nil && e.Simulated {
		p.hold.Begin(crossing.To, crossing.To.Origin())
	}
}

func (p *predictor) applyInput() {
	w := p.World
	tick := w.Step.Tick
	if !w.Step.Replaying {
		p.onLink((*link).sampleInput)
		p.commitInputs()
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
func (p *predictor) commitInputs() {
	now := p.World.Step.Tick
	last := now + uint64(p.options.Settings.Prediction.InputDelay)
	for tick := max(p.committed+1, now); tick <= last; tick++ {
		kept := p.inputs.Put(tick)
		*kept = append((*kept)[:0], p.controls...)
		*p.delays.Put(tick) = p.lagAt(tick)
		p.committed = tick
	}
}

func (p *predictor) remember() {
	w := p.World
	p.keepWrites()
	p.takeRecords(p.history.Put(w.Step.Tick))
	for _, e := range w.Predicted {
		if e.In() != nil {
			p.sample(e)
		}
	}
	w.Past.KeepPast()
}

// takeRecords fills in the records of all that is predicted, in memory that it reuses.
func (p *predictor) takeRecords(kept *remembered) {
	kept.records, kept.words = kept.records[:0], kept.words[:0]
	keep := func(e *world.Entity, record func([]uint64, world.Span) []uint64) {
		start := len(kept.words)
		kept.words = record(kept.words, world.Rewound)
		kept.records = append(kept.records, world.Exact{ID: e.ID, Words: kept.words[start:]})
	}
	for _, e := range p.World.Predicted {
		if e.In() != nil {
			keep(e, e.AppendExact)
		}
	}
	for _, e := range p.written() {
		keep(e, e.AppendWritten)
	}
}

// sample adds where a predicted entity is to the ticks that it is drawn from.
func (p *predictor) sample(e *world.Entity) {
	a, tick := e.Replica.Ahead, p.World.Step.Tick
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
func (p *predictor) rewind(to *journal.Rewind) {
	w := p.World
	step := w.Step
	defer func() { w.Step = step }()
	teleports := map[world.ID]uint8{}
	for _, e := range w.Predicted {
		teleports[e.ID] = e.Teleports
	}
	if to.Tick >= step.Tick || step.Tick-to.Tick > prediction.HistoryTicks || !p.restore(to) {
		return
	}
	for tick := to.Tick + 1; tick < step.Tick; tick++ {
		w.Registry.Replay(tick)
	}
	p.counters.replays++
	for _, e := range w.Predicted {
		if before, known := teleports[e.ID]; known && before != e.Teleports {
			e.Replica.Jumped = true
		}
	}
}

// restore predicts some entities from their records, and no others. It reports whether there are any.
func (p *predictor) restore(to *journal.Rewind) bool {
	w := p.World
	p.settleGuesses(to)
	moving := slices.DeleteFunc(slices.Clone(to.Records), func(record world.Exact) bool { return !record.Moves() })
	for _, e := range w.Predicted {
		if find(moving, e.ID) == nil {
			p.stopPredicting(e)
		}
	}
	w.Predicted = w.Predicted[:0]
	p.restoreWrites(to)
	for _, record := range moving {
		if e := p.shown(record.ID); e != nil && !slices.Contains(w.Predicted, e) {
			p.startPredicting(e, world.Near)
		}
	}
	var err error
	if len(w.Predicted) != len(moving) {
		err = errors.New("an entity is not in the world")
	} else if len(moving) > 0 {
		err = w.Restore(to.Tick, moving, &p.hold)
	}
	if err != nil {
		p.log.Warn("cannot go back to the server's state", "cause", err)
		return p.restore(&journal.Rewind{Tick: to.Tick})
	}
	if len(moving) == 0 {
		p.history.Clear()
		return false
	}
	for _, e := range w.Predicted {
		p.heard[e.In()] = true
		e.Replica.Ahead.Teleports = e.Teleports
	}
	p.remember()
	return true
}

func (p *predictor) startPredicting(e *world.Entity, role world.Role) {
	r := e.Replica
	if r.Ahead == nil {
		r.Ahead, r.News = &world.Ahead{Role: role, Teleports: e.Teleports}, world.Handover
	} else {
		r.News = world.Correction
	}
	p.World.Predicted = append(p.World.Predicted, e)
	p.poser.activate(e)
}

func (p *predictor) stopPredicting(e *world.Entity) {
	if e.In() == nil {
		e.Simulated = false
		return
	}
	if err := errors.Join(e.SetSimulated(false), p.store.placeStandIn(e)); err != nil {
		p.log.Warn("cannot stop predicting an entity", "entity", e.ID, "cause", err)
	}
}

// resync drops all that was predicted, to start again from the next snapshot.
func (p *predictor) resync() {
	p.counters.resyncs++
	p.restore(&journal.Rewind{Tick: math.MaxUint32 << 8})
	p.inputs.Clear() // after a lapse, the same ticks come round again
	p.committed = 0
	clear(p.relays)
}
