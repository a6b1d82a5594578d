package physics

import (
	"math/bits"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	// colours is how many sets contacts are dealt into, within which no two share a dynamic body.
	// Each has a batch for those with one point, and then one for those with two.
	colours = 16
	// crowded is the batch for the contacts that fit in none of those, and struck is the one for strikes.
	crowded, struck = 2 * colours, 2*colours + 1
	// gripped is the batch for the contacts that mechanisms solve.
	gripped = struck + 1
)

// motion is a body as the solver sees it. It fills one cache line, and vector instructions read its fields in pairs.
type motion struct {
	velocity         geom.Vec
	spin, invMass    float64
	move             geom.Vec // since the step began
	turn, invInertia float64
}

func (m *motion) kick(impulse geom.Vec, angular float64) {
	m.velocity, m.spin = m.velocity.AddScaled(impulse, m.invMass), m.spin+float64(angular*m.invInertia)
}

// drive is what each substep does to a dynamic body, apart from radial gravity.
type drive struct {
	gain           geom.Vec // m/s
	spinGain       float64
	kept, spinKept float64 // the shares that damping leaves
}

// solver works out one step's motions for a group of islands, in substeps with
// soft contacts. It keeps nothing from one step to the next.
type solver struct {
	dt, substeps float64
	level        int
	gravity      Gravity
	soft, rigid  spring

	// The first motion stands for all that is still. Then come the dynamic bodies,
	// and then a copy of a kinematic one for each of its constraints.
	motions []motion
	members []*member // by motion, like the next two
	drives  []drive
	colours []uint16 // the batches that it is in

	batches [gripped + 1]batch
	inUse   int // batches of colours
	rollers []roller
	striker

	links      []link
	grips      []grip
	mechanisms []mechanism
	// These serve to sort links and grips into mechanisms. The last two are by motion.
	loose        []*link
	sets, places []int32
}

// begin takes up the members of a group, their contacts and their joints.
func (v *solver) begin(s *scene, g group) {
	all, level := s.work.members, g.level
	v.dt, v.level, v.substeps, v.gravity = s.work.dt, level, float64(int(leastSubsteps)<<level), s.gravity
	h := v.dt / v.substeps
	v.soft, v.rigid = newSpring(v.dt, level), spring{perSecond: v.substeps / v.dt}
	v.motions, v.members = append(v.motions[:0], motion{}), append(v.members[:0], &all[0])
	v.drives, v.colours = append(v.drives[:0], drive{}), append(v.colours[:0], 0)
	for i := g.first; i != 0; i = all[i].next {
		m, b := &all[i], all[i].body
		if far, _ := s.ahead(int(i)); far != nil {
			far.fetch()
		}
		m.local = int32(len(v.motions))
		v.motions, v.drives = append(v.motions, motion{}), append(v.drives, drive{})
		v.members, v.colours = append(v.members, m), append(v.colours, 0)
		moving, d := &v.motions[m.local], &v.drives[m.local]
		moving.velocity, moving.spin = b.velocity, b.spin
		moving.invMass, moving.invInertia = b.invMass, b.invInertia
		d.gain = geom.From(v.gravity.Uniform).Scale(b.gravityScale).AddScaled(b.force, b.invMass).Scale(h)
		d.spinGain = b.torque * b.invInertia * h
		d.kept, d.spinKept = 1/(1+float64(h*b.damping)), 1/(1+float64(h*b.spinDamping))
	}
	for i := range v.batches {
		v.batches[i].count = 0
	}
	v.links, v.grips = v.links[:0], v.grips[:0]
	v.rollers, v.strikes = v.rollers[:0], v.strikes[:0]
	v.inUse = 0

	for _, m := range v.members[1:] {
		for _, j := range m.body.joints {
			if !j.broken && m.body.owns(j.other(m.body)) {
				ia, ib := v.local(&all[j.a.listed]), v.local(&all[j.b.listed])
				v.links = append(v.links, link{joint: j, owner: m, ia: ia, ib: ib, impulse: j.times(h)})
			}
		}
		contacts, island := m.contacts(), &all[m.parent]
		whole, partly := island.isMechanism(), island.hasJoints && m.body.isJoined()
		for i := range contacts {
			c := &contacts[i]
			ia, ib := v.local(&all[c.a]), all[c.b].local
			var strike *strike
			if c.strike != 0 {
				strike = &m.worker.strikes[c.strike-1]
				v.addStrike(strike, c)
			}
			if whole || partly && !c.joins {
				v.addGrip(grip{contact: c, strike: strike, ia: ia, ib: ib})
			} else {
				v.add(c, ia, ib)
			}
		}
	}
	for i := range v.inUse {
		v.batches[i].pad()
	}
	v.assemble()
}

