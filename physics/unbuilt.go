package physics

import (
	"math"
	"sync"

	"github.com/orrery/orrery/physics/internal/geom"
)

// A segment of a chain takes 16 bytes as a point and some 300 as a piece, and most of a large world's ground is never
// touched. So a form of long chains has only its measures at first, and builds its pieces when they are asked for.

// isLongChains reports whether shapes are all chains, with more segments than share one box.
func isLongChains(shapes []Shape) bool {
	segments := 0
	for i := range shapes {
		if shapes[i].Geometry != Chain {
			return false
		}
		segments += shapes[i].pieceCount()
	}
	return segments > groupSize
}

// measureChains gives a form of chains all that fit would, but for its pieces and their groups.
func (f *form) measureChains() {
	f.building = new(sync.Once)
	f.depth = math.Inf(1)
	var ends [2]geom.Corner
	for i := range f.def.Shapes {
		shape := &f.def.Shapes[i]
		p := piece{Hull: geom.Hull{Corners: ends[:], Radius: shape.Radius}, depth: shape.Radius, surface: newSurface(shape)}
		for segment := range shape.pieceCount() {
			p.locate(shape.piecePoints(segment), f.centre)
			f.measure(&p)
			if i == 0 && segment == 0 {
				f.bounds = p.box
			}
			f.bounds = around(f.bounds, &p.box)
		}
	}
}

// needPieces must come before any use of the pieces or groups of a body that is not dynamic. Any worker may call it.
func (f *form) needPieces() {
	if f.building != nil {
		f.building.Do(f.buildPieces)
	}
}

func (f *form) buildPieces() {
	for i, shape := range f.def.Shapes {
		f.pieces = f.appendPieces(f.pieces, i, shape)
	}
	f.group()
}
