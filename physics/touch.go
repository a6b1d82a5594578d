package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// seamHeight, in metres, is the highest step that counts as a flush seam.
const seamHeight = 0.005

// touch is where two pieces meet in this step, in the scene's directions.
type touch struct {
	a, b           *body
	pieceA, pieceB *piece
	normal         geom.Vec // from a to b
	points         [2]touchPoint
	count          int
	fraction       float64 // of the step at which they meet
	side           geom.Side
	swept          bool // they do not touch yet
	skids          bool // they slide past each other fast
	frees          bool // it leads b out of solid matter
	hidden         bool
}

type touchPoint struct {
	armA, armB geom.Vec // from each body's centre
	gap        float64  // m, as the step begins
	closing    float64  // m per step
	feature    uint8
}

// appendTouches appends the touches between two bodies' solid pieces.
func (w *worker) appendTouches(dst []touch, first, second *body) []touch {
	if first.passes(second) {
		return dst
	}
	p := &w.pair
	p.set(first, second)
	var m geom.Manifold
	for i := range p.b.pieces {
		pieceB := &p.b.pieces[i]
		if pieceB.sensor {
			continue
		}
		w.pieces = p.appendNear(w.pieces[:0], pieceB)
		for _, pieceA := range w.pieces {
			if pieceA.sensor || !pieceA.meets(pieceB) {
				continue
			}
			if swept := p.collide(pieceA, &m); m.Count > 0 {
				dst = slices.Grow(dst, 1)[:len(dst)+1]
				if t := &dst[len(dst)-1]; t.set(p, pieceA, &m, swept) {
					w.deep = w.deep || t.gap() < -pieceB.sink
				} else {
					dst = dst[:len(dst)-1]
				}
			}
		}
	}
	return dst
}

// set keeps the points of a manifold that may push in this step, and reports whether there are any.
func (t *touch) set(p *pair, pieceA *piece, m *geom.Manifold, swept bool) bool {
	if !p.blocked(pieceA, m.Normal) {
		return false
	}
	rot, offset := p.a.rotAt(p.fraction), p.offset.AddScaled(p.move, p.fraction)
	t.a = p.a
	t.b = p.b
	t.pieceA = pieceA
	t.pieceB = p.piece
	t.normal = rot.Apply(m.Normal)
	t.count = 0
	t.fraction = p.fraction
	t.side = m.Side
	t.hidden = false
	t.frees = false
	t.swept = true
	t.skids = taxicab(p.drift) > 2*deepest
	for i := range m.Count {
		armA := rot.Apply(m.Points[i].At)
		armB := armA.Sub(offset)
		closing := float64(p.a.turn*armA.Cross(t.normal)) - float64(p.b.turn*armB.Cross(t.normal)) - p.move.Dot(t.normal)
		gap := m.Points[i].Gap + float64(closing*p.fraction)
		if gap-geom.Greater(closing, 0) <= touchDistance {
			point := &t.points[t.count]
			point.armA = armA
			point.armB = armB
			point.gap = gap
			point.closing = closing
			point.feature = uint8(i)
			t.count++
			t.swept = t.swept && (swept || gap > touchDistance)
		}
	}
	return t.count > 0
}

func (t *touch) isOneWay() bool {
	return t.pieceA.oneWay != geom.Vec{} || t.pieceB.oneWay != geom.Vec{}
}

// passesThrough reports whether a new touch is too deep in a one-way piece to have landed on it.
func (t *touch) passesThrough() bool { return t.gap() < -deepest && t.isOneWay() }

// pieceName identifies a touch among its owner's impulses.
type pieceName struct {
	other             Key
	piece, otherPiece uint32
}

func (t *touch) name(owner *body) pieceName {
	if t.a == owner {
		return pieceName{t.b.key, t.pieceA.id, t.pieceB.id}
	}
	return pieceName{t.a.key, t.pieceB.id, t.pieceA.id}
}

func (i *Impulse) name() pieceName { return pieceName{i.Other, i.Piece, i.OtherPiece} }

func (n pieceName) compare(m pieceName) int {
	switch {
	case n.other != m.other:
		return cmp.Compare(n.other, m.other)
	case n.piece != m.piece:
		return cmp.Compare(n.piece, m.piece)
	}
	return cmp.Compare(n.otherPiece, m.otherPiece)
}

// hideSeams marks the touches with pieces that lie flush with, or under, a
// surface that the same piece is sliding on. Those would trip it.
func hideSeams(touches []touch) {
	for i := range touches {
		t := &touches[i]
		if t.a.kind == Dynamic && len(t.a.pieces) == 1 {
			continue
		}
		for j := range touches {
			if floor := &touches[j]; floor.b == t.b && floor.pieceB == t.pieceB && i != j && floor.covers(t) {
				t.hidden = true
				break
			}
		}
	}
}

// covers reports whether staying on t's surface keeps a piece clear of other's.
func (t *touch) covers(other *touch) bool {
	if t.side == geom.Corners || t.hidden || t.a != other.a && (t.a.kind == Dynamic || other.a.kind == Dynamic) {
		return false
	}
	if t.a != other.a && (t.a.move != other.a.move || t.a.turn != other.a.turn) {
		return false
	}
	// A face that points much the same way is more floor.
	if other.side != geom.Corners && math.Abs(t.normal.Cross(other.normal)) < math.Sqrt2/2 {
		return false
	}
	up := t.a.rot.Apply(t.a.rotAt(t.fraction).Undo(t.normal))
	height := func(b *body, p *piece, direction geom.Vec) float64 {
		return b.position.Sub(t.a.position).Dot(direction) + p.Support(b.rot.Undo(direction))
	}
	floor := height(t.a, t.pieceA, up)
	return height(other.a, other.pieceA, up) <= floor+seamHeight &&
		-height(t.b, t.pieceB, up.Neg()) >= floor-2*touchDistance
}
