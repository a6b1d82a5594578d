package frames

import (
	"slices"

	"github.com/orrery/orrery/physics"
)

// AppendShapes appends the body's colliders. Their points are not to be changed.
func (b *Body) AppendShapes(dst []physics.Shape) []physics.Shape {
	return append(dst, b.build.Shapes...)
}

// Reach returns the radius about the body's origin that holds its shapes, in metres.
func (b *Body) Reach() float64 { return b.reach }

// SetShape replaces one of the body's colliders, and its copy in the frame
// that the body carries.
func (b *Body) SetShape(index int, shape physics.Shape) error {
	err := b.reshape(func(scene physics.Scene, id physics.BodyID) error { return scene.SetShape(id, index, shape) })
	if err == nil {
		shapes := b.build.Shapes
		if len(shapes) == 1 { // others may share it
			shapes = make([]physics.Shape, 1)
		}
		shapes[index] = shape
		b.fit(shapes)
	}
	return err
}

// AddShape puts a collider after the body's last, here and in the frame that it carries.
// The body keeps its state and joints, and has the mass that it would have been spawned with.
func (b *Body) AddShape(shape physics.Shape) error {
	err := b.reshape(func(scene physics.Scene, id physics.BodyID) error {
		return scene.AddShape(id, shape)
	})
	if err == nil {
		b.fit(append(b.build.Shapes, shape))
	}
	return err
}

// RemoveShape takes a collider away, as AddShape adds one. The later ones move down by one.
func (b *Body) RemoveShape(index int) error {
	err := b.reshape(func(scene physics.Scene, id physics.BodyID) error {
		return scene.RemoveShape(id, index)
	})
	if err == nil {
		b.fit(slices.Delete(slices.Clone(b.build.Shapes), index, index+1))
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

func (b *Body) fit(shapes []physics.Shape) {
	b.build = &build{b.build.BodyDef, outlineOf(shapes)}
	b.build.Shapes, b.reach = shapes, b.build.reach
	b.reshaped++
	b.refresh()
	b.zone.file(b)
	if f := b.carried; f != nil {
		f.least = max(f.least, b.reach)
		f.cover(f.least)
	}
}
