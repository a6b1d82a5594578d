//go:build !js

package app

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/textfile"
)

func TestWatcherFollowsEveryKindOfSave(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	path := filepath.Join(t.TempDir(), "world.toml")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(path, text string) { must(os.WriteFile(path, []byte(text), 0o600)) }
	write(path, "name = 'first'")
	w, err := watch(opaque.Open((*opaque.Of[world.Game])(rules.Game)), path)
	must(err)
	defer func() { must(w.Close()) }()

	// On a stalled machine a half-finished save may be delivered first.
	await := func(what string, wanted func(*world.Scenario, error) bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !wanted(w.Poll()); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("never saw %s", what)
			}
		}
	}
	awaitName := func(name string) {
		t.Helper()
		await(name, func(s *world.Scenario, _ error) bool { return s != nil && s.Name == name })
	}

	write(path, "name = 'in place'")
	awaitName("in place")

	write(path+".new", "name = 'renamed over'")
	must(os.Rename(path+".new", path))
	awaitName("renamed over")

	write(path, "\nnaem = 'slip'")
	await("the fault", func(s *world.Scenario, err error) bool {
		fault, ok := errors.AsType[*textfile.Error](err)
		return s == nil && ok && fault.Line == 2
	})

	must(os.Rename(path, path+"~"))
	write(path, "name = 'moved aside'")
	awaitName("moved aside")

	write(path+".other", "name = 'another file'")
	time.Sleep(2 * quietTime)
	if s, err := w.Poll(); s != nil || err != nil {
		t.Errorf("with nothing saved, Poll = %v, %v", s, err)
	}
}
