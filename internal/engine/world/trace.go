package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/net/replica"
)

// Trace is what the rules move, as it was before and after each of the game's rules, over some ticks.
// If two runs of those ticks agree before a rule and differ after it, that rule does not follow from the state alone.
type Trace struct {
	// Undisturbed promises that only the world's own systems run. A rule then begins with what the rule just before it left.
	Undisturbed bool
	isCurrent   bool // nothing has run since last was taken

	steps  []traceStep
	states []tracedState
	words  []uint64
	last   []tracedState // as last taken
	world  *World        // that the rules ran in
}

// traceStep is one run of a rule.
type traceStep struct {
	rule          string
	before, after []tracedState
}

// tracedState is one entity's.
type tracedState struct {
	Exact
	kind       *Kind
	despawning bool
	// pressed stands for the input of the tick before, from which this tick's presses follow.
	pressed uint64
}

// Reset empties a trace, and keeps its memory.
func (t *Trace) Reset() { *t = Trace{steps: t.steps[:0], states: t.states[:0], words: t.words[:0]} }

// Append adds the steps of a later tick. They are good until that trace is reset.
func (t *Trace) Append(later *Trace) {
	t.steps = append(t.steps, later.steps...)
	t.world = cmp.Or(later.world, t.world)
}

// Tracer is the part of a world that notes what each rule does, and compares two runs of one tick.
type Tracer struct{ world *World }

// RunTraced runs a plugin's predicted system, which can then be accused as a rule can.
func (tr *Tracer) RunTraced(name string, run func()) {
	w := tr.world
	if w.Trace == nil {
		run()
		return
	}
	w.Trace.runRule(w, run)
	w.Trace.steps[len(w.Trace.steps)-1].rule = name
}

// runRule runs one of the game's rules, and notes what it did.
func (t *Trace) runRule(w *World, run func()) {
	t.world = w
	step := traceStep{rule: w.running, before: t.last}
	if !t.isCurrent {
		step.before = t.take(w)
	}
	run()
	step.after = t.take(w)
	t.steps = append(t.steps, step)
	t.isCurrent = t.Undisturbed
}

// outdate comes before anything but a rule changes the world. The trace may be nil.
func (t *Trace) outdate() {
	if t != nil {
		t.isCurrent = false
	}
}

func (t *Trace) take(w *World) []tracedState {
	first := len(t.states)
	add := func(e *Entity, record func([]uint64, Span) []uint64) {
		start := len(t.words)
		t.words = record(t.words, Exactly)
		state := tracedState{Exact: Exact{e.ID, t.words[start:]}, kind: e.Kind, despawning: slices.Contains(w.despawning, e)}
		for _, word := range e.inputBefore() {
			state.pressed = state.pressed*31 + word
		}
		// Most rules leave most entities as they were, and a client keeps the traces of many ticks.
		if i := len(t.states) - first; i < len(t.last) && slices.Equal(t.last[i].Words, state.Words) {
			state.Words, t.words = t.last[i].Words, t.words[:start]
		}
		t.states = append(t.states, state)
	}
	for _, e := range w.Tracer.traceable() {
		if e.In() != nil {
			add(e, e.AppendExact)
		}
	}
	for _, l := range w.loans {
		if l.entity.In() != nil {
			add(l.entity, l.entity.AppendWritten)
		}
	}
	if slices.EqualFunc(t.last, t.states[first:], func(a, b tracedState) bool { return a.ID == b.ID && a.equal(&b) }) {
		t.states = t.states[:first]
	} else {
		t.last = t.states[first:]
	}
	return t.last
}

// traceable returns what a client predicts. On a server it is the players' entities, and some of the rest that are not at rest.
func (tr *Tracer) traceable() []*Entity {
	w := tr.world
	const most = 256
	if w.Client {
		return w.Predicted
	}
	var players, others []*Entity
	for e := range w.All() {
		if e.NextSpawn != 0 {
			players = append(players, e)
		} else if len(others) < most && (e.Body == nil || e.Movable() && !e.Body.Asleep()) {
			others = append(others, e)
		}
	}
	return append(players, others...)
}

func findState(states []tracedState, id ID) *tracedState {
	if i := slices.IndexFunc(states, func(s tracedState) bool { return s.ID == id }); i >= 0 {
		return &states[i]
	}
	return nil
}

func (s *tracedState) equal(other *tracedState) bool {
	return other != nil && s.despawning == other.despawning && s.pressed == other.pressed && slices.Equal(s.Words, other.Words)
}

// unevenRule ends the words of a rule that gives different results from the same state.
const unevenRule = "look for math/rand, the order of a map, a clock, or a variable that is not rewound"

// Accuse compares two runs of the same ticks. If they first differ in what a rule did, it returns that rule's mistake.
// If they first differ anywhere else, no rule can be blamed for what follows.
func (g *Game) Accuse(first, second *Trace) (Mistake, bool) {
	for i := range min(len(first.steps), len(second.steps)) {
		a, b := &first.steps[i], &second.steps[i]
		if _, differ := first.world.Tracer.firstDifference(a.before, b.before); differ || a.rule != b.rule {
			break
		}
		if mistake, differ := first.world.Tracer.firstDifference(a.after, b.after); differ {
			mistake.Rule = a.rule
			mistake.Uneven = true
			mistake.Why = unevenRule
			return mistake, true
		}
	}
	return Mistake{}, false
}

