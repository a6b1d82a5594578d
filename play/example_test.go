//go:build !js

package play_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"log"
	"math"
	"os"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sound"
	"github.com/orrery/orrery/sound/synth"
)

func Example() {
	game := play.Game[Controls]{Rules: rules, Title: "Raft", Root: "Lake", Background: render.RGB(0x14638c)}
	game.Start = func(*play.Client) error {
		fmt.Println("a new world")
		return nil
	}
	run(game) // a program calls play.Main(game)
	// Output: a new world
}

func ExampleAction() {
	game := play.Game[Controls]{Rules: rules}
	game.Actions = append(play.Directions("Walk"),
		play.Action{Name: "ring", Help: "Ring the bell", Keys: []ebiten.Key{ebiten.KeySpace}, Pad: play.PadA},
	)
	game.Controls = func(c *play.Client) Controls {
		return Controls{
			Move: mgl64.Vec2{c.Axis("left", "right"), c.Axis("down", "up")},
			Ring: sim.Press(c.Pressed("ring")),
		}
	}
	err := play.Run(context.Background(), game, "--headless", "--seconds=1", "--set=keys.ring=R")
	fmt.Println(err)
	// Output: <nil>
}

func ExampleClient_Aim() {
	game := play.Game[Controls]{Rules: rules}
	game.Actions = []play.Action{{Name: "go", Help: "Walk to the pointer", Pad: play.PadRT, Click: true}}
	game.Controls = func(c *play.Client) Controls {
		me, root := c.Focus(), c.World().Root()
		if me == nil {
			return Controls{}
		}
		target := frames.Pose{Position: c.Aim(root, 3)}
		if !c.Held("go") {
			return Controls{}
		}
		in, state := me.Drawn()
		return Controls{Move: target.From(frames.ConvertShown(state.Pose, in, root))}
	}
	fmt.Println(play.Run(context.Background(), game, "--headless", "--seconds=1"))
	// Output: <nil>
}

func ExampleCanvas() {
	game := play.Game[Controls]{Rules: rules}
	const layerRafts, layerWalkers render.Layer = 0, 1
	var drawnIn string
	game.Draw = func(c *play.Client, canvas *play.Canvas) {
		for raft := range rafts.All(c.World()) {
			// This pen draws in the raft's own frame, so the planks turn with it.
			pen := canvas.View().In(raft.Frame(), layerRafts)
			pen.Disc(frames.Pose{}, *rafts.Data(raft), render.RGB(0xb5763a))
			pen.Line(frames.Pose{}, 2, render.RGB(0x553318), mgl64.Vec2{-5, 0}, mgl64.Vec2{5, 0})
		}
		for walker := range walkers.All(c.World()) {
			pen, pose := canvas.Pen(walker, layerWalkers)
			pen.Disc(pose, 0.5, render.White())

			in, _ := walker.Drawn()
			canvas.Label(canvas.View().ToScreen(in, pose), 24, walker.Name(), render.White())
			drawnIn = in.Name()
		}
	}
	run(game)
	fmt.Println("the walker is drawn in:", drawnIn)
	// Output: the walker is drawn in: Raft
}

func ExampleCanvas_Batch() {
	game := play.Game[Controls]{Rules: rules}
	var cratePicture render.Region
	game.Load = func(atlas *render.Atlas) (err error) {
		picture := image.NewRGBA(image.Rect(0, 0, 16, 16)) // or png.Decode of an embedded file
		draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{200, 150, 80, 255}), image.Point{}, draw.Src)
		cratePicture, err = atlas.Add(picture)
		return err
	}
	crateSprite := func(e *sim.Entity) (render.Sprite, bool) {
		_, state := e.Drawn()
		sprite := render.Sprite{Pose: state.Pose, Size: mgl64.Vec2{1, 1}, Region: cratePicture, Color: render.White()}
		return sprite, crates.Data(e) != nil
	}
	var inView, others int
	game.Draw = func(c *play.Client, canvas *play.Canvas) {
		others = len(canvas.Batch(c.World().Root(), 1, crateSprite)) // those are left for you to draw
		inView = len(canvas.Loose(c.World().Root()))
	}
	run(game)
	fmt.Println(inView, "bodies are in view, and", others, "have no sprite")
	// Output: 3 bodies are in view, and 0 have no sprite
}

