package hull

import (
	"cmp"
	"slices"
)

// piece is tiles that hang together.
type piece struct {
	cells []Cell
	mass  float64
}

// loosePieces returns the pieces that came loose when some cells were emptied: all those beside the cells but
// the largest. Tiles that were apart before, as a designer may draw them, stay with that.
func (g *Grid) loosePieces(emptied []Cell) []piece {
	if len(emptied) == 0 || len(emptied) == 1 && g.joinedAround(emptied[0]) {
		return nil
	}
	var pieces []piece
	seen := make([]bool, g.box.area())
	for _, gap := range emptied {
		for _, start := range gap.Neighbours() {
			if g.At(start) != Empty && !seen[g.box.index(start)] {
				pieces = append(pieces, g.flood(start, seen))
			}
		}
	}
	if len(pieces) < 2 {
		return nil
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Or(cmp.Compare(b.mass, a.mass), len(b.cells)-len(a.cells)) })
	return pieces[1:]
}

// joinedAround reports whether the tiles beside a cell reach each other through the eight cells around it.
// Most edits pass this test, and so need no walk over the whole hull.
func (g *Grid) joinedAround(c Cell) bool {
	ring := [8]Cell{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}
	filled := func(i int) bool { return g.At(c.Add(ring[i%len(ring)])) != Empty }
	runs := 0
	for side := 0; side < len(ring); side += 2 {
		goesOn := filled(side+1) && filled(side+2)
		if filled(side) && !goesOn {
			runs++
		}
	}
	return runs <= 1
}

// flood returns the piece that a tile is in, and marks its cells as seen.
func (g *Grid) flood(start Cell, seen []bool) piece {
	found := piece{cells: []Cell{start}}
	seen[g.box.index(start)] = true
	for next := 0; next < len(found.cells); next++ {
		found.mass += g.Part(found.cells[next]).Mass
		for _, c := range found.cells[next].Neighbours() {
			if g.box.Holds(c) && !seen[g.box.index(c)] && g.At(c) != Empty {
				seen[g.box.index(c)] = true
				found.cells = append(found.cells, c)
			}
		}
	}
	return found
}

// planOf returns the plan of some of the grid's cells.
func (g *Grid) planOf(cells []Cell) Plan {
	var plan Plan
	for _, c := range cells {
		plan.Box = plan.Box.with(c)
	}
	plan.Tiles = make([]Tile, plan.Box.area())
	for _, c := range cells {
		plan.Tiles[plan.Box.index(c)] = g.At(c)
	}
	return plan
}
