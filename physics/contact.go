package physics

import (
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// absent, in metres, is the gap of a contact's second point if it has only one.
const absent = 1e100

// contact is a touch as the solver takes it up, with the impulses that its owner kept.
type contact struct {
	a, b           int32 // indices of members; a is zero if it stands still
	normal         geom.Vec
	points         [2]contactPoint
	slideA, slideB float64 // as in a block, like the next three
	friction, belt float64
	drag           float64

	name     pieceName
	features [2]uint8

	count    uint8
	batch    uint8
	index    int32 // in its batch
	touching bool
	skids    bool
	joins    bool // both bodies are dynamic
	fixed    bool // a is static or a chain, and wins over what presses b into it
	ground   bool // a is a chain, and wins over what is static too

	sink           float64 // m: how far b may be pressed into a, unless it joins
	rolling, twist float64 // as in a roller
	strike         int32   // one more than its index among the worker's, or zero
}

type contactPoint struct {
	gap, leverA, leverB float64 // as in a block
	push                float64 // N s in a step
}

// set takes up a touch, whose name is the one among its owner's impulses.
func (c *contact) set(t *touch, name pieceName) {
	c.a = t.a.listed
	c.b = t.b.listed
	c.normal = t.normal
	c.count = uint8(t.count)
	c.name = name
	c.friction = t.pieceA.friction * t.pieceB.friction
	c.belt = t.pieceA.belt + t.pieceB.belt
	c.drag = 0
	c.touching = !t.swept
	c.skids = t.skids
	c.joins = t.a.kind == Dynamic
	c.strike = 0
	c.fixed, c.sink = t.a.kind == Static || t.pieceA.Link != nil, t.pieceB.sink
	c.ground = t.pieceA.Link != nil
	c.rolling, c.twist = t.rollingLever(), 0
	nearest, second := &t.points[0], &t.points[1]
	c.points[0] = contactPoint{nearest.gap, nearest.armA.Cross(t.normal), nearest.armB.Cross(t.normal), 0}
	c.points[1], c.features = contactPoint{gap: absent}, [2]uint8{nearest.feature, second.feature}
	if t.count == 2 {
		c.points[1] = contactPoint{second.gap, second.armA.Cross(t.normal), second.armB.Cross(t.normal), 0}
		if second.gap-float64(second.closing*t.fraction) < nearest.gap-float64(nearest.closing*t.fraction) {
			nearest = second
		}
	}
	c.slideA, c.slideB = nearest.armA.Dot(t.normal), nearest.armB.Dot(t.normal)
}

// recall starts the contact from its earlier impulses.
func (c *contact) recall(earlier []Impulse) {
	for i := range earlier {
		e := &earlier[i]
		switch {
		case e.Feature == featureRolled:
			c.twist = e.Tangent
			continue
		case e.Feature == uint16(c.features[0]) || c.count == 1 && len(earlier) == 1:
			c.points[0].push = e.Normal
		case c.count == 2:
			c.points[1].push = e.Normal
		}
		c.drag += e.Tangent
	}
}

// appendImpulses appends the points that push, or else one that says that the pieces touch. The
// pushes and the drag are those of a substep.
func (c *contact) appendImpulses(dst []Impulse, p, q, drag, substeps float64) []Impulse {
	count := len(dst)
	add := func(feature uint8, normal, tangent float64) {
		if count == cap(dst) {
			dst = slices.Grow(dst[:count], 1)
		}
		i := &dst[:count+1][count]
		i.Other, i.Feature = c.name.other, uint16(feature)
		i.Piece, i.OtherPiece = c.name.piece, c.name.otherPiece
		i.Normal, i.Tangent = normal, tangent
		count++
	}
	if !(p > 0 || q > 0) {
		add(0, 0, 0)
		return dst[:count]
	}
	// The first point carries the drag of both.
	drag = shorten(drag * substeps)
	if p > 0 {
		add(c.features[0], shorten(p*substeps), drag)
		drag = 0
	}
	if q > 0 {
		add(c.features[1], shorten(q*substeps), drag)
	}
	if c.rolling > 0 {
		add(featureRolled, 0, shorten(c.twist))
	}
	return dst[:count]
}
