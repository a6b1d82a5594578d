//go:build !js

package play_test

import (
	"fmt"
	"os"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
)

// files would be an embed.FS in a game, so that a browser has them too.
var files = os.DirFS("../examples/cellar")

func ExampleArt_Aseprite() {
	game := play.Game[Controls]{Rules: rules}
	var hero map[string]play.Animation
	game.Load = func(atlas *render.Atlas) (err error) {
		hero, err = play.NewArt(atlas, files).Aseprite("art/hero.json", "idle", "walk")
		return err
	}
	game.Draw = func(c *play.Client, canvas *play.Canvas) {
		for walker := range walkers.All(c.World()) {
			pen, pose := canvas.Pen(walker, 1)
			picture := hero["walk"].At(c.Seconds())
			pen.Sprite(render.Sprite{Pose: pose, Size: mgl64.Vec2{1, 1}, Region: picture, Color: render.White()})
		}
	}
	run(game)
	fmt.Printf("%d frames in %.2f s\n", len(hero["walk"].Frames), hero["walk"].Seconds())
	// Output: 4 frames in 0.44 s
}

func ExampleArt_Grid() {
	art := play.NewArt(render.NewAtlas(), files)
	pictures, err := art.Grid("art/items.png", 16, 16)
	if err != nil {
		fmt.Println(err)
		return
	}
	once := play.NewAnimation(0.25, pictures...)
	once.Plays = 1
	fmt.Println(once.At(0.3) == pictures[1], once.At(60) == pictures[3])
	// Output: true true
}

func ExampleHUD_Dialog() {
	game := play.Game[Controls]{Rules: rules}
	var pictures []render.Region
	game.Load = func(atlas *render.Atlas) (err error) {
		pictures, err = play.NewArt(atlas, files).Grid("art/items.png", 16, 16)
		return err
	}
	open, name := true, play.Field{Hint: "Your ship's name", Limit: 24}
	cargo, port, price := 0, 0, 50.0
	game.HUD = func(_ *play.Client, hud *play.HUD) {
		if !open {
			return
		}
		done := false
		open = hud.Dialog("Harbour", 360, func(panel *play.Panel) {
			panel.Field(&name)
			panel.Icons(&cargo, play.Icon{Picture: pictures[1], Name: "Gems", Badge: "3"}, play.Icon{Picture: pictures[2], Name: "Apples"})
			panel.List(&port, 4, "North Quay", "Salt Island", "The Narrows")
			panel.Slider("Price", &price, 10, 100, 5)
			done = panel.Button("Set sail")
		}) && !done
	}
	run(game)
	fmt.Println("nobody has closed it:", open)
	// Output: nobody has closed it: true
}
