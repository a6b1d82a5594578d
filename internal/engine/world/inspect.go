package world

import (
	"iter"
	"reflect"
)

// Inspect yields each section that a client's entity has, with a pointer to its value as the entity is drawn.
func (e *Entity) Inspect() iter.Seq2[*Section, reflect.Value] {
	return func(yield func(*Section, reflect.Value) bool) {
		for _, s := range e.World.sections {
			if value, has := s.inspect(e); has && !yield(s, value) {
				return
			}
		}
	}
}

func (s *Section) inspect(e *Entity) (value reflect.Value, has bool) {
	if kept, ok := s.store.(inspectable); ok {
		return kept.inspect(e)
	}
	if s.Sharing == Private {
		return value, false
	}
	words, has := s.store.append(nil, e)
	if !has {
		return value, false
	}
	value, err := s.Read(words)
	return value, err == nil
}

// inspectable is a store whose words are not what a person should be shown.
type inspectable interface {
	inspect(e *Entity) (value reflect.Value, has bool)
}

func (kept componentStore) inspect(e *Entity) (reflect.Value, bool) {
	value := reflect.New(kept.Codec.Type)
	return value, kept.ReadDrawn(e, value)
}

func (controlStore) inspect(e *Entity) (reflect.Value, bool) {
	return reflect.ValueOf(&struct{ Driver ID }{e.Driver}), e.Driver != 0
}

func (kindStore) inspect(e *Entity) (reflect.Value, bool) { return e.Data, e.Data.IsValid() }
