package stage

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/terrain"
)

// grid finds one frame's props by the chunk that holds each.
type grid struct {
	cells   map[terrain.Key]*cell
	largest float64 // reach of any prop that has been here, m
	found   []*cell
}

type cell struct {
	grid   *grid
	key    terrain.Key
	things []*Thing
}

func (g *grid) put(t *Thing) {
	key := terrain.KeyAt(mgl64.Vec2(t.State.Point()))
	if t.cell != nil && t.cell.grid == g && t.cell.key == key {
		return
	}
	t.leaveCell()
	c := g.cells[key]
	if c == nil {
		c = &cell{grid: g, key: key}
		g.cells[key] = c
	}
	t.cell, t.slot, c.things = c, len(c.things), append(c.things, t)
	g.largest = max(g.largest, t.Reach())
}

func (t *Thing) leaveCell() {
	c := t.cell
	if c == nil {
		return
	}
	last := len(c.things) - 1
	c.things[t.slot] = c.things[last]
	c.things[t.slot].slot = t.slot
	c.things[last], c.things, t.cell = nil, c.things[:last], nil
	if last == 0 {
		delete(c.grid.cells, c.key)
	}
}

func (g *grid) appendIn(dst []*Thing, low, high frames.Local) []*Thing {
	const farthest = 1e18 // m; keeps the keys of a huge box within int64
	first := terrain.KeyAt(mgl64.Vec2{max(low[0]-g.largest, -farthest), max(low[1]-g.largest, -farthest)})
	last := terrain.KeyAt(mgl64.Vec2{min(high[0]+g.largest, farthest), min(high[1]+g.largest, farthest)})
	g.found = g.found[:0]
	if float64(last.X-first.X+1)*float64(last.Y-first.Y+1) <= float64(len(g.cells)) {
		for y := first.Y; y <= last.Y; y++ {
			for x := first.X; x <= last.X; x++ {
				if c := g.cells[terrain.Key{X: x, Y: y}]; c != nil {
					g.found = append(g.found, c)
				}
			}
		}
	} else {
		for key, c := range g.cells {
			if first.X <= key.X && key.X <= last.X && first.Y <= key.Y && key.Y <= last.Y {
				g.found = append(g.found, c)
			}
		}
		// The same order every drawn frame, or overlapping props would flicker.
		slices.SortFunc(g.found, func(a, b *cell) int { return cmp.Or(cmp.Compare(a.key.Y, b.key.Y), cmp.Compare(a.key.X, b.key.X)) })
	}
	for _, c := range g.found {
		dst = append(dst, c.things...)
	}
	return dst
}
