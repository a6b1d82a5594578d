//go:build ebitenginedebug

package app

import (
	"context"
	"image"
	"image/color"
	"log"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// TestMain is the window whose commands TestNothingComesBetweenTwoDrawsOnTheScreen reads. In each drawn
// frame it has a new picture in the world, and new glyphs in a label and in a panel. It goes through the
// full resolution, the low one, and a game that paints for itself.
func TestMain(*testing.M) {
	game, drawn := walkingGame(), 0
	game.Draw = func(d *display.Display, canvas *display.Canvas) {
		drawn++
		region, err := d.Atlas.Add(image.NewRGBA(image.Rect(0, 0, 90, 90))) // the atlas soon has to grow
		if err != nil {
			log.Fatal(err)
		}
		canvas.View.In(d.World.Frames.Root(), 0).Sprite(render.Sprite{Size: [2]float64{9, 9}, Region: region, Color: render.White()})
		canvas.Overlay.Text(render.Point{99, 99}, ui.Heading(float64(10+drawn)), "label")
		if drawn > 2*orderSpell {
			own := ebiten.NewImage(4, 4)
			canvas.Behind = append(canvas.Behind, display.Backdrop{Paint: func(dst *ebiten.Image) {
				dst.SubImage(image.Rect(0, 0, 50, 50)).(*ebiten.Image).Fill(color.White)
				own.Fill(color.White)
				dst.DrawImage(own, nil)
			}})
		}
	}
	game.HUD = func(_ *display.Display, h *display.HUD) {
		h.Kit.Text(render.Point{9, 9}, ui.Heading(float64(10+drawn)), "panel")
	}
	stage := Tool{Stepped: func(a *App) {
		a.resolution = resolution{low: drawn >= orderSpell && drawn < 2*orderSpell}
		if drawn == 3*orderSpell {
			a.Quit()
		}
	}}
	scenario, err := game.Rules.Scenario("")
	if err == nil {
		_, err = Run(context.Background(), Options{Game: game, Session: session.Options{Scenario: scenario, Settings: settings.Default()}, Tools: []Tool{stage}})
	}
	if err != nil {
		log.Fatal(err)
	}
}
