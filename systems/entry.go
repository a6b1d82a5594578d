package systems

import "slices"

// entry is a registered system.
type entry struct {
	system      System
	place       Place
	owner       *Scope
	replaces    *entry
	predecessor *entry // still holds the name that this entry will take
	off         bool   // the host's own switch
	switches    []scopeSwitch
	timing      timing
}

// scopeSwitch is one plugin's wish for a system.
type scopeSwitch struct {
	scope *Scope
	on    bool
}

func (e *entry) name() string {
	if e.predecessor != nil {
		return e.system.Name + "#2"
	}
	return e.system.Name
}

func (e *entry) standsInFor(target *entry) bool {
	for o := e.replaces; o != nil; o = o.replaces {
		if o == target {
			return true
		}
	}
	return false
}

func (e *entry) dropSwitch(scope *Scope) {
	e.switches = slices.DeleteFunc(e.switches, func(s scopeSwitch) bool { return s.scope == scope })
}

// inherit takes over the name, and what others had asked of its former holder.
func (e *entry) inherit(old *entry) {
	e.predecessor = nil
	e.off, e.timing = old.off, old.timing
	for _, s := range old.switches {
		if s.scope != old.owner {
			e.switches = append(e.switches, s)
		}
	}
}

// Handle is a registered system.
type Handle struct{ entry *entry }

// Name returns the system's effective name: with its scope's prefix, and with "#2" while a predecessor
// still holds that name.
func (h Handle) Name() string { return h.entry.name() }

// Dispose removes the system and brings back what it replaced. A second call does nothing.
func (h Handle) Dispose() { h.entry.owner.registry.remove(h.entry) }
