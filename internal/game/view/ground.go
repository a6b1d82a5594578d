package view

import (
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/render"
)

// Zooms, in px/m, below which chunks fade.
const (
	streamedZoom = 7   // a planet's, into its far ground, before the end of what is streamed is in view
	coarseZoom   = 2.6 // an asteroid's, into coarser ones
)

type groundKey struct {
	frame *frames.Frame
	terrain.Key
}

// groundCostume is one chunk's picture. Whether its planet has air is known
// only when it is worn, so it carries both kinds of surface until then.
type groundCostume struct {
	scene         *Scene
	key           groundKey
	body, coarse  *render.Mesh
	green, barren surface
	asteroid      bool
	stills        [4]render.StillID
	worn          float64 // s on the scene's clock
}

// Ground builds a chunk's picture, on any goroutine.
func (s *Scene) Ground(key terrain.Key, ground *terrain.Ground) stage.Costume {
	c := &groundCostume{scene: s, key: groundKey{Key: key}, body: groundBody(s.art, key, ground.Mesh)}
	c.coarse = coarseBody(ground.Mesh)
	c.asteroid = slices.ContainsFunc(ground.Mesh.Vertices, func(v terrain.Vertex) bool { return v.Material == terrain.Regolith })
	if c.barren = s.newSurface(key, ground, false); !c.asteroid {
		c.green = s.newSurface(key, ground, true)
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
	// An asteroid is brighter than the same rock underground, to stand out from space.
	top, zoom, tint := c.barren, coarseZoom, render.Color{R: 1.5, G: 1.45, B: 1.3, A: 1}
	if e := c.scene.stage.World.Owner(c.key.frame); e != nil && e.Kind == game.KindPlanet && !c.asteroid && onPlanet(c.key.Key, e) {
		if zoom, tint, c.coarse = streamedZoom, render.White(), nil; e.Sky > 0 {
			top = c.green
		}
	}
	for i, still := range [...]render.Still{
		{Mesh: c.coarse, Layer: layerFarGround, MaxZoom: zoom},
		{Mesh: c.body, Layer: layerGround, MinZoom: zoom},
		{Mesh: top.flora, Layer: layerFlora, MinZoom: zoom},
		{Mesh: top.fringe, Layer: layerFringe, MinZoom: zoom},
	} {
		if still.Mesh != nil {
			still.Frame, still.Pose, still.FadeIn = c.key.frame, poseAt(c.key.Corner(), 0), fadeIn
			if c.stills[i] = c.scene.scenery.Add(still); still.Mesh == c.coarse || still.Mesh == c.body {
				c.scene.scenery.SetTint(c.stills[i], tint)
			}
		}
	}
	c.green, c.barren = surface{}, surface{}
}

func onPlanet(key terrain.Key, planet *game.Entity) bool {
	at := key.Corner()
	return fmath.Len(at) < planet.Planet().Height(math.Atan2(at[1], at[0]), 0)+3*terrain.ChunkSize
}

func (c *groundCostume) Remove() {
	for _, id := range c.stills {
		c.scene.scenery.Remove(id)
	}
	if c.scene.grounds[c.key] == c {
		delete(c.scene.grounds, c.key)
	}
}
