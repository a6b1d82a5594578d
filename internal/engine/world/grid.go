package world

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
)

// grid finds one frame's loose entities by the square that each is drawn in.
type grid struct {
	cells   map[Cell]*Square
	largest float64 // reach of any entity that has been here, m
	found   []*Square
}

// Square is the loose entities that are drawn in one square of a frame.
type Square struct {
	grid     *grid
	key      Cell
	Entities []*Entity
	Changes  uint64 // rises whenever one of them comes, goes or changes, unless it is active and stays so
}

func gridCell(x, y float64) Cell { return (&Layer{Size: 64}).CellAt(mgl64.Vec2{x, y}) }

func (g *grid) put(e *Entity) {
	r := e.Replica
	point := r.State.Point()
	key := gridCell(point[0], point[1])
	goesOn := r.Active && r.filedActive
	r.filedActive = r.Active
	if r.cell != nil && r.cell.grid == g && r.cell.key == key {
		if !goesOn {
			r.cell.Changes++
		}
		return
	}
	r.leaveCell()
	c := g.cells[key]
	if c == nil {
		c = &Square{grid: g, key: key}
		g.cells[key] = c
	}
	r.cell = c
	r.slot = len(c.Entities)
	c.Entities = append(c.Entities, e)
	c.Changes++
	g.largest = max(g.largest, e.Reach)
}

func (r *Replica) leaveCell() {
	c := r.cell
	if c == nil {
		return
	}
	c.Changes++
	last := len(c.Entities) - 1
	c.Entities[r.slot] = c.Entities[last]
	c.Entities[r.slot].Replica.slot = r.slot
	c.Entities[last], c.Entities, r.cell = nil, c.Entities[:last], nil
	if last == 0 {
		delete(c.grid.cells, c.key)
	}
}

// Squares returns those of a frame whose entities may reach into a box. Its cost follows what is
// in the box, and not what is in the frame. The slice is good until the next call.
func (s *Scene) Squares(frame *frames.Frame, low, high frames.Local) []*Square {
	g := s.grids[frame]
	if g == nil {
		return nil
	}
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
		slices.SortFunc(g.found, func(a, b *Square) int { return cmp.Or(cmp.Compare(a.key.Y, b.key.Y), cmp.Compare(a.key.X, b.key.X)) })
	}
	return g.found
}
