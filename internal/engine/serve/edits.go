package serve

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/world"
)

func sumOf(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// givenBy describes a world that has not yet run.
func givenBy(w *world.World) state.Given {
	given := state.Given{Globals: map[string]string{}}
	for i, global := range w.Game.Globals {
		given.Globals[global.Name] = sumOf(global.Codec.Append(nil, w.Globals[i]))
	}
	var ids, things []byte
	for e := range w.All() {
		ids = fmt.Appendf(ids, "%d %s %q\n", e.ID, e.Kind.Name, e.Name)
		things = e.Kind.Codec.Append(fmt.Append(things, e.State()), e.Data)
	}
	given.IDs, given.Things = sumOf(ids), sumOf(things)
	return given
}

// takeEdits gives a saved world what it safely can of a new one from the edited scenario. That is each global that play
// has not changed, such as a mission's texts, as long as the ids in it and the indices into it mean what they did.
// It returns what the world has now been given, and what it has taken and left.
func takeEdits(saved *server.Saved, was state.Given, fresh *world.World) (given state.Given, taken, left []string) {
	now := givenBy(fresh)
	switch {
	case was.IDs == "":
		return was, nil, []string{"all of it, since the save does not say what the scenario gave it"}
	case now.IDs != was.IDs:
		return was, nil, []string{"all of it, since it adds, removes, renames or reorders entities"}
	case now.Things != was.Things:
		left = append(left, "the changes to entities, which stay as play has left them")
	}
	given = was
	given.Globals = maps.Clone(was.Globals)
	for _, global := range fresh.Game.Globals {
		if now.Globals[global.Name] == was.Globals[global.Name] {
			continue
		}
		stored := storedGlobal(&saved.World, global)
		value := fresh.Globals[global.Index]
		old := reflect.New(global.Codec.Type)
		switch {
		case stored == nil || sumOf(stored.Data) != was.Globals[global.Name] || global.Codec.Read(stored.Data, old) != nil:
			left = append(left, fmt.Sprintf("the %s, which play or a new build has changed", global))
		case !sameLengths(old, value):
			left = append(left, fmt.Sprintf("the %s, in which a list has grown or shrunk", global))
		default:
			stored.Data = global.Codec.Append(nil, value)
			given.Globals[global.Name] = now.Globals[global.Name]
			taken = append(taken, "the "+global.String())
		}
	}
	return given, taken, left
}

// storedGlobal returns a global of a save, or nil unless that has it in today's layout.
func storedGlobal(saved *world.Saved, global *world.Declaration) *world.SavedGlobal {
	layouts := slices.DeleteFunc(slices.Clone(saved.Layouts), func(l world.Layout) bool { return l.Sort != world.SortGlobal })
	schema, _ := json.Marshal(&global.Codec.Schema) // nothing in it can fail
	index := slices.Index(layouts, world.Layout{Sort: world.SortGlobal, Name: global.Name, Schema: string(schema)})
	at := slices.IndexFunc(saved.Globals, func(g world.SavedGlobal) bool { return g.Index == index })
	if index < 0 || at < 0 {
		return nil
	}
	return &saved.Globals[at]
}

// sameLengths reports whether each list in one value is as long as its like in another. Texts and bytes do not count.
func sameLengths(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer:
		return a.IsNil() || b.IsNil() || sameLengths(a.Elem(), b.Elem())
	case reflect.Map:
		return a.Len() == b.Len()
	case reflect.Slice, reflect.Array:
		if a.Type().Elem().Kind() == reflect.Uint8 {
			return true
		}
		same := a.Len() == b.Len()
		for i := 0; same && i < a.Len(); i++ {
			same = sameLengths(a.Index(i), b.Index(i))
		}
		return same
	case reflect.Struct:
		same := true
		for i := 0; same && i < a.NumField(); i++ {
			same = a.Type().Field(i).Tag.Get("sim") == "-" || sameLengths(a.Field(i), b.Field(i))
		}
		return same
	default:
		return true
	}
}

// groundFits says why a resumed world cannot stand on the ground that a changed scenario streams, as that gave it to a new world.
func groundFits(resumed, fresh *world.World) error {
	for _, source := range fresh.Sources {
		now := fresh.Entity(source.Frame)
		if now == nil { // the root
			continue
		}
		was := resumed.Entity(source.Frame)
		if was == nil || was.Kind != now.Kind || was.Name != now.Name {
			return fmt.Errorf("the scenario has changed, and the saved world does not have its %s %q in the same place among its frames", now.Kind.Name, now.Name)
		}
		if !slices.Equal(was.Kind.Codec.Append(nil, was.Data), now.Kind.Codec.Append(nil, now.Data)) {
			return fmt.Errorf("the scenario has changed the %s %q, on whose ground the saved world stands: undo that edit to go on", now.Kind.Name, now.Name)
		}
	}
	return nil
}
