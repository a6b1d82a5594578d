package systems

import (
	"fmt"
	"slices"
	"time"
)

// Info describes a system or a stage. Its slices are shared: do not change them.
type Info struct {
	Name        string
	Description string
	Phase       Phase  // DrawnFrame for a stage
	Owner       string // the name of its scope; empty for the host's own
	Enabled     bool
	Predicted   bool
	Replaces    string   // the system that it stands in for
	ReplacedBy  []string // the systems that stand in for it
	DisabledBy  []string // the scopes that hold it off
	Runs        uint64   // replays are not counted
	Mean        time.Duration
	Recent      time.Duration // a moving mean over about the last 32 runs
}

type timing struct {
	runs          uint64
	total, recent time.Duration
}

func (t *timing) add(d time.Duration) {
	t.runs++
	t.total += d
	t.recent += (d - t.recent) / time.Duration(min(t.runs, 32))
}

func (t *timing) fill(info Info) Info {
	if t.runs > 0 {
		info.Runs = t.runs
		info.Mean = t.total / time.Duration(t.runs)
		info.Recent = t.recent
	}
	return info
}

// AppendInfo appends every system in running order, then every stage.
func (r *Registry) AppendInfo(dst []Info) []Info {
	r.settle()
	for i := range r.running {
		dst = append(dst, r.running[i].entry.timing.fill(r.running[i].info))
	}
	for _, s := range r.stages {
		dst = append(dst, s.timing.fill(Info{Name: s.name, Description: s.description, Phase: DrawnFrame, Enabled: true}))
	}
	return dst
}

func (r *Registry) describe(e *entry) Info {
	info := Info{
		Name: e.name(), Description: e.system.Description, Phase: e.system.Phase,
		Owner: e.owner.name, Predicted: e.system.Predicted,
	}
	if e.replaces != nil {
		info.Replaces = e.replaces.name()
	}
	for _, o := range r.entries {
		if o.replaces == e && !o.owner.waiting() {
			info.ReplacedBy = append(info.ReplacedBy, o.name())
		}
	}
	on := !e.off
	for _, s := range e.switches {
		switch {
		case s.scope.waiting():
		case s.on:
			on = true
		default:
			info.DisabledBy = append(info.DisabledBy, s.scope.name)
		}
	}
	info.Enabled = on && !e.owner.waiting() && len(info.ReplacedBy)+len(info.DisabledBy) == 0
	return info
}

// Stage is work that is timed and listed like a system but belongs to no tick, such as drawing. It has
// no switch, and no system can be placed by it.
type Stage struct {
	name, description string
	stopwatch         func() time.Duration
	timing            timing
}

// AddStage lists a stage after those added before. It panics if the name is taken.
func (r *Registry) AddStage(name, description string) *Stage {
	if r.find(name) != nil || r.hasStage(name) {
		panic(fmt.Sprintf("systems: add stage %q: %v", name, ErrNameTaken))
	}
	s := &Stage{name: name, description: description, stopwatch: r.options.Stopwatch}
	r.stages = append(r.stages, s)
	return s
}

func (r *Registry) hasStage(name string) bool {
	return slices.ContainsFunc(r.stages, func(s *Stage) bool { return s.name == name })
}

// Run does the stage's work once, and times it.
func (s *Stage) Run(work func()) {
	start := s.stopwatch()
	work()
	s.Count(s.stopwatch() - start)
}

// Count adds a run that the caller has timed, for work that is done in parts.
func (s *Stage) Count(took time.Duration) { s.timing.add(took) }
