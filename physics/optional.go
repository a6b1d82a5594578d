package physics

import "github.com/go-gl/mathgl/mgl64"

// Pusher is a scene whose bodies can be pushed. Vectors and points are in the
// scene's coordinates. A push wakes a dynamic body unless it is zero, and does
// nothing to other kinds.
type Pusher interface {
	Scene
	// MassData returns a body's mass, inertia and centre of mass.
	MassData(id BodyID) MassData
	// ApplyForce adds a force through the centre of mass, in N, and a torque,
	// in N m. Both last for the next step only, and [Rewinder.Recall] drops them.
	ApplyForce(id BodyID, force mgl64.Vec2, torque float64) error
	// ApplyForceAt is ApplyForce for a force through a point.
	ApplyForceAt(id BodyID, force, point mgl64.Vec2) error
	// ApplyImpulse changes the momentum at once, by N s, and the angular momentum, by N m s.
	ApplyImpulse(id BodyID, impulse mgl64.Vec2, angular float64) error
	// ApplyImpulseAt is ApplyImpulse for an impulse through a point.
	ApplyImpulseAt(id BodyID, impulse, point mgl64.Vec2) error
}

// Reshaper is a scene whose bodies can gain and lose shapes. Such a body keeps
// its [State], joints and other contacts, and has the [MassData] that it would
// have been added with. What touches it wakes.
type Reshaper interface {
	Scene
	// AddShape puts a shape after the body's last.
	AddShape(id BodyID, shape Shape) error
	// RemoveShape takes a shape away, and the later ones move down by one. It
	// refuses to leave a dynamic body without mass.
	RemoveShape(id BodyID, index int) error
}

// ShapeQuerier is a scene that can be searched with a circle, a capsule or a
// polygon. The shape is turned by angle and then moved. Only its outline counts.
type ShapeQuerier interface {
	Scene
	// CastShape finds the first solid shape in one of the mask's categories
	// that a shape meets on the way between two points. One that it overlaps
	// from the start is hit at once if the way leads deeper, and else passed over.
	CastShape(shape Shape, from, to mgl64.Vec2, angle float64, mask Category) (Hit, bool, error)
	// AppendOverlapping appends, in order and once each, the bodies with a shape
	// or sensor in one of the mask's categories that overlaps a shape.
	AppendOverlapping(dst []Key, shape Shape, at mgl64.Vec2, angle float64, mask Category) ([]Key, error)
}

// ImpactReporter is a scene that tells how hard things hit each other.
type ImpactReporter interface {
	Scene
	// AppendImpacts appends the last step's impacts, in order of keys and shapes.
	AppendImpacts(dst []Impact) []Impact
}

// Impact says that two shapes met at over 1 m/s. A is the lower key.
type Impact struct {
	A, B           Key
	ShapeA, ShapeB int
	Point          mgl64.Vec2
	Normal         mgl64.Vec2 // from A to B
	Speed          float64    // m/s of closing
	Impulse        float64    // N s along Normal, in that step
}

// Jointer is a scene with joints. What a joint carries from step to step,
// whether it is broken included, is in the [Memory] of one of its bodies.
type Jointer interface {
	Scene
	// AddJoint joins two bodies, and wakes them. Removing either removes the joint.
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
}
