package rules

import (
	"math"
	"runtime"
	"sync"
	"weak"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
)

const (
	tileMass  = 250 // kg
	doorWidth = 0.4 // m
	doorTicks = 20  // to slide open
	doorStub  = 0.1 // m of an open door that still shows under its lintel
)

// Hull is a ship's tiles laid out in its own coordinates. Ships of the same
// tiles share one, and nothing changes it.
type Hull struct {
	Grid   scenario.Grid
	Corner mgl64.Vec2    // of the bottom left tile
	Bounds frames.Bounds // the box around its rooms
	Reach  float64       // radius that holds every tile
	Seat   *frames.Local // where a seated pawn's centre is; nil without a seat
	Doors  []Door
	Crates []frames.Local // middles of the floors of the crate tiles

	Centre  mgl64.Vec2 // of its tiles' mass
	mass    float64
	inertia float64         // with the doors shut, so that they do not change it
	shapes  []physics.Shape // doors first
}

// Door is a column of door tiles, which slides up to open.
type Door struct {
	Foot   frames.Local // middle of its sill
	Height float64
}

// Box returns the door's corners when it is open by a fraction from 0 to 1.
func (d Door) Box(open float64) (low, high mgl64.Vec2) {
	return mgl64.Vec2{d.Foot[0] - doorWidth/2, d.Foot[1] + float64(open*(d.Height-doorStub))},
		mgl64.Vec2{d.Foot[0] + doorWidth/2, d.Foot[1] + d.Height}
}

// hulls maps tiles to a weak pointer to their Hull.
var hulls sync.Map

// HullOf returns the hull of a ship's tiles. It may run on any goroutine.
func HullOf(tiles string) *Hull {
	if kept, found := hulls.Load(tiles); found {
		if h := kept.(weak.Pointer[Hull]).Value(); h != nil {
			return h
		}
	}
	h := newHull(tiles)
	kept := weak.Make(h)
	hulls.Store(tiles, kept)
	runtime.AddCleanup(h, func(tiles string) { hulls.CompareAndDelete(tiles, kept) }, tiles)
	return h
}

func newHull(tiles string) *Hull {
	grid := scenario.Ship{Tiles: tiles}.Grid()
	h := &Hull{Grid: grid, Corner: mgl64.Vec2{-float64(grid.Width) / 2, -float64(grid.Height) / 2}}
	h.Reach = fmath.Len(h.Corner)
	h.findFittings()
	for _, door := range h.Doors {
		h.shapes = append(h.shapes, doorShape(door, 0))
	}
	h.addWalls()
	if h.mass > 0 {
		h.Centre = mgl64.Vec2{h.Centre[0] / h.mass, h.Centre[1] / h.mass}
		h.inertia = physics.BodyDef{Mass: h.mass, Centre: h.Centre, Shapes: h.shapes}.Moment()
	}
	return h
}

// TileCorner returns the bottom left corner of a tile.
func (h *Hull) TileCorner(x, y int) mgl64.Vec2 {
	return fmath.Add(h.Corner, mgl64.Vec2{float64(x), float64(y)})
}

// Solid reports whether a tile fills its square.
func Solid(tile scenario.Tile) bool {
	return tile == scenario.Hull || tile == scenario.Window || tile == scenario.Engine || tile == scenario.Leg
}

func indoors(tile scenario.Tile) bool {
	return tile == scenario.Room || tile == scenario.Seat || tile == scenario.CrateSpot || tile == scenario.Lamp || tile == scenario.Door
}

// Slope returns the solid half of a slope tile, counter-clockwise, and nil for any other.
func (h *Hull) Slope(x, y int) []mgl64.Vec2 {
	weight := func(dx, dy int) int {
		if Solid(h.Grid.At(x+dx, y+dy)) {
			return 1
		}
		return 0
	}
	low := h.TileCorner(x, y)
	right, high, up := h.TileCorner(x+1, y), h.TileCorner(x+1, y+1), h.TileCorner(x, y+1)
	switch h.Grid.At(x, y) {
	case scenario.Rising:
		if weight(-1, 0)+weight(0, 1) > weight(1, 0)+weight(0, -1) {
			return []mgl64.Vec2{low, high, up}
		}
		return []mgl64.Vec2{low, right, high}
	case scenario.Falling:
		if weight(1, 0)+weight(0, 1) > weight(-1, 0)+weight(0, -1) {
			return []mgl64.Vec2{right, high, up}
		}
		return []mgl64.Vec2{low, right, up}
	}
	return nil
}

