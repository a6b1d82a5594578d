package frames

import (
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// AppendShapes appends the body's colliders. Their points are not to be changed.
func (b *Body) AppendShapes(dst []physics.Shape) []physics.Shape { return append(dst, b.def.Shapes...) }

// shared returns a copy of some shapes. A single one is often as that of a body before, and then takes no memory.
func (w *World) shared(shapes []physics.Shape) []physics.Shape {
	if len(shapes) != 1 {
		return slices.Clone(shapes)
	}
	for _, known := range w.shapes {
		if known != nil && slices.Equal(known[0].Points, shapes[0].Points) && reflect.DeepEqual(&known[0], &shapes[0]) {
			return known
		}
	}
	copy(w.shapes[1:], w.shapes[:])
	w.shapes[0] = []physics.Shape{shapes[0]}
	w.shapes[0][0].Points = slices.Clone(shapes[0].Points)
	return w.shapes[0]
}

// Reach returns the radius about the body's origin that holds its shapes, in metres.
func (b *Body) Reach() float64 { return b.reach }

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

// SetShape replaces one of the body's colliders, and its copy in the frame
// that the body carries.
func (b *Body) SetShape(index int, shape physics.Shape) error {
	err := b.reshape(func(scene physics.Scene, id physics.BodyID) error { return scene.SetShape(id, index, shape) })
	if err == nil {
		if len(b.def.Shapes) == 1 { // others may share it
			b.def.Shapes = make([]physics.Shape, 1)
		}
		b.def.Shapes[index] = shape
		b.fit()
	}
	return err
}

// AddShape puts a collider after the body's last, here and in the frame that it carries.
// The body keeps its state and joints, and has the mass that it would have been spawned with.
func (b *Body) AddShape(shape physics.Shape) error {
	if _, ok := b.scene().(physics.Reshaper); !ok {
		return b.frame.world.lacks("adding of shapes")
	}
	err := b.reshape(func(scene physics.Scene, id physics.BodyID) error {
		return scene.(physics.Reshaper).AddShape(id, shape)
	})
	if err == nil {
		b.def.Shapes = append(b.def.Shapes, shape)
		b.fit()
	}
	return err
}

// RemoveShape takes a collider away, as AddShape adds one. The later ones move down by one.
func (b *Body) RemoveShape(index int) error {
	if _, ok := b.scene().(physics.Reshaper); !ok {
		return b.frame.world.lacks("removing of shapes")
	}
	err := b.reshape(func(scene physics.Scene, id physics.BodyID) error {
		return scene.(physics.Reshaper).RemoveShape(id, index)
	})
	if err == nil {
		b.def.Shapes = slices.Delete(slices.Clone(b.def.Shapes), index, index+1)
		b.fit()
	}
	return err
}

func (b *Body) reshape(change func(physics.Scene, physics.BodyID) error) error {
	if err := change(b.scene(), b.id); err != nil || b.carried == nil || b.carried.deck {
		return err
	}
	b.carried.home.stirred = true
	return change(b.carried.home.scene, b.carried.interior)
}

func (b *Body) fit() {
	b.outline = outlineOf(b.def.Shapes)
	b.reshaped++
	b.refresh()
	b.zone.file(b)
	if f := b.carried; f != nil {
		f.least = max(f.least, b.reach)
		f.cover(f.least)
	}
}
