package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// Every input ends in these words, which are the plugins'.
const (
	heldWord    = iota // a bit for each action
	pressesWord        // four bits for each, that count its presses
	aimWord            // two of them
	pluginWords = aimWord + 2
)

const (
	mostActions = 16
	aimSteps    = 256 // to a metre
	farthestAim = 1e6 // m
)

// Action is one of the plugins' actions, under its full name.
type Action struct {
	plugin.Action
	holders int
}

// Hands is what a player does for plugins in one drawn frame.
type Hands struct {
	Held, Pressed []string // the full names of actions
	// At is what they point at, in the last picture. In is nil if they do not.
	In *frames.Frame
	At frames.Local
}

// Aim is a place that a player points at. It moves with the body that it is on, or else with their own.
type Aim struct {
	on     *Entity
	in     *frames.Frame // that was drawn in
	offset mgl64.Vec2
}

func (c *commands) AddAction(action plugin.Action) (release func(), err error) {
	i := slices.IndexFunc(c.actions, func(a *Action) bool { return a.Name == action.Name })
	if i < 0 && len(c.actions) == mostActions {
		return nil, fmt.Errorf("all plugins together have at most %d actions", mostActions)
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

func pluginInput(input []uint64) []uint64 { return input[len(input)-pluginWords:] }

func (c *commands) Input(pawn ecs.ID, action string) (held, pressed bool, aim [2]float64) {
	e := c.entity(pawn)
	if e == nil || len(e.Input) != c.world.Game.Input.Len() {
		return false, false, aim
	}
	now, before := pluginInput(e.Input), pluginInput(e.inputBefore)
	for i, word := range now[aimWord:] {
		aim[i] = float64(int32(word>>1)^-int32(word&1)) / aimSteps
	}
	if place := slices.Index(c.places[:], action); place >= 0 {
		held, pressed = now[heldWord]>>place&1 != 0, (now[pressesWord]^before[pressesWord])>>(4*place)%pressCycle != 0
	}
	return held, pressed, aim
}

// Press puts a player's actions in an input, as Input.Apply does with the game's.
func (p *Plugins) Press(input []uint64, hands Hands, keep bool) {
	words := pluginInput(input)
	if !keep {
		words[heldWord] = 0
	}
	for place, name := range p.commands.places {
		if slices.Contains(hands.Held, name) {
			words[heldWord] |= 1 << place
		}
		if shift := 4 * place; slices.Contains(hands.Pressed, name) {
			count := (words[pressesWord]>>shift + 1) % pressCycle
			words[pressesWord] = words[pressesWord]&^((pressCycle-1)<<shift) | count<<shift
		}
	}
}

// AimOf finds what a client's player points at.
func (w *World) AimOf(hands Hands) (aim Aim) {
	pawn := w.Scene.Self.Entity()
	if pawn == nil || hands.In == nil || hands.In.Gone() {
		return aim
	}
	for _, e := range slices.Concat([]*Entity{pawn}, w.Scene.Notables(), w.Predicted) {
		r := e.Replica
		if e.Body == nil || r.In.Gone() {
			continue
		}
		offset := frames.ConvertShown(frames.Pose{Position: hands.At}, hands.In, r.In).From(r.State.Pose)
		if aim.on == nil || fmath.Len(offset) < e.Reach && (aim.on == pawn || e.Reach < aim.on.Reach) {
			aim = Aim{e, r.In, fmath.Rotate(offset, -r.State.Angle)}
		}
	}
	return aim
}

// Put writes an aim into the input of the tick that is about to run. It gives the way from the player's entity to the
// place, as CastAsSeen will find the two, given that what is not predicted was drawn at a time in ticks.
func (aim Aim) Put(input []uint64, drawnAt float64) {
	var way mgl64.Vec2
	if aim.on != nil && aim.on.In() != nil && !aim.in.Gone() {
		w := aim.on.World
		if pawn := w.Scene.Self.Entity(); pawn != nil && pawn.In() != nil {
			s := sight{World: w, player: &w.Scene.Self, reader: w.Interpolator(SnapshotInterval), tick: drawnAt}
			in, pose := s.place(aim.on)
			way = s.convert(pose.Moved(fmath.Rotate(aim.offset, pose.Angle)), in, pawn.In()).From(pawn.State().Pose)
		}
	}
	for i, metres := range fmath.Limit(way, farthestAim) {
		steps := int32(math.Round(metres * aimSteps))
		pluginInput(input)[aimWord+i] = uint64(uint32(steps<<1 ^ steps>>31))
	}
}
