package world

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Mistake is something that a game's code did, and that the engine cannot honour.
type Mistake struct {
	Rule   string
	Entity string // such as "crate 12"; empty if there is none
	What   string // a component, or the call that was made
	Difference
	Why string
	// Uneven says that the rule gave two results, and not that a change was refused.
	Uneven bool
}

// Difference is the first field in which two values differ. It is zero if there is none.
type Difference struct {
	Field    string // as in "Held.X"; empty for a value that has no fields
	Was, Now string
}

// Of names the field within a part of an entity, as in "pawn.Held.X of pawn 3". The entity may be empty.
func (d Difference) Of(what, entity string) string {
	if d.Field != "" {
		what = strings.Replace(what+"."+d.Field, ".[", "[", 1)
	}
	if entity != "" {
		what += " of " + entity
	}
	return what
}

func (m Mistake) Error() string {
	verdict, values := "is refused", ", from "+m.Was+" to "+m.Now
	if m.Uneven {
		verdict, values = "gives different results from the same state", " is "+m.Was+" in one run and "+m.Now+" in the next"
	}
	if m.Was == m.Now {
		values = ""
	}
	return "the rule " + m.Rule + " " + verdict + ": " + m.Of(m.What, m.Entity) + values + ": " + m.Why
}

// repeats reports whether two mistakes are one, made again on another entity or with other values.
func (m Mistake) repeats(old Mistake) bool {
	return old.Rule == m.Rule && old.Why == m.Why && (old.What == m.What || m.Uneven)
}

// Board is where the worlds of one process post their mistakes, so that one that both sides make is told once.
type Board struct {
	mutex  sync.Mutex
	posted []Mistake
	taken  int
}

// post reports whether a mistake is new. On a nil board every one is.
func (b *Board) post(m Mistake) bool {
	if b == nil {
		return true
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if slices.ContainsFunc(b.posted, m.repeats) {
		return false
	}
	b.posted = append(b.posted, m)
	return true
}

// PostTo has a world post its mistakes on a board, beginning with those that it has made.
func (gd *Guard) PostTo(board *Board) {
	gd.world.board = board
	for _, m := range gd.world.Mistakes {
		board.post(m)
	}
}

// Posts reports whether the world has a board, as it does where a developer is watching.
func (gd *Guard) Posts() bool { return gd.world.board != nil }

// Take returns the mistakes that have been posted since the last call.
func (b *Board) Take() []Mistake {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	fresh := slices.Clip(b.posted[b.taken:])
	b.taken = len(b.posted)
	return fresh
}

// String names an entity for a developer.
func (e *Entity) String() string { return fmt.Sprintf("%s %d", e.Kind.Name, e.ID) }

func (gd *Guard) mistake(e *Entity, what, why string) Mistake {
	m := Mistake{Rule: cmp.Or(gd.world.running, "outside the tick"), What: what, Why: why}
	if e != nil {
		m.Entity = e.String()
	}
	return m
}

// refuse reports a mistake of the running code, and returns it.
func (gd *Guard) refuse(e *Entity, what, why string) error {
	m := gd.mistake(e, what, why)
	gd.Report(m)
	return m
}

// Report logs a mistake and adds it to Mistakes, unless the same rule has made it before.
func (gd *Guard) Report(m Mistake) {
	w := gd.world
	const most = 100
	if len(w.Mistakes) >= most || slices.ContainsFunc(w.Mistakes, m.repeats) {
		return
	}
	w.Mistakes = append(w.Mistakes, m)
	if w.board.post(m) {
		w.log.Warn(m.Error())
	}
}

// Differ returns the first field in which two of a section's values, given as words, differ.
func (s *Section) Differ(was, now []uint64) Difference { return differWords(s.Codec, was, now) }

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
