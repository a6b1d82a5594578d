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

// mostSteps is far more ticks than a clock ever gives one drawn frame.
const mostSteps = 4096

// Follow shows a journal's drawn frame, in place of Frame, without running a rule.
func (c *Client) Follow(frame *journal.Frame) {
	c.tape.following = true
	before := c.beginRepeat(frame)
	c.plan = frame.Plan // and the scene keeps its time, by which a keyframe's entities have long been there
	c.tape.Step = math.MaxUint32
	c.catchUp()
	c.World.ECS.Flush()
	if c.Welcome != nil {
		c.World.Seek(c.Tick())
		c.moveCoasting()
		c.counters.endSteps(frame.Plan.Count, frame.Gauges.PoseMoves)
	}
	c.endRepeat(frame, before)
}

// Verify runs the rules on a journal's drawn frame, in place of Frame, and returns its ticks' hashes.
// They are the frame's own if the rules do what they did, and are good until the next call.
func (c *Client) Verify(frame *journal.Frame) []uint32 {
	before := c.beginRepeat(frame)
	c.catchUp()
	if c.Welcome != nil && frame.Plan.Count <= mostSteps {
		c.simulate(frame.Plan)
	}
	c.tape.Step = math.MaxUint32
	c.catchUp()
	c.endRepeat(frame, before)
	return c.tape.hashes
}

