package world

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/physics"
)

const (
	// MostJoints is how many one entity has. Any number of others may be joined to it.
	MostJoints = 8
)

var jointLists = codec.Of[[]physics.JointDef]()

// inWorld returns one of an entity's joints with the key that the world has it by.
func (e *Entity) inWorld(def physics.JointDef) physics.JointDef {
	def.Key |= physics.Key(e.ID) << 8
	return def
}

// Joint returns one of the entity's joints as it is solved, or nil.
func (e *Entity) Joint(key physics.Key) *frames.Joint {
	return e.World.Frames.Joint(e.inWorld(physics.JointDef{Key: key}).Key)
}

// Join adds one of the entity's joints, or changes the one with that key. A refusal changes nothing.
func (e *Entity) Join(def physics.JointDef) error {
	def.B = physics.Key(e.ID)
	other := e.World.Of(def.A)
	switch {
	case !e.Simulated && (e.World.runningRule() == nil || other == nil): // the server's word will come
		return nil
	case def.Key < 1 || def.Key > MostJoints:
		return fmt.Errorf("a joint of a %s needs a key from 1 to %d, not %d", e.Kind.Name, MostJoints, def.Key)
	case e.Body == nil || e.In() == nil || other == nil || other.Body == nil:
		return errors.New("a joint needs two entities that have bodies")
	}
	if err := e.inWorld(def).Validate(); err != nil {
		return err
	}
	if e.Simulated {
		if err := e.seat(def); err != nil {
			return err
		}
	}
	if !slices.Contains(e.Joints, def) {
		e.willChange()
		e.Joints = append(e.jointsBut(def.Key), def)
		slices.SortFunc(e.Joints, func(a, b physics.JointDef) int { return int(a.Key) - int(b.Key) })
	}
	return nil
}

// jointsBut makes a new slice, so that a copy of the world can keep the old one.
func (e *Entity) jointsBut(key physics.Key) []physics.JointDef {
	return slices.DeleteFunc(slices.Clone(e.Joints), func(def physics.JointDef) bool { return def.Key == key })
}

func (e *Entity) seat(def physics.JointDef) (err error) {
	defer e.World.as(engine)()
	old := e.Joint(def.Key)
	if old != nil && old.Def().Kind == def.Kind && old.Def().A == def.A {
		return old.Set(e.inWorld(def))
	}
	if old != nil {
		was := old.Def()
		old.Remove()
		defer func() {
			if err != nil {
				_, _ = e.World.Frames.Join(was) // it was there a moment ago
			}
		}()
	}
	_, err = e.World.Frames.Join(e.inWorld(def))
	return err
}

// Unjoin removes one of the entity's joints, if it has it.
func (e *Entity) Unjoin(key physics.Key) {
	if !e.Simulated && e.World.runningRule() == nil || !slices.ContainsFunc(e.Joints, func(def physics.JointDef) bool { return def.Key == key }) {
		return
	}
	e.willChange()
	defer e.World.as(engine)()
	e.Joints = e.jointsBut(key)
	if joint := e.Joint(key); joint != nil {
		joint.Remove()
	}
}

// seatJoints makes the joints that are solved those that have been loaded. A client solves only those of what it predicts.
func (e *Entity) seatJoints() {
	if e.Body == nil || e.In() == nil {
		return
	}
	defer e.World.as(engine)()
	for _, joint := range e.Body.AppendJoints(nil) {
		def := joint.Def()
		listed := slices.ContainsFunc(e.Joints, func(own physics.JointDef) bool { return e.inWorld(own).Key == def.Key })
		if def.Key>>8 == physics.Key(e.ID) && (!listed || !e.Simulated) {
			joint.Remove()
		}
	}
	for _, def := range e.Joints {
		if e.Simulated {
			_ = e.seat(def) // the other body may not have arrived
		}
	}
}

// jointStore is the section of an entity's joints. They are solved from the next seatJoints on.
type jointStore struct{}

func (jointStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	if len(e.Joints) == 0 {
		return dst, false
	}
	return jointLists.AppendWords(dst, reflect.ValueOf(&e.Joints)), true
}

func (jointStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	return reader.ReadWords(words, reflect.ValueOf(&e.Joints))
}

func (jointStore) clear(e *Entity) error {
	e.Joints = nil
	return nil
}

// unjoin removes a joint from its entity, by the key that the world has it by.
func (w *World) unjoin(key physics.Key) {
	if e := w.Of(key >> 8); e != nil {
		e.Unjoin(key & 0xff)
	}
}

func (w *World) dropBrokenJoints() {
	for _, joint := range w.Frames.AppendBroken(nil) {
		w.unjoin(joint.Def().Key)
	}
}

// unjoinOthers removes the joints that others have to an entity.
func (w *World) unjoinOthers(e *Entity) {
	for _, joint := range e.Body.AppendJoints(nil) {
		if !w.Client {
			w.unjoin(joint.Def().Key)
		}
	}
}
