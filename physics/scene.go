package physics

import "github.com/go-gl/mathgl/mgl64"

// Engine makes scenes.
type Engine interface {
	// Name is the engine's short name, such as "builtin".
	Name() string
	// NewScene returns an empty scene without gravity.
	NewScene() Scene
}

// BodyID names a body within one scene. Zero means none. Passing the id of a
// removed body to a scene panics.
type BodyID struct{ Index, Generation uint32 }

// Scene is a set of bodies that collide with each other. Coordinates are
// metres with y up, and angles are radians counter-clockwise. A scene is not
// safe for concurrent use.
type Scene interface {
	// Add puts a body in the scene. It refuses NaN, a dynamic body without
	// mass, a degenerate shape and a key that is in use. Adding a static body
	// wakes nothing.
	Add(def BodyDef) (BodyID, error)
	// Remove takes a body out, and wakes what it touched.
	Remove(id BodyID)
	// Clear makes the scene as it was when new.
	Clear()
	// SetShape replaces one of a body's shapes, and wakes what it touched.
	// Mass and inertia stay as they are, unless they come from densities.
	SetShape(id BodyID, index int, shape Shape) error

	// State reads a body's pose and velocity.
	State(id BodyID) State
	// SetState moves a body and wakes it. Moving a static body wakes nothing.
	SetState(id BodyID, state State) error
	// Asleep reports whether a dynamic body has come to rest.
	Asleep(id BodyID) bool

	// SetGravity sets the field that dynamic bodies fall in. A change wakes
	// those that rest on something.
	SetGravity(gravity Gravity) error
	// Step advances the scene by dt seconds. It panics if dt is negative or not finite.
	Step(dt float64)
	// Shift subtracts delta from every position, the centre of gravity's too.
	// It wakes nothing and keeps every contact.
	Shift(delta mgl64.Vec2)

	// AppendMoving appends the keys of the bodies that the last step moved or
	// that have woken since, in ascending order.
	AppendMoving(dst []Key) []Key
	// AppendContacts appends the touches that began or ended in the last step,
	// in order of keys and shapes. One body of each pair is dynamic.
	AppendContacts(dst []Contact) []Contact

	// Raycast finds the first solid shape in one of the mask's categories on
	// the way between two points. A shape that holds from is passed over.
	Raycast(from, to mgl64.Vec2, mask Category) (Hit, bool)
	// AppendAtPoint appends, once each, the bodies with a shape that holds point.
	AppendAtPoint(dst []Key, point mgl64.Vec2, mask Category) []Key
	// AppendInBox appends, once each, the bodies with a shape whose bounding
	// box overlaps the box between low and high.
	AppendInBox(dst []Key, low, high mgl64.Vec2, mask Category) []Key
}

// Hit is where a ray met a shape.
type Hit struct {
	Body     Key
	Shape    int // index into the body's shapes
	Point    mgl64.Vec2
	Normal   mgl64.Vec2
	Fraction float64 // of the way along the ray, 0 to 1
}

// Contact says that two shapes began or stopped touching. A is the lower key.
type Contact struct {
	A, B           Key
	ShapeA, ShapeB int
	Began          bool
	Sensor         bool // one of the shapes is a sensor
}
