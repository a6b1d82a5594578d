package world

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/prediction"
)

// Tunable is a number in a game's rules that the host can change while it runs.
// A global holds its Tuning, and so it is sent, recorded and saved.
type Tunable struct {
	Name    string
	Default float64
	settings.Option

	global *Declaration
}

// Tuning is a tunable's values through time. A change is sent ahead of its tick, and
// kept for as long as a client may go back, so that both sides use the same value in every tick.
type Tuning struct {
	Changes []Change // in order; with none, it has its default
	Started float64  // what the server's settings gave it
}

// Change is a tunable's value from a tick on.
type Change struct {
	From  uint64
	Value float64
}

// DeclareTunable lists a tunable.
func (g *Game) DeclareTunable(name, description string, value, least, most float64, unit string) *Tunable {
	t := &Tunable{Name: name, Default: value, Option: settings.Option{
		Key: settings.GameTable + "." + name, Kind: settings.Number, Min: least, Max: most, Unit: unit, Description: description,
	}}
	const longest = 56 // which leaves room in the global's name
	switch {
	case !settings.IsActionName(name) || len(name) > longest:
		g.Refuse("the tunable %q needs a name of up to %d small letters, digits and '_'", name, longest)
		return t
	case g.Tunable(name) != nil:
		g.Refuse("the tunable %q is declared twice", name)
		return t
	case !(least < most) || math.IsInf(most-least, 0) || !t.Allows(value):
		g.Refuse("the tunable %q needs a finite range that holds its value, not %v in %v to %v", name, value, least, most)
	case strings.ContainsFunc(unit, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }):
		g.Refuse("the unit of the tunable %q must be one word, such as m/s, not %q", name, unit)
	}
	t.global = g.DeclareGlobal("tunable-"+name, reflect.TypeFor[Tuning]())
	t.global.Codec = t.global.Codec.Finite()
	g.Tunables = append(g.Tunables, t)
	return t
}

// Tunable returns the one with a name, or nil.
func (g *Game) Tunable(name string) *Tunable {
	i := slices.IndexFunc(g.Tunables, func(t *Tunable) bool { return t.Name == name })
	if i < 0 {
		return nil
	}
	return g.Tunables[i]
}

// Allows reports whether a value is in range.
func (t *Tunable) Allows(value float64) bool { return value >= t.Min && value <= t.Max }

// Step returns a round amount by which a slider moves: about a hundredth of the range.
func (t *Tunable) Step() float64 {
	return math.Pow10(int(math.Floor(math.Log10((t.Max - t.Min) / 40))))
}

// Along returns the round value that lies a share of the way along the range.
func (t *Tunable) Along(share float64) float64 {
	steps := math.Round((t.Min + share*(t.Max-t.Min)) / t.Step())
	// Through text, so that 3 steps of 0.1 are 0.3.
	value, _ := strconv.ParseFloat(strconv.FormatFloat(steps*t.Step(), 'g', 12, 64), 64)
	return min(max(value, t.Min), t.Max)
}

func (t *Tunable) tuning(w *World) *Tuning {
	tuning, _ := reflect.TypeAssert[*Tuning](w.Globals[t.global.Index])
	return tuning
}

// Value returns that of the tick that is running, or ran last.
func (t *Tunable) Value(w *World) float64 { return t.valueAt(w, w.Step.Tick) }

// Latest returns the value that the host last chose, which may be a moment from taking effect.
func (t *Tunable) Latest(w *World) float64 { return t.valueAt(w, math.MaxUint64) }

func (t *Tunable) valueAt(w *World, tick uint64) float64 {
	value := t.Default
	for i, change := range t.tuning(w).Changes {
		if i == 0 || change.From <= tick {
			value = change.Value
		}
	}
	return value
}

// Start gives the tunable the value of a server's settings, in a new world.
func (t *Tunable) Start(w *World, value float64) {
	*t.tuning(w) = Tuning{Changes: []Change{{Value: value}}, Started: value}
}

// Resume is Start for a world that was saved. That keeps what the host tuned, unless the settings or the range have changed since.
func (t *Tunable) Resume(w *World, value float64) {
	if tuning := t.tuning(w); len(tuning.Changes) == 0 || tuning.Started != value || !t.Allows(t.Latest(w)) {
		t.Start(w, value)
	}
}

// Change has a server's tunable take a value from a tick on, in place of any change that was to come then or later.
func (t *Tunable) Change(w *World, change Change) {
	tuning := t.tuning(w)
	changes := slices.DeleteFunc(slices.Clone(tuning.Changes), func(c Change) bool { return c.From >= change.From })
	for len(changes) > 1 && changes[1].From+prediction.HistoryTicks < w.Step.Tick {
		changes = changes[1:]
	}
	changes = append(changes, change)
	tuning.Changes = changes
	w.Side.GlobalSet(t.global)
}

// TunedSettings returns the text of a settings file with each tunable whose value differs from its default.
func (g *Game) TunedSettings(valueOf func(*Tunable) float64) []byte {
	tuned := settings.Default()
	tuned.Tunables = map[string]settings.Typed{}
	for _, t := range g.Tunables {
		if value := valueOf(t); value != t.Default {
			tuned.Tunables[t.Name] = settings.Typed{Text: t.Write(value)}
		}
	}
	return tuned.TOML()
}
