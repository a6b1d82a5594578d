// Package stored tests that what users stored with a release still opens, whole.
//
// Each sample was made by a release's own programs. Beside it is a file named .seen, in which that release
// described the world that it found there, without what a game works out afresh. Neither is ever renewed.
package stored

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/world"
)

// Description is a world, in a form that becomes JSON. Values are of the game's own types.
type Description struct {
	Globals  map[string]any
	Entities map[world.ID]map[string]any
}

// Describe lists all that a server's world holds, or what a client's shows.
func Describe(w *world.World) Description {
	d := Description{Globals: map[string]any{}, Entities: map[world.ID]map[string]any{}}
	for i, global := range w.Game.Globals {
		d.Globals[global.Name] = w.Globals[i].Interface()
	}
	for e := range w.All() {
		if !e.Visible() {
			continue
		}
		in, motion := placeOf(e)
		entity := map[string]any{"Name": e.Name, "Kind": e.Kind.Name, "In": w.FrameID(in), "State": motion, "Driver": e.Driver}
		if !w.Client {
			entity["Data"] = e.Data.Interface()
			entity["Joints"] = e.Joints
		}
		for _, c := range w.Game.Components {
			if value := c.Value(e); value.IsValid() {
				entity["component "+c.Name] = value.Interface()
			}
		}
		d.Entities[e.ID] = entity
	}
	return d
}

func placeOf(e *world.Entity) (*frames.Frame, frames.State) {
	if e.Replica != nil {
		return e.Replica.In, e.Replica.State
	}
	return e.In(), e.State()
}

// Expect checks that a world has the entities that a .seen file lists, and every value in it, to within a tolerance.
// Fields that the game has gained since do not count.
func Expect(t *testing.T, w *world.World, seenFile string, tolerance float64) {
	t.Helper()
	now := Describe(w)
	seenText, err := os.ReadFile(seenFile)
	check(t, err)
	nowText, err := json.Marshal(now)
	check(t, err)
	var then Description
	var want, got any
	check(t, json.Unmarshal(seenText, &then))
	check(t, json.Unmarshal(seenText, &want))
	check(t, json.Unmarshal(nowText, &got))
	if len(now.Entities) != len(then.Entities) {
		t.Errorf("%s: there are %d entities, and were %d", seenFile, len(now.Entities), len(then.Entities))
	}
	dropViews(w.Game, want)
	compare(t, seenFile+": ", want, got, tolerance)
}

// dropViews takes out of a description the components that have since become views, and so are no longer stored.
func dropViews(game *world.Game, description any) {
	fields, _ := description.(map[string]any)
	for key, value := range fields {
		name, isComponent := strings.CutPrefix(key, "component ")
		if isComponent && game.FindView(name) != nil {
			delete(fields, key)
		}
		dropViews(game, value)
	}
}

func compare(t *testing.T, path string, want, got any, tolerance float64) {
	t.Helper()
	var same bool
	switch want := want.(type) {
	case map[string]any:
		var fields map[string]any
		fields, same = got.(map[string]any)
		for name := range want {
			if same {
				compare(t, path+"."+name, want[name], fields[name], tolerance)
			}
		}
	case []any:
		list, _ := got.([]any)
		same = len(list) == len(want)
		for i := 0; same && i < len(want); i++ {
			compare(t, fmt.Sprintf("%s[%d]", path, i), want[i], list[i], tolerance)
		}
	case float64:
		number, isNumber := got.(float64)
		same = isNumber && math.Abs(number-want) <= tolerance
	case nil:
		list, isList := got.([]any)
		same = got == nil || isList && len(list) == 0
	default:
		same = want == got
	}
	if !same {
		t.Errorf("%s was %v, and is %v", path, want, got)
	}
}

// Copy returns a copy of a sample folder, which a test may change.
func Copy(t *testing.T, folder string) string {
	t.Helper()
	copied := t.TempDir()
	check(t, os.CopyFS(copied, os.DirFS(folder)))
	return copied
}

// Resume returns a server that has the world of a state folder, and has not yet run a tick.
func Resume(t *testing.T, game *world.Game, scenario, folder string) *server.Server {
	t.Helper()
	opened, err := state.Open(Copy(t, folder))
	check(t, err)
	defer opened.Close()
	stopped := func() time.Duration { return 0 }
	options := server.Options{Game: game, Settings: settings.Default(), Lasting: true, Clock: stopped, Stopwatch: stopped}
	_, options.Saved, err = opened.ReadWorld()
	check(t, err)
	options.Scenario, err = game.Scenario(scenario)
	check(t, err)
	s, err := server.New(options)
	check(t, err)
	t.Cleanup(func() { s.Close("") })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
