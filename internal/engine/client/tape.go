package client

import (
	"cmp"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// Recorder stores a live client's journal.
type Recorder interface {
	// Record takes a drawn frame. Nothing that it points at changes afterwards, so it may be kept.
	// The client may be asked to Resume from within the call.
	Record(frame *journal.Frame)
}

// tape is the seam through which all that is not deterministic passes.
type tape struct {
	*shared

	journal.Cursor
	switches world.Switches

	recorder Recorder
	frame    journal.Frame     // being recorded
	wasThere map[world.ID]bool // at the start of this drawn frame, of those that the prediction has since changed

	following bool            // the poses come from a journal
	written   []*world.Entity // in the last drawn frame that was followed
	ready     map[*journal.Event]prepared
	hashes    []uint32
}

// Record has a recorder store all that the client does. Call it before the first Frame.
func (c *Client) Record(recorder Recorder) {
	c.tape.recorder, c.tape.wasThere = recorder, map[world.ID]bool{}
	c.tape.noteSettings()
}

func (t *tape) note(event journal.Event) {
	t.auditor.audit(&event)
	if t.recorder != nil {
		event.Step = t.Step
		t.frame.Events = append(t.frame.Events, event)
	}
}

// nextStep comes before each system. What plugins did after the last one is repeated here.
func (t *tape) nextStep() {
	t.catchUp()
	t.Step++
}

// onLink does some of the link's work or, without a link, repeats what it did.
func (c *shared) onLink(work func(*link)) {
	if c.link != nil {
		work(c.link)
	}
	c.tape.nextStep()
}

// noteSettings leaves out what the player types freely, in case it is an invite.
func (t *tape) noteSettings() {
	s := t.options.Settings
	s.Player, s.Keys = settings.Player{}, nil
	t.note(journal.Event{Settings: new(s.Changes(settings.Default()))})
}

// noteSwitches runs before each tick, since plugins throw switches between any two.
func (t *tape) noteSwitches() {
	t.nextStep()
	defer t.nextStep()
	if t.recorder != nil && t.switches.Changed(t.World) {
		t.note(journal.Event{Switches: new(t.switches.Off)})
	}
}

func (t *tape) noteHash(tick uint64) {
	if t.link != nil && t.recorder == nil {
		return
	}
	hash := tick
	if kept := t.predictor.history.At(tick); kept != nil {
		words := kept.words
		if len(t.World.Added()) > 0 { // whoever checks the hash runs no plugin
			words = nil
			for _, record := range kept.records {
				words = t.World.Game.AppendWithoutPlugins(words, record.Words)
			}
		}
		hash = journal.Mix(hash, words...)
	}
	t.hashes = append(t.hashes, uint32(hash))
}

func (t *tape) noteGuess(id world.ID, there bool) {
	if _, noted := t.wasThere[id]; !noted && t.recorder != nil {
		t.wasThere[id] = there
	}
}

func (t *tape) recordFrame() {
	defer func() { t.Step = 0 }()
	if t.recorder == nil {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(t.wasThere)) {
		if e := t.present(id); e != nil && !t.wasThere[id] {
			spawn := e.Record(world.AtSpawn)
			spawn.Tick = e.Replica.Latest.Tick // or the server's word would seem stale
			t.note(journal.Event{Guessed: &spawn})
		} else if e == nil && t.wasThere[id] {
			t.note(journal.Event{Unguessed: &id})
		}
	}
	clear(t.wasThere)
	frame := t.frame
	frame.Plan = t.plan
	frame.Hashes = t.hashes
	frame.Gauges = t.gauges
	for _, e := range t.poser.active {
		r := e.Replica
		if !e.Simulated && (r.Ahead == nil || e.Script != nil) && r.Fade == (prediction.Fade{}) && !r.Written {
			continue
		}
		drawn := journal.Drawn{ID: e.ID, In: t.World.FrameID(r.In), State: r.State, Source: r.Source, Fade: r.Fade, Cause: r.Cause}
		drawn.Written = r.Written
		if r.Source == world.FromPrediction || r.Written {
			drawn.Sections = e.AppendSections(nil, world.Only(world.Predicted))
		}
		frame.Drawn = append(frame.Drawn, drawn)
	}
	// The next is likely to have as many events, and growing to that would make twice the garbage.
	t.frame, t.hashes = journal.Frame{Events: slices.Grow([]journal.Event(nil), len(frame.Events))}, nil
	t.recorder.Record(&frame)
}

// Resume returns what the rules need, beside the entities and blobs, to go on from the end of this drawn frame.
func (c *Client) Resume() *journal.Resume {
	p, w, last := c.predictor, c.World, c.Tick()
	var now remembered
	c.predictor.takeRecords(&now)
	resume := &journal.Resume{Rewind: journal.Rewind{Tick: last, Records: now.records}}
	for _, frame := range w.Frames.AppendFrames(nil) {
		state := journal.FrameState{ID: w.FrameID(frame), Origin: frame.Origin(), Heard: p.heard[frame], Gravity: frame.Gravity()}
		resume.Frames = append(resume.Frames, state)
	}
	oldest := last - min(last, prediction.HistoryTicks-1)
	if c.link != nil {
		oldest = max(oldest, min(c.link.checker.newest.tick, last, cmp.Or(c.link.checker.pending, &resume.Rewind).Tick))
	}
	resume.Relays = p.relaysSince(oldest)
	for tick := oldest; tick <= max(last, p.committed); tick++ {
		if input, delay := p.inputs.At(tick), p.delays.At(tick); input != nil && delay != nil {
			resume.Inputs = append(resume.Inputs, journal.PastInput{Tick: tick, Words: slices.Clone(*input), Delay: delay.delay, Age: delay.age})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.guesses)) {
		g := p.guesses[id]
		resume.Guesses = append(resume.Guesses, journal.Guess{Record: g.record, Born: g.born, Died: g.died, Confirmed: g.confirmed})
	}
	return resume
}
