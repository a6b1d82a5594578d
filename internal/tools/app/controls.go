package app

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
)

func engineActions() []ui.Action {
	keys := func(keys ...ebiten.Key) []ebiten.Key { return keys }
	return []ui.Action{
		{Name: "watch", Keys: keys(ebiten.KeyTab)},
		{Name: "chat", Keys: keys(ebiten.KeyEnter, ebiten.KeyNumpadEnter)},
		{Name: "budget", Keys: keys(ebiten.KeyB)},
		{Name: "zoom_in", Keys: keys(ebiten.KeyEqual, ebiten.KeyNumpadAdd), Pad: ui.PadLookUp},
		{Name: "zoom_out", Keys: keys(ebiten.KeyMinus, ebiten.KeyNumpadSubtract), Pad: ui.PadLookDown},
		{Name: "zoom_reset", Keys: keys(ebiten.KeyBackspace), Pad: ui.PadLookPress},
		{Name: "help", Keys: keys(ebiten.KeyH, ebiten.KeyF1), Pad: ui.PadSelect},
		{Name: "net_graph", Keys: keys(ebiten.KeyF3)},
		{Name: "arrivals", Keys: keys(ebiten.KeyF4)},
		{Name: "systems", Keys: keys(ebiten.KeyF5)},
		{Name: "use_panels", Keys: keys(ebiten.KeyF6), Pad: ui.PadMovePress},
		{Name: "full_screen", Keys: keys(ebiten.KeyF11)},
		{Name: "menu", Keys: keys(ebiten.KeyEscape), Pad: ui.PadStart},
	}
}

// gatherActions puts the game's actions before the engine's, and binds them all.
func (a *App) gatherActions() (err error) {
	others := engineActions()
	// A game that wants Enter for itself leaves the chat with the key that many games have for it.
	if slices.ContainsFunc(a.Game.Actions, func(action ui.Action) bool { return slices.Contains(action.Keys, ebiten.KeyEnter) }) {
		others[slices.IndexFunc(others, func(action ui.Action) bool { return action.Name == "chat" })].Keys = []ebiten.Key{ebiten.KeySlash}
	}
	for _, tool := range a.options.Tools {
		others = append(others, tool.Actions...)
	}
	a.actions = slices.Concat(a.Game.Actions, others)
	for i, action := range a.Game.Actions {
		if !settings.IsActionName(action.Name) {
			return fmt.Errorf("the action %q needs a name of lower-case letters, digits and '_'", action.Name)
		}
		if slices.ContainsFunc(a.actions[i+1:], func(other ui.Action) bool { return other.Name == action.Name }) {
			return fmt.Errorf("the action %q is declared twice, or has the name of one of the engine's", action.Name)
		}
		if action.Pad < ui.PadUp {
			a.actions[i].Button = actionLabel(action.Name)
		}
	}
	if err := a.bindActions(); err != nil {
		return err
	}
	return a.Input.Keymap.CheckNames(a.settings.Keys)
}

func (a *App) bindActions() (err error) {
	a.Input.Keymap, err = ui.NewKeymap(a.actions, a.settings.Keys)
	return err
}

// offerButtons lists the touch buttons. Those that come and go are last, so that the others stay under the thumb.
func (a *App) offerButtons() {
	touch := &a.Input.Touch
	touch.Buttons = touch.Buttons[:0]
	var passing []string
	for _, action := range a.actions {
		switch offered := a.Game.Offered[action.Name]; {
		case action.Button == "":
		case offered == nil:
			touch.Buttons = append(touch.Buttons, action.Name)
		case a.Display.Focus() != nil && offered(a.Display):
			passing = append(passing, action.Name)
		}
	}
	touch.Buttons = append(touch.Buttons, passing...)
}

// player is what is remembered of the player's input from one drawn frame to the next.
type player struct {
	watching world.ID
	spin     float64 // recent notches of the wheel
	// How the autopilot stands.
	arrived bool
	stuck   error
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
	others := slices.DeleteFunc(slices.Clone(a.Client.World.Players), func(p *world.Player) bool { return p.Pawn == a.Client.World.Scene.Self.Pawn })
	if len(others) == 0 {
		a.Toast("Nobody else is here to watch.")
	}
	next := slices.IndexFunc(others, func(p *world.Player) bool { return p.Pawn == a.watching }) + 1
	a.watching = 0
	if next < len(others) {
		a.watching = others[next].Pawn
	}
	a.Client.Watch(a.watching)
}

// playing reports whether the picture is of the player's own entity, in a game that is going on.
func (a *App) playing() bool { return a.Session != nil && !a.Client.Loading() && a.watching == 0 }

// controls returns the game's input for this drawn frame, or the zero Value to let go of everything.
func (a *App) controls() reflect.Value {
	if a.HoldControls || !a.playing() || a.Game.Controls == nil {
		return reflect.Value{}
	}
	return a.Game.Controls(a.Display)
}

// fly is the client's Pilot.
func (a *App) fly() (controls reflect.Value) {
	if a.arrived || a.stuck != nil || a.Client.Loading() {
		return controls
	}
	a.Display.Awaited = a.Client.Gauges().Awaited
	controls, a.arrived, a.stuck = a.Game.Autopilot(a.Display)
	return controls
}

func (a *App) zoom() {
	if a.Display.Zoom.Held {
		return
	}
	if a.Input.Pressed("zoom_reset") {
		a.Display.Zoom.To(a.Game.Zoom)
	}
	if factor := a.ZoomFactor(); factor != 1 {
		a.Display.Zoom.By(factor)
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
