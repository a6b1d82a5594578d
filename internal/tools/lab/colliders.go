package lab

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/render"
)

const maxColliders = 2000 // bodies outlined in one pane

// drawColliders outlines each body's shapes where the body is shown.
func (pt *painter) drawColliders(v *render.View) {
	color := colliderGizmo.color().Mix(render.White(), 0.45)
	for _, t := range pt.survey.inSight[:min(len(pt.survey.inSight), maxColliders)] {
		if t.Body != nil && t.Reach*v.Camera().Zoom > 1 {
			pt.outline(v.In(t.Replica.In, 0), t.Replica.State.Pose, t.Body, 1.5, color)
		}
	}
	for _, f := range pt.survey.frames {
		low, high := v.Visible(f)
		if high[0]-low[0] > 1e5 {
			continue
		}
		pt.bodies = appendGround(pt.bodies[:0], pt.client.World, f, low, high)
		for _, ground := range pt.bodies {
			pt.outline(v.In(f, 0), ground.State().Pose, ground, 1.5, color)
		}
	}
}

func (pt *painter) outline(pen render.Pen, pose frames.Pose, body *frames.Body, width float64, color render.Color) {
	pt.shapes = body.AppendShapes(pt.shapes[:0])
	for _, s := range pt.shapes {
		switch s.Geometry {
		case physics.Polygon:
			pen.Outline(pose, width, color, s.Points...)
		case physics.Chain:
			pen.Line(pose, width, color, s.Points[1:len(s.Points)-1]...)
		case physics.Circle, physics.Capsule:
			a, z := s.Points[0], s.Points[len(s.Points)-1]
			half := z.Sub(a).Mul(0.5)
			middle := pose.Compose(frames.Pose{Position: frames.Local(a.Add(half)), Angle: math.Atan2(half[1], half[0])})
			roundedBox(pen, middle, mgl64.Vec2{half.Len(), 0}, s.Radius, width, color)
		}
	}
}

// roundedBox outlines all that lies within a radius of a box.
func roundedBox(pen render.Pen, middle frames.Pose, half mgl64.Vec2, radius, width float64, color render.Color) {
	const chords = 8 // to a corner
	if half == (mgl64.Vec2{}) {
		pen.Circle(middle, radius, width, color)
		return
	}
	var points [4 * (chords + 1)]mgl64.Vec2
	for corner, sign := range [4]mgl64.Vec2{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}} {
		for i := range chords + 1 {
			sin, cos := math.Sincos((float64(corner) + float64(i)/chords) * math.Pi / 2)
			points[corner*(chords+1)+i] = mgl64.Vec2{sign[0]*half[0] + radius*cos, sign[1]*half[1] + radius*sin}
		}
	}
	pen.Outline(middle, width, color, slices.CompactFunc(points[:], mgl64.Vec2.ApproxEqual)...)
}
