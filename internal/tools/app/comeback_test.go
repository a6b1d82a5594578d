package app

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
)

func TestEnterJustAfterADropLosesNeitherTheReturnNorTheLine(t *testing.T) {
	game, clock := walkingGame(), meter.Stopwatch()
	scenario, err := game.Rules.Scenario("")
	if err != nil {
		t.Fatal(err)
	}
	var running atomic.Pointer[server.Server]
	serve := func() {
		s, err := server.New(server.Options{Game: game.Rules, Scenario: scenario, Settings: settings.Default(), Clock: clock, Stopwatch: clock, Lasting: true})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { s.Close("") })
		running.Store(s)
	}
	dial := func(_ context.Context, clock transport.Clock) (transport.Conn, string, error) {
		s := running.Load()
		if s == nil {
			return nil, "", errors.New("no answer")
		}
		near, far := transport.Pair(clock)
		s.Do(func(s *server.Server) { s.Accept(far) })
		return near, "", nil
	}
	serve()
	a, err := newApp(t.Context(), Options{Game: game, Session: session.Options{Dial: dial, Settings: settings.Default()}, Headless: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.disconnect)
	a.start()
	frame := func(typed string, struck ...ebiten.Key) {
		t.Helper()
		if s := running.Load(); s != nil {
			s.Tick()
		}
		a.Elapsed, a.Input.Typed, a.Input.Struck = time.Second/60, []rune(typed), struck
		a.Kit.Begin(800, 600, 1)
		if err := a.update(); err != nil {
			t.Fatal(err)
		}
		a.paintHeadless()
	}
	until := func(what string, so func() bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !so(); time.Sleep(time.Second / 120) {
			if time.Now().After(deadline) {
				t.Fatal("waited in vain for", what)
			}
			frame("")
		}
	}
	until("the game", a.canChat)

	// The server hangs. One line is sent into the void, and the connection ends during the next.
	hung := running.Swap(nil)
	frame("", ebiten.KeyEnter)
	frame("is it")
	frame("", ebiten.KeyEnter)
	frame("", ebiten.KeyEnter)
	frame("just me?")
	hung.Close(wire.Stopped)
	until("the drop", func() bool { return a.Session == nil })
	for range 4 {
		frame("", ebiten.KeyEnter)
	}

	serve()
	until("the field to open again", func() bool { return a.chat.typing })
	frame("", ebiten.KeyEnter)
	until("the line", func() bool {
		return slices.ContainsFunc(a.chat.lines, func(line chatLine) bool { return line.Text == "is it just me?" })
	})
	a.chat.interrupt()
	if a.chat.draft != "" {
		t.Errorf("%q was heard, and would be offered again", a.chat.draft)
	}
}
