package server

import (
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
)

// startTunables gives each tunable the value of the settings, by Tunable.Start or Tunable.Resume.
func (h *host) startTunables(start func(*world.Tunable, *world.World, float64)) error {
	var options []settings.Option
	for _, t := range h.World.Game.Tunables {
		options = append(options, t.Option)
	}
	values, err := h.options.Settings.ReadTunables(options)
	if err != nil {
		return err
	}
	for _, t := range h.World.Game.Tunables {
		value, set := values[t.Key]
		if !set {
			value = t.Default
		}
		start(t, h.World, value)
	}
	return nil
}

// Tune gives a tunable a value, as text such as "7 m/s". It takes effect a moment later, when every client has heard of it.
func (h *host) Tune(name, text string) error {
	t := h.World.Game.Tunable(name)
	if t == nil {
		return fmt.Errorf("the game has no tunable %q", name)
	}
	value, err := t.Read(text)
	if err != nil || value == t.Latest(h.World) {
		return err
	}
	// The changes of a dragged slider share ticks, which keeps their list short.
	const grid = 6
	from := h.tick + 1 + h.ticksIn(h.warning())
	h.tune(journal.Tune{Name: name, Value: value, From: from + grid - from%grid})
	return nil
}

// warning returns how long before a tick the clients must be told of it. They run ahead by
// half a round trip, the word takes the other half, and a lost packet takes one more.
func (h *host) warning() time.Duration {
	const least, most = 50 * time.Millisecond, 1500 * time.Millisecond
	var longest time.Duration
	h.eachPlaying(func(p *player) {
		for _, v := range p.vitals[max(len(p.vitals)-3, 0):] {
			trip := v.RoundTrip.Duration() + 2*v.Jitter.Duration()
			if v.Lost > 0 {
				trip *= 2
			}
			longest = max(longest, trip+v.Interval.Duration())
		}
	})
	return min(least+longest, most)
}

func (h *host) tune(tune journal.Tune) {
	t := h.World.Game.Tunable(tune.Name)
	if t == nil || !t.Allows(tune.Value) { // in a journal of another build
		return
	}
	h.tape.note(journal.Event{Served: &journal.Served{Tune: &tune}})
	t.Change(h.World, world.Change{From: tune.From, Value: tune.Value})
}

// passTunables has the next world start with the values of this one.
func (h *host) passTunables(next *Server) {
	for _, t := range h.World.Game.Tunables {
		if value := t.Latest(h.World); value != t.Latest(next.World) {
			next.Do(func(next *Server) { next.tune(journal.Tune{Name: t.Name, Value: value, From: next.tick + 1}) })
		}
	}
}

// noteTunables tells the report of each value that has held for a second, and so not of all that a slider passes.
func (h *host) noteTunables() {
	book := h.notebook
	if h.tick%max(h.ticksIn(time.Second), 1) != 0 {
		return
	}
	for i, t := range h.World.Game.Tunables {
		value := t.Latest(h.World)
		if i == len(book.tunables) {
			book.tunables = append(book.tunables, notedTunable{noted: t.Default, seen: value})
		}
		last := &book.tunables[i]
		if value == last.seen && value != last.noted {
			last.noted = value
			notes := h.notebook.notes()
			notes.Tuned = append(notes.Tuned, journal.Tuned{Name: t.Name, Unit: t.Unit, Value: value})
		}
		last.seen = value
	}
}

// notedTunable is the value that the report has of one, and that of a second ago.
type notedTunable struct{ noted, seen float64 }