// planking is a raft's deck, as a mesh that is built once.
type planking struct {
	mesh    *render.Mesh
	scenery *render.Scenery
	still   render.StillID
}

func (p *planking) Attach(frame *frames.Frame) (done bool) {
	p.still = p.scenery.Add(render.Still{Frame: frame, Mesh: p.mesh, FadeIn: 0.5})
	return true
}

func (p *planking) Remove() { p.scenery.Remove(p.still) }

func ExampleBake() {
	game := play.Game[Controls]{Rules: rules}
	var scenery *render.Scenery
	game.Start = func(c *play.Client) error {
		scenery = c.Scenery()
		play.Bake(c, rafts, func(radius *float64) play.Picture { // this runs on a worker
			deck := &planking{mesh: &render.Mesh{}, scenery: scenery}
			for y := 0.25 - *radius; y < *radius; y += 0.5 {
				length := 2 * math.Sqrt(*radius**radius-y*y)
				pose := frames.Pose{Position: frames.Local{0, y}}
				deck.mesh.AddSprite(render.Sprite{Pose: pose, Size: mgl64.Vec2{length, 0.45}, Color: render.RGB(0xb5763a)})
			}
			return deck
		})
		return nil
	}
	game.Update = func(c *play.Client) {
		if c.Focus() != nil && c.Age(c.Focus()) < c.Elapsed() {
			fmt.Println("meshes when the walker arrives:", scenery.Len())
		}
	}
	run(game)
	// Output: meshes when the walker arrives: 1
}

func ExampleClient_Delta() {
	game := play.Game[Controls]{Rules: rules}
	var glow float64 // from 0 to 1
	game.Start = func(*play.Client) error {
		glow = 0
		return nil
	}
	game.Update = func(c *play.Client) {
		glow *= math.Exp(-3 * c.Delta()) // the same at any frame rate
		for firing := range rung.Shown(c.World()) {
			if firing.New {
				glow = 1
				fmt.Println("ring", firing.Value)
			}
		}
	}
	game.Draw = func(c *play.Client, canvas *play.Canvas) {
		for firing := range rung.Shown(c.World()) { // a ripple needs no state: its age says how far it has spread
			canvas.View().In(firing.In, 2).Circle(firing.Pose, 4*firing.Age, 2, render.White().Fade(1-firing.Age/3))
		}
		if me := c.Focus(); me != nil {
			pen, pose := canvas.Pen(me, 2)
			pen.Disc(pose, 0.5, render.White().Mix(render.RGB(0xffd166), glow))
		}
	}
	run(game)
	// Output:
	// ring 1
	// ring 2
}

func ExampleCamera() {
	game := play.Game[Controls]{Rules: rules, Zoom: 30}
	game.Camera = func(c *play.Client, camera *play.Camera) {
		if me := c.Focus(); me != nil && me.In() != c.World().Root() {
			// Aboard, turn with the raft, look at its middle, and come closer.
			in, _ := me.Drawn()
			camera.Anchor = anchor.Anchor{Frame: in}
			camera.Zoom *= 2
		}
	}
	var last play.Camera
	game.Update = func(c *play.Client) { last = c.Camera() }
	run(game)
	fmt.Println(last.Anchor.Frame.Name(), "at", last.Zoom, "px/m")
	// Output: Raft at 60 px/m
}

