package view

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/fmath"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/terrain"
	"github.com/orrery/orrery/internal/view/art"
	"github.com/orrery/orrery/render"
)

// streamedZoom is the zoom in px/m below which a planet's chunks give way to its
// far ground, before the end of what is streamed comes into view.
const streamedZoom = 7

type groundKey struct {
	frame *frames.Frame
	terrain.Key
}

// groundCostume is one chunk's picture. Whether its planet has air is known
// only when it is worn, so it carries both kinds of surface until then.
type groundCostume struct {
	scene         *Scene
	key           groundKey
	body          *render.Mesh
	green, barren surface
	asteroid      bool
	stills        [3]render.StillID
	worn          float64 // s on the scene's clock
}

// Ground builds a chunk's picture, on any goroutine.
func (s *Scene) Ground(key terrain.Key, ground *terrain.Ground) stage.Costume {
	c := &groundCostume{scene: s, key: groundKey{Key: key}, body: groundBody(s.art, key, ground.Mesh)}
	c.asteroid = slices.ContainsFunc(ground.Mesh.Vertices, func(v terrain.Vertex) bool { return v.Material == terrain.Regolith })
	if c.barren = newSurface(s.art, key, ground, false); !c.asteroid {
		c.green = newSurface(s.art, key, ground, true)
	}
	return c
}

func (c *groundCostume) Wear(frame *frames.Frame) bool {
	s := c.scene
	c.key.frame, c.worn = frame, s.now
	s.grounds[c.key] = c
	if s.stage == nil || s.stage.World.Frames != frame.World() {
		s.early = append(s.early, c)
	} else {
		c.hang()
	}
	return true
}

func (c *groundCostume) hang() {
	if c.key.frame.Gone() {
		return
	}
	top, bodyZoom, topZoom := c.barren, 0.0, 2.5
	if e := c.scene.stage.World.Owner(c.key.frame); e != nil && e.Kind == game.KindPlanet && !c.asteroid &&
		fmath.Len(c.key.Corner()) < e.Size+e.Relief+2*terrain.ChunkSize {
		if bodyZoom, topZoom = streamedZoom, streamedZoom; e.Sky > 0 {
			top = c.green
		}
	}
	for i, still := range [...]render.Still{
		{Mesh: top.flora, Layer: layerFlora, MinZoom: topZoom},
		{Mesh: c.body, Layer: layerGround, MinZoom: bodyZoom},
		{Mesh: top.fringe, Layer: layerFringe, MinZoom: topZoom},
	} {
		if still.Mesh != nil {
			still.Frame, still.Pose, still.FadeIn = c.key.frame, poseAt(c.key.Corner(), 0), fadeIn
			c.stills[i] = c.scene.scenery.Add(still)
		}
	}
	c.green, c.barren = surface{}, surface{}
}

func (c *groundCostume) Remove() {
	for _, id := range c.stills {
		c.scene.scenery.Remove(id)
	}
	if c.scene.grounds[c.key] == c {
		delete(c.scene.grounds, c.key)
	}
}

func stony(m terrain.Material) bool { return m == terrain.Rock || m == terrain.Ore }

// groundColor is the mean colour of a material at a depth in metres.
func groundColor(m terrain.Material, depth float64) render.Color {
	switch {
	case m == terrain.Regolith:
		return render.RGB(art.Ash).Mix(render.RGB(0x736b8a), depth/2)
	case m == terrain.Ore:
		return groundColor(terrain.Rock, depth).Mix(render.RGB(0x2f8fa8), 0.35)
	case stony(m):
		return render.RGB(art.Basal).Mix(render.RGB(0x302e52), depth/terrain.MaxDepth)
	}
	return render.RGB(art.Plum).Mix(render.RGB(0x523a55), depth/6)
}

// groundBody paints soil, and rock over it that thins out across the triangles which they share.
func groundBody(set *art.Set, key terrain.Key, from terrain.Mesh) *render.Mesh {
	if len(from.Indices) == 0 {
		return nil
	}
	mesh, renumbered := &render.Mesh{}, make([]uint32, len(from.Vertices)) // from 1
	loose := terrain.Soil
	if slices.ContainsFunc(from.Vertices, func(v terrain.Vertex) bool { return v.Material == terrain.Regolith }) {
		loose = terrain.Regolith
	}
	vertices, indices := make([]render.Vertex, 0, len(from.Vertices)), make([]uint32, 0, len(from.Indices))
	for _, rock := range [...]bool{false, true} {
		vertices, indices = vertices[:0], indices[:0]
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
	return mesh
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
