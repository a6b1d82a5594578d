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
// safe for concurrent use. An engine refuses what it cannot do with an error
// that matches [errors.ErrUnsupported].
type Scene interface {
	// Add puts a body in the scene. It refuses NaN, a dynamic body without
	// mass, a degenerate shape and a key that is in use. Adding a static body
	// wakes nothing.
	Add(def BodyDef) (BodyID, error)
	// Remove takes a body out, and wakes what it touched.
	Remove(id BodyID)
	// Clear makes the scene as it was when new.
	Clear()
	// SetStructure replaces a body's shapes and mass. The body keeps its [State], its
	// joints and the contacts of the shapes that stay, and is from then on as if it had
	// been added so. What touches a changed shape wakes. It refuses what Add would.
	SetStructure(id BodyID, structure Structure) error
	// SetShape is SetStructure with one shape replaced.
	SetShape(id BodyID, index int, shape Shape) error
	// AddShape is SetStructure with a shape after the body's last.
	AddShape(id BodyID, shape Shape) error
	// RemoveShape is SetStructure with a shape taken away. The later ones move down by one.
	RemoveShape(id BodyID, index int) error

	// State reads a body's pose and velocity.
	State(id BodyID) State
	// SetState moves a body and wakes it. Moving a static body wakes nothing.
	SetState(id BodyID, state State) error
	// Asleep reports whether a dynamic body has come to rest.
	Asleep(id BodyID) bool

	// MassData returns a body's mass, inertia and centre of mass.
	MassData(id BodyID) MassData
	// ApplyForce adds a force through the centre of mass, in N, and a torque,
	// in N m. Both last for the next step only, and [Rewinder.Recall] drops them.
	// Like every push, it is in the scene's coordinates, wakes a dynamic body
	// unless it is zero, and does nothing to other kinds.
	ApplyForce(id BodyID, force mgl64.Vec2, torque float64) error
	// ApplyForceAt is ApplyForce for a force through a point.
	ApplyForceAt(id BodyID, force, point mgl64.Vec2) error
	// ApplyImpulse changes the momentum at once, by N s, and the angular momentum, by N m s.
	ApplyImpulse(id BodyID, impulse mgl64.Vec2, angular float64) error
	// ApplyImpulseAt is ApplyImpulse for an impulse through a point.
	ApplyImpulseAt(id BodyID, impulse, point mgl64.Vec2) error

	// AddJoint joins two bodies, and wakes them. Removing either removes the joint.
	// What it carries from step to step is in the [Memory] of one of them.
	AddJoint(def JointDef) error
	// SetJoint changes a joint's numbers, as to drive its motor or wind in a rope,
	// and wakes its bodies if any differ. Its kind and its bodies must stay.
	SetJoint(def JointDef) error
	// RemoveJoint takes a joint out, if it is there, and wakes its bodies.
	RemoveJoint(key Key)
	// Joint reads a joint, and reports whether the scene has it.
	Joint(key Key) (JointState, bool)
	// AppendBroken appends the keys of the joints that broke in the last step,
	// in order. A broken joint holds nothing, and stays until it is removed.
	AppendBroken(dst []Key) []Key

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
	// AppendImpacts appends the last step's impacts, in order of keys and shapes.
	AppendImpacts(dst []Impact) []Impact

	// Raycast finds the first solid shape in one of the mask's categories on
	// the way between two points. A shape that holds from is passed over.
	Raycast(from, to mgl64.Vec2, mask Category) (Hit, bool)
	// AppendAtPoint appends, once each, the bodies with a shape that holds point.
	AppendAtPoint(dst []Key, point mgl64.Vec2, mask Category) []Key
	// AppendInBox appends, once each, the bodies with a shape whose bounding
	// box overlaps the box between low and high.
	AppendInBox(dst []Key, low, high mgl64.Vec2, mask Category) []Key
	// CastShape finds the first solid shape in one of the mask's categories
	// that a shape meets on the way between two points. One that it overlaps
	// from the start is hit at once if the way leads deeper, and else passed over.
	// As in a step, it slides along what it rests on, and over flush seams.
	// The shape is a circle, a capsule or a polygon, of which only the outline
	// counts. It is turned by angle and then moved.
	CastShape(shape Shape, from, to mgl64.Vec2, angle float64, mask Category) (Hit, bool, error)
	// AppendOverlapping appends, in order and once each, the bodies with a shape
	// or sensor in one of the mask's categories that overlaps a shape.
	AppendOverlapping(dst []Key, shape Shape, at mgl64.Vec2, angle float64, mask Category) ([]Key, error)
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

// Impact says that two shapes met at over 1 m/s. A is the lower key.
type Impact struct {
	A, B           Key
	ShapeA, ShapeB int
	Point          mgl64.Vec2
	Normal         mgl64.Vec2 // from A to B
	Speed          float64    // m/s of closing
	Impulse        float64    // N s along Normal, in that step
	Fraction       float64    // of the step at which they met; zero from an engine that does not look ahead
}
