package frames

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// build is a body's definition without its key, kind and state. Large worlds are mostly a few
// builds of one shape, so those are shared.
type build struct {
	physics.BodyDef
	outline
	sensed *physics.Outline // nil until sensing needs it
}

func (w *World) buildOf(def physics.BodyDef) *build {
	def.Key = 0
	def.Kind = 0
	def.State = physics.State{}
	def.Asleep = false
	if len(def.Shapes) != 1 {
		def.Shapes = ownShapes(def.Shapes, nil)
		return &build{BodyDef: def, outline: outlineOf(def.Shapes)}
	}
	for _, known := range w.builds {
		if known != nil && known.Equal(&def) {
			return known
		}
	}
	def.Shapes = []physics.Shape{def.Shapes[0]}
	def.Shapes[0].Points = slices.Clone(def.Shapes[0].Points)
	copy(w.builds[1:], w.builds[:])
	w.builds[0] = &build{BodyDef: def, outline: outlineOf(def.Shapes)}
	return w.builds[0]
}

// def describes the body for a scene, in some state.
func (b *Body) def(state physics.State) physics.BodyDef {
	def := b.build.BodyDef
	def.Key, def.Kind, def.State = b.key, b.kind, state
	return def
}

// outline bounds some shapes, in their own coordinates.
type outline struct {
	reach     float64
	low, high mgl64.Vec2
	hasSensor bool
}

func outlineOf(shapes []physics.Shape) (o outline) {
	first := true
	for i := range shapes {
		shape := &shapes[i]
		o.hasSensor = o.hasSensor || shape.Sensor
		farthest := 0.0 // m²
		for _, point := range shape.Points {
			if first {
				o.low, o.high = point, point
				first = false
			}
			// Comparing is several times quicker than min and max, and this runs at every edit.
			for axis, at := range point {
				if at-shape.Radius < o.low[axis] {
					o.low[axis] = at - shape.Radius
				}
				if at+shape.Radius > o.high[axis] {
					o.high[axis] = at + shape.Radius
				}
			}
			if squared := fmath.Dot(point, point); squared > farthest {
				farthest = squared
			}
		}
		o.reach = max(o.reach, math.Sqrt(farthest)+shape.Radius)
	}
	return o
}
