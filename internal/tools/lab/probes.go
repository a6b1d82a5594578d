package lab

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/render"
)

const (
	beadLap    = 3.0 // s of game time
	mostProbes = 16  // each costs some 256-bit arithmetic
)

// probe is a point that the meter follows.
type probe struct {
	probeKey
	pose  frames.Pose
	still bool // baked with the scenery, not placed afresh
}

// probeKey is the same from one drawn frame to the next for as long as the point is.
type probeKey struct {
	frame *frames.Frame
	thing *stage.Thing
	pin   frames.Local // of a point fixed in its frame
	bead  bool
}

func probeOf(t *stage.Thing) probe {
	if t.Kind == game.KindShip && !t.Frame.Gone() {
		return probe{probeKey{frame: t.Frame, thing: t}, frames.Pose{}, true}
	}
	still := t.Kind == game.KindMarker && t.Script.Velocity == mgl64.Vec2{}
	return probe{probeKey{frame: t.Where, thing: t}, t.State.Pose, still}
}

func pinned(f *frames.Frame, pose frames.Pose) probe {
	return probe{probeKey{frame: f, pin: pose.Position}, pose, true}
}

func inView(v *render.View, p probe) bool {
	return !p.frame.Gone() && v.Camera().Viewport.Contains(v.ToScreen(p.frame, p.pose))
}

// findSubject returns what the magnifier looks at: what was clicked, a marker, the
// feet of the focus, or else the middle of the picture.
func (l *Lab) findSubject(v *render.View) probe {
	if p, found := l.picked.probe(l); found && inView(v, p) {
		return p
	}
	st := l.client.Stage
	if l.camera.kind == scripted {
		for _, t := range st.Notables() {
			if t.Kind == game.KindMarker && inView(v, probeOf(t)) {
				return probeOf(t)
			}
		}
	} else if st.Focus != nil {
		feet := probeOf(st.Focus)
		feet.pose = feet.pose.Moved(fmath.Rotate(mgl64.Vec2{0, -game.PawnHeight / 2}, feet.pose.Angle))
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

// gatherProbes lists the bead, then the ground, hulls and things that are in view.
func (l *Lab) gatherProbes(v *render.View) {
	l.subject = l.findSubject(v)
	l.probes = append(l.probes[:0], beadAbout(v, l.subject, l.beadRadius(), l.client.Stage.Seconds))
	add := func(p probe) {
		if len(l.probes) < mostProbes && inView(v, p) {
			l.probes = append(l.probes, p)
		}
	}
	if p, found := l.picked.probe(l); found && p.thing == nil {
		add(p)
	}
	for f := v.Rig().Anchor().Frame; f != nil; f = f.Parent() {
		if owner := l.client.World.Owner(f); owner != nil && showsScenery(v, owner) {
			add(pinned(f, pinNear(v, f)))
		}
	}
	for _, t := range l.inSight {
		add(probeOf(t))
	}
}

func showsScenery(v *render.View, owner *game.Entity) bool {
	c := v.Camera()
	reach := min(c.Viewport.W, c.Viewport.H) / 2 / c.Zoom
	distance := fmath.Len(v.Rig().Placement(owner.Frame).Eye().Point())
	return owner.Kind == game.KindPlanet && distance < owner.Size+owner.Relief+reach || owner.Kind == game.KindShip && distance < owner.Reach()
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

// findInSight lists the pawns, ships, markers and props that may be in view.
func (l *Lab) findInSight(v *render.View) {
	st := l.client.Stage
	l.inSight = l.inSight[:0]
	for _, t := range st.Notables() {
		if t.Kind >= game.KindMarker && !t.Where.Gone() && v.Sees(t.Where, t.State.Pose, t.Reach()) {
			l.inSight = append(l.inSight, t)
		}
	}
	l.frames = st.World.Frames.AppendFrames(l.frames[:0])
	if v.Camera().Zoom < 1 { // props are below a pixel, and there may be very many
		return
	}
	for _, f := range l.frames {
		low, high := v.Visible(f)
		l.inSight = st.AppendProps(l.inSight, f, low, high)
	}
}
