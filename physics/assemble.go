package physics

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/sparse"
)

// assemble sorts the group's links and the contacts that go with them into mechanisms.
func (v *solver) assemble() {
	v.mechanisms = v.mechanisms[:0]
	if len(v.links)+len(v.grips) == 0 {
		return
	}
	v.loose = v.loose[:0]
	for i := range v.links {
		v.loose = append(v.loose, &v.links[i])
	}
	v.gather(v.loose, v.grips)
	for i := range len(v.mechanisms) {
		if !v.prepare(&v.mechanisms[i]) {
			v.cutIntoTrees(i)
		}
	}
}

// cutIntoTrees puts in a mechanism's place several without loops, which share its bodies.
func (v *solver) cutIntoTrees(index int) {
	m := &v.mechanisms[index]
	v.loose, v.grips = append(v.loose[:0], m.links...), append(v.grips[:0], m.grips...)
	m.links, m.grips = m.links[:0], m.grips[:0]
	v.prepare(m)
	first := len(v.mechanisms)
	for loose := v.loose; len(loose) > 0; {
		v.resetSets()
		inTrees := 0
		for i, l := range loose {
			if v.unite(l.ia, l.ib) {
				loose[inTrees], loose[i] = l, loose[inTrees]
				inTrees++
			}
		}
		v.gather(loose[:inTrees], v.grips)
		loose, v.grips = loose[inTrees:], v.grips[:0]
	}
	for i := first; i < len(v.mechanisms); i++ {
		v.mechanisms[i].shared = true
		v.prepare(&v.mechanisms[i])
	}
}

func (v *solver) resetSets() {
	v.sets = v.sets[:0]
	for i := range v.members {
		v.sets = append(v.sets, int32(i))
	}
}

func (v *solver) isDynamic(motion int32) bool { return motion != 0 && int(motion) < len(v.members) }

func (v *solver) setOf(motion int32) int32 {
	for v.sets[motion] != motion {
		v.sets[motion] = v.sets[v.sets[motion]]
		motion = v.sets[motion]
	}
	return motion
}

// unite puts two motions in one set if both are dynamic. It reports false if they were in one already.
func (v *solver) unite(a, b int32) bool {
	if !v.isDynamic(a) || !v.isDynamic(b) {
		return true
	}
	a, b = v.setOf(a), v.setOf(b)
	v.sets[max(a, b)] = min(a, b)
	return a != b
}

// gather adds a mechanism for each set of bodies that some links and contacts connect.
func (v *solver) gather(links []*link, grips []grip) {
	v.resetSets()
	for _, l := range links {
		v.unite(l.ia, l.ib)
	}
	for i := range grips {
		v.unite(grips[i].ia, grips[i].ib)
	}
	v.places = slices.Grow(v.places[:0], len(v.members))[:len(v.members)]
	clear(v.places)
	owner := func(a, b int32) *mechanism {
		if !v.isDynamic(b) {
			b = a
		}
		place := &v.places[v.setOf(b)]
		if *place == 0 {
			v.mechanisms = slices.Grow(v.mechanisms, 1)[:len(v.mechanisms)+1]
			*place = int32(len(v.mechanisms))
			m := &v.mechanisms[*place-1]
			m.links, m.grips = m.links[:0], m.grips[:0]
			m.shared = false
		}
		return &v.mechanisms[*place-1]
	}
	for _, l := range links {
		m := owner(l.ia, l.ib)
		m.links = append(m.links, l)
	}
	for _, g := range grips {
		m := owner(g.ia, g.ib)
		m.grips = append(m.grips, g)
	}
	clear(v.places)
}

// prepare lists a mechanism's parts and equations. It reports false if it is too costly to solve as one.
func (v *solver) prepare(m *mechanism) bool {
	m.parts = m.parts[:0]
	m.equations, m.order = m.equations[:0], m.order[:0]
	m.h, m.substeps = v.dt/v.substeps, v.substeps
	m.motions = v.motions
	partOf := func(motion int32) int32 {
		if !v.isDynamic(motion) {
			return sparse.None
		}
		if v.places[motion] == 0 {
			data := &v.members[motion].body.mass
			// No equation turns a body of infinite inertia, so any weight serves.
			mass := sparse.Triple{data.Mass, data.Mass, data.Inertia}
			if v.motions[motion].invInertia == 0 {
				mass[2] = 1
			}
			m.parts = append(m.parts, part{motion: motion, mass: mass, last: v.motions[motion].speeds()})
			v.places[motion] = int32(len(m.parts))
		}
		return v.places[motion] - 1
	}
	for _, l := range m.links {
		l.list(m, equation{ia: l.ia, ib: l.ib, a: partOf(l.ia), b: partOf(l.ib)}, v.motions)
	}
	for i := range m.grips {
		g := &m.grips[i]
		g.lane = v.constraint(g.contact)
		g.list(m, equation{ia: g.ia, ib: g.ib, a: partOf(g.ia), b: partOf(g.ib)}, 1/v.substeps)
	}
	for _, p := range m.parts {
		v.places[p.motion] = 0
	}
	m.weigh(v)

	m.system.Reset(len(m.parts))
	for i := range m.equations {
		m.system.Connect(m.equations[i].a, m.equations[i].b)
		m.order = append(m.order, int32(i))
	}
	most := maxNeighbours
	if m.shared {
		most = math.MaxInt // it is a tree, but for a few contacts
	}
	if !m.system.Order(most) {
		return false
	}
	rank := func(index int32) int {
		return m.system.Rank(m.system.First(m.equations[index].a, m.equations[index].b))
	}
	slices.SortStableFunc(m.order, func(a, b int32) int { return rank(a) - rank(b) })
	return true
}

// weigh finds the most that an equation may have to move.
func (m *mechanism) weigh(v *solver) {
	var extent float64 // m
	m.mass, m.inertia = 0, 0
	for _, l := range m.links {
		extent += l.arms[0] + l.arms[1] + l.Length
	}
	for _, p := range m.parts {
		b := v.members[p.motion].body
		m.mass += b.mass.Mass
		m.inertia += float64(b.mass.Mass * (extent + b.reach) * (extent + b.reach))
		if b.invInertia > 0 {
			m.inertia += b.mass.Inertia
		}
	}
}
