// Topdown is a small game made with frames, anchor and render alone: gather the
// coins on a turning carousel, a light-year from the world's origin.
package main

import (
	"fmt"
	"image/color"
	"log"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

const radius = 5 // m, of the carousel

type game struct {
	park, carousel *frames.Frame
	player         anchor.Anchor
	coins          []frames.Pose
	scenery        render.Scenery
	view           *render.View
	overlay        *render.Overlay
	camera         render.Camera
	seconds        float64
}

func main() {
	world, atlas := frames.NewWorld(frames.Options{Renders: true}), render.NewAtlas()
	g := &game{camera: render.Camera{Zoom: 48}}
	g.view, g.overlay = render.NewView(atlas, anchor.New(world, anchor.Settings{})), render.NewOverlay(atlas)
	var err error
	g.park, err = world.Root().NewFrame(frames.FrameDef{Pose: frames.Pose{Position: frames.Local{9.46e15, 0}}})
	if err != nil {
		log.Fatal(err)
	}
	g.carousel, err = g.park.NewFrame(frames.FrameDef{Script: frames.State{Spin: 0.5}.After})
	if err != nil {
		log.Fatal(err)
	}
	lawn := &render.Mesh{}
	lawn.AddSprite(render.Sprite{Size: mgl64.Vec2{2, 2}, Color: render.RGB(0x1f4633)})
	for i := range 100 * 100 {
		at := frames.Local{float64(i%100*4 + i/100%2*2 - 199), float64(i/100*2 - 99)} // every other square
		g.scenery.Add(render.Still{Frame: g.park, Mesh: lawn, Pose: frames.Pose{Position: at}})
	}
	for i := range 12 {
		at := frames.Pose{Angle: float64(i) * math.Pi / 6}.Compose(frames.Pose{Position: frames.Local{float64(2 + i%2*2), 0}})
		g.coins = append(g.coins, at)
	}
	g.player = anchor.Anchor{Frame: g.park, Pose: frames.Pose{Position: frames.Local{-7, 0}}}
	ebiten.SetWindowTitle("Carousel")
	ebiten.SetWindowSize(1280, 720)
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
}

func (g *game) Update() error {
	g.seconds += 1.0 / 60
	g.park.World().Step(g.seconds, 1.0/60)
	for key, step := range map[ebiten.Key]frames.Local{ebiten.KeyW: {0, 0.1}, ebiten.KeyA: {-0.1, 0}, ebiten.KeyS: {0, -0.1}, ebiten.KeyD: {0.1, 0}} {
		if ebiten.IsKeyPressed(key) {
			g.player.Pose = g.player.Pose.Compose(frames.Pose{Position: step})
		}
	}
	underfoot := g.park
	if mgl64.Vec2(g.player.Pose.Point()).Len() < radius { // both frames have their origin at the hub
		underfoot = g.carousel
	}
	g.player = anchor.Anchor{Frame: underfoot, Pose: frames.ConvertShown(g.player.Pose, g.player.Frame, underfoot)}
	g.coins = slices.DeleteFunc(g.coins, func(at frames.Pose) bool {
		return underfoot == g.carousel && at.From(g.player.Pose).Len() < 0.6
	})
	_, wheel := ebiten.Wheel()
	g.camera.Zoom = min(max(g.camera.Zoom*math.Pow(1.2, wheel), 1), 1e6)
	return nil
}

func (g *game) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{26, 60, 45, 255})
	g.view.Rig().SetContent(g.player)
	g.view.Begin(g.camera)
	g.view.Scenery(&g.scenery)
	deck := g.view.In(g.carousel, 1)
	deck.Ring(frames.Pose{}, render.Ring{Stops: []render.Stop{{Color: render.RGB(0xa8506a)}, {Radius: radius, Color: render.RGB(0x5a2a44)}}})
	deck.Circle(frames.Pose{}, radius, 4, render.RGB(0xf0e0c0))
	for _, at := range g.coins {
		deck.Disc(at, 0.22, render.RGB(0xffd166))
	}
	g.view.In(g.player.Frame, 2).Disc(g.player.Pose, 0.4, render.RGB(0x9ad8ff))
	g.view.Submit(screen)
	g.overlay.Begin(g.camera.Viewport, g.camera.Scale)
	g.overlay.Text(render.Point{16, 12}, render.TextStyle{Size: 18, Color: render.White()}, fmt.Sprintf("Coins left: %d\nWASD walks, and the wheel zooms", len(g.coins)))
	g.overlay.Submit(screen)
}

func (g *game) Layout(width, height int) (int, int) { return width, height } // LayoutF is used instead

func (g *game) LayoutF(width, height float64) (float64, float64) {
	g.camera.Viewport, g.camera.Scale = render.Rect{W: width, H: height}, ebiten.Monitor().DeviceScaleFactor()
	return width * g.camera.Scale, height * g.camera.Scale
}
