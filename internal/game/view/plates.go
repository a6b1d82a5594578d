package view

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/render"
)

// edge is a side of a tile's solid part, between tile corners, with the solid on its left.
type edge struct{ from, to tile }

func (e edge) along() mgl64.Vec2 { return e.to.vec().Sub(e.from.vec()) }

// glazed reports whether a tile is glass: a window, or a slope that smooths only windows.
func (w *hullBuilder) glazed(t tile) bool {
	if lean, ok := w.lean(t); ok {
		side, end := w.at(t.plus(tile{lean.x, 0})), w.at(t.plus(tile{0, lean.y}))
		return (side == scenario.Window || end == scenario.Window) && side != scenario.Hull && end != scenario.Hull
	}
	return w.at(t) == scenario.Window
}

// outline returns the corners of a tile's plate or pane, counter-clockwise, or nil.
func (w *hullBuilder) outline(t tile) []tile {
	if kind := w.at(t); kind == scenario.Hull || kind == scenario.Window {
		return []tile{t, {t.x + 1, t.y}, {t.x + 1, t.y + 1}, {t.x, t.y + 1}}
	}
	if _, slope := w.lean(t); !slope {
		return nil
	}
	var corners []tile
	for _, at := range w.Outline(t.cell()) {
		at = at.Sub(w.origin(t))
		corners = append(corners, t.plus(tile{int(at[0]), int(at[1])}))
	}
	return corners
}

func (w *hullBuilder) buildPlates() {
	type side struct {
		edge
		of tile
	}
	var sides []side
	glassSides := map[edge]bool{} // of every plate and pane
	for t := range w.tiles(2) {   // a trim's mitre depends on the sides beyond it
		corners := w.outline(t)
		if corners == nil {
			continue
		}
		if w.box.Holds(t.cell()) {
			w.plate(t, corners)
		}
		for i, from := range corners {
			e := edge{from, corners[(i+1)%len(corners)]}
			if w.at(t) != scenario.Hull || w.at(across(t, e)) != scenario.Hull {
				sides, glassSides[e] = append(sides, side{e, t}), w.glazed(t)
			}
		}
	}
	// Panes first, so that the plates' trim lies over their frames.
	for _, glass := range [...]bool{true, false} {
		var open []side
		leaving, reaching := map[tile]mgl64.Vec2{}, map[tile]mgl64.Vec2{}
		for _, s := range sides {
			if other, shared := glassSides[edge{s.to, s.from}]; glassSides[s.edge] == glass && (!shared || other != glass) {
				open = append(open, s)
				leaving[s.from] = s.along()
				reaching[s.to] = s.along()
			}
		}
		for _, s := range open {
			if !w.box.Holds(s.of.cell()) {
				continue
			}
			from := section{w.origin(s.from), mitre(reaching[s.from], s.along()), 0}
			to := section{w.origin(s.to), mitre(s.along(), leaving[s.to]), 1}
			w.trim(s.of, s.edge, from, to)
		}
	}
}

// across returns the tile that an edge faces, which for a slope's long side is its own.
func across(t tile, e edge) tile {
	if step := (tile{e.to.y - e.from.y, e.from.x - e.to.x}); step.x == 0 || step.y == 0 {
		return t.plus(step)
	}
	return t
}

func (w *hullBuilder) plate(t tile, corners []tile) {
	picture := &w.art.Plating
	if w.glazed(t) {
		picture = &w.art.Glass
	}
	size := picture.Size()
	repeat := tile{t.x - wrap(t.x, int(size[0])), t.y - wrap(t.y, int(size[1]))}
	first := w.design.First.Box()
	vertices := make([]render.Vertex, len(corners))
	for i, c := range corners {
		tint := render.RGB(0xbcc2da).Mix(render.White(), 1.5*float64(c.y-first.Low.Y)/float64(first.High.Y-first.Low.Y))
		if w.buried(c) {
			tint = render.RGB(0x9aa5c6)
		}
		tint = tint.Mix(soot(c), w.scorched(c))
		vertices[i] = corner(picture, w.origin(c), c.vec().Sub(repeat.vec()), tint)
	}
	w.slice.plates.polygon(picture, vertices...)
}

// buried reports whether a tile corner is well inside, where the plates are bare bulkhead.
func (w *hullBuilder) buried(c tile) bool {
	for i := range 16 {
		if w.at(c.plus(tile{i%4 - 2, i/4 - 2})) == scenario.Outside {
			return false
		}
	}
	return true
}

func (w *hullBuilder) trim(t tile, e edge, from, to section) {
	picture, faces := &w.art.Skin, across(t, e)
	low, high := picture.Low[1], picture.High[1]
	tint := render.White().Mix(soot(t), (w.scorched(e.from)+w.scorched(e.to))/2)
	switch {
	case w.glazed(t) && w.canopy(faces):
		low, high, tint = -0.11, -0.05, tint.Fade(0.45)
	case w.glazed(t) || w.glazed(faces):
		low = -0.11
	case w.room(faces) && faces.y > t.y || w.at(faces) == scenario.Door && faces.y > t.y:
		picture = &w.art.Deck
		low, high = picture.Low[1], picture.High[1]
	case w.indoors(faces):
		picture = &w.art.Lining
		low, high = picture.Low[1], picture.High[1]
	}
	w.slice.trim.strip(picture, from, to, low, high, tint)
}
