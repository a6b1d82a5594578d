package lab

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/assets"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

const drawnFrame = time.Second / 60

// play is a real client and its embedded server on a virtual clock, with a lab.
type play struct {
	*session.Session
	t       testing.TB
	lab     *Lab
	display *display.Display
	frame   time.Duration // how long the next drawn frame lasts
}

func face(w *world.World) *sim.World { return (*sim.World)(opaque.Hide(w)) }

// bare is the built-in game without its pictures, which the lab does not measure.
func bare() *display.Game {
	return &display.Game{
		Rules: opaque.Open((*opaque.Of[world.Game])(rules.Game)), Root: "Space", Zoom: 40,
		Tripod: func(d *display.Display) (display.Camera, bool) {
			script := rules.Brief.Get(face(d.World)).Camera
			if script == nil {
				return display.Camera{}, false
			}
			at := anchor.Anchor{Frame: d.World.FrameNamed(script.Frame), Pose: rules.Script{Motion: script.Motion}.At(d.World.Scene.Seconds).Pose}
			return display.Camera{Anchor: at, Zoom: script.Zoom}, true
		},
	}
}

func sessionOf(source *scenario.Scenario) session.Options {
	start := &world.Scenario{Populate: func(w *world.World) error { return rules.Scenario(source).Populate(face(w)) }}
	return session.Options{Game: bare().Rules, Scenario: start, Virtual: true, Repeatable: true, Settings: settings.Default()}
}

func start(t testing.TB, source *scenario.Scenario, piloted bool, edits ...func(*session.Options)) *play {
	t.Helper()
	options := sessionOf(source)
	for _, edit := range edits {
		edit(&options)
	}
	s, err := session.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	p := &play{Session: s, t: t, frame: drawnFrame}
	p.display, _ = display.New(bare(), ui.NewKit(&ui.Input{})) // it has nothing to load or start
	_ = p.display.Show(s.Client.World)
	// Which drawn frame admits what is up to the workers, so play starts at a fixed time after they are done.
	for range 150 {
		p.advance(rules.Input{})
	}
	if s.Client.Loading() {
		t.Fatal("the world never loaded")
	}
	if pilot := new(autopilot.Autopilot); piloted {
		s.Client.Pilot = func() reflect.Value {
			input, _, _ := pilot.Tick(face(s.Client.World), autopilot.Sight{})
			return reflect.ValueOf(&input)
		}
	}
	p.lab = New(Options{Client: s.Client, Display: p.display, Tuner: tuner{s.Client}, Time: &s.Clock, Link: s.Link, FPS: new(0.0)})
	p.lab.chooseView(modes)
	return p
}

type tuner struct{ *client.Client }

func (t tuner) Set(assignment string) error {
	next := t.Settings()
	err := next.Set(assignment)
	t.SetSettings(next)
	return err
}

func load(t testing.TB, name string) *scenario.Scenario {
	t.Helper()
	source, err := scenario.Load(name)
	if data, found := assets.PrecisionCase(name); found {
		source, err = scenario.Parse(name, data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func parse(t testing.TB, text string) *scenario.Scenario {
	t.Helper()
	source, err := scenario.Parse("test.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func (p *play) advance(controls rules.Input) {
	p.Advance(p.frame)
	if p.Client.Frame(reflect.ValueOf(&controls)); p.Client.Err() != nil {
		p.t.Fatal(p.Client.Err())
	}
}

func (p *play) draw() {
	p.display.Elapsed = p.frame.Seconds()
	p.display.Update()
	screen := render.Rect{W: 1000, H: 700}
	p.lab.Draw(nil, Shot{Screen: screen, Area: screen, Content: p.display.Camera.Anchor, Zoom: p.display.Camera.Zoom, Seconds: p.frame.Seconds()})
}

func (p *play) run(drawnFrames int) {
	for range drawnFrames {
		p.advance(rules.Input{})
		p.draw()
	}
}

// verdicts returns the first word of each pane's.
func (p *play) verdicts() string {
	var words []string
	for _, pane := range p.lab.panes {
		verdict, _ := p.lab.survey.badge(pane)
		words = append(words, strings.Fields(verdict)[0])
	}
	return strings.Join(words, " ")
}

// drift is a scenario in which all stands directly in the root.
const drift = `
[[spawn]]
position = [3, 2]

[[prop]]
position = [5, 2]
velocity = [0.1, 0]

[[prop]]
position = [1, 4]
asleep = true
`
