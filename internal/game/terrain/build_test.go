package terrain

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/orrery/orrery/fmath"
)

// checkPatch builds chunks that have air all around them, and checks that they
// make one ground: chains that join, and a mesh whose only rim is the outline.
func checkPatch(t interface{ Fatalf(string, ...any) }, chunks []*Chunk) {
	type line [2]mgl64.Vec2
	// Each chain's end, with the direction into it and the direction out.
	joins, sides := map[[3]mgl64.Vec2]int{}, map[line]int{}
	direction := func(from, to mgl64.Vec2) mgl64.Vec2 {
		d := to.Sub(from)
		longer := max(math.Abs(d[0]), math.Abs(d[1]))
		if longer == 0 {
			t.Fatalf("a segment at %v has no length", from)
		}
		return mgl64.Vec2{d[0] / longer, d[1] / longer}
	}
	var outlined, meshed, outlineLength, rimLength float64
	for _, c := range chunks {
		corner := Key{c.Key.X - chunks[0].Key.X, c.Key.Y - chunks[0].Key.Y}.Corner()
		ground := Build(c)
		for i, shape := range ground.Shapes {
			for at, sign := range map[int]int{1: 1, len(shape.Points) - 2: -1} {
				p := shape.Points[at-1:]
				joins[[3]mgl64.Vec2{p[1].Add(corner), direction(p[0], p[1]), direction(p[1], p[2])}] += sign
			}
			for outline := ground.Outlines[i]; len(outline) > 1; outline = outline[1:] {
				direction(outline[0], outline[1])
				outlined += fmath.Cross(outline[0].Add(corner), outline[1].Add(corner)) / 2
				outlineLength += outline[1].Sub(outline[0]).Len()
			}
		}
		for indices := ground.Mesh.Indices; len(indices) > 0; indices = indices[3:] {
			var p [3]mgl64.Vec2
			for k := range p {
				v := ground.Mesh.Vertices[indices[k]]
				p[k] = mgl64.Vec2{float64(v.X), float64(v.Y)}.Add(corner)
			}
			area := fmath.Cross(p[1].Sub(p[0]), p[2].Sub(p[0])) / 2
			if meshed += area; area < 0 {
				t.Fatalf("triangle %v is clockwise", p)
			}
			for k := range p {
				sides[line{p[k], p[(k+1)%3]}]++
			}
		}
	}
	for join, count := range joins {
		if count != 0 {
			t.Fatalf("the chain at %v meets none that agrees with it", join)
		}
	}
	for l, count := range sides {
		rimLength += float64(max(0, count-sides[line{l[1], l[0]}])) * l[1].Sub(l[0]).Len()
	}
	// A crack or a vertex on a side would lengthen the rim.
	if math.Abs(outlined-meshed) > 1e-6 || rimLength > outlineLength+1e-6 {
		t.Fatalf("the outline holds %g m² in %g m, and the mesh %g m² in %g m", outlined, outlineLength, meshed, rimLength)
	}
}

func TestChunksOfAWholeWorldJoinWithoutSeams(t *testing.T) {
	for seed := range uint64(12) {
		radius := 20 + 9.7*float64(seed)
		f := mustField(t, Planet{Radius: radius, Seed: seed, Relief: float64(seed), Plain: float64(seed % 3 * 10)},
			Asteroid{mgl64.Vec2{radius + 10, 0}, 25, seed}, Asteroid{mgl64.Vec2{-160, 160}, 6, seed}, Asteroid{mgl64.Vec2{192, 192}, 3, seed})
		var chunks []*Chunk
		for _, key := range f.AppendChunks(nil, mgl64.Vec2{-1e18, -1e18}, mgl64.Vec2{1e18, 1e18}) {
			chunks = append(chunks, f.Generate(key))
		}
		checkPatch(t, chunks)
	}
}

// Noise about a corner of four chunks has saddles, and samples exactly on the surface.
func TestAnyVoxelsJoinWithoutSeams(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		chunks := []*Chunk{{Key: Key{0, 0}}, {Key: Key{1, 0}}, {Key: Key{0, 1}}, {Key: Key{1, 1}}}
		for i := range 64 {
			density := []int16{-4096, -700, -1, 0, 0, 1, 300, 16384}[random.IntN(8)]
			for _, c := range chunks {
				x, y := 60+i%8-int(c.Key.X)*ChunkSize, 60+i/8-int(c.Key.Y)*ChunkSize
				if min(x, y) >= -1 && max(x, y) <= ChunkSize+1 {
					if c.density[sampleAt(x, y)] = density; density > 0 {
						c.material[sampleAt(x, y)] = Rock
					}
				}
			}
		}
		checkPatch(t, chunks)
	})
}

func TestPlainIsOneLevelSegmentAChunk(t *testing.T) {
	for _, radius := range []float64{600, 640, 205e3, 205e3 + 0.25, 6.371e6, 7e8} {
		f, covered := mustField(t, Planet{Radius: radius, Seed: 3, Relief: 100, Plain: 128}), 0.0
		for _, key := range f.AppendChunks(nil, mgl64.Vec2{-128, radius - 100}, mgl64.Vec2{127, radius + 100}) {
			for _, shape := range Colliders(f.Generate(key)) {
				for _, p := range shape.Points {
					if len(shape.Points) != 4 || p[1]+key.Corner()[1] != radius {
						t.Fatalf("radius %g, chunk %v: %v", radius, key, shape.Points)
					}
				}
				covered += shape.Points[1][0] - shape.Points[2][0]
			}
		}
		if covered != 256 {
			t.Errorf("radius %g: %g m of the plain run leftwards", radius, covered)
		}
	}
}

func TestMaterialsLieInLayersAndTheInteriorIsMerged(t *testing.T) {
	f := mustField(t, hilly())
	depths := map[Material][2]float32{Topsoil: {0, 1.26}, Soil: {1.24, 7}, Rock: {0, MaxDepth}, Ore: {6.99, MaxDepth}}
	seen, triangles := map[Material]bool{}, 0
	keys := f.AppendChunks(nil, mgl64.Vec2{0, 204.8e3}, mgl64.Vec2{1000, 205.1e3})
	for _, key := range keys {
		mesh := Build(f.Generate(key)).Mesh
		triangles += len(mesh.Indices) / 3
		for _, v := range mesh.Vertices {
			want, ok := depths[v.Material]
			if seen[v.Material] = true; !ok || v.Depth > want[1] || v.Depth > 0 && v.Depth < want[0] {
				t.Fatalf("chunk %v has %+v", key, v)
			}
		}
	}
	if mean := triangles / len(keys); len(seen) != len(depths) || mean > 2*ChunkSize*ChunkSize/5 {
		t.Fatalf("saw %v, in %d triangles a chunk", seen, mean)
	}
}
