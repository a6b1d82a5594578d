package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/internal/stage"
)

// Zooms, in logical px/m.
const (
	DefaultZoom = 40.0
	MinZoom     = 2e-10 // 30 AU across a window
	MaxZoom     = 1e6   // 1 µm a pixel
)

const (
	turnRate  = 7.0  // 1/s
	zoomRate  = 16.0 // 1/s
	pilotRate = 3.0  // 1/s
	headroom  = 2.4  // m that the camera looks above the pawn, so that less of the picture is soil
	shipReach = 400  // px that a piloted ship's reach takes at the default zoom
)

// Camera follows the stage's focus. The zero value is at the default zoom.
type Camera struct {
	// Centred puts the focus's own origin in the middle of the screen.
	Centred bool

	anchor    anchor.Anchor
	focus     *stage.Thing
	teleports uint8
	inRoot    float64 // the anchor's angle there, in case its frame goes
	tilt      float64

	angle          spring    // in the anchor's frame
	zoom, pullBack spring    // logarithms, of a factor on DefaultZoom
	wantedZoom     float64   // likewise
	lead           [2]spring // m towards the middle of a piloted ship, in the screen's axes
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

// Anchor returns the content anchor. It is the zero Anchor until there is a focus.
func (c *Camera) Anchor() anchor.Anchor { return c.anchor }

// Zoom returns the present zoom in logical px/m.
func (c *Camera) Zoom() float64 {
	// Pulling back matters only near the default zoom, and would keep the limits out of reach.
	pull := c.pullBack.value * (1 - art.Smoothstep(3, 8, math.Abs(c.zoom.value)))
	return fmath.Clamp(DefaultZoom*math.Exp(c.zoom.value+pull), MinZoom, MaxZoom)
}

// ZoomBy starts an eased zoom by a factor; above 1 is closer.
func (c *Camera) ZoomBy(factor float64) { c.ZoomTo(DefaultZoom * math.Exp(c.wantedZoom) * factor) }

// ZoomTo starts an eased zoom to a value in px/m.
func (c *Camera) ZoomTo(zoom float64) {
	if zoom > 0 {
		c.wantedZoom = math.Log(fmath.Clamp(zoom, MinZoom, MaxZoom) / DefaultZoom)
	}
}

// SetZoom is ZoomTo without the easing.
func (c *Camera) SetZoom(zoom float64) {
	c.ZoomTo(zoom)
	c.zoom = spring{value: c.wantedZoom}
}

// Tilt returns the angle of the focus's axes on the screen, counter-clockwise.
func (c *Camera) Tilt() float64 { return c.tilt }

// ToPawn turns a direction on the screen, with y up, into the focus's own axes.
func (c *Camera) ToPawn(direction mgl64.Vec2) mgl64.Vec2 { return fmath.Rotate(direction, -c.tilt) }

// Update moves the camera on by the seconds since the last drawn frame.
func (c *Camera) Update(s *stage.Stage, seconds float64) {
	c.zoom.approach(c.wantedZoom, zoomRate, seconds)
	if s == nil || s.Focus == nil || s.Focus.Where.Gone() {
		return
	}
	focus := s.Focus
	c.turn(focus, seconds)

	var lead mgl64.Vec2
	pullBack := 0.0
	if ship := s.World.Owner(focus.Where); ship != nil && ship.Hull != nil && focus.Kind == game.KindPawn && focus.Extra.Pawn().Seated {
		lead = fmath.Rotate(frames.Pose{}.From(focus.State.Pose), -c.angle.value).Sub(mgl64.Vec2{0, headroom})
		pullBack = min(0, math.Log(shipReach/ship.Hull.Reach/DefaultZoom))
	}
	c.pullBack.approach(pullBack, pilotRate, seconds)
	for i := range lead {
		c.lead[i].approach(lead[i], pilotRate, seconds)
	}

	pose := focus.State.Pose
	if !c.Centred {
		pose = pose.Moved(c.offset(focus))
	}
	pose.Angle = c.angle.value
	c.anchor, c.tilt = anchor.Anchor{Frame: focus.Where, Pose: pose}, fmath.Wrap(focus.State.Angle-pose.Angle)
	c.inRoot = pose.Angle + shownAngle(focus.Where)
}

// offset frames the focus at ordinary zooms, and closes in on its soles at microscopic ones.
func (c *Camera) offset(focus *stage.Thing) mgl64.Vec2 {
	zoom := c.Zoom()
	framing := mgl64.Vec2{c.lead[0].value, c.lead[1].value + headroom}.Mul(min(1, DefaultZoom/zoom))
	soles := mgl64.Vec2{0, -game.PawnHeight / 2 * art.Smoothstep(math.Log(250), math.Log(2500), math.Log(zoom))}
	return fmath.Rotate(framing, c.angle.value).Add(fmath.Rotate(soles, focus.State.Angle))
}

func (c *Camera) turn(focus *stage.Thing, seconds float64) {
	up := focus.State.Angle
	if gravity := focus.Where.Gravity().At(mgl64.Vec2(focus.State.Point())); fmath.Len(gravity) >= 0.05 {
		up = game.UpAngle(gravity)
	}
	switch from := c.anchor.Frame; {
	case c.focus != focus || c.teleports != focus.Teleports:
		c.angle = spring{value: up}
	case from.Gone():
		c.angle.value = c.inRoot - shownAngle(focus.Where)
	case from != focus.Where:
		c.angle.value += shownAngle(from) - shownAngle(focus.Where)
	}
	c.focus, c.teleports = focus, focus.Teleports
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
