package frames

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Cross moves each body to the deepest frame that holds its origin. It follows
// the whole path of the last step, so a fast body misses nothing. Static
// bodies stay where they are, and a carrier enters only a frame larger than its own.
func (w *World) Cross() {
	w.crossers = append(w.crossers[:0], w.unchecked...)
	clear(w.unchecked)
	w.unchecked = w.unchecked[:0]
	w.root.findCrossers()
	slices.SortFunc(w.crossers, byKey)
	for _, b := range slices.Compact(w.crossers) {
		if b.frame != nil && b.def.Kind != physics.Static {
			b.settle()
		}
	}
	clear(w.crossers)
}

// findCrossers lists the bodies near enough to an edge to be worth a close look.
func (f *Frame) findCrossers() {
	w := f.world
	for _, b := range f.moving {
		if b.frame == f && (b.vetoed != nil || b.hasLeft()) {
			w.crossers = append(w.crossers, b)
		}
	}
	for _, child := range f.children {
		if moved := child.edgeMoved(); !child.bounds.IsZero() && (moved || len(f.moving) > 0) {
			f.findNear(child, moved)
		}
		if len(child.moving)+len(child.children) > 0 {
			child.findCrossers()
		}
	}
}

func (f *Frame) edgeMoved() bool {
	if f.state.Position != f.before.Position || f.state.Fine != f.before.Fine {
		return true
	}
	return f.state.Angle != f.before.Angle && f.bounds != Bounds{Radius: f.bounds.Radius}
}

func (f *Frame) findNear(child *Frame, withSleepers bool) {
	w := f.world
	centre, reach := mgl64.Vec2(f.ToSim(child.state.Position)), child.reach+math.Abs(child.state.Fine[0])+math.Abs(child.state.Fine[1])
	if withSleepers {
		reach += fmath.Len(child.state.From(child.before))
	}
	for _, b := range f.moving {
		x, y := b.sim.Position[0], b.sim.Position[1]
		if math.Abs(x-centre[0]) <= reach+math.Abs(x-b.before[0]) && math.Abs(y-centre[1]) <= reach+math.Abs(y-b.before[1]) && b != child.carrier {
			w.crossers = append(w.crossers, b)
		}
	}
	if !withSleepers || len(f.bodies) == len(f.moving) {
		return
	}
	half := mgl64.Vec2{reach, reach}
	w.keys = f.scene.AppendInBox(w.keys[:0], fmath.Sub(centre, half), fmath.Add(centre, half), physics.All)
	for _, key := range w.keys {
		if b := w.bodies[key]; b.frame == f && b.movedIn != w.steps && b.def.Kind != physics.Static {
			w.crossers = append(w.crossers, b)
		}
	}
}

func (b *Body) hasLeft() bool {
	f := b.frame
	return f.parent != nil && !f.bounds.IsZero() && f.bounds.outside(f.ToLocal(Sim(b.sim.Position))) > f.world.options.Hysteresis
}

// settle takes the body out of each frame that it has left, and into each
// that it has entered.
func (b *Body) settle() {
	start := b.State().Pose
	if b.movedIn == b.frame.world.steps && b.movedIn != 0 {
		start = b.frame.fromSim(Sim(b.before))
	}
	var passed []*Frame // left in this step, so not to be entered again by it
	for b.frame != nil {
		from := b.frame
		if b.hasLeft() {
			if !b.permitted(from.parent) || b.MoveTo(from.parent) != nil {
				return
			}
			start, passed = from.before.Compose(start), append(passed, from)
			continue
		}
		to, fraction := b.firstEntered(start, passed)
		if to == nil {
			b.vetoed = nil
			return
		}
		start = to.before.Relative(start)
		if !b.permitted(to) || b.cross(to, b.stoppedIn(to, start.Point(), fraction)) != nil {
			return
		}
	}
}

// firstEntered returns the child frame that the body's path from start meets
// first, and where along the path.
func (b *Body) firstEntered(start Pose, passed []*Frame) (first *Frame, firstAt float64) {
	end := b.State().Pose
	for _, child := range b.frame.children {
		if child.bounds.IsZero() || slices.Contains(passed, child) || !b.canEnter(child) {
			continue
		}
		reach := child.reach + fmath.Len(child.state.From(child.before)) + fmath.Len(end.From(start))
		if fmath.Len(end.From(child.state.Pose)) > reach {
			continue
		}
		a, z := child.before.Relative(start).Point(), child.state.Relative(end).Point()
		at, enters := child.bounds.entry(a, z)
		if !enters || at == 0 && child.bounds.outside(z) > 0 {
			continue
		}
		// Names break ties, since the order of children differs between peers.
		if first == nil || cmp.Or(cmp.Compare(at, firstAt), cmp.Compare(child.name, first.name)) < 0 {
			first, firstAt = child, at
		}
	}
	return first, firstAt
}

func (b *Body) canEnter(f *Frame) bool {
	return b.carried == nil || b.carried.reach < f.reach && b.carried.fits(f) == nil
}

// stoppedIn returns the body's state in a frame that it enters. The outer
// scene knew nothing of what stands inside, so if that is in the way the body
// is put short of it, for the inner scene to stop at the next step.
func (b *Body) stoppedIn(to *Frame, start Local, fraction float64) State {
	state := Convert(b.State(), b.frame, to)
	entry := fmath.AddScaled(start, fmath.Sub(state.Point(), start), fraction)
	way := fmath.Sub(state.Point(), entry)
	length, size := fmath.Len(way), b.reach
	if length <= size {
		return state
	}
	mask := physics.All
	for _, shape := range b.def.Shapes {
		mask &^= shape.Ignores
	}
	if hit, ok := to.scene.Raycast(mgl64.Vec2(to.ToSim(entry)), mgl64.Vec2(to.toSim(state.Pose)), mask); ok {
		state.Position, state.Fine = fmath.AddScaled(entry, way, max(hit.Fraction-size/length, 0)), mgl64.Vec2{}
	}
	return state
}
