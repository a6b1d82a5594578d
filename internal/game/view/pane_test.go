package view

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/internal/tools/windowtest"
)

func TestEveryZoomDrawsFewFiniteTrianglesInEveryMode(t *testing.T) {
	p := startPlay(t, "tour")
	for _, mode := range []anchor.Mode{anchor.Shifted, anchor.Origin, anchor.Float64, anchor.Float32} {
		p.pane.View.Rig().Settings.Mode = mode
		for zoom := float64(MinZoom); zoom <= MaxZoom; zoom *= 1.7 {
			p.draw(zoom)
			p.pane.Submit(nil)
			vertices := triangles(p.pane)
			if n := len(vertices) / 3; n < 100 || n > 120_000 {
				t.Errorf("%v at %g px/m: %d triangles", mode, zoom, n)
			}
			for _, v := range vertices {
				if !fmath.Finite(float64(v.DstX), float64(v.DstY), float64(v.ColorR), float64(v.ColorA)) {
					t.Fatalf("%v at %g px/m: vertex %+v", mode, zoom, v)
				}
			}
		}
	}
}

func TestPanesDoNotAffectEachOther(t *testing.T) {
	p := startPlay(t, "tour")
	p.run(1, client.Controls{Jump: true})
	p.run(10, client.Controls{X: 1, Y: 1})
	p.draw(DefaultZoom)
	first := triangles(p.pane)
	if opacity(p.pane, layerDust) == 0 {
		t.Error("the jump raised no dust")
	}
	other := p.scene.NewPane(anchor.New(p.Client.World.Frames, anchor.Settings{Mode: anchor.Float32}))
	other.View.Rig().SetContent(p.camera.Anchor())
	other.Draw(wholeWindow(3))
	if p.draw(DefaultZoom); !slices.Equal(first, triangles(p.pane)) {
		t.Error("the same drawn frame came out differently")
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	p := startPlay(t, "tour")
	for _, zoom := range []float64{MaxZoom, DefaultZoom, 2, 1e-3, 1e-9} {
		if allocations := testing.AllocsPerRun(5, func() {
			p.scene.Update(p.Client.Stage, 0)
			p.draw(zoom)
			p.pane.Submit(nil)
		}); allocations > 0 {
			t.Errorf("at %g px/m: %v allocations", zoom, allocations)
		}
	}
}

// A ship at rest on a turning planet a light-year out stands still on the screen, unless the mode is too crude for that.
func TestPictureShakesOnlyInCruderModes(t *testing.T) {
	p := startPlay(t, "tour")
	shake := func(mode anchor.Mode) (most float64) {
		p.pane.View.Rig().Settings.Mode = mode
		p.draw(DefaultZoom)
		first := p.pane.View.AppendTriangles(nil, layerPlates)[0]
		for range 60 {
			p.run(1, client.Controls{})
			p.draw(DefaultZoom)
			now := p.pane.View.AppendTriangles(nil, layerPlates)[0]
			most = max(most, math.Hypot(float64(now.DstX-first.DstX), float64(now.DstY-first.DstY)))
		}
		return most
	}
	if shifted, crude := shake(anchor.Shifted), shake(anchor.Float64); shifted > 0.01 || crude < 10 {
		t.Errorf("the ship shook by %v px, and by %v px in float64", shifted, crude)
	}
}

// The backdrop leaves out what nearer ground is going to cover. Nothing may show through.
func TestNoPixelIsLeftUnpainted(t *testing.T) {
	p := startPlay(t, "tour")
	planet := p.Client.Stage.Pawn.Where
	ground := p.Client.World.Owner(planet).Planet()
	dice := art.Dice(1)
	for i := range 40 {
		bearing, altitude, zoom := dice.Between(0, 2*math.Pi), math.Pow(10, dice.Between(0, 4.7)), math.Pow(10, dice.Between(-2.3, 2))
		if i%4 == 0 { // among the chunks
			bearing, altitude, zoom = math.Pi/2+dice.Between(-5e-4, 5e-4), dice.Between(0, 5), dice.Between(5, 80)
		}
		eye := poseAt(fmath.Rotate(mgl64.Vec2{ground.Height(bearing, 0) + altitude, 0}, bearing), dice.Between(0, 2*math.Pi))
		p.pane.View.Rig().SetContent(anchor.Anchor{Frame: planet, Pose: eye})
		p.pane.Draw(wholeWindow(zoom))
		window.Frame(t, func(screen *ebiten.Image) {
			screen.Clear()
			p.pane.Submit(screen)
			pixels, holes := windowtest.Pixels(screen).Pix, 0
			for alpha := 3; alpha < len(pixels); alpha += 4 {
				if pixels[alpha] < 250 {
					holes++
				}
			}
			if holes > 0 {
				t.Errorf("%d pixels show through at bearing %v, %v m up and %v px/m", holes, bearing, altitude, zoom)
			}
		})
	}
}

func TestScaleIsARoundLength(t *testing.T) {
	for _, c := range []struct {
		most, count float64
		unit        string
	}{{1.5e-4, 100, "µm"}, {0.03, 2, "cm"}, {75, 50, "m"}, {1e3, 1, "km"}, {4e11, 2, "AU"}} {
		if metres, unit, name := roundLength(c.most); name != c.unit || math.Abs(metres/unit/c.count-1) > 1e-9 {
			t.Errorf("within %v m: %v %s, want %v %s", c.most, metres/unit, name, c.count, c.unit)
		}
	}
}
