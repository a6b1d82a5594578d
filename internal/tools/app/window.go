package app

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/ui"
)

// window runs an App under Ebitengine.
type window struct {
	app           *App
	ctx           context.Context
	pace          pacer
	width, height float64 // device pixels
	opened        bool
	fullscreen    bool          // as last asked for
	asking        time.Duration // for which that may still take effect
	drawn         int           // frames
	lastDrawn     bool          // the drawn frame after the app was done
	unpainted     bool          // Draw has left a drawn frame for DrawFinalScreen to paint
	err           error
}

func (a *App) runWindow(ctx context.Context) error {
	w := &window{app: a, ctx: ctx, pace: pacer{now: a.stopwatch}}
	ebiten.SetWindowTitle(a.Game.Title)
	ebiten.SetWindowSize(firstSize())
	ebiten.SetWindowSizeLimits(320, 300, -1, -1)
	if place := a.options.Window; !place.Empty() {
		ebiten.SetWindowSize(place.Dx(), place.Dy())
		ebiten.SetWindowPosition(place.Min.X, place.Min.Y)
	}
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

// Window returns where the window was when it closed.
func (a *App) Window() image.Rectangle { return a.options.Window }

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
		corner := image.Pt(ebiten.WindowPosition())
		a.options.Window = image.Rectangle{corner, corner.Add(image.Pt(ebiten.WindowSize()))}
		return ebiten.Termination
	}
	w.opened = true
	// The first drawn frames compile shaders, which can take a slow browser longer than a server waits for a hello.
	if w.drawn == 2 && !a.started {
		a.start()
	}
	a.Elapsed = w.pace.wait(w.ctx, a.options.FPS)
	a.Kit.TextSize = a.settings.Window.UIScale
	a.Kit.Begin(w.width, w.height, w.density())
	a.Kit.Sample(a.Elapsed)
	w.err = a.update()
	if w.err != nil || w.ctx.Err() != nil || ebiten.IsWindowBeingClosed() {
		a.Quit()
	}
	w.followFullscreen()
	return nil
}

func (w *window) density() float64 {
	if density := w.app.options.Density; density != nil {
		return density()
	}
	return ebiten.Monitor().DeviceScaleFactor()
}

// followFullscreen keeps the window and its setting in step. The system can change the window too, and a browser may refuse.
func (w *window) followFullscreen() {
	const patience = 2 * time.Second
	switch wanted, is := w.app.settings.Window.Fullscreen, ebiten.IsFullscreen(); {
	case wanted != w.fullscreen:
		w.fullscreen, w.asking = wanted, patience
		ebiten.SetFullscreen(wanted)
	case is == wanted:
		w.asking = 0
	case w.asking > 0:
		w.asking -= min(w.app.Elapsed, patience/4)
	default:
		w.fullscreen = is
		if err := w.app.keep("window.fullscreen=" + strconv.FormatBool(is)); err != nil {
			w.app.Warn(ui.Sentence(err.Error()))
		}
	}
}

// Draw implements ebiten.Game. It does all that must not come between two draws on the screen.
func (w *window) Draw(picture *ebiten.Image) {
	// DrawFinalScreen is called only for a picture that has been changed.
	picture.SubImage(image.Rect(0, 0, 1, 1)).(*ebiten.Image).Clear()
	a := w.app
	if !w.opened || w.lastDrawn {
		return
	}
	w.drawn, w.lastDrawn = min(w.drawn+1, 2), a.done
	a.compose(picture)
	w.unpainted = !a.composition.offscreen
	if w.unpainted {
		return
	}
	a.present(picture, picture)
	if w.lastDrawn && a.options.Screenshot != "" {
		if err := savePNG(a.options.Screenshot, ReadPixels(picture)); err != nil {
			w.err = errors.Join(w.err, fmt.Errorf("cannot save the screenshot: %w", err))
		}
	}
}

// DrawFinalScreen implements ebiten.FinalScreenDrawer. It paints on the screen itself, unless the pixels are to be read or moved.
func (w *window) DrawFinalScreen(screen ebiten.FinalScreen, picture *ebiten.Image, place ebiten.GeoM) {
	if w.unpainted {
		w.unpainted = false
		direct, isImage := screen.(*ebiten.Image)
		if isImage && place == (ebiten.GeoM{}) && screen.Bounds() == picture.Bounds() {
			w.app.present(direct, nil)
			return
		}
		w.app.present(picture, picture)
	}
	screen.DrawImage(picture, &ebiten.DrawImageOptions{GeoM: place, Blend: ebiten.BlendCopy})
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
	return os.WriteFile(path, signPNG(data.Bytes()), 0o644)
}

// signPNG names the software after the header. That tells a screenshot from a game's art, which --screenshot must not replace.
func signPNG(file []byte) []byte {
	const headerEnd = 33
	const kind, text = "tEXt", "Software\x00Orrery"
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(text)))
	chunk = append(chunk, kind+text...)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte(kind+text)))
	return slices.Insert(file, headerEnd, chunk...)
}
