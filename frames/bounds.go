package frames

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Bounds is the region that a frame holds: a box with rounded corners, or a
// polygon from [PolygonBounds]. A circle has only a Radius, and a box only a
// HalfSize. With neither, the frame has no edge, and nothing crosses into or
// out of it by itself.
type Bounds struct {
	Centre   Local
	HalfSize mgl64.Vec2 // m
	Radius   float64    // m, added all round the box or polygon
	polygon  polygon
}

var errBadBounds = errors.New("its bounds must be finite and not negative, and a polygon needs 3 corners")

// SetBounds changes the region that the frame holds. Its coordinates stay as they are. At the next
// [World.Cross], bodies that are now outside it leave and those that are now inside enter, asleep or not.
func (f *Frame) SetBounds(bounds Bounds) error {
	f.liveScene()
	switch {
	case bounds == f.bounds:
		return nil
	case f.parent == nil:
		return errors.New("the root frame has no bounds")
	case !bounds.valid():
		return fmt.Errorf("frame %q: %w", f.name, errBadBounds)
	}
	if err := f.ask(Edge, "Frame.SetBounds"); err != nil {
		return err
	}
	f.bounds, f.reach = bounds, bounds.Reach()
	f.fitExtent()
	for _, b := range f.AppendBodies(nil) {
		b.recheck()
	}
	f.around(probe{radius: f.reach}, nil, func(near *Frame, p probe) bool {
		for _, z := range near.zonesNear(p) {
			for _, key := range z.appendKeys(nil, p, physics.All) {
				f.world.bodies.Get(key).recheck()
			}
		}
		return true
	})
	return nil
}

// IsZero reports whether there is no edge.
func (b Bounds) IsZero() bool { return b.HalfSize == mgl64.Vec2{} && b.Radius == 0 && b.polygon == "" }

// Reach returns the radius about the frame's origin that holds the bounds.
func (b Bounds) Reach() float64 {
	if b.polygon != "" {
		return b.polygon.reach() + b.Radius
	}
	return fmath.Len(b.Centre) + fmath.Len(b.HalfSize) + b.Radius
}

// Clamp returns the nearest point that the bounds hold. Zero bounds hold all.
func (b Bounds) Clamp(point Local) Local {
	beyond := b.beyond(point)
	if b.IsZero() || fmath.Len(beyond) <= b.Radius {
		return point
	}
	return fmath.Add(b.nearest(point), fmath.Limit(beyond, b.Radius))
}

// nearest returns the nearest point of the box or polygon, before Radius is added.
func (b Bounds) nearest(point Local) Local {
	if b.polygon != "" {
		return b.polygon.nearest(point)
	}
	for i, half := range b.HalfSize {
		point[i] = fmath.Clamp(point[i], b.Centre[i]-half, b.Centre[i]+half)
	}
	return point
}

func (b Bounds) beyond(point Local) Local { return fmath.Sub(point, b.nearest(point)) }

// outside returns how far a point is from the bounds, and at most zero within them.
func (b Bounds) outside(point Local) float64 { return fmath.Len(b.beyond(point)) - b.Radius }

// entry returns the fraction of the way from a to z at which the bounds first
// hold the point.
func (b Bounds) entry(a, z Local) (fraction float64, enters bool) {
	if b.polygon != "" {
		return b.polygon.entry(a, z, b.Radius)
	}
	return approach(a, z, b.Radius, b.nearest)
}

// approach returns the fraction of the way from a to z at which a point comes
// within radius of a convex shape, which is given by its nearest points.
func approach(a, z Local, radius float64, nearest func(Local) Local) (fraction float64, comes bool) {
	way := fmath.Sub(z, a)
	// The distance to a convex shape is convex along a line, so Newton's steps
	// from the near side never pass the first root.
	const closeEnough = 1e-7 // m
	for range 32 {
		point := fmath.AddScaled(a, way, fraction)
		beyond := fmath.Sub(point, nearest(point))
		distance := fmath.Len(beyond) - radius
		if distance <= closeEnough {
			return fraction, true
		}
		closing := -fmath.Dot(fmath.Unit(beyond), way)
		if closing <= 0 || distance > float64(closing*(1-fraction)) {
			return 0, false
		}
		fraction = math.Min(fraction+distance/closing, 1)
	}
	return 0, false
}

func (b Bounds) valid() bool {
	return fmath.Finite(b.Centre[0], b.Centre[1], b.HalfSize[0], b.HalfSize[1], b.Radius) &&
		b.HalfSize[0] >= 0 && b.HalfSize[1] >= 0 && b.Radius >= 0 && (b.polygon == "" || b.polygon.len() >= 3)
}
