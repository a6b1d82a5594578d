package rules

import (
	"slices"
	"sync/atomic"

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
	Custom   *Custom // nil for most, of which there may be very many
}

// Custom is what a designer has said of a prop. Any field may be zero.
type Custom struct {
	Name    string
	Mass    float64 // kg
	Colour  string  // for scenario.RGB
	Picture string  // the name of one of the Pictures
}

// PropKind is the kind of crates, balls and rocks.
var PropKind = sim.NewKind(Game, "prop", buildProp).
	Preset(Game, "crate", Prop{Kind: scenario.Crate, Size: usualSize}).
	Preset(Game, "ball", Prop{Kind: scenario.Ball, Size: usualSize}).
	Preset(Game, "rock", Prop{Kind: scenario.Rock, Size: usualSize})

func buildProp(_ *sim.Entity, p *Prop) sim.Parts {
	parts := sim.Parts{Body: p.body(), Reach: p.Size * 0.75, Inertial: p.Inertial}
	if p.Custom != nil {
		parts.Name = p.Custom.Name
	}
	return parts
}

// propBody is the body of any prop of one kind, size and mass.
type propBody struct {
	kind scenario.PropKind
	size float64
	physics.BodyDef
}

// lastProps has the last body built of each kind. Props come in thousands that are alike, and the engine copies what it keeps.
var lastProps [4]atomic.Pointer[propBody]

func (p *Prop) body() *physics.BodyDef {
	slot := &lastProps[1+slices.Index([]scenario.PropKind{scenario.Crate, scenario.Ball, scenario.Rock}, p.Kind)]
	last := slot.Load()
	if last == nil || last.kind != p.Kind || last.size != p.Size || last.Mass != p.Mass() {
		last = &propBody{p.Kind, p.Size, physics.BodyDef{Mass: p.Mass(), Shapes: []physics.Shape{p.shape()}}}
		slot.Store(last)
	}
	return &last.BodyDef
}

// Mass returns the prop's, in kg.
func (p *Prop) Mass() float64 {
	density := 50.0 // kg/m²
	switch {
	case p.Custom != nil && p.Custom.Mass > 0:
		return p.Custom.Mass
	case p.Kind == scenario.Ball:
		density = 10
	case p.Kind == scenario.Rock:
		density = 200
	}
	return density * p.Size * p.Height()
}

// Height returns the prop's, in metres.
func (p *Prop) Height() float64 {
	if p.Kind == scenario.Plank {
		return min(0.25, p.Size/4)
	}
	return p.Size
}

func (p *Prop) shape() physics.Shape {
	half := p.Size / 2
	shape := physics.NewBox(mgl64.Vec2{-half, -p.Height() / 2}, mgl64.Vec2{half, p.Height() / 2})
	switch p.Kind {
	case scenario.Ball:
		shape = physics.NewCircle(mgl64.Vec2{}, half)
		shape.Restitution = 0.6
	case scenario.Rock:
		shape.Points = RockOutline(p.Size)
	case scenario.Crate, scenario.Plank:
	}
	shape.Friction, shape.Category = 0.7, GroupProp
	return shape
}

// RockOutline returns the corners of a rock of a width, counter-clockwise.
func RockOutline(size float64) []mgl64.Vec2 {
	corners := []mgl64.Vec2{{0.5, -0.1}, {0.36, 0.3}, {-0.04, 0.46}, {-0.46, 0.2}, {-0.42, -0.3}, {0.16, -0.44}}
	for i, corner := range corners {
		corners[i] = fmath.Scale(corner, size)
	}
	return corners
}
