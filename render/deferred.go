package render

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// Deferred returns a mesh that takes no memory until it is first drawn, for detail of which little is ever in view.
// Build is called then, once, and returns triangles that lie between the corners low and high, or nil for none.
// To keep that work out of a drawn frame, make build with sync.OnceValue, and have a worker call it as the mesh comes near.
func Deferred(low, high mgl64.Vec2, build func() *Mesh) *Mesh {
	if !fmath.Finite(low[0], low[1], high[0], high[1]) || low[0] > high[0] || low[1] > high[1] {
		panic(fmt.Sprintf("render: a deferred mesh needs finite corners, the lower one first, but has %v and %v", low, high))
	}
	return &Mesh{bounds: box{low, high}, kept: true, build: build}
}

// fill gives a deferred mesh its triangles. It keeps its bounds, by whose middle its stills were placed.
func (m *Mesh) fill() {
	if m.build == nil {
		return
	}
	built, bounds := m.build(), m.bounds
	*m = Mesh{}
	if built != nil {
		built.fill()
		built.kept = true
		*m = *built
	}
	m.bounds, m.kept = bounds, true
}
