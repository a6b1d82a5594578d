package world

import (
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
)

// In a crowd, most of what a client predicts is sent only as its coarse record, which is a tenth of the size and is encoded
// once for all. The prediction stands while it agrees with that, and otherwise goes on from the rounded state.
// It agrees within these, which are a little over the rounding.
const (
	roughPlace = 1e-3 // m, of any point of the body
	roughSpeed = 0.03 // m/s
)

// CoarseSuffices reports whether a server's entity carries nothing from tick to tick that its coarse record lacks, but for its contacts.
func (e *Entity) CoarseSuffices() bool {
	if !e.Movable() || e.bodyKind != physics.Dynamic || e.Frame != nil || e.Driver != 0 || e.Barred != 0 {
		return false
	}
	var (
		joints   [1]*frames.Joint
		overlaps [1]physics.Overlap
	)
	driven := e.driving != nil && e.driving.tick == e.World.Step.Tick
	return !driven && len(e.Body.AppendJoints(joints[:0])) == 0 && len(e.Body.AppendOverlaps(overlaps[:0])) == 0
}

// Touching reports whether two entities' bodies push on each other, by their exact records.
func Touching(a, b Exact) bool {
	_, _, motionA, _ := SplitRecord(a.Words)
	_, _, motionB, _ := SplitRecord(b.Words)
	return replica.Touches(motionA, physics.Key(b.ID)) || replica.Touches(motionB, physics.Key(a.ID))
}

// RoughRecord returns the exact record that stands for an update of an entity: the predicted one if that agrees with it.
// That may be nil. So is the result, if the update's frame is not here.
func (e *Entity) RoughRecord(u *Update, asleep bool, predicted []uint64) []uint64 {
	w := e.World
	sections := w.AppendSpan(nil, u.Sections, Rewound)
	exact, err := ReadExact(e.ID, predicted)
	known := err == nil && ID(exact.Frame) == u.In
	if known && exact.Teleports == u.Teleports && slices.Equal(SectionsOf(predicted), sections) && roughlyAlike(exact.Local(), u.State, e.Reach) {
		return predicted
	}
	frame := w.Frame(u.In)
	if frame == nil {
		return nil
	}
	if !known {
		exact = replica.Exact{Frame: replica.ID(u.In), Origin: frame.Origin()}
	}
	exact.Teleports = u.Teleports
	exact.Asleep, exact.QuietSteps = asleep, 0
	exact.State = physics.State{Position: u.State.From(frames.Pose{Position: exact.Origin}), Angle: u.State.Angle}
	if !asleep {
		exact.Velocity, exact.Spin = u.State.Velocity, u.State.Spin
	}
	return exact.AppendWords(AppendSection(nil, e.Kind.Index, sections))
}

func roughlyAlike(a, b frames.State, reach float64) bool {
	return fmath.Len(a.From(b.Pose))+math.Abs(fmath.Wrap(a.Angle-b.Angle))*reach < roughPlace &&
		fmath.Len(fmath.Sub(a.Velocity, b.Velocity))+math.Abs(a.Spin-b.Spin)*reach < roughSpeed
}

// Creeps reports whether two coarse records of an entity differ by no more than a body that is settling trembles.
func Creeps(before, now []uint64) bool {
	_, sectionsBefore, motionBefore, _ := SplitRecord(before)
	_, sectionsNow, motionNow, _ := SplitRecord(now)
	return replica.Creeps(motionBefore, motionNow) && slices.Equal(sectionsBefore, sectionsNow)
}
