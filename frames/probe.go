package frames

import (
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// margin, in metres, is how near two things are when they are taken to be about to touch.
const margin = 0.05

// probe is a circle on its way through some frame.
type probe struct {
	from, to Pose
	radius   float64
	// swept says that it began with the last step, so that from is relative to where the frames were then.
	swept bool
}

func (p probe) startOf(f *Frame) Pose {
	if p.swept {
		return f.before.Pose
	}
	return f.state.Pose
}

func (p probe) into(f *Frame) probe {
	return probe{p.startOf(f).Relative(p.from), f.state.Relative(p.to), p.radius, p.swept}
}

func (p probe) outOf(f *Frame) probe {
	return probe{p.startOf(f).Compose(p.from), f.state.Compose(p.to), p.radius, p.swept}
}

// meets reports whether the probe meets a circle that moves between two places meanwhile.
func (p probe) meets(from, to Pose, radius float64) bool {
	way := segment{Local(p.from.From(from)), Local(p.to.From(to))}
	return fmath.Len(way.nearest(Local{})) <= p.radius+radius
}

// visitor is given a frame, and a probe in it. It reports whether the search goes on from there.
type visitor func(*Frame, probe) bool

// around visits the frames that enclose this one, and all others that a probe meets, but not came or
// what that holds. It goes by extents, so a frame is found whatever the bounds around it are.
func (f *Frame) around(p probe, came *Frame, visit visitor) {
	f.world.root.file()
	for {
		goesOn := visit(f, p)
		f.within(p, came, visit)
		if f.parent == nil || !goesOn {
			return
		}
		f, came, p = f.parent, f, p.outOf(f)
	}
}

// within is around for the frames inside this one.
func (f *Frame) within(p probe, came *Frame, visit visitor) {
	var room [8]*Frame
	for _, child := range f.appendChildrenNear(room[:0], p, came) {
		if child == came || !p.meets(p.startOf(child), child.state.Pose, child.extent) {
			continue
		}
		if child.isClearOf(p) {
			continue
		}
		if inside := p.into(child); child.mayHold(inside) && visit(child, inside) {
			child.within(inside, nil, visit)
		}
	}
}

// zonesNear returns the frame's zones that may hold something that a probe meets.
func (f *Frame) zonesNear(p probe) []*zone {
	if len(f.zones) == 1 {
		return f.zones
	}
	return f.farIndex.appendNear([]*zone{&f.home}, p)
}

// appendKeys appends the keys of the zone's bodies that are near a probe.
func (z *zone) appendKeys(dst []physics.Key, p probe, mask physics.Category) []physics.Key {
	low, high := boxAround(z.toSim(p.from), z.toSim(p.to), p.radius)
	return z.scene.AppendInBox(dst, low, high, mask)
}

// AppendNear appends the frame, those that enclose it, and every other whose bounds or content may
// come within a radius of a place in this one. Its cost follows what is near.
func (f *Frame) AppendNear(dst []*Frame, at Pose, radius float64) []*Frame {
	f.around(probe{from: at, to: at, radius: radius}, nil, func(near *Frame, _ probe) bool {
		dst = append(dst, near)
		return true
	})
	return dst
}
