package app

import (
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/view"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/internal/wire"
)

func playActions() []ui.Action {
	keys := func(keys ...ebiten.Key) []ebiten.Key { return keys }
	return []ui.Action{
		{Name: "left", Keys: keys(ebiten.KeyA, ebiten.KeyArrowLeft), Pad: ui.PadLeft},
		{Name: "right", Keys: keys(ebiten.KeyD, ebiten.KeyArrowRight), Pad: ui.PadRight},
		{Name: "up", Keys: keys(ebiten.KeyW, ebiten.KeyArrowUp), Pad: ui.PadUp},
		{Name: "down", Keys: keys(ebiten.KeyS, ebiten.KeyArrowDown), Pad: ui.PadDown},
		{Name: "jump", Keys: keys(ebiten.KeySpace), Pad: ui.PadA},
		{Name: "boost", Keys: keys(ebiten.KeyShift), Pad: ui.PadRT},
		{Name: "brake", Keys: keys(ebiten.KeyX), Pad: ui.PadLT},
		{Name: "use", Keys: keys(ebiten.KeyF), Pad: ui.PadX},
		{Name: "roll_left", Keys: keys(ebiten.KeyQ), Pad: ui.PadLB},
		{Name: "roll_right", Keys: keys(ebiten.KeyE), Pad: ui.PadRB},
		{Name: "travel", Keys: keys(ebiten.KeyT), Pad: ui.PadY},
		{Name: "watch", Keys: keys(ebiten.KeyTab)},
		{Name: "budget", Keys: keys(ebiten.KeyB)},
		{Name: "zoom_in", Keys: keys(ebiten.KeyEqual, ebiten.KeyNumpadAdd), Pad: ui.PadLookUp},
		{Name: "zoom_out", Keys: keys(ebiten.KeyMinus, ebiten.KeyNumpadSubtract), Pad: ui.PadLookDown},
		{Name: "zoom_reset", Keys: keys(ebiten.KeyBackspace), Pad: ui.PadLookPress},
		{Name: "help", Keys: keys(ebiten.KeyH, ebiten.KeyF1), Pad: ui.PadSelect},
		{Name: "net_graph", Keys: keys(ebiten.KeyF3)},
		{Name: "arrivals", Keys: keys(ebiten.KeyF4)},
		{Name: "systems", Keys: keys(ebiten.KeyF5)},
		{Name: "full_screen", Keys: keys(ebiten.KeyF11)},
		{Name: "menu", Keys: keys(ebiten.KeyEscape), Pad: ui.PadStart},
	}
}

// player is what is remembered of the player's input from one drawn frame to the next.
type player struct {
	unspent  client.Controls // held in the last drawn frame
	tick     uint64          // the client's, before that frame
	watching game.ID
	spin     float64 // recent notches of the wheel
}

// readKeys acts on the keys that are not the pawn's.
func (a *App) readKeys() {
	in := a.Input
	flip := func(key string, on bool) {
		if err := a.keep(key + "=" + strconv.FormatBool(!on)); err != nil {
			a.Warn(err.Error())
		}
	}
	if in.Pressed("full_screen") {
		flip("window.fullscreen", a.settings.Window.Fullscreen)
	}
	if in.Pressed("help") {
		flip("window.show_help", a.settings.Window.ShowHelp)
	}
	a.hud.switchOverlays(a.Kit)
	if a.Session != nil && in.Pressed("budget") {
		a.switchBudget()
	}
	if a.Session != nil && !a.Client.Loading() && in.Pressed("watch") {
		a.watchNext()
	}
	// Escape always works, or a slip in rebinding could lock the player out of the menu.
	if in.Pressed("menu") || in.KeyPressed(ebiten.KeyEscape) {
		a.Open((&menu{}).draw)
	}
}

func (a *App) switchBudget() {
	a.settings.Arrival.Enabled = !a.settings.Arrival.Enabled
	a.Client.SetSettings(a.settings)
	if a.settings.Arrival.Enabled {
		a.Toast("The arrival budget is on.")
	} else {
		a.Toast("The arrival budget is off: everything comes in at once.")
	}
}

func (a *App) watchNext() {
	others := slices.DeleteFunc(slices.Clone(a.Client.Players), func(p wire.Player) bool { return p.Pawn == a.Client.Welcome.Pawn })
	if len(others) == 0 {
		a.Toast("Nobody else is here to watch.")
	}
	next := slices.IndexFunc(others, func(p wire.Player) bool { return p.Pawn == a.watching }) + 1
	if a.watching = 0; next < len(others) {
		a.watching = others[next].Pawn
	}
	a.Client.Watch(a.watching)
}

// controls returns the pawn's controls for this drawn frame.
func (a *App) controls() client.Controls {
	var c client.Controls
	if in := a.Input; !a.HoldControls && a.Client.Stage.Focus == a.Client.Stage.Pawn {
		move := a.Camera.ToPawn(mgl64.Vec2{in.Axis("left", "right"), in.Axis("down", "up")})
		// A slight tilt must not turn a walk into a hop on the jetpack.
		if math.Abs(a.Camera.Tilt()) < 0.35 {
			move = mgl64.Vec2{in.Axis("left", "right"), in.Axis("down", "up")}
		}
		c = client.Controls{
			X: move[0], Y: move[1], Roll: in.Axis("roll_right", "roll_left"), Boost: in.Held("boost"), Brake: in.Held("brake"),
			Jump: in.Pressed("jump"), Use: in.Pressed("use"), Travel: in.Pressed("travel"),
		}
	}
	return a.latch(c, a.Client.Tick())
}

// latch keeps a tap of a control that is held, and not counted, until a fixed step has seen it.
func (p *player) latch(c client.Controls, tick uint64) client.Controls {
	if tick == p.tick {
		keep := func(now, before float64) float64 {
			if now == 0 {
				return before
			}
			return now
		}
		c.X, c.Y, c.Roll = keep(c.X, p.unspent.X), keep(c.Y, p.unspent.Y), keep(c.Roll, p.unspent.Roll)
		c.Brake = c.Brake || p.unspent.Brake
	}
	p.unspent, p.tick = c, tick
	return c
}

func (a *App) zoom() {
	if a.HoldZoom {
		return
	}
	if a.Input.Pressed("zoom_reset") {
		a.Camera.ZoomTo(view.DefaultZoom)
	}
	if factor := a.ZoomFactor(); factor != 1 {
		a.Camera.ZoomBy(factor)
	}
}

// ZoomFactor returns how far the player has zoomed in during this drawn frame. Call it at most
// once in each. The wheel gathers pace, since there are many powers of ten to cross.
func (a *App) ZoomFactor() float64 {
	seconds, wheel := min(a.Elapsed.Seconds(), 0.25), a.Input.Wheel
	if a.Kit.Hovered() {
		wheel = 0
	}
	a.spin *= math.Exp(-2 * seconds)
	amount := wheel*0.18*(1+min(a.spin/4, 4)) + a.Input.Axis("zoom_out", "zoom_in")*2.5*seconds
	a.spin += math.Abs(wheel)
	if a.Input.Pressed("zoom_in") {
		amount += 0.2
	}
	if a.Input.Pressed("zoom_out") {
		amount -= 0.2
	}
	return math.Exp(amount)
}
