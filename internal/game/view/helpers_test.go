package view

import (
	"os"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/session"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/tools/windowtest"
	"github.com/orrery/orrery/render"
)

var window windowtest.Window

func TestMain(m *testing.M) { os.Exit(window.Main(m)) }

const drawnFrame = time.Second / 60

// play is a built-in scenario on virtual time, with one pane.
type play struct {
	*session.Session
	tb     testing.TB
	scene  *Scene
	camera Camera
	pane   *Pane
}

func newScene(tb testing.TB) *Scene {
	scene, err := New(render.NewAtlas())
	if err != nil {
		tb.Fatal(err)
	}
	return scene
}

// startPlay returns once everything has arrived and faded in.
func startPlay(tb testing.TB, name string) *play {
	world, err := scenario.Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	p := &play{tb: tb, scene: newScene(tb)}
	if p.Session, err = session.Start(tb.Context(), session.Options{Scenario: world, Virtual: true, Settings: settings.Default()}); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(p.Close)
	p.Client.Dresser, p.pane = p.scene, p.scene.NewPane(anchor.New(p.Client.World.Frames, anchor.Settings{}))
	p.run(120, client.Controls{})
	return p
}

func (p *play) run(drawnFrames int, controls client.Controls) {
	for range drawnFrames {
		p.Advance(drawnFrame)
		if p.Client.Frame(controls); p.Client.Err() != nil {
			p.tb.Fatal(p.Client.Err())
		}
		p.scene.Update(p.Client.Stage, drawnFrame.Seconds())
		p.camera.Update(p.Client.Stage, drawnFrame.Seconds())
	}
}

func (p *play) draw(zoom float64) {
	p.camera.SetZoom(zoom)
	p.camera.Update(p.Client.Stage, 0)
	p.pane.View.Rig().SetContent(p.camera.Anchor())
	p.pane.Draw(wholeWindow(zoom))
}

func wholeWindow(zoom float64) render.Camera {
	return render.Camera{Zoom: zoom, Viewport: render.Rect{W: windowtest.Width, H: windowtest.Height}}
}

func triangles(p *Pane) []ebiten.Vertex {
	all := p.backdrop.view.AppendTriangles(nil, 0)
	for layer := range LayerTop {
		all = p.View.AppendTriangles(all, layer)
	}
	return all
}

// opacity returns that of the most opaque vertex in a layer.
func opacity(p *Pane, layer render.Layer) (most float32) {
	for _, v := range p.View.AppendTriangles(nil, layer) {
		most = max(most, v.ColorA)
	}
	return most
}

func emptyStage() *stage.Stage { return stage.New(game.NewWorld(game.Options{Rate: 60, Client: true})) }

func addThing(tb testing.TB, st *stage.Stage, def game.Def, in *frames.Frame, pose frames.Pose) *stage.Thing {
	e, err := st.World.Spawn(def, game.Birth{In: in, State: frames.State{Pose: pose}})
	if err != nil {
		tb.Fatal(err)
	}
	t := &stage.Thing{Entity: e, Where: in, State: frames.State{Pose: pose}}
	st.Add(t)
	return t
}

func shipDef(id game.ID, tiles string) game.Def {
	return game.Def{ID: id, Kind: game.KindShip, Detail: &game.Detail{Tiles: tiles, Gravity: mgl64.Vec2{0, -9}}}
}
