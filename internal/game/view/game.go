package view

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/game/guide"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
)

// side is the state of one player's game. All but the art is new with each world.
type side struct {
	pane
	camera   camera
	controls controls
	hearing  hearing
	guide    guide.Guide
	pilot    autopilot.Autopilot
	zoom     float64       // px/m that a goal has asked for, or zero
	stormIn  *frames.Frame // where the view was widened for a storm
}

// Game returns the built-in game, for one player.
func Game() play.Game[rules.Input] { return newSide().game() }

func newSide() *side {
	s := &side{}
	s.relief.height = s.relief.at
	return s
}

func (s *side) game() play.Game[rules.Input] {
	return play.Game[rules.Input]{
		Rules: rules.Game, Title: "Orrery", Root: "Space", Zoom: usualZoom, Actions: actions(),
		Load: s.load, Start: s.start, Controls: s.read, Autopilot: s.fly, Update: s.update,
		Camera: s.aim, Tripod: tripod, Draw: s.draw, HUD: s.drawHUD, Help: drawHelp, Pick: s.pick, Goals: countGoals,
	}
}

func (s *side) load(atlas *render.Atlas) error {
	set, err := art.Paint(atlas)
	if err != nil {
		return fmt.Errorf("painting the art: %w", err)
	}
	s.scene = &scene{kit: &kit{art: set, heavens: newHeavens(), own: map[[sha256.Size]byte]render.Region{}}}
	s.backdrop = newBackdrop(&s.pane, atlas)
	return nil
}

func (s *side) start(c *play.Client) error {
	s.scene, s.hearing = newScene(s.scene.kit, c), hearing{}
	s.camera = camera{}
	s.guide = guide.Guide{}
	s.pilot = autopilot.Autopilot{}
	s.stormIn = nil
	return nil
}

func (s *side) fly(c *play.Client) (rules.Input, bool, error) {
	sight := autopilot.Sight{Awaited: c.Awaited()}
	if pawn := c.World().Self().Entity(); pawn != nil {
		sight.Teleports = c.Teleports(pawn)
	}
	return s.pilot.Tick(c.World(), sight)
}

func (s *side) update(c *play.Client) {
	s.scene.update()
	s.hearing.update(s.scene)
	s.scene.advice = s.guide.Advise(c.World())
	zoom := 0.0
	if goal := s.scene.advice.For; goal != nil {
		zoom = goal.Zoom
	}
	if zoom != s.zoom {
		s.zoom = zoom
		c.ZoomTo(cmp.Or(zoom, usualZoom))
	}
	s.frameStorm(c)
}

// frameStorm widens the view while the player is where a storm came, so that it can be seen to arrive.
func (s *side) frameStorm(c *play.Client) {
	const storm = 5000 // arrivals
	pawn := c.World().Self().Entity()
	switch {
	case pawn == nil:
	case s.stormIn == nil && c.Awaited() >= storm:
		s.stormIn = pawn.In()
		c.ZoomTo(min(usualZoom/8, c.Camera().Zoom))
	case s.stormIn != nil && s.stormIn != pawn.In() && c.Awaited() < storm:
		s.stormIn = nil
		c.ZoomTo(usualZoom)
	}
}

func (s *side) aim(c *play.Client, picture *play.Camera) {
	if focus := s.scene.focus; focus != nil {
		s.camera.follow(focus, c.Teleports(focus.Entity), c.Elapsed(), picture)
	}
}

// tripod returns the scripted camera of a precision case.
func tripod(c *play.Client) (play.Camera, bool) {
	script := rules.Brief.Get(c.World()).Camera
	if script == nil {
		return play.Camera{}, false
	}
	frame, state := c.World().FrameNamed(script.Frame), rules.Script{Motion: script.Motion}.At(c.Seconds())
	return play.Camera{Anchor: anchor.Anchor{Frame: frame, Pose: state.Pose}, Zoom: script.Zoom}, frame != nil
}

func countGoals(c *play.Client) (done, total int) {
	return rules.Progress.Get(c.World()).Count(), len(rules.Brief.Get(c.World()).Goals)
}
