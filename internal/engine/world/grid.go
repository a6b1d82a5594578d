package world

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
)

// grid finds one frame's loose entities by the square that each is drawn in.
type grid struct {
	cells   map[Cell]*cell
	largest float64 // reach of any entity that has been here, m
	found   []*cell
}

type cell struct {
	grid     *grid
	key      Cell
	entities []*Entity
}

func gridCell(x, y float64) Cell { return (&Layer{Size: 64}).CellAt(mgl64.Vec2{x, y}) }

func (g *grid) put(e *Entity) {
	r := e.Replica
	point := r.State.Point()
	key := gridCell(point[0], point[1])
	if r.cell != nil && r.cell.grid == g && r.cell.key == key {
		return
	}
	r.leaveCell()
	c := g.cells[key]
	if c == nil {
		c = &cell{grid: g, key: key}
		g.cells[key] = c
	}
	r.cell, r.slot, c.entities = c, len(c.entities), append(c.entities, e)
	g.largest = max(g.largest, e.Reach)
}

func (r *Replica) leaveCell() {
	c := r.cell
	if c == nil {
		return
	}
	last := len(c.entities) - 1
	c.entities[r.slot] = c.entities[last]
	c.entities[r.slot].Replica.slot = r.slot
	c.entities[last], c.entities, r.cell = nil, c.entities[:last], nil
	if last == 0 {
		delete(c.grid.cells, c.key)
	}
}

func (g *grid) appendIn(dst []*Entity, low, high frames.Local) []*Entity {
	first, last := gridCell(low[0]-g.largest, low[1]-g.largest), gridCell(high[0]+g.largest, high[1]+g.largest)
	g.found = g.found[:0]
	if float64(last.X-first.X+1)*float64(last.Y-first.Y+1) <= float64(len(g.cells)) {
		for y := first.Y; y <= last.Y; y++ {
			for x := first.X; x <= last.X; x++ {
				if c := g.cells[Cell{x, y}]; c != nil {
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
		// The same order every drawn frame, or what overlaps would flicker.
		slices.SortFunc(g.found, func(a, b *cell) int { return cmp.Or(cmp.Compare(a.key.Y, b.key.Y), cmp.Compare(a.key.X, b.key.X)) })
	}
	for _, c := range g.found {
		dst = append(dst, c.entities...)
	}
	return dst
}
