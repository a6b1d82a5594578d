package frames

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// AppendShapes appends the body's colliders. Their points are not to be changed.
func (b *Body) AppendShapes(dst []physics.Shape) []physics.Shape {
	return append(dst, b.build.Shapes...)
}

// Reach returns the radius about the body's origin that holds its shapes, in metres.
func (b *Body) Reach() float64 { return b.reach }

// Structure returns the body's shapes and mass settings. The shapes are not to be changed. They stay
// as they are when the body is given others, so they may be kept.
func (b *Body) Structure() physics.Structure { return b.build.Structure() }

// Def returns a definition that would spawn the body as it is now, but for its state.
func (b *Body) Def() physics.BodyDef { return b.def(physics.State{}) }

// SetStructure replaces the body's shapes and mass, and the copy of its shapes in the frame that it
// carries. It keeps its key, its state, its joints, its riders and the contacts of the shapes that stay.
// From then on it moves, to the bit, as if it had been spawned so. Only the shapes that differ are built again.
func (b *Body) SetStructure(structure physics.Structure) error {
	scene := b.scene()
	if structure.Equal(b.Structure()) {
		return nil
	}
	if err := b.ask(Shapes, "Body.SetStructure"); err != nil {
		return err
	}
	if err := scene.SetStructure(b.id, structure); err != nil {
		return err
	}
	structure.Shapes = ownShapes(structure.Shapes, b.build.Shapes)
	b.reshapeOverlaps(structure.Shapes)
	b.fileSensor(false)
	b.build = &build{BodyDef: b.build.With(structure), outline: outlineOf(structure.Shapes)}
	b.fileSensor(true)
	b.reach = b.build.reach
	b.own().reshaped++
	if f := b.carried; f != nil {
		if !f.deck {
			must(f.home.scene.SetStructure(f.interior, f.interiorStructure()))
			f.home.stirred = true
		}
		f.fitExtent()
	}
	b.refresh()
	b.zone.file(b)
	return nil
}

// SetShape is SetStructure with one shape replaced.
func (b *Body) SetShape(index int, shape physics.Shape) error {
	if err := b.checkIndex(index); err != nil {
		return err
	}
	if b.build.Shapes[index].Equal(&shape) {
		return nil
	}
	return b.replaceShapes(index, index+1, shape)
}

// AddShape is SetStructure with a shape after the body's last.
func (b *Body) AddShape(shape physics.Shape) error {
	return b.replaceShapes(len(b.build.Shapes), len(b.build.Shapes), shape)
}

// RemoveShape is SetStructure with a shape taken away. The later ones move down by one.
func (b *Body) RemoveShape(index int) error {
	if err := b.checkIndex(index); err != nil {
		return err
	}
	return b.replaceShapes(index, index+1)
}

func (b *Body) checkIndex(index int) error {
	if index < 0 || index >= len(b.build.Shapes) {
		return fmt.Errorf("frames: body %d has %d shapes, and no shape %d", b.key, len(b.build.Shapes), index)
	}
	return nil
}

func (b *Body) replaceShapes(start, end int, with ...physics.Shape) error {
	structure := b.Structure()
	structure.Shapes = slices.Concat(structure.Shapes[:start], with, structure.Shapes[end:])
	return b.SetStructure(structure)
}

// ownShapes copies shapes, so that their caller may reuse them. Where the list begins or ends
// as one that is owned already does, it shares the points of that.
func ownShapes(shapes, owned []physics.Shape) []physics.Shape {
	own := slices.Clone(shapes)
	start, end := 0, len(own)
	for ; start < min(end, len(owned)) && own[start].Equal(&owned[start]); start++ {
		own[start].Points = owned[start].Points
	}
	for last := len(owned) - 1; last >= start && end > start && own[end-1].Equal(&owned[last]); last-- {
		end--
		own[end].Points = owned[last].Points
	}
	count := 0
	for i := start; i < end; i++ {
		count += len(own[i].Points)
	}
	points := make([]mgl64.Vec2, 0, count)
	for i := start; i < end; i++ {
		from := len(points)
		points = append(points, own[i].Points...)
		own[i].Points = points[from:len(points):len(points)]
	}
	return own
}
