package physics

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	// largest and smallest bound every input, so that no product overflows.
	largest  = 1e40
	smallest = 1 / largest
	// shortestEdge is in metres. A shorter one has no dependable normal.
	shortestEdge = 1e-6
)

func inRange(values ...float64) bool {
	for _, v := range values {
		if !(math.Abs(v) <= largest) {
			return false
		}
	}
	return true
}

func finite(name string, values ...float64) error {
	for _, v := range values {
		if !inRange(v) {
			return fmt.Errorf("%s %g is not finite or is beyond %g", name, v, largest)
		}
	}
	return nil
}

func notNegative(name string, value float64) error {
	if !inRange(value) || value < 0 {
		return fmt.Errorf("%s %g is negative or not finite", name, value)
	}
	return nil
}

// Validate returns the error with which every engine refuses the state, or nil.
func (s State) Validate() error {
	if !inRange(s.Position[0], s.Position[1], s.Angle, s.Velocity[0], s.Velocity[1], s.Spin) {
		return fmt.Errorf("state %+v is not finite or is beyond %g", s, largest)
	}
	return nil
}

// Validate returns the error with which every engine refuses the field, or nil.
func (g Gravity) Validate() error {
	if !inRange(g.Uniform[0], g.Uniform[1], g.Centre[0], g.Centre[1], g.Surface, g.Radius) {
		return fmt.Errorf("gravity %+v is not finite or is beyond %g", g, largest)
	}
	if g.Surface != 0 && g.Radius < shortestEdge {
		return fmt.Errorf("radial gravity needs a positive radius, not %g", g.Radius)
	}
	return nil
}

// Validate returns the error with which every engine refuses the body, or nil.
func (d BodyDef) Validate() error {
	if err := d.validate(); err != nil {
		return fmt.Errorf("body %d: %w", d.Key, err)
	}
	return nil
}

func (d BodyDef) validate() error {
	for i, shape := range d.Shapes {
		if err := shape.Validate(d.Kind); err != nil {
			return fmt.Errorf("shape %d: %w", i, err)
		}
	}
	return d.validateSettings(func() float64 { return d.MassData().Mass })
}

// validateSettings checks all but the shapes. It calls weigh if their densities give the mass.
func (d BodyDef) validateSettings(weigh func() float64) error {
	switch {
	case d.Key == 0:
		return errors.New("the key must not be zero")
	case d.Kind > Static:
		return fmt.Errorf("unknown kind %d", d.Kind)
	case !inRange(d.Mass) || d.Mass < 0:
		return fmt.Errorf("mass %g is not positive and finite", d.Mass)
	case !inRange(d.Inertia) || d.Inertia != 0 && d.Inertia < smallest:
		return fmt.Errorf("inertia %g is neither zero nor positive and finite", d.Inertia)
	case d.Mass == 0 && d.Kind == Dynamic && d.Centre != mgl64.Vec2{}:
		return fmt.Errorf("centre %v needs a mass: densities give their own", d.Centre)
	}
	if d.Kind == Dynamic && d.Mass < smallest {
		if mass := weigh(); mass < smallest || mass > largest {
			return fmt.Errorf("mass %g is not positive and finite: give a mass, or a density to a solid shape", mass)
		}
	}
	return errors.Join(
		finite("centre", d.Centre[0], d.Centre[1]), finite("gravity scale", d.GravityScale),
		notNegative("linear damping", d.LinearDamping), notNegative("angular damping", d.AngularDamping), d.State.Validate())
}

// Validate returns the error with which every engine refuses the shape on a
// body of this kind, or nil.
func (s Shape) Validate(kind Kind) error {
	err := errors.Join(
		notNegative("friction", s.Friction), notNegative("density", s.Density), notNegative("depth", s.Depth),
		notNegative("rolling resistance", s.RollingResistance), finite("surface speed", s.SurfaceSpeed),
		finite("one-way direction", s.OneWay[0], s.OneWay[1]))
	if err != nil {
		return err
	}
	if s.OneWay != (mgl64.Vec2{}) && geom.From(s.OneWay).Len() < shortestEdge {
		return fmt.Errorf("one-way direction %v is too short", s.OneWay)
	}
	if s.Depth > 0 && (s.Geometry != Chain || s.Sensor || s.OneWay != mgl64.Vec2{}) {
		return fmt.Errorf("only a solid chain has a depth, and this shape's is %g", s.Depth)
	}
	if !(s.Restitution >= 0 && s.Restitution <= 1) {
		return fmt.Errorf("restitution %g is not from 0 to 1", s.Restitution)
	}
	for i, point := range s.Points {
		if !inRange(point[0], point[1]) {
			return fmt.Errorf("point %d, %v, is not finite or is beyond %g", i, point, largest)
		}
		if i > 0 && geom.From(point).Sub(geom.From(s.Points[i-1])).Len() < shortestEdge {
			return fmt.Errorf("points %d and %d coincide at %v", i-1, i, point)
		}
	}
	switch s.Geometry {
	case Circle:
		return s.validateRound("circle", 1)
	case Capsule:
		return s.validateRound("capsule", 2)
	case Polygon, Chain:
		if s.Radius != 0 {
			return fmt.Errorf("only circles and capsules have a radius, and this shape's is %g", s.Radius)
		}
		if s.Geometry == Polygon {
			return validatePolygon(s.Points)
		}
		if kind == Dynamic {
			return errors.New("a chain cannot be part of a dynamic body")
		}
		if len(s.Points) < 4 {
			return fmt.Errorf("a chain needs at least 4 points, not %d", len(s.Points))
		}
		return nil
	}
	return fmt.Errorf("unknown geometry %d", s.Geometry)
}

func (s Shape) validateRound(name string, points int) error {
	if len(s.Points) != points {
		return fmt.Errorf("a %s has %d points, and needs %d", name, len(s.Points), points)
	}
	if !inRange(s.Radius) || s.Radius < shortestEdge {
		return fmt.Errorf("a %s needs a positive, finite radius, not %g", name, s.Radius)
	}
	return nil
}

func validatePolygon(points []mgl64.Vec2) error {
	if len(points) < 3 || len(points) > geom.MaxCorners {
		return fmt.Errorf("a polygon needs 3 to %d points, not %d", geom.MaxCorners, len(points))
	}
	for i, point := range points {
		start := geom.From(point)
		edge := geom.From(points[(i+1)%len(points)]).Sub(start)
		length := edge.Len()
		if length < shortestEdge {
			return fmt.Errorf("the last and first points coincide at %v", point)
		}
		for j := 2; j < len(points); j++ {
			other := (i + j) % len(points)
			if edge.Cross(geom.From(points[other]).Sub(start)) < length*shortestEdge {
				return fmt.Errorf("a polygon must be convex and counter-clockwise: point %d is not left of edge %d", other, i)
			}
		}
	}
	return nil
}
