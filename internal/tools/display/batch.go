package display

import (
	"maps"
	"math"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/render"
)

// batch is the sprites of one square's entities, in a row. Reading them from the entities is mostly cache misses.
type batch struct {
	sprites []render.Sprite
	rest    []*world.Entity // that have none
	active  []*world.Entity // whose sprites are made in each drawn frame
	changes uint64
	zoom    float64
	settled bool // none was young enough to be fading in
	used    bool // since the canvas was last begun
}

type batchKey struct {
	square *world.Square
	layer  render.Layer
}

// Batch is play.Canvas.Batch.
func (c *Canvas) Batch(frame *frames.Frame, layer render.Layer, sprite func(*world.Entity) (render.Sprite, bool)) []*world.Entity {
	scene, zoom := &c.display.World.Scene, c.View.Camera().Zoom
	low, high := c.View.Visible(frame)
	c.loose = c.loose[:0]
	for _, square := range scene.Squares(frame, low, high) {
		b := c.batches[batchKey{square, layer}]
		if b == nil {
			b = &batch{}
			c.batches[batchKey{square, layer}] = b
		}
		if !b.settled || b.changes != square.Changes || math.Abs(zoom/b.zoom-1) > 0.05 {
			*b = batch{sprites: b.sprites[:0], rest: b.rest[:0], active: b.active[:0], changes: square.Changes, zoom: zoom, settled: true}
			b.fill(square, scene.Now, sprite)
		}
		b.used, c.loose = true, append(c.loose, b.rest...)
		still := len(b.sprites)
		for _, e := range b.active {
			if made, has := sprite(e); has {
				b.sprites = append(b.sprites, made)
			} else {
				c.loose = append(c.loose, e)
			}
		}
		c.View.In(frame, layer).Sprites(b.sprites)
		b.sprites = b.sprites[:still]
	}
	return c.loose
}

func (b *batch) fill(square *world.Square, now time.Duration, sprite func(*world.Entity) (render.Sprite, bool)) {
	for _, e := range square.Entities {
		if e.Replica.Active {
			b.active = append(b.active, e)
			continue
		}
		b.settled = b.settled && now-e.Replica.Arrived > time.Second
		if made, has := sprite(e); has {
			b.sprites = append(b.sprites, made)
		} else {
			b.rest = append(b.rest, e)
		}
	}
}

func (c *Canvas) forgetBatches() {
	maps.DeleteFunc(c.batches, func(_ batchKey, b *batch) bool {
		unused := !b.used
		b.used = false
		return unused
	})
}
