package view

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/tools/windowtest"
	"github.com/orrery/orrery/render"
)

func TestLargeShipIsHungInSlicesAndAppearsWhole(t *testing.T) {
	const side = 120
	wall := strings.Repeat("#", side) + "\n"
	tiles := wall + strings.Repeat("#"+strings.Repeat(".", side-2)+"#\n"+wall, side/2)
	scene, st := newScene(t), emptyStage()
	ship := addThing(t, st, shipDef(1, tiles), st.World.Frames.Root(), frames.Pose{})
	pane, costume := scene.NewPane(anchor.New(st.World.Frames, anchor.Settings{})), scene.Hull(ship.Hull)
	step := func() {
		scene.Update(st, fadeIn/4)
		pane.Draw(wholeWindow(4))
	}
	calls := 1
	for ; !costume.Wear(ship.Frame); calls++ {
		if step(); pane.View.Stats().Stills > 0 {
			t.Fatalf("it shows after %d slices", calls)
		}
	}
	if calls < 3 {
		t.Errorf("it took only %d slices", calls)
	}
	for _, want := range []float32{0.25, 0.5, 0.75, 1, 1} {
		step()
		plates := pane.View.AppendTriangles(nil, layerPlates)
		if len(plates) < 6*strings.Count(tiles, "#") {
			t.Fatalf("%d vertices are too few for the plates", len(plates))
		}
		for _, v := range plates {
			if v.ColorA != want {
				t.Fatalf("a plate has opacity %v, want %v", v.ColorA, want)
			}
		}
	}
	if costume.Remove(); scene.scenery.Len() > 0 || len(scene.hulls) > 0 {
		t.Errorf("%d stills are left", scene.scenery.Len())
	}
}

func TestAnyGridMakesAPicture(t *testing.T) {
	const kinds = ` ...###oE^/\DSc*`
	scene, dice := newScene(t), art.Dice(2)
	for range 300 {
		tiles := []byte{'#'}
		for range 1 + dice.Pick(18) {
			for range dice.Pick(20) {
				tiles = append(tiles, kinds[dice.Pick(len(kinds))])
			}
			tiles = append(tiles, '\n')
		}
		if look := newHullLook(scene.art, game.NewHull(string(tiles))); len(look.stills) == 0 {
			t.Fatalf("no picture of\n%s", tiles)
		}
	}
}

// wearAsteroid hangs a lump of ground that spans several chunks about the origin.
func wearAsteroid(tb testing.TB, scene *Scene, frame *frames.Frame) (costumes []stage.Costume) {
	field, err := terrain.NewField(terrain.Planet{}, []terrain.Asteroid{{Centre: mgl64.Vec2{3, -5}, Radius: 90, Seed: 4}})
	if err != nil {
		tb.Fatal(err)
	}
	for _, key := range field.AppendChunks(nil, mgl64.Vec2{-200, -200}, mgl64.Vec2{200, 200}) {
		ground := terrain.Build(field.Generate(key))
		costume := scene.Ground(key, &ground)
		costume.Wear(frame)
		costumes = append(costumes, costume)
	}
	return costumes
}

func TestNewThingsFadeIn(t *testing.T) {
	scene, st := newScene(t), emptyStage()
	root := st.World.Frames.Root()
	costumes := wearAsteroid(t, scene, root)
	addThing(t, st, game.Def{ID: 1, Kind: game.KindProp, Prop: scenario.Crate, Size: 1}, root, frames.Pose{})
	addThing(t, st, game.Def{ID: 2, Kind: game.KindPawn}, root, frames.Pose{})
	pane := scene.NewPane(anchor.New(st.World.Frames, anchor.Settings{}))
	for _, want := range []float32{0.5, 1, 1} {
		st.Now += fadeIn / 2 * 1000 * time.Millisecond
		scene.Update(st, fadeIn/2)
		pane.Draw(wholeWindow(DefaultZoom))
		for _, layer := range []render.Layer{layerGround, layerProps, layerPawns} {
			if got := opacity(pane, layer); got != want {
				t.Errorf("at %v, layer %d has opacity %v, want %v", st.Now, layer, got, want)
			}
		}
	}
	for _, c := range costumes {
		c.Remove()
	}
	if scene.scenery.Len() > 0 || len(scene.grounds) > 0 {
		t.Errorf("%d stills are left", scene.scenery.Len())
	}
}

func TestGroundHasNoSeamsNearOrFar(t *testing.T) {
	scene, st := newScene(t), emptyStage()
	root := st.World.Frames.Root()
	scene.Update(st, 0)
	wearAsteroid(t, scene, root)
	scene.Update(st, fadeIn)
	pane := scene.NewPane(anchor.New(st.World.Frames, anchor.Settings{}))
	for i, zoom := range []float64{1.2, 1.9, 6.3, 41} {
		pane.View.Rig().SetContent(anchor.Anchor{Frame: root, Pose: poseAt(mgl64.Vec2{0.3, 0.1}, 0.4+float64(i))})
		pane.Draw(wholeWindow(zoom))
		window.Frame(t, func(screen *ebiten.Image) {
			screen.Clear()
			pane.View.Submit(screen)
			pixels := windowtest.Pixels(screen)
			for y := range windowtest.Height {
				for x := range windowtest.Width {
					// The surface is nowhere nearer than 48 m.
					if math.Hypot(float64(x-640), float64(y-360)) < 45*zoom && pixels.RGBAAt(x, y).A < 254 {
						t.Fatalf("at %v px/m there is a gap at (%d, %d)", zoom, x, y)
					}
				}
			}
		})
	}
}
