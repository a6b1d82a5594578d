package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	// impactSpeed, in m/s, is the closing speed from which a contact bounces and is solved as a strike.
	impactSpeed = 1.0
	// strikePasses is how often strikes are solved at most, having no earlier impulse to start from.
	strikePasses = 6
	// shockRings is how many contacts deep a strike is felt within one pass.
	shockRings = 3
	// A strike that changes a speed by shockSpeed, in m/s, is felt by what supports its bodies.
	// One that changes none by settledSpeed is not solved again.
	shockSpeed, settledSpeed = 1.0, 0.1
)

// strike is a contact that closes or parts fast, or lies ahead. It is rigid, and starts
// each substep from nothing.
type strike struct {
	touch   touch
	contact *contact
	constraint
	gains [2]float64 // m/s by which forces speed its closing in a substep
	total [2]float64 // N s pushed in the substeps so far
	// The pieces miss each other if they meet after less or more sliding than this, in metres.
	leastSlide, maxSlide float64
	speeds               [2]float64 // m/s of closing, as the step began
	rebounds             [2]float64 // m/s at which it is to part
}

// support is a resting contact near a strike, which is solved along with it so
// that what is struck is not driven into what holds it.
type support struct {
	constraint
	rest   int32
	before [3]float64 // the impulses before the strike are a better start for the next substep
}

// rest is a resting contact, on a list for each of its dynamic bodies.
type rest struct {
	constraint
	next     [2]int32 // on a's list and b's: one more than an index, or zero
	supports bool
}

// shock is how strikes have reached a dynamic body in this substep.
type shock struct {
	rests   int32 // the start of its list
	rings   int32 // shockRings if struck, and one less for each contact away
	stirred int32 // the last pass that changed its speed much
}

// striker is the part of a solver that deals with strikes.
type striker struct {
	strikes  []*strike // earliest first, so that a wall shields what is behind it
	rests    []rest
	supports []support
	shocks   []shock // by motion
	shocked  []int32 // the motions that have rings, in the order of getting them
	passes   int32
}

func (v *solver) addStrike(s *strike, c *contact) {
	t := &s.touch
	s.contact, v.strikes = c, append(v.strikes, s)
	for i := range t.count {
		s.speeds[i] = t.points[i].closing / v.dt
	}
	if t.fraction > 0 {
		along := t.normal.Left()
		inA, inB := t.a.rotAt(t.fraction).Undo(along), t.b.rotAt(t.fraction).Undo(along)
		foreseen := t.b.move.Sub(t.a.move).Dot(along) + float64(t.b.turn*c.slideB) - float64(t.a.turn*c.slideA)
		level := float64(foreseen*t.fraction) - t.points[0].armA.Sub(t.points[0].armB).Dot(along)
		s.leastSlide = level - t.pieceA.Support(inA.Neg()) - t.pieceB.Support(inB) - touchDistance
		s.maxSlide = level + t.pieceA.Support(inA) + t.pieceB.Support(inB.Neg()) + touchDistance
	}
}

func (v *solver) prepareStrikes() {
	if len(v.strikes) == 0 {
		return
	}
	for _, s := range v.strikes {
		s.constraint = v.constraint(s.contact)
	}
	slices.SortFunc(v.strikes, func(a, b *strike) int {
		return cmp.Or(cmp.Compare(a.touch.fraction, b.touch.fraction), int(a.contact.index-b.contact.index))
	})
	v.shocks = slices.Grow(v.shocks[:0], len(v.motions))[:len(v.motions)]
	v.rests = v.rests[:0]
	v.passes = 0
	clear(v.shocks)
	for i := range v.batches[:struck] {
		for index := range v.batches[i].count {
			c := v.batches[i].at(index)
			a, b := &v.shocks[c.a[c.lane]], &v.shocks[c.b[c.lane]]
			v.rests = append(v.rests, rest{constraint: c, next: [2]int32{a.rests, b.rests}})
			a.rests, b.rests = int32(len(v.rests)), int32(len(v.rests))
		}
	}
}

func (s *strike) pushed() bool { return s.total[0]+s.total[1] > 0 }

func (s *strike) restitution() float64 {
	return float64(s.touch.pieceA.restitution * s.touch.pieceB.restitution)
}

func (s *strike) bounces() bool { return s.restitution() > 0 && s.pushed() }

// misses reports whether something has turned the bodies aside since the strike was foreseen.
func (s *strike) misses(motions []motion) bool {
	if s.touch.fraction == 0 || s.pushed() || s.push() > 0 {
		return false
	}
	c := s.contact
	a, b := s.ends(motions)
	soonest := math.Inf(1)
	for i := range c.count {
		if parted, speed := c.points[i].parted(c.normal, a, b); speed < 0 {
			soonest = min(soonest, (c.points[i].gap+parted)/-speed)
		}
	}
	slid := c.normal.Cross(b.move.Sub(a.move)) + float64(b.turn*c.slideB) - float64(a.turn*c.slideA)
	sliding := c.normal.Cross(b.velocity.Sub(a.velocity)) + float64(b.spin*c.slideB) - float64(a.spin*c.slideA)
	slid += float64(sliding * soonest)
	return !(slid >= s.leastSlide && slid <= s.maxSlide)
}

