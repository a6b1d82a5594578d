package client

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// The server says nothing of a body that coasts, so a client moves its stand-in along by itself. Otherwise
// that would stay behind, for a predicted body to run into.

// coasting is the stand-ins that do.
type coasting struct {
	entities []*world.Entity
	listed   map[*world.Entity]bool
	placedAt uint64
}

// travels reports whether a thing goes on to other places from a sample. One that only spins stays within its reach.
func travels(sample prediction.Sample) bool {
	return sample.Coasts && sample.Velocity != (mgl64.Vec2{})
}

// keepsCourse reports whether an exact record shows a predicted body in free flight. When the body leaves the prediction,
// the server says only once that it coasts, and if that is lost it would stand still until the word came again.
func keepsCourse(e *world.Entity, u *world.Update) bool {
	before := e.Replica.Latest
	steady := before.In == u.In && before.State.Velocity == u.State.Velocity && before.State.Spin == u.State.Spin
	return steady && e.Simulated && e.Loose() && e.Script == nil && !atRest(u.State)
}

// coastTick is the tick that coasting stand-ins are placed at. It moves on as often as snapshots would come.
func (st *store) coastTick() uint64 {
	return st.World.Step.Tick - st.World.Step.Tick%world.SnapshotInterval
}

// placeAfter puts a stand-in where its last sample leads.
func (st *store) placeAfter(e *world.Entity, last prediction.Sample) {
	pose := last.Pose
	if travels(last) {
		pose = last.After(st.World.Time(max(st.coastTick(), last.Tick) - last.Tick)).Pose
		if !st.coasting.listed[e] {
			st.coasting.listed[e] = true
			st.coasting.entities = append(st.coasting.entities, e)
		}
	}
	st.put(e, last.Frame, frames.State{Pose: pose})
}

// moveCoasting runs before each tick that is not a replay.
func (st *store) moveCoasting() {
	if st.coasting.placedAt == st.coastTick() {
		return
	}
	st.coasting.placedAt = st.coastTick()
	st.coasting.entities = slices.DeleteFunc(st.coasting.entities, func(e *world.Entity) bool {
		last, _ := e.Track.Last()
		if e.In() == nil || e.Simulated || !travels(last) || last.Frame.Gone() {
			delete(st.coasting.listed, e)
			return true
		}
		st.placeAfter(e, last)
		st.World.Past.Sample(e)
		return false
	})
}
