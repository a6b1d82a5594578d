package view

import (
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

func init() {
	bakers = append(bakers, func(s *scene) {
		play.BakeBlobs(s.client, rules.Ground, func(cell sim.Cell, packed *terrain.Packed) play.Picture {
			return s.bakeGround(cell, packed.Chunk, packed.Untouched)
		})
	})
}

// Zooms, in px/m, below which chunks fade.
const (
	streamedZoom = 7   // a planet's, into its far ground, before the end of what is streamed is in view
	coarseZoom   = 2.6 // an asteroid's, into coarser ones
)

type groundKey struct {
	frame *frames.Frame
	terrain.Key
}

// groundPicture is one chunk's picture. Whether its planet has air is known
// only when it is attached, so it carries both kinds of surface until then.
type groundPicture struct {
	scene         *scene
	key           groundKey
	body, coarse  *render.Mesh
	hollow        *render.Mesh // the far wall of what has been dug out
	green, barren surface
	asteroid      bool
	buildDetail   func() // nil unless its detail is deferred
	stills        [5]render.StillID
	attached      float64 // s on the scene's clock
}

// bakeGround builds a chunk's picture, on any goroutine. Untouched is how it was before it was edited, or nil.
func (s *scene) bakeGround(key terrain.Key, chunk, untouched *terrain.Chunk) *groundPicture {
	ground := terrain.Ground{Mesh: chunk.Mesh()}
	c := &groundPicture{scene: s, key: groundKey{Key: key}, coarse: coarseBody(ground.Mesh)}
	whole := ground.Mesh
	if untouched != nil {
		whole = untouched.Mesh()
		c.hollow = groundBody(s.art, key, whole)
	}
	c.asteroid = slices.ContainsFunc(whole.Vertices, func(v terrain.Vertex) bool { return v.Material == terrain.Regolith })
	if c.asteroid && untouched == nil {
		c.deferDetail(chunk, ground.Mesh)
		return c
	}
	ground.Shapes = terrain.Colliders(chunk)
	c.body = groundBody(s.art, key, ground.Mesh)
	c.barren = s.newSurface(key, &ground, untouched, false)
	if !c.asteroid {
		c.green = s.newSurface(key, &ground, untouched, true)
	}
	return c
}

func (c *groundPicture) Attach(frame *frames.Frame) bool {
	c.key.frame, c.attached = frame, c.scene.now
	fade := fadeIn
	if old := c.scene.grounds[c.key]; old != nil { // it has been edited
		c.attached, fade = old.attached, 0
	}
	c.scene.grounds[c.key] = c
	// An asteroid is brighter than the same rock underground, to stand out from space.
	top := c.barren
	zoom := coarseZoom
	tint := render.Color{R: 1.5, G: 1.45, B: 1.3, A: 1}
	if e := rules.PlanetKind.Data(c.scene.client.World().Owner(frame)); e != nil && !c.asteroid && onPlanet(c.key.Key, e.Ground) {
		zoom = streamedZoom
		tint = render.White()
		c.coarse = nil
		if e.Sky > 0 {
			top = c.green
		}
	}
	for i, still := range [...]render.Still{
		{Mesh: c.coarse, Layer: layerFarGround, MaxZoom: zoom},
		{Mesh: c.hollow, Layer: layerFarGround, MinZoom: zoom},
		{Mesh: c.body, Layer: layerGround, MinZoom: zoom},
		{Mesh: top.flora, Layer: layerFlora, MinZoom: zoom},
		{Mesh: top.fringe, Layer: layerFringe, MinZoom: zoom},
	} {
		if still.Mesh != nil {
			still.Frame = c.key.frame
			still.Pose = poseAt(c.key.Corner(), 0)
			still.FadeIn = fade
			c.stills[i] = c.scene.scenery.Add(still)
			switch still.Mesh {
			case c.coarse, c.body:
				c.scene.scenery.SetTint(c.stills[i], tint)
			case c.hollow:
				c.scene.scenery.SetTint(c.stills[i], render.RGB(0xaaa4c4))
			}
		}
	}
	c.green, c.barren = surface{}, surface{}
	if c.buildDetail != nil {
		c.scene.detailer.waiting = append(c.scene.detailer.waiting, c)
	}
	return true
}

func onPlanet(key terrain.Key, planet terrain.Planet) bool {
	at := key.Corner()
	return fmath.Len(at) < planet.Height(math.Atan2(at[1], at[0]), 0)+3*terrain.ChunkSize
}

func (c *groundPicture) Remove() {
	c.buildDetail = nil
	for _, id := range c.stills {
		c.scene.scenery.Remove(id)
	}
	if c.scene.grounds[c.key] == c {
		delete(c.scene.grounds, c.key)
	}
}
