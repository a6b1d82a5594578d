package hull

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

const (
	blockShift = 4
	blockSide  = 1 << blockShift
)

// block is a square of tiles, with all that follows from them. An edit works out only its own block
// again, and the result depends on the tiles alone, not on the edits that led to them.
type block struct {
	tiles [blockSide][blockSide]Tile // by y, then x

	count      int
	present    [4]uint64 // a bit for each tile that it has
	box, rooms Box
	shapes     []physics.Shape
	moments    moments
}

// moments is some tiles' mass, with its first and second moments about the corner of the cell (0, 0).
type moments struct {
	mass   float64
	first  mgl64.Vec2
	second float64
}

func (m *moments) add(other moments) {
	m.mass += other.mass
	m.first = fmath.Add(m.first, other.first)
	m.second += other.second
}

func blockOf(c Cell) Cell { return Cell{c.X >> blockShift, c.Y >> blockShift} }

func (b *block) tile(c Cell) *Tile { return &b.tiles[c.Y&(blockSide-1)][c.X&(blockSide-1)] }

func (b *block) has(tile Tile) bool { return b.present[tile/64]>>(tile%64)&1 != 0 }

// cellsOf returns the cells of the block at a place in the grid of blocks.
func cellsOf(place Cell) Box {
	low := Cell{place.X * blockSide, place.Y * blockSide}
	return Box{low, low.Add(Cell{blockSide, blockSide})}
}

// layOut works out the rest of a block from its tiles.
func (b *block) layOut(g *Grid, place Cell) {
	cells := cellsOf(place)
	var uncovered [blockSide]uint32 // a bit for each full tile that no collider has yet
	for c := range cells.Cells {
		tile := *b.tile(c)
		if tile == Empty {
			continue
		}
		part := &g.style.Parts[tile]
		b.count++
		b.present[tile/64] |= 1 << (tile % 64)
		b.box = b.box.with(c)
		if part.Room {
			b.rooms = b.rooms.with(c)
		}
		if part.Form == Full {
			uncovered[c.Y-cells.Low.Y] |= 1 << (c.X - cells.Low.X)
		}
		centre, inertia := part.Form.balance()
		centre = fmath.Add(centre, c.vec())
		b.moments.add(moments{part.Mass, fmath.Scale(centre, part.Mass), float64(part.Mass * (inertia + fmath.Dot(centre, centre)))})
	}

	// Full tiles are covered by few boxes, each as wide and then as tall as it can be.
	for c := range b.box.Cells {
		x, y := c.X-cells.Low.X, c.Y-cells.Low.Y
		if form := g.style.Parts[*b.tile(c)].Form; form > Full {
			b.addShape(g, g.outline(c, form))
		}
		width := 0
		for uncovered[y]>>(x+width)&1 != 0 {
			width++
		}
		if width == 0 {
			continue
		}
		row, height := uint32(1<<width-1)<<x, 0
		for y+height < blockSide && uncovered[y+height]&row == row {
			uncovered[y+height] &^= row
			height++
		}
		b.addShape(g, physics.NewBox(g.Corner(c), g.Corner(c.Add(Cell{width, height}))).Points)
	}
}

func (b *block) addShape(g *Grid, corners []mgl64.Vec2) {
	shape := g.style.Surface
	shape.Geometry, shape.Points = physics.Polygon, corners
	b.shapes = append(b.shapes, shape)
}
