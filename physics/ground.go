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
				ground.needPieces()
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

// spearLength, in metres from a piece's centre, is how long it must be for its end to be in
// the ground while the segments that it passes through hold nothing of it.
const spearLength = 0.75

// burial is the deepest of some points of a body that are in solid ground.
type burial struct {
	sounding
	buried *piece // nil if none is
	arm    geom.Vec

	// There is no ground for clear within clearance, in metres, of clearAt.
	clear     *piece
	clearAt   geom.Vec
	clearance float64
}

func (u *burial) try(b *body, p *piece, arm geom.Vec) {
	if p.sensor || u.clear != nil && p.surface == u.clear.surface && arm.Sub(u.clearAt).Len() < u.clearance {
		return
	}
	switch found := sound(b, p, arm); {
	case found.ground == nil:
	case found.out == geom.Vec{}:
		u.clear = p
		u.clearAt = arm
		u.clearance = found.distance
	case u.buried == nil || found.distance > u.distance:
		u.sounding, u.buried, u.arm = found, p, arm
	}
}

// unearth adds a touch that brings a body to the surface, if the centre of one of its pieces,
// or the end of a long one, is in solid ground.
func (w *worker) unearth(b *body, touches []touch) []touch {
	onGround := func(t touch) bool { return t.pieceA.ground > 0 && !t.swept }
	if b.kind != Dynamic || len(b.pieces) == 1 && b.pieces[0].spread < spearLength && slices.ContainsFunc(touches, onGround) {
		return touches
	}
	var worst burial
	for i := range b.pieces {
		worst.try(b, &b.pieces[i], b.pieces[i].centre)
	}
	speared := worst.buried == nil
	for i := range b.pieces {
		if p := &b.pieces[i]; speared && p.spread >= spearLength {
			for _, corner := range p.Corners {
				worst.try(b, p, corner.At)
			}
		}
	}
	buried := worst.buried
	if buried == nil || speared && worst.distance < deepest && slices.ContainsFunc(touches, func(t touch) bool { return t.pieceA == worst.piece && t.pieceB == buried }) {
		return touches
	}
	beyond := buried.Radius // m of the piece that lie deeper still
	if !speared {
		beyond = buried.Depth()
	}
	// Pieces may be nearest to opposite surfaces. The body's centre only ever gets nearer to one.
	if !speared && worst.arm != (geom.Vec{}) && b.bounds.Distance(geom.Vec{}) == 0 {
		if found := sound(b, buried, geom.Vec{}); found.out != (geom.Vec{}) {
			worst.arm, worst.sounding = geom.Vec{}, found
		}
	}
	touches = slices.DeleteFunc(touches, func(t touch) bool {
		return t.b == b && t.pieceA == worst.piece && t.pieceB == buried || t.pieceA.ground > 0 && !t.swept && t.normal.Dot(worst.out) < 0
	})
	touches = append(touches, touch{a: worst.ground, b: b, pieceA: worst.piece, pieceB: buried})
	touches[len(touches)-1].free(b.rot.Apply(worst.arm), worst.out, worst.distance+beyond)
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
