package windowtest

import (
	"fmt"
	"image"
	"os"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

// The size of the window's screen image, in pixels.
const (
	Width  = 1280
	Height = 720
)

// Window is the one window that Ebitengine allows a process. It opens when a test first needs it.
//
//	var window windowtest.Window
//
//	func TestMain(m *testing.M) { os.Exit(window.Main(m)) }
type Window struct {
	wanted   chan struct{}      // a test waits for a drawn frame
	screens  chan *ebiten.Image // it may draw
	finished chan struct{}      // it has drawn
	ended    chan struct{}      // closed after the last test
	failed   chan struct{}      // closed once err is set
	err      error
	owed     bool // the test that opened the window has yet to draw
}

// Main runs the tests and returns their exit code. Call it from TestMain, which has the main thread.
func (w *Window) Main(m *testing.M) (code int) {
	w.wanted = make(chan struct{})
	w.screens = make(chan *ebiten.Image)
	w.finished = make(chan struct{})
	w.ended, w.failed = make(chan struct{}), make(chan struct{})
	go func() {
		code = m.Run()
		close(w.ended)
	}()
	select {
	case <-w.ended:
	case <-w.wanted:
		w.owed = true
		w.err = w.open()
		close(w.failed)
		<-w.ended
	}
	return code
}

func (w *Window) open() error {
	name, stop, err := openDisplay()
	if err != nil {
		return err
	}
	defer stop()
	if err := os.Setenv("DISPLAY", name); err != nil {
		return err
	}
	ebiten.SetWindowSize(Width, Height)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := ebiten.RunGameWithOptions(game{w}, &ebiten.RunGameOptions{InitUnfocused: true}); err != nil {
		return fmt.Errorf("the window does not open: %w", err)
	}
	return ebiten.Termination
}

// Frame calls draw inside one drawn frame, with a cleared screen. It runs on the
// test's own goroutine, so it may read pixels back and fail the test.
func (w *Window) Frame(t testing.TB, draw func(screen *ebiten.Image)) {
	t.Helper()
	if w.wanted == nil {
		t.Fatal("windowtest: TestMain must call Window.Main")
	}
	select {
	case w.wanted <- struct{}{}:
	case <-w.failed:
	}
	select {
	case screen := <-w.screens:
		defer func() { w.finished <- struct{}{} }()
		draw(screen)
	case <-w.failed:
		skip(t, w.err)
	}
}

// Pixels reads an image back. Call it inside Frame.
func Pixels(img *ebiten.Image) *image.RGBA {
	pixels := image.NewRGBA(img.Bounds())
	img.ReadPixels(pixels.Pix)
	return pixels
}

// game rests between tests, so that an idle window takes no time from them.
type game struct{ *Window }

func (g game) Update() error {
	if !g.owed {
		select {
		case <-g.wanted:
			g.owed = true
		case <-g.ended:
			return ebiten.Termination
		}
	}
	return nil
}

func (g game) Draw(screen *ebiten.Image) {
	if g.owed {
		g.owed = false
		g.screens <- screen
		<-g.finished
	}
}

func (game) Layout(int, int) (width, height int) { return Width, Height }
