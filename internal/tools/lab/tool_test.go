package lab

import (
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/render"
)

// drive runs the real app without a window, and calls act before the lab in each drawn frame after loading.
func drive(t *testing.T, act func(a *app.App, lab *tool, drawn int) (done bool)) {
	t.Helper()
	lab, drawn := &tool{time: embeddedTime}, 0
	user := app.Tool{Update: func(a *app.App) {
		if !a.Client.Loading() {
			if drawn++; act(a, lab, drawn) {
				a.Quit()
			}
		}
	}}
	_, err := app.Run(t.Context(), app.Options{
		Headless: true, Tools: []app.Tool{user, lab.hooks()},
		Game: bare(), Session: sessionOf(parse(t, drift)),
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestKeysOpenSteerAndClose(t *testing.T) {
	keys := []ebiten.Key{ebiten.KeyK, ebiten.KeyF2, ebiten.KeyK, ebiten.KeyK, ebiten.KeyDigit2, ebiten.KeyC, ebiten.KeyF2}
	drive(t, func(a *app.App, lab *tool, drawn int) bool {
		switch drawn {
		case 2, len(keys) + 1:
			if lab.lab != nil || a.Display.Camera.Centred {
				t.Errorf("the lab is about in drawn frame %d, though closed", drawn)
			}
		case len(keys):
			l := lab.lab
			if metres, _ := l.Distance(); metres != 2e4 || l.sideBySide || l.panes[l.mode].mode != anchor.Float64 || l.camera.kind != free {
				t.Errorf("%v m out, with %+v and camera %d", metres, l.Choices, l.camera.kind)
			}
			if a.Kit.Covers(lab.area) {
				t.Error("a panel covers the panes")
			}
		}
		if drawn <= len(keys) {
			a.Input.Struck = append(a.Input.Struck, keys[drawn-1])
		}
		return drawn > len(keys)
	})
}

func TestEverySettingCanBeClicked(t *testing.T) {
	changed := map[string]bool{}
	drive(t, func(a *app.App, lab *tool, drawn int) bool {
		if drawn == 1 {
			a.Input.Struck = append(a.Input.Struck, ebiten.KeyF2)
			return false
		}
		for _, change := range a.Client.Settings().Changes(settings.Default()) {
			key, _, _ := strings.Cut(change, "=")
			changed[key] = true
		}
		y := 150 + 6*float64(drawn) // down the right edge of the page
		lab.lab.tab, a.Input.Cursor, a.Input.Click = tuneTab, render.Point{a.Kit.Screen().W - 28, y}, true
		return y > 540
	})
	for _, option := range settings.Options() {
		if (strings.HasPrefix(option.Key, "anchor.") || strings.HasPrefix(option.Key, "prediction.")) && !changed[option.Key] {
			t.Errorf("no click changed %s", option.Key)
		}
	}
}
