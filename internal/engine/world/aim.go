package world

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// Every input ends in these words, which are the plugins'.
const (
	HeldWord    = iota // a bit for each action
	PressesWord        // four bits for each, that count its presses
	aimWord            // two of them
	pluginWords = aimWord + 2
)

const (
	aimSteps    = 256 // to a metre
	farthestAim = 1e6 // m
)

// PluginInput returns the plugins' words of an input.
func PluginInput(input []uint64) []uint64 { return input[len(input)-pluginWords:] }

// PluginInputs returns the plugins' words of an entity's input in this tick and the last, or nil if it has no player.
func (e *Entity) PluginInputs() (now, before []uint64) {
	if len(e.Input) != e.World.Game.Input.Len() {
		return nil, nil
	}
	return PluginInput(e.Input), PluginInput(e.inputBefore())
}

// AimIn returns the way that Aim.Put has written, in metres.
func AimIn(input []uint64) (way [2]float64) {
	for i, word := range PluginInput(input)[aimWord:] {
		way[i] = float64(int32(word>>1)^-int32(word&1)) / aimSteps
	}
	return way
}

// Aim is a place that a player points at. It moves with the body that it is on, or else with their own.
type Aim struct {
	on     *Entity
	in     *frames.Frame // that was drawn in
	offset mgl64.Vec2
}

// AimOf finds what a client's player points at: a point of a frame as it was last drawn, or with no frame nothing.
func (w *World) AimOf(in *frames.Frame, at frames.Local) (aim Aim) {
	pawn := w.Scene.Self.Entity()
	if pawn == nil || in == nil || in.Gone() {
		return aim
	}
	for _, e := range slices.Concat([]*Entity{pawn}, w.Scene.Notables(), w.Predicted) {
		r := e.Replica
		if e.Body == nil || r.In.Gone() {
			continue
		}
		offset := frames.ConvertShown(frames.Pose{Position: at}, in, r.In).From(r.State.Pose)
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
		PluginInput(input)[aimWord+i] = uint64(uint32(steps<<1 ^ steps>>31))
	}
}
