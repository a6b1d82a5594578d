package lab

import (
	"testing"
)

// BenchmarkDraw times the lab's own work, without the game's pictures.
func BenchmarkDraw(b *testing.B) {
	p := start(b, load(b, "tour"), false)
	p.run(30)
	for b.Loop() {
		p.Client.World.Scene.Seconds += drawnFrame.Seconds()
		p.draw()
	}
}
