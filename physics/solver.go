package physics

import (
	"math"
	"math/bits"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	// substeps is a power of two, so an impulse converts exactly between a step and a substep.
	substeps = 4
	// colours is how many sets contacts are dealt into. All but the last share no body.
	colours = 16
	// blowBatch follows those, of which there are two a colour: for one point and for two.
	blowBatch = 2 * colours
)

// motion is a body as the solver sees it. It fills one cache line.
type motion struct {
	velocity            geom.Vec
	spin                float64
	move                geom.Vec // since the step began
	turn                float64
	invMass, invInertia float64
}

func (m *motion) kick(impulse geom.Vec, angular float64) {
	m.velocity, m.spin = m.velocity.AddScaled(impulse, m.invMass), m.spin+float64(angular*m.invInertia)
}

// member is the rest of what the solver knows about a body.
type member struct {
	body     *body
	colours  uint16 // the sets that it is in
	shock    uint8  // echoRings if struck, and one less for each contact away
	touching bool
	skids    bool // it may leave the contacts that were foreseen
	carried  bool // it touches a moving kinematic body
}

// record ties a constraint to the impulses that its owner keeps.
type record struct {
	otherKey          Key
	piece, otherPiece uint32
	owner, other      int32 // indices of motions
	index             int32 // in its batch
	roller            int32 // one more than its index, or zero
	batch             uint8
	features          [2]uint8
	touching          bool
	skids             bool
	echoes            bool
	joins             bool // both bodies are dynamic
}

// solver works out one step's motions from its touches, in substeps with soft
// contacts. It keeps nothing from one step to the next.
type solver struct {
	dt      float64
	motions []motion // by body.listed; the first stands for all that is still
	members []member
	batches [blowBatch][]constraint
	blows   []blow
	order   []int32 // of blows, earliest first
	echoes  []echo
	records []record
	links   []link
	rollers []roller
}

func (v *solver) begin(active []*body, dt float64) {
	v.dt = dt
	v.motions, v.members = append(v.motions[:0], motion{}), append(v.members[:0], member{})
	for _, b := range active {
		v.motions = append(v.motions, b.motion())
		v.members = append(v.members, member{body: b})
	}
	for i := range v.batches {
		v.batches[i] = v.batches[i][:0]
	}
	v.blows, v.order, v.records = v.blows[:0], v.order[:0], v.records[:0]
	v.links, v.rollers = v.links[:0], v.rollers[:0]
}

// add makes a touch into a constraint, which starts from its earlier impulses.
func (v *solver) add(t *touch, owner *body, name Impulse, earlier []Impulse) {
	r := record{
		otherKey: name.Other, piece: name.Piece, otherPiece: name.OtherPiece,
		owner: owner.listed, other: t.a.listed + t.b.listed - owner.listed,
		features: [2]uint8{uint8(t.points[0].feature), uint8(t.points[1].feature)},
		touching: !t.swept, skids: t.skids, joins: t.a.kind == Dynamic,
	}
	fast := impactSpeed * v.dt
	if t.swept || math.Abs(t.points[0].closing) > fast || t.count > 1 && math.Abs(t.points[1].closing) > fast {
		r.batch, r.index = blowBatch, v.addBlow(t)
		v.records = append(v.records, r)
		return
	}
	// Neighbours in a batch share no body, so the processor can overlap their work.
	// The colour follows from the island's own contacts alone.
	a, b := &v.members[t.a.listed], &v.members[t.b.listed]
	colour := min(bits.TrailingZeros16(^(a.colours | b.colours)), colours-1)
	b.colours |= 1 << colour
	if r.joins {
		a.colours |= 1 << colour
	}
	r.batch = uint8(2*colour + t.count - 1)
	if lever := t.rollingLever(); lever > 0 && t.a.invInertia+t.b.invInertia > 0 {
		v.rollers = append(v.rollers, roller{record: int32(len(v.records)), lever: lever})
		r.roller = int32(len(v.rollers))
	}
	batch := v.batches[r.batch]
	r.index = int32(len(batch))
	batch = slices.Grow(batch, 1)[:len(batch)+1]
	v.batches[r.batch], v.records = batch, append(v.records, r)
	c := &batch[r.index]
	c.set(t)
	for j := range earlier {
		e := &earlier[j]
		if e.Feature == featureRolled {
			if r.roller != 0 {
				v.rollers[r.roller-1].twist = e.Tangent / substeps
			}
			continue
		}
		c.drag += float64(e.Tangent / substeps)
		for i := range t.count {
			if e.Feature == t.points[i].feature || t.count == 1 && len(earlier) == 1 {
				c.points[i].push = e.Normal / substeps
			}
		}
	}
}

