package physics

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Key is the caller's name for a body, unique in a scene and not zero. The
// built-in solver works in the order of keys, so two scenes that hold the same
// bodies agree whatever order those arrived in.
type Key uint64

// Kind says what moves a body.
type Kind uint8

const (
	// Dynamic bodies are moved by gravity and contacts.
	Dynamic Kind = iota
	// Kinematic bodies keep the velocity that they are given.
	Kinematic
	// Static bodies move only when they are put somewhere else.
	Static
)

// State is the pose and velocity of a body's origin, wherever its centre of mass is.
type State struct {
	Position mgl64.Vec2 // m
	Angle    float64    // rad
	Velocity mgl64.Vec2 // m/s
	Spin     float64    // rad/s
}

// BodyDef describes a body to add.
type BodyDef struct {
	Key  Key
	Kind Kind
	State
	Mass          float64 // kg; zero takes mass and centre from the shapes' densities
	Inertia       float64 // kg m² about the centre of mass; zero takes it from the shapes
	FixedRotation bool    // contacts do not turn it
	NeverSleeps   bool
	Asleep        bool // it starts at rest, and stays so until something wakes it
	Shapes        []Shape

	Centre mgl64.Vec2 // of Mass, in the body's coordinates
	// Velocity and spin die away at these rates, in 1/s.
	LinearDamping, AngularDamping float64
	GravityScale                  float64 // multiplies gravity; zero means 1
	Weightless                    bool    // gravity does not pull it
}

// Category is a set of up to 32 collision groups.
type Category uint32

// All is the mask that matches every category.
const All = ^Category(0)

// Geometry says how a shape's points are read.
type Geometry uint8

const (
	// Circle has one point, its centre, and a radius.
	Circle Geometry = iota
	// Capsule has two points and a radius.
	Capsule
	// Polygon has three to eight points, convex and counter-clockwise.
	Polygon
	// Chain is a line of one-sided segments, solid on the left as one walks it,
	// as a polygon is. Its first and last points do not collide: they say how
	// the line goes on, so that chains join without a bump. It needs at least
	// four points, and cannot be part of a dynamic body.
	Chain
)

// Shape is a collider in its body's coordinates. Scenes copy what they need.
type Shape struct {
	Geometry    Geometry
	Points      []mgl64.Vec2
	Radius      float64  // m, for circles and capsules
	Friction    float64  // two shapes' values are multiplied
	Restitution float64  // 0 to 1; two shapes' values are multiplied
	Sensor      bool     // reports contacts, and stops nothing
	Category    Category // zero means the first group
	Ignores     Category // groups that it passes through

	Density float64 // kg/m², for a body whose Mass is zero
	// RollingResistance brakes circles and capsules with a torque of up to so
	// many radii times the contact's force. Of two shapes the greater counts.
	RollingResistance float64
	// SurfaceSpeed, in m/s, runs the surface clockwise like a belt, so that its top moves right.
	SurfaceSpeed float64
	// OneWay, unless zero, points to the only side from which the shape stops
	// bodies and casts: {0, 1} is a platform to jump up through.
	OneWay mgl64.Vec2
	// Depth, in metres, makes the ground behind a chain solid: a body that is in
	// it, no deeper than this, is brought to the nearest surface.
	Depth float64
}

func (s Shape) clone() Shape {
	s.Points = slices.Clone(s.Points)
	return s
}

// NewCircle returns a circle about centre.
func NewCircle(centre mgl64.Vec2, radius float64) Shape {
	return Shape{Geometry: Circle, Points: []mgl64.Vec2{centre}, Radius: radius}
}

// NewCapsule returns all that lies within radius of the segment from a to b.
func NewCapsule(a, b mgl64.Vec2, radius float64) Shape {
	return Shape{Geometry: Capsule, Points: []mgl64.Vec2{a, b}, Radius: radius}
}

// NewBox returns the unturned box between two corners.
func NewBox(low, high mgl64.Vec2) Shape {
	return Shape{Geometry: Polygon, Points: []mgl64.Vec2{low, {high[0], low[1]}, high, {low[0], high[1]}}}
}
