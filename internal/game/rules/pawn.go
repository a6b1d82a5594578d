package rules

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// A pawn's build and pace.
const (
	PawnHeight = 1.7 // m
	WalkSpeed  = 5.0 // m/s, until the host tunes it

	pawnRadius = 0.3
	pawnMass   = 80
	footGrip   = 45.0 // m/s²
	turnRate   = 5.0  // rad/s towards up
	leapTicks  = 8
	eagerTicks = 6
)

// Figure is what a pawn is built from.
type Figure struct{ Name string }

// Pawn is the state of a player's figure.
type Pawn struct {
	Held                        Held
	FacesLeft, Grounded, Seated bool
	Leap                        uint8   // ticks for which a jump keeps the feet off the ground
	Eager                       uint8   // ticks for which a press of jump still waits for the ground
	Jet                         [2]int8 // the jetpack's thrust in the pawn's axes, of Full
	Carrying                    sim.ID
	Parting                     uint8 // ticks for which a prop that it has let go of still passes through it
	Waiting                     bool  // its player is away
	Passing                     bool  // it passes through other pawns, until it is clear of them
	Squeeze                     uint8 // ticks for which it has pressed on one in a tight place
}

// Player is what plugins can read of a pawn. Built plugins have its layout compiled in, so it does not follow Pawn.
type Player struct {
	Move                           [2]float64 // right and up, from -1 to 1
	Boost, Brake, Grounded, Seated bool
}

// What a pawn is.
var (
	PawnKind = sim.NewKind(Game, "pawn", buildPawn)
	Pawns    = sim.NewComponent[Pawn](Game, "pawn").Predicted()
	Jumped   = sim.NewEffect[struct{}](Game, "jump").Within(earshot)
)

func buildPawn(e *sim.Entity, figure *Figure) sim.Parts {
	Pawns.Set(e, Pawn{Passing: true})
	visits.Set(e, visit{})
	body := physics.BodyDef{Mass: pawnMass, FixedRotation: true, NeverSleeps: true, Shapes: []physics.Shape{pawnShape(pawnRadius)}}
	return sim.Parts{Name: figure.Name, Body: &body, Reach: PawnHeight / 2}
}

func showPlayer(pawn *Pawn) Player {
	held := pawn.Held
	return Player{[2]float64{axis(held.X), axis(held.Y)}, held.Boost, held.Brake, pawn.Grounded, pawn.Seated}
}

func movePawns(w *sim.World) {
	for e, pawn := range Pawns.Each(w) {
		pawn.Jet, pawn.Leap = [2]int8{}, max(pawn.Leap, 1)-1
		jostled := makeWay(e, pawn)
		if ship := Piloted(e); ship != nil {
			pawn.FacesLeft, pawn.Grounded = false, true
			e.SetMotion(physics.State{Position: mgl64.Vec2(e.In().ToSim(*HullOf(ship).Seat))})
			continue
		}
		if pawn.Held.X != 0 {
			pawn.FacesLeft = pawn.Held.X < 0
		}
		e.SetMotion(move(e, pawn, jostled))
	}
}

// move returns the motion of a pawn that walks, jumps or jets.
func move(e *sim.Entity, pawn *Pawn, jostled bool) physics.State {
	w := e.World()
	state := e.Motion()
	gravity := Weight(e.World(), e.In(), e.State().Point())
	state.Angle, state.Spin = turnUpright(state.Angle, gravity, w.Delta()), 0
	footing, found := findFooting(e, pawn, state)
	pawn.Grounded = found && pawn.Leap == 0 && pawn.Held.Y <= 0
	switch {
	case pawn.Grounded && pawn.Eager > 0:
		up := fmath.Rotate(mgl64.Vec2{0, 1}, state.Angle)
		state.Velocity = fmath.AddScaled(state.Velocity, up, float64(jumping.Get(w)*math.Sqrt(burden(e)))-fmath.Dot(fmath.Sub(state.Velocity, footing.velocity), up))
		pawn.Grounded = false
		pawn.Leap = leapTicks
		pawn.Eager = 0
		Jumped.Fire(e, struct{}{})
		jumps.Fire(e, "")
		return state
	case pawn.Grounded:
		grip := footGrip
		if jostled && pawn.Held.X == 0 {
			grip *= jostledGrip
		}
		state.Velocity = footing.walk(w, state.Velocity, pawn.Held, float64(grip*w.Delta()))
		// The pawn has no friction, so this is what keeps it from sliding down a slope.
		return cancel(w, state, fmath.AddScaled(gravity, footing.normal, -fmath.Dot(gravity, footing.normal)))
	}
	return jet(e, pawn, state, gravity)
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
func findFooting(e *sim.Entity, pawn *Pawn, state physics.State) (footing, bool) {
	const (
		reach    = PawnHeight/2 + 0.2 // enough on a 45° slope
		steepest = 0.6                // cosine of the slope
	)
	up := fmath.Rotate(mgl64.Vec2{0, 1}, state.Angle)
	for _, side := range [...]float64{0, -0.22, 0.22} {
		from := fmath.AddScaled(frames.Placed(state.Position), fmath.Perp(up), side)
		to := fmath.AddScaled(from, up, -reach)
		hit, ok := e.In().CastAcross(from, to, ^GroupCarried)
		if ok && passesThrough(pawn, e.World().Of(hit.Body.Key())) {
			hit, ok = e.In().CastAcross(from, to, ^(GroupPawn | GroupCarried))
		}
		if !ok || fmath.Dot(hit.Normal, up) < steepest {
			continue
		}
		found := footing{normal: hit.Normal}
		switch under := hit.Body.SimState(); {
		case hit.Body == e.In().Carrier():
		case hit.Body.Frame() == e.In():
			found.velocity = fmath.AddScaled(under.Velocity, fmath.Perp(fmath.Sub(hit.Point, under.Position)), under.Spin)
		default:
			found.velocity = frames.Convert(hit.Body.State(), hit.Body.Frame(), e.In()).VelocityAt(e.In().Base().Unplace(hit.Point))
		}
		if platform := PlatformKind.Data(e.World().Of(hit.Body.Key())); platform != nil {
			found.velocity = fmath.AddScaled(found.velocity, fmath.Perp(hit.Normal), -platform.Belt)
		}
		return found, true
	}
	return footing{}, false
}

// walk changes a velocity by at most some m/s along the ground.
func (f footing) walk(w *sim.World, velocity mgl64.Vec2, input Held, most float64) mgl64.Vec2 {
	pace := Walking.Get(w)
	if input.Boost {
		pace = running.Get(w)
	}
	along, relative := fmath.Scale(fmath.Perp(f.normal), -1), fmath.Sub(velocity, f.velocity)
	wanted := float64(pace * axis(input.X))
	velocity = fmath.AddScaled(velocity, along, fmath.Clamp(wanted-fmath.Dot(relative, along), -most, most))
	if rising := fmath.Dot(relative, f.normal); rising > 0 {
		velocity = fmath.AddScaled(velocity, f.normal, -min(rising, float64(2*most)))
	}
	return velocity
}
