package rules

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// usualSize is the width of a ship's crates, and of what plugins spawn, in metres.
const usualSize = 0.8

// Prop is a loose body.
type Prop struct {
	Kind     scenario.PropKind
	Size     float64 // width, m
	Inertial bool    // it feels its frame's acceleration and turning
}

// PropKind is the kind of crates, balls and rocks.
var PropKind = sim.NewKind(Game, "prop", buildProp).
	Preset(Game, "crate", Prop{Kind: scenario.Crate, Size: usualSize}).
	Preset(Game, "ball", Prop{Kind: scenario.Ball, Size: usualSize}).
	Preset(Game, "rock", Prop{Kind: scenario.Rock, Size: usualSize})

func buildProp(_ *sim.Entity, p *Prop) sim.Parts {
	half := p.Size / 2
	shape := physics.NewBox(mgl64.Vec2{-half, -half}, mgl64.Vec2{half, half})
	density := 50.0 // kg/m²
	switch p.Kind {
	case scenario.Ball:
		shape, density = physics.NewCircle(mgl64.Vec2{}, half), 10
		shape.Restitution = 0.6
	case scenario.Rock:
		shape.Points, density = RockOutline(p.Size), 200
	case scenario.Crate:
	}
	shape.Friction, shape.Category = 0.7, GroupProp
	body := physics.BodyDef{Mass: density * p.Size * p.Size, Shapes: []physics.Shape{shape}}
	return sim.Parts{Body: &body, Reach: p.Size * 0.75, Inertial: p.Inertial}
}

// RockOutline returns the corners of a rock of a width, counter-clockwise.
func RockOutline(size float64) []mgl64.Vec2 {
	corners := []mgl64.Vec2{{0.5, -0.1}, {0.36, 0.3}, {-0.04, 0.46}, {-0.46, 0.2}, {-0.42, -0.3}, {0.16, -0.44}}
	for i, corner := range corners {
		corners[i] = fmath.Scale(corner, size)
	}
	return corners
}