func ExampleHUD() {
	game := play.Game[Controls]{Rules: rules}
	game.Actions = []play.Action{{Name: "ring", Keys: []ebiten.Key{ebiten.KeySpace}}}
	var shown int
	game.HUD = func(c *play.Client, hud *play.HUD) {
		me := c.Focus()
		if me == nil {
			return
		}
		shown, _ = rings.Drawn(me)
		hud.Hint("Ring three times", "{ring} rings the bell")
		hud.Status(strconv.Itoa(shown) + " rings")
		hud.Panel(play.Right, 180, func(panel *play.Panel) {
			panel.Title("The bell")
			panel.Pair("Rung", strconv.Itoa(shown))
			panel.Gauge(float64(shown)/3, render.RGB(0xffd166))
		})

		in, state := me.Drawn()
		hud.Prompt(in, frames.Local{0, 1.5}, "ring", "Ring")
		bank := frames.Pose{Position: frames.Local{8, 0}}
		distance := bank.From(frames.ConvertShown(state.Pose, in, c.World().Root())).Len()
		hud.Mark(play.Mark{Name: "Crates", In: c.World().Root(), At: bank.Point(), Distance: distance, Goal: true})
	}
	run(game)
	fmt.Println("the panel shows", shown)
	// Output: the panel shows 2
}

func ExamplePanel() {
	game := play.Game[Controls]{Rules: rules, Actions: play.Directions("Walk")}
	game.Help = func(_ *play.Client, panel *play.Panel) {
		panel.Keys("Walk", "up", "left", "down", "right")
		panel.Text("The raft turns under your feet.")
	}
	ripples := true
	game.Menu = func(c *play.Client, panel *play.Panel) {
		if panel.Toggle("Show ripples", ripples) {
			ripples = !ripples
		}
		if panel.Button("Look at the whole lake") {
			c.ZoomTo(5)
			c.Notify("The wheel zooms back in.")
		}
	}
	run(game)
	fmt.Println("ripples until the player opens the menu:", ripples)
	// Output: ripples until the player opens the menu: true
}

func ExamplePlayEffect() {
	bell, err := sound.Load(os.DirFS("testdata"), "bell.ogg") // a game uses an embed.FS, which a browser has too
	if err != nil {
		log.Fatal(err)
	}
	game := play.Game[Controls]{Rules: rules}
	game.Update = func(c *play.Client) {
		play.PlayEffect(c, rung, func(count int) sound.Sound {
			fmt.Println("heard ring", count)
			return bell.Pitch(1 + 0.1*float64(count)).Range(80)
		})
	}
	run(game)
	// Output:
	// heard ring 1
	// heard ring 2
}

func ExampleClient_LoopOn() {
	water := synth.Noise(1).LowPass(600).Tremolo(0.5, 0.5).Loop(2).Volume(0.2)
	scrape := synth.Noise(2).BandPass(900, 2).Loop(1).Volume(0.5).Range(30)

	game := play.Game[Controls]{Rules: rules}
	game.Update = func(c *play.Client) {
		c.Loop(water)
		c.Muffle(0.5) // what is on the bank is dull to those on the raft
		for crate := range crates.All(c.World()) {
			_, state := crate.Drawn()
			pace := min(state.Velocity.Len()/4, 1)
			c.LoopOn(crate, scrape.Volume(pace).Pitch(0.8+0.4*pace))
		}
	}
	run(game)
	fmt.Println(scrape.Seconds(), "s, and at twice the pitch", scrape.Pitch(2).Seconds())
	// Output: 1 s, and at twice the pitch 0.5
}

func ExampleRun() {
	game := play.Game[Controls]{Rules: rules}
	game.Autopilot = func(c *play.Client) (input Controls, done bool, err error) {
		if c.Focus().In() == c.World().Root() {
			return Controls{}, true, nil
		}
		if c.Seconds() > 10 {
			return Controls{}, true, fmt.Errorf("the walker is still in %s", c.Focus().In().Name())
		}
		return Controls{Move: mgl64.Vec2{-1, 0}}, false, nil
	}
	err := play.Run(context.Background(), game, "--headless", "--autopilot", "--seed=1", "--link=rtt=200ms,loss=5%")
	fmt.Println("walked ashore:", err == nil)
	// Output: walked ashore: true
}
