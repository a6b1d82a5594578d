// Package seektest compares, pixel by pixel, what a game draws after a paused seek with what it draws in play.
package seektest

import (
	"image"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/recording/viewer"
	"github.com/orrery/orrery/internal/tools/windowtest"
)

// Check plays a recording up to a time, and then opens another of the same game, or the same one, paused
// at that frame. It fails if more than a share of the pixels differ visibly.
func Check(t *testing.T, window *windowtest.Window, game *display.Game, playedPath, path string, at time.Duration, share float64) {
	t.Helper()
	r, other := open(t, playedPath), open(t, path)
	at = other.Frames[other.FrameAt(at)].At
	target := r.FrameAt(at)

	// It is played one recorded frame to a drawn frame, as it was first drawn.
	playing := viewer.New(r, nil, "")
	playing.SetRate(0)
	played := shoot(t, window, game, func(a *app.App) (last bool, err error) {
		if a.Client != nil {
			a.Elapsed = r.Frames[playing.Index()+1].At - r.Frames[playing.Index()].At
			playing.Add(a.Elapsed)
		}
		err = playing.Drive(a)
		return err != nil || playing.Index() >= target, err
	})
	paused := viewer.New(other, &at, "")
	sought := shoot(t, window, game, func(a *app.App) (bool, error) { return true, paused.Drive(a) })

	if plain := image.NewRGBA(played.Rect); differing(played, fill(plain, played.Pix[:4])) < 0.05 {
		t.Fatalf("%s: playing to %v draws next to nothing", path, at)
	}
	got := differing(played, sought)
	t.Logf("%s at %v: %.3f%% of the pixels differ", path, at, 100*got)
	if got > share {
		t.Errorf("%s at %v: %.3f%% of the pixels of a paused seek differ from those of playing", path, at, 100*got)
	}
}

func open(t *testing.T, path string) *replay.Recording {
	t.Helper()
	r, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

// shoot runs a headless app until drive says that a drawn frame is the last, and paints the world of that one.
func shoot(t *testing.T, window *windowtest.Window, game *display.Game, drive func(*app.App) (last bool, err error)) (pixels *image.RGBA) {
	t.Helper()
	last := false
	camera := app.Tool{Paint: func(a *app.App, _ *ebiten.Image) bool {
		if !last {
			return true
		}
		canvas := a.Display.Canvas
		window.Frame(t, func(screen *ebiten.Image) {
			canvas.View.Rig().Draw(func() {
				canvas.Draw(a.Viewport())
				canvas.Submit(screen)
			})
			pixels = windowtest.Pixels(screen)
		})
		a.Quit()
		return true
	}}
	_, err := app.Run(t.Context(), app.Options{
		Game: game, Session: session.Options{Settings: settings.Default()}, Headless: true, Tools: []app.Tool{camera},
		Drive: func(a *app.App) (err error) {
			last, err = drive(a)
			return err
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return pixels
}

func fill(picture *image.RGBA, color []byte) *image.RGBA {
	for i := range picture.Pix {
		picture.Pix[i] = color[i%4]
	}
	return picture
}

// differing returns the share of the pixels in which some channel is off by more than the eye would pass over.
func differing(a, b *image.RGBA) float64 {
	const visible = 16
	count := 0
	for i := 0; i < len(a.Pix); i += 4 {
		for channel := i; channel < i+3; channel++ {
			if max(a.Pix[channel], b.Pix[channel])-min(a.Pix[channel], b.Pix[channel]) > visible {
				count++
				break
			}
		}
	}
	return float64(4*count) / float64(len(a.Pix))
}
