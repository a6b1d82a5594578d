package rules

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// Pawns are solid to each other, but none can trap another: in a tight place, one that keeps pressing squeezes past.

const (
	touchGap     = 0.05 // m within which two pawns count as touching
	squeezeTicks = 30   // of pressing without headway
	headway      = 0.5  // m/s
	// jostledGrip is the share of its grip that an idle pawn keeps while another presses on its side. With all of it, nobody could push anybody.
	jostledGrip = 1.0 / 3
)

func pawnShape(radius float64) physics.Shape {
	const half = PawnHeight/2 - pawnRadius
	shape := physics.NewCapsule(mgl64.Vec2{0, -half}, mgl64.Vec2{0, half}, radius)
	shape.Category = GroupPawn
	return shape
}

// shapePawn gives a pawn the collider that follows from its state.
func shapePawn(e *sim.Entity, pawn *Pawn) {
	if passes := e.Body().Structure().Shapes[0].Ignores != 0; passes == pawn.Passing {
		return
	}
	shape := pawnShape(pawnRadius)
	if pawn.Passing {
		shape.Ignores = GroupPawn
	}
	e.Derive(func() { must(e.Body().SetShape(0, shape)) })
}

// markWaiting notes the pawns whose players are away.
func markWaiting(w *sim.World) {
	present := map[sim.ID]bool{}
	for p := range w.Players() {
		present[p.Entity().ID()] = true
	}
	for e, pawn := range Pawns.Each(w) {
		pawn.Waiting = !present[e.ID()]
	}
}

// touchedPawn returns another pawn that one touches or overlaps, of those that can be in its way, or nil.
func touchedPawn(e *sim.Entity) *sim.Entity {
	var buffer [8]*frames.Body
	bodies, err := e.In().AppendOverlapping(buffer[:0], pawnShape(pawnRadius+touchGap), e.State().Pose, GroupPawn)
	must(err)
	for _, body := range bodies {
		other := e.World().Of(body.Key())
		if pawn := Pawns.Get(other); other != e && pawn != nil && !pawn.Waiting && !pawn.Seated {
			return other
		}
	}
	return nil
}

// makeWay settles whether a pawn passes through the others, and reports whether one presses on its side.
func makeWay(e *sim.Entity, pawn *Pawn) (jostled bool) {
	defer shapePawn(e, pawn)
	if pawn.Waiting || pawn.Seated {
		pawn.Passing, pawn.Squeeze = true, 0
		return false
	}
	other := touchedPawn(e)
	if other == nil || pawn.Passing || Pawns.Get(other).Passing {
		pawn.Passing, pawn.Squeeze = pawn.Passing && other != nil, 0
		return false
	}
	state := e.State()
	way := fmath.Rotate(frames.Convert(other.State(), other.In(), e.In()).From(state.Pose), -state.Angle)
	presses := float64(way[0]*axis(pawn.Held.X))+float64(way[1]*axis(pawn.Held.Y)) > pawnRadius
	if presses && fmath.Len(state.Velocity) < headway && cramped(other) {
		pawn.Squeeze++
	} else {
		pawn.Squeeze = 0
	}
	pawn.Passing = pawn.Squeeze >= squeezeTicks
	return math.Abs(way[1]) < PawnHeight/2
}

// cramped reports whether a pawn is aboard, or has no room to be jumped over.
func cramped(e *sim.Entity) bool {
	if HullOf(e.World().Owner(e.In())) != nil {
		return true
	}
	state := e.State()
	above := state.Moved(fmath.Rotate(mgl64.Vec2{0, 2 * PawnHeight}, state.Angle))
	_, roofed := e.In().RaycastAcross(state.Point(), above.Point(), GroupHull|GroupGround)
	return roofed
}

// passesThrough reports whether an entity is a pawn that is not solid to this one.
func passesThrough(pawn *Pawn, e *sim.Entity) bool {
	other := Pawns.Get(e)
	return other != nil && (pawn.Passing || other.Passing)
}
