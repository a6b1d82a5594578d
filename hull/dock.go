package hull

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// How fast [Dock] draws two ports together.
const (
	drawSpeed = 0.8 // m/s
	drawSpin  = 0.3 // rad/s
)

// Port is a place on a hull's skin at which another can dock.
type Port struct {
	Of     *sim.Entity
	At     mgl64.Vec2 // in the hull's coordinates
	Facing float64    // rad: the way out, counter-clockwise from the hull's right
}

// Gap returns how another port stands against this one, in the axes of this one's hull.
// Its angle is zero when they face each other.
func (p Port) Gap(other Port) frames.State {
	hull := frames.Convert(other.Of.State(), other.Of.In(), p.Of.Frame())
	gap := frames.State{Pose: hull.Compose(frames.Pose{Position: frames.Local(other.At)}), Spin: hull.Spin}
	gap.Pose = gap.Moved(fmath.Scale(p.At, -1))
	gap.Angle = fmath.Wrap(hull.Angle + other.Facing - p.Facing - math.Pi)
	gap.Velocity = hull.VelocityAt(frames.Local(other.At))
	return gap
}

// Dock welds a port's hull to another's, by its joint with a key. The first call joins them as they stand, and gives
// all that is then docked one motion, with the momentum that it had. So nothing jumps or swings. Call it again in each
// tick, and it draws the ports together until it reports that they have met. To part them, call [sim.Entity.Unjoin].
func Dock(own, other Port, key physics.Key) (met bool, err error) {
	e := own.Of
	index := slices.IndexFunc(e.Joints(), func(def physics.JointDef) bool {
		return def.Key == key && def.Kind == physics.Weld && def.A == physics.Key(other.Of.ID())
	})
	if index < 0 {
		anchor := fmath.Add(other.At, other.Gap(own).Point())
		angle := frames.Convert(e.State(), e.In(), other.Of.In()).Angle - other.Of.State().Angle
		err = e.Join(physics.JointDef{Key: key, Kind: physics.Weld, A: physics.Key(other.Of.ID()), AnchorA: anchor, AnchorB: own.At, Angle: angle})
		if err == nil {
			unite(Docked(e))
		}
		return false, err
	}

	def, dt := e.Joints()[index], e.World().Delta()
	way := fmath.Sub(other.At, def.AnchorA)
	turn := fmath.Wrap(other.Facing + math.Pi - own.Facing - def.Angle)
	if way == (mgl64.Vec2{}) && math.Abs(turn) < 1e-9 {
		return true, nil
	}
	if step := float64(drawSpeed * dt); fmath.Len(way) > step {
		def.AnchorA = fmath.Add(def.AnchorA, fmath.Limit(way, step))
	} else {
		def.AnchorA = other.At
	}
	def.Angle += fmath.Clamp(turn, -drawSpin*dt, drawSpin*dt)
	return false, e.Join(def)
}

// Docked returns an entity and all that is welded to it, directly or not, in the order of their ids.
func Docked(e *sim.Entity) []*sim.Entity {
	group := []*sim.Entity{e}
	for next := 0; next < len(group); next++ {
		for _, other := range joined(group[next], func(def physics.JointDef) bool { return def.Kind == physics.Weld }) {
			if !slices.Contains(group, other) {
				group = append(group, other)
			}
		}
	}
	slices.SortFunc(group, byID)
	return group
}

// centreOf returns the state of an entity's centre of mass in a frame.
func centreOf(e *sim.Entity, in *frames.Frame) frames.State {
	state := frames.Convert(e.State(), e.In(), in)
	arm := fmath.Rotate(e.Body().MassData().Centre, state.Angle)
	return frames.State{Pose: state.Moved(arm), Velocity: fmath.AddScaled(state.Velocity, fmath.Perp(arm), state.Spin), Spin: state.Spin}
}

// Centre returns how some bodies move as a whole, in a frame: their centre of mass, its velocity, and the spin that
// gives their angular momentum. The angle is that of the first.
func Centre(group []*sim.Entity, in *frames.Frame) frames.State {
	first := centreOf(group[0], in)
	if len(group) == 1 {
		return first
	}
	// Sums are taken against the first, so that they stay exact at any distance and speed.
	var mass, inertia, turning float64
	var lean, momentum mgl64.Vec2
	for _, e := range group {
		own, state := e.Body().MassData(), centreOf(e, in)
		arm, velocity := state.From(first.Pose), fmath.Sub(state.Velocity, first.Velocity)
		mass += own.Mass
		lean = fmath.AddScaled(lean, arm, own.Mass)
		momentum = fmath.AddScaled(momentum, velocity, own.Mass)
		inertia += float64(own.Mass * fmath.Dot(arm, arm))
		turning += float64(own.Mass * fmath.Cross(arm, velocity))
		if !math.IsInf(own.Inertia, 1) {
			inertia += own.Inertia
			turning += float64(own.Inertia * state.Spin)
		}
	}
	if !(mass > 0 && inertia > 0) {
		return first
	}
	arm, velocity := fmath.Scale(lean, 1/mass), fmath.Scale(momentum, 1/mass)
	spin := (turning - fmath.Cross(arm, momentum)) / (inertia - fmath.Dot(arm, lean))
	return frames.State{Pose: first.Moved(arm), Velocity: fmath.Add(first.Velocity, velocity), Spin: spin}
}

// Accelerate changes the velocity and the spin of some bodies as if they were one, about their centre of mass,
// so that no joint between them is strained. The velocity is in a frame's axes.
func Accelerate(group []*sim.Entity, in *frames.Frame, velocity mgl64.Vec2, spin float64) {
	centre := Centre(group, in)
	for _, e := range group {
		arm := frames.Convert(e.State(), e.In(), in).From(centre.Pose)
		push(e, in, fmath.AddScaled(velocity, fmath.Perp(arm), spin), spin)
	}
}

// unite gives some bodies one motion: that of any which nothing can push, and else the one that keeps their momentum.
func unite(group []*sim.Entity) {
	in := group[0].In()
	whole := Centre(group, in)
	if fixed := slices.IndexFunc(group, func(e *sim.Entity) bool { return e.Body().Kind() != physics.Dynamic }); fixed >= 0 {
		whole = centreOf(group[fixed], in)
	}
	for _, e := range group {
		state := frames.Convert(e.State(), e.In(), in)
		wanted := fmath.AddScaled(whole.Velocity, fmath.Perp(state.From(whole.Pose)), whole.Spin)
		push(e, in, fmath.Sub(wanted, state.Velocity), whole.Spin-state.Spin)
	}
}

// push adds to the velocity of a dynamic body's origin, in a frame's axes, and to its spin.
func push(e *sim.Entity, in *frames.Frame, velocity mgl64.Vec2, spin float64) {
	if e.Body().Kind() != physics.Dynamic {
		return
	}
	motion := e.Motion()
	motion.Velocity = fmath.Add(motion.Velocity, frames.ConvertDirection(velocity, in, e.In()))
	motion.Spin += spin
	e.SetMotion(motion)
}
