package frames

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/physics"
)

// gatherings bounds how often a cluster is widened for bodies that were thrown off their paths.
const gatherings = 3

// cluster solves bodies of several zones as one. It copies them, as they were when the step began, into a
// scene of its own, and puts the result in place of that of their own scenes. It keeps nothing between
// steps, so a body's memory is still all that there is to rewind.
type cluster struct {
	scene physics.Rewinder
	host  *zone // whose coordinates the scene has
	// Members are pushed. The others move as their own scenes had it: all that is not dynamic, and
	// the carriers of members.
	members, others []*Body
	joints          []*Joint
	number          uint64 // marks the bodies that it has, and the frames that hold them
	ids             []physics.BodyID
	memories        []physics.Memory // of the members
	found           []*Body
	pairs           []pair // of different zones
	touches         map[pair]bool
	apart           map[*Body]bool

	// These cover all the clusters of one step.
	met      map[pair]bool
	contacts []physics.Contact
	impacts  []Impact
}

func (c *cluster) reset() {
	if c.scene == nil {
		c.scene = physics.Builtin{}.NewScene().(physics.Rewinder)
		c.met = map[pair]bool{}
		c.touches = map[pair]bool{}
		c.apart = map[*Body]bool{}
	}
	clear(c.met)
	c.contacts, c.impacts = c.contacts[:0], emptied(c.impacts)
}

// solve gives a pair that touches, and its island, their results. What is merely near must change
// no bit, since a client may not have it, so the island is solved once more without that.
func (c *cluster) solve(seed pair) {
	defer c.empty()
	clear(c.apart)
	pad := 0.0
	for round := 1; ; round++ {
		if c.run(seed, pad) != nil {
			return // speeds between its frames are beyond what a scene takes
		}
		strayed := c.strayed()
		if strayed <= pad+margin || round == gatherings {
			break
		}
		pad = 1.5 * strayed
	}
	c.findTouches()
	for _, p := range c.pairs {
		c.met[p] = c.met[p] || !c.touches[p]
	}
	if !c.touches[seed] {
		return
	}
	c.setApart(seed)
	if len(c.apart) > 0 && c.run(seed, pad) != nil {
		return
	}
	for _, p := range c.pairs {
		c.met[p] = true
	}
	c.keep()
}

// findTouches lists the pairs that are joined, or have touched: before the step, here, or in their own scene.
func (c *cluster) findTouches() {
	w := c.host.frame.world
	clear(c.touches)
	for i, b := range c.members {
		b.remember(&w.memory)
		for _, list := range [...][]physics.Impulse{b.memory.Impulses, c.memories[i].Impulses, w.memory.Impulses} {
			for _, impulse := range list {
				if other := w.bodies.Get(impulse.Other); other != nil {
					c.touches[pairOf(b, other)] = true
				}
			}
		}
	}
	for _, j := range c.joints {
		c.touches[pairOf(j.a, j.b)] = true
	}
}

// setApart lists the members that no chain of touches ties to a pair.
func (c *cluster) setApart(seed pair) {
	for _, b := range c.members {
		if b != seed.a && b != seed.b {
			c.apart[b] = true
		}
	}
	for count := -1; count != len(c.apart); {
		count = len(c.apart)
		for p := range c.touches {
			if c.isMember(p.a) && c.isMember(p.b) && c.apart[p.a] != c.apart[p.b] {
				delete(c.apart, p.a)
				delete(c.apart, p.b)
			}
		}
	}
}

func (c *cluster) isMember(b *Body) bool { return b.cluster == c.number && b.pushed }

func (c *cluster) empty() {
	for _, id := range c.ids {
		c.scene.Remove(id)
	}
	c.scene.Step(0) // drops the ends of their contacts
	c.ids = c.ids[:0]
}

// gather takes in a pair, and all that they touch through other members.
func (c *cluster) gather(seed pair, pad float64) {
	c.number++
	c.members, c.others, c.joints, c.pairs = emptied(c.members), emptied(c.others), emptied(c.joints), emptied(c.pairs)
	c.hold(seed.a.frame)
	c.hold(seed.b.frame)
	c.take(seed.a)
	c.take(seed.b)
	for i := 0; i < len(c.members); i++ {
		b := c.members[i]
		b.startMemory()
		c.found = b.appendNeighbours(emptied(c.found), pad, nil)
		for _, impulse := range b.memory.Impulses {
			// What it has just left is there too, so that the end of the touch is reported.
			if other := b.frame.world.bodies.Get(impulse.Other); other != nil {
				c.found = append(c.found, other)
			}
		}
		for _, j := range b.joints {
			c.found = append(c.found, j.other(b))
		}
		slices.SortFunc(c.found, byKey)
		for _, other := range c.found {
			if c.take(other) && other.zone != b.zone && (other.kind != physics.Dynamic || other.pushed || other.carries(b.frame)) {
				c.pairs = append(c.pairs, pairOf(b, other))
			}
		}
	}
	// The deepest frame is the one most likely to be a still place only by agreement.
	c.host = slices.MinFunc(c.members, func(a, b *Body) int { return cmp.Or(b.frame.depth-a.frame.depth, byKey(a, b)) }).zone
	for _, b := range c.members {
		for _, j := range b.joints {
			if other := j.other(b); other.cluster == c.number && (!other.pushed || b == j.a) {
				c.joints = append(c.joints, j)
			}
		}
	}
}

func (c *cluster) hold(f *Frame) {
	for ; f != nil; f = f.parent {
		f.cluster = c.number
	}
}

// take adds a body, unless it rides in a member: that has a later cluster, with its carrier's motion known.
func (c *cluster) take(b *Body) bool {
	if b.cluster == c.number {
		return true
	}
	if c.apart[b] {
		return false
	}
	for f := b.frame; f != nil; f = f.parent {
		if f.carrier != nil && c.isMember(f.carrier) {
			return false
		}
	}
	c.hold(b.frame)
	b.own().cluster, b.pushed = c.number, b.kind == physics.Dynamic && (b.carried == nil || b.carried.cluster != c.number)
	if b.pushed {
		c.members = append(c.members, b)
	} else {
		c.others = append(c.others, b)
	}
	return true
}
