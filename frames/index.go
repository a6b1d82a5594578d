package frames

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// maxSiblings is the longest list of overlapping siblings that is kept up to date.
const maxSiblings = 32

// fewChildren is how many frames are quicker to look through than an index.
const fewChildren = 32

// index finds circles by place. It is a scene of static bodies, which is never stepped.
type index[T any] struct {
	scene physics.Scene
	items map[physics.Key]T
	last  physics.Key
	keys  []physics.Key
}

// entry is something's circle in an index.
type entry struct {
	key    physics.Key // zero if it has none
	id     physics.BodyID
	centre Local
	radius float64
}

func (e *entry) holds(centre Local, radius float64) bool {
	return fmath.Len(fmath.Sub(centre, e.centre))+radius+rounding(centre) <= e.radius
}

// put files an item under a circle that holds the one given, with room to move. It reports whether that circle is new.
func (x *index[T]) put(item T, e *entry, centre Local, radius float64) bool {
	for i := range centre {
		centre[i] = fmath.Clamp(centre[i], -lastZone, lastZone)
	}
	radius = min(radius, lastZone) + 2*margin
	roomy := float64(1.25*radius) + float64(2*rounding(centre)) + 1
	if e.holds(centre, radius) && e.radius < 2*roomy {
		return false
	}
	state := physics.State{Position: mgl64.Vec2(centre)}
	e.centre = centre
	if roomy <= e.radius && e.radius < 2*roomy {
		must(x.scene.SetState(e.id, state))
		return true
	}
	x.remove(e)
	if x.scene == nil {
		x.scene, x.items = physics.Builtin{}.NewScene(), map[physics.Key]T{}
	}
	x.last++
	*e, x.items[x.last] = entry{key: x.last, centre: centre, radius: 1.05 * roomy}, item
	id, err := x.scene.Add(physics.BodyDef{Key: e.key, Kind: physics.Static, State: state, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, e.radius)}})
	must(err)
	e.id = id
	return true
}

func (x *index[T]) remove(e *entry) {
	if e.key != 0 {
		x.scene.Remove(e.id)
		delete(x.items, e.key)
		*e = entry{}
	}
}

// appendNear appends the items whose circles may meet a probe.
func (x *index[T]) appendNear(dst []T, p probe) []T {
	if len(x.items) == 0 {
		return dst
	}
	to := p.to.Point()
	low, high := boxAround(mgl64.Vec2(p.from.Point()), mgl64.Vec2(to), p.radius+rounding(to))
	x.keys = x.scene.AppendInBox(x.keys[:0], low, high, physics.All)
	for _, key := range x.keys {
		dst = append(dst, x.items[key])
	}
	return dst
}

// rounding returns a few float64 steps at a point, in metres.
func rounding(point Local) float64 { return float64((math.Abs(point[0]) + math.Abs(point[1])) * 1e-15) }

func boxAround(a, z mgl64.Vec2, radius float64) (low, high mgl64.Vec2) {
	for i := range a {
		low[i], high[i] = min(a[i], z[i])-radius, max(a[i], z[i])+radius
	}
	return low, high
}

// cover makes the frame's extent hold a radius.
func (f *Frame) cover(radius float64) {
	if radius > f.extent {
		f.extent = radius
		f.unfile()
	}
}

// release notes that something has left the frame, so that its extent may shrink.
func (f *Frame) release() {
	if f.extent > f.least {
		f.shrunk = true
		f.unfile()
	}
}

// unfile notes that the frame's place or extent is not as its parent's index has it.
func (f *Frame) unfile() {
	for ; f.parent != nil && !f.unfiled; f = f.parent {
		f.unfiled, f.parent.toFile = true, append(f.parent.toFile, f)
	}
}

// file brings the extents and the indexes within the frame up to date.
func (f *Frame) file() {
	for _, child := range f.toFile {
		if child.parent == f && child.unfiled && !child.Gone() {
			child.file()
			child.unfiled = false
			if f.index.put(child, &child.entry, child.state.Point(), child.extent+child.travel()) {
				child.findSiblings()
			}
			if f.parent != nil {
				f.extent = max(f.extent, child.span())
			}
		}
	}
	clear(f.toFile)
	f.toFile = f.toFile[:0]
	if !f.shrunk || f.parent == nil {
		return
	}
	f.extent = f.least
	f.shrunk = false
	f.low = mgl64.Vec2{}
	f.high = mgl64.Vec2{}
	for _, z := range f.zones {
		for _, b := range z.bodies {
			f.extent = max(f.extent, b.cover())
		}
	}
	for _, child := range f.children {
		f.extent = max(f.extent, child.span())
	}
}

