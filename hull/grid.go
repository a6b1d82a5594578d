package hull

import (
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// Grid is a hull's tiles, laid out in its own coordinates. Nothing changes one: an edit gives another,
// which shares all that is not near the edit. So it may be kept, and read on any goroutine.
type Grid struct {
	style  *Style
	corner mgl64.Vec2 // of the cell (0, 0)
	places Box        // of the blocks
	blocks []*block   // by place; nil where there are no tiles

	count      int
	box, rooms Box
	moments    moments
}

// Change sets one tile.
type Change struct {
	Cell Cell
	Tile Tile
}

// NewGrid lays out a plan. It refuses one that weighs nothing.
func NewGrid(style *Style, plan Plan) (*Grid, error) {
	if err := plan.validate(); err != nil {
		return nil, err
	}
	var changes []Change
	for c := range plan.Box.Cells {
		if tile := plan.Tiles[plan.Box.index(c)]; tile != Empty {
			changes = append(changes, Change{c, tile})
		}
	}
	g := (&Grid{style: style, corner: plan.corner()}).With(changes...)
	if !(g.moments.mass > 0) {
		return nil, errors.New("hull: a plan needs a tile that has mass")
	}
	return g, nil
}

// With returns the grid with some tiles changed, in order. It passes over cells beyond [MaxCell].
func (g *Grid) With(changes ...Change) *Grid {
	next := &Grid{style: g.style, corner: g.corner, places: g.places}
	for _, change := range changes {
		if change.Cell.inRange() {
			next.places = next.places.with(blockOf(change.Cell))
		}
	}
	next.blocks = make([]*block, next.places.area())
	for place := range g.places.Cells {
		next.blocks[next.places.index(place)] = g.block(place)
	}
	for _, change := range changes {
		if !change.Cell.inRange() || next.At(change.Cell) == change.Tile {
			continue
		}
		place := blockOf(change.Cell)
		slot := &next.blocks[next.places.index(place)]
		if old := g.block(place); *slot == old {
			*slot = &block{}
			if old != nil {
				(*slot).tiles = old.tiles
				(*slot).shapes = make([]physics.Shape, 0, len(old.shapes)+2) // a tile splits a box into few
			}
		}
		*(*slot).tile(change.Cell) = change.Tile
	}
	for place := range next.places.Cells {
		b := next.block(place)
		if b == nil {
			continue
		}
		if b != g.block(place) {
			b.layOut(next, place)
		}
		next.count += b.count
		next.box, next.rooms = next.box.Union(b.box), next.rooms.Union(b.rooms)
		next.moments.add(b.moments)
	}
	return next
}

func (g *Grid) block(place Cell) *block {
	if !g.places.Holds(place) {
		return nil
	}
	return g.blocks[g.places.index(place)]
}

// At returns a cell's tile.
func (g *Grid) At(c Cell) Tile {
	if b := g.block(blockOf(c)); b != nil {
		return *b.tile(c)
	}
	return Empty
}

// Part returns what a cell's tile is.
func (g *Grid) Part(c Cell) Part { return g.style.Parts[g.At(c)] }

// Count returns how many tiles there are.
func (g *Grid) Count() int { return g.count }

// Box returns the least box that holds every tile.
func (g *Grid) Box() Box { return g.box }

// Corner returns a cell's bottom left corner.
func (g *Grid) Corner(c Cell) mgl64.Vec2 { return fmath.Add(g.corner, c.vec()) }

// Middle returns a cell's middle.
func (g *Grid) Middle(c Cell) frames.Local {
	return frames.Local(fmath.Add(g.Corner(c), mgl64.Vec2{0.5, 0.5}))
}

// CellAt returns the cell that holds a point. One far outside the hull gives a cell beyond [MaxCell].
func (g *Grid) CellAt(point frames.Local) Cell {
	const limit = 1 << 20 // converting a float beyond an int differs between processors
	at := fmath.Sub(point, g.corner)
	return Cell{int(fmath.Clamp(math.Floor(at[0]), -limit, limit)), int(fmath.Clamp(math.Floor(at[1]), -limit, limit))}
}

// Outline returns the corners of a cell's solid part, counter-clockwise, or nil if it has none.
func (g *Grid) Outline(c Cell) []mgl64.Vec2 { return g.outline(c, g.Part(c).Form) }

func (g *Grid) outline(c Cell, form Form) []mgl64.Vec2 {
	corners := form.corners()
	for i := range corners {
		corners[i] = fmath.Add(corners[i], g.Corner(c))
	}
	return corners
}

// Tiles yields every cell that has a tile.
func (g *Grid) Tiles(yield func(Cell, Tile) bool) {
	for c := range g.box.Cells {
		if tile := g.At(c); tile != Empty && !yield(c, tile) {
			return
		}
	}
}

// Find yields the cells that have a tile, in an order that is the same on every side.
// It passes quickly over the parts of the hull that have none.
func (g *Grid) Find(tile Tile) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for _, b := range g.blocks {
			if b == nil || !b.has(tile) {
				continue
			}
			for c := range b.box.Cells {
				if *b.tile(c) == tile && !yield(c) {
					return
				}
			}
		}
	}
}

