package frames

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Hit is where a ray or a shape met a body. P is the space that the cast was given in.
type Hit[P Local | Sim | Placed] struct {
	Body     *Body // for a hit on an interior copy, its source: the carrier
	Copy     bool  // the hit was on an interior copy
	Shape    int   // index into the body's shapes
	Point    P
	Normal   mgl64.Vec2 // in the ray's axes
	Fraction float64    // of the way along the ray
}

// cast is a search along a line for the first solid shape.
type cast struct {
	shape *physics.Shape // nil for a ray
	mask  physics.Category
	first physics.Hit
	in    *zone // nil until something is hit
	err   error
}

// search looks in one zone. A carrier that holds the asking frame is met as its copy, and any other as itself.
func (c *cast) search(z *zone, from, to mgl64.Vec2, angle float64, asker *Frame) {
	var (
		hit physics.Hit
		ok  bool
	)
	if c.shape == nil {
		hit, ok = z.scene.Raycast(from, to, c.mask)
	} else {
		hit, ok, c.err = z.scene.CastShape(*c.shape, from, to, angle, c.mask)
	}
	if ok && z.shows(asker.world.bodies.Get(hit.Body), asker) && (c.in == nil || cmp.Or(cmp.Compare(hit.Fraction, c.first.Fraction), cmp.Compare(hit.Body, c.first.Body)) < 0) {
		c.first, c.in = hit, z
	}
}

func (z *zone) shows(b *Body, asker *Frame) bool {
	if b.carried == nil || b.carried.deck {
		return true
	}
	return b.carries(asker) == (b.zone != z)
}

// across searches every frame that a probe passes through.
func (c *cast) across(asker *Frame, p probe) {
	asker.around(p, nil, func(f *Frame, p probe) bool {
		for _, z := range f.zonesNear(p) {
			c.search(z, z.toSim(p.from), z.toSim(p.to), p.to.Angle, asker)
		}
		return f.leadsOn(p, asker)
	})
}

// leadsOn reports whether a search for bodies goes on from the frame: outwards if it holds the asker, and else inwards.
func (f *Frame) leadsOn(p probe, asker *Frame) bool {
	return !f.keepsOnDeck(p, asker) && (!f.Contains(asker) || f.hasSurroundings())
}

// hasSurroundings reports whether there is any body or frame outside this one, beside the frames that enclose it.
func (f *Frame) hasSurroundings() bool {
	for outer := f.parent; outer != nil; outer = outer.parent {
		if len(outer.home.bodies) > 0 || len(outer.children) > 1 || len(outer.zones) > 1 {
			return true
		}
	}
	return false
}

// keepsOnDeck reports whether a probe of a deck's rider stays on that level.
func (f *Frame) keepsOnDeck(p probe, asker *Frame) bool {
	return f.deck && f.Contains(asker) && f.bounds.outside(p.from.Point()) <= 0 && f.bounds.outside(p.to.Point()) <= 0
}

// rayHit returns the result of a ray between two points, which are turned against the asking frame's axes.
func rayHit[P Local | Sim | Placed](c *cast, asker *Frame, from, to P, turn float64) (Hit[P], bool) {
	if c.in == nil {
		return Hit[P]{}, false
	}
	b, point := asker.world.bodies.Get(c.first.Body), fmath.AddScaled(from, fmath.Sub(to, from), c.first.Fraction)
	normal := fmath.Rotate(c.first.Normal, turn+ConvertAngle(0, c.in.frame, asker))
	return Hit[P]{b, b == c.in.frame.carrier, c.first.Shape, point, normal, c.first.Fraction}, true
}

// Raycast finds the first solid shape between two points, among the frame's own bodies.
func (f *Frame) Raycast(from, to Sim, mask physics.Category) (Hit[Sim], bool) {
	c := f.castOwn(from, to, mask)
	return rayHit(&c, f, from, to, 0)
}

func (f *Frame) castOwn(from, to Sim, mask physics.Category) cast {
	f.liveScene()
	c, p := cast{mask: mask}, probe{from: f.fromSim(from), to: f.fromSim(to)}
	for _, z := range f.zonesNear(p) {
		if z.origin == f.origin {
			c.search(z, mgl64.Vec2(from), mgl64.Vec2(to), 0, f)
		} else {
			c.search(z, z.toSim(p.from), z.toSim(p.to), 0, f)
		}
	}
	return c
}

// Cast is Raycast through the frame's current base. It agrees with physics
// while the frame is simulating or held, and with the picture otherwise.
func (f *Frame) Cast(from, to Placed, mask physics.Category) (Hit[Placed], bool) {
	c := f.castOwn(f.unplace(from), f.unplace(to), mask)
	return rayHit(&c, f, from, to, f.Base().Angle)
}

// CastAcross is Cast in every frame that the ray passes through.
func (f *Frame) CastAcross(from, to Placed, mask physics.Category) (Hit[Placed], bool) {
	c := cast{mask: mask}
	c.across(f, probe{from: f.fromSim(f.unplace(from)), to: f.fromSim(f.unplace(to))})
	return rayHit(&c, f, from, to, f.Base().Angle)
}

// RaycastAcross finds the first solid shape between two points of this frame,
// in every frame that the ray passes through.
func (f *Frame) RaycastAcross(from, to Local, mask physics.Category) (Hit[Local], bool) {
	c := cast{mask: mask}
	c.across(f, probe{from: Pose{Position: from}, to: Pose{Position: to}})
	return rayHit(&c, f, from, to, 0)
}

// CastShape finds the first solid shape, in any frame, that a circle, capsule or polygon meets as it moves from
// a pose by some metres. One that it overlaps from the start is hit at once if the way leads deeper, and else passed over.
func (f *Frame) CastShape(shape physics.Shape, from Pose, by mgl64.Vec2, mask physics.Category) (Hit[Local], bool, error) {
	c := cast{shape: &shape, mask: mask}
	c.across(f, probe{from: from, to: from.Moved(by), radius: outlineOf([]physics.Shape{shape}).reach})
	hit, ok := rayHit(&c, f, Local{}, Local{}, 0)
	if ok {
		hit.Point = Convert(State{Pose: c.in.fromSim(c.first.Point)}, c.in.frame, f).Point()
	}
	return hit, ok, c.err
}

func (f *Frame) placeSim(point Sim) Placed {
	base := f.Base()
	return fmath.Add(base.At, fmath.Rotate(fmath.Sub(point, f.ToSim(base.Pivot)), base.Angle))
}

func (f *Frame) unplace(point Placed) Sim {
	base := f.Base()
	return fmath.Add(f.ToSim(base.Pivot), base.fromPivot(point))
}
