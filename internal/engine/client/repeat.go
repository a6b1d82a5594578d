package client

import (
	"cmp"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
)

// maxSteps is far more ticks than a clock ever gives one drawn frame.
const maxSteps = 4096

// Follow shows a journal's drawn frame, in place of Frame, without running a rule.
func (c *Client) Follow(frame *journal.Frame) {
	c.tape.following = true
	before := c.tape.beginRepeat(frame)
	c.plan = frame.Plan // and the scene keeps its time, by which a keyframe's entities have long been there
	c.tape.Step = math.MaxUint32
	c.tape.catchUp()
	c.World.ECS.Flush()
	if c.Welcome != nil {
		c.World.Seek(c.Tick())
		c.store.moveCoasting()
		c.counters.endSteps(frame.Plan.Count, frame.Gauges.PoseMoves)
	}
	c.tape.endRepeat(frame, before)
}

// Verify runs the rules on a journal's drawn frame, in place of Frame, and returns its ticks' hashes.
// They are the frame's own if the rules do what they did, and are good until the next call.
func (c *Client) Verify(frame *journal.Frame) []uint32 {
	before := c.tape.beginRepeat(frame)
	c.tape.catchUp()
	if c.Welcome != nil && frame.Plan.Count <= maxSteps {
		c.simulate(frame.Plan)
	}
	c.tape.Step = math.MaxUint32
	c.tape.catchUp()
	c.tape.endRepeat(frame, before)
	return c.tape.hashes
}

// beginRepeat has workers prepare what the frame adds, and returns the time of the frame before.
func (t *tape) beginRepeat(frame *journal.Frame) time.Duration {
	t.Step = 0
	t.Left = frame.Events
	t.hashes = t.hashes[:0]
	t.ready = map[*journal.Event]prepared{}
	t.World.Policy, t.World.Scene.Now = t.Verdict, frame.Plan.Now
	if frame.Key {
		t.World.Scene.Now -= time.Minute
		t.World.Seek(frame.Plan.First - 1)
	}
	var (
		workers errgroup.Group
		mutex   sync.Mutex
	)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range frame.Events {
		if event := &frame.Events[i]; event.AddBlob != nil || t.bakedKind(event) != nil {
			workers.Go(func() error {
				ready, err := t.prepareEvent(event)
				mutex.Lock()
				defer mutex.Unlock()
				if err == nil {
					t.ready[event] = ready
				}
				return err
			})
		}
	}
	if err := workers.Wait(); err != nil {
		t.log.Warn("an arrival failed", "cause", err)
	}
	return t.plan.Now
}

func spawnOf(event *journal.Event) *world.Record {
	if event.Add != nil {
		return &event.Add.Record
	}
	return event.Guessed
}

// bakedKind returns the kind that an event adds, if that has a picture.
func (t *tape) bakedKind(event *journal.Event) *world.Declaration {
	spawn, kinds := spawnOf(event), t.World.Game.Kinds
	if spawn == nil || spawn.Kind < 0 || spawn.Kind >= len(kinds) || t.Bakers[&kinds[spawn.Kind].Declaration] == nil {
		return nil
	}
	return &kinds[spawn.Kind].Declaration
}

func (t *tape) prepareEvent(event *journal.Event) (prepared, error) {
	if event.AddBlob != nil {
		return t.store.prepareBlob(*event.AddBlob)
	}
	return t.store.prepare(t.bakedKind(event), world.Cell{}, spawnOf(event).Data)
}

func (t *tape) endRepeat(frame *journal.Frame, before time.Duration) {
	t.setPlan(frame.Plan)
	t.gauges = frame.Gauges
	if t.Welcome == nil {
		return
	}
	for _, e := range t.written {
		if err := t.store.placeStandIn(e); err != nil {
			t.log.Debug("cannot show an entity's state", "entity", e.ID, "cause", err)
		}
	}
	t.written = t.written[:0]
	placed := map[*world.Entity]bool{}
	for i := range frame.Drawn {
		if e := t.shown(frame.Drawn[i].ID); e != nil && e.In() != nil && t.World.Frame(frame.Drawn[i].In) != nil {
			placed[e] = true
			t.placeAsDrawn(e, &frame.Drawn[i])
		}
	}
	t.blend.Run(func() { t.poser.interpolate(frame.Plan.Now-before, placed) })
	t.observe()
}

