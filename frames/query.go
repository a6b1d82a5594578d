package frames

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Hit is where a ray met a body. P is the space that the ray was given in.
type Hit[P Local | Sim | Placed] struct {
	Body     *Body // for a hit on an interior copy, its source: the carrier
	Copy     bool  // the hit was on an interior copy
	Shape    int   // index into the body's shapes
	Point    P
	Normal   mgl64.Vec2 // in the ray's axes
	Fraction float64    // of the way along the ray
}

func respace[To, From Local | Sim | Placed](hit Hit[From], from, to To, turn float64) Hit[To] {
	point := fmath.AddScaled(from, fmath.Sub(to, from), hit.Fraction)
	return Hit[To]{hit.Body, hit.Copy, hit.Shape, point, fmath.Rotate(hit.Normal, turn), hit.Fraction}
}

// Raycast finds the first solid shape between two points of the frame's own scene.
func (f *Frame) Raycast(from, to Sim, mask physics.Category) (Hit[Sim], bool) {
	hit, ok := f.liveScene().Raycast(mgl64.Vec2(from), mgl64.Vec2(to), mask)
	if !ok {
		return Hit[Sim]{}, false
	}
	b := f.world.bodies[hit.Body]
	return Hit[Sim]{b, b == f.carrier, hit.Shape, Sim(hit.Point), hit.Normal, hit.Fraction}, true
}

// Cast is Raycast through the frame's current base. It agrees with physics
// while the frame is simulating or held, and with the picture otherwise.
func (f *Frame) Cast(from, to Placed, mask physics.Category) (Hit[Placed], bool) {
	base := f.Base()
	pivot := f.ToSim(base.Pivot)
	hit, ok := f.Raycast(fmath.Add(pivot, base.fromPivot(from)), fmath.Add(pivot, base.fromPivot(to)), mask)
	if !ok {
		return Hit[Placed]{}, false
	}
	return respace(hit, from, to, base.Angle), true
}

func (f *Frame) placeSim(point Sim) Placed {
	base := f.Base()
	return fmath.Add(base.At, fmath.Rotate(fmath.Sub(point, f.ToSim(base.Pivot)), base.Angle))
}

// RaycastAcross finds the first solid shape between two points of this frame,
// in every frame that the ray passes through.
func (f *Frame) RaycastAcross(from, to Local, mask physics.Category) (Hit[Local], bool) {
	hit, in := f.castAround(Pose{Position: from}, Pose{Position: to}, mask, nil)
	if in == nil {
		return Hit[Local]{}, false
	}
	return respace(hit, from, to, ConvertAngle(0, in, f)), true
}

// castAround casts in f and on through its neighbours, except the one that the ray came from.
func (f *Frame) castAround(a, z Pose, mask physics.Category, came *Frame) (first Hit[Sim], in *Frame) {
	if hit, ok := f.Raycast(f.toSim(a), f.toSim(z), mask); ok {
		first, in = hit, f
	}
	visit := func(next *Frame, a, z Pose) {
		if hit, found := next.castAround(a, z, mask, f); found != nil && (in == nil || hit.Fraction < first.Fraction) {
			first, in = hit, found
		}
	}
	for _, child := range f.children {
		if child == came {
			continue
		}
		a, z := child.state.Relative(a), child.state.Relative(z)
		if _, enters := child.bounds.entry(a.Point(), z.Point()); enters || child.bounds.IsZero() {
			visit(child, a, z)
		}
	}
	staysInside := !f.bounds.IsZero() && f.bounds.outside(a.Point()) <= 0 && f.bounds.outside(z.Point()) <= 0
	if f.parent != nil && f.parent != came && !staysInside {
		visit(f.parent, f.state.Compose(a), f.state.Compose(z))
	}
	return first, in
}

// AppendInBox appends the frame's bodies with a shape near the box between low and high.
func (f *Frame) AppendInBox(dst []*Body, low, high Local, mask physics.Category) []*Body {
	f.world.keys = f.liveScene().AppendInBox(f.world.keys[:0], mgl64.Vec2(f.ToSim(low)), mgl64.Vec2(f.ToSim(high)), mask)
	return f.appendFound(dst)
}

// AppendAtPoint appends the frame's bodies with a shape that holds a point.
func (f *Frame) AppendAtPoint(dst []*Body, point Local, mask physics.Category) []*Body {
	f.world.keys = f.liveScene().AppendAtPoint(f.world.keys[:0], mgl64.Vec2(f.ToSim(point)), mask)
	return f.appendFound(dst)
}

func (f *Frame) appendFound(dst []*Body) []*Body {
	for _, key := range f.world.keys {
		if b := f.world.bodies[key]; b.frame == f {
			dst = append(dst, b)
		}
	}
	return dst
}
