package world

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/physics"
)

// revision is the section of an entity that has been rebuilt.
type revision struct {
	Kind   int
	Number uint32 // of rebuilds
	Data   []byte
}

// rebuilt is kept for an entity that has been.
type rebuilt struct {
	revision
	first reflect.Value // the data that it had before
}

var revisions = codec.Of[revision]()

// Revision returns how often an entity has been rebuilt.
func (e *Entity) Revision() uint32 {
	if e.rebuilt == nil {
		return 0
	}
	return e.rebuilt.Number
}

// Rebuild gives an entity other data of its kind, and the parts that follow from that.
func (e *Entity) Rebuild(data reflect.Value) error {
	w := e.World
	if w.Client && w.runningRule() == nil {
		return w.Guard.refuse(e, "Kind.Rebuild", "on a client, only a predicted rule does that")
	}
	if e.In() == nil {
		return fmt.Errorf("cannot rebuild entity %d: it has gone", e.ID)
	}
	e.willChange()
	first := e.Data
	if err := e.rebuild(data); err != nil {
		return w.Guard.refuse(e, "Kind.Rebuild", err.Error())
	}
	e.revise(first, revision{e.Kind.Index, e.Revision() + 1, e.Kind.Codec.Append(nil, data)})
	e.runOnLoad(Everything)
	return nil
}

func (e *Entity) revise(first reflect.Value, now revision) {
	if e.rebuilt == nil {
		e.rebuilt = &rebuilt{first: first}
	}
	e.rebuilt.revision = now
}

// rebuild changes nothing if it fails.
func (e *Entity) rebuild(data reflect.Value) error {
	w := e.World
	if err := Prepare(data); err != nil {
		return err
	}
	defer w.as(engine)()
	before := e.Data
	e.Data, w.rebuilding = data, e
	parts := e.Kind.Build(e)
	w.rebuilding = nil
	err := e.fits(parts)
	if err == nil {
		err = e.refit(parts)
	}
	if err != nil {
		e.Data = before
		return err
	}
	e.structure, e.Name = nil, parts.Name
	if e.Replica != nil {
		e.Replica.Rebuilt = true
	}
	w.restructured = append(w.restructured, e)
	return nil
}

// fits says why an entity cannot take some parts in place of its own.
func (e *Entity) fits(parts Parts) error {
	switch {
	case (parts.Body == nil) != (e.Body == nil) || (parts.Frame == nil) != (e.Frame == nil):
		return errors.New("an entity cannot gain or lose its body or its frame")
	case (parts.Script == nil) != (e.Script == nil):
		return errors.New("an entity cannot gain or lose its script")
	case parts.Frame == nil:
		return nil
	}
	return e.Frame.Check(*parts.Frame)
}

func (e *Entity) refit(parts Parts) error {
	if parts.Body != nil {
		if err := e.refitBody(parts); err != nil {
			return err
		}
	}
	e.Script = parts.Script
	e.Reach = parts.reach()
	if parts.Frame == nil {
		return nil
	}
	def := *parts.Frame
	def.Script = parts.Script
	delete(e.World.overridden, e.Frame)
	return e.Frame.Redefine(def)
}

func (e *Entity) refitBody(parts Parts) error {
	def := e.bodyDef(*parts.Body)
	e.keepShapes()
	kindBefore, structureBefore := e.bodyKind, e.Body.Structure()
	if err := e.Body.SetStructure(def.Structure()); err != nil {
		return err
	}
	e.bodyKind = parts.Body.Kind
	def.Key, def.Kind = physics.Key(e.ID), e.presentKind()
	def.State, def.Asleep = physics.State{}, false
	if now := e.Body.Def(); !reflect.DeepEqual(def.With(physics.Structure{}), now.With(physics.Structure{})) {
		if err := e.Body.Redefine(def); err != nil {
			e.bodyKind = kindBefore
			must(e.Body.SetStructure(structureBefore))
			return err
		}
	}
	e.Body.FeelFictitious(parts.Inertial)
	return nil
}

type kindStore struct{}

func (kindStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	if e.rebuilt == nil {
		return dst, false
	}
	return revisions.AppendWords(dst, reflect.ValueOf(&e.rebuilt.revision)), true
}

func (kindStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	var now revision
	if err := reader.ReadWords(words, reflect.ValueOf(&now)); err != nil {
		return err
	}
	first := e.Data
	var present []byte
	if e.rebuilt != nil {
		present = e.rebuilt.Data
	} else {
		present = e.Kind.Codec.Append(nil, e.Data)
	}
	if !bytes.Equal(now.Data, present) {
		data := reflect.New(e.Kind.Codec.Type)
		if err := e.Kind.Codec.Read(now.Data, data); err != nil {
			return err
		}
		if err := e.rebuild(data); err != nil {
			return err
		}
		e.World.ECS.Flush()
	}
	e.revise(first, now)
	return nil
}

func (kindStore) clear(e *Entity) error {
	if e.rebuilt == nil {
		return nil
	}
	first := e.rebuilt.first
	e.rebuilt = nil
	defer e.World.ECS.Flush()
	return e.rebuild(first)
}
