package view_test

import (
	"iter"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

// The pawn stands in the cell (5, 1), against the right wall. Rock lies beyond the left one.
const workshopScenario = `
tool = ["dig", "fill", "cut", "build"]
[[asteroid]]
position = [-11, 0]
radius = 5
[[ship]]
name = "shed"
tiles = '''
#######
#.....#
#.....#
#.....#
#.....#
#######
'''
[[spawn]]
frame = "shed"
position = [2, -1]
spread = 0
`

// workshop is the whole app, without a window, in the hands of a player who has no mouse or keyboard.
type workshop struct {
	*app.App
	t    *testing.T
	next func(struct{}) bool // runs a drawn frame
}

// hold keeps the gamepad and some fingers as they are for a time.
func (w *workshop) hold(seconds float64, pad ui.PadState, touches ...render.Point) {
	for ; seconds > 0; seconds -= w.Elapsed.Seconds() {
		w.Kit.Pretend(pad, touches, w.Elapsed)
		if !w.next(struct{}{}) {
			w.t.Fatal("the game has ended")
		}
	}
}

func (w *workshop) push(seconds float64, controls ...ui.Pad) {
	var pad ui.PadState
	for _, control := range controls {
		pad[control] = 1
	}
	w.hold(seconds, pad)
	w.hold(0.2, ui.PadState{})
}

func (w *workshop) touch(seconds float64, touches ...render.Point) {
	w.hold(seconds, ui.PadState{}, touches...)
	w.hold(0.2, ui.PadState{})
}

func (w *workshop) button(action string) render.Point {
	at, shown := w.Kit.TouchButton(action)
	if !shown {
		w.t.Fatalf("there is no button to %s", action)
	}
	return at
}

func (w *workshop) onScreen(c hull.Cell) render.Point {
	shed := shedIn((*sim.World)(opaque.Hide(w.Client.World)))
	return w.Display.Canvas.View.ToScreen(shed.Frame(), frames.Pose{Position: rules.HullOf(shed).Middle(c)})
}

func shedIn(w *sim.World) *sim.Entity { return w.Owner(w.FrameNamed("shed")) }

func (w *workshop) server() *sim.World { return (*sim.World)(opaque.Hide(w.Session.Server.World)) }

// expect checks a tile on the server.
func (w *workshop) expect(after string, c hull.Cell, want hull.Tile) {
	w.t.Helper()
	if got := rules.HullOf(shedIn(w.server())).At(c); got != want {
		w.t.Errorf("after %s the tile at %v is %q, want %q", after, c, got, want)
	}
}

// rock counts the server's ground, at points half a metre apart.
func (w *workshop) rock() (points int) {
	server := w.server()
	for c := range (hull.Box{Low: hull.Cell{X: -20, Y: -10}, High: hull.Cell{Y: 10}}).Cells {
		if rules.GroundDepth(server, shedIn(server).In(), frames.Local{float64(c.X) / 2, float64(c.Y) / 2}) > 0 {
			points++
		}
	}
	return points
}

func inWorkshop(t *testing.T, player func(*workshop)) {
	file := filepath.Join(t.TempDir(), "workshop.toml")
	if err := os.WriteFile(file, []byte(workshopScenario), 0o600); err != nil {
		t.Fatal(err)
	}
	game := erasedGame(t)
	scenario, err := game.Rules.Scenario(file)
	if err != nil {
		t.Fatal(err)
	}
	w := &workshop{t: t}
	resume, stop := iter.Pull(func(yield func(struct{}) bool) {
		w.next = yield
		w.push(1)
		player(w)
	})
	defer stop()
	hands := app.Tool{Update: func(a *app.App) {
		w.App = a
		if _, more := resume(); !more {
			a.Quit()
		}
	}}
	_, err = app.Run(t.Context(), app.Options{
		Game: game, Session: session.Options{Scenario: scenario, Settings: settings.Default()},
		Headless: true, FPS: 30, Limit: time.Minute, Tools: []app.Tool{hands},
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAGamepadWorksTheTool(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		wall, room := hull.Cell{X: 6, Y: 1}, hull.Cell{X: 2, Y: 1}
		w.push(0.6, ui.PadLookRight, ui.PadRB)
		w.expect("cutting the wall at hand", wall, hull.Empty)
		w.push(0.6, ui.PadLookLeft, ui.PadLB)
		w.expect("building", room, '#')
		w.push(0.6, ui.PadRB)
		w.expect("cutting with the stick let go", room, hull.Empty)

		w.push(1.5, ui.PadLeft)
		whole := w.rock()
		w.push(0.8, ui.PadLookLeft, ui.PadRB) // through the wall
		dug := w.rock()
		w.push(0.5, ui.PadLB)
		if filled := w.rock(); dug >= whole || filled <= dug {
			t.Errorf("the rock went from %d points to %d by digging, and to %d by filling", whole, dug, filled)
		}
	})
}

func TestFingersWorkTheTool(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		roof, room := hull.Cell{X: 4, Y: 5}, hull.Cell{X: 3, Y: 3}
		w.touch(0.8, w.onScreen(roof))
		w.expect("holding a finger on it", roof, hull.Empty)
		w.touch(0.1, w.onScreen(room))
		w.expect("a tap", room, '.')
		w.touch(0.6, w.button("build"))
		w.expect("a tap and the Build button", room, '#')
		w.touch(0.6, w.button("cut"))
		w.expect("the Cut button", room, hull.Empty)
		w.touch(1, w.button("build"), w.onScreen(roof))
		w.expect("the Build button with a finger on it", roof, '#')

		w.hold(0.1, ui.PadState{}, render.Point{200, 600}) // the stick
		w.touch(1.5, render.Point{120, 600})
		beyond := hull.Cell{X: -2, Y: 1}
		whole := w.rock()
		w.touch(0.6, w.onScreen(beyond))
		dug := w.rock()
		w.touch(0.5, w.button("build"))
		if filled := w.rock(); dug >= whole || filled <= dug {
			t.Errorf("the rock went from %d points to %d by digging, and to %d by filling", whole, dug, filled)
		}
	})
}
