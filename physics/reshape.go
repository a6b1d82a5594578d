package physics

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

func (b *body) checkIndex(index int) error {
	if index < 0 || index >= len(b.def.Shapes) {
		return fmt.Errorf("physics: body %d has %d shapes, and no shape %d", b.key, len(b.def.Shapes), index)
	}
	return nil
}

func (s *scene) SetShape(id BodyID, index int, shape Shape) error {
	b := s.body(id)
	if err := b.checkIndex(index); err != nil {
		return err
	}
	return s.replaceShapes(b, index, index+1, shape)
}

func (s *scene) AddShape(id BodyID, shape Shape) error {
	b := s.body(id)
	return s.replaceShapes(b, len(b.def.Shapes), len(b.def.Shapes), shape)
}

func (s *scene) RemoveShape(id BodyID, index int) error {
	b := s.body(id)
	if err := b.checkIndex(index); err != nil {
		return err
	}
	return s.replaceShapes(b, index, index+1)
}

func (s *scene) replaceShapes(b *body, start, end int, with ...Shape) error {
	structure := b.def.Structure()
	structure.Shapes = slices.Concat(structure.Shapes[:start], with, structure.Shapes[end:])
	return s.SetStructure(b.id, structure)
}

func (s *scene) SetStructure(id BodyID, structure Structure) error {
	b := s.body(id)
	def := b.def.With(structure)
	def.Key = b.key
	var room [4]splice
	splices := appendSplices(room[:0], b.def.Shapes, def.Shapes)
	if len(splices) == 0 && def.Mass == b.def.Mass && def.Inertia == b.def.Inertia && def.Centre == b.def.Centre {
		return nil
	}
	mass, err := def.validateEdit(splices)
	if err != nil {
		return fmt.Errorf("physics: body %d: %w", b.key, err)
	}

	s.wakeAtShapes(b, func(shape int) bool {
		return slices.ContainsFunc(splices, func(run splice) bool { return shape >= run.oldStart && shape < run.oldEnd })
	})
	for _, run := range splices {
		for shape := run.oldStart; shape < run.oldEnd && !run.inPlace(); shape++ {
			s.endTouches(b, shape)
		}
	}
	s.renumber(b, len(def.Shapes), splices)

	b.needPieces()
	if len(b.pieces) == 1 { // it may have twins
		b.form = b.form.clone()
	}
	b.edit(def, mass, splices)
	if b.kind == Dynamic {
		b.invMass, b.invInertia = 1/mass.Mass, 1/mass.Inertia
	}
	b.findCentre()
	s.place(b)

	s.wakeAtShapes(b, func(shape int) bool {
		return slices.ContainsFunc(splices, func(run splice) bool { return shape >= run.newStart && shape < run.newEnd })
	})
	if b.kind == Dynamic {
		s.wake(b)
	}
	return nil
}

// validateEdit checks a body of which only the mass settings and some runs of shapes are new, and weighs it.
func (d BodyDef) validateEdit(splices []splice) (MassData, error) {
	for _, run := range splices {
		for i := run.newStart; i < run.newEnd; i++ {
			if err := d.Shapes[i].Validate(d.Kind); err != nil {
				return MassData{}, fmt.Errorf("shape %d: %w", i, err)
			}
		}
	}
	mass := d.MassData()
	return mass, d.validateSettings(func() float64 { return mass.Mass })
}

// edit makes the form that of another definition. Only the shapes of the splices are built again, and
// the result has the bits that newForm would give.
func (f *form) edit(def BodyDef, mass MassData, splices []splice) {
	shapes, moved := f.def.Shapes, geom.From(mass.Centre) != f.centre
	f.mass, f.centre = mass, geom.From(mass.Centre)
	// From the last to the first, so that the numbers of those to come still hold.
	for _, run := range slices.Backward(splices) {
		var pieces []piece
		added := make([]Shape, 0, run.newEnd-run.newStart)
		for i := run.newStart; i < run.newEnd; i++ {
			added = append(added, def.Shapes[i].clone())
			// They sort with the shapes after the run, until all are numbered below.
			pieces = f.appendPieces(pieces, run.oldEnd, def.Shapes[i])
		}
		f.pieces = slices.Replace(f.pieces, f.firstPiece(run.oldStart), f.firstPiece(run.oldEnd), pieces...)
		shapes = slices.Replace(shapes, run.oldStart, run.oldEnd, added...)
	}
	f.def, f.shapeCount = def, len(shapes)
	f.def.Shapes = shapes

	next := 0
	for index := range shapes {
		shape := &shapes[index]
		for segment := range shape.pieceCount() {
			p := &f.pieces[next]
			p.shape, p.id = int32(index), uint32(segment*len(shapes)+index)
			if moved {
				p.locate(shape.piecePoints(segment), f.centre)
			}
			next++
		}
	}
	f.fit()
}

// wakeAtShapes wakes the bodies that touch some of b's shapes.
func (s *scene) wakeAtShapes(b *body, counts func(shape int) bool) {
	w := s.workspace()
	for _, index := range s.inBox(b.path) {
		other := s.at(index)
		if other == b || other.kind != Dynamic || !b.nears(other) || !other.asleep && other.quietSteps == 0 {
			continue
		}
		w.touches = w.appendTouches(w.touches[:0], b, other)
		for i := range w.touches {
			if counts(b.shapeOf(w.touches[i].name(b).piece)) {
				s.wake(other)
				break
			}
		}
	}
}

// renumber makes the contacts of a body name its shapes as they will be numbered, of so many.
func (s *scene) renumber(b *body, count int, splices []splice) {
	if !slices.ContainsFunc(splices, func(run splice) bool { return !run.inPlace() }) {
		return
	}
	shape := func(index int) int {
		shift := 0
		for _, run := range splices {
			if index >= run.oldEnd {
				shift = run.newEnd - run.oldEnd
			}
		}
		return index + shift
	}
	piece := func(id uint32) uint32 {
		return id/uint32(max(b.shapeCount, 1))*uint32(count) + uint32(shape(b.shapeOf(id)))
	}
	for i := range b.impulses {
		b.impulses[i].Piece = piece(b.impulses[i].Piece)
	}
	for _, index := range s.inBox(b.fat) {
		other := s.at(index)
		for i := range other.impulses {
			if impulse := &other.impulses[i]; impulse.Other == b.key {
				impulse.OtherPiece = piece(impulse.OtherPiece)
			}
		}
	}
	for _, pair := range b.sensed {
		s.mirror(b, pair, false)
	}
	for i := range b.sensed {
		b.sensed[i].Shape = shape(b.sensed[i].Shape)
		s.mirror(b, b.sensed[i], true)
	}
}
