package view

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

func stony(m terrain.Material) bool { return m == terrain.Rock || m == terrain.Ore }

// groundColor is the mean colour of a material at a depth in metres.
func groundColor(m terrain.Material, depth float64) render.Color {
	switch {
	case m == terrain.Regolith:
		return render.RGB(0x787288).Mix(render.RGB(0x5c5678), depth/2)
	case m == terrain.Ore:
		return groundColor(terrain.Rock, depth).Mix(render.RGB(0x2f8fa8), 0.35)
	case stony(m):
		return render.RGB(art.Basal).Mix(render.RGB(0x302e52), depth/terrain.MaxDepth)
	}
	return render.RGB(art.Plum).Mix(render.RGB(0x523a55), depth/6)
}

// triangleLists is what a chunk's picture is built in. It is lent, since a storm builds hundreds a second.
type triangleLists struct {
	vertices   []render.Vertex
	indices    []uint32
	renumbered []uint32 // from 1
}

var groundLists = sync.Pool{New: func() any { return new(triangleLists) }}

func (l *triangleLists) fit(mesh terrain.Mesh) {
	count := len(mesh.Vertices)
	l.vertices, l.indices = slices.Grow(l.vertices, count), slices.Grow(l.indices, len(mesh.Indices))
	l.renumbered = slices.Grow(l.renumbered[:0], count)[:count]
}

// groundBody paints soil, and rock over it that thins out across the triangles which they share.
func groundBody(set *art.Set, key terrain.Key, from terrain.Mesh) *render.Mesh {
	if len(from.Indices) == 0 {
		return nil
	}
	lists := groundLists.Get().(*triangleLists)
	defer groundLists.Put(lists)
	lists.fit(from)
	mesh, renumbered := scratchMesh(), lists.renumbered
	loose := terrain.Soil
	if slices.ContainsFunc(from.Vertices, func(v terrain.Vertex) bool { return v.Material == terrain.Regolith }) {
		loose = terrain.Regolith
	}
	for _, rock := range [...]bool{false, true} {
		vertices, indices := lists.vertices[:0], lists.indices[:0]
		clear(renumbered)
		for triangle := range slices.Chunk(from.Indices, 3) {
			if !slices.ContainsFunc(triangle, func(i uint16) bool { return stony(from.Vertices[i].Material) == rock }) {
				continue
			}
			for _, i := range triangle {
				if renumbered[i] == 0 {
					vertices = append(vertices, groundVertex(key, from.Vertices[i], rock, loose))
					renumbered[i] = uint32(len(vertices))
				}
				indices = append(indices, renumbered[i]-1)
			}
		}
		if pattern := set.Soil; len(indices) > 0 {
			if rock {
				pattern = set.Rock
			}
			mesh.AddTriangles(pattern.Region, vertices, indices)
		}
	}
	return compacted(mesh)
}

func groundVertex(key terrain.Key, v terrain.Vertex, rock bool, loose terrain.Material) render.Vertex {
	vertex := render.Vertex{Position: mgl64.Vec2{float64(v.X), float64(v.Y)}}
	if material := v.Material; stony(material) || !rock {
		if stony(material) != rock {
			material = loose
		}
		// Slow changes of tone hide the pattern's repeats.
		at := key.Corner().Add(vertex.Position).Mul(1.0 / 7)
		tone := 1 + 0.2*(art.Noise(1, at[0], at[1])-0.5)*(1-float64(v.Depth)/terrain.MaxDepth)
		vertex.Color = shaded(groundColor(material, float64(v.Depth)), tone/art.PatternGrey)
	}
	return vertex
}

// coarseSide, in metres, is the most that a cell of a coarse mesh measures.
const coarseSide = 6.4

// cellSideFor returns a side that is small against the bodies in a chunk, or they would lose much of their outline.
func cellSideFor(mesh terrain.Mesh) float64 {
	var deepest float32
	for _, v := range mesh.Vertices {
		deepest = max(deepest, v.Depth)
	}
	return fmath.Clamp(float64(deepest)/2, 1, coarseSide)
}

// coarseBody is a chunk for far away, with the vertices of each cell merged into the shallowest.
// Those on a border merge only with each other, and only under the surface, so the next chunk's agree.
func coarseBody(from terrain.Mesh) *render.Mesh {
	type cell struct {
		x, y     float64
		onBorder bool
	}
	side := cellSideFor(from)
	cellOf := func(v terrain.Vertex) cell {
		x, y := float64(v.X), float64(v.Y)
		switch {
		case min(x, y) > 0 && max(x, y) < terrain.ChunkSize:
			return cell{math.Floor(x / side), math.Floor(y / side), false}
		case v.Depth == 0:
			return cell{x, y, true}
		}
		middle := func(at float64) float64 {
			if at == 0 || at == terrain.ChunkSize {
				return at
			}
			return (math.Floor(at/coarseSide) + 0.5) * coarseSide
		}
		return cell{middle(x), middle(y), true}
	}
	var kept []terrain.Vertex
	slots, merged := map[cell]uint32{}, make([]uint32, len(from.Vertices))
	for i, v := range from.Vertices {
		slot, known := slots[cellOf(v)]
		if !known {
			slot, kept = uint32(len(kept)), append(kept, v)
			slots[cellOf(v)] = slot
		}
		if k := kept[slot]; cmp.Or(cmp.Compare(v.Depth, k.Depth), cmp.Compare(v.X, k.X), cmp.Compare(v.Y, k.Y)) < 0 {
			kept[slot] = v
		}
		merged[i] = slot
	}
	var indices []uint32
	for t := range slices.Chunk(from.Indices, 3) {
		if a, b, c := merged[t[0]], merged[t[1]], merged[t[2]]; a != b && b != c && a != c {
			indices = append(indices, a, b, c)
		}
	}
	if len(indices) == 0 {
		return nil
	}
	mesh, vertices := scratchMesh(), make([]render.Vertex, len(kept))
	for i, v := range kept {
		vertices[i] = render.Vertex{Position: mgl64.Vec2{float64(v.X), float64(v.Y)}, Color: groundColor(v.Material, float64(v.Depth)+1)}
	}
	mesh.AddTriangles(render.Region{}, vertices, indices)
	return compacted(mesh)
}
