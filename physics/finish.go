package physics

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// uphold undoes what the springs let a body sink too far into things that cannot
// give way. So no load presses it through them. The ground has the last word.
func (v *solver) uphold(m *member) {
	contacts := m.contacts()
	const last = 7
	for round, moved := 0, true; round <= last && moved; round++ {
		moved = round == 0
		for i := range contacts {
			c := &contacts[i]
			if round == last && !c.ground {
				continue
			}
			// A mechanism has weighed a crusher against the ground already.
			if c.joins || c.fixed == (round == 0) || !c.fixed && c.batch == gripped || c.strike != 0 && !m.worker.strikes[c.strike-1].pushed() {
				continue
			}
			a, b := v.constraint(c).ends(v.motions)
			// What a turn adds to the depth is not foreseen, and would add up from step to step.
			var regained float64
			if c.fixed {
				regained = c.sink / 2
			}
			for j := range c.count {
				p := &c.points[j]
				parted, speed := p.parted(c.normal, a, b)
				if excess := geom.Lesser(-c.sink-p.gap, regained) - parted; excess > 1e-6 {
					b.move, moved = b.move.AddScaled(c.normal, excess), true
					impulse := max(-speed, 0) / (b.invMass + float64(b.invInertia*p.leverB*p.leverB))
					b.kick(c.normal.Scale(impulse), float64(impulse*p.leverB))
				}
			}
		}
	}
}

// finish hands a solved group's results to its bodies and joints.
func (w *worker) finish() {
	v := &w.solver
	// From the last to the first, so that each body is left with its earliest.
	for _, s := range slices.Backward(v.strikes) {
		for _, motion := range [2]int32{s.a[s.lane], s.b[s.lane]} {
			if v.isDynamic(motion) && s.pushed() {
				v.members[motion].struck = s.touch.fraction
			}
		}
	}
	for _, s := range v.strikes {
		w.impacts = s.appendImpact(w.impacts)
	}
	for _, r := range v.rollers {
		r.contact.twist = r.twist * v.substeps
	}
	links := v.links
	members := v.members[1:]
	for i, m := range members {
		// It looks ahead only within the group, since other workers are changing the rest.
		if len(w.scene.active) >= fetchFrom && i+fetchAhead < len(members) {
			members[i+fetchAhead].body.fetchContactPart()
			fetchList(members[i+fetchAhead/2].body.impulses)
		}
		borne := w.keepImpulses(m)
		for ; len(links) > 0 && links[0].owner == m; links = links[1:] {
			w.keepJoint(&links[0])
		}
		b, solved := m.body, &v.motions[m.local]
		b.load.bear(borne*v.soft.softness/v.soft.pushRate, v.level)
		if len(b.impulses)+len(b.joints) == 0 {
			b.load = load{}
		}
		stray := taxicab(solved.move.Sub(b.move)) + float64(math.Abs(solved.turn-b.turn)*b.reach)
		if math.IsNaN(0 * (stray + taxicab(solved.velocity) + solved.spin)) {
			// What has overflowed stays in place, or it would spoil the tree. Its speed tells of it.
			*solved = motion{velocity: geom.Vec{X: largest}}
		}
		m.jolted = stray > geom.Lesser(b.depth/2, deepest) || m.touching && math.Abs(solved.turn) > wildTurn
		b.move = solved.move
		b.turn = solved.turn
		m.velocity = solved.velocity
		m.spin = solved.spin
	}
}

// keepImpulses stores what a body's contacts pushed with, and reports those that
// began or ended. It returns the most speed that any of them cancels in a substep.
func (w *worker) keepImpulses(m *member) (borne float64) {
	v, b, contacts := &w.solver, m.body, m.contacts()
	if m.changed {
		w.impulses = append(w.impulses[:0], b.impulses...)
	}
	kept, held := b.impulses[:0], false
	for i := range contacts {
		c := &contacts[i]
		held = held || !c.joins
		if c.strike != 0 {
			// A near miss has a say in the substeps, so where those were raised the bodies are one island.
			// It has one in how a mechanism is solved, too.
			c.touching = c.touching || m.worker.strikes[c.strike-1].pushed() || c.joins && (v.level > 0 || w.scene.work.members[m.parent].isDelicate())
			if !c.touching {
				continue
			}
			// A strike is over, and would be a bad start for the next step.
			kept = c.appendImpulses(kept, 0, 0, 0, 0)
		} else {
			solved := v.constraint(c)
			lane := solved.lane % lanes
			p, q := solved.p.push[lane], solved.q.push[lane]
			kept = c.appendImpulses(kept, p, q, solved.drag[lane], v.substeps)
			if c.batch != gripped {
				borne = max(borne, p*solved.p.yield[lane], q*solved.q.yield[lane])
			}
		}
		m.touching = true
		m.skids = m.skids || c.skids
		m.carried = m.carried || !c.joins && c.a != 0
		if c.joins {
			all := w.scene.work.members
			all[c.a].touching, all[c.b].touching = true, true
		}
	}
	b.impulses = kept
	if m.changed {
		w.reportChanges(b, w.impulses)
	}
	if held {
		v.uphold(m)
	}
	return borne
}

// keepJoint is keepImpulses for a joint.
func (w *worker) keepJoint(l *link) {
	v := &w.solver
	l.jointLoads = l.impulse.times(v.substeps / v.dt)
	if l.breaks {
		l.jointMemory = jointMemory{broken: true}
		w.broken = append(w.broken, l.Key)
		return
	}
	l.slip = 0
	if l.stiff {
		w.springs = append(w.springs, woundSpring{l.joint, l.stretch})
	}
	other := l.other(l.owner.body)
	l.owner.carried = l.owner.carried || other.kind == Kinematic && other.listed != 0 || l.MotorForce > 0 && l.MotorSpeed != 0
}
