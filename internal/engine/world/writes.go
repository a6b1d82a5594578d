package world

import "slices"

// Rules write components through pointers, so the engine learns of a write by comparing. This file keeps
// what there is to compare with, for the writes that need more than being sent.

// actor is who is changing the world.
type actor uint8

const (
	game   actor = iota // a rule, a handler or a plugin
	loader              // a load, or a game's code that makes something follow from what was loaded
	engine              // its own bookkeeping, which is not to be guarded
)

// Guard is the part of a world that sees each change made by a game's code, and has it recorded or refuses it.
type Guard struct{ world *World }

// changes is what the running code has changed, or may have.
type changes struct {
	restructured   []*Entity
	rootChanged    bool
	columnsChanged bool // a load has added or removed a component

	loans     []loan
	lentWords []uint64

	watched      []watch
	watchedWords []uint64
	isWatched    map[watchKey]bool

	compared []uint64
}

// as makes the world take changes as those of an actor, until undo is called.
func (w *World) as(a actor) (undo func()) {
	before := w.actor
	w.actor = a
	return func() { w.actor = before }
}

// runningRule returns the game's rule that is running, or nil.
func (w *World) runningRule() *Rule {
	if w.rule == 0 {
		return nil
	}
	return &w.Game.Rules[w.rule-1]
}

// Run runs some of a game's code under a name, by which its mistakes are then reported.
func (w *World) Run(name string, run func()) {
	outer := w.running
	w.running = name
	settled := func() {
		run()
		w.Guard.Settle()
	}
	if w.Trace != nil && w.rule != 0 {
		w.Trace.runRule(w, settled)
	} else {
		w.Trace.outdate()
		settled()
	}
	w.running = outer
}

// Settle finishes what the code that has just run began.
func (gd *Guard) Settle() {
	w := gd.world
	gd.checkWatched()
	gd.checkViews()
	for _, e := range w.restructured {
		e.fitReach()
		w.Touch(e)
		if e.Replica != nil && !e.Replica.Reshaped {
			e.Replica.Reshaped = true
			w.Scene.Reshaped = append(w.Scene.Reshaped, e)
		}
	}
	w.restructured = w.restructured[:0]
	w.publishRoot()
}

// loan is an entity that a client does not simulate, and that its rules may have changed in this tick.
type loan struct {
	entity *Entity
	before []uint64
}

// willChange comes before a change to one of an entity's predicted sections.
func (e *Entity) willChange() {
	e.World.Touch(e)
	e.mayChange()
}

// mayChange comes before a rule is given the means to change one.
func (e *Entity) mayChange() {
	w := e.World
	if w.actor == game && w.rule != 0 {
		e.lend()
	}
}

// markWritten has an entity count as written to, whatever a comparison shows. A recording is
// verified without its plugins, and must keep the same entities with its prediction as the client did.
func (e *Entity) markWritten() {
	e.lend()
	e.marked = e.lent
}

func (e *Entity) lend() {
	w := e.World
	if e.Simulated || e.lent || e.In() == nil {
		return
	}
	e.lent = true
	start := len(w.lentWords)
	w.lentWords = e.AppendSections(w.lentWords, Rewound)
	w.loans = append(w.loans, loan{e, w.lentWords[start:]})
}

// EachWritten visits the entities that a client does not simulate, and whose predicted sections its rules
// have changed since the last call. What they were before is good only during the visit.
func (gd *Guard) EachWritten(visit func(e *Entity, before []uint64)) {
	w := gd.world
	w.ECS.Flush()
	for _, l := range w.loans {
		marked := l.entity.marked
		l.entity.lent, l.entity.marked = false, false
		if l.entity.In() == nil {
			continue
		}
		w.compared = l.entity.AppendSections(w.compared[:0], Rewound)
		if marked || !slices.Equal(w.compared, l.before) {
			visit(l.entity, l.before)
		}
	}
	clear(w.loans)
	w.loans, w.lentWords = w.loans[:0], w.lentWords[:0]
}

// watchKey names a component that the running code has been given, and must not change.
type watchKey struct {
	entity    *Entity
	component *Component
}

type watch struct {
	watchKey
	before []uint64
}

// forbids says why the running code must not change an entity's component, or returns "".
func (c *Component) forbids(e *Entity) string {
	w := e.World
	if w.actor != game || w.running == "" {
		return ""
	}
	return c.Forbids(e, w.rule != 0)
}

// Forbids says why a rule, or else a handler, must not change an entity's component, or returns "".
func (c *Component) Forbids(e *Entity, inRule bool) string {
	w := e.World
	switch {
	case c.fixed && e.born != w.Step.Tick:
		return "it is sent once, and can be set only in the tick of the spawn"
	case c.Sharing == Interpolated && !c.fixed && w.Client && inRule && e.born != w.Step.Tick:
		return "a predicted rule cannot write what is only interpolated; declare it Predicted, or write it on the server alone"
	case c.Sharing == Private && w.Client && w.rule != 0 && e.born != w.Step.Tick: // a plugin may keep its own on a client
		return "a predicted rule cannot write what is the server's own; declare it Predicted, or write it on the server alone"
	}
	return ""
}

// Lend comes before a game is given a pointer to an entity's component.
func (c *Component) Lend(e *Entity) {
	w := e.World
	switch {
	case c.Sharing == Predicted:
		e.mayChange()
	case c.forbids(e) != "" && !w.isWatched[watchKey{e, c}]:
		w.isWatched[watchKey{e, c}] = true
		start := len(w.watchedWords)
		w.watchedWords = c.Codec.AppendWords(w.watchedWords, c.Value(e))
		w.watched = append(w.watched, watch{watchKey{e, c}, w.watchedWords[start:]})
	}
}

// MayAdd reports whether a game may give an entity the component, or take it away, and names the mistake if not.
func (c *Component) MayAdd(e *Entity) bool {
	if why := c.forbids(e); why != "" {
		e.World.Guard.Report(e.World.Guard.mistake(e, c.Name, why))
		return false
	}
	if c.Sharing == Predicted {
		e.mayChange()
	}
	return true
}

// checkWatched undoes and names each write that was forbidden.
func (gd *Guard) checkWatched() {
	w := gd.world
	for _, watched := range w.watched {
		e, c := watched.entity, watched.component
		value := c.Value(e)
		if !value.IsValid() {
			continue
		}
		w.compared = c.Codec.AppendWords(w.compared[:0], value)
		if slices.Equal(w.compared, watched.before) {
			continue
		}
		mistake := gd.mistake(e, c.Name, c.forbids(e))
		mistake.Difference = c.Differ(watched.before, w.compared)
		gd.Report(mistake)
		must(c.Codec.ReadWords(watched.before, value))
	}
	clear(w.watched)
	clear(w.isWatched)
	w.watched, w.watchedWords = w.watched[:0], w.watchedWords[:0]
}
