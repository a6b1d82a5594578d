package systems

import (
	"slices"
	"time"
)

// Options configure a [Registry]. The zero value runs 60 ticks a second, untimed.
type Options struct {
	Delta     float64              // seconds a tick
	Stopwatch func() time.Duration // time since any fixed moment
	PhaseEnd  func(Phase)          // called after each phase of Run, empty ones included, and never in a replay
}

// Registry holds every system in running order. Its embedded [Scope] is the host's own: it adds no prefix
// to names, and its switches last.
type Registry struct {
	*Scope

	options Options
	entries []*entry // every change lands here at once, so that errors are immediate
	running []slot   // entries as they stood when the last tick ended
	stages  []*Stage
	stale   bool
	ticking bool
	current *entry
	later   []func()

	replayPhaseEnd func(Phase)
}

// slot freezes what a tick and the listing may see of an entry.
type slot struct {
	entry *entry
	info  Info
}

// NewRegistry returns an empty registry.
func NewRegistry(options Options) *Registry {
	if options.Delta == 0 {
		options.Delta = 1.0 / 60
	}
	if options.Stopwatch == nil {
		options.Stopwatch = func() time.Duration { return 0 }
	}
	if options.PhaseEnd == nil {
		options.PhaseEnd = func(Phase) {}
	}
	r := &Registry{options: options}
	r.Scope = &Scope{registry: r}
	return r
}

// SetDelta changes the seconds that each later tick takes.
func (r *Registry) SetDelta(seconds float64) { r.options.Delta = seconds }

// Run runs one whole tick. Changes to the registry that its systems ask for take effect when it is over.
func (r *Registry) Run(tick uint64) {
	if r.ticking {
		panic("systems: Run called from inside a tick")
	}
	r.settle()
	r.ticking = true
	defer r.endTick()

	step := Step{Tick: tick, Delta: r.options.Delta}
	next := 0
	for phase := NetworkReceive; phase <= AsyncIntegration; phase++ {
		for ; next < len(r.running) && r.running[next].info.Phase == phase; next++ {
			if s := &r.running[next]; s.info.Enabled {
				r.current = s.entry
				start := r.options.Stopwatch()
				s.entry.system.Run(step)
				s.entry.timing.add(r.options.Stopwatch() - start)
			}
		}
		r.current = nil
		r.options.PhaseEnd(phase)
	}
}

// Replay runs the enabled, predicted systems again, in order. A running system may call it, and is then
// left out. The time goes to that system's account, and the runs are not counted.
func (r *Registry) Replay(tick uint64) {
	if !r.ticking {
		r.settle()
		r.ticking = true
		defer r.endTick()
	}
	step := Step{Tick: tick, Delta: r.options.Delta, Replaying: true}
	ran := false
	for i := range r.running {
		s := &r.running[i]
		if s.info.Enabled && s.info.Predicted && s.entry != r.current {
			s.entry.system.Run(step)
			ran = true
		}
		if ran && (i+1 == len(r.running) || r.running[i+1].info.Phase != s.info.Phase) {
			ran = false
			if r.replayPhaseEnd != nil {
				r.replayPhaseEnd(s.info.Phase)
			}
		}
	}
}

// OnReplayPhaseEnd has fn called after each phase of a Replay in which a system ran, so that
// deferred changes take effect where they did in the tick's first run.
func (r *Registry) OnReplayPhaseEnd(fn func(Phase)) { r.replayPhaseEnd = fn }

// BetweenTicks does work as soon as the running tick is over, or at once if none is running.
func (r *Registry) BetweenTicks(work func()) {
	if r.ticking {
		r.later = append(r.later, work)
	} else {
		work()
	}
}

func (r *Registry) endTick() {
	later := r.later
	r.ticking, r.current, r.later = false, nil, nil
	for _, work := range later {
		work()
	}
}

// settle makes the changes asked for so far visible, unless a tick is running.
func (r *Registry) settle() {
	if !r.stale || r.ticking {
		return
	}
	r.stale = false
	r.running = make([]slot, len(r.entries))
	for i, e := range r.entries {
		r.running[i] = slot{e, r.describe(e)}
	}
}

func (r *Registry) find(name string) *entry {
	if i := slices.IndexFunc(r.entries, func(e *entry) bool { return e.name() == name }); i >= 0 {
		return r.entries[i]
	}
	return nil
}

// indexFor returns where a new entry goes in the running order.
func (r *Registry) indexFor(e, target *entry) int {
	if old := e.predecessor; old != nil && old.place == e.place && old.system.Phase == e.system.Phase {
		return slices.Index(r.entries, old) + 1
	}
	if target == nil {
		if i := slices.IndexFunc(r.entries, func(o *entry) bool { return o.system.Phase > e.system.Phase }); i >= 0 {
			return i
		}
		return len(r.entries)
	}
	at := slices.Index(r.entries, target)
	switch e.place.Relation {
	case Preceding:
		return at
	case Following:
		for i, o := range r.entries {
			if i > at && o.system.Phase == target.system.Phase && o.standsInFor(target) {
				at = i
			}
		}
	case AtEnd, Replacing:
	}
	return at + 1
}

func (r *Registry) remove(e *entry) {
	r.entries = slices.DeleteFunc(r.entries, func(o *entry) bool { return o == e })
	for _, o := range r.entries {
		if o.predecessor == e {
			o.inherit(e)
			for _, holder := range r.entries {
				if holder.replaces == e {
					holder.replaces = o
				}
			}
		}
	}
	r.stale = true
}
