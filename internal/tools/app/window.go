package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// window runs an App under Ebitengine.
type window struct {
	app           *App
	ctx           context.Context
	pace          pacer
	width, height float64 // device pixels
	opened        bool
	fullscreen    bool // as last asked for
	lastDrawn     bool // the drawn frame after the app was done
	err           error
}

func (a *App) runWindow(ctx context.Context) error {
	w := &window{app: a, ctx: ctx}
	ebiten.SetWindowTitle("Orrery")
	ebiten.SetWindowSize(firstSize())
	ebiten.SetWindowSizeLimits(400, 300, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(true)
	ebiten.SetScreenClearedEveryFrame(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	err := ebiten.RunGame(w)
	if err != nil && !w.opened {
		return fmt.Errorf("cannot open a window (%s): use --headless where there is no display", strings.Join(strings.Fields(err.Error()), " "))
	}
	if !w.lastDrawn && a.options.Screenshot != "" {
		err = errors.Join(err, errors.New("cannot save the screenshot: the window was not being drawn"))
	}
	if err == nil && w.err == nil {
		return a.failure
	}
	return errors.Join(err, w.err)
}

// firstSize returns the usual size, or less where that leaves no room for a title bar and a task bar.
func firstSize() (width, height int) {
	const bars = 80
	width, height = defaultWidth, defaultHeight
	if monitor := ebiten.Monitor(); monitor != nil {
		if w, h := monitor.Size(); w > 0 && h > 4*bars {
			width, height = min(width, w), min(height, h-bars)
		}
	}
	return width, height
}

// Update implements ebiten.Game. The app ends only after one more Draw, which the screenshot needs.
func (w *window) Update() error {
	a := w.app
	if w.lastDrawn || a.done {
		return ebiten.Termination
	}
	if !w.opened {
		w.opened = true
		a.start()
	}
	a.Elapsed = w.pace.wait(w.ctx, a.options.FPS)
	a.Kit.Begin(w.width, w.height, ebiten.Monitor().DeviceScaleFactor()*a.settings.Window.UIScale)
	a.Input.Sample(a.Kit.Scale(), a.Elapsed)
	if w.err = a.update(); w.err != nil || w.ctx.Err() != nil || ebiten.IsWindowBeingClosed() {
		a.Quit()
	}
	if wanted := a.settings.Window.Fullscreen; wanted != w.fullscreen {
		w.fullscreen = wanted
		ebiten.SetFullscreen(wanted)
	}
	return nil
}

// Draw implements ebiten.Game.
func (w *window) Draw(screen *ebiten.Image) {
	if !w.opened || w.lastDrawn {
		return
	}
	w.app.paint(screen)
	if w.lastDrawn = w.app.done; w.lastDrawn && w.app.options.Screenshot != "" {
		if err := savePNG(w.app.options.Screenshot, ReadPixels(screen)); err != nil {
			w.err = errors.Join(w.err, fmt.Errorf("cannot save the screenshot: %w", err))
		}
	}
}

// LayoutF implements ebiten.LayoutFer, with a screen of the display's own resolution.
func (w *window) LayoutF(width, height float64) (float64, float64) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	w.width, w.height = max(math.Round(width*scale), 1), max(math.Round(height*scale), 1)
	return w.width, w.height
}

// Layout implements ebiten.Game. Ebitengine calls LayoutF in its place.
func (w *window) Layout(width, height int) (int, int) { return width, height }

// ReadPixels copies what has been drawn on the screen.
func ReadPixels(screen *ebiten.Image) *image.RGBA {
	picture := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(picture.Pix)
	return picture
}

func savePNG(path string, picture image.Image) error {
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}
