package view

import (
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/render"
)

const (
	hullRanks     = 4
	sliceTiles    = 16 // a side of the square in which a hull's meshes are culled
	stillsPerWear = 64
)

// hullLook is the picture of one grid of tiles, shared by every ship that has it.
type hullLook struct {
	stills []render.Still
	jets   []jet
}

// hullCostume is one ship's use of a look, and the state of its flames.
type hullCostume struct {
	scene   *Scene
	look    *hullLook
	frame   *frames.Frame
	stills  []render.StillID
	opacity float64
	thrust  mgl64.Vec2 // eased, in the ship's axes; 1 is full boost
	roll    float64
}

// Hull builds a ship's picture, on any goroutine.
func (s *Scene) Hull(hull *game.Hull) stage.Costume {
	build, _ := s.hullLooks.LoadOrStore(hull.Grid.String(), sync.OnceValue(func() *hullLook { return newHullLook(s.art, hull) }))
	look := build.(func() *hullLook)()
	return &hullCostume{scene: s, look: look, stills: make([]render.StillID, 0, len(look.stills))}
}

func (c *hullCostume) Wear(frame *frames.Frame) bool {
	s, left := c.scene, c.look.stills[len(c.stills):]
	for _, still := range left[:min(len(left), stillsPerWear)] {
		still.Frame = frame
		id := s.scenery.Add(still)
		s.scenery.SetTint(id, render.Color{})
		c.stills = append(c.stills, id)
	}
	if len(left) > stillsPerWear {
		return false
	}
	c.frame, s.hulls[frame], s.fading = frame, c, append(s.fading, c)
	return true
}

// brighten fades all the slices in together, and reports when they are whole.
func (c *hullCostume) brighten(seconds float64) bool {
	c.opacity = min(c.opacity+seconds/fadeIn, 1)
	for _, id := range c.stills {
		c.scene.scenery.SetTint(id, render.White().Fade(c.opacity))
	}
	return c.opacity == 1
}

func (c *hullCostume) Remove() {
	for _, id := range c.stills {
		c.scene.scenery.Remove(id)
	}
	if c.scene.hulls[c.frame] == c {
		delete(c.scene.hulls, c.frame)
	}
}

// shipwright turns tiles into meshes.
type shipwright struct {
	*game.Hull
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

func newHullLook(set *art.Set, hull *game.Hull) *hullLook {
	w := &shipwright{Hull: hull, art: set, slices: make([]hullSlice, (hull.Grid.Width/sliceTiles+1)*(hull.Grid.Height/sliceTiles+1))}
	w.buildRooms()
	w.buildPlates()
	w.buildMachinery()

	rank := hullRanks - 1 - min(max(math.Ilogb(hull.Reach)-3, 0), hullRanks-1)
	rooms, look := layerRooms+2*render.Layer(rank), &hullLook{jets: w.jets}
	for i := range w.slices {
		s := &w.slices[i]
		for _, still := range [...]render.Still{
			{Mesh: s.walls.mesh(), Layer: rooms},
			{Mesh: s.fittings.mesh(), Layer: rooms + 1, MinZoom: 2},
			{Mesh: s.plates.mesh(), Layer: layerPlates},
			{Mesh: s.trim.mesh(), Layer: layerTrim, MinZoom: 2},
		} {
			if still.Mesh != nil {
				look.stills = append(look.stills, still)
			}
		}
	}
	return look
}

func (w *shipwright) at(t tile) scenario.Tile { return w.Grid.At(t.x, t.y) }

func (w *shipwright) origin(t tile) mgl64.Vec2 { return w.TileCorner(t.x, t.y) }

func (w *shipwright) slice(t tile) *hullSlice {
	return &w.slices[t.y/sliceTiles*(w.Grid.Width/sliceTiles+1)+t.x/sliceTiles]
}

// tiles yields every tile, row by row from the bottom.
func (w *shipwright) tiles(yield func(tile, scenario.Tile) bool) {
	for y := range w.Grid.Height {
		for x := range w.Grid.Width {
			if !yield(tile{x, y}, w.Grid.At(x, y)) {
				return
			}
		}
	}
}

func (w *shipwright) room(t tile) bool {
	kind := w.at(t)
	return kind == scenario.Room || kind == scenario.Seat || kind == scenario.CrateSpot || kind == scenario.Lamp
}

// lean returns the step from a slope towards its solid corner, and false for any other tile.
func (w *shipwright) lean(t tile) (tile, bool) {
	corners := w.Slope(t.x, t.y)
	if corners == nil {
		return tile{}, false
	}
	sum := corners[0].Add(corners[1]).Add(corners[2]).Sub(w.origin(t).Mul(3))
	return tile{2*int(sum[0]) - 3, 2*int(sum[1]) - 3}, true
}

// indoors reports whether what a tile leaves open has a wall behind it.
func (w *shipwright) indoors(t tile) bool {
	if lean, ok := w.lean(t); ok {
		side, end := t.plus(tile{-lean.x, 0}), t.plus(tile{0, -lean.y})
		return (w.room(side) || w.room(end)) && w.at(side) != scenario.Outside && w.at(end) != scenario.Outside
	}
	return w.room(t) || w.at(t) == scenario.Door
}
