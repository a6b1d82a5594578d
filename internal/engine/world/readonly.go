package world

import (
	"reflect"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/engine/codec"
)

// A rule is handed pointers to a kind's data and to globals, since copying them would be slow. A write through one is
// found by comparing when the rule ends. That must cost little, so only some are compared: a rule that is wrong is
// wrong for the first few entities too, and in most ticks.

const (
	// maxViews is how many values are compared for one run of a rule.
	maxViews = 6
	// A type that has had a value of over largeView words is compared only once in largeViewTicks.
	largeView      = 64
	largeViewTicks = 16
)

// views are the values that the running rule has been given to read.
type views struct {
	list  []view
	words []uint64
	large map[*Declaration]bool
}

type view struct {
	declared *Declaration
	entity   *Entity // nil for a global
	pointer  reflect.Value
	before   []uint64
}

// ViewData comes before a game is given a pointer to an entity's data.
func (e *Entity) ViewData() {
	if w := e.World; w.rule != 0 && len(w.views.list) < maxViews {
		w.Guard.view(&e.Kind.Declaration, e, e.Data)
	}
}

// ViewGlobal comes before a game is given a pointer to a global. The server may write through it.
func (gd *Guard) ViewGlobal(global *Declaration) {
	w := gd.world
	if w.Client && w.rule != 0 && len(w.views.list) < maxViews {
		gd.view(global, nil, w.Globals[global.Index])
	}
}

func (gd *Guard) view(declared *Declaration, e *Entity, pointer reflect.Value) {
	w := gd.world
	v := &w.views
	if w.actor != game || v.large[declared] && w.Step.Tick%largeViewTicks != 0 {
		return
	}
	if slices.ContainsFunc(v.list, func(old view) bool { return old.declared == declared && old.entity == e }) {
		return
	}
	start := len(v.words)
	v.words = declared.Codec.AppendWords(v.words, pointer)
	v.list = append(v.list, view{declared, e, pointer, v.words[start:]})
	if len(v.words)-start > largeView {
		if v.large == nil {
			v.large = map[*Declaration]bool{}
		}
		v.large[declared] = true
	}
}

// checkViews undoes and names each write to one.
func (gd *Guard) checkViews() {
	w := gd.world
	for _, v := range w.views.list {
		reader := v.declared.Codec
		w.compared = reader.AppendWords(w.compared[:0], v.pointer)
		if slices.Equal(w.compared, v.before) {
			continue
		}
		mistake := gd.mistake(v.entity, "data", "an entity's data is only to be read; give it other data with Kind.Rebuild")
		if v.entity == nil {
			mistake = gd.mistake(nil, v.declared.Name, "a client cannot change a global; write it on the server alone")
		}
		mistake.Difference = differWords(reader, v.before, w.compared)
		gd.Report(mistake)
		must(reader.ReadWords(v.before, v.pointer))
	}
	clear(w.views.list)
	w.views.list, w.views.words = w.views.list[:0], w.views.words[:0]
}

// differWords returns the first field in which two values of a type differ.
func differWords(reader *codec.Codec, was, now []uint64) Difference {
	a, b := reflect.New(reader.Type), reflect.New(reader.Type)
	if reader.ReadWords(was, a) != nil || reader.ReadWords(now, b) != nil {
		return Difference{}
	}
	difference, _ := differ("", a.Elem(), b.Elem())
	difference.Field = strings.TrimPrefix(difference.Field, ".")
	return difference
}
