package hull

import (
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// Tile is what fills one square of a hull. Its meaning is given by a [Style].
type Tile byte

// Empty is the tile of a square that is no part of the hull. Any other holds on to its four neighbours.
const Empty Tile = 0

// Form is the part of its square that a tile makes solid.
type Form uint8

// The forms. A triangle is named by the corner that it fills.
const (
	Open Form = iota
	Full
	LowLeft
	LowRight
	HighRight
	HighLeft
)

// corners returns those of the form in a square of side one, counter-clockwise.
func (f Form) corners() []mgl64.Vec2 {
	switch f {
	case Full:
		return []mgl64.Vec2{{0, 0}, {1, 0}, {1, 1}, {0, 1}}
	case LowLeft:
		return []mgl64.Vec2{{0, 0}, {1, 0}, {0, 1}}
	case LowRight:
		return []mgl64.Vec2{{0, 0}, {1, 0}, {1, 1}}
	case HighRight:
		return []mgl64.Vec2{{1, 0}, {1, 1}, {0, 1}}
	case HighLeft:
		return []mgl64.Vec2{{0, 0}, {1, 1}, {0, 1}}
	case Open:
	}
	return nil
}

// balance returns the form's centre in a square of side one, and its inertia about that for a mass of one.
func (f Form) balance() (centre mgl64.Vec2, inertia float64) {
	switch f {
	case LowLeft:
		return mgl64.Vec2{1.0 / 3, 1.0 / 3}, 1.0 / 9
	case LowRight:
		return mgl64.Vec2{2.0 / 3, 1.0 / 3}, 1.0 / 9
	case HighRight:
		return mgl64.Vec2{2.0 / 3, 2.0 / 3}, 1.0 / 9
	case HighLeft:
		return mgl64.Vec2{1.0 / 3, 2.0 / 3}, 1.0 / 9
	case Open, Full:
	}
	return mgl64.Vec2{0.5, 0.5}, 1.0 / 6
}

// Part is what a tile is.
type Part struct {
	Form Form
	Mass float64 // kg
	Room bool    // the hull's frame holds the box around such tiles
}

// Style is a game's set of tiles. It must not change once it is in use.
type Style struct {
	Parts [256]Part // by tile
	// Surface gives the colliders their friction, restitution and groups. Its outline is not read.
	Surface physics.Shape
}

// Cell names a square of a hull, which is a metre wide. X counts to the right and Y upwards.
type Cell struct{ X, Y int }

// MaxCell bounds a hull: no tile's X or Y is farther from zero.
const MaxCell = 512

// Add returns the cell that is a step away.
func (c Cell) Add(step Cell) Cell { return Cell{c.X + step.X, c.Y + step.Y} }

// Neighbours returns the four cells that share a side with this one.
func (c Cell) Neighbours() [4]Cell {
	return [4]Cell{{c.X + 1, c.Y}, {c.X, c.Y + 1}, {c.X - 1, c.Y}, {c.X, c.Y - 1}}
}

func (c Cell) inRange() bool { return max(c.X, c.Y) <= MaxCell && min(c.X, c.Y) >= -MaxCell }

func (c Cell) vec() mgl64.Vec2 { return mgl64.Vec2{float64(c.X), float64(c.Y)} }

// Box is the cells from Low up to High, which is itself outside. The zero value is empty.
type Box struct{ Low, High Cell }

// Empty reports whether the box has no cell.
func (b Box) Empty() bool { return b.Low.X >= b.High.X || b.Low.Y >= b.High.Y }

// Holds reports whether a cell is in the box.
func (b Box) Holds(c Cell) bool {
	return c.X >= b.Low.X && c.X < b.High.X && c.Y >= b.Low.Y && c.Y < b.High.Y
}

// Union returns the least box that holds both.
func (b Box) Union(other Box) Box {
	switch {
	case other.Empty():
		return b
	case b.Empty():
		return other
	}
	low := Cell{min(b.Low.X, other.Low.X), min(b.Low.Y, other.Low.Y)}
	return Box{low, Cell{max(b.High.X, other.High.X), max(b.High.Y, other.High.Y)}}
}

// Cells yields the box's cells, row by row from the bottom.
func (b Box) Cells(yield func(Cell) bool) {
	for y := b.Low.Y; y < b.High.Y; y++ {
		for x := b.Low.X; x < b.High.X; x++ {
			if !yield(Cell{x, y}) {
				return
			}
		}
	}
}

func (b Box) with(c Cell) Box { return b.Union(Box{c, Cell{c.X + 1, c.Y + 1}}) }

func (b Box) width() int { return b.High.X - b.Low.X }

func (b Box) area() int { return b.width() * (b.High.Y - b.Low.Y) }

// index returns a cell's place in a list of the box's cells.
func (b Box) index(c Cell) int { return (c.Y-b.Low.Y)*b.width() + c.X - b.Low.X }

// Plan is a hull's tiles as they travel, for a kind's data. The hull's origin is in the middle of its box.
type Plan struct {
	Box   Box
	Tiles []Tile // row by row from the bottom
}

// Draw returns the plan that rows of text show, from the top down. Each byte is a tile, and a space is Empty.
// The bottom left one is at the cell (0, 0).
func Draw(rows ...string) Plan {
	var plan Plan
	for _, row := range rows {
		plan.Box.High = Cell{max(plan.Box.High.X, len(row)), len(rows)}
	}
	plan.Tiles = make([]Tile, plan.Box.area())
	for i, row := range rows {
		for x, tile := range []byte(strings.ReplaceAll(row, " ", "\x00")) {
			plan.Tiles[plan.Box.index(Cell{x, len(rows) - 1 - i})] = Tile(tile)
		}
	}
	return plan
}

func (p Plan) validate() error {
	last := p.Box.High.Add(Cell{-1, -1})
	if p.Box.Empty() || !p.Box.Low.inRange() || !last.inRange() {
		return fmt.Errorf("hull: a plan needs a box of cells within %d of zero, not %v", MaxCell, p.Box)
	}
	if len(p.Tiles) != p.Box.area() {
		return fmt.Errorf("hull: a plan of %d cells has %d tiles", p.Box.area(), len(p.Tiles))
	}
	return nil
}

// corner returns where the cell (0, 0) begins, in the hull's coordinates.
func (p Plan) corner() mgl64.Vec2 { return p.Box.Low.Add(p.Box.High).vec().Mul(-0.5) }
