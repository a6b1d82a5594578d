package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	// touchDistance, in metres, is how near two shapes are when they count as touching.
	touchDistance = 0.02
	// sweepTolerance, in metres, is how far short of its target a sweep may stop.
	sweepTolerance = 0.001
	maxSweepSteps  = 32
)

// pair looks at two bodies from a's coordinates, so that only their relative
// motion counts. a is the one that is not dynamic, or else the larger.
type pair struct {
	a, b   *body
	offset geom.Vec  // from a to b as the step begins, in the scene
	move   geom.Vec  // b's less a's, in the scene
	start  geom.Pose // of b as the step begins

	// The rest is about one piece of b, at one fraction of the step.
	piece    *piece
	pose     geom.Pose
	placed   geom.Hull // at pose, once isPlaced
	isPlaced bool
	fraction float64
	drift    geom.Vec // of its centre, per step
	swing    float64  // m per step by which its corners may differ from drift
	bend     float64  // m per step² by which drift may change
	axis     geom.Axis
}

func (p *pair) set(a, b *body) {
	if b.kind != Dynamic || a.kind == Dynamic && (b.reach > a.reach || b.reach == a.reach && b.key < a.key) {
		a, b = b, a
	}
	a.needPieces()
	b.needPieces()
	p.a, p.b = a, b
	p.offset, p.move = b.position.Sub(a.position), b.move.Sub(a.move)
	p.start = geom.Pose{At: a.rot.Undo(p.offset), Rot: b.rot.Less(a.rot)}
}

func taxicab(v geom.Vec) float64 { return math.Abs(v.X) + math.Abs(v.Y) }

// appendNear takes up a piece of b, and appends the pieces of a that it may touch in the step.
func (p *pair) appendNear(dst []*piece, of *piece) []*piece {
	p.piece = of
	turnA := math.Abs(p.a.turn)
	turn := math.Abs(p.b.turn - p.a.turn)
	move := taxicab(p.move)
	p.swing = float64(turn * of.spread)
	p.bend = float64(turnA*(float64(turnA*(taxicab(p.offset)+move))+move+move)) + float64(turn*turn*taxicab(of.centre))
	p.aim(0, p.start, p.a.rot)
	if len(p.a.pieces) == 1 {
		return append(dst, &p.a.pieces[0])
	}
	box := of.box.Turn(p.start.Rot).Move(p.start.At).Sweep(p.drift).Grow(touchDistance + p.swing + float64(p.bend/2))
	return p.a.appendPiecesIn(dst, &box)
}

func (p *pair) aim(fraction float64, pose geom.Pose, rotA geom.Rot) {
	p.fraction, p.pose, p.isPlaced = fraction, pose, false
	p.drift = rotA.Undo(p.move).AddScaled(pose.At.Left(), -p.a.turn).
		AddScaled(pose.Rot.Apply(p.piece.centre).Left(), p.b.turn-p.a.turn)
}

// hull returns the piece at its pose.
func (p *pair) hull() *geom.Hull {
	if !p.isPlaced {
		p.placed.Place(&p.piece.Hull, p.pose)
		p.isPlaced = true
	}
	return &p.placed
}

// seek places the piece as it will be a fraction of the way through the step.
func (p *pair) seek(fraction float64) {
	if fraction == p.fraction {
		return
	}
	rotA := p.a.rotAt(fraction)
	at := rotA.Undo(p.offset.AddScaled(p.move, fraction))
	p.aim(fraction, geom.Pose{At: at, Rot: p.b.rotAt(fraction).Less(rotA)}, rotA)
}

// travel is the farthest that the piece moves in the step, in metres.
func (p *pair) travel() float64 { return taxicab(p.drift) + p.swing + float64(p.bend/2) }

// measure finds the axis to a piece of a as the step begins.
func (p *pair) measure(to *piece) {
	p.seek(0)
	p.axis.Find(&to.Hull, p.hull(), touchDistance)
}

// sweep goes on from measure to the moment at which the gap has closed to
// target, and reports whether that comes in this step. Each advance is one
// that cannot pass it, so nothing is too thin to hit.
func (p *pair) sweep(to *piece, target float64) bool {
	for range maxSweepSteps {
		gap := p.axis.Gap - target
		if gap <= sweepTolerance {
			return true
		}
		gap -= sweepTolerance / 2
		// The root of closing × t + bend × t² / 2 = gap.
		closing := p.swing - p.drift.Dot(p.axis.Normal)
		rate := closing + math.Sqrt(float64(closing*closing)+float64(2*p.bend*gap))
		if rate <= 0 {
			return false
		}
		fraction := p.fraction + 2*gap/rate
		if !(fraction <= 1) {
			return false
		}
		p.seek(fraction)
		p.axis.Find(&to.Hull, p.hull(), math.Inf(1))
	}
	return true
}

// collide finds where the piece touches a piece of a, now or later in the
// step. It reports whether it had to look ahead.
func (p *pair) collide(to *piece, m *geom.Manifold) (swept bool) {
	m.Count = 0
	p.seek(0)
	fast := p.travel() > touchDistance
	if to.half.X > 0 && p.piece.half.X > 0 {
		pose := geom.Pose{At: p.start.Apply(p.piece.centre), Rot: p.start.Rot}
		gap := m.BetweenBoxes(to.centre, to.half, p.piece.half, &pose, touchDistance)
		if m.Count > 0 || !fast || gap-sweepTolerance > geom.Greater(p.swing-p.drift.Dot(m.Normal)+float64(p.bend/2), 0) {
			return false
		}
	}
	p.measure(to)
	// A round corner's normal turns as it is passed, so a fast one has to be swept.
	if p.axis.Gap <= touchDistance && (!fast || p.axis.Side != geom.Corners || p.axis.Gap <= sweepTolerance) {
		axis := p.axis
		m.Build(&to.Hull, &p.placed, &axis, false)
		if m.Count > 0 {
			return false
		}
	}
	if fast && p.sweep(to, 0) {
		m.Build(&to.Hull, &p.placed, &p.axis, true)
	}
	return true
}

// blocked reports whether both pieces are solid along a normal from a to b.
func (p *pair) blocked(to *piece, normal geom.Vec) bool {
	return to.stops(normal) && (p.piece.oneWay == geom.Vec{} || p.piece.stops(p.start.Rot.Undo(normal.Neg())))
}
