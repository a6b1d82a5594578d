package rules

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/sim"
)

// What a pawn can pick up.
const (
	MaxCarriedMass = 200 // kg
	MaxCarriedSize = 1.5 // m
	grabReach      = 1.1 // m from the pawn's middle to the prop's side
)

// Carried returns the prop in a pawn's hands, or nil.
func Carried(e *sim.Entity) *sim.Entity {
	if pawn := Pawns.Get(e); pawn != nil && pawn.Parting == 0 {
		return pawn.prop(e.World())
	}
	return nil
}

func (p *Pawn) prop(w *sim.World) *sim.Entity {
	if prop := w.Entity(p.Carrying); PropKind.Data(prop) != nil && prop.In() != nil {
		return prop
	}
	return nil
}

// Grabbable returns the prop that a pawn could pick up, or nil.
func Grabbable(e *sim.Entity) (found *sim.Entity) {
	if pawn := Pawns.Get(e); pawn == nil || e.In() == nil || pawn.Seated || pawn.Carrying != 0 {
		return nil
	}
	var buffer [16]*frames.Body
	at, nearest := e.State().Point(), grabReach
	around := fmath.Scale(mgl64.Vec2{1, 1}, grabReach+float64(1e-15*fmath.Len(at))) // with a few steps of a float64
	for _, body := range e.In().AppendInBox(buffer[:0], fmath.Sub(at, around), fmath.Add(at, around), GroupProp) {
		other := e.World().Of(body.Key())
		prop := PropKind.Data(other)
		if prop == nil || !other.Simulated() || prop.Size > MaxCarriedSize || prop.Mass() > MaxCarriedMass {
			continue
		}
		distance := fmath.Len(other.State().From(e.State().Pose)) - float64(prop.Size/2)
		if distance > nearest || distance == nearest && other.ID() > found.ID() {
			continue
		}
		if _, walled := e.In().CastAcross(e.Body().Placed(), other.Body().Placed(), GroupHull); !walled {
			found, nearest = other, distance
		}
	}
	return found
}

// burden returns the share of a pawn's strength that is left by what it carries.
func burden(e *sim.Entity) float64 {
	if prop := PropKind.Data(Carried(e)); prop != nil {
		return pawnMass / (pawnMass + prop.Mass())
	}
	return 1
}

// ThrowVelocity returns that of a prop which is thrown with an aim, in the pawn's axes and against its own.
func ThrowVelocity(prop *Prop, aim int16) mgl64.Vec2 {
	const fastest, light = 12, 15 // m/s, and the kg up to which it is that fast
	return fmath.Rotate(mgl64.Vec2{fastest * math.Sqrt(light/max(prop.Mass(), light)), 0}, float64(aim)*(math.Pi/(1<<15)))
}

// Aim returns the aim at an angle from a pawn's right.
func Aim(angle float64) int16 { return int16(int(math.Round(fmath.Wrap(angle) / math.Pi * (1 << 15)))) }

func carryProps(w *sim.World) {
	for e, pawn := range Pawns.Each(w) {
		carry(e, pawn, Controls.Of(e))
	}
}

func carry(e *sim.Entity, pawn *Pawn, input Input) {
	const slips = 2.5 // m from the hands at which a prop that is stuck is lost
	prop := pawn.prop(e.World())
	switch {
	case pawn.Carrying == 0:
		if input.Grab {
			grab(e, pawn)
		}
	case pawn.Parting > 0:
		pawn.Parting--
		if pawn.Parting == 0 {
			pawn.Carrying = 0
			shapeProp(prop, false)
		}
	case prop == nil || bool(input.Grab) || pawn.Seated || hold(e, pawn, prop) > slips:
		Drop(e)
	case bool(input.Throw):
		state := e.State()
		state.Velocity = fmath.Add(state.Velocity, fmath.Rotate(ThrowVelocity(PropKind.Data(prop), input.Aim), state.Angle))
		motion := prop.Motion()
		motion.Velocity = frames.Convert(state, e.In(), prop.In()).Velocity
		prop.SetMotion(motion)
		Drop(e)
	}
}

func grab(e *sim.Entity, pawn *Pawn) {
	if prop := Grabbable(e); prop != nil {
		pawn.Carrying = prop.ID()
		prop.SetDriver(e)
		pickUps.Fire(e, prop.Name())
		shapeProp(prop, true)
	}
}

// Drop has a pawn let go of what it carries, if anything.
func Drop(e *sim.Entity) {
	const partingTicks = 15
	if pawn := Pawns.Get(e); pawn != nil && pawn.Carrying != 0 && pawn.Parting == 0 {
		pawn.Parting = partingTicks
		if prop := pawn.prop(e.World()); prop != nil {
			prop.SetDriver(nil)
		}
	}
}

// hold steers a prop to a pawn's hands, and returns how far it has to go. It stays a body, so walls stop it.
func hold(e *sim.Entity, pawn *Pawn, prop *sim.Entity) (distance float64) {
	shapeProp(prop, true)           // it is so already, unless the save is of version 1
	const pull, strongest = 18, 120 // 1/s, and m/s²
	hands := mgl64.Vec2{pawnRadius + 0.05 + float64(PropKind.Data(prop).Size/2), 0.25}
	if pawn.FacesLeft {
		hands[0] = -hands[0]
	}
	wanted := e.State()
	wanted.Pose = wanted.Moved(fmath.Rotate(hands, wanted.Angle))
	wanted = frames.Convert(wanted, e.In(), prop.In())
	way := wanted.From(prop.State().Pose)
	motion := prop.Motion()
	dt := e.World().Delta()
	change := fmath.Sub(fmath.AddScaled(wanted.Velocity, way, pull), motion.Velocity)
	motion.Velocity = fmath.Add(motion.Velocity, fmath.Limit(change, strongest*dt))
	motion.Spin = pull / 2 * fmath.Wrap(wanted.Angle-motion.Angle)
	prop.SetMotion(motion)
	return fmath.Len(way)
}

// shapeProp keeps pawns from bumping into, standing on or grabbing a prop while it is carried.
func shapeProp(prop *sim.Entity, carried bool) {
	if prop == nil {
		return
	}
	shape := PropKind.Data(prop).shape()
	if carried {
		shape.Category, shape.Ignores = GroupCarried, GroupPawn
		shape.Friction = 0
	}
	must(prop.Body().SetShape(0, shape))
}
