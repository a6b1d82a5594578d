package physics

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// sounding is the nearest surface of solid ground to a point.
type sounding struct {
	ground   *body // nil if none is within its depth
	piece    *piece
	distance float64
	out      geom.Vec // the way to that surface from within the ground, and else zero
}

// sound looks for the ground around a body that one of its pieces can meet.
func sound(b *body, of *piece, arm geom.Vec) sounding {
	best := sounding{distance: math.Inf(1)}
	for _, ground := range b.near {
		if ground.ground > 0 && ground.inTree && !b.passes(ground) {
			point := ground.rot.Undo(b.position.Sub(ground.position).Add(b.rot.Apply(arm)))
			if ground.bounds.Distance(point) <= min(best.distance, ground.ground) {
				best.search(ground, of, point, len(ground.groups), 0)
			}
		}
	}
	return best
}

func (s *sounding) search(ground *body, of *piece, point geom.Vec, level, start int) {
	count := len(ground.pieces)
	if level > 0 {
		count = len(ground.groups[level-1])
	}
	for i := start; i < min(start+groupSize, count); i++ {
		if ground.boxAt(level, i).Distance(point) > geom.Lesser(s.distance, ground.ground) {
			continue
		}
		if level > 0 {
			s.search(ground, of, point, level-1, i*groupSize)
		} else if p := &ground.pieces[i]; p.ground > 0 && p.meets(of) {
			if distance, out := p.WayOut(point); distance <= p.ground && s.yieldsTo(ground, distance) {
				*s = sounding{ground, p, distance, ground.rot.Apply(out)}
			}
		}
	}
}

// yieldsTo reports whether a surface is nearer. Of two as near, that of the lower key counts.
func (s *sounding) yieldsTo(ground *body, distance float64) bool {
	return distance < s.distance || distance == s.distance && ground.key < s.ground.key
}

// unearth adds a touch that brings a body to the surface, if the centre of one of its pieces is in solid ground.
func (w *worker) unearth(b *body, touches []touch) []touch {
	onGround := func(t touch) bool { return t.pieceA.ground > 0 && !t.swept }
	if b.kind != Dynamic || len(b.pieces) == 1 && slices.ContainsFunc(touches, onGround) {
		return touches
	}
	var worst sounding
	var buried, clear *piece
	var clearance float64 // m around clear's centre in which there is no ground
	for i := range b.pieces {
		p := &b.pieces[i]
		if p.sensor || clear != nil && p.surface == clear.surface && p.centre.Sub(clear.centre).Len() < clearance {
			continue
		}
		switch found := sound(b, p, p.centre); {
		case found.ground == nil:
		case found.out == geom.Vec{}:
			clear, clearance = p, found.distance
		case buried == nil || found.distance > worst.distance:
			buried, worst = p, found
		}
	}
	if buried == nil {
		return touches
	}
	// Pieces may be nearest to opposite surfaces. The body's centre only ever gets nearer to one.
	arm := buried.centre
	if arm != (geom.Vec{}) && b.bounds.Distance(geom.Vec{}) == 0 {
		if found := sound(b, buried, geom.Vec{}); found.out != (geom.Vec{}) {
			arm, worst = geom.Vec{}, found
		}
	}
	touches = slices.DeleteFunc(touches, func(t touch) bool {
		return t.pieceA == worst.piece && t.pieceB == buried || t.pieceA.ground > 0 && !t.swept && t.normal.Dot(worst.out) < 0
	})
	touches = append(touches, touch{a: worst.ground, b: b, pieceA: worst.piece, pieceB: buried})
	touches[len(touches)-1].free(b.rot.Apply(arm), worst.out, worst.distance+buried.Depth())
	sortTouches(touches, b)
	return touches
}

// free makes the touch one that pushes a point of b so many metres in a direction.
func (t *touch) free(arm, out geom.Vec, distance float64) {
	*t = touch{a: t.a, b: t.b, pieceA: t.pieceA, pieceB: t.pieceB, normal: out, count: 1, side: geom.Corners, frees: true}
	armA := t.b.position.Sub(t.a.position).Add(arm)
	closing := float64(t.a.turn*armA.Cross(out)) - float64(t.b.turn*arm.Cross(out)) - t.b.move.Sub(t.a.move).Dot(out)
	t.points[0] = touchPoint{armA: armA, armB: arm, gap: -distance, closing: closing}
}