// outdoors reports whether a point within the bounds is on no tile of the ship.
func (h *Hull) outdoors(point frames.Local) bool {
	tile := fmath.Sub(point, h.Corner)
	return h.Bounds.Clamp(point) == point && h.Grid.At(int(math.Floor(tile[0])), int(math.Floor(tile[1]))) == scenario.Outside
}

func (h *Hull) findFittings() {
	low, high := mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}
	for x := range h.Grid.Width {
		for y := range h.Grid.Height {
			tile, corner := h.Grid.At(x, y), h.TileCorner(x, y)
			if !indoors(tile) {
				continue
			}
			floor, inset := frames.Local{corner[0] + 0.5, corner[1]}, 0.0
			switch tile {
			case scenario.Seat:
				h.Seat = &frames.Local{floor[0], floor[1] + PawnHeight/2}
			case scenario.CrateSpot:
				h.Crates = append(h.Crates, floor)
			case scenario.Door:
				inset = 0.5 // the frame ends in the middle of an outer door
				if h.Grid.At(x, y-1) == scenario.Door {
					h.Doors[len(h.Doors)-1].Height++
				} else {
					h.Doors = append(h.Doors, Door{floor, 1})
				}
			}
			low = mgl64.Vec2{min(low[0], corner[0]+inset), min(low[1], corner[1])}
			high = mgl64.Vec2{max(high[0], corner[0]+1-inset), max(high[1], corner[1]+1)}
		}
	}
	h.Doors = h.Doors[:min(len(h.Doors), scenario.MaxDoors)]
	if low[0] <= high[0] {
		h.Bounds = frames.Bounds{Centre: frames.Local(fmath.Scale(fmath.Add(low, high), 0.5)), HalfSize: fmath.Scale(fmath.Sub(high, low), 0.5)}
	}
}

// addWalls covers the solid tiles with few boxes, as wide and then as tall as they can be.
func (h *Hull) addWalls() {
	covered := make([]bool, h.Grid.Width*h.Grid.Height)
	free := func(from, to, y int) bool {
		for x := from; x < to; x++ {
			if !Solid(h.Grid.At(x, y)) || covered[y*h.Grid.Width+x] {
				return false
			}
		}
		return true
	}
	for y := range h.Grid.Height {
		for x := range h.Grid.Width {
			if corners := h.Slope(x, y); corners != nil {
				middle := fmath.Add(fmath.Add(corners[0], corners[1]), corners[2])
				h.addWall(physics.Shape{Geometry: physics.Polygon, Points: corners}, mgl64.Vec2{middle[0] / 3, middle[1] / 3}, 0.5)
			}
			right, top := x, y
			for free(right, right+1, y) {
				right++
			}
			if right == x {
				continue
			}
			for ; free(x, right, top); top++ {
				for i := x; i < right; i++ {
					covered[top*h.Grid.Width+i] = true
				}
			}
			low, high := h.TileCorner(x, y), h.TileCorner(right, top)
			h.addWall(physics.NewBox(low, high), fmath.Scale(fmath.Add(low, high), 0.5), float64((right-x)*(top-y)))
		}
	}
}

// addWall sums moments in Centre.
func (h *Hull) addWall(shape physics.Shape, middle mgl64.Vec2, tiles float64) {
	mass := float64(tiles * tileMass)
	h.shapes, h.mass, h.Centre = append(h.shapes, hullShape(shape)), h.mass+mass, fmath.AddScaled(h.Centre, middle, mass)
}

// swing returns the velocity of the centre of mass, less that of the origin.
func (h *Hull) swing(angle, spin float64) mgl64.Vec2 {
	return fmath.Scale(fmath.Perp(fmath.Rotate(h.Centre, angle)), spin)
}

func doorShape(door Door, ticks uint8) physics.Shape {
	return hullShape(physics.NewBox(door.Box(float64(ticks) / doorTicks)))
}

func hullShape(shape physics.Shape) physics.Shape {
	shape.Friction, shape.Restitution, shape.Category = 0.9, 0.1, GroupHull
	return shape
}
