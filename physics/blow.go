package physics

import (
	"cmp"
	"math"
	"slices"
)

const (
	// impactSpeed, in m/s, is the closing speed from which a contact bounces and is solved as a blow.
	impactSpeed = 1.0
	// impactPasses is how often blows are solved, having no earlier impulse to start from.
	impactPasses = 6
	// echoRings is how many contacts deep a blow is felt within one pass.
	echoRings = 3
)

// blow is a contact that closes or parts fast, or lies ahead. It is rigid, and starts
// each substep from nothing.
type blow struct {
	constraint
	touch       touch
	fraction    float64
	restitution float64
	speeds      [2]float64 // m/s of closing, as the step began
	total       [2]float64 // N s pushed in the substeps so far
	// The pieces miss each other if they meet after less or more sliding than this, in metres.
	leastSlide, mostSlide float64
}

// echo is a resting contact near a blow, which is solved along with it so that
// what is struck is not driven into what holds it.
type echo struct {
	*constraint
	// The impulses before the blow are a better start for the next substep.
	push [2]float64
	drag float64
}

func (v *solver) addBlow(t *touch) (index int32) {
	b := blow{touch: *t, fraction: t.fraction, restitution: t.pieceA.restitution * t.pieceB.restitution}
	b.set(t)
	for i := range t.count {
		b.speeds[i] = t.points[i].closing / v.dt
	}
	b.leastSlide, b.mostSlide = math.Inf(-1), math.Inf(1)
	if t.fraction > 0 {
		along := t.normal.Left()
		inA, inB := t.a.rotAt(t.fraction).Undo(along), t.b.rotAt(t.fraction).Undo(along)
		foreseen := t.b.move.Sub(t.a.move).Dot(along) + float64(t.b.turn*b.slideB) - float64(t.a.turn*b.slideA)
		level := float64(foreseen*t.fraction) - t.points[0].armA.Sub(t.points[0].armB).Dot(along)
		b.leastSlide = level - t.pieceA.Support(inA.Neg()) - t.pieceB.Support(inB) - touchDistance
		b.mostSlide = level + t.pieceA.Support(inA) + t.pieceB.Support(inB.Neg()) + touchDistance
	}
	index = int32(len(v.blows))
	v.blows, v.order = append(v.blows, b), append(v.order, index)
	return index
}

// sortBlows puts the earliest first, so that a wall shields what is behind it.
func (v *solver) sortBlows() {
	slices.SortFunc(v.order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(v.blows[a].fraction, v.blows[b].fraction), cmp.Compare(a, b))
	})
}

func (b *blow) pushed() bool { return b.total[0]+b.total[1] > 0 }

// misses reports whether something has turned the bodies aside since the blow was foreseen.
func (b *blow) misses(motions []motion) bool {
	if b.fraction == 0 || b.pushed() || b.points[0].push+b.points[1].push > 0 {
		return false
	}
	ma, mb := &motions[b.a], &motions[b.b]
	moved, relative := mb.move.Sub(ma.move), mb.velocity.Sub(ma.velocity)
	soonest := math.Inf(1)
	for _, p := range b.points[:b.count] {
		gap := p.gap + moved.Dot(b.normal) + float64(mb.turn*p.leverB) - float64(ma.turn*p.leverA)
		if closing := float64(ma.spin*p.leverA) - float64(mb.spin*p.leverB) - relative.Dot(b.normal); closing > 0 {
			soonest = min(soonest, gap/closing)
		}
	}
	slid := b.normal.Cross(moved) + float64(mb.turn*b.slideB) - float64(ma.turn*b.slideA)
	sliding := b.normal.Cross(relative) + float64(mb.spin*b.slideB) - float64(ma.spin*b.slideA)
	slid += float64(sliding * soonest)
	return !(slid >= b.leastSlide && slid <= b.mostSlide)
}

// strike solves the blows and their echoes.
func (v *solver) strike(soft *spring) {
	rigid := *soft
	rigid.softness = 0
	for range impactPasses {
		spreads := false
		for _, index := range v.order {
			b := &v.blows[index]
			if b.misses(v.motions) {
				continue
			}
			if b.solve(v.motions, &rigid); b.points[0].push+b.points[1].push == 0 {
				continue
			}
			for _, body := range [2]int32{b.a, b.b} {
				if m := &v.members[body]; v.motions[body].invMass > 0 && m.shock < echoRings {
					m.shock, spreads = echoRings, true
				}
			}
		}
		if spreads {
			v.findEchoes()
		}
		for i := range v.echoes {
			v.echoes[i].solve(v.motions, &rigid)
		}
	}
}

// findEchoes spreads the shock from struck bodies, a ring of contacts at a time.
func (v *solver) findEchoes() {
	for ring := uint8(echoRings); ring > 0; ring-- {
		for i := range v.records {
			r := &v.records[i]
			owner, other := &v.members[r.owner], &v.members[r.other]
			if max(owner.shock, other.shock) != ring || r.batch == blowBatch {
				continue
			}
			if r.joins {
				owner.shock, other.shock = max(owner.shock, ring-1), max(other.shock, ring-1)
			}
			if !r.echoes {
				c := &v.batches[r.batch][r.index]
				p := &c.points
				v.echoes = append(v.echoes, echo{c, [2]float64{p[0].push, p[1].push}, c.drag})
				r.echoes = true
			}
		}
	}
}

// quieten ends a substep's blows and echoes.
func (v *solver) quieten() {
	for i := range v.blows {
		b := &v.blows[i]
		for j := range b.points {
			p := &b.points[j]
			b.total[j], p.push = b.total[j]+p.push, 0
		}
		b.drag = 0
	}
	for _, e := range v.echoes {
		e.points[0].push, e.points[1].push, e.constraint.drag = e.push[0], e.push[1], e.drag
	}
	if len(v.echoes) > 0 {
		for i := range v.records {
			v.records[i].echoes = false
		}
	}
	v.echoes = v.echoes[:0]
	for i := range v.members {
		v.members[i].shock = 0
	}
}

// bounce gives back the speed that restitution keeps. It may take back what a
// point pushed with earlier, or a hit at several points would gain energy.
func (v *solver) bounce() {
	for i := range v.blows {
		b := &v.blows[i]
		a, other := &v.motions[b.a], &v.motions[b.b]
		b.friction = 0
		for j := range b.count {
			speed := b.speeds[j]
			if speed <= impactSpeed {
				speed = min(speed, 0)
			}
			if speed = float64(speed * b.restitution); b.total[j] == 0 {
				speed = -largest
			}
			// To the spring below, an overlap of so many metres asks for as many m/s.
			p := &b.points[j]
			parted := other.move.Sub(a.move).Dot(b.normal) + float64(other.turn*p.leverB) - float64(a.turn*p.leverA)
			p.gap, p.push = -speed-parted, b.total[j]
		}
	}
	for range impactPasses {
		for _, index := range v.order {
			if b := &v.blows[index]; b.restitution > 0 && b.pushed() {
				b.solve(v.motions, &spring{perSecond: 1, pushRate: 1, maxSpeed: math.Inf(1)})
			}
		}
	}
	for i := range v.blows {
		b := &v.blows[i]
		if b.pushed() {
			b.total = [2]float64{b.points[0].push, b.points[1].push}
		}
	}
}
