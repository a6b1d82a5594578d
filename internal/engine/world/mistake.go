package world

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Mistake is something that a game's code did, and that the engine cannot honour.
type Mistake struct {
	Rule   string
	Entity string // such as "crate 12"; empty if there is none
	What   string // a component, or the call that was made
	Difference
	Why string
}

// Difference is the first field in which two values differ. It is zero if there is none.
type Difference struct {
	Field    string // as in "Held.X"; empty for a value that has no fields
	Was, Now string
}

func (m Mistake) Error() string {
	text := "the rule " + m.Rule + " is refused: " + m.What
	if m.Field != "" {
		text += "." + m.Field
	}
	if m.Entity != "" {
		text += " of " + m.Entity
	}
	if m.Was != m.Now {
		text += ", from " + m.Was + " to " + m.Now
	}
	return strings.ReplaceAll(text, ".[", "[") + ": " + m.Why
}

// String names an entity for a developer.
func (e *Entity) String() string { return fmt.Sprintf("%s %d", e.Kind.Name, e.ID) }

func (w *World) mistake(e *Entity, what, why string) Mistake {
	m := Mistake{Rule: cmp.Or(w.running, "outside the tick"), What: what, Why: why}
	if e != nil {
		m.Entity = e.String()
	}
	return m
}

// refuse reports a mistake of the running code, and returns it.
func (w *World) refuse(e *Entity, what, why string) error {
	m := w.mistake(e, what, why)
	w.Report(m)
	return m
}

// Report logs a mistake and adds it to Mistakes, unless the same rule has made it before.
func (w *World) Report(m Mistake) {
	const most = 100
	repeats := func(old Mistake) bool { return old.Rule == m.Rule && old.What == m.What && old.Why == m.Why }
	if len(w.Mistakes) < most && !slices.ContainsFunc(w.Mistakes, repeats) {
		w.Mistakes = append(w.Mistakes, m)
		w.log.Warn(m.Error())
	}
}

// Differ returns the first field in which two of a section's values, given as words, differ.
func (s *Section) Differ(was, now []uint64) Difference {
	a, errA := s.Read(was)
	b, errB := s.Read(now)
	if errA != nil || errB != nil {
		return Difference{}
	}
	difference, _ := differ("", a.Elem(), b.Elem())
	difference.Field = strings.TrimPrefix(difference.Field, ".")
	return difference
}

func differ(path string, a, b reflect.Value) (Difference, bool) {
	switch kind := a.Kind(); {
	case kind == reflect.Struct:
		for i := range a.NumField() {
			if field := a.Type().Field(i); field.IsExported() {
				if d, found := differ(path+"."+field.Name, a.Field(i), b.Field(i)); found {
					return d, true
				}
			}
		}
		return Difference{}, false
	case (kind == reflect.Array || kind == reflect.Slice) && a.Len() == b.Len():
		for i := range a.Len() {
			if d, found := differ(fmt.Sprintf("%s[%d]", path, i), a.Index(i), b.Index(i)); found {
				return d, true
			}
		}
		return Difference{}, false
	case kind == reflect.Pointer && !a.IsNil() && !b.IsNil():
		return differ(path, a.Elem(), b.Elem())
	}
	was, now := fmt.Sprint(a), fmt.Sprint(b)
	return Difference{path, fmt.Sprintf("%.60s", was), fmt.Sprintf("%.60s", now)}, was != now
}
