package view

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

const (
	hullRanks      = 4
	sliceTiles     = 16 // a side of the square in which a hull's meshes are built and culled
	stillsPerSlice = 64
	// sliceMargin is how far away a tile can change the picture of another: the width of the largest porthole.
	sliceMargin = 9
)

// machineryPlace stands for the part of a look that belongs to no slice.
var machineryPlace = tile{math.MinInt32, 0}

// hullBuilder turns tiles into meshes, one slice after another.
type hullBuilder struct {
	*rules.Hull
	design *rules.Design // for what must not change from one edit to the next
	art    *art.Set
	box    hull.Box // of the slice
	slice  hullSlice
	lamps  []tile // that light it
	jets   []jet
}

type hullSlice struct{ walls, fittings, plates, trim builder }

type tile struct{ x, y int }

func (t tile) plus(step tile) tile { return tile{t.x + step.x, t.y + step.y} }
func (t tile) times(n int) tile    { return tile{t.x * n, t.y * n} }
func (t tile) vec() mgl64.Vec2     { return mgl64.Vec2{float64(t.x), float64(t.y)} }
func (t tile) cell() hull.Cell     { return hull.Cell{X: t.x, Y: t.y} }
func tileOf(c hull.Cell) tile      { return tile{c.X, c.Y} }

// wrap returns a number's place in a pattern that repeats, on either side of zero.
func wrap(n, period int) int { return (n%period + period) % period }

// addSlices lists the places of the slices that a box of cells touches.
func addSlices(places map[tile]bool, box hull.Box) {
	for y := box.Low.Y - wrap(box.Low.Y, sliceTiles); y < box.High.Y; y += sliceTiles {
		for x := box.Low.X - wrap(box.Low.X, sliceTiles); x < box.High.X; x += sliceTiles {
			places[tile{x, y}] = true
		}
	}
}

func grown(box hull.Box, by int) hull.Box {
	return hull.Box{Low: box.Low.Add(hull.Cell{X: -by, Y: -by}), High: box.High.Add(hull.Cell{X: by, Y: by})}
}

// changedSlices returns the places of the slices whose pictures differ between two states of a hull.
func changedSlices(now, before *rules.Hull) map[tile]bool {
	places, both := map[tile]bool{}, now.Box().Union(before.Box())
	for _, change := range now.Changes(before.Grid) {
		box := hull.Box{Low: change.Cell, High: change.Cell.Add(hull.Cell{X: 1, Y: 1})}
		for now.Part(hull.Cell{X: box.Low.X, Y: box.High.Y}).Room { // a wall's pattern counts from its floor
			box.High.Y++
		}
		box = grown(box, sliceMargin)
		box.Low = hull.Cell{X: max(box.Low.X, both.Low.X), Y: max(box.Low.Y, both.Low.Y)}
		box.High = hull.Cell{X: min(box.High.X, both.High.X), Y: min(box.High.Y, both.High.Y)}
		addSlices(places, box)
	}
	return places
}

// newHullLook builds some slices of a ship's hull, or all for nil, and its machinery.
func newHullLook(set *art.Set, design *rules.Design, h *rules.Hull, places map[tile]bool) *look {
	if places == nil {
		places = map[tile]bool{}
		addSlices(places, h.Box())
	}
	rank := hullRanks - 1 - min(max(math.Ilogb(design.First.Reach())-3, 0), hullRanks-1)
	rooms := layerRooms + 2*render.Layer(rank)
	w, made := &hullBuilder{Hull: h, design: design, art: set}, &look{hull: h}
	for _, place := range slices.SortedFunc(maps.Keys(places), func(a, b tile) int { return cmp.Or(a.y-b.y, a.x-b.x) }) {
		w.box = hull.Box{Low: place.cell(), High: place.plus(tile{sliceTiles, sliceTiles}).cell()}
		w.buildRooms()
		w.buildPlates()
		made.add(place, &w.slice, rooms)
	}
	w.buildMachinery()
	made.add(machineryPlace, &w.slice, rooms)
	made.jets = w.jets
	return made
}

// at returns a tile by its build. Scrap is built as hull is, and a port as a door is.
func (w *hullBuilder) at(t tile) scenario.Tile {
	switch kind := w.Tile(t.cell()); kind {
	case scenario.Scrap:
		return scenario.Hull
	case scenario.Port:
		return scenario.Door
	default:
		return kind
	}
}

func (w *hullBuilder) origin(t tile) mgl64.Vec2 { return w.Corner(t.cell()) }

// tiles yields the tiles of the slice and of a margin around it, row by row from the bottom.
func (w *hullBuilder) tiles(margin int) iter.Seq2[tile, scenario.Tile] {
	return func(yield func(tile, scenario.Tile) bool) {
		for c := range grown(w.box, margin).Cells {
			if w.At(c) != hull.Empty && !yield(tileOf(c), w.at(tileOf(c))) {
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
	switch w.Part(t.cell()).Form {
	case hull.LowLeft:
		return tile{-1, -1}, true
	case hull.LowRight:
		return tile{1, -1}, true
	case hull.HighRight:
		return tile{1, 1}, true
	case hull.HighLeft:
		return tile{-1, 1}, true
	default:
		return tile{}, false
	}
}

// indoors reports whether what a tile leaves open has a wall behind it.
func (w *hullBuilder) indoors(t tile) bool {
	if lean, ok := w.lean(t); ok {
		side, end := t.plus(tile{-lean.x, 0}), t.plus(tile{0, -lean.y})
		return (w.room(side) || w.room(end)) && w.at(side) != scenario.Outside && w.at(end) != scenario.Outside
	}
	return w.room(t) || w.at(t) == scenario.Door
}

// scorched returns how much of the four tiles at a corner is scrap, from 0 to 1.
func (w *hullBuilder) scorched(c tile) (share float64) {
	for _, step := range [...]tile{{0, 0}, {-1, 0}, {0, -1}, {-1, -1}} {
		if w.Tile(c.plus(step).cell()) == scenario.Scrap {
			share += 0.5
		}
	}
	return min(share, 1)
}

// soot returns the tint of scrap at a tile's corner.
func soot(c tile) render.Color {
	return render.RGB(0x4a3f4e).Mix(render.RGB(0xa8674a), art.Noise(5, 0.6*float64(c.x), 0.6*float64(c.y)))
}
