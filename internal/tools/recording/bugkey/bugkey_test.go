package bugkey

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/display"
)

var game = opaque.Open((*opaque.Of[world.Game])(rules.Game))

func options(t *testing.T, tools ...app.Tool) app.Options {
	start, err := game.Scenario("tour")
	if err != nil {
		t.Fatal(err)
	}
	return app.Options{
		Game: &display.Game{Rules: game, Zoom: 40, Controls: func(*display.Display) reflect.Value {
			return reflect.ValueOf(&rules.Input{Held: rules.Held{X: -rules.Full}})
		}},
		Session: session.Options{Scenario: start, Settings: settings.Default()}, Headless: true, FPS: 20, Limit: 4 * time.Second, Tools: tools,
	}
}

func TestAPanicWritesABundle(t *testing.T) {
	var (
		bundles [][]byte
		running *app.App
	)
	path := filepath.Join(t.TempDir(), "game.orec")
	tool := Tool(Options{Record: path, Save: func(_ string, data []byte) (string, error) {
		bundles = append(bundles, data)
		return "", nil
	}})
	defer func() {
		if cause := recover(); cause != "boom" || len(bundles) != 1 {
			t.Fatalf("the panic %v left %d bundles", cause, len(bundles))
		}
		running.Session.Close()
		r, err := replay.Read("bundle", bytes.NewReader(bundles[0]), int64(len(bundles[0])))
		if err != nil {
			t.Fatal(err)
		}
		if b := r.Bundle; !strings.HasPrefix(b.Panic, "boom") || !strings.Contains(b.Panic, "bugkey_test.go") || len(b.Chain) < 2 || b.At < 1.9 {
			t.Errorf("at %v in %v: %s", b.At, b.Chain, b.Panic)
		}
		whole, err := replay.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer whole.Close()
		if ticks, err := replay.Verify(t.Context(), r, game, nil); ticks < 100 || err != nil || whole.End() != r.End() {
			t.Errorf("%d ticks: %v; the file ends at %v, and the bundle at %v", ticks, err, whole.End(), r.End())
		}
	}()
	_, _ = app.Run(t.Context(), options(t, tool, app.Tool{Stepped: func(a *app.App) {
		if running = a; a.Client.World.Scene.Now >= 2*time.Second {
			panic("boom")
		}
	}}))
}

func TestJitterIsRecorded(t *testing.T) {
	worst := func(shiftChildren bool) (pixels float64) {
		path := filepath.Join(t.TempDir(), "game.orec")
		o := options(t, Tool(Options{Record: path}))
		o.Session.Settings.Anchor.ShiftChildren = shiftChildren
		if _, err := app.Run(t.Context(), o); err != nil {
			t.Fatal(err)
		}
		r, err := replay.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		for _, f := range r.Frames {
			pixels = max(pixels, float64(f.Shake)/1e6)
		}
		return pixels
	}
	if steady, shaky := worst(true), worst(false); steady == 0 || steady > 0.01 || shaky < 0.05 {
		t.Errorf("%v px with children shifted, and %v px without", steady, shaky)
	}
}

func TestABundleReplacesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	first, _ := SaveFile("bug.zip", []byte("first"))
	second, err := SaveFile("bug.zip", []byte("second"))
	if kept, _ := os.ReadFile(first); err != nil || string(kept) != "first" || filepath.Base(second) != "bug-2.zip" {
		t.Errorf("%s holds %q; the second is %s, %v", first, kept, second, err)
	}
}
