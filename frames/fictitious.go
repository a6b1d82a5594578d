package frames

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// FeelFictitious sets whether the body feels its frame's acceleration and
// turning: the linear, Euler, centrifugal and Coriolis forces. Its free flight
// is then straight as the root sees it. By default it feels none, and a frame
// is a still place however it moves.
func (b *Body) FeelFictitious(feel bool) {
	b.scene()
	if feel == b.fictitious || b.ask(Inertial, "Body.FeelFictitious") != nil {
		return
	}
	b.frame.felt, b.fictitious = without(b.frame.felt, b), feel
	if feel {
		b.own().feltFrom = cmp.Or(b.feltFrom, &State{})
		b.frame.felt = append(b.frame.felt, b)
	}
}

// Fictitious reports what FeelFictitious has set.
func (b *Body) Fictitious() bool { return b.fictitious }

// isFelt reports whether a body in the frame, or in one within it, feels fictitious forces.
func (f *Frame) isFelt() bool {
	return len(f.felt) > 0 || slices.ContainsFunc(f.children, (*Frame).isFelt)
}

// drift is how a frame moves against the root, in the frame's own axes.
type drift struct {
	acceleration   mgl64.Vec2 // of its origin, m/s²
	spin, spinRate float64
}

func (f *Frame) drift() drift {
	if f.parent == nil {
		return drift{}
	}
	outer := f.parent.drift()
	inParent := fmath.AddScaled(fmath.Add(f.acceleration, outer.at(f.state.Point())), fmath.Perp(f.state.Velocity), 2*outer.spin)
	return drift{fmath.Rotate(inParent, -f.state.Angle), outer.spin + f.state.Spin, outer.spinRate + f.spinRate}
}

// at returns the acceleration against the root of a point of the frame.
func (d drift) at(point Local) mgl64.Vec2 {
	return fmath.AddScaled(fmath.AddScaled(d.acceleration, fmath.Perp(point), d.spinRate), point, -d.spin*d.spin)
}

// change returns the velocity that the drift adds in a step. The Coriolis force turns it, and so does no work.
func (d drift) change(state State, dt float64) mgl64.Vec2 {
	return fmath.AddScaled(fmath.Sub(fmath.Rotate(state.Velocity, -2*d.spin*dt), state.Velocity), d.at(state.Point()), -dt)
}

// eachFelt visits the bodies that the frame's drift acts on.
func (f *Frame) eachFelt(visit func(*Body, drift)) {
	if len(f.felt) == 0 {
		return
	}
	d := f.drift()
	for _, b := range f.felt {
		if b.kind == physics.Dynamic && d != (drift{}) {
			visit(b, d)
		}
	}
}

func (f *Frame) applyFictitious() {
	dt := f.world.dt
	f.eachFelt(func(b *Body, d drift) {
		mass := b.MassData()
		*b.feltFrom = b.State().atCentre(mass.Centre)
		change, torque := d.change(*b.feltFrom, dt), 0.0
		if !math.IsInf(mass.Inertia, 1) {
			torque = -d.spinRate * mass.Inertia
		}
		if b.ApplyForce(fmath.Scale(change, mass.Mass/dt), torque) != nil { // the engine has no forces
			sim := b.sim
			sim.Velocity, sim.Spin = fmath.Add(sim.Velocity, change), sim.Spin+float64(torque/mass.Inertia*dt)
			must(b.setSim(b.zone, sim))
		}
	})
}

// straighten puts each body that touched nothing just where a straight flight has taken it.
// The forces alone would let it stray, since they change within a step.
func (f *Frame) straighten() {
	w, dt := f.world, f.world.dt
	f.eachFelt(func(b *Body, d drift) {
		b.remember(&w.memory)
		if len(w.memory.Impulses) > 0 {
			return
		}
		centre := b.MassData().Centre
		from, solved := *b.feltFrom, b.State().atCentre(centre)
		change := d.change(from, dt)
		// Half of what gravity and all other forces added goes before the flight, and half after.
		half := fmath.Scale(fmath.Sub(fmath.Sub(solved.Velocity, from.Velocity), change), 0.5)
		from.Velocity = fmath.Add(from.Velocity, half)
		to := f.fly(from)
		to.Velocity = fmath.Add(to.Velocity, half)
		to.Angle = solved.Angle
		to.Spin = solved.Spin
		// Any farther, and the scene has held it back from something.
		if fmath.Len(to.From(solved.Pose)) <= float64(2*dt*(fmath.Len(change)+fmath.Len(half)))+margin {
			must(b.setSim(b.zone, b.zone.toSimState(to.atCentre(fmath.Scale(centre, -1)))))
		}
	})
}

// fly returns a state in the frame after this step of a straight flight.
func (f *Frame) fly(state State) State {
	dt := f.world.dt
	if f.parent == nil {
		return state.After(dt)
	}
	// The frame's velocity is as the last step left it, so that a push between steps is felt.
	from := State{f.before.Pose, fmath.AddScaled(f.state.Velocity, f.acceleration, -dt), f.state.Spin - float64(f.spinRate*dt)}
	to := f.state
	steady := State{from.Pose, fmath.Scale(fmath.Add(from.Velocity, to.Velocity), 0.5), (from.Spin + to.Spin) / 2}.After(dt)
	// A move that its velocity does not explain, such as the rounding of a wide orbit, is not felt.
	if fmath.Len(to.From(steady.Pose)) > fmath.Len(f.acceleration)*dt*dt {
		to.Position, to.Fine = steady.Position, steady.Fine
	}
	if math.Abs(fmath.Wrap(to.Angle-steady.Angle)) > float64(math.Abs(f.spinRate)*dt*dt)+1e-9 {
		to.Angle = steady.Angle
	}
	return to.relative(f.parent.fly(from.compose(state)))
}
