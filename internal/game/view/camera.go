package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
)

// usualZoom is in logical px/m.
const usualZoom = 40.0

const (
	turnRate  = 7.0 // 1/s
	pilotRate = 3.0 // 1/s
	headroom  = 2.4 // m that the camera looks above the pawn, so that less of the picture is soil
	shipReach = 400 // px that a piloted ship's reach takes at the default zoom
)

// camera keeps the focus upright, and frames the ship that it flies.
type camera struct {
	focus     sim.ID
	in        *frames.Frame
	teleports uint8
	inRoot    float64 // the camera's angle there, in case its frame goes
	tilt      float64 // of the focus's axes on the screen, counter-clockwise

	angle    spring    // in the focus's frame
	pullBack spring    // the logarithm of a factor on the zoom
	lead     [2]spring // m towards the middle of a piloted ship, in the screen's axes
}

// spring is critically damped and solved exactly, so it takes the same time at any frame rate.
type spring struct{ value, speed float64 }

func (s *spring) approach(target, rate, seconds float64) {
	gap, decay := s.value-target, math.Exp(-rate*seconds)
	drift := (s.speed + rate*gap) * seconds
	s.value, s.speed = target+(gap+drift)*decay, (s.speed-rate*drift)*decay
	if math.Abs(s.value-target)+math.Abs(s.speed) < 1e-12 {
		*s = spring{value: target}
	}
}

// toPawn turns a direction on the screen, with y up, into the focus's own axes.
func (c *camera) toPawn(direction mgl64.Vec2) mgl64.Vec2 { return fmath.Rotate(direction, -c.tilt) }

// follow amends a picture's camera, some seconds after the last.
func (c *camera) follow(focus *thing, teleports uint8, seconds float64, picture *play.Camera) {
	c.turn(focus, teleports, seconds)
	var lead mgl64.Vec2
	pullBack := 0.0
	if pawn, _ := rules.Pawns.Drawn(focus.Entity); pawn.Seated && focus.World().Owner(focus.in) != nil {
		lead = fmath.Rotate(frames.Pose{}.From(focus.state.Pose), -c.angle.value).Sub(mgl64.Vec2{0, headroom})
		pullBack = min(0, math.Log(shipReach/focus.World().Owner(focus.in).Reach()/usualZoom))
	}
	c.pullBack.approach(pullBack, pilotRate, seconds)
	for i := range lead {
		c.lead[i].approach(lead[i], pilotRate, seconds)
	}
	// Pulling back matters only near the usual zoom, and would keep the limits out of reach.
	picture.Zoom *= math.Exp(c.pullBack.value * (1 - art.Smoothstep(3, 8, math.Abs(math.Log(picture.Zoom/usualZoom)))))
	pose := focus.state.Pose
	if !picture.Centred {
		pose = pose.Moved(c.offset(focus, picture.Zoom))
	}
	pose.Angle = c.angle.value
	picture.Anchor = anchor.Anchor{Frame: focus.in, Pose: pose}
	c.tilt, c.inRoot = fmath.Wrap(focus.state.Angle-pose.Angle), pose.Angle+shownAngle(focus.in)
}

// offset frames the focus at ordinary zooms, and closes in on its soles at microscopic ones.
func (c *camera) offset(focus *thing, zoom float64) mgl64.Vec2 {
	framing := mgl64.Vec2{c.lead[0].value, c.lead[1].value + headroom}.Mul(min(1, usualZoom/zoom))
	soles := mgl64.Vec2{0, -rules.PawnHeight / 2 * art.Smoothstep(math.Log(250), math.Log(2500), math.Log(zoom))}
	return fmath.Rotate(framing, c.angle.value).Add(fmath.Rotate(soles, focus.state.Angle))
}

func (c *camera) turn(focus *thing, teleports uint8, seconds float64) {
	up := focus.state.Angle
	if weight := rules.Weight(focus.World(), focus.in, focus.state.Point()); fmath.Len(weight) >= 0.05 {
		up = rules.UpAngle(weight)
	}
	switch {
	case c.focus != focus.ID() || c.teleports != teleports:
		c.angle = spring{value: up}
	case c.in.Gone():
		c.angle.value = c.inRoot - shownAngle(focus.in)
	case c.in != focus.in:
		c.angle.value += shownAngle(c.in) - shownAngle(focus.in)
	}
	c.focus, c.in, c.teleports = focus.ID(), focus.in, teleports
	c.angle.value = up + fmath.Wrap(c.angle.value-up)
	c.angle.approach(up, turnRate, seconds)
}

// shownAngle returns a frame's angle in the root, as it is drawn.
func shownAngle(f *frames.Frame) (angle float64) {
	for ; f.Parent() != nil; f = f.Parent() {
		angle += f.Shown().Angle
	}
	return angle
}