func (v *solver) run(gravity Gravity) {
	v.sortBlows()
	h := v.dt / substeps
	soft, rigid := newSpring(h), spring{perSecond: 1 / h}
	for range substeps {
		v.fall(gravity, h)
		for _, batch := range v.batches {
			warmStart(batch, v.motions)
		}
		for i := range v.links {
			v.links[i].warmStart(v.motions)
		}
		for i := range v.rollers {
			r := &v.rollers[i]
			r.push(v.rolled(r), v.motions, r.twist)
		}
		v.pass(&soft)
		for i := range v.motions {
			m := &v.motions[i]
			m.move, m.turn = m.move.AddScaled(m.velocity, h), m.turn+float64(m.spin*h)
		}
		for i := range v.links {
			v.links[i].measure(v.motions)
		}
		// Solving again without the spring takes back the speed that it lent.
		v.pass(&rigid)
		for i := range v.links {
			v.links[i].strain(h)
		}
		if len(v.blows) > 0 {
			v.quieten()
		}
	}
	v.bounce()
}

func (v *solver) fall(gravity Gravity, h float64) {
	pull := geom.From(gravity.Uniform)
	for i := range v.motions {
		if m := &v.motions[i]; m.invMass > 0 {
			b := v.members[i].body
			if gravity.Surface != 0 {
				pull = geom.From(gravity.At(b.position.Add(m.move).Array()))
			}
			m.velocity = m.velocity.AddScaled(pull.Scale(b.gravityScale).AddScaled(b.force, b.invMass), h).Scale(1 / (1 + float64(h*b.def.LinearDamping)))
			m.spin = (m.spin + float64(b.torque*b.invInertia*h)) / (1 + float64(h*b.def.AngularDamping))
		}
	}
}

func (v *solver) rolled(r *roller) *constraint {
	at := &v.records[r.record]
	return &v.batches[at.batch][at.index]
}

func (v *solver) pass(spring *spring) {
	for i := range v.links {
		v.links[i].solve(v.motions, spring)
	}
	for i := range v.rollers {
		if r := &v.rollers[i]; spring.softness == 0 {
			r.solve(v.rolled(r), v.motions)
		}
	}
	for _, batch := range v.batches {
		for i := range batch {
			batch[i].solve(v.motions, spring)
		}
	}
	v.strike(spring)
}

// appendImpulses appends a contact's points that push, or else one that says that it touches.
func (v *solver) appendImpulses(dst []Impulse, r *record) []Impulse {
	start := len(dst)
	impulse := Impulse{Other: r.otherKey, Piece: r.piece, OtherPiece: r.otherPiece}
	if r.batch == blowBatch {
		// A blow is over, and would be a bad start for the next step.
		r.touching = r.touching || v.blows[r.index].pushed()
	} else {
		c := &v.batches[r.batch][r.index]
		for i := range c.count {
			if p := &c.points[i]; p.push > 0 {
				impulse.Feature, impulse.Normal = uint16(r.features[i]), shorten(p.push*substeps)
				dst = append(dst, impulse)
			}
		}
		// The first point carries the drag of both.
		if len(dst) > start {
			dst[start].Tangent = shorten(c.drag * substeps)
			if r.roller != 0 {
				impulse.Feature, impulse.Normal, impulse.Tangent = featureRolled, 0, shorten(v.rollers[r.roller-1].twist*substeps)
				dst = append(dst, impulse)
			}
		}
	}
	if !r.touching {
		return dst
	}
	owner := &v.members[r.owner]
	owner.touching, v.members[r.other].touching = true, true
	owner.skids = owner.skids || r.skids
	owner.carried = owner.carried || !r.joins && r.other != 0
	if len(dst) == start {
		dst = append(dst, impulse)
	}
	return dst
}