func (t *tape) placeAsDrawn(e *world.Entity, drawn *journal.Drawn) {
	in := t.World.Frame(drawn.In)
	e.Replica.Drawn = world.Drawn{In: in, State: drawn.State, Source: drawn.Source, Fade: drawn.Fade, Cause: drawn.Cause}
	t.poser.activate(e)
	if !t.following || drawn.Source != world.FromPrediction && !drawn.Written {
		return
	}
	e.Replica.Written = drawn.Written
	if drawn.Written {
		t.written = append(t.written, e)
	}
	if e.Body != nil && e.Script == nil && drawn.Source == world.FromPrediction {
		t.store.put(e, in, drawn.State)
	}
	if err := e.Load(drawn.Sections, world.Only(world.Predicted)); err != nil {
		t.log.Debug("cannot show an entity's state", "entity", e.ID, "cause", err)
	}
}

// catchUp does a journal's events up to the present step. What cannot be done is passed over, and shows in a hash.
func (t *tape) catchUp() {
	for event := range t.Due() {
		if err := t.repeat(event); err != nil {
			t.log.Warn("cannot repeat an event", "cause", err)
		}
	}
}

func (t *tape) repeat(event *journal.Event) error {
	t.auditor.audit(event)
	following := t.following
	switch {
	case event.Settings != nil:
		s := settings.Default()
		for _, change := range *event.Settings {
			_ = s.Set(change) // another release's setting means nothing to this one
		}
		t.SetSettings(s)
	case event.Ended != nil:
		t.fail(errors.New(*event.Ended))
	case event.Add != nil:
		return t.addWhole(event.Add, t.ready[event])
	case event.AddBlob != nil:
		return t.addWholeBlob(event)
	case event.Guessed != nil && following:
		return t.addWhole(&journal.Add{Record: *event.Guessed}, t.ready[event])
	case event.Confirm != nil && following:
		t.predictor.guesses[event.Confirm.ID] = &guess{}
		defer delete(t.predictor.guesses, event.Confirm.ID)
		return t.predictor.confirmGuess(event.Confirm)
	case event.Unguessed != nil && following:
		t.store.hide(*event.Unguessed)
		t.store.drop(*event.Unguessed)
	case event.Command != nil && (!following || event.Command.Gravity != nil):
		return t.World.Carry(*event.Command)
	case following && (event.Rewind != nil || event.Resume != nil || event.Release != nil || event.Relays != nil):
	case event.Switches != nil:
		t.switches.Set(t.World, *event.Switches)
	case event.Resume != nil:
		return t.resume(event.Resume)
	default:
		return t.store.apply(event)
	}
	return nil
}

func (t *tape) addWhole(add *journal.Add, ready prepared) error {
	e, err := t.store.add(add, ready)
	if err == nil {
		attach(ready.picture, cmp.Or(e.Frame, e.In()))
	}
	return err
}

func (t *tape) addWholeBlob(event *journal.Event) error {
	ready, found := t.ready[event]
	if !found {
		return errors.New("a blob is damaged")
	}
	blob, err := t.store.addBlob(event.AddBlob.Key, ready)
	if err == nil {
		attach(blob.Picture, t.World.Frame(event.AddBlob.Key.Frame))
		blob.Shown = true
	}
	return err
}

func (t *tape) resume(from *journal.Resume) error {
	p, w := t.predictor, t.World
	for _, state := range from.Frames {
		if frame := w.Frame(state.ID); frame != nil {
			frame.SetOrigin(state.Origin)
			p.heard[frame] = state.Heard
			if err := w.OverrideGravity(frame, state.Gravity); err != nil {
				return err
			}
		}
	}
	// Again, now that the origins are right, so that no body stays rounded by a shift.
	for e := range w.All() {
		if last, tracked := e.Track.Last(); tracked && !last.Frame.Gone() && last.Frame.Origin() != (frames.Local{}) {
			t.store.placeAfter(e, last)
		}
	}
	t.predictor.restore(&from.Rewind)
	p.hold.Release()
	for _, input := range from.Inputs {
		if !w.Game.Input.Valid(input.Words) {
			return errors.New("an input is out of range")
		}
		*p.inputs.Put(input.Tick), *p.delays.Put(input.Tick) = slices.Clone(input.Words), lag{input.Delay, input.Age}
		copy(p.controls, input.Words)
		p.committed = input.Tick
	}
	if err := t.predictor.takeRelays(from.Relays); err != nil {
		return err
	}
	for _, g := range from.Guesses {
		if g.Record.Kind < 0 || g.Record.Kind >= len(w.Game.Kinds) {
			return errors.New("a kind is out of range")
		}
		p.guesses[g.Record.ID] = &guess{born: g.Born, died: g.Died, confirmed: g.Confirmed, record: g.Record}
	}
	return nil
}