// findSiblings lists the frames whose circles overlap this one's new circle, and tells them of it.
func (f *Frame) findSiblings() {
	isApart := func(a, b *Frame) bool {
		return a == b || a.parent != b.parent || b.entry.key == 0 || fmath.Len(fmath.Sub(a.entry.centre, b.entry.centre)) > a.entry.radius+b.entry.radius
	}
	centre := Pose{Position: f.entry.centre}
	f.siblings = f.parent.index.appendNear(emptied(f.siblings), probe{from: centre, to: centre, radius: f.entry.radius})
	f.siblings = slices.DeleteFunc(f.siblings, func(other *Frame) bool { return isApart(f, other) })
	for _, other := range f.siblings {
		if len(other.siblings) > maxSiblings || slices.Contains(other.siblings, f) {
			continue
		}
		other.siblings = append(slices.DeleteFunc(other.siblings, func(third *Frame) bool { return isApart(other, third) }), f)
	}
}

// appendChildrenNear appends the children that may meet a probe, and perhaps others. If the probe
// is still within one's circle, that knows them already.
func (f *Frame) appendChildrenNear(dst []*Frame, p probe, one *Frame) []*Frame {
	if len(f.children) <= fewChildren {
		return f.appendFewNear(dst, p)
	}
	if one == nil || len(one.siblings) > maxSiblings || !one.entry.holds(p.from.Point(), p.radius) || !one.entry.holds(p.to.Point(), p.radius) {
		return f.index.appendNear(dst, p)
	}
	for _, child := range one.siblings {
		if child.parent == f && !child.Gone() {
			dst = append(dst, child)
		}
	}
	return dst
}

func (f *Frame) appendFewNear(dst []*Frame, p probe) []*Frame {
	from, to := p.from.Point(), p.to.Point()
	middle := fmath.Scale(fmath.Add(from, to), 0.5)
	radius := p.radius + float64(2*rounding(to)) + float64((math.Abs(to[0]-from[0])+math.Abs(to[1]-from[1]))/2)
	for _, child := range f.children {
		e := &child.entry
		if room := radius + e.radius; math.Abs(middle[1]-e.centre[1]) <= room && math.Abs(middle[0]-e.centre[0]) <= room {
			dst = append(dst, child)
		}
	}
	return dst
}

// travel returns how far the frame's origin has come since the last step began, in metres.
func (f *Frame) travel() float64 { return fmath.Len(f.state.From(f.before.Pose)) }

// span returns the radius about its parent's origin that holds the frame.
func (f *Frame) span() float64 {
	point := f.state.Point()
	return fmath.Len(point) + rounding(point) + f.extent + f.travel()
}

// cover widens its frame's box to hold the body's last step, and returns the radius about the frame's origin that does.
func (b *Body) cover() (span float64) {
	f := b.frame
	x, y := b.zone.origin[0]+b.sim.Position[0], b.zone.origin[1]+b.sim.Position[1]
	radius := rounding(Local{x, y}) + b.reach + b.travel()
	widen := func(axis int, at float64) {
		if at-radius < f.low[axis] {
			f.low[axis] = at - radius
		}
		if at+radius > f.high[axis] {
			f.high[axis] = at + radius
		}
	}
	widen(0, x)
	widen(1, y)
	return math.Sqrt(float64(x*x)+float64(y*y)) + radius
}

// mayHold reports whether a probe in the frame, which meets its extent, may meet anything of it.
// A circle fits a loose band of bodies badly, so a frame that is no more than that goes by its box.
func (f *Frame) mayHold(p probe) bool {
	if f.least > 0 || len(f.children) > 0 {
		return true
	}
	to := p.to.Point()
	low, high := boxAround(mgl64.Vec2(p.from.Point()), mgl64.Vec2(to), p.radius+rounding(to)+2*margin)
	return low[0] <= f.high[0] && high[0] >= f.low[0] && low[1] <= f.high[1] && high[1] >= f.low[1]
}

// isClearOf is a quick form of mayHold, for a probe in the parent of a frame that stands still and unturned.
func (f *Frame) isClearOf(p probe) bool {
	if f.least > 0 || len(f.children) > 0 || f.state.Angle != 0 || f.state.Pose != f.before.Pose {
		return false
	}
	from, to := p.from.From(f.state.Pose), p.to.From(f.state.Pose)
	room := p.radius + 2*rounding(Local(to)) + 3*margin
	for i := range from {
		if from[i] > f.high[i]+room && to[i] > f.high[i]+room || from[i] < f.low[i]-room && to[i] < f.low[i]-room {
			return true
		}
	}
	return false
}