// beginRepeat has workers prepare what the frame adds, and returns the time of the frame before.
func (c *Client) beginRepeat(frame *journal.Frame) time.Duration {
	t := &c.tape
	t.Step, t.Left, t.hashes, t.ready = 0, frame.Events, t.hashes[:0], map[*journal.Event]prepared{}
	c.World.Policy, c.World.Scene.Now = t.Verdict, frame.Plan.Now
	if frame.Key {
		c.World.Scene.Now -= time.Minute
		c.World.Seek(frame.Plan.First - 1)
	}
	var (
		workers errgroup.Group
		mutex   sync.Mutex
	)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range frame.Events {
		if event := &frame.Events[i]; event.AddBlob != nil || c.bakedKind(event) != nil {
			workers.Go(func() error {
				ready, err := c.prepareEvent(event)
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
		c.log.Warn("an arrival failed", "cause", err)
	}
	return c.plan.Now
}

func spawnOf(event *journal.Event) *world.Record {
	if event.Add != nil {
		return &event.Add.Record
	}
	return event.Guessed
}

// bakedKind returns the kind that an event adds, if that has a picture.
func (c *Client) bakedKind(event *journal.Event) *world.Declaration {
	spawn, kinds := spawnOf(event), c.World.Game.Kinds
	if spawn == nil || spawn.Kind < 0 || spawn.Kind >= len(kinds) || c.Bakers[&kinds[spawn.Kind].Declaration] == nil {
		return nil
	}
	return &kinds[spawn.Kind].Declaration
}

func (c *Client) prepareEvent(event *journal.Event) (prepared, error) {
	if event.AddBlob != nil {
		return c.prepareBlob(*event.AddBlob)
	}
	return c.prepare(c.bakedKind(event), world.Cell{}, spawnOf(event).Data)
}

func (c *Client) endRepeat(frame *journal.Frame, before time.Duration) {
	c.setPlan(frame.Plan)
	c.gauges = frame.Gauges
	if c.Welcome == nil {
		return
	}
	for _, e := range c.tape.written {
		if err := c.placeStandIn(e); err != nil {
			c.log.Debug("cannot show an entity's state", "entity", e.ID, "cause", err)
		}
	}
	c.tape.written = c.tape.written[:0]
	placed := map[*world.Entity]bool{}
	for i := range frame.Drawn {
		if e := c.shown(frame.Drawn[i].ID); e != nil && e.In() != nil && c.World.Frame(frame.Drawn[i].In) != nil {
			placed[e] = true
			c.placeAsDrawn(e, &frame.Drawn[i])
		}
	}
	c.blend.Run(func() { c.interpolate(frame.Plan.Now-before, placed) })
	c.observe()
}

func (c *Client) placeAsDrawn(e *world.Entity, drawn *journal.Drawn) {
	in := c.World.Frame(drawn.In)
	e.Replica.Drawn = world.Drawn{In: in, State: drawn.State, Source: drawn.Source, Fade: drawn.Fade, Cause: drawn.Cause}
	c.activate(e)
	if !c.tape.following || drawn.Source != world.FromPrediction && !drawn.Written {
		return
	}
	e.Replica.Written = drawn.Written
	if drawn.Written {
		c.tape.written = append(c.tape.written, e)
	}
	if e.Body != nil && e.Script == nil && drawn.Source == world.FromPrediction {
		c.put(e, in, drawn.State)
	}
	if err := e.Load(drawn.Sections, world.Only(world.Predicted)); err != nil {
		c.log.Debug("cannot show an entity's state", "entity", e.ID, "cause", err)
	}
}

// catchUp does a journal's events up to the present step. What cannot be done is passed over, and shows in a hash.
func (c *Client) catchUp() {
	for event := range c.tape.Due() {
		if err := c.repeat(event); err != nil {
			c.log.Warn("cannot repeat an event", "cause", err)
		}
	}
}

func (c *Client) repeat(event *journal.Event) error {
	c.audit(event)
	following := c.tape.following
	switch {
	case event.Settings != nil:
		s := settings.Default()
		for _, change := range *event.Settings {
			_ = s.Set(change) // another release's setting means nothing to this one
		}
		c.SetSettings(s)
	case event.Ended != nil:
		c.fail(errors.New(*event.Ended))
	case event.Add != nil:
		return c.addWhole(event.Add, c.tape.ready[event])
	case event.AddBlob != nil:
		return c.addWholeBlob(event)
	case event.Guessed != nil && following:
		return c.addWhole(&journal.Add{Record: *event.Guessed}, c.tape.ready[event])
	case event.Confirm != nil && following:
		c.predictor.guesses[event.Confirm.ID] = &guess{}
		defer delete(c.predictor.guesses, event.Confirm.ID)
		return c.confirmGuess(event.Confirm)
	case event.Unguessed != nil && following:
		c.hide(*event.Unguessed)
		c.drop(*event.Unguessed)
	case event.Command != nil && (!following || event.Command.Gravity != nil):
		return c.World.Carry(*event.Command)
	case following && (event.Rewind != nil || event.Resume != nil || event.Release != nil || event.Relays != nil):
	case event.Switches != nil:
		c.tape.switches.Set(c.World, *event.Switches)
	case event.Resume != nil:
		return c.resume(event.Resume)
	default:
		return c.apply(event)
	}
	return nil
}

func (c *Client) addWhole(add *journal.Add, ready prepared) error {
	e, err := c.add(add, ready)
	if err == nil {
		attach(ready.picture, cmp.Or(e.Frame, e.In()))
	}
	return err
}

func (c *Client) addWholeBlob(event *journal.Event) error {
	ready, found := c.tape.ready[event]
	if !found {
		return errors.New("a blob is damaged")
	}
	blob, err := c.addBlob(event.AddBlob.Key, ready)
	if err == nil {
		attach(blob.Picture, c.World.Frame(event.AddBlob.Key.Frame))
		blob.Shown = true
	}
	return err
}

func (c *Client) resume(from *journal.Resume) error {
	p, w := &c.predictor, c.World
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
			c.placeAfter(e, last)
		}
	}
	c.restore(&from.Rewind)
	p.hold.Release()
	for _, input := range from.Inputs {
		if !w.Game.Input.Valid(input.Words) {
			return errors.New("an input is out of range")
		}
		*p.inputs.Put(input.Tick), *p.delays.Put(input.Tick) = slices.Clone(input.Words), lag{input.Delay, input.Age}
		copy(p.controls, input.Words)
		p.committed = input.Tick
	}
	if err := c.takeRelays(from.Relays); err != nil {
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
