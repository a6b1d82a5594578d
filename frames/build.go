package frames

import (
	"reflect"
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
}

func (w *World) buildOf(def physics.BodyDef) *build {
	def.Key, def.Kind, def.State, def.Asleep = 0, 0, physics.State{}, false
	if len(def.Shapes) != 1 {
		def.Shapes = slices.Clone(def.Shapes)
		return &build{def, outlineOf(def.Shapes)}
	}
	w.wanted = def // here, comparing it allocates nothing
	for _, known := range w.builds {
		if known != nil && slices.Equal(known.Shapes[0].Points, def.Shapes[0].Points) && reflect.DeepEqual(&known.BodyDef, &w.wanted) {
			return known
		}
	}
	def.Shapes = []physics.Shape{def.Shapes[0]}
	def.Shapes[0].Points = slices.Clone(def.Shapes[0].Points)
	copy(w.builds[1:], w.builds[:])
	w.builds[0] = &build{def, outlineOf(def.Shapes)}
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
}

func outlineOf(shapes []physics.Shape) (o outline) {
	first := true
	for _, shape := range shapes {
		for _, point := range shape.Points {
			low, high := boxAround(point, point, shape.Radius)
			if first {
				o.low, o.high, first = low, high, false
			}
			o.low, _ = boxAround(o.low, low, 0)
			_, o.high = boxAround(o.high, high, 0)
			o.reach = max(o.reach, fmath.Len(point)+shape.Radius)
		}
	}
	return o
}
