//go:build unported

package lab

import (
	"testing"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/render"
)

// BenchmarkDraw times the filling of the vertices, for the game's own picture and for the lab's.
func BenchmarkDraw(b *testing.B) {
	p := start(b, load(b, "tour"), false)
	p.run(30)
	b.Run("game", func(b *testing.B) {
		rig := anchor.New(p.Client.World.Frames, anchor.Settings{})
		rig.SetContent(p.camera.Anchor())
		pane := p.scene.NewPane(rig)
		for b.Loop() {
			pane.Draw(render.Camera{Zoom: p.camera.Zoom(), Viewport: render.Rect{W: 1000, H: 700}})
			pane.Submit(nil)
		}
	})
	b.Run("lab", func(b *testing.B) {
		for b.Loop() {
			p.Client.World.Scene.Seconds += drawnFrame.Seconds()
			p.draw()
		}
	})
}
