package frames

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

const (
	// impossibleSpeed, in m/s or rad/s, crosses a solar system in a hundredth of a second.
	impossibleSpeed = 1e15
	// impossiblePlace, in metres or radians, is a little short of where zones end.
	impossiblePlace = lastZone / 10
	// maxRunaways is how many a world keeps until they are taken.
	maxRunaways = 256
)

// Runaway is a body whose state became impossible: not a number, or beyond 1e15 m/s or 1e29 m. A step,
// a push or a new state may do that. The body was put back, at rest, in the last place that it had.
type Runaway struct {
	Body  *Body
	Frame *Frame        // in place of Body, for a frame whose script gave such a state
	State physics.State // the impossible one
}

// TakeRunaways appends the bodies that have been put back since the last call.
func (w *World) TakeRunaways(dst []Runaway) []Runaway {
	dst, w.runaways = append(dst, w.runaways...), emptied(w.runaways)
	return dst
}

func (w *World) noteRunaways(z *zone) {
	w.runaways = append(w.runaways, z.runaways[:min(len(z.runaways), maxRunaways-len(w.runaways))]...)
	z.runaways = emptied(z.runaways)
}

func isPossible(s *physics.State) bool {
	return math.Abs(s.Velocity[0])+math.Abs(s.Velocity[1])+math.Abs(s.Spin) < impossibleSpeed &&
		math.Abs(s.Position[0])+math.Abs(s.Position[1])+math.Abs(s.Angle) < impossiblePlace
}

// putBack stops a body where it was last read. It changes only the body and its zone, so any worker may call it.
func (b *Body) putBack(impossible physics.State) {
	z := b.zone
	b.sim = physics.State{Position: b.sim.Position, Angle: b.sim.Angle}
	if scene, rewinds := z.scene.(physics.Rewinder); rewinds && b.kind == physics.Dynamic {
		// What its contacts and joints pushed with is as impossible.
		must(scene.Recall([]physics.Memory{{Body: b.key, State: b.sim}}))
	} else {
		must(z.scene.SetState(b.id, b.sim))
	}
	b.dropForces()
	b.own().spanned = nil
	z.runaways = append(z.runaways, Runaway{Body: b, State: impossible})
}

// runsAway is StopIfImpossible for a state that a scene would take. Any other is left for the scene to refuse.
func (b *Body) runsAway(state physics.State) bool {
	return !isPossible(&state) && state.Validate() == nil && b.StopIfImpossible(state)
}

// StopIfImpossible reports whether a state that the body is about to be given is impossible. If so it
// stops the body where it is, as a [Runaway]. SetState does that by itself, but refuses what is not finite.
func (b *Body) StopIfImpossible(state physics.State) bool {
	b.scene()
	if isPossible(&state) {
		return false
	}
	b.putBack(state)
	b.frame.world.noteRunaways(b.zone)
	b.refresh()
	return true
}

// afterImpulse returns the state that the body would have after an impulse, in N s and N m s.
func (b *Body) afterImpulse(impulse mgl64.Vec2, angular float64) physics.State {
	state := b.sim
	if b.kind == physics.Dynamic {
		mass := b.MassData()
		state.Velocity = fmath.AddScaled(state.Velocity, impulse, 1/mass.Mass)
		state.Spin += angular / mass.Inertia
	}
	return state
}

// afterForce is afterImpulse for a force and a torque that last a step.
func (b *Body) afterForce(force mgl64.Vec2, torque float64) physics.State {
	dt := cmp.Or(b.frame.world.dt, 1.0/60)
	return b.afterImpulse(fmath.Scale(force, dt), torque*dt)
}

// followScript moves a scripted frame to the world's time. It stays where it is if that is impossible.
func (f *Frame) followScript() {
	w := f.world
	state := f.script(w.now)
	if plain := state.Plain(); !isPossible(&plain) {
		if len(w.runaways) < maxRunaways {
			w.runaways = append(w.runaways, Runaway{Frame: f, State: plain})
		}
		state = State{Pose: f.state.Pose}
	}
	f.move(state)
}
