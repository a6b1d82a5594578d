package frames

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// fastTravel, in metres a step, is too much for others to allow for. Such a body looks for them itself.
const fastTravel = 16

// pair is two bodies of different zones that may touch, or are joined.
type pair struct{ a, b *Body }

func pairOf(a, b *Body) pair {
	if a.key > b.key {
		return pair{b, a}
	}
	return pair{a, b}
}

// comparePairs puts carriers before their riders, which are then solved against their result.
func comparePairs(p, q pair) int {
	depth := func(p pair) int { return max(p.a.frame.depth, p.b.frame.depth) }
	return cmp.Or(depth(p)-depth(q), byKey(p.a, q.a), byKey(p.b, q.b))
}

// solveAcross finds what has met across an edge in this step, and solves it.
func (w *World) solveAcross() {
	c := &w.cluster
	w.near, w.pairs = emptied(w.near), emptied(w.pairs)
	c.reset()
	w.root.file()
	w.wakeUnsupported()
	for _, f := range w.restless {
		f.survey()
	}
	for i := 0; i < len(w.near); i++ {
		w.near[i].findPairs()
	}
	for _, j := range w.spanning {
		if p := pairOf(j.a, j.b); p.isActive() {
			w.pairs = append(w.pairs, p)
		}
	}
	slices.SortFunc(w.pairs, comparePairs)
	for _, p := range slices.Compact(w.pairs) {
		if !c.met[p] {
			c.solve(p)
		}
	}
}

// watch lists a body for a close look at what is around it, in this step and the Cross after it.
func (b *Body) watch() {
	if w := b.frame.world; b.watchedIn != w.steps {
		b.own().watchedIn, w.near = w.steps, append(w.near, b)
	}
}

// survey watches the bodies that something moving in the frame, or the frame itself, may have met.
func (f *Frame) survey() {
	var room [8]*Frame
	for _, z := range f.zones {
		if len(f.children) == 0 && len(f.zones) == 1 && z.travel < fastTravel {
			break
		}
		for _, b := range z.moving {
			if b.carried != nil && len(f.zones) == 1 && b.travel() < fastTravel {
				continue // the survey of its own frame covers it
			}
			p := b.path()
			meets := func(child *Frame) bool {
				return child != b.carried && !child.isClearOf(p) && p.meets(child.before.Pose, child.state.Pose, child.extent) && (child.least > 0 || child.mayHold(p.into(child)))
			}
			outside := z != &f.home || b.travel() >= fastTravel || len(f.farIndex.appendNear(nil, p)) > 0
			if outside || slices.ContainsFunc(f.appendChildrenNear(room[:0], p, nil), meets) {
				b.watch()
			}
		}
	}
	if f.parent == nil {
		return
	}
	f.parent.around(f.whole().outOf(f), f, func(other *Frame, p probe) bool {
		if f.carrier != nil && !other.Contains(f) && (!other.isHollow() || f.carrier.canEnter(other)) {
			f.carrier.watch()
		}
		if other.Contains(f) && len(f.zones) == 1 && standsStill(f, other) {
			p = f.home.movedBox(other)
		}
		if other.extent >= f.extent || other.Contains(f) {
			other.watchIn(p, f)
			return true
		}
		// The smaller frame is the closer search.
		watch := func(in *Frame, p probe) bool {
			in.watchIn(p, other)
			return true
		}
		p = other.whole()
		p.from, p.to = convertBefore(State{}, other, f).Pose, Convert(State{}, other, f).Pose
		watch(f, p)
		f.within(p, nil, watch)
		return false
	})
}

// movedBox returns a probe whose box, in another frame, holds the ways of the zone's moving bodies.
func (z *zone) movedBox(in *Frame) probe {
	middle, half := fmath.Scale(fmath.Add(z.low, z.high), 0.5), fmath.Scale(fmath.Sub(z.high, z.low), 0.5)
	at := Convert(State{Pose: z.fromSim(middle)}, z.frame, in).Pose
	sin, cos := fmath.Sincos(at.Angle)
	sin, cos = math.Abs(sin), math.Abs(cos)
	half = mgl64.Vec2{fmath.Dot(half, mgl64.Vec2{cos, sin}), fmath.Dot(half, mgl64.Vec2{sin, cos})}
	return probe{from: at.Moved(fmath.Scale(half, -1)), to: at.Moved(half), radius: margin}
}

func (f *Frame) isHollow() bool { return len(f.home.bodies)+len(f.children)+len(f.zones) == 1 }

func (f *Frame) whole() probe { return probe{radius: f.extent + margin, swept: true} }

// watchIn watches the frame's bodies that the probe of another frame meets.
func (f *Frame) watchIn(p probe, of *Frame) {
	w, encloses := f.world, f.Contains(of)
	for _, z := range f.zonesNear(p) {
		wide := p
		switch {
		case len(z.bodies) == 0 || encloses && len(z.moving) == len(z.bodies):
			continue // what moves finds the frames inside its own by itself
		case !encloses:
			wide.radius += z.travel
		}
		w.keys = z.appendKeys(w.keys[:0], wide, physics.All)
		for _, key := range w.keys {
			if b := w.bodies.Get(key); b.zone == z && !b.carries(of) && (!of.isHollow() || b.kind != physics.Static) {
				b.watch()
			}
		}
	}
}

