package world

import (
	"reflect"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/physics"
)

// A frame's gravity is state, which rules set. A plugin overrides it for one tick at a time, so that
// all is as it was once the plugin has gone.

var gravities = codec.Of[physics.Gravity]()

// RuledGravity returns a frame's gravity as the rules have left it.
func (w *World) RuledGravity(frame *frames.Frame) physics.Gravity {
	if ruled, overridden := w.overridden[frame]; overridden {
		return ruled
	}
	return frame.Gravity()
}

// OverrideGravity gives a frame a field until the system orrery:gravity next runs.
func (w *World) OverrideGravity(frame *frames.Frame, gravity physics.Gravity) error {
	defer w.as(engine)()
	if gravity != frame.Gravity() {
		w.overridden[frame] = w.RuledGravity(frame)
	}
	return frame.SetGravity(gravity)
}

func (w *World) endOverrides() {
	defer w.as(engine)()
	for frame, ruled := range w.overridden {
		if !frame.Gone() {
			must(frame.SetGravity(ruled))
		}
	}
	clear(w.overridden)
}

type gravityStore struct{}

func (gravityStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	if e.structure == nil || e.Frame == nil || e.World.RuledGravity(e.Frame) == e.structure.gravity {
		return dst, false
	}
	return gravities.AppendWords(dst, reflect.ValueOf(new(e.World.RuledGravity(e.Frame)))), true
}

func (gravityStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	if e.Frame == nil {
		return errNoFrame
	}
	var gravity physics.Gravity
	if err := reader.ReadWords(words, reflect.ValueOf(&gravity)); err != nil {
		return err
	}
	return e.setRuledGravity(gravity)
}

func (gravityStore) clear(e *Entity) error {
	if e.structure == nil || e.Frame == nil {
		return nil
	}
	return e.setRuledGravity(e.structure.gravity)
}

func (e *Entity) setRuledGravity(gravity physics.Gravity) error {
	w := e.World
	e.keepBuilt()
	if _, overridden := w.overridden[e.Frame]; overridden {
		w.overridden[e.Frame] = gravity
		w.restructured = append(w.restructured, e)
		return nil
	}
	return e.Frame.SetGravity(gravity)
}
