//go:build js

package browser

import (
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/ui"
)

// drawn takes over from the page once the server has answered, and joins again after a drop that the player did not see.
func (t *tab) drawn(a *app.App, _ *ebiten.Image) {
	now := time.Now()
	if t.playing && now.Sub(t.drawnAt) > awayAfter {
		t.backAt = now
	}
	t.drawnAt = now
	switch failure := a.Failure(); {
	case failure != nil && !t.playing:
		t.page.Call("fail", failure.Error())
		a.Quit()
	case failure != nil && now.Sub(t.backAt) < rejoinWithin && !wire.EndedWith(failure, wire.Kicked, wire.Banned, wire.Replaced):
		t.backAt = time.Time{}
		a.Resume()
	case !t.playing && a.Client != nil && a.Client.Welcome != nil:
		t.playing = true
		t.page.Call("uncover")
		if t.warning != nil {
			a.Warn(ui.Sentence("left out of "+t.warning.Error()) + " The menu's Settings can reset them.")
		}
	}
	t.announce(a.Failure())
}

func (t *tab) announce(failure error) {
	var text string
	if failure != nil {
		text = ui.Sentence(failure.Error())
	}
	if text != t.announced {
		t.announced = text
		t.page.Call("announce", text)
	}
}

// watchVisibility returns a function that reports whether the tab has been hidden since its last call.
func watchVisibility() (hidden func() bool) {
	document, changed := js.Global().Get("document"), false
	document.Call("addEventListener", "visibilitychange", js.FuncOf(func(js.Value, []js.Value) any {
		changed = true
		return nil
	}))
	return func() bool {
		was := changed || document.Get("hidden").Bool()
		changed = false
		return was
	}
}
