package server

import (
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
)

const (
	// vitalsKept is how many of a player's vitals, at one a second, the host is shown a judgement of.
	vitalsKept = 15
	// vitalsBurst is how many may come at once, after a link has been down. More are not from a sound client.
	vitalsBurst = 150
	// mostMistakes are kept of those that one client names.
	mostMistakes = 16
)

// notebook is what a server writes down for a playtest's report.
type notebook struct {
	notes   *journal.Notes // of this tick, or nil
	started bool
	present map[int]bool // the players whose joining has been noted
	survey  survey

	declared bool // the events, with the steps that they now have
	reached  map[reach]bool
	tunables []notedTunable
}

// notes returns this tick's. Call it only while recording.
func (s *Server) notes() *journal.Notes {
	if s.notebook.notes == nil {
		s.notebook.notes = &journal.Notes{}
	}
	return s.notebook.notes
}

// takeNotes ends a recorded tick.
func (s *Server) takeNotes() *journal.Notes {
	book := &s.notebook
	if !book.started {
		book.started = true
		book.present = map[int]bool{}
		s.notes().Scenario = s.options.Scenario.Name
	}
	book.survey.looks, book.survey.points = 0, 0
	s.eachPlaying(s.noteJoined)
	s.notePositions()
	s.noteDeclared()
	s.noteTunables()
	notes := book.notes
	book.notes = nil
	return notes
}

func (s *Server) noteJoined(p *player) {
	if s.notebook.present[p.number] {
		return
	}
	s.notebook.present[p.number] = true
	notes := s.notes()
	notes.Joined = append(notes.Joined, journal.Joined{Player: p.number, Name: p.Name, Identity: string(p.identity), Bot: p.bot})
}

func (s *Server) noteLeft(p *player, reason string) {
	if !s.notebook.present[p.number] {
		return
	}
	delete(s.notebook.present, p.number)
	notes := s.notes()
	notes.Left = append(notes.Left, journal.Left{Player: p.number, Reason: wire.Printable(reason, wire.ChatLength)})
}

func (s *Server) readVitals(p *player, vitals wire.Vitals) {
	if !s.allows(p.vitalsLimit) {
		return
	}
	vitals.Tick = min(vitals.Tick, s.tick)
	vitals.Span = min(vitals.Span, wire.InMicros(time.Hour))
	vitals.Platform = wire.Printable(vitals.Platform, wire.NameLength)
	vitals.Mistake = wire.Printable(vitals.Mistake, wire.MistakeLength)
	if len(p.mistakes) == mostMistakes {
		vitals.Mistake = ""
	}
	if vitals.Mistake != "" {
		p.mistakes = append(p.mistakes, vitals.Mistake)
	}
	// The snapshot that told of a stall may have been lost. What was sent during one is read just after it.
	if stall := slices.Max(s.meters.slowTicks[:]); stall > vitals.ServerTick.Duration() {
		vitals.ServerTick = wire.Measure(stall)
	}
	p.vitals = append(p.vitals[max(len(p.vitals)+1-vitalsKept, 0):], vitals)
	if s.tape.record != nil {
		notes := s.notes()
		notes.Vitals = append(notes.Vitals, journal.PlayerVitals{Player: p.number, Vitals: vitals})
	}
}