// firstDifference fills in the entity, what differs and how. The order of the states does not count.
func (tr *Tracer) firstDifference(first, second []tracedState) (m Mistake, differ bool) {
	for _, states := range [...][]tracedState{first, second} {
		for i := range states {
			a, b := findState(first, states[i].ID), findState(second, states[i].ID)
			if a != nil && a.equal(b) {
				continue
			}
			m.Entity = fmt.Sprintf("%s %d", states[i].kind.Name, states[i].ID)
			switch {
			case a == nil || b == nil:
				m.What = "spawned or written"
				m.Was = fmt.Sprint(a != nil)
				m.Now = fmt.Sprint(b != nil)
			case a.despawning != b.despawning:
				m.What = "despawned"
				m.Was = fmt.Sprint(a.despawning)
				m.Now = fmt.Sprint(b.despawning)
			default:
				m.What, m.Difference = tr.DifferExact(a.Exact, b.Exact)
			}
			return m, true
		}
	}
	return m, false
}

// Writers returns the rules that changed a part of an entity, as DifferExact names it.
func (tr *Tracer) Writers(t *Trace, id ID, what string) (rules []string) {
	for _, step := range t.steps {
		before, after := findState(step.before, id), findState(step.after, id)
		if before == nil || after == nil || slices.Contains(rules, step.rule) {
			continue
		}
		changed := differMotion(before.Exact, after.Exact) != Difference{}
		if what != Motion {
			changed = slices.ContainsFunc(tr.world.sections, func(s *Section) bool {
				_, differs := s.differIn(before.Exact, after.Exact)
				return s.Name == what && differs
			})
		}
		if changed {
			rules = append(rules, step.rule)
		}
	}
	return rules
}

// Motion is what DifferExact calls the part of a record that is no section.
const Motion = "motion"

// DifferExact names the first component in which two records of an entity differ, or else another section, or else
// their motion. It returns "" if none of those does.
func (tr *Tracer) DifferExact(a, b Exact) (what string, difference Difference) {
	w := tr.world
	for _, c := range slices.Concat(w.Game.Components, w.added) {
		if difference, differs := c.differIn(a, b); differs {
			return c.Name, difference
		}
	}
	for _, s := range w.sections {
		if difference, differs := s.differIn(a, b); differs {
			return s.Name, difference
		}
	}
	difference = differMotion(a, b)
	if difference == (Difference{}) {
		return "", difference
	}
	return Motion, difference
}

func (s *Section) differIn(a, b Exact) (Difference, bool) {
	was, had := findSection(a.Sections(), s.Number)
	now, has := findSection(b.Sections(), s.Number)
	switch {
	case had && !has:
		return Difference{Was: "present", Now: "absent"}, true
	case has && !had:
		return Difference{Was: "absent", Now: "present"}, true
	case slices.Equal(was, now):
		return Difference{}, false
	case s.Number == controlSection && DriverIn(a.Sections()) != DriverIn(b.Sections()):
		return Difference{"Driver", fmt.Sprint(DriverIn(a.Sections())), fmt.Sprint(DriverIn(b.Sections()))}, true
	case s.Number == controlSection && len(was) > 1 && len(now) > 1 && was[1] != now[1]:
		return Difference{"NextSpawn", fmt.Sprint(was[1]), fmt.Sprint(now[1])}, true
	case s.Number == controlSection:
		return Difference{Field: InputField}, true
	}
	return s.Differ(was, now), true
}

// InputField is the field of a Difference between two inputs.
const InputField = "Input"

// differMotion puts the velocity first, since a difference of place usually follows from it.
func differMotion(a, b Exact) Difference {
	was, errWas := ReadExact(a.ID, a.Words)
	now, errNow := ReadExact(b.ID, b.Words)
	if errWas != nil || errNow != nil {
		return Difference{}
	}
	type field struct {
		name string
		of   func(*replica.Exact) float64
	}
	for _, f := range [...]field{
		{"Frame", func(x *replica.Exact) float64 { return float64(x.Frame) }},
		{"Velocity[0]", func(x *replica.Exact) float64 { return x.Velocity[0] }},
		{"Velocity[1]", func(x *replica.Exact) float64 { return x.Velocity[1] }},
		{"Spin", func(x *replica.Exact) float64 { return x.Spin }},
		{"Position[0]", func(x *replica.Exact) float64 { return x.Local().Point()[0] }},
		{"Position[1]", func(x *replica.Exact) float64 { return x.Local().Point()[1] }},
		{"Angle", func(x *replica.Exact) float64 { return x.Angle }},
	} {
		if f.of(&was) != f.of(&now) {
			return Difference{f.name, fmt.Sprint(f.of(&was)), fmt.Sprint(f.of(&now))}
		}
	}
	if !slices.Equal(was.Impulses, now.Impulses) {
		return Difference{Field: ForcesField}
	}
	return Difference{}
}

// ForcesField is the field of a Difference in a body's contacts, or in the forces that wait for its next step.
const ForcesField = "Forces"
