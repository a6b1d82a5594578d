package rules

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
)

const (
	tileMass  = 250 // kg
	doorWidth = 0.4 // m
	doorTicks = 20  // to slide open
	doorStub  = 0.1 // m of an open door that still shows under its lintel
)

// style makes each of a scenario's characters a tile. A slope, whose side a scenario leaves to its neighbours,
// becomes the tile with the number of its form. So it keeps that side whatever is built beside it.
var style = func() *hull.Style {
	s := &hull.Style{Surface: hullShape(physics.Shape{})}
	for _, tile := range [...]scenario.Tile{scenario.Hull, scenario.Scrap, scenario.Window, scenario.Engine, scenario.Leg} {
		s.Parts[tile] = hull.Part{Form: hull.Full, Mass: tileMass}
	}
	for _, form := range [...]hull.Form{hull.LowLeft, hull.LowRight, hull.HighRight, hull.HighLeft} {
		s.Parts[form] = hull.Part{Form: form, Mass: tileMass / 2}
	}
	for _, tile := range [...]scenario.Tile{scenario.Room, scenario.Seat, scenario.CrateSpot, scenario.Lamp, scenario.Port} {
		s.Parts[tile] = hull.Part{Room: true}
	}
	return s
}()

// Hull is a ship's tiles, with the fittings that they make. Nothing changes one.
type Hull struct {
	*hull.Grid
	Seat  *frames.Local // where a seated pawn's centre is; nil without a seat
	Doors []Door        // from the left
}

// Door is a column of door tiles, which slides up to open.
type Door struct {
	Foot    frames.Local // middle of its sill
	Height  float64
	Outward float64 // of a port, the sign of x that leads out; zero for any other door
}

// Box returns the door's corners when it is open by a fraction from 0 to 1.
func (d Door) Box(open float64) (low, high mgl64.Vec2) {
	return mgl64.Vec2{d.Foot[0] - doorWidth/2, d.Foot[1] + float64(open*(d.Height-doorStub))},
		mgl64.Vec2{d.Foot[0] + doorWidth/2, d.Foot[1] + d.Height}
}

// drawn maps a scenario's tiles to a weak pointer to their Hull.
var drawn sync.Map

// parseHull returns the hull of a scenario's tiles, which ships of the same tiles share. It may run on any goroutine.
func parseHull(tiles string) (*Hull, error) {
	if kept, found := drawn.Load(tiles); found {
		if h := kept.(weak.Pointer[Hull]).Value(); h != nil {
			return h, nil
		}
	}
	grid, err := hull.NewGrid(style, planOf(scenario.Ship{Tiles: tiles}.Grid()))
	if err != nil {
		return nil, err
	}
	h := newHull(grid)
	kept := weak.Make(h)
	drawn.Store(tiles, kept)
	runtime.AddCleanup(h, func(tiles string) { drawn.CompareAndDelete(tiles, kept) }, tiles)
	return h, nil
}

func planOf(text scenario.Grid) hull.Plan {
	plan := hull.Plan{Box: hull.Box{High: hull.Cell{X: text.Width, Y: text.Height}}}
	for c := range plan.Box.Cells {
		solid := func(dx, dy int) int {
			if style.Parts[text.At(c.X+dx, c.Y+dy)].Form == hull.Full {
				return 1
			}
			return 0
		}
		tile := hull.Tile(text.At(c.X, c.Y))
		switch scenario.Tile(tile) {
		case scenario.Outside:
			tile = hull.Empty
		case scenario.Rising:
			tile = hull.Tile(hull.LowRight)
			if solid(-1, 0)+solid(0, 1) > solid(1, 0)+solid(0, -1) {
				tile = hull.Tile(hull.HighLeft)
			}
		case scenario.Falling:
			tile = hull.Tile(hull.LowLeft)
			if solid(1, 0)+solid(0, 1) > solid(-1, 0)+solid(0, -1) {
				tile = hull.Tile(hull.HighRight)
			}
		default:
		}
		plan.Tiles = append(plan.Tiles, tile)
	}
	return plan
}

