//go:build unported

package lab

import (
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/assets"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/render"
)

const drawnFrame = time.Second / 60

// play is a real client and its embedded server on a virtual clock, with a lab.
type play struct {
	*session.Session
	t      testing.TB
	lab    *Lab
	scene  *display.Display
	camera view.Camera
}

func start(t testing.TB, world *scenario.Scenario, autopilot bool) *play {
	t.Helper()
	tuning := settings.Default()
	tuning.Arrival.Budget = 10 * time.Second // or what is admitted would follow real time
	s, err := session.Start(t.Context(), session.Options{Scenario: world, Virtual: true, Settings: tuning, Autopilot: autopilot})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	atlas := render.NewAtlas()
	scene, err := view.New(atlas)
	if err != nil {
		t.Fatal(err)
	}
	s.Client.Dresser = scene
	p := &play{Session: s, t: t, scene: scene, camera: view.Camera{Centred: true}}
	// Which drawn frame admits what is up to the workers, so play starts at a fixed time after they are done.
	pilot := s.Client.Pilot
	s.Client.Pilot = nil
	for range 150 {
		p.advance(client.Controls{})
	}
	if s.Client.Pilot = pilot; s.Client.Loading() {
		t.Fatal("the world never loaded")
	}
	p.lab = New(Options{Client: s.Client, Scene: scene, Tuner: tuner{s.Client}, Time: &s.Clock})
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
	world, err := scenario.Load(name)
	if data, found := assets.PrecisionCase(name); found {
		world, err = scenario.Parse(name, data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func parse(t testing.TB, source string) *scenario.Scenario {
	t.Helper()
	world, err := scenario.Parse("test.toml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func (p *play) advance(controls client.Controls) {
	p.Advance(drawnFrame)
	if p.Client.Frame(controls); p.Client.Err() != nil {
		p.t.Fatal(p.Client.Err())
	}
}

func (p *play) draw() {
	p.scene.Update(p.Client.Stage, drawnFrame.Seconds())
	p.camera.Update(p.Client.Stage, drawnFrame.Seconds())
	p.lab.Draw(nil, Shot{Area: render.Rect{W: 1000, H: 700}, Content: p.camera.Anchor(), Zoom: p.camera.Zoom(), Seconds: drawnFrame.Seconds()})
}

func (p *play) run(drawnFrames int) {
	for range drawnFrames {
		p.advance(client.Controls{})
		p.draw()
	}
}

// verdicts returns the first word of each pane's.
func (p *play) verdicts() string {
	var words []string
	for _, pane := range p.lab.panes {
		verdict, _ := p.lab.verdict(pane)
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
