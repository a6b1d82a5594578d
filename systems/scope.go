package systems

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Scope owns changes to a [Registry], which end when it is closed. Each plugin has one.
type Scope struct {
	registry    *Registry
	name        string
	predecessor *Scope
	closed      bool
}

// NewScope returns a scope whose systems get the prefix "name:".
func (r *Registry) NewScope(name string) *Scope { return &Scope{registry: r, name: name} }

// Successor returns the scope that will take over from s. A system that it registers under one of the names
// of s is called "name#2". Nothing that the successor does has any effect until s is closed: its systems
// then take the names, positions and timings of the ones they follow.
func (s *Scope) Successor() *Scope {
	return &Scope{registry: s.registry, name: s.name, predecessor: s}
}

func (s *Scope) waiting() bool { return s.predecessor != nil && !s.predecessor.closed }

// Add registers a system at the end of its phase.
func (s *Scope) Add(system System) (Handle, error) { return s.Insert(Place{}, system) }

// MustAdd is [Scope.Add] for systems fixed at compile time: it panics on an error.
func (s *Scope) MustAdd(system System) Handle {
	h, err := s.Add(system)
	if err != nil {
		panic("systems: " + err.Error())
	}
	return h
}

// Insert registers a system at a place. The handle is usable at once, even from inside a tick.
func (s *Scope) Insert(place Place, system System) (Handle, error) {
	if s.name != "" {
		system.Name = s.name + ":" + strings.TrimPrefix(system.Name, s.name+":")
	}
	e := &entry{system: system, place: place, owner: s}
	if err := s.insert(e); err != nil {
		return Handle{}, fmt.Errorf("add system %q: %w", system.Name, err)
	}
	return Handle{e}, nil
}

func (s *Scope) insert(e *entry) error {
	if err := s.check(e); err != nil {
		return err
	}
	r := s.registry
	if holder := r.find(e.name()); holder != nil && holder.owner == s.predecessor {
		e.predecessor = holder
	}
	if r.find(e.name()) != nil || r.hasStage(e.name()) {
		return ErrNameTaken
	}
	var target *entry
	if e.place.Relation != AtEnd {
		target = s.find(e.place.Target)
		if target == nil {
			return fmt.Errorf("%w %q", ErrUnknownSystem, e.place.Target)
		}
		e.system.Phase = target.system.Phase
		if e.place.Relation == Replacing {
			e.replaces = target
			e.system.Predicted = e.system.Predicted || target.system.Predicted
		}
	}
	r.entries = slices.Insert(r.entries, r.indexFor(e, target), e)
	r.stale = true
	return nil
}

func (s *Scope) check(e *entry) error {
	switch name, phase := e.system.Name, e.system.Phase; {
	case s.closed:
		return errors.New("its scope is closed")
	case name == "" || strings.HasSuffix(name, ":"):
		return errors.New("it has no name")
	case strings.ContainsAny(name, "# \t\n"):
		return errors.New("a name holds no '#' and no spaces")
	case e.system.Run == nil:
		return errors.New("it has no Run function")
	case e.place.Relation > Replacing:
		return fmt.Errorf("there is no relation %d", e.place.Relation)
	case e.place.Relation == AtEnd && (phase < NetworkReceive || phase > AsyncIntegration):
		return fmt.Errorf("%v is not a phase of the tick", phase)
	}
	return nil
}

// find looks a name up as it will stand once the scope's predecessor has gone.
func (s *Scope) find(name string) *entry {
	e := s.registry.find(name)
	if e != nil && e.owner == s.predecessor {
		return s.registry.find(name + "#2")
	}
	return e
}

// SetEnabled switches the system with that full name, and reports whether it exists.
//
// A system runs when nothing replaces it and no plugin's scope holds it off. A plugin's scope can also
// switch on what the host switched off, until it is closed or the host switches again.
func (s *Scope) SetEnabled(name string, on bool) bool {
	e := s.find(name)
	if e == nil || s.closed {
		return e != nil
	}
	if s == s.registry.Scope {
		e.off = !on
		e.switches = slices.DeleteFunc(e.switches, func(w scopeSwitch) bool { return w.on })
	} else {
		e.dropSwitch(s)
		e.switches = append(e.switches, scopeSwitch{s, on})
	}
	s.registry.stale = true
	return true
}

// Close disposes of the scope's systems and ends its switches.
func (s *Scope) Close() {
	s.closed, s.predecessor = true, nil
	r := s.registry
	for _, e := range slices.Clone(r.entries) {
		e.dropSwitch(s)
		if e.owner == s {
			r.remove(e)
		}
	}
	r.stale = true
}
