package frames

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// AppendContacts appends the touches that began or ended in the last step.
// World.Body turns their keys into bodies, and a copy's into its source.
// A touch across an edge is reported in the deeper frame. A sensor's is reported in the sensor's
// frame, or in the one that it carries for a rider: [World.AppendSensed] has those of all frames.
func (f *Frame) AppendContacts(dst []physics.Contact) []physics.Contact {
	w, start := f.world, len(dst)
	for _, z := range f.zones {
		if z.stepped {
			dst = z.scene.AppendContacts(dst)
		}
	}
	own := slices.DeleteFunc(dst[start:], func(t physics.Contact) bool { return t.Sensor || f.solvedAgain(t.A, t.B) })
	dst = dst[:start+len(own)]
	for _, t := range w.cluster.contacts {
		if a, b := w.bodies.Get(t.A), w.bodies.Get(t.B); a != nil && b != nil && deeper(a, b) == f {
			dst = append(dst, t)
		}
	}
	for _, c := range w.sensors.changes {
		if c.in == f {
			dst = append(dst, c.Contact(c.a.key, c.Began))
		}
	}
	slices.SortStableFunc(dst[start:], func(s, t physics.Contact) int { return cmp.Or(cmp.Compare(s.A, t.A), cmp.Compare(s.B, t.B)) })
	return dst
}

func deeper(a, b *Body) *Frame {
	if b.frame.depth > a.frame.depth {
		return b.frame
	}
	return a.frame
}

// solvedAgain reports whether a cluster has had the last word on two bodies of the frame's scenes.
func (f *Frame) solvedAgain(keyA, keyB physics.Key) bool {
	w := f.world
	a, b := w.bodies.Get(keyA), w.bodies.Get(keyB)
	solved := func(b *Body) bool { return b.solvedIn == w.steps && b != f.carrier }
	return a != nil && b != nil && (solved(a) || solved(b))
}

// Impact says that two shapes met at over 1 m/s. A has the lower key.
type Impact struct {
	A, B           *Body // for an interior copy, its source
	ShapeA, ShapeB int
	In             *Frame // whose coordinates the point and the normal are in
	Point          Local
	Normal         mgl64.Vec2 // from A to B
	Speed          float64    // m/s of closing
	Impulse        float64    // N s along Normal, in that step
	Fraction       float64    // of the step at which they met
}

// AppendImpacts appends the last step's impacts, in every frame and across their edges, in order of keys
// and shapes. Those of a body that has gone are left out.
func (w *World) AppendImpacts(dst []Impact) []Impact {
	start := len(dst)
	dst = append(dst, w.cluster.impacts...)
	for _, z := range w.stepped {
		for _, impact := range z.scene.AppendImpacts(nil) {
			if !z.frame.solvedAgain(impact.A, impact.B) {
				dst = append(dst, z.impact(impact))
			}
		}
	}
	list := slices.DeleteFunc(dst[start:], func(i Impact) bool { return i.A == nil || i.B == nil || i.A.frame == nil || i.B.frame == nil })
	slices.SortFunc(list, func(a, b Impact) int {
		return cmp.Or(byKey(a.A, b.A), byKey(a.B, b.B), a.ShapeA-b.ShapeA, a.ShapeB-b.ShapeB)
	})
	return dst[:start+len(list)]
}

func (z *zone) impact(i physics.Impact) Impact {
	bodies := &z.frame.world.bodies
	return Impact{bodies.Get(i.A), bodies.Get(i.B), i.ShapeA, i.ShapeB, z.frame, fmath.Add(z.origin, i.Point), i.Normal, i.Speed, i.Impulse, i.Fraction}
}
