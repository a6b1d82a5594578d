package server

import (
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

const (
	// vitalsKept is how many of a player's vitals, at one a second, the host is shown a judgement of.
	vitalsKept = 15
	// vitalsBurst is how many may come at once, after a link has been down. More are not from a sound client.
	vitalsBurst = 150
	// maxMistakes are kept of those that one client names.
	maxMistakes = 16
)

// notebook is what a server writes down for a playtest's report.
type notebook struct {
	*shared

	pending *journal.Notes // of this tick, or nil
	started bool
	present map[int]bool // the players whose joining has been noted
	survey  survey

	declared bool                      // the events, with the steps that they now have
	steps    map[*world.Event][]string // of the goals that have some
	reached  map[reach]bool
	tunables []notedTunable
}

// notes returns this tick's. Call it only while recording.
func (book *notebook) notes() *journal.Notes {
	if book.pending == nil {
		book.pending = &journal.Notes{}
	}
	return book.pending
}

// takeNotes ends a recorded tick.
func (book *notebook) takeNotes() *journal.Notes {
	if !book.started {
		book.started = true
		book.present = map[int]bool{}
		book.notes().Scenario = book.options.Scenario.Name
	}
	book.survey.looks, book.survey.points = 0, 0
	book.eachPlaying(book.noteJoined)
	book.notePositions()
	book.noteDeclared()
	book.host.noteTunables()
	notes := book.pending
	book.pending = nil
	return notes
}

func (book *notebook) noteJoined(p *player) {
	if book.present[p.number] {
		return
	}
	book.present[p.number] = true
	notes := book.notes()
	notes.Joined = append(notes.Joined, journal.Joined{Player: p.number, Name: p.Name, Identity: string(p.identity), Bot: p.bot})
}

func (book *notebook) noteLeft(p *player, reason string) {
	if !book.present[p.number] {
		return
	}
	delete(book.present, p.number)
	notes := book.notes()
	notes.Left = append(notes.Left, journal.Left{Player: p.number, Reason: wire.Printable(reason, wire.ChatLength)})
}

func (book *notebook) readVitals(p *player, vitals wire.Vitals) {
	if !book.allows(p.vitalsLimit) {
		return
	}
	vitals.Tick = min(vitals.Tick, book.tick)
	vitals.Span = min(vitals.Span, wire.InMicros(time.Hour))
	vitals.Platform = wire.Printable(vitals.Platform, wire.NameLength)
	vitals.Mistake = wire.Printable(vitals.Mistake, wire.MistakeLength)
	if len(p.mistakes) == maxMistakes {
		vitals.Mistake = ""
	}
	if vitals.Mistake != "" {
		p.mistakes = append(p.mistakes, vitals.Mistake)
	}
	// The snapshot that told of a stall may have been lost. What was sent during one is read just after it.
	if stall := slices.Max(book.meters.slowTicks[:]); stall > vitals.ServerTick.Duration() {
		vitals.ServerTick = wire.Measure(stall)
	}
	p.vitals = append(p.vitals[max(len(p.vitals)+1-vitalsKept, 0):], vitals)
	if book.tape.record != nil {
		notes := book.notes()
		notes.Vitals = append(notes.Vitals, journal.PlayerVitals{Player: p.number, Vitals: vitals})
	}
}
