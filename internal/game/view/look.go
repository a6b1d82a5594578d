package view

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/render"
)

// look is the meshes that stand in a frame. Ships of the same tiles share one.
type look struct {
	stills []render.Still
	jets   []jet
}

// framePicture is one frame's use of a look, and the state of a ship's flames.
type framePicture struct {
	scene   *scene
	look    *look
	frame   *frames.Frame
	stills  []render.StillID
	opacity float64
	thrust  mgl64.Vec2 // eased, in the ship's axes; 1 is full boost
	ship    rules.Ship // as it is drawn
	roll    float64
}

// add takes what has been gathered in a slice. Its rooms take two layers.
func (l *look) add(s *hullSlice, rooms render.Layer) {
	for _, still := range [...]render.Still{
		{Mesh: s.walls.mesh(), Layer: rooms},
		{Mesh: s.fittings.mesh(), Layer: rooms + 1, MinZoom: 2},
		{Mesh: s.plates.mesh(), Layer: layerPlates},
		{Mesh: s.trim.mesh(), Layer: layerTrim, MinZoom: 2},
	} {
		if still.Mesh != nil {
			l.stills = append(l.stills, still)
		}
	}
}

func (c *framePicture) Attach(frame *frames.Frame) bool {
	s, left := c.scene, c.look.stills[len(c.stills):]
	for _, still := range left[:min(len(left), stillsPerSlice)] {
		still.Frame = frame
		id := s.scenery.Add(still)
		s.scenery.SetTint(id, render.Color{})
		c.stills = append(c.stills, id)
	}
	if len(left) > stillsPerSlice {
		return false
	}
	c.frame, s.baked[frame], s.fading = frame, c, append(s.fading, c)
	return true
}

// brighten fades all the slices in together, and reports when they are whole.
func (c *framePicture) brighten(seconds float64) bool {
	c.opacity = min(c.opacity+seconds/fadeIn, 1)
	for _, id := range c.stills {
		c.scene.scenery.SetTint(id, render.White().Fade(c.opacity))
	}
	return c.opacity == 1
}

func (c *framePicture) Remove() {
	for _, id := range c.stills {
		c.scene.scenery.Remove(id)
	}
	if c.scene.baked[c.frame] == c {
		delete(c.scene.baked, c.frame)
	}
}
