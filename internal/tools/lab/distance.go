package lab

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
)

// site is a distance from the root's origin at which the scene can be drawn.
type site struct {
	name   string
	metres float64
}

// sites begins with the one that leaves the scene where its scenario put it.
func sites() []site {
	return []site{{"As is", 0}, {"0", 0}, {"20 km", 2e4}, {"10,000 km", 1e7}, {"1 AU", ui.AstronomicalUnit}, {"1 ly", ui.LightYear}}
}

// displacement moves a stage for the length of one drawing. It touches only
// where frames and things are shown, which no simulation reads.
type displacement struct {
	offsets map[*frames.Frame]frames.Pose // by which each frame's content has moved
	shown   []shownFrame
	placed  []placedEntity
	// stranded says that there is ground directly in the root, which cannot be moved.
	stranded bool

	children []*frames.Frame
	props    []*world.Entity
	bodies   []*frames.Body
}

type shownFrame struct {
	frame *frames.Frame
	pose  frames.Pose
}

type placedEntity struct {
	entity *world.Entity
	state  frames.State
}

// apply puts the anchor at a distance, give or take a metre or so, from the root's origin, and with it all
// within reach metres of it. An empty frame on the way out, such as a star system,
// is centred near the anchor: its own large numbers would hide the effect.
func (d *displacement) apply(w *world.World, a anchor.Anchor, distance, reach float64) {
	eye, near := a.Pose, max(4*reach, 256)
	f := a.Frame
	for ; f.Parent() != nil; f = f.Parent() {
		owner := w.Owner(f)
		if f != a.Frame && owner != nil && isRegion(owner) && fmath.Len(eye.Point()) > max(distance, near) && !d.hasGround(w, f, eye, reach) {
			offset := d.moveContent(w, f, eye, fmath.Scale(fmath.Unit(eye.Point()), near), reach)
			d.show(f, f.Shown().Compose(negated(offset)))
			eye = shifted(eye, offset)
		}
		eye = f.Shown().Compose(eye)
	}
	d.stranded = d.hasGround(w, f, eye, reach)
	d.moveContent(w, f, eye, frames.Local{0.6 * distance, 0.8 * distance}, reach)
}

// destination is near target and a whole number of strides from eye, so that a scene
// that moves goes on sweeping through the steps of each mode's numbers, as it would out there.
func destination(eye frames.Pose, target frames.Local) (to frames.Pose) {
	const stride = 2 // m; a multiple of every step that is narrower than a picture
	var within mgl64.Vec2
	for i := range target {
		to.Position[i] = math.Round(target[i]/stride) * stride
		within[i] = math.Remainder(math.Remainder(eye.Position[i], stride)+eye.Fine[i], stride)
	}
	return to.Moved(within)
}

func (d *displacement) hasGround(w *world.World, f *frames.Frame, eye frames.Pose, reach float64) bool {
	low, high := boxAbout(eye, reach)
	d.bodies = appendGround(d.bodies[:0], w, f, low, high)
	return len(d.bodies) > 0
}

// moveContent moves what stands directly in a frame by the offset that takes eye to target.
func (d *displacement) moveContent(w *world.World, f *frames.Frame, eye frames.Pose, target frames.Local, reach float64) (offset frames.Pose) {
	offset = shifted(destination(eye, target), negated(eye))
	if d.offsets == nil {
		d.offsets = map[*frames.Frame]frames.Pose{}
	}
	d.offsets[f] = offset
	d.children = f.AppendChildren(d.children[:0])
	for _, child := range d.children {
		d.show(child, shifted(child.Shown(), offset))
	}
	low, high := boxAbout(eye, reach)
	d.props = append(w.Scene.AppendLoose(d.props[:0], f, low, high), w.Scene.Notables()...)
	for _, t := range d.props {
		if state := t.Replica.State; t.Replica.In == f {
			d.placed = append(d.placed, placedEntity{t, state})
			state.Pose = shifted(state.Pose, offset)
			t.Replica.State = state
			w.Scene.Moved(t)
		}
	}
	return offset
}

func (d *displacement) show(f *frames.Frame, pose frames.Pose) {
	d.shown = append(d.shown, shownFrame{f, f.Shown()})
	f.Show(pose)
}

// restore puts back the very bits that apply found.
func (d *displacement) restore(w *world.World) {
	for _, s := range slices.Backward(d.shown) {
		s.frame.Show(s.pose)
	}
	for _, p := range d.placed {
		p.entity.Replica.State = p.state
		w.Scene.Moved(p.entity)
	}
	clear(d.offsets)
	d.shown, d.placed = d.shown[:0], d.placed[:0]
}

// moved returns where a pose of the unmoved scene now is.
func (d *displacement) moved(f *frames.Frame, pose frames.Pose) frames.Pose {
	if offset, found := d.offsets[f]; found {
		return shifted(pose, offset)
	}
	return pose
}

// unmoved undoes moved.
func (d *displacement) unmoved(f *frames.Frame, pose frames.Pose) frames.Pose {
	return shifted(pose, negated(d.offsets[f]))
}

func shifted(pose, by frames.Pose) frames.Pose {
	return pose.Moved(mgl64.Vec2(by.Position)).Moved(by.Fine)
}

func negated(p frames.Pose) frames.Pose {
	return frames.Pose{Position: fmath.Scale(p.Position, -1), Fine: fmath.Scale(p.Fine, -1)}
}

func boxAbout(pose frames.Pose, reach float64) (low, high frames.Local) {
	half := frames.Local{reach, reach}
	return fmath.Sub(pose.Point(), half), fmath.Add(pose.Point(), half)
}
