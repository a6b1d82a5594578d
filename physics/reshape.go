package physics

import (
	"fmt"
	"slices"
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
	if err := shape.Validate(b.kind); err != nil {
		return fmt.Errorf("physics: body %d: shape %d: %w", b.key, index, err)
	}
	var room [1]piece
	pieces := b.appendPieces(room[:0], index, shape)
	start, end := b.span(index)
	if slices.EqualFunc(b.pieces[start:end], pieces, samePiece) && shape.Density == b.def.Shapes[index].Density {
		return nil
	}
	if b.def.Mass == 0 && shape.Density+b.def.Shapes[index].Density > 0 {
		shapes := slices.Replace(slices.Clone(b.def.Shapes), index, index+1, shape.clone())
		return s.reshape(b, shapes, noShape)
	}
	s.wakeAround(b, index)
	if len(b.pieces) == 1 { // it may have twins
		b.form = b.form.clone()
	}
	b.def.Shapes[index] = shape.clone()
	b.pieces = slices.Replace(b.pieces, start, end, pieces...)
	b.fit()
	s.place(b)
	s.wakeAround(b, index)
	if b.kind == Dynamic {
		s.wake(b)
	}
	return nil
}

func (s *scene) AddShape(id BodyID, shape Shape) error {
	b := s.body(id)
	return s.reshape(b, append(slices.Clone(b.def.Shapes), shape.clone()), noShape)
}

func (s *scene) RemoveShape(id BodyID, index int) error {
	b := s.body(id)
	if err := b.checkIndex(index); err != nil {
		return err
	}
	return s.reshape(b, slices.Delete(slices.Clone(b.def.Shapes), index, index+1), index)
}

// reshape builds a body again from other shapes, among which one may have been removed.
func (s *scene) reshape(b *body, shapes []Shape, removed int) error {
	def := b.def
	def.Key, def.Shapes = b.key, shapes
	if err := def.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	s.wakeAround(b, everyShape)
	if removed != noShape {
		s.endTouches(b, removed)
	}
	s.renumber(b, len(shapes), removed)
	state := b.state()
	b.build(def)
	b.setState(state)
	s.place(b)
	s.wakeAround(b, everyShape)
	if b.kind == Dynamic {
		s.wake(b)
	}
	return nil
}

// renumber makes the contacts of a body name its shapes as they will be numbered.
func (s *scene) renumber(b *body, count, removed int) {
	shape := func(index int) int {
		if removed != noShape && index > removed {
			return index - 1
		}
		return index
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
	for i, pair := range b.sensed {
		s.mirror(b, pair, false)
		b.sensed[i].shape = shape(pair.shape)
		s.mirror(b, b.sensed[i], true)
	}
}
