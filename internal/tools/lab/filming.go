package lab

import (
	"cmp"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/clip"
	"github.com/orrery/orrery/internal/tools/ui"
)

const gifAction = "save_gif"

// filming keeps the last seconds of the lab or of a replay, to save as a GIF.
type filming struct {
	film    clip.Film
	shownAt time.Duration // the client's time in the last picture
	wanted  bool
	encoded chan encoded // nil unless one is being made
}

type encoded struct {
	data []byte
	err  error
}

// drawn films only while time moves, so that a shake can be paused first and saved afterwards.
func (f *filming) drawn(a *app.App, screen *ebiten.Image, rolling bool) {
	select {
	case made := <-f.encoded:
		f.save(a, made)
	default:
	}
	wanted := f.wanted && f.encoded == nil
	f.wanted = false
	if !rolling || screen == nil {
		f.film.Clear()
		if wanted {
			a.Toast("Open the lab with " + a.Input.Label(openAction) + " first: it keeps the last seconds.")
		}
		return
	}
	if now := a.Client.Plan().Now; now != f.shownAt || wanted {
		f.shownAt = now
		f.film.Add(screen, min(a.Elapsed, time.Second/4))
	}
	if !wanted {
		return
	}
	stills, done := f.film.Read(), make(chan encoded, 1)
	f.encoded = done
	a.Display.Toasts.Replace(gifAction, "Making a GIF…", false)
	go func() {
		data, err := clip.Encode(stills)
		done <- encoded{data, err}
	}()
}

func (f *filming) save(a *app.App, made encoded) {
	f.encoded = nil
	var where string
	if made.err == nil {
		name := strings.ToLower(cmp.Or(a.Game.Rules.Name, "clip")) + time.Now().Format("-20060102-150405.gif")
		where, made.err = a.Save(name, made.data)
	}
	if made.err != nil {
		a.Display.Toasts.Replace(gifAction, "The GIF was not saved. "+ui.Sentence(made.err.Error()), true)
		return
	}
	a.Display.Toasts.Replace(gifAction, "Saved "+where, false)
}

// close waits for a GIF that has been asked for.
func (f *filming) close(a *app.App) error {
	if f.encoded != nil {
		f.save(a, <-f.encoded)
	}
	return nil
}
