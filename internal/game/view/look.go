package view

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
)

// look is the meshes that stand in a frame. Ships of the same tiles share one.
type look struct {
	stills []render.Still
	places []tile // of the slice that each still belongs to
	jets   []jet
	hull   *rules.Hull // that it shows, if it is a ship's
	abrupt bool        // it was part of another's picture a moment ago, so it does not fade in
}

// add takes what has been gathered in a slice. Its rooms take two layers.
func (l *look) add(place tile, s *hullSlice, rooms render.Layer) {
	for _, still := range [...]render.Still{
		{Mesh: s.walls.mesh(), Layer: rooms},
		{Mesh: s.fittings.mesh(), Layer: rooms + 1, MinZoom: 2},
		{Mesh: s.plates.mesh(), Layer: layerPlates},
		{Mesh: s.trim.mesh(), Layer: layerTrim, MinZoom: 2},
	} {
		if still.Mesh != nil {
			l.stills, l.places = append(l.stills, still), append(l.places, place)
		}
	}
}

// hung is a look's stills in a frame. They are invisible until they are tinted.
type hung struct {
	scene  *scene
	look   *look
	stills []hungStill
}

type hungStill struct {
	id    render.StillID
	place tile
}

func (h *hung) Attach(frame *frames.Frame) bool {
	for range min(len(h.look.stills)-len(h.stills), stillsPerSlice) {
		still := h.look.stills[len(h.stills)]
		still.Frame = frame
		id := h.scene.scenery.Add(still)
		h.scene.scenery.SetTint(id, render.Color{})
		h.stills = append(h.stills, hungStill{id, h.look.places[len(h.stills)]})
	}
	return len(h.stills) == len(h.look.stills)
}

func (h *hung) Remove() {
	for _, still := range h.stills {
		h.scene.scenery.Remove(still.id)
	}
}

// framePicture is one frame's use of a look, and the state of a ship's flames.
type framePicture struct {
	hung
	frame   *frames.Frame
	opacity float64
	baking  bool       // a worker is building the slices that have changed
	thrust  mgl64.Vec2 // eased, in the ship's axes; 1 is full boost
	ship    rules.Ship // as it is drawn
	roll    float64
}

func (c *framePicture) Attach(frame *frames.Frame) bool {
	if !c.hung.Attach(frame) {
		return false
	}
	s := c.scene
	c.frame, s.baked[frame] = frame, c
	s.fading = append(s.fading, c)
	if c.look.abrupt {
		c.brighten(fadeIn)
	}
	return true
}

// brighten fades all the slices in together, and reports when they are whole.
func (c *framePicture) brighten(seconds float64) bool {
	c.opacity = min(c.opacity+seconds/fadeIn, 1)
	for _, still := range c.stills {
		c.scene.scenery.SetTint(still.id, render.White().Fade(c.opacity))
	}
	return c.opacity == 1
}

func (c *framePicture) Remove() {
	c.hung.Remove()
	if c.scene.baked[c.frame] == c {
		delete(c.scene.baked, c.frame)
	}
}

// follow keeps a ship's picture up with its tiles. A tile or two show at once. More than that goes to
// a worker and the arrival budget, and the old picture stays until the new one is whole.
func (c *framePicture) follow(design *rules.Design, now *rules.Hull) {
	const fewSlices = 4
	if c.baking || now.Grid == c.look.hull.Grid {
		return
	}
	places, patch := changedSlices(now, c.look.hull), &hung{scene: c.scene}
	bake := func() play.Picture {
		patch.look = newHullLook(c.scene.art, design, now, places)
		return patch
	}
	if len(places) <= fewSlices {
		picture := bake()
		for done := false; !done; {
			done = picture.Attach(c.frame)
		}
		c.replace(places, patch)
		return
	}
	c.baking = true
	c.scene.client.Rebake(c.frame, bake, func(attached bool) {
		c.baking = false
		if attached {
			c.replace(places, patch)
		}
	})
}

// replace shows a patch in place of some slices and the machinery.
func (c *framePicture) replace(places map[tile]bool, patch *hung) {
	if c.scene.baked[c.frame] != c { // the ship has gone meanwhile
		patch.Remove()
		return
	}
	c.stills = slices.DeleteFunc(c.stills, func(old hungStill) bool {
		stale := places[old.place] || old.place == machineryPlace
		if stale {
			c.scene.scenery.Remove(old.id)
		}
		return stale
	})
	c.stills, c.look = append(c.stills, patch.stills...), patch.look
	c.brighten(0)
}
