package view

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

// surface is what dresses a chunk: flora stands behind the ground, and the fringe lies on it.
type surface struct{ flora, fringe *render.Mesh }

type surfaceBuilder struct {
	art           *art.Set
	key           terrain.Key
	untouched     *terrain.Chunk // nil unless it has been edited
	green         bool
	trees, plants builder
	fringe        builder
}

func (s *scene) newSurface(key terrain.Key, ground *terrain.Ground, untouched *terrain.Chunk, green bool) surface {
	g, _ := s.surfaceBuilders.Get().(*surfaceBuilder)
	if g == nil {
		g = &surfaceBuilder{art: s.art}
	}
	g.key, g.green = key, green
	g.untouched = untouched
	g.bury(ground.Mesh)
	for _, chain := range ground.Shapes {
		g.edge(chain.Points)
	}
	made := surface{g.trees.mesh(&g.plants), g.fringe.mesh()}
	s.surfaceBuilders.Put(g)
	return made
}

// diceAt returns dice that follow from a place alone, so that an edit moves nothing that it does not touch.
func (g *surfaceBuilder) diceAt(at mgl64.Vec2) art.Dice {
	const steps = 16 // in a metre
	return art.DiceAt(7, g.key.X*terrain.ChunkSize*steps+int64(at[0]*steps), g.key.Y*terrain.ChunkSize*steps+int64(at[1]*steps))
}

// edge lays a whole number of copies of a strip along a chain, so that it meets
// the next chunk's. The chain's end points are that chunk's, and give the joint its angle.
func (g *surfaceBuilder) edge(chain []mgl64.Vec2) {
	picture := &g.art.Crust
	if g.green {
		picture = &g.art.Turf
	}
	length, width := 0.0, picture.Size()[0]
	for i := 1; i < len(chain)-2; i++ {
		length += fmath.Len(chain[i+1].Sub(chain[i]))
	}
	stretch := max(math.Round(length/width), 1) * width / length
	along := 0.0
	for i := 1; i < len(chain)-2; i++ {
		a, b := chain[i], chain[i+1]
		side := b.Sub(a)
		outA := mitre(a.Sub(chain[i-1]), side)
		outB := mitre(side, chain[i+2].Sub(b))
		span := fmath.Len(side)
		cut := func(t, along float64) section {
			return section{a.Add(side.Mul(t)), outA.Add(outB.Sub(outA).Mul(t)), along}
		}
		// Nothing has grown or weathered where the ground has been dug or filled.
		fresh := g.untouched != nil && math.Abs(g.untouched.DepthAt(a.Add(b).Mul(0.5))) > 0.25
		if fresh {
			g.fringe.strip(&g.art.Crust, cut(0, 0.3), cut(1, 0.3+min(span, 1.5)), g.art.Crust.Low[1]/2, g.art.Crust.High[1], render.RGB(0xc9bfd6))
			continue
		}
		for t := 0.0; t < 1; {
			end := min(1, t+(width-along)/(span*stretch))
			reached := min(along+(end-t)*span*stretch, width)
			g.fringe.strip(picture, cut(t, along), cut(end, reached), picture.Low[1], picture.High[1], render.White())
			t, along = end, reached
			if along > width-1e-6 {
				along = 0
			}
		}
		const spacing = 1.35 // m between plants, in the mean
		dice := g.diceAt(a)
		for next := dice.Between(0, spacing); next < span; next += dice.Between(0.5, 2*spacing-0.5) {
			g.plant(&dice, a.Add(side.Mul(next/span)), outward(side))
		}
	}
}

func (g *surfaceBuilder) plant(d *art.Dice, at, normal mgl64.Vec2) {
	size := d.Between(0.7, 1.15)
	mirror := float64(2*d.Pick(2) - 1)
	slope := rules.UpAngle(normal.Mul(-1))
	switch roll := d.Roll(); {
	case roll < 0.12 || !g.green && roll < 0.35:
		size *= d.Between(0.3, 0.9)
		g.plants.stamp(&g.art.Stones[d.Pick(len(g.art.Stones))], at.Add(normal.Mul(0.12*size)), slope, mirror*size, size, render.RGB(0xb3a9c4))
	case !g.green:
		if roll > 0.96 {
			g.plants.stamp(&g.art.Crystal, at.Add(normal.Mul(0.2)), slope, 1.3*mirror*size, 1.3*size, render.White())
		}
	case roll < 0.23:
		size *= d.Between(0.9, 1.25)
		up := rules.UpAngle(g.key.Corner().Add(at).Mul(-1))
		g.trees.stamp(&g.art.Trees[d.Pick(len(g.art.Trees))], at, up, mirror*size, size, shaded(render.White(), d.Between(0.85, 1)))
	default:
		kind := max(d.Pick(len(g.art.Plants)+2)-2, 0) // mostly grass
		g.plants.stamp(&g.art.Plants[kind], at, slope, mirror*size, size, render.White())
	}
}

// bury sets crystals in ore, and stones in soil: thickly where it meets the rock, which hides the voxels' steps.
func (g *surfaceBuilder) bury(mesh terrain.Mesh) {
	border := make([]bool, len(mesh.Vertices))
	for triangle := range slices.Chunk(mesh.Indices, 3) {
		for k, i := range triangle {
			if stony(mesh.Vertices[i].Material) && !stony(mesh.Vertices[triangle[(k+1)%3]].Material) {
				border[i] = true
			}
		}
	}
	for i, v := range mesh.Vertices {
		if v.Depth < 1.3 || v.X == terrain.ChunkSize || v.Y == terrain.ChunkSize {
			continue
		}
		d := g.diceAt(mgl64.Vec2{float64(v.X), float64(v.Y)})
		at, size := mgl64.Vec2{float64(v.X) + d.Between(-0.4, 0.4), float64(v.Y) + d.Between(-0.4, 0.4)}, d.Between(0.6, 1.3)
		stone, tint := &g.art.Stones[d.Pick(len(g.art.Stones))], shaded(groundColor(terrain.Rock, float64(v.Depth)), 1.45)
		switch roll := d.Roll(); {
		case v.Material == terrain.Ore && roll < 0.45:
			g.fringe.stamp(&g.art.Crystal, at, d.Between(-1, 1), 1.2*size, 1.2*size, render.White())
		case border[i] && roll < 0.8:
			g.fringe.stamp(stone, at, d.Between(-0.5, 0.5), 1.2*size, 1.2*size, tint)
		case !stony(v.Material) && roll < 0.08:
			g.fringe.stamp(stone, at, d.Between(-0.5, 0.5), 0.6*size, 0.6*size, tint)
		}
	}
}