func newHull(grid *hull.Grid) *Hull {
	h := &Hull{Grid: grid}
	for c := range grid.Find(hull.Tile(scenario.Seat)) {
		h.Seat = new(fmath.Add(h.floor(c), mgl64.Vec2{0, PawnHeight / 2}))
	}
	for _, kind := range [...]scenario.Tile{scenario.Door, scenario.Port} {
		for c := range grid.Find(hull.Tile(kind)) {
			if h.Tile(c.Add(hull.Cell{Y: -1})) != kind {
				h.Doors = append(h.Doors, h.doorAt(c))
			}
		}
	}
	slices.SortFunc(h.Doors, func(a, b Door) int {
		return cmp.Or(cmp.Compare(a.Foot[0], b.Foot[0]), cmp.Compare(a.Foot[1], b.Foot[1]))
	})
	h.Doors = h.Doors[:min(len(h.Doors), scenario.MaxDoors)]
	return h
}

// doorAt returns the door whose lowest tile is in a cell. A port that has been built over is a plain door.
func (h *Hull) doorAt(foot hull.Cell) Door {
	door := Door{Foot: h.floor(foot)}
	for c := foot; h.At(c) == h.At(foot); c.Y++ {
		door.Height++
	}
	left, right := h.At(foot.Add(hull.Cell{X: -1})) == hull.Empty, h.At(foot.Add(hull.Cell{X: 1})) == hull.Empty
	switch {
	case h.Tile(foot) != scenario.Port || left == right:
	case left:
		door.Outward = -1
	default:
		door.Outward = 1
	}
	return door
}

// Tile returns a cell's tile as a scenario writes it.
func (h *Hull) Tile(c hull.Cell) scenario.Tile {
	switch tile := h.At(c); tile {
	case hull.Empty:
		return scenario.Outside
	case hull.Tile(hull.LowRight), hull.Tile(hull.HighLeft):
		return scenario.Rising
	case hull.Tile(hull.LowLeft), hull.Tile(hull.HighRight):
		return scenario.Falling
	default:
		return scenario.Tile(tile)
	}
}

// floor returns the middle of a cell's lower side.
func (h *Hull) floor(c hull.Cell) frames.Local {
	return frames.Local(fmath.Add(h.Corner(c), mgl64.Vec2{0.5, 0}))
}

// bounds returns the box around the rooms. It ends in the middle of an outer door, and takes in the whole of
// a port, so that there is no gap between two ships that have docked.
func (h *Hull) bounds() frames.Bounds {
	low, high := mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}
	if rooms := h.Bounds(); !rooms.IsZero() {
		low, high = mgl64.Vec2(fmath.Sub(rooms.Centre, rooms.HalfSize)), mgl64.Vec2(fmath.Add(rooms.Centre, rooms.HalfSize))
	}
	for _, door := range h.Doors {
		low = mgl64.Vec2{min(low[0], door.Foot[0]), min(low[1], door.Foot[1])}
		high = mgl64.Vec2{max(high[0], door.Foot[0]), max(high[1], door.Foot[1]+door.Height)}
	}
	if low[0] > high[0] {
		return frames.Bounds{}
	}
	return frames.Bounds{Centre: frames.Local(fmath.Scale(fmath.Add(low, high), 0.5)), HalfSize: fmath.Scale(fmath.Sub(high, low), 0.5)}
}

// swing returns the velocity of the centre of mass, less that of the origin.
func (h *Hull) swing(angle, spin float64) mgl64.Vec2 {
	return fmath.Scale(fmath.Perp(fmath.Rotate(h.Mass().Centre, angle)), spin)
}

func doorShape(door Door, ticks uint8) physics.Shape {
	return hullShape(physics.NewBox(door.Box(float64(min(ticks, doorTicks)) / doorTicks)))
}

func hullShape(shape physics.Shape) physics.Shape {
	shape.Friction = 0.9
	shape.Restitution = 0.1
	shape.Category = GroupHull
	return shape
}
