package server

import (
	"maps"
	"math"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/prediction"
)

// tape writes a journal with a frame for each tick: what a client that saw the whole world
// would be told, and all that came into the world from outside its rules.
type tape struct {
	*shared

	journal.Cursor
	record   func(*journal.Frame) // nil unless it is recording
	events   []journal.Event
	told     map[world.ID]bool
	switches world.Switches
	run      string          // names the world in its recording
	repeated []journal.Event // of this tick, if a journal stands in for the clients
	words    []uint64
}

// Record has a journal written from now on, in the place of any earlier one. Call it between two ticks, with
// the world's start as it is then. Run names the world to its players' recordings.
func (s *Server) Record(run string, start journal.Start, record func(*journal.Frame)) {
	s.tape.record, s.tape.run = record, run
	s.tape.told = map[world.ID]bool{}
	s.tape.switches = world.Switches{}
	s.notebook = &notebook{shared: s.shared, steps: s.notebook.steps} // the game may have listed those at its start
	s.tape.note(journal.Event{Start: &start})
	s.tape.note(journal.Event{Welcome: s.lobby.welcome(&player{})})
	for e := range s.World.All() {
		s.tape.noteSpawn(e)
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.blobs.known), world.BlobKey.Compare) {
		if data := s.blobs.known[key].data; data != nil {
			s.tape.noteBlob(key, data)
		}
	}
	s.lobby.changed = s.lobby.changed || len(s.World.Players) > 0
	s.tape.recordFrame(nil)
}

// StopRecording ends the journal.
func (s *Server) StopRecording() { s.tape.record = nil }

func (t *tape) note(event journal.Event) {
	if t.record != nil {
		event.Step = t.Step
		t.events = append(t.events, event)
	}
}

func (t *tape) noteServed(p *player, served journal.Served) {
	if t.record != nil {
		served.Player = p.number
		t.note(journal.Event{Served: new(served)})
	}
}

// noteSpawn comes after that of the frames around the entity.
func (t *tape) noteSpawn(e *world.Entity) {
	if e == nil || e.In() == nil || t.told[e.ID] {
		return
	}
	t.noteSpawn(t.World.Owner(e.In()))
	t.told[e.ID] = true
	t.note(journal.Event{Add: &journal.Add{Record: e.Record(world.AtSpawn)}})
}

func (t *tape) noteNews(n *news) {
	if t.record == nil {
		return
	}
	for _, e := range n.spawned {
		t.noteSpawn(e)
	}
	for _, fired := range n.fired {
		t.note(journal.Event{Fired: &fired.Fired})
	}
	for _, e := range n.gone {
		delete(t.told, e.ID)
		t.note(journal.Event{Hide: new(e.ID)})
		t.note(journal.Event{Drop: new(e.ID)})
	}
}

func (t *tape) noteInput(p *player) {
	if t.record == nil {
		return
	}
	input := journal.Input{Delay: p.Delay, Age: p.Age}
	if !slices.Equal(p.input, p.noted.Words) {
		input.Words = slices.Clone(p.input)
		p.noted.Words = input.Words
	}
	if input.Words != nil || input.Delay != p.noted.Delay || input.Age != p.noted.Age {
		p.noted.Delay, p.noted.Age = input.Delay, input.Age
		t.noteServed(p, journal.Served{Input: &input})
	}
}

func (t *tape) recordTick() {
	if t.record == nil {
		return
	}
	if c := t.changes; t.tick%world.SnapshotInterval == 0 && len(c.begun)+len(c.ongoing) > 0 {
		updates := make([]world.Update, 0, len(c.begun)+len(c.ongoing))
		for _, change := range slices.Concat(c.begun, c.ongoing) {
			if e := t.World.Entity(world.ID(change.id)); e != nil && e.Published != nil {
				update, _ := t.World.ReadUpdate(replica.Record{ID: change.id, Words: e.Published.Words}, t.tick) // it was written here
				updates = append(updates, update)
			}
		}
		t.note(journal.Event{Updates: updates})
	}
	t.recordFrame([]uint32{t.hash()})
}

func (t *tape) recordFrame(hashes []uint32) {
	shown := float64(t.tick - min(t.tick, world.SnapshotInterval))
	steps := prediction.Steps{First: t.tick + 1 - uint64(len(hashes)), Count: len(hashes), Render: shown}
	t.record(&journal.Frame{
		Plan: journal.Plan{Now: t.shared.Due(t.tick), Steps: steps, Remote: shown}, Events: t.events, Hashes: hashes, Notes: t.notebook.takeNotes(),
		Gauges: journal.Gauges{ServerTick: t.meters.slowTicks[t.tick%world.SnapshotInterval], Progress: 1},
	})
	t.events = nil
}

// hash covers the bodies that the last tick moved, to the bit, and their predicted state.
func (t *tape) hash() uint32 {
	w := t.World
	sum := journal.Mix(t.tick, uint64(w.Len()))
	w.EachMoved(func(moved *frames.Body) {
		e := w.Of(moved.Key())
		if e == nil {
			return
		}
		state := moved.SimState()
		t.words = append(t.words[:0], uint64(e.ID), uint64(w.FrameID(e.In())))
		for _, number := range [...]float64{state.Position[0], state.Position[1], state.Angle, state.Velocity[0], state.Velocity[1], state.Spin} {
			t.words = append(t.words, math.Float64bits(number))
		}
		body := len(t.words)
		t.words = e.AppendSections(t.words, world.Only(world.Predicted))
		// Whoever checks the hash runs no plugin, so their components are left out.
		sum += journal.Mix(journal.Mix(0, t.words[:body]...), w.Game.AppendSpan(t.words[len(t.words):], t.words[body:], world.Rewound)...)
	})
	return uint32(sum)
}

func (t *tape) noteBlob(key world.BlobKey, data []byte) {
	if data == nil {
		t.note(journal.Event{DropBlob: &key})
	} else {
		t.note(journal.Event{AddBlob: &wire.Blob{Key: key, Data: data}})
	}
}
