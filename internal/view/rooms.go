package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/fmath"
	"github.com/orrery/orrery/internal/scenario"
	"github.com/orrery/orrery/internal/view/art"
	"github.com/orrery/orrery/render"
)

const lampReach = 7 // m

func (w *shipwright) buildRooms() {
	w.light = make([]float64, (w.Grid.Width+1)*(w.Grid.Height+1))
	for t, kind := range w.tiles {
		if kind == scenario.Lamp {
			w.shine(t)
		}
	}
	taken := map[tile]bool{} // by portholes
	for t, kind := range w.tiles {
		w.fitPorthole(t, taken)
		switch {
		case kind == scenario.Door:
			w.doorway(t)
		case w.indoors(t) && !taken[t]:
			level := w.level(t)
			if level > 0 {
				level = 2 - level%2
			}
			w.wallTile(&w.slice(t).walls, &w.art.Wall, t, mgl64.Vec2{float64(t.x % 2), float64(level)}, 1)
		}
		if w.room(t) && w.at(t.plus(tile{0, 1})) == scenario.Hull {
			w.slice(t).fittings.stamp(&w.art.Pipes, w.origin(t), 0, 1, 1, w.lit(t))
		}
	}
	for t, kind := range w.tiles {
		w.furnish(t, kind, taken)
	}
}

func (w *shipwright) shine(lamp tile) {
	for y := max(lamp.y-lampReach, 0); y <= min(lamp.y+lampReach, w.Grid.Height); y++ {
		for x := max(lamp.x-lampReach, 0); x <= min(lamp.x+lampReach, w.Grid.Width); x++ {
			w.light[y*(w.Grid.Width+1)+x] += art.Smoothstep(lampReach, 0, math.Hypot(float64(x-lamp.x)-0.5, float64(y-lamp.y)-0.5))
		}
	}
}

// lit returns the light at a tile's bottom left corner.
func (w *shipwright) lit(t tile) render.Color {
	return render.RGB(0x99a0c4).Mix(render.RGB(0xfffaf0), w.light[t.y*(w.Grid.Width+1)+t.x])
}

// level returns how many tiles of room lie under one, down to the floor.
func (w *shipwright) level(t tile) (level int) {
	for w.room(tile{t.x, t.y - level - 1}) {
		level++
	}
	return level
}

// wallTile shows the square of a picture that starts at a point and has a side, in the picture's metres.
func (w *shipwright) wallTile(to *builder, picture *art.Picture, t tile, shows mgl64.Vec2, side float64) {
	var corners [4]render.Vertex
	for i, step := range [...]tile{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		corners[i] = corner(picture, w.origin(t.plus(step)), shows.Add(step.vec().Mul(side)), w.lit(t.plus(step)))
	}
	to.polygon(picture, corners[:]...)
}

// doorway leaves the outer half of an outer door without a wall.
func (w *shipwright) doorway(t tile) {
	at, width := w.origin(t), 1.0
	if w.at(t.plus(tile{1, 0})) == scenario.Outside {
		at[0], width = at[0]+1, -1
	}
	if w.at(t.plus(tile{-int(width), 0})) != scenario.Outside {
		w.wallTile(&w.slice(t).walls, &w.art.Wall, t, mgl64.Vec2{0, 1}, 1)
	} else {
		w.wallTile(&w.slice(t).walls, &w.art.Jamb, t, mgl64.Vec2{0.4, 0.1}, 0.01)
	}
	w.slice(t).fittings.stamp(&w.art.Jamb, at, 0, width, 1, render.White())
}

// fitPorthole cuts a window from a tile up and to the right, if one belongs there. A hall gets larger ones.
func (w *shipwright) fitPorthole(t tile, taken map[tile]bool) {
	free := func(size tile) bool {
		for i := range size.x * size.y {
			at := t.plus(tile{i % size.x, i / size.x})
			if !w.room(at) || w.at(at) == scenario.Seat || taken[at] || at.y == t.y && w.level(at) != w.level(t) {
				return false
			}
		}
		return true
	}
	scale := 0
	switch {
	case t.x%12 == 6 && w.room(t) && w.level(t)%8 == 5 && free(tile{9, 7}):
		scale = 3
	case t.x%6 == 0 && w.room(t) && w.level(t) == 1 && free(tile{3, 2}):
		scale = 1
	}
	for i := range 6 * scale * scale {
		step := tile{i % (3 * scale), i / (3 * scale)}
		at, side := t.plus(step), 1/float64(scale)
		taken[at] = true
		w.wallTile(&w.slice(at).walls, &w.art.Porthole, at, step.vec().Mul(side), side)
	}
}

func (w *shipwright) furnish(t tile, kind scenario.Tile, taken map[tile]bool) {
	to, floor := &w.slice(t).fittings, w.origin(t).Add(mgl64.Vec2{0.5, 0})
	switch {
	case kind == scenario.Seat:
		to.stamp(&w.art.Seat, floor, 0, 1, 1, render.White())
		to.stamp(&w.art.Helm, floor, 0, 1, 1, render.White())
		to.stamp(&w.art.Glow, floor.Add(mgl64.Vec2{1.1, 1.5}), 0, 3, 3, render.RGB(art.Cyan).Fade(0.3).Glow())
	case kind == scenario.Lamp:
		top := floor.Add(mgl64.Vec2{0, 1})
		to.stamp(&w.art.Glow, top.Sub(mgl64.Vec2{0, 0.5}), 0, 5, 3.2, render.RGB(art.Amber).Fade(0.5).Glow())
		to.stamp(&w.art.Lamp, top, 0, 1, 1, render.White())
	case t.x%6 == 4 && w.clearFloor(t, taken):
		dice := art.DiceAt(3, int64(t.x), int64(t.y))
		to.stamp(&w.art.Fittings[(t.x/6+t.y+dice.Pick(2))%len(w.art.Fittings)], floor, 0, 1, 1, w.lit(t))
	}
	if w.room(t) {
		w.forceField(t)
	}
}

// clearFloor reports whether a fitting has room on and beside a tile.
func (w *shipwright) clearFloor(t tile, taken map[tile]bool) bool {
	for dx := -1; dx <= 1; dx++ {
		low, high := t.plus(tile{dx, 0}), t.plus(tile{dx, 1})
		if !w.room(low) || w.at(low) == scenario.Seat || !w.room(high) || taken[high] || w.at(t.plus(tile{dx, -1})) != scenario.Hull {
			return false
		}
	}
	return true
}

// forceField draws a line of light where a room lies open to space.
func (w *shipwright) forceField(t tile) {
	for _, step := range [...]tile{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		if w.at(t.plus(step)) != scenario.Outside {
			continue
		}
		middle, half := w.origin(t).Add(mgl64.Vec2{0.5, 0.5}).Add(step.vec().Mul(0.5)), fmath.Perp(step.vec()).Mul(0.5)
		for _, width := range [...]float64{2.5, 0.3} {
			from, to := section{middle.Sub(half), step.vec().Mul(width), -0.01}, section{middle.Add(half), step.vec().Mul(width), 0.01}
			w.slice(t).fittings.strip(&w.art.Glow, from, to, -0.5, 0.5, render.RGB(art.Cyan).Fade(1-width/4).Glow())
		}
	}
}
