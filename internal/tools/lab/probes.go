package lab

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/render"
)

const (
	beadLap   = 3.0 // s of game time
	maxProbes = 24  // each costs some 256-bit arithmetic
)

// probe is a point that the meter follows.
type probe struct {
	probeKey
	pose  frames.Pose
	still bool // baked with the scenery, not placed afresh
}

// probeKey is the same from one drawn frame to the next for as long as the point is.
type probeKey struct {
	frame  *frames.Frame
	entity *world.Entity
	pin    frames.Local // of a point fixed in its frame
	bead   bool
}

func probeOf(t *world.Entity) probe {
	if isCarrier(t) && !t.Frame.Gone() {
		return probe{probeKey{frame: t.Frame, entity: t}, frames.Pose{}, true}
	}
	still := isMarker(t) && t.Replica.State.Velocity == mgl64.Vec2{}
	return probe{probeKey{frame: t.Replica.In, entity: t}, t.Replica.State.Pose, still}
}

func pinned(f *frames.Frame, pose frames.Pose) probe {
	return probe{probeKey{frame: f, pin: pose.Position}, pose, true}
}

func inView(v *render.View, p probe) bool {
	return !p.frame.Gone() && v.Camera().Viewport.Contains(v.ToScreen(p.frame, p.pose))
}

// findSubject returns what the magnifier looks at: what was clicked, a marker, the
// feet of the focus, or else the middle of the picture.
func (sv *survey) findSubject(v *render.View) probe {
	if p, found := sv.picked.probe(sv.stage); found && inView(v, p) {
		return p
	}
	if t := sv.suspect; sv.explains() && t != nil && t.entity != nil && t.entity.Visible() && inView(v, probeOf(t.entity)) {
		return probeOf(t.entity)
	}
	w := sv.client.World
	if sv.camera.kind == scripted {
		for _, t := range w.Scene.Notables() {
			if isMarker(t) && inView(v, probeOf(t)) {
				return probeOf(t)
			}
		}
	} else if w.Scene.Focus != nil {
		feet := probeOf(w.Scene.Focus)
		low, _ := extent(w.Scene.Focus)
		feet.pose = feet.pose.Moved(fmath.Rotate(mgl64.Vec2{0, low[1]}, feet.pose.Angle))
		if inView(v, feet) {
			return feet
		}
	}
	a := v.Rig().Anchor()
	return probe{probeKey: probeKey{frame: a.Frame}, pose: a.Pose}
}

// beadAbout returns the test bead, which circles a subject at a radius in pixels.
// It gives the meter something that moves, even in a scene at rest.
func beadAbout(v *render.View, subject probe, radius, seconds float64) probe {
	angle := v.Rig().Placement(subject.frame).Eye().Angle + 2*math.Pi*math.Mod(seconds/beadLap, 1)
	offset := fmath.Rotate(mgl64.Vec2{radius / v.Camera().Zoom, 0}, angle)
	return probe{probeKey: probeKey{frame: subject.frame, bead: true}, pose: subject.pose.Moved(offset)}
}

// gatherProbes lists the bead, what was clicked, and then the ground, hulls and things in view, those that move first.
func (sv *survey) gatherProbes(v *render.View) {
	sv.subject = sv.findSubject(v)
	sv.probes = append(sv.probes[:0], beadAbout(v, sv.subject, sv.beadRadius(), sv.client.World.Scene.Seconds))
	add := func(p probe) {
		if len(sv.probes) < maxProbes && inView(v, p) && !slices.ContainsFunc(sv.probes, func(other probe) bool { return other.probeKey == p.probeKey }) {
			sv.probes = append(sv.probes, p)
		}
	}
	if p, found := sv.picked.probe(sv.stage); found {
		sv.probes = append(sv.probes, p)
	}
	if focus := sv.client.World.Scene.Focus; focus != nil {
		add(probeOf(focus))
	}
	for f := v.Rig().Anchor().Frame; f != nil; f = f.Parent() {
		if owner := sv.client.World.Owner(f); owner != nil && showsScenery(v, owner) {
			add(pinned(f, pinNear(v, f)))
		}
	}
	for _, moving := range [...]bool{true, false} {
		for _, t := range sv.inSight {
			if t.Replica.Active == moving && len(sv.probes) < maxProbes {
				add(probeOf(t))
			}
		}
	}
}

func showsScenery(v *render.View, owner *world.Entity) bool {
	const relief = 0.05 // of its radius, that a planet's ground is taken to rise by
	c := v.Camera()
	reach := min(c.Viewport.W, c.Viewport.H) / 2 / c.Zoom
	distance := fmath.Len(v.Rig().Placement(owner.Frame).Eye().Point())
	return isPlanet(owner) && distance < owner.Reach*(1+relief)+reach || isCarrier(owner) && distance < owner.Reach
}

// pinNear returns a fixed point near the middle of the picture. It is off any
// round number, which every mode would hold exactly.
func pinNear(v *render.View, f *frames.Frame) frames.Pose {
	grid := math.Exp2(math.Floor(math.Log2(128 / v.Camera().Zoom)))
	at := v.Rig().Placement(f).Eye().Point()
	for i := range at {
		at[i] = (math.Floor(at[i]/grid) + 1/math.Phi) * grid
	}
	return frames.Pose{Position: at}
}

// findInSight lists the bodies and markers that may be in view.
func (sv *survey) findInSight(v *render.View) {
	w := sv.client.World
	sv.inSight = sv.inSight[:0]
	for _, t := range w.Scene.Notables() {
		if (t.Body != nil || isMarker(t)) && !t.Replica.In.Gone() && v.Sees(t.Replica.In, t.Replica.State.Pose, t.Reach) {
			sv.inSight = append(sv.inSight, t)
		}
	}
	sv.frames = w.Frames.AppendFrames(sv.frames[:0])
	if v.Camera().Zoom < 1 { // props are below a pixel, and there may be very many
		return
	}
	for _, f := range sv.frames {
		low, high := v.Visible(f)
		sv.inSight = w.Scene.AppendLoose(sv.inSight, f, low, high)
	}
}
