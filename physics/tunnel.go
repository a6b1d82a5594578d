package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	// deepest, in metres, is how far a jolted body may sink into another in one step.
	deepest = 0.05
	// wildTurn, in radians a step, is too much for the solver's straight-line contacts.
	wildTurn = 0.25
	// wedged is the fraction of a step within which a stop shows that contacts do not free a body.
	wedged = 0.01
	// alike is the ratio of masses up to which a stop holds both bodies.
	alike = 4
	// stopRounds bounds how often one stop may cause another. Then what is static has the last word.
	stopRounds = 24
)

// stop says that a body must go no farther through another than it is at a fraction of the step.
type stop struct {
	body     *body
	obstacle *body
	fraction float64
	move     geom.Vec
	turn     float64
}

// stopTunnelling checks the solved motions. Contacts were found along
// the foreseen paths, so a body that was jolted off its path is swept again,
// and held at the first thing that it would pass through. It keeps its
// velocity, and the next step deals with the hit.
func (s *scene) stopTunnelling() {
	w := s.work
	w.jolted = w.jolted[:0]
	for i := range w.members {
		if m := &w.members[i]; m.jolted || m.skids {
			w.jolted = append(w.jolted, m.body)
		}
	}
	for round := 0; round <= stopRounds && len(w.jolted) > 0; round++ {
		for _, b := range w.jolted {
			s.follow(b)
		}
		for _, b := range s.enrolLanded() {
			b.move, b.turn = b.freeMotion(w.dt)
			b.trace()
		}
		w.stops = w.stops[:0]
		for _, b := range w.jolted {
			for _, other := range b.near {
				if b.nears(other) && !b.passes(other) && (round < stopRounds || other.kind == Static) {
					w.findStop(b, other, round > 0)
				}
			}
		}
		slices.SortFunc(w.stops, func(a, b stop) int {
			return cmp.Or(byKey(a.body, b.body), cmp.Compare(a.fraction, b.fraction), byKey(a.obstacle, b.obstacle))
		})
		w.jolted = w.jolted[:0]
		for i, first := range w.stops {
			if b := first.body; i == 0 || b != w.stops[i-1].body {
				b.move, b.turn = first.move, first.turn
				if first.fraction < wedged {
					w.brake(b, first.obstacle)
				}
				w.jolted = append(w.jolted, b)
			}
		}
	}
}

// brake halves a body's speed past an obstacle, so that it cannot hang in one place at speed.
func (w *workspace) brake(b, obstacle *body) {
	m, o := &w.members[b.listed], &w.members[obstacle.listed]
	still := o.velocity.AddScaled(b.position.Sub(obstacle.position).Left(), o.spin)
	m.velocity = m.velocity.Add(still).Scale(0.5)
	if b.invInertia > 0 {
		m.spin = float64((m.spin + o.spin) / 2)
	}
}

// findStop notes where one of two bodies would sink too far into the other. The first may have been stopped already.
func (w *workspace) findStop(jolted, other *body, stopped bool) {
	p := &w.pair
	p.set(jolted, other)
	first, freed := math.Inf(1), w.members[p.b.listed].freed
	var lift geom.Vec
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
			p.measure(pieceA)
			// The way out of solid matter may lead through more of it, but never into the ground.
			if freed && (pieceA.Link == nil || !pieceA.Faces(&p.placed) || p.drift.Dot(pieceA.Corners[0].Normal) > 0) {
				continue
			}
			oneWay := pieceA.oneWay != geom.Vec{} || pieceB.oneWay != geom.Vec{}
			if oneWay && (p.axis.Gap < -deepest || !p.blocked(pieceA, p.axis.Normal)) {
				continue
			}
			allowed := min(float64((pieceA.Depth()+pieceB.Depth())/2), deepest) + sweepTolerance
			surface := min(p.axis.Gap, 0)
			if stopped && (p.a.kind == Static || pieceA.Link != nil) {
				if up := p.lift(pieceA); up.Dot(up) > lift.Dot(lift) {
					lift = up
				}
			}
			if !p.sweep(pieceA, surface-allowed) || !pieceA.Faces(&p.placed) {
				continue
			}
			// It stops where it began to sink, so that stops do not add up to a way through.
			first = min(first, p.fraction)
			p.measure(pieceA)
			if p.sweep(pieceA, surface-2*sweepTolerance) {
				first = min(first, p.fraction)
			}
		}
	}
	if first > 1 {
		if lift != (geom.Vec{}) {
			w.stops = append(w.stops, stop{p.b, p.a, 1, p.b.move.Add(lift), p.b.turn})
		}
		return
	}
	if !p.a.asleep && !p.b.asleep && p.a.invMass < alike*p.b.invMass && p.b.invMass < alike*p.a.invMass {
		w.stopBoth(p.a, p.b, first)
		return
	}
	// The lighter one gives way, and rides with the other for the rest of the step.
	held, obstacle := p.b, p.a
	if held.asleep || !obstacle.asleep && obstacle.invMass > held.invMass {
		held, obstacle = obstacle, held
	}
	offset := held.position.Sub(obstacle.position)
	arm := offset.AddScaled(held.move.Sub(obstacle.move), first)
	rest := float64(obstacle.turn * (1 - first))
	turn := float64(held.turn*first) + rest
	if held.invInertia == 0 {
		turn = held.turn
	}
	move := geom.NewRot(rest).Apply(arm).Sub(offset).Add(obstacle.move)
	w.stops = append(w.stops, stop{held, obstacle, first, move, turn})
}

// lift returns what to add to a piece's move so that it sinks no farther into a floor that it has been measured against.
// No contact knows of a stop, so stops would otherwise press it in a little more at each step.
func (p *pair) lift(floor *piece) geom.Vec {
	excess := min(p.axis.Gap, -p.piece.sink) - (p.axis.Gap + p.drift.Dot(p.axis.Normal))
	if p.axis.Gap > touchDistance || p.axis.Side != geom.FaceA || excess < 1e-6 || !floor.Faces(&p.placed) {
		return geom.Vec{}
	}
	return p.a.rot.Apply(p.axis.Normal).Scale(excess)
}

// stopBoth holds two bodies as they are at a fraction of the step, and moves them on together. If one rode
// on the other, a turning box would swing its neighbour, and that the next, ever farther through a heap.
func (w *workspace) stopBoth(a, b *body, fraction float64) {
	share := a.invMass / (a.invMass + b.invMass)
	onward := a.move.AddScaled(b.move.Sub(a.move), share).Scale(1 - fraction)
	w.stops = append(w.stops,
		stop{a, b, fraction, onward.AddScaled(a.move, fraction), a.turnUntil(fraction)},
		stop{b, a, fraction, onward.AddScaled(b.move, fraction), b.turnUntil(fraction)})
}

// turnUntil returns the body's turn up to a fraction of the step, or all of it if nothing can stop that.
func (b *body) turnUntil(fraction float64) float64 {
	if b.invInertia == 0 {
		return b.turn
	}
	return float64(b.turn * fraction)
}
