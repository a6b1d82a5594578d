package frames

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// FeelFictitious sets whether the body feels its frame's acceleration and
// turning: the linear, Euler, centrifugal and Coriolis forces. By default it
// feels none, and a frame is a still place however it moves.
func (b *Body) FeelFictitious(feel bool) {
	b.scene()
	b.frame.felt, b.fictitious = without(b.frame.felt, b), feel
	if feel {
		b.frame.felt = append(b.frame.felt, b)
	}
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
	inParent := fmath.Add(f.acceleration, outer.at(f.state))
	return drift{fmath.Rotate(inParent, -f.state.Angle), outer.spin + f.state.Spin, outer.spinRate + f.spinRate}
}

// at returns the acceleration against the root of something that keeps its velocity in the frame.
func (d drift) at(state State) mgl64.Vec2 {
	point := state.Point()
	sum := fmath.AddScaled(d.acceleration, fmath.Perp(point), d.spinRate)
	sum = fmath.AddScaled(sum, point, -d.spin*d.spin)
	return fmath.AddScaled(sum, fmath.Perp(state.Velocity), 2*d.spin)
}

func (f *Frame) applyFictitious(dt float64) {
	if len(f.felt) == 0 {
		return
	}
	d := f.drift()
	if d == (drift{}) {
		return
	}
	for _, b := range f.felt {
		if b.def.Kind == physics.Dynamic {
			sim := b.sim
			sim.Velocity = fmath.AddScaled(sim.Velocity, d.at(b.State()), -dt)
			if !b.def.FixedRotation {
				sim.Spin -= float64(d.spinRate * dt)
			}
			must(b.SetSimState(sim))
		}
	}
}
