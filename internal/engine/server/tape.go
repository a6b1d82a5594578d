package server

import (
	"maps"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/prediction"
)

// tape writes a journal with a frame for each tick: what a client that saw the whole world
// would be told, and all that came into the world from outside its rules.
type tape struct {
	journal.Cursor
	record   func(*journal.Frame) // nil unless it is recording
	events   []journal.Event
	told     map[world.ID]bool
	switches world.Switches
	words    []uint64
}

// Record has a journal written from now on, in the place of any earlier one. Call it between two ticks, with
// the world's start as it is then. Run names the world to its players' recordings.
func (s *Server) Record(run string, start journal.Start, record func(*journal.Frame)) {
	s.tape.record, s.run = record, run
	s.tape.told = map[world.ID]bool{}
	s.tape.switches, s.notebook = world.Switches{}, notebook{}
	s.note(journal.Event{Start: &start})
	s.note(journal.Event{Welcome: s.welcome(&player{})})
	for e := range s.World.All() {
		s.noteSpawn(e)
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.blobs.known), world.BlobKey.Compare) {
		if data := s.blobs.known[key].data; data != nil {
			s.noteBlob(key, data)
		}
	}
	s.lobby.changed = s.lobby.changed || len(s.World.Players) > 0
	s.recordFrame(nil)
}

// StopRecording ends the journal.
func (s *Server) StopRecording() { s.tape.record = nil }

func (s *Server) note(event journal.Event) {
	if t := &s.tape; t.record != nil {
		event.Step = t.Step
		t.events = append(t.events, event)
	}
}

func (s *Server) noteServed(p *player, served journal.Served) {
	if s.tape.record != nil {
		served.Player = p.number
		s.note(journal.Event{Served: new(served)})
	}
}

// noteSpawn comes after that of the frames around the entity.
func (s *Server) noteSpawn(e *world.Entity) {
	if e == nil || e.In() == nil || s.tape.told[e.ID] {
		return
	}
	s.noteSpawn(s.World.Owner(e.In()))
	s.tape.told[e.ID] = true
	s.note(journal.Event{Add: &journal.Add{Record: e.Record(world.AtSpawn)}})
}

func (s *Server) noteNews(n *news) {
	if s.tape.record == nil {
		return
	}
	for _, e := range n.spawned {
		s.noteSpawn(e)
	}
	for _, fired := range n.fired {
		s.note(journal.Event{Fired: &fired.Fired})
	}
	for _, e := range n.gone {
		delete(s.tape.told, e.ID)
		s.note(journal.Event{Hide: new(e.ID)})
		s.note(journal.Event{Drop: new(e.ID)})
	}
}

func (s *Server) noteInput(p *player) {
	if s.tape.record == nil {
		return
	}
	input := journal.Input{Delay: p.Delay, Age: p.Age}
	if !slices.Equal(p.input, p.noted.Words) {
		input.Words = slices.Clone(p.input)
		p.noted.Words = input.Words
	}
	if input.Words != nil || input.Delay != p.noted.Delay || input.Age != p.noted.Age {
		p.noted.Delay, p.noted.Age = input.Delay, input.Age
		s.noteServed(p, journal.Served{Input: &input})
	}
}

func (s *Server) recordTick() {
	if s.tape.record == nil {
		return
	}
	if c := &s.changes; s.tick%world.SnapshotInterval == 0 && len(c.begun)+len(c.ongoing) > 0 {
		updates := make([]world.Update, 0, len(c.begun)+len(c.ongoing))
		for _, change := range slices.Concat(c.begun, c.ongoing) {
			if e := s.World.Entity(world.ID(change.id)); e != nil && e.Published != nil {
				update, _ := s.World.ReadUpdate(replica.Record{ID: change.id, Words: e.Published.Words}, s.tick) // it was written here
				updates = append(updates, update)
			}
		}
		s.note(journal.Event{Updates: updates})
	}
	s.recordFrame([]uint32{s.hash()})
}

func (s *Server) recordFrame(hashes []uint32) {
	shown := float64(s.tick - min(s.tick, world.SnapshotInterval))
	steps := prediction.Steps{First: s.tick + 1 - uint64(len(hashes)), Count: len(hashes), Render: shown}
	s.tape.record(&journal.Frame{
		Plan: journal.Plan{Now: s.Due(s.tick), Steps: steps, Remote: shown}, Events: s.tape.events, Hashes: hashes, Notes: s.takeNotes(),
		Gauges: journal.Gauges{ServerTick: s.meters.slowTicks[s.tick%world.SnapshotInterval], Progress: 1},
	})
	s.tape.events = nil
}

// hash covers the bodies that the last tick moved, to the bit, and their predicted state.
func (s *Server) hash() uint32 {
	w, t := s.World, &s.tape
	sum := journal.Mix(s.tick, uint64(w.Len()))
	w.EachMoved(func(e *world.Entity) {
		state := e.Body.SimState()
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

func (s *Server) noteBlob(key world.BlobKey, data []byte) {
	if data == nil {
		s.note(journal.Event{DropBlob: &key})
	} else {
		s.note(journal.Event{AddBlob: &wire.Blob{Key: key, Data: data}})
	}
}
