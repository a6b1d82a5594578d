package lab

import (
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/render"
)

// Time is game time that can be paused, slowed and stepped.
type Time interface {
	// Rate is the game seconds that pass in a real one. Zero is paused.
	Rate() float64
	SetRate(rate float64)
	// Add moves paused time on.
	Add(d time.Duration)
}

// Options sets up a Lab.
type Options struct {
	Client  *client.Client
	Display *display.Display
	Tuner   Tuner
	Time    Time // nil if it is not ours to change
	// Recorded says that the client follows a recording, so that its prediction cannot be tuned.
	Recorded bool
	Link     *transport.Link // nil in a replay
	FPS      *float64        // the cap on drawn frames a second, or nil
	// Decorate, if set, draws more in each pane.
	Decorate func(*render.View)
}

// Shot is what the game would have drawn.
type Shot struct {
	Screen, Area render.Rect // all that is painted, and the part for the panes
	Scale        float64     // device pixels to a logical one
	Content      anchor.Anchor
	Zoom         float64 // px/m
	Seconds      float64 // of real time since the last drawn frame
}

// Choices is what the user has chosen. It outlasts a Lab, so that the next opens as the last was left.
type Choices struct {
	sideBySide        bool
	mode              int // in anchor.Modes, when not side by side
	magnifier         bool
	power, trailPower int // in powers
	heat              bool
	gizmosOn          bool
	hidden            [gizmoKinds]bool
	site              int // in sites
	tab               tab
}

// Lab draws a client's stage in up to four modes at once. It changes nothing that is simulated.
type Lab struct {
	Choices

	client   *client.Client
	display  *display.Display
	tuner    Tuner
	clock    clock
	recorded bool
	link     *transport.Link
	fps      *float64
	decorate func(*render.View)

	panes   [modes]*pane
	truth   *render.View // for gizmos
	overlay *render.Overlay

	camera       camera
	displacement displacement
	meter        *meter
	measured     conditions
	watcher      watcher
	tracker      *tracker
	suspect      *track // whose shake is explained, or nil
	trial        trial
	picked       selection
	click        *render.Point // to be picked in the next drawn frame
	drag         drag

	// Found afresh in each drawn frame.
	frames, peopled []*frames.Frame // all, and those with a probe
	inSight         []*world.Entity
	subject         probe
	probes          []probe // the bead first
	inspection      inspection
	verdict         verdict
	ghosts          [3]ghost // of the suspect
	originMap       originMap

	room   render.Rect // of the pane that is being drawn
	labels []render.Rect
	bodies []*frames.Body
	shapes []physics.Shape
}

func firstChoices() Choices {
	return Choices{mode: modes - 1, magnifier: true, power: 3}
}

// New opens a lab.
func New(options Options) *Lab {
	atlas := render.NewAtlas()
	l := &Lab{
		Choices: firstChoices(), tuner: options.Tuner, recorded: options.Recorded, decorate: options.Decorate,
		client: options.Client, display: options.Display, clock: clock{Time: options.Time},
		truth:   render.NewView(atlas, anchor.New(options.Client.World.Frames, anchor.Settings{})),
		overlay: render.NewOverlay(atlas), meter: newMeter(), watcher: newWatcher(),
		link: options.Link, fps: options.FPS, tracker: newTracker(options.Client),
	}
	l.client.Observe, l.truth.Rig().FromBases = l.tracker.observe, true
	for i := range l.panes {
		l.panes[i] = l.newPane(i)
	}
	l.camera.zoom = l.display.Game.Zoom
	if l.useScript(); l.camera.kind == scripted { // a precision case is about rounding
		l.chooseView(modes)
	}
	return l
}

// useScript takes a precision case's own view, if the scenario has one.
func (l *Lab) useScript() {
	if script, has := tripod(l.display); has {
		l.camera.kind, l.camera.zoom = scripted, script.Zoom
	}
}

// Close gives time back as it was found, and takes back a remedy.
func (l *Lab) Close() {
	l.clock.restore()
	l.release()
}

// release lets go of the client.
func (l *Lab) release() {
	l.endTrial()
	l.client.Observe = nil
}

// Explicit returns the lab's own anchor, unless it follows the game's camera.
func (l *Lab) Explicit() (a anchor.Anchor, set bool) {
	return l.camera.anchor, l.camera.kind != following
}

// Distance returns how far from the root's origin the anchor is drawn, if the scene has been moved.
func (l *Lab) Distance() (metres float64, moved bool) { return sites()[l.site].metres, l.site != 0 }

// Draw measures and paints the panes. With a nil dst it needs no window. Even
// if it panics, it leaves the stage as it found it.
func (l *Lab) Draw(dst *ebiten.Image, shot Shot) {
	shot.Area.W, shot.Area.H = max(shot.Area.W, 1), max(shot.Area.H, 1)
	l.arrange(shot.Screen, shot.Area)
	l.camera.update(l.display, shot.Content, shot.Zoom)
	eye, w := l.camera.anchor, l.client.World
	defer l.displacement.restore(w)
	if distance, moved := l.Distance(); moved {
		l.displacement.apply(w, eye, distance, math.Hypot(shot.Screen.W, shot.Screen.H)/2/l.camera.zoom)
	}
	eye.Pose = l.displacement.moved(eye.Frame, eye.Pose)
	cameraOf := func(p *pane) render.Camera {
		return render.Camera{Zoom: l.camera.zoom, Viewport: p.box, Scale: shot.Scale}
	}

	tuning := l.tuner.Settings().Anchor
	l.truth.Rig().SetExplicit(eye)
	l.truth.Rig().Pose(l.camera.zoom) // every pane draws and picks from these bases
	for _, p := range l.panes {
		p.rig.Settings = anchor.Settings{Threshold: tuning.Threshold, Step: tuning.Step, Mode: p.mode}
		p.rig.SetExplicit(eye)
		p.picture.View.Begin(cameraOf(p))
	}
	l.survey(shot.Seconds)
	l.truth.Rig().Draw(func() {
		if l.sideBySide {
			l.fillMargins(dst, shot)
		}
		for _, p := range l.panes {
			if p.shown {
				l.drawPane(dst, p, cameraOf(p))
			}
		}
	})
}
