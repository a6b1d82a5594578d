package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/render"
)

func (p *pane) drawJoints(t *thing) {
	for _, def := range t.Joints() {
		other := t.World().Of(def.A)
		if other == nil || p.zoom < 1 || def.Kind == physics.Weld && rules.HullOf(other) != nil && rules.HullOf(t.Entity) != nil {
			continue
		}
		in, state := other.Drawn()
		if in == nil || in.Gone() {
			continue
		}
		to := frames.ConvertShown(state.Pose, in, t.in)
		a, b := beside(to, def.AnchorA, 0), beside(t.state.Pose, def.AnchorB, 0)
		pen, start := p.view.In(t.in, layerProps), frames.Pose{Position: a.Position, Fine: a.Fine}
		line := func(width float64, color uint32, points ...mgl64.Vec2) {
			pen.On(layerTrim).Line(start, (width+0.06)*p.zoom, render.RGB(art.Ink).Fade(t.opacity), points...)
			pen.On(layerTrim).Line(start, width*p.zoom, render.RGB(color).Fade(t.opacity), points...)
		}
		switch way := b.From(a); def.Kind {
		case physics.Rope:
			slack := def.Length - way.Len()
			if def.MotorForce > 0 {
				slack = 0 // a winch takes it up
			}
			line(0.05, art.Amber, slackLine(way, slack)...)
		case physics.Spring:
			line(0.04, art.Steel, coil(way)...)
		case physics.Rod:
			line(0.12, art.Steel, mgl64.Vec2{}, way)
		case physics.Slider:
			along := fmath.Rotate(fmath.Unit(def.Axis), to.Angle)
			line(0.1, art.Steel, along.Mul(def.Min), along.Mul(def.Max))
		case physics.Hinge, physics.Weld:
		}
		pen.On(layerPawns).Disc(b, 0.11, render.RGB(art.Ink).Fade(t.opacity))
		pen.On(layerPawns).Disc(b, 0.07, render.RGB(art.Ivory).Fade(t.opacity))
	}
}

// slackLine bows a line a little, by how much of it is to spare.
func slackLine(way mgl64.Vec2, slack float64) (points []mgl64.Vec2) {
	const pieces = 16
	bow := fmath.Perp(fmath.Unit(way)).Mul(-math.Copysign(min(math.Sqrt(max(slack, 0)*way.Len())/4, 0.5), way[0]))
	for i := 0.0; i <= pieces; i++ {
		points = append(points, way.Mul(i/pieces).Add(bow.Mul(math.Sin(math.Pi*i/pieces))))
	}
	return points
}

func coil(way mgl64.Vec2) []mgl64.Vec2 {
	const bends = 14
	points, side := []mgl64.Vec2{{}}, fmath.Perp(fmath.Unit(way)).Mul(0.15)
	for i := 1.0; i < bends; i++ {
		side = side.Mul(-1)
		points = append(points, way.Mul(i/bends).Add(side))
	}
	return append(points, way)
}