// strike solves the strikes and their supports, again wherever the last pass changed something.
func (v *solver) strike(soft *spring) {
	if len(v.strikes) == 0 {
		return
	}
	rigid := *soft
	rigid.softness = 0
	passes := strikePasses
	if v.level == 1 {
		// Large heaps are held to this level, and have twice the substeps to settle in.
		passes /= 2
		if soft.softness == 0 {
			passes = 1 // it moves nothing, and the next substep goes on with it
		}
	}
	for pass := range passes {
		v.passes++
		spread := len(v.shocked)
		for _, s := range v.strikes {
			if s.contact.batch == gripped || pass > 0 && !v.stirred(s.constraint) || s.misses(v.motions) {
				continue
			}
			if v.stir(s.constraint, &rigid) > shockSpeed {
				v.shake(s.a[s.lane], shockRings)
				v.shake(s.b[s.lane], shockRings)
			}
		}
		for ; spread < len(v.shocked); spread++ {
			v.findSupports(v.shocked[spread])
		}
		for i := range v.supports {
			if c := v.supports[i].constraint; v.stirred(c) {
				v.stir(c, &rigid)
			}
		}
	}
}

func (v *solver) stirred(c constraint) bool {
	return max(v.shocks[c.a[c.lane%lanes]].stirred, v.shocks[c.b[c.lane%lanes]].stirred) >= v.passes-1
}

func (v *solver) stir(c constraint, spring *spring) (change float64) {
	change = c.solve(v.motions, spring)
	if change > settledSpeed {
		v.shocks[c.a[c.lane%lanes]].stirred, v.shocks[c.b[c.lane%lanes]].stirred = v.passes, v.passes
		v.shocks[0].stirred = -1
	}
	return change
}

func (v *solver) shake(motion, rings int32) {
	if s := &v.shocks[motion]; s.rings < rings && v.motions[motion].invMass > 0 {
		s.rings, v.shocked = rings, append(v.shocked, motion)
	}
}

// findSupports spreads the shock from one body over its resting contacts.
func (v *solver) findSupports(motion int32) {
	for next := v.shocks[motion].rests; next != 0; {
		r := &v.rests[next-1]
		if !r.supports {
			r.supports, v.supports = true, append(v.supports, support{r.constraint, next - 1, r.impulses()})
		}
		other := r.a[r.lane]
		next = r.next[1]
		if other == motion {
			other, next = r.b[r.lane], r.next[0]
		}
		v.shake(other, v.shocks[motion].rings-1)
	}
}

// quieten ends a substep's strikes and supports.
func (v *solver) quieten() {
	for _, s := range v.strikes {
		impulses := s.impulses()
		s.total = [2]float64{s.total[0] + impulses[0], s.total[1] + impulses[1]}
		s.setImpulses([3]float64{})
	}
	for _, s := range v.supports {
		s.setImpulses(s.before)
		v.rests[s.rest].supports = false
	}
	for _, motion := range v.shocked {
		v.shocks[motion].rings = 0
	}
	v.supports, v.shocked = v.supports[:0], v.shocked[:0]
}

// measureGains sees, once the first substep has applied gravity and what bears
// the bodies, how much faster those make each strike close.
func (v *solver) measureGains() {
	for _, s := range v.strikes {
		if s.restitution() == 0 {
			continue
		}
		// Restless contacts can show any gain, but only forces do work.
		var most float64
		for _, motion := range [2]int32{s.a[s.lane], s.b[s.lane]} {
			if v.motions[motion].invMass > 0 {
				b := v.members[motion].body
				most += geom.From(v.gravity.At(b.position.Array())).Scale(b.gravityScale).AddScaled(b.force, b.invMass).Len()
			}
		}
		most = float64(most * v.dt / v.substeps)
		a, b := s.ends(v.motions)
		for i := range s.contact.count {
			_, speed := s.contact.points[i].parted(s.contact.normal, a, b)
			s.gains[i] = min(max(-speed-s.speeds[i], -most), most)
		}
	}
}

// bounce gives back the speed that restitution keeps. It may take back what a
// point pushed with earlier, or a hit at several points would gain energy.
func (v *solver) bounce() {
	if !slices.ContainsFunc(v.strikes, (*strike).bounces) {
		return
	}
	for _, s := range v.strikes {
		a, b := s.ends(v.motions)
		s.friction[s.lane] = 0
		for i, p := range []*blockPoint{&s.p, &s.q}[:s.contact.count] {
			parted, _ := s.contact.points[i].parted(s.contact.normal, a, b)
			speed := float64(min(s.speeds[i], 0) * s.restitution())
			if s.speeds[i] > impactSpeed {
				// The bodies meet at the speed that they have gained on the way. A substep moves them at the
				// velocity that it ends with, so theirs trails that of their path by half a substep's gain.
				gain := s.gains[i]
				start := s.speeds[i] + float64(gain/2)
				meeting := math.Sqrt(max(float64(start*start)-float64(2*gain*v.rigid.perSecond*parted), 0))
				speed = float64((meeting + float64(gain/2)) * s.restitution())
			}
			if s.total[i] == 0 {
				speed = -largest
			}
			s.rebounds[i] = speed
			// To the spring below, an overlap of so many metres asks for as many m/s.
			p.gap[s.lane], p.push[s.lane] = -speed-parted, s.total[i]
		}
	}
	v.eachMechanism((*mechanism).bounce)
	for range strikePasses {
		for _, s := range v.strikes {
			if s.bounces() && s.contact.batch != gripped {
				s.solve(v.motions, &spring{perSecond: 1, pushRate: 1, maxSpeed: math.Inf(1)})
			}
		}
	}
	for _, s := range v.strikes {
		if impulses := s.impulses(); s.pushed() {
			s.total = [2]float64(impulses[:2])
		}
	}
}
