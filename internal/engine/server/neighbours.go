package server

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// candidate is an entity that might be listed, and its gap in metres.
type candidate struct {
	*world.Entity
	gap float64
}

func byGap(a, b candidate) int {
	if a.gap != b.gap {
		return cmp.Compare(a.gap, b.gap)
	}
	return cmp.Compare(a.ID, b.ID)
}

// addNearest lists up to some entities, the nearest first.
func (k *picker) addNearest(candidates []candidate, most int) {
	slices.SortFunc(candidates, byGap)
	candidates = slices.Compact(candidates)
	for _, c := range candidates[:min(len(candidates), most)] {
		if c.NextSpawn == 0 || k.company < maxCompany {
			k.add(c.Entity)
		}
	}
	k.scratch.candidates = candidates
}

func (k *picker) addCarriersNear(e *world.Entity) {
	near := k.scratch.candidates[:0]
	k.scratch.frames = e.In().AppendNear(k.scratch.frames[:0], e.State().Pose, e.Reach+carrierRange)
	for _, child := range k.scratch.frames {
		if child.Parent() != e.In() || child.Carrier() == nil || child == e.Frame {
			continue
		}
		other := k.World.Of(child.Carrier().Key())
		if distance := gap(e, other); distance < carrierRange {
			near = append(near, candidate{other, distance})
		}
	}
	slices.SortFunc(near, byGap)
	found := 0
	// They are predicted from farther than blobs are sent, and would fall through.
	near = slices.DeleteFunc(near, func(c candidate) bool {
		if found == nearestCarriers || !k.player.wants(c.Entity) || !k.streamer.hasBlobsUnder(k.player, c.Entity) {
			return true
		}
		found++
		return false
	})
	k.addNearest(near, nearestCarriers)
}

// addNeighbours lists what an entity may touch.
func (k *picker) addNeighbours(e *world.Entity, ridden bool) {
	near := k.scratch.candidates[:0]
	if ridden {
		near = k.appendNeighbours(near, e, ridden)
	} else {
		near = append(near, k.sharedNeighbours(e)...)
	}
	near = slices.DeleteFunc(near, func(c candidate) bool { return k.listed[c.Entity] || c.In() == nil || !c.Movable() })
	k.addNearest(near, k.most)
}

// sharedNeighbours returns those of an entity that the player does not ride with, which are the same for every player.
func (k *picker) sharedNeighbours(e *world.Entity) []candidate {
	near, known := k.neighbours[e]
	if !known {
		start := len(k.neighbourRoom)
		k.neighbourRoom = k.appendNeighbours(k.neighbourRoom, e, false)
		near = k.neighbourRoom[start:]
		k.neighbours[e] = near
	}
	return near
}

// appendNeighbours finds what an entity may touch. One that the player rides with looks far enough for a whole handover.
func (k *picker) appendNeighbours(near []candidate, e *world.Entity, ridden bool) []candidate {
	state := e.State()
	margin := float64(movingMargin)
	reach := float64(widestMargin)
	switch {
	case ridden && fmath.Len(state.Velocity) > fastPawn:
		// What is not predicted is a round trip behind where it is, and must not be met there.
		margin = min(widestMargin+fmath.Len(state.Velocity)*k.player.Delay*k.World.Step.Delta, carrierRange)
	case ridden && k.isCrowd():
		margin = crowdMargin
	case ridden:
	case e.Body.Asleep():
		margin, reach = restingMargin, restingMargin
	default:
		reach = margin
	}
	k.scratch.frames = append(k.scratch.frames[:0], e.In())
	if ridden || !e.Body.Asleep() {
		k.scratch.frames = e.In().AppendNear(k.scratch.frames[:0], state.Pose, e.Reach+min(reach, acrossMargin))
	}
	for _, frame := range k.scratch.frames {
		margin, reach := margin, reach
		if frame != e.In() {
			margin, reach = min(margin, acrossMargin), min(reach, acrossMargin)
		}
		if e.Frame != nil && e.Frame.Contains(frame) {
			continue
		}
		here := frames.Convert(state, e.In(), frame).Pose
		consider := func(other *world.Entity) {
			if other == nil || other == e || !other.Movable() || other.In() != frame {
				return
			}
			distance := fmath.Len(other.State().From(here)) - e.Reach - other.Reach
			if distance < margin || ridden && frame == e.In() && (distance < margin+k.closing(e, other)*k.handover || abreast(e, other)) {
				near = append(near, candidate{other, distance})
			}
		}
		centre, half := here.Point(), frames.Local{e.Reach + margin, e.Reach + margin}
		k.scratch.bodies = frame.AppendInBox(k.scratch.bodies[:0], fmath.Sub(centre, half), fmath.Add(centre, half), physics.All)
		for _, body := range k.scratch.bodies {
			consider(k.World.Of(body.Key()))
		}
		if reach > margin {
			fast := fmath.Len(state.Velocity) > slowestAbreast
			k.changes.eachNear(frame, centre, e.Reach+reach, func(at *change, way mgl64.Vec2) {
				if fast || mayClose(way, fmath.Sub(state.Velocity, at.velocity), e.Reach+margin+at.reach, k.handover) {
					consider(k.World.Entity(world.ID(at.id)))
				}
			})
		}
	}
	return near
}

func (k *picker) addMovingIn(frame *frames.Frame) {
	k.scratch.bodies = frame.AppendMoving(k.scratch.bodies[:0])
	for _, body := range k.scratch.bodies {
		if e := k.World.Of(body.Key()); e != nil && e.Loose() && k.mayJoin(e) {
			k.add(e)
		}
	}
}

// mayJoin reports whether an entity is one to predict, and is not listed yet.
func (k *picker) mayJoin(e *world.Entity) bool { return e.Movable() && !k.listed[e] }

// closing returns how fast another entity comes nearer, in m/s. One at rest needs no handover, and gives zero.
func (k *picker) closing(e, other *world.Entity) float64 {
	if other.Body.Asleep() {
		return 0
	}
	here, there := e.State(), other.State()
	return max(fmath.Dot(fmath.Sub(here.Velocity, there.Velocity), fmath.Unit(there.From(here.Pose))), 0)
}

// mayClose is a quick test of whether a gap, at a relative velocity, closes to some metres within some seconds.
func mayClose(way, velocity mgl64.Vec2, metres, seconds float64) bool {
	const age = 0.1 // s: more than that of a change
	distance, along := fmath.Len(way), fmath.Dot(velocity, way)
	return along > 0 && (distance-metres)*distance < along*(seconds+age)
}

// abreast reports whether two entities travel together, so that one would be drawn far behind the other if it were not predicted.
func abreast(e, other *world.Entity) bool {
	velocity := e.State().Velocity
	return fmath.Len(velocity) > slowestAbreast && fmath.Len(fmath.Sub(velocity, other.State().Velocity)) < fmath.Len(velocity)/4
}

// gap returns about how far apart two entities are, edge to edge.
func gap(a, b *world.Entity) float64 {
	return fmath.Len(frames.Convert(a.State(), a.In(), b.In()).From(b.State().Pose)) - a.Reach - b.Reach
}