// Changes returns what turns an earlier grid of the same hull into this one, at a cost that follows what differs.
// A picture can use it to build only those parts again.
func (g *Grid) Changes(since *Grid) (changes []Change) {
	for place := range g.places.Union(since.places).Cells {
		if g.block(place) == since.block(place) {
			continue
		}
		for c := range cellsOf(place).Cells {
			if tile := g.At(c); tile != since.At(c) {
				changes = append(changes, Change{c, tile})
			}
		}
	}
	return changes
}

// Plan returns the tiles as they are now. A grid laid out from it has the same cells, about another origin.
func (g *Grid) Plan() Plan {
	plan := Plan{Box: g.box, Tiles: make([]Tile, g.box.area())}
	for c, tile := range g.Tiles {
		plan.Tiles[g.box.index(c)] = tile
	}
	return plan
}

// Mass returns that of the tiles, with their centre of mass and inertia. It is zero if they weigh nothing.
func (g *Grid) Mass() physics.MassData {
	m := g.moments
	if !(m.mass > 0) {
		return physics.MassData{}
	}
	centre := mgl64.Vec2{m.first[0] / m.mass, m.first[1] / m.mass}
	return physics.MassData{Mass: m.mass, Centre: fmath.Add(centre, g.corner), Inertia: m.second - fmath.Dot(centre, m.first)}
}

// Structure returns the hull's colliders and mass.
func (g *Grid) Structure() physics.Structure { return g.structureIn(nil) }

// structureIn is Structure, with the shapes written over those of a list if that has room.
func (g *Grid) structureIn(room []physics.Shape) physics.Structure {
	mass, count := g.Mass(), 0
	for _, b := range g.blocks {
		if b != nil {
			count += len(b.shapes)
		}
	}
	shapes := slices.Grow(room[:0], count)
	for _, b := range g.blocks {
		if b != nil {
			shapes = append(shapes, b.shapes...)
		}
	}
	return physics.Structure{Shapes: shapes, Mass: mass.Mass, Inertia: mass.Inertia, Centre: mass.Centre}
}

// Bounds returns the box around the rooms. It is zero if there are none.
func (g *Grid) Bounds() frames.Bounds {
	if g.rooms.Empty() {
		return frames.Bounds{}
	}
	low, high := g.Corner(g.rooms.Low), g.Corner(g.rooms.High)
	return frames.Bounds{Centre: frames.Local(fmath.Scale(fmath.Add(low, high), 0.5)), HalfSize: fmath.Scale(fmath.Sub(high, low), 0.5)}
}

// Reach returns the radius about the hull's origin that holds its box, in metres.
func (g *Grid) Reach() float64 {
	low, high := g.Corner(g.box.Low), g.Corner(g.box.High)
	return fmath.Len(mgl64.Vec2{max(-low[0], high[0]), max(-low[1], high[1])})
}
