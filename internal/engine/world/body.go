package world

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
)

// Record is the exact state of an entity that a client predicts.
type Record struct {
	ID    ID
	Words []uint64
}

// AppendExact appends an entity's record to the bit, with the components that are shared at least so well.
func (e *Entity) AppendExact(dst []uint64, least Sharing, guessed bool) []uint64 {
	w, exact := e.World, &e.World.exact
	if !w.Client {
		defer e.Body.Focus()()
	}
	exact.Frame, exact.Origin = replica.ID(w.FrameID(e.In())), e.In().Origin()
	exact.Teleports, exact.Guessed, exact.Barred = e.Teleports, guessed, replica.ID(e.Barred)
	switch {
	case e.Script != nil: // its motion follows from the tick
		exact.Memory = physics.Memory{Impulses: exact.Impulses[:0]}
	case e.Body.Kind() == physics.Dynamic:
		e.Body.Remember(&exact.Memory)
	default:
		exact.Memory = physics.Memory{State: e.Body.SimState(), Impulses: exact.Impulses[:0]}
	}
	return exact.AppendWords(e.appendRecordStart(dst, least))
}

// ReadExact returns the body's part of an exact record.
func ReadExact(id ID, record []uint64) (replica.Exact, error) {
	_, _, body, err := SplitRecord(record)
	if err != nil {
		return replica.Exact{}, err
	}
	return replica.ReadExact(physics.Key(id), body)
}

// FrameIn returns the frame that an exact record, which has been read once, puts its entity in.
func FrameIn(record []uint64) ID {
	_, _, body, _ := SplitRecord(record)
	return ID(body[0])
}

// Supported reports whether all that a body rests on is in this world.
func (w *World) Supported(exact *replica.Exact) bool {
	return !slices.ContainsFunc(exact.Impulses, func(i physics.Impulse) bool { return w.Frames.Body(i.Other) == nil })
}

// Restore makes a client simulate some entities, from exactly where they were at the end of a tick.
func (w *World) Restore(tick uint64, records []Record, hold *prediction.Hold) error {
	var order []*frames.Frame
	memories := map[*frames.Frame][]physics.Memory{}
	for _, record := range records {
		exact, err := ReadExact(record.ID, record.Words)
		if err != nil {
			return err
		}
		e, frame := w.Entity(record.ID), w.Frame(ID(exact.Frame))
		if e == nil || e.Body == nil || e.In() == nil || frame == nil {
			return fmt.Errorf("entity %d or its frame is not in the world", record.ID)
		}
		// The server has one origin for each group that is far from the others, and a client that of the first here.
		if _, begun := memories[frame]; begun && exact.Origin != frame.Origin() {
			exact.Position, exact.Origin = exact.Local().From(frames.Pose{Position: frame.Origin()}), frame.Origin()
		}
		hold.Begin(frame, exact.Origin)
		if err := e.restore(record, &exact, frame); err != nil {
			return err
		}
		if e.Body.Kind() != physics.Dynamic {
			continue
		}
		if memories[frame] == nil {
			order = append(order, frame)
		}
		memories[frame] = append(memories[frame], exact.Memory)
	}
	w.Step.Tick = tick
	w.carryScripted(tick)
	for _, record := range records {
		w.Entity(record.ID).seatJoints()
	}
	// Last, since moving bodies and shapes about wakes whatever they touch.
	for _, frame := range order {
		if err := frame.Recall(memories[frame]); err != nil {
			return err
		}
	}
	w.Frames.Seek(w.Time(tick))
	return nil
}

func (e *Entity) restore(record Record, exact *replica.Exact, frame *frames.Frame) error {
	e.Guessed, e.Teleports, e.Barred = exact.Guessed, exact.Teleports, ID(exact.Barred)
	if err := e.SetSimulated(true); err != nil {
		return err
	}
	_, state, _, _ := SplitRecord(record.Words) // it has been read once
	if err := e.Load(state, Predicted, Predicted); err != nil || e.Script != nil {
		return err
	}
	if e.In() != frame {
		if err := e.Body.Put(frame, exact.Local()); err != nil {
			return err
		}
	}
	if e.Body.Kind() != physics.Dynamic {
		return e.Body.SetSimState(exact.State)
	}
	return nil
}