// findPairs lists the pairs in which the body is the smaller, whose outline makes the closer search.
func (b *Body) findPairs() {
	w := b.frame.world
	w.found = b.appendNeighbours(emptied(w.found), 0, b.zone)
	for _, other := range w.found {
		switch p := pairOf(b, other); {
		case !p.isActive():
		case other.reach < b.reach && b.travel() < fastTravel && !other.carries(b.frame):
			other.watch()
		default:
			w.pairs = append(w.pairs, p)
		}
	}
}

// isActive reports whether one of the pair can be pushed, and they have moved against each other.
func (p pair) isActive() bool {
	pushed := func(b, by *Body) bool { return b.kind == physics.Dynamic && !b.carries(by.frame) }
	return (pushed(p.a, p.b) || pushed(p.b, p.a)) && p.hasMoved()
}

func (p pair) hasMoved() bool {
	return p.a.hasMoved() || p.b.hasMoved() || !standsStill(p.a.frame, p.b.frame)
}

// standsStill reports whether two frames have kept their places against each other in this step.
func standsStill(a, b *Frame) bool {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		if a.state.Pose != a.before.Pose {
			return false
		}
		a = a.parent
	}
	return true
}

// appendNeighbours appends the bodies, of any zone but one, that the body came within pad metres of in
// this step. Those that it carries are left out. So is all across the edge of a deck, which is another level.
func (b *Body) appendNeighbours(dst []*Body, pad float64, except *zone) []*Body {
	w, path := b.frame.world, b.path()
	path.radius += pad
	b.frame.around(path, b.carried, func(f *Frame, p probe) bool {
		encloses := f.Contains(b.frame)
		if f.deck && !encloses || f == b.carried {
			return false
		}
		// A carrier is met as its copy, which its riders cannot push.
		isOther := func(z *zone, other *Body) bool {
			if other.zone != z {
				return encloses
			}
			return other != b && !other.carries(b.frame) && p.meets(other.startState().Pose, other.State().Pose, other.reach)
		}
		for _, z := range f.zonesNear(p) {
			if z == except {
				continue
			}
			wide, slack := p, min(z.travel, fastTravel)
			wide.radius += slack
			w.keys = z.appendKeys(w.keys[:0], wide, physics.All)
			if !slices.ContainsFunc(w.keys, func(key physics.Key) bool { return isOther(z, w.bodies.Get(key)) }) {
				continue
			}
			b.narrow(z, p, pad+slack)
			for _, key := range w.keys {
				if other := w.bodies.Get(key); isOther(z, other) {
					dst = append(dst, other)
				}
			}
		}
		return !f.deck
	})
	return dst
}

// narrow puts in place of the world's keys those that the body's own box overlaps along a probe.
func (b *Body) narrow(z *zone, p probe, pad float64) {
	w, start := b.frame.world, p.to.Relative(p.from)
	pad += margin + float64(math.Abs(fmath.Wrap(start.Angle))*b.reach)
	low, high := boxAround(mgl64.Vec2{}, mgl64.Vec2(start.Point()), pad)
	low, high = fmath.Add(low, b.build.low), fmath.Add(high, b.build.high)
	w.corners = [4]mgl64.Vec2{low, {high[0], low[1]}, high, {low[0], high[1]}}
	box := physics.Shape{Geometry: physics.Polygon, Points: w.corners[:]}
	if keys, err := z.scene.AppendOverlapping(w.keys[:0], box, z.toSim(p.to), p.to.Angle, physics.All); err == nil {
		w.keys = keys
	}
}

// support is a touch across an edge that a sleeper rests on. No scene knows of it.
type support struct {
	pair
	pose     Pose // of b from a
	reshaped int
}

func (p pair) support() support {
	return support{p, p.a.State().Relative(Convert(p.b.State(), p.b.frame, p.a.frame).Pose), p.a.reshaped + p.b.reshaped}
}

// findSupports lists again what recalled sleepers rest on. It waits for the next step, when all else is back too.
func (w *World) findSupports() {
	for _, b := range w.recalled {
		if b.frame != nil && b.kind == physics.Dynamic && b.Asleep() {
			b.remember(&w.memory)
			b.restOn(w.memory.Impulses)
		}
	}
	w.recalled = emptied(w.recalled)
}

// restOn lists a sleeper's touches across an edge.
func (b *Body) restOn(impulses []physics.Impulse) {
	w := b.frame.world
	for _, impulse := range impulses {
		if other := w.bodies.Get(impulse.Other); other != nil && b.sharedZone(other) == nil {
			w.supports = append(w.supports, pairOf(b, other).support())
		}
	}
}

func (w *World) wakeUnsupported() {
	w.supports = slices.DeleteFunc(w.supports, func(s support) bool {
		holds := s.a.frame != nil && s.b.frame != nil && s.support() == s
		sleeps := false
		for _, b := range [2]*Body{s.a, s.b} {
			if b.frame != nil && b.kind == physics.Dynamic && b.Asleep() {
				sleeps = true
				if !holds {
					must(b.setSim(b.zone, b.sim))
				}
			}
		}
		return !holds || !sleeps
	})
}
