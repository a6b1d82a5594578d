package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

const (
	hullRanks      = 4
	sliceTiles     = 16 // a side of the square in which a hull's meshes are culled
	stillsPerSlice = 64
)

// hullBuilder turns tiles into meshes.
type hullBuilder struct {
	*rules.Hull
	art    *art.Set
	slices []hullSlice
	light  []float64 // at each corner of each tile
	jets   []jet
}

type hullSlice struct{ walls, fittings, plates, trim builder }

type tile struct{ x, y int }

func (t tile) plus(step tile) tile { return tile{t.x + step.x, t.y + step.y} }
func (t tile) times(n int) tile    { return tile{t.x * n, t.y * n} }
func (t tile) vec() mgl64.Vec2     { return mgl64.Vec2{float64(t.x), float64(t.y)} }

func newHullLook(set *art.Set, hull *rules.Hull) *look {
	w := &hullBuilder{Hull: hull, art: set, slices: make([]hullSlice, (hull.Grid.Width/sliceTiles+1)*(hull.Grid.Height/sliceTiles+1))}
	w.buildRooms()
	w.buildPlates()
	w.buildMachinery()

	rank := hullRanks - 1 - min(max(math.Ilogb(hull.Reach)-3, 0), hullRanks-1)
	made := &look{jets: w.jets}
	for i := range w.slices {
		made.add(&w.slices[i], layerRooms+2*render.Layer(rank))
	}
	return made
}

func (w *hullBuilder) at(t tile) scenario.Tile { return w.Grid.At(t.x, t.y) }

func (w *hullBuilder) origin(t tile) mgl64.Vec2 { return w.TileCorner(t.x, t.y) }

func (w *hullBuilder) slice(t tile) *hullSlice {
	return &w.slices[t.y/sliceTiles*(w.Grid.Width/sliceTiles+1)+t.x/sliceTiles]
}

// tiles yields every tile, row by row from the bottom.
func (w *hullBuilder) tiles(yield func(tile, scenario.Tile) bool) {
	for y := range w.Grid.Height {
		for x := range w.Grid.Width {
			if !yield(tile{x, y}, w.Grid.At(x, y)) {
				return
			}
		}
	}
}

func (w *hullBuilder) room(t tile) bool {
	kind := w.at(t)
	return kind == scenario.Room || kind == scenario.Seat || kind == scenario.CrateSpot || kind == scenario.Lamp
}

// lean returns the step from a slope towards its solid corner, and false for any other tile.
func (w *hullBuilder) lean(t tile) (tile, bool) {
	corners := w.Slope(t.x, t.y)
	if corners == nil {
		return tile{}, false
	}
	sum := corners[0].Add(corners[1]).Add(corners[2]).Sub(w.origin(t).Mul(3))
	return tile{2*int(sum[0]) - 3, 2*int(sum[1]) - 3}, true
}

// indoors reports whether what a tile leaves open has a wall behind it.
func (w *hullBuilder) indoors(t tile) bool {
	if lean, ok := w.lean(t); ok {
		side, end := t.plus(tile{-lean.x, 0}), t.plus(tile{0, -lean.y})
		return (w.room(side) || w.room(end)) && w.at(side) != scenario.Outside && w.at(end) != scenario.Outside
	}
	return w.room(t) || w.at(t) == scenario.Door
}
