package lab

import (
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/net/transport"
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
	Host    *server.Server // nil unless it is embedded
	Time    Time           // nil if it is not ours to change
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
// Each of its parts knows only those before it.
type Lab struct {
	*stage
	survey  *survey
	advisor *advisor
	painter *painter
	pages   *pages
	drag    drag
}

// stage is the scene, and how the user has chosen to look at it.
type stage struct {
	Choices

	client   *client.Client
	display  *display.Display
	tuner    Tuner
	clock    clock
	recorded bool

	panes        [modes]*pane
	camera       camera
	displacement displacement
	click        *render.Point // to be picked in the next drawn frame
}

func firstChoices() Choices {
	return Choices{mode: modes - 1, magnifier: true, power: 3}
}

// New opens a lab.
func New(options Options) *Lab {
	st := &stage{
		Choices: firstChoices(), tuner: options.Tuner, recorded: options.Recorded,
		client: options.Client, display: options.Display, clock: clock{Time: options.Time},
	}
	atlas, truth := render.NewAtlas(), anchor.New(options.Client.World.Frames, anchor.Settings{})
	for i := range st.panes {
		st.panes[i] = st.newPane(i, truth)
	}
	st.camera.zoom = st.display.Game.Zoom
	st.useScript()
	if st.camera.kind == scripted { // a precision case is about rounding
		st.chooseView(modes)
	}
	l := &Lab{stage: st}
	l.survey = &survey{stage: st, meter: newMeter(), watcher: newWatcher(), tracker: newTracker(st.client)}
	l.advisor = &advisor{stage: st, survey: l.survey, link: options.Link, fps: options.FPS}
	l.painter = &painter{
		stage: st, survey: l.survey, advisor: l.advisor, decorate: options.Decorate,
		truth: render.NewView(atlas, truth), overlay: render.NewOverlay(atlas),
	}
	l.pages = &pages{stage: st, survey: l.survey, advisor: l.advisor, sliders: newSliders(st.client.World, options.Host, options.Tuner)}
	st.client.Observe = l.survey.tracker.observe
	return l
}

// useScript takes a precision case's own view, if the scenario has one.
func (st *stage) useScript() {
	if script, has := tripod(st.display); has {
		st.camera.kind, st.camera.zoom = scripted, script.Zoom
	}
}

// Close gives time back as it was found, and takes back a remedy.
func (l *Lab) Close() {
	l.clock.restore()
	l.release()
}

// release lets go of the client.
func (l *Lab) release() {
	l.advisor.endTrial()
	l.client.Observe = nil
}

// Explicit returns the lab's own anchor, unless it follows the game's camera.
func (st *stage) Explicit() (a anchor.Anchor, set bool) {
	return st.camera.anchor, st.camera.kind != following
}

// Distance returns how far from the root's origin the anchor is drawn, if the scene has been moved.
func (st *stage) Distance() (metres float64, moved bool) {
	return sites()[st.site].metres, st.site != 0
}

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
	l.painter.truth.Rig().SetExplicit(eye)
	l.painter.truth.Rig().Pose(l.camera.zoom) // every pane draws and picks from these bases
	for _, p := range l.panes {
		p.rig.Settings = anchor.Settings{Threshold: tuning.Threshold, Step: tuning.Step, Mode: p.mode}
		p.rig.SetExplicit(eye)
		p.picture.View.Begin(cameraOf(p))
	}
	l.survey.update(shot.Seconds)
	l.advisor.verdict = l.advisor.judge()
	l.painter.truth.Rig().Draw(func() {
		if l.panes[0].box != shot.Screen {
			l.painter.fillMargins(dst, shot)
		}
		for _, p := range l.panes {
			if p.shown {
				l.painter.drawPane(dst, p, cameraOf(p))
			}
		}
	})
}