// local returns the index of a member's motion.
func (v *solver) local(m *member) int32 {
	if m.local != 0 || m.body == nil {
		return m.local
	}
	v.motions = append(v.motions, m.body.motion())
	return int32(len(v.motions) - 1)
}

func (v *solver) add(c *contact, ia, ib int32) {
	c.batch = struck
	if c.strike == 0 {
		// The colour follows from the island's own contacts alone.
		other := ib
		if c.joins {
			other = ia
		}
		colour := bits.TrailingZeros16(^(v.colours[other] | v.colours[ib]))
		v.colours[other] |= 1 << colour
		v.colours[ib] |= 1 << colour
		c.batch, v.inUse = min(uint8(2*colour)+c.count-1, crowded), max(v.inUse, min(2*colour+2, crowded))
	}
	c.index = v.batches[c.batch].grow()
	a, b := &v.motions[ia], &v.motions[ib]
	v.constraint(c).set(c, ia, ib, a, b, 1/v.substeps)
	if c.rolling > 0 && a.invInertia+b.invInertia > 0 {
		v.rollers = append(v.rollers, roller{c, c.twist / v.substeps})
	}
}

func (v *solver) addGrip(g grip) {
	g.batch, g.index = gripped, v.batches[gripped].grow()
	v.constraint(g.contact).set(g.contact, g.ia, g.ib, &v.motions[g.ia], &v.motions[g.ib], 1/v.substeps)
	v.grips = append(v.grips, g)
}

func (v *solver) constraint(c *contact) constraint { return v.batches[c.batch].at(c.index) }

func (v *solver) run() {
	h := v.dt / v.substeps
	v.prepareStrikes()
	for substep := range int(v.substeps) {
		v.fall(h)
		for i := range v.inUse {
			v.batches[i].warmStart(v.motions, true, i%2 == 0)
		}
		v.batches[crowded].warmStart(v.motions, false, false)
		for i := range v.rollers {
			r := &v.rollers[i]
			r.push(v.constraint(r.contact), v.motions, r.twist)
		}
		if substep == 0 {
			v.measureGains()
		}
		v.eachMechanism((*mechanism).begin)
		v.eachMechanism((*mechanism).hold)
		v.pass(&v.soft)
		v.eachMechanism((*mechanism).holdAgain)
		v.eachMechanism((*mechanism).mend)
		drift(v.motions, h)
		// Solving again without the spring takes back the speed that it lent.
		v.pass(&v.rigid)
		v.eachMechanism((*mechanism).settle)
		v.quieten()
	}
	v.bounce()
}

func (v *solver) eachMechanism(do func(*mechanism, []motion)) {
	for i := range v.mechanisms {
		do(&v.mechanisms[i], v.motions)
	}
}

func (v *solver) fall(h float64) {
	if radial := v.gravity; radial.Surface != 0 {
		radial.Uniform = [2]float64{}
		for i, member := range v.members[1:] {
			m, b := &v.motions[i+1], member.body
			m.velocity = m.velocity.AddScaled(geom.From(radial.At(b.position.Add(m.move).Array())), h*b.gravityScale)
		}
	}
	motions, drives := v.motions[:len(v.drives)], v.drives
	for i := range drives {
		m, d := &motions[i], &drives[i]
		m.velocity, m.spin = m.velocity.Add(d.gain).Scale(d.kept), (m.spin+d.spinGain)*d.spinKept
	}
}

func drift(motions []motion, h float64) {
	for i := range motions {
		m := &motions[i]
		m.move, m.turn = m.move.AddScaled(m.velocity, h), m.turn+float64(m.spin*h)
	}
}

func (v *solver) pass(spring *spring) {
	for i := range v.rollers {
		if r := &v.rollers[i]; spring.softness == 0 {
			r.solve(v.constraint(r.contact), v.motions)
		}
	}
	for i := range v.inUse {
		v.batches[i].solve(v.motions, spring, true, i%2 == 0)
	}
	v.batches[crowded].solve(v.motions, spring, false, false)
	v.strike(spring)
}

// parted returns by how much a point's gap has grown in the step, and how fast it grows.
func (p *contactPoint) parted(normal geom.Vec, a, b *motion) (distance, speed float64) {
	return b.move.Sub(a.move).Dot(normal) + (float64(b.turn*p.leverB) - float64(a.turn*p.leverA)),
		b.velocity.Sub(a.velocity).Dot(normal) + (float64(b.spin*p.leverB) - float64(a.spin*p.leverA))
}
