package frames

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// AppendInBox appends the frame's bodies with a shape near the box between low and high.
func (f *Frame) AppendInBox(dst []*Body, low, high Local, mask physics.Category) []*Body {
	return f.appendOwn(dst, low, high, func(scene physics.Scene, low, high mgl64.Vec2) []physics.Key {
		return scene.AppendInBox(f.world.keys[:0], low, high, mask)
	})
}

// AppendAtPoint appends the frame's bodies with a shape that holds a point.
func (f *Frame) AppendAtPoint(dst []*Body, point Local, mask physics.Category) []*Body {
	return f.appendOwn(dst, point, point, func(scene physics.Scene, point, _ mgl64.Vec2) []physics.Key {
		return scene.AppendAtPoint(f.world.keys[:0], point, mask)
	})
}

func (f *Frame) appendOwn(dst []*Body, low, high Local, find func(scene physics.Scene, low, high mgl64.Vec2) []physics.Key) []*Body {
	w := f.world
	f.liveScene()
	for _, z := range f.zonesNear(probe{from: Pose{Position: low}, to: Pose{Position: high}}) {
		w.keys = find(z.scene, mgl64.Vec2(fmath.Sub(low, z.origin)), mgl64.Vec2(fmath.Sub(high, z.origin)))
		for _, key := range w.keys {
			if b := w.bodies.Get(key); b.frame == f {
				dst = append(dst, b)
			}
		}
	}
	return dst
}

// AppendOverlapping appends, in order of keys, the bodies of any frame with a shape or a sensor
// that overlaps a circle, capsule or polygon at a pose in this one.
func (f *Frame) AppendOverlapping(dst []*Body, shape physics.Shape, at Pose, mask physics.Category) ([]*Body, error) {
	w, start := f.world, len(dst)
	f.liveScene()
	var err error
	f.around(probe{from: at, to: at, radius: outlineOf([]physics.Shape{shape}).reach}, nil, func(in *Frame, p probe) bool {
		for _, z := range in.zonesNear(p) {
			w.keys, err = z.scene.AppendOverlapping(w.keys[:0], shape, z.toSim(p.to), p.to.Angle, mask)
			for _, key := range w.keys {
				if b := w.bodies.Get(key); z.shows(b, f) {
					dst = append(dst, b)
				}
			}
		}
		return err == nil && in.leadsOn(p, f)
	})
	slices.SortFunc(dst[start:], byKey)
	return dst[:start+len(slices.Compact(dst[start:]))], err
}

// ErrNoRoom says that there is no free place near enough.
var ErrNoRoom = errors.New("there is no free place near enough")

// FreePlace returns the nearest place to a pose at which some shapes overlap nothing that they would collide
// with, in any frame, and are not behind ground. It looks as far as within, in metres, and does not turn them.
func (f *Frame) FreePlace(shapes []physics.Shape, near Pose, within float64) (Pose, error) {
	const (
		directions = 32
		rings      = 256
	)
	var (
		found []*Body
		err   error
	)
	isFree := func(offset mgl64.Vec2) bool {
		at := near.Moved(offset)
		for _, shape := range shapes {
			if shape.Sensor || err != nil {
				continue
			}
			found, err = f.AppendOverlapping(found[:0], shape, at, ^shape.Ignores)
			if slices.ContainsFunc(found, func(b *Body) bool { return b.stops(shape) }) {
				return false
			}
		}
		return !f.entersGround(near, at)
	}
	if isFree(mgl64.Vec2{}) {
		return near, err
	}
	// Rings are close enough to find a room that the shapes fit with some ease.
	o := outlineOf(shapes)
	step := max(min(o.high[0]-o.low[0], o.high[1]-o.low[1])/4, within/rings)
	for ring := 1.0; ring <= rings && float64(ring*step) <= within+float64(step/2); ring++ {
		var best mgl64.Vec2
		for i := range directions {
			// Up first, then to each side in turn.
			way := fmath.Rotate(mgl64.Vec2{0, 1}, near.Angle+float64(float64((i+1)/2*(1-i%2*2))*(2*math.Pi/directions)))
			blocked, free := float64((ring-1)*step), float64(ring*step)
			if !isFree(fmath.Scale(way, free)) {
				continue
			}
			for range 8 {
				if middle := (blocked + free) / 2; isFree(fmath.Scale(way, middle)) {
					free = middle
				} else {
					blocked = middle
				}
			}
			if best == (mgl64.Vec2{}) || free < fmath.Len(best)-1e-9 {
				best = fmath.Scale(way, free)
			}
		}
		if best != (mgl64.Vec2{}) {
			return near.Moved(best), err
		}
	}
	return near, cmp.Or(err, ErrNoRoom)
}

// stops reports whether any of the body's shapes would collide with a shape.
func (b *Body) stops(shape physics.Shape) bool {
	return slices.ContainsFunc(b.build.Shapes, func(own physics.Shape) bool { return !own.Sensor && own.Ignores&max(shape.Category, 1) == 0 })
}

// entersGround reports whether the way between two places goes through the face of a chain.
func (f *Frame) entersGround(from, to Pose) bool {
	const most = 16 // shapes on the way
	for range most {
		c := cast{mask: physics.All}
		c.across(f, probe{from: from, to: to})
		if c.in == nil {
			return false
		}
		if b := f.world.bodies.Get(c.first.Body); b.zone == c.in && b.build.Shapes[c.first.Shape].Geometry == physics.Chain {
			return true
		}
		way := to.From(from)
		from = from.Moved(fmath.Scale(way, min(c.first.Fraction+1e-3/fmath.Len(way), 1)))
	}
	return false
}
