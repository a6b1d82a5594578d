package view

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

func (w *hullBuilder) furnish(t tile, kind scenario.Tile, taken map[tile]bool) {
	to, floor := &w.slice.fittings, w.origin(t).Add(mgl64.Vec2{0.5, 0})
	switch {
	case kind == scenario.Seat:
		to.stamp(&w.art.Seat, floor, 0, 1, 1, render.White())
		to.stamp(&w.art.Helm, floor, 0, 1, 1, render.White())
		to.stamp(&w.art.Glow, floor.Add(mgl64.Vec2{1.1, 1.5}), 0, 3, 3, render.RGB(art.Cyan).Fade(0.14).Glow())
	case kind == scenario.Lamp:
		top := floor.Add(mgl64.Vec2{0, 1})
		to.stamp(&w.art.Glow, top.Sub(mgl64.Vec2{0, 0.5}), 0, 5, 3.2, render.RGB(art.Amber).Fade(0.5).Glow())
		to.stamp(&w.art.Lamp, top, 0, 1, 1, render.White())
	case wrap(t.x, 6) == 4 && w.clearFloor(t, taken):
		dice := art.DiceAt(3, int64(t.x), int64(t.y))
		to.stamp(&w.art.Fittings[wrap(t.x/6+t.y+dice.Pick(2), len(w.art.Fittings))], floor, 0, 1, 1, w.lit(t))
	}
	if w.room(t) {
		w.forceField(t)
	}
}

// clearFloor reports whether a fitting has room on and beside a tile.
func (w *hullBuilder) clearFloor(t tile, taken map[tile]bool) bool {
	for dx := -1; dx <= 1; dx++ {
		low, high := t.plus(tile{dx, 0}), t.plus(tile{dx, 1})
		if !w.room(low) || w.at(low) == scenario.Seat || !w.room(high) || taken[high] || w.canopy(high) || !w.room(t.plus(tile{dx, 2})) && w.room(t.plus(tile{0, 2})) || w.at(t.plus(tile{dx, -1})) != scenario.Hull {
			return false
		}
	}
	return true
}

// forceField draws a line of light where a room lies open to space.
func (w *hullBuilder) forceField(t tile) {
	for _, step := range [...]tile{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		if w.at(t.plus(step)) != scenario.Outside {
			continue
		}
		middle, half := w.origin(t).Add(mgl64.Vec2{0.5, 0.5}).Add(step.vec().Mul(0.5)), fmath.Perp(step.vec()).Mul(0.5)
		for _, width := range [...]float64{2.5, 0.3} {
			from, to := section{middle.Sub(half), step.vec().Mul(width), -0.01}, section{middle.Add(half), step.vec().Mul(width), 0.01}
			w.slice.fittings.strip(&w.art.Glow, from, to, -0.5, 0.5, render.RGB(art.Cyan).Fade(1-width/4).Glow())
		}
	}
}
