package plugins

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

const (
	maxActions = 16
	pressCycle = 1 << 4 // where an action's count of presses wraps
)

// Action is one of the plugins' actions, under its full name.
type Action struct {
	plugin.Action
	holders int
}

// Controls is what a player does for plugins in one drawn frame.
type Controls struct {
	Held, Pressed []string // the full names of actions
	// At is what they point at, in the last picture. In is nil if they do not.
	In *frames.Frame
	At frames.Local
}

func (c *commands) AddAction(action plugin.Action) (release func(), err error) {
	i := slices.IndexFunc(c.actions, func(a *Action) bool { return a.Name == action.Name })
	if i < 0 && len(c.actions) == maxActions {
		return nil, fmt.Errorf("all plugins together have at most %d actions", maxActions)
	}
	if i < 0 {
		i, c.actions = len(c.actions), append(c.actions, &Action{})
	}
	held := c.actions[i]
	held.Action = action
	held.holders++
	c.placeActions()
	return func() {
		held.holders--
		c.actions = slices.DeleteFunc(c.actions, func(a *Action) bool { return a.holders == 0 })
		c.placeActions()
	}, nil
}

// placeActions gives each action a place in the input, which it then keeps. A client takes its server's word, and puts
// what only it has at the far end.
func (c *commands) placeActions() {
	places := c.places[:]
	for i, name := range places {
		if c.world.Client || !slices.ContainsFunc(c.actions, func(a *Action) bool { return a.Name == name }) {
			places[i] = ""
		}
	}
	if c.world.Client {
		copy(places, c.world.Roster().Actions)
	}
	for _, action := range c.actions {
		free := -1
		for i, name := range places {
			if name == "" && (free < 0 || c.world.Client) {
				free = i
			}
		}
		if free >= 0 && !slices.Contains(places, action.Name) {
			places[free] = action.Name
		}
	}
}

// Actions returns those of this side's plugins. It belongs to the goroutine that runs the ticks.
func (p *Plugins) Actions() []*Action { return p.commands.actions }

func (c *commands) Input(pawn ecs.ID, action string) (held, pressed bool, aim [2]float64) {
	e := c.entity(pawn)
	if e == nil {
		return false, false, aim
	}
	now, before := e.PluginInputs()
	if now == nil {
		return false, false, aim
	}
	if place := slices.Index(c.places[:], action); place >= 0 {
		held = now[world.HeldWord]>>place&1 != 0
		pressed = (now[world.PressesWord]^before[world.PressesWord])>>(4*place)%pressCycle != 0
	}
	return held, pressed, world.AimIn(e.Input)
}

// Press puts a player's actions in an input, as Input.Apply does with the game's.
func (p *Plugins) Press(input []uint64, controls Controls, keep bool) {
	words := world.PluginInput(input)
	if !keep {
		words[world.HeldWord] = 0
	}
	for place, name := range p.commands.places {
		if slices.Contains(controls.Held, name) {
			words[world.HeldWord] |= 1 << place
		}
		if shift := 4 * place; slices.Contains(controls.Pressed, name) {
			count := (words[world.PressesWord]>>shift + 1) % pressCycle
			words[world.PressesWord] = words[world.PressesWord]&^((pressCycle-1)<<shift) | count<<shift
		}
	}
}
