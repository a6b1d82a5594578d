package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

const (
	lampReach   = 7  // m
	hangarReach = 30 // m from which a hull may hold ships
)

func (w *hullBuilder) buildRooms() {
	w.lamps = w.lamps[:0]
	for t, kind := range w.tiles(lampReach) {
		if kind == scenario.Lamp {
			w.lamps = append(w.lamps, t)
		}
	}
	taken := map[tile]bool{} // by portholes
	for t := range w.tiles(sliceMargin) {
		w.fitPorthole(t, taken)
	}
	for t, kind := range w.tiles(0) {
		switch {
		case kind == scenario.Door:
			w.doorway(t)
		case w.canopy(t):
			w.glaze(t)
		case w.indoors(t) && !taken[t]:
			level := w.level(t)
			if level > 0 {
				level = 2 - level%2
			}
			w.wallTile(&w.slice.walls, &w.art.Wall, t, mgl64.Vec2{float64(t.x % 2), float64(level)}, 1)
		}
		if w.room(t) && w.ceiling(t.plus(tile{0, 1})) {
			up, along := mgl64.Vec2{0, 1}, float64(wrap(t.x, 3))
			from, to := section{w.origin(t), up, along}, section{w.origin(t.plus(tile{1, 0})), up, along + 1}
			w.slice.fittings.strip(&w.art.Pipes, from, to, w.art.Pipes.Low[1], 1, w.lit(t))
		}
	}
	for t, kind := range w.tiles(0) {
		w.furnish(t, kind, taken)
	}
}

// lit returns the light at a tile's bottom left corner.
func (w *hullBuilder) lit(t tile) render.Color {
	dim, bright := render.RGB(0x99a0c4), render.RGB(0xfff4e4)
	if w.design.First.Reach() > hangarReach { // another hue, against which a docked ship stands out
		dim, bright = render.RGB(0x5f94a0), render.RGB(0xd0f0d8)
	}
	light := 0.0
	for _, lamp := range w.lamps {
		if way := t.vec().Sub(lamp.vec()).Sub(mgl64.Vec2{0.5, 0.5}); way.Dot(way) < lampReach*lampReach {
			light += art.Smoothstep(lampReach, 0, math.Sqrt(way.Dot(way)))
		}
	}
	return dim.Mix(bright, light).Mix(soot(t), 0.8*w.scorched(t))
}

// level returns how many tiles of room lie under one, down to the floor.
func (w *hullBuilder) level(t tile) (level int) {
	for w.room(tile{t.x, t.y - level - 1}) {
		level++
	}
	return level
}

// wallTile shows the square of a picture that starts at a point and has a side, in the picture's metres.
func (w *hullBuilder) wallTile(to *builder, picture *art.Picture, t tile, shows mgl64.Vec2, side float64) {
	var corners [4]render.Vertex
	for i, step := range [...]tile{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		corners[i] = corner(picture, w.origin(t.plus(step)), shows.Add(step.vec().Mul(side)), w.lit(t.plus(step)))
	}
	to.polygon(picture, corners[:]...)
}

// canopy reports whether a room's tile has glass behind it, as it does close under a window.
func (w *hullBuilder) canopy(t tile) bool {
	for up := 1; up <= 3 && w.room(t.plus(tile{0, up - 1})); up++ {
		if w.glazed(t.plus(tile{0, up})) {
			return w.level(t) > 0
		}
	}
	return false
}

func (w *hullBuilder) glaze(t tile) {
	var corners [4]render.Vertex
	square := [...]tile{t, {t.x + 1, t.y}, {t.x + 1, t.y + 1}, {t.x, t.y + 1}}
	for i, c := range square {
		corners[i] = corner(&w.art.Glass, w.origin(c), c.vec().Sub(tile{t.x &^ 3, t.y &^ 3}.vec()), render.White().Fade(0.6))
		if e := (edge{c, square[(i+1)%4]}); w.room(across(t, e)) && !w.canopy(across(t, e)) {
			out := outward(e.along())
			w.slice.fittings.strip(&w.art.Lining, section{w.origin(e.from), out, 0}, section{w.origin(e.to), out, 1}, w.art.Lining.Low[1], 0.05, render.White())
		}
	}
	w.slice.walls.polygon(&w.art.Glass, corners[:]...)
}

// ceiling reports whether a tile is part of a run of hull, along which a pipe can go.
func (w *hullBuilder) ceiling(t tile) bool {
	return w.at(t) == scenario.Hull && (w.at(t.plus(tile{1, 0})) == scenario.Hull || w.at(t.plus(tile{-1, 0})) == scenario.Hull)
}

// doorway leaves the outer half of an outer door without a wall.
func (w *hullBuilder) doorway(t tile) {
	at, width := w.origin(t), 1.0
	if w.at(t.plus(tile{1, 0})) == scenario.Outside {
		at[0], width = at[0]+1, -1
	}
	if w.at(t.plus(tile{-int(width), 0})) != scenario.Outside {
		w.wallTile(&w.slice.walls, &w.art.Wall, t, mgl64.Vec2{0, 1}, 1)
	} else {
		w.wallTile(&w.slice.walls, &w.art.Jamb, t, mgl64.Vec2{0.4, 0.1}, 0.01)
	}
	w.slice.fittings.stamp(&w.art.Jamb, at, 0, width, 1, render.White())
}

// fitPorthole cuts a window from a tile up and to the right, if one belongs there. A hall gets larger ones.
func (w *hullBuilder) fitPorthole(t tile, taken map[tile]bool) {
	free := func(size tile) bool {
		for i := range size.x * size.y {
			at := t.plus(tile{i % size.x, i / size.x})
			if !w.room(at) || w.at(at) == scenario.Seat || taken[at] || w.canopy(at) || at.y == t.y && w.level(at) != w.level(t) {
				return false
			}
		}
		return true
	}
	scale := 0
	switch {
	case wrap(t.x, 12) == 6 && w.room(t) && w.level(t)%8 == 5 && free(tile{9, 7}):
		scale = 3
	case wrap(t.x, 6) == 0 && w.room(t) && w.level(t) == 1 && free(tile{3, 2}):
		scale = 1
	}
	for i := range 6 * scale * scale {
		step := tile{i % (3 * scale), i / (3 * scale)}
		at, side := t.plus(step), 1/float64(scale)
		taken[at] = true
		if w.box.Holds(at.cell()) {
			w.wallTile(&w.slice.walls, &w.art.Porthole, at, step.vec().Mul(side), side)
		}
	}
}
