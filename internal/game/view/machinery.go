package view

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/render"
)

// jet is where a ship's flame comes from.
type jet struct {
	at, blows mgl64.Vec2
	main      bool // an engine, and no small vernier
}

func (w *hullBuilder) buildMachinery() {
	for c := range w.Find(hull.Tile(scenario.Engine)) {
		w.engine(tileOf(c))
	}
	for c := range w.Find(hull.Tile(scenario.Leg)) {
		w.slice.plates.stamp(&w.art.Leg, w.Corner(c), 0, 1, 1, render.White())
	}
	if w.Seat == nil && (w.design.First.Reach() > hangarReach || w.design.Piece != nil) {
		return // nobody flies it
	}
	box := w.design.First.Box()
	low := tileOf(box.Low)
	width := box.High.X - box.Low.X
	height := box.High.Y - box.Low.Y
	for _, x := range [...]int{width * 3 / 10, width * 13 / 20} {
		w.vernier(low.plus(tile{x, 0}), tile{0, -1})
		w.vernier(low.plus(tile{x, height - 1}), tile{0, 1})
	}
	w.vernier(low.plus(tile{width - 1, height / 4}), tile{1, 0})
	if !slices.ContainsFunc(w.jets, func(j jet) bool { return j.blows[0] < 0 }) {
		w.vernier(low.plus(tile{0, height * 3 / 4}), tile{-1, 0})
	}
}

// engine draws one tile of a run that leads from the hull to the open.
func (w *hullBuilder) engine(t tile) {
	past := func(step tile) (scenario.Tile, int) {
		n := 1
		for w.at(t.plus(step.times(n))) == scenario.Engine {
			n++
		}
		return w.at(t.plus(step.times(n))), n - 1
	}
	blows, best := tile{-1, 0}, 0
	for _, step := range [...]tile{{-1, 0}, {0, -1}, {1, 0}, {0, 1}} {
		front, _ := past(step)
		back, _ := past(step.times(-1))
		score := 1
		if back == scenario.Hull {
			score = 2
		}
		if front == scenario.Outside && score > best {
			blows, best = step, score
		}
	}
	_, fromNozzle := past(blows)
	_, fromMount := past(blows.times(-1))
	tint := render.White()
	if w.Tile(t.plus(blows.times(-1-fromMount)).cell()) == scenario.Scrap {
		tint = soot(t)
	}
	middle, half := w.origin(t).Add(mgl64.Vec2{0.5, 0.5}), blows.vec().Mul(0.5)
	shows, out := float64(min(fromNozzle, 2)), fmath.Perp(blows.vec()).Mul(-1)
	w.slice.plates.strip(&w.art.Engine, section{middle.Add(half), out, shows}, section{middle.Sub(half), out, shows + 1}, -0.5, 0.5, tint)
	if fromNozzle == 0 && best > 0 {
		w.jets = append(w.jets, jet{middle.Add(half.Mul(0.8)), blows.vec(), true})
	}
}

// vernier fixes a small jet to the first thing met on the way in from a tile, if that is plain hull.
func (w *hullBuilder) vernier(from, blows tile) {
	for t := from; w.design.First.Box().Holds(t.cell()); t = t.plus(blows.times(-1)) {
		if kind := w.Tile(t.cell()); kind == scenario.Hull && w.at(t.plus(blows)) == scenario.Outside {
			at := w.origin(t).Add(mgl64.Vec2{0.5, 0.5}).Add(blows.vec().Mul(0.5))
			w.slice.plates.stamp(&w.art.Vernier, at, math.Atan2(float64(blows.y), float64(blows.x)), 1, 1, render.White())
			w.jets = append(w.jets, jet{at.Add(blows.vec().Mul(0.2)), blows.vec(), false})
			return
		} else if kind != scenario.Outside {
			return
		}
	}
}
