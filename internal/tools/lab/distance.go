package lab

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/stage"
)

// site is a distance from the root's origin at which the scene can be drawn.
type site struct {
	name   string
	metres float64
}

// sites begins with the one that leaves the scene where its scenario put it.
func sites() []site {
	return []site{{"As is", 0}, {"0", 0}, {"20 km", 2e4}, {"10,000 km", 1e7}, {"1 AU", game.AstronomicalUnit}, {"1 ly", game.LightYear}}
}

// displacement moves a stage for the length of one drawing. It touches only
// where frames and things are shown, which no simulation reads.
type displacement struct {
	offsets map[*frames.Frame]frames.Pose // by which each frame's content has moved
	shown   []shownFrame
	placed  []placedThing
	// stranded says that there is ground directly in the root, which cannot be moved.
	stranded bool

	children []*frames.Frame
	props    []*stage.Thing
	bodies   []*frames.Body
}

type shownFrame struct {
	frame *frames.Frame
	pose  frames.Pose
}

type placedThing struct {
	thing *stage.Thing
	state frames.State
}

// apply puts the anchor at a distance, give or take a metre or so, from the root's origin, and with it all
// within reach metres of it. An empty frame on the way out, such as a star system,
// is centred near the anchor: its own large numbers would hide the effect.
func (d *displacement) apply(st *stage.Stage, a anchor.Anchor, distance, reach float64) {
	eye, near := a.Pose, max(4*reach, 256)
	f := a.Frame
	for ; f.Parent() != nil; f = f.Parent() {
		owner := st.World.Owner(f)
		if f != a.Frame && owner != nil && owner.Kind == game.KindPlace && fmath.Len(eye.Point()) > max(distance, near) && !d.hasGround(f, eye, reach) {
			offset := d.moveContent(st, f, eye, fmath.Scale(fmath.Unit(eye.Point()), near), reach)
			d.show(f, f.Shown().Compose(negated(offset)))
			eye = shifted(eye, offset)
		}
		eye = f.Shown().Compose(eye)
	}
	d.stranded = d.hasGround(f, eye, reach)
	d.moveContent(st, f, eye, frames.Local{0.6 * distance, 0.8 * distance}, reach)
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

func (d *displacement) hasGround(f *frames.Frame, eye frames.Pose, reach float64) bool {
	low, high := boxAbout(eye, reach)
	d.bodies = f.AppendInBox(d.bodies[:0], low, high, game.GroupGround)
	return len(d.bodies) > 0
}

// moveContent moves what stands directly in a frame by the offset that takes eye to target.
func (d *displacement) moveContent(st *stage.Stage, f *frames.Frame, eye frames.Pose, target frames.Local, reach float64) (offset frames.Pose) {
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
	d.props = append(st.AppendProps(d.props[:0], f, low, high), st.Notables()...)
	for _, t := range d.props {
		if state := t.State; t.Where == f {
			d.placed = append(d.placed, placedThing{t, state})
			state.Pose = shifted(state.Pose, offset)
			st.Place(t, f, state)
		}
	}
	return offset
}

func (d *displacement) show(f *frames.Frame, pose frames.Pose) {
	d.shown = append(d.shown, shownFrame{f, f.Shown()})
	f.Show(pose)
}

// restore puts back the very bits that apply found.
func (d *displacement) restore(st *stage.Stage) {
	for _, s := range slices.Backward(d.shown) {
		s.frame.Show(s.pose)
	}
	for _, p := range d.placed {
		st.Place(p.thing, p.thing.Where, p.state)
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
