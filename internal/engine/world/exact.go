package world

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
)

// Exact is the snapshot's record of an entity that a client predicts, to the bit. One that it has only written to has no motion.
type Exact struct {
	ID    ID
	Words []uint64
}

// Moves reports whether the record has motion.
func (x Exact) Moves() bool {
	_, _, motion, _ := SplitRecord(x.Words)
	return len(motion) > 0
}

// WithoutMotion returns the record as a client keeps it of an entity that it has only written to.
func (x Exact) WithoutMotion() Exact {
	return Exact{x.ID, x.Words[:1+len(x.Sections())]}
}

// Sections returns the record's.
func (x Exact) Sections() []uint64 {
	sections := SectionsOf(x.Words)
	return sections
}

// AppendWritten appends an entity's record without its motion.
func (e *Entity) AppendWritten(dst []uint64, span Span) []uint64 {
	return e.appendRecordStart(dst, span)
}

// AppendExact appends an entity's record to the bit, with the sections of a span.
func (e *Entity) AppendExact(dst []uint64, span Span) []uint64 {
	w, exact := e.World, &e.World.exact
	if !w.Client && e.Body != nil {
		defer e.Body.Focus()()
	}
	exact.Frame, exact.Origin = replica.ID(w.FrameID(e.In())), e.In().Origin()
	exact.Teleports, exact.Barred = e.Teleports, replica.ID(e.Barred)
	e.remember(&exact.Memory)
	return exact.AppendWords(e.appendRecordStart(dst, span))
}

func (e *Entity) remember(memory *physics.Memory) {
	switch {
	case e.Script != nil: // its motion follows from the tick
		*memory = physics.Memory{Impulses: memory.Impulses[:0]}
	case e.Body == nil:
		pose := e.State().Pose
		state := physics.State{Position: pose.From(frames.Pose{Position: e.In().Origin()}), Angle: pose.Angle}
		*memory = physics.Memory{State: state, Impulses: memory.Impulses[:0]}
	case e.Body.Kind() == physics.Dynamic:
		e.Body.Remember(memory)
	default:
		*memory = physics.Memory{State: e.Body.SimState(), Impulses: memory.Impulses[:0]}
	}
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
func (w *World) Restore(tick uint64, records []Exact, hold *prediction.Hold) error {
	defer w.as(engine)()
	if err := w.loadRoot(); err != nil {
		return err
	}
	var memories []physics.Memory
	begun := map[*frames.Frame]bool{}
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
		if begun[frame] && exact.Origin != frame.Origin() {
			exact.Position, exact.Origin = exact.Local().From(frames.Pose{Position: frame.Origin()}), frame.Origin()
		}
		hold.Begin(frame, exact.Origin)
		if err := e.restore(record, &exact, frame); err != nil {
			return err
		}
		if e.Body.Kind() != physics.Dynamic {
			continue
		}
		begun[frame], memories = true, append(memories, exact.Memory)
	}
	w.Step.Tick = tick
	w.carryScripted(tick)
	for _, record := range records {
		w.Entity(record.ID).seatJoints()
	}
	// Last, since moving bodies and shapes about wakes whatever they touch.
	if err := w.Frames.Recall(memories); err != nil {
		return err
	}
	w.Frames.Seek(w.Time(tick))
	return nil
}

func (e *Entity) restore(record Exact, exact *replica.Exact, frame *frames.Frame) error {
	e.Teleports, e.Barred = exact.Teleports, ID(exact.Barred)
	if err := e.SetSimulated(true); err != nil {
		return err
	}
	if err := e.Load(record.Sections(), Rewound); err != nil || e.Script != nil {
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
