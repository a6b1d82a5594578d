package ecs_test

import (
	"testing"

	"github.com/orrery/orrery/systems/ecs"
)

type vector struct{ x, y float64 }

func populate(n int) (w *ecs.World, position, velocity *ecs.Component[vector]) {
	w = ecs.NewWorld()
	position, velocity = ecs.Register[vector](w, "test:position"), ecs.Register[vector](w, "test:velocity")
	for range n {
		id := w.Create()
		position.Set(id, vector{})
		velocity.Set(id, vector{1, 2})
	}
	w.Flush()
	return w, position, velocity
}

func advance(positions, velocities []vector) {
	for i := range positions {
		positions[i].x += velocities[i].x
		positions[i].y += velocities[i].y
	}
}

func BenchmarkQuery(b *testing.B) {
	const n = 100_000
	b.Run("ecs", func(b *testing.B) {
		_, position, velocity := populate(n)
		b.ReportAllocs()
		for b.Loop() {
			advanceAll(position, velocity)
		}
	})
	b.Run("slice", func(b *testing.B) {
		positions, velocities := make([]vector, n), make([]vector, n)
		for i := range velocities {
			velocities[i] = vector{1, 2}
		}
		b.ReportAllocs()
		for b.Loop() {
			advance(positions, velocities)
		}
	})
}

func advanceAll(position, velocity *ecs.Component[vector]) {
	for chunk := range ecs.Query2(position, velocity) {
		advance(chunk.A, chunk.B)
	}
}

// BenchmarkChurn removes 256 scattered entities of 200,000, and creates 256.
func BenchmarkChurn(b *testing.B) {
	w, position, velocity := populate(200_000)
	var ids []ecs.ID
	for chunk := range ecs.Query1(position) {
		ids = append(ids, chunk.IDs...)
	}
	b.ReportAllocs()
	for at := 0; b.Loop(); w.Flush() {
		for range 256 {
			at = (at + 7919) % len(ids)
			w.Destroy(ids[at])
			ids[at] = w.Create()
			position.Set(ids[at], vector{})
			velocity.Set(ids[at], vector{})
		}
	}
}
