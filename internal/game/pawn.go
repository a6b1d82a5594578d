package game

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
)

// A pawn's build and pace.
const (
	PawnHeight = 1.7 // m
	WalkSpeed  = 5.0 // m/s
	// JetRange is how near a ship must be, in metres, for the jetpack to take its speed from it.
	JetRange = 250.0

	pawnRadius = 0.3
	pawnMass   = 80
	runSpeed   = 8.0
	footGrip   = 45.0 // m/s²
	jumpSpeed  = 5.4
	jetThrust  = 18.0 // m/s²
	jetSpeed   = 6.0  // against the frame or the nearest ship; boost lifts the limit
	turnRate   = 5.0  // rad/s towards up
	leapTicks  = 8
	eagerTicks = 6
)

// Pawn is a player's figure.
type Pawn struct {
	Input Input // as of the last tick
	Next  Input // for this tick

	FacesLeft, Grounded, Seated bool

	Leap  uint8   // ticks for which a jump keeps the feet off the ground
	Eager uint8   // ticks for which a press of jump still waits for the ground
	Jet   [2]int8 // the jetpack's thrust in the pawn's axes, of Full

	WantsTravel bool // set for the tick in which travel was pressed
}

func pawnBody() physics.BodyDef {
	const half = PawnHeight/2 - pawnRadius
	shape := physics.NewCapsule(mgl64.Vec2{0, -half}, mgl64.Vec2{0, half}, pawnRadius)
	// Pawns pass through each other, since no client can predict another player.
	shape.Category, shape.Ignores = GroupPawn, GroupPawn
	return physics.BodyDef{Mass: pawnMass, FixedRotation: true, NeverSleeps: true, Shapes: []physics.Shape{shape}}
}

func (w *World) eachPawn(visit func(*Entity, *Pawn)) {
	for batch := range ecs.Query2(w.Entities, w.Pawns) {
		for i, e := range batch.A {
			if e.Simulated && e.In() != nil {
				visit(e, &batch.B[i])
			}
		}
	}
}

func (w *World) movePawns(step systems.Step) {
	w.eachPawn(func(e *Entity, pawn *Pawn) {
		frame, state := e.Body.Frame(), e.Body.SimState()
		gravity := frame.Gravity().At(mgl64.Vec2(e.Body.State().Point()))
		pawn.Jet, pawn.Leap = [2]int8{}, max(pawn.Leap, 1)-1
		if ship := w.Piloted(e); ship != nil {
			seat := frame.ToSim(*ship.Hull.Seat)
			pawn.FacesLeft, pawn.Grounded = false, true
			must(e.Body.SetSimState(physics.State{Position: mgl64.Vec2(seat)}))
			return
		}
		if pawn.Input.X != 0 {
			pawn.FacesLeft = pawn.Input.X < 0
		}
		state.Angle, state.Spin = turnUpright(state.Angle, gravity, step.Delta), 0
		footing, found := findFooting(e.Body, state)
		pawn.Grounded = found && pawn.Leap == 0 && pawn.Input.Y <= 0
		switch {
		case pawn.Grounded && pawn.Eager > 0:
			up := fmath.Rotate(mgl64.Vec2{0, 1}, state.Angle)
			state.Velocity = fmath.AddScaled(state.Velocity, up, jumpSpeed-fmath.Dot(fmath.Sub(state.Velocity, footing.velocity), up))
			pawn.Grounded, pawn.Leap, pawn.Eager = false, leapTicks, 0
			if !step.Replaying {
				w.Jumped.Emit(e)
			}
		case pawn.Grounded:
			state.Velocity = footing.walk(state.Velocity, pawn.Input, step.Delta)
			// The pawn has no friction, so this is what keeps it from sliding down a slope.
			state = w.cancel(state, fmath.AddScaled(gravity, footing.normal, -fmath.Dot(gravity, footing.normal)))
		default:
			state = w.jet(e, pawn, state, gravity)
		}
		must(e.Body.SetSimState(state))
	})
}

func turnUpright(angle float64, gravity mgl64.Vec2, dt float64) float64 {
	if fmath.Len(gravity) < 0.05 {
		return angle
	}
	most := float64(turnRate * dt)
	return angle + fmath.Clamp(fmath.Wrap(UpAngle(gravity)-angle), -most, most)
}

// UpAngle returns the heading of something that stands upright in a field.
func UpAngle(gravity mgl64.Vec2) float64 { return fmath.Atan2(gravity[0], -gravity[1]) }

// footing is the surface under a pawn's feet.
type footing struct{ normal, velocity mgl64.Vec2 }

// findFooting casts through the frame's base, which is at its simulation pose
// on both sides whenever the rules run.
func findFooting(body *frames.Body, state physics.State) (footing, bool) {
	const (
		reach    = PawnHeight/2 + 0.2 // enough on a 45° slope
		steepest = 0.6                // cosine of the slope
	)
	up := fmath.Rotate(mgl64.Vec2{0, 1}, state.Angle)
	for _, side := range [...]float64{0, -0.22, 0.22} {
		from := fmath.AddScaled(body.Placed(), fmath.Perp(up), side)
		hit, ok := body.Frame().Cast(from, fmath.AddScaled(from, up, -reach), ^GroupPawn)
		if !ok || fmath.Dot(hit.Normal, up) < steepest {
			continue
		}
		found := footing{normal: hit.Normal}
		if under := hit.Body.SimState(); !hit.Copy {
			found.velocity = fmath.AddScaled(under.Velocity, fmath.Perp(fmath.Sub(hit.Point, under.Position)), under.Spin)
		}
		return found, true
	}
	return footing{}, false
}

func (f footing) walk(velocity mgl64.Vec2, input Input, dt float64) mgl64.Vec2 {
	pace := WalkSpeed
	if input.Boost {
		pace = runSpeed
	}
	along, relative := fmath.Scale(fmath.Perp(f.normal), -1), fmath.Sub(velocity, f.velocity)
	wanted, most := float64(pace*axis(input.X)), float64(footGrip*dt)
	velocity = fmath.AddScaled(velocity, along, fmath.Clamp(wanted-fmath.Dot(relative, along), -most, most))
	if rising := fmath.Dot(relative, f.normal); rising > 0 {
		velocity = fmath.AddScaled(velocity, f.normal, -min(rising, float64(2*most)))
	}
	return velocity
}
