package physics

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
)

// JointKind says what a joint holds, and so what its position is.
type JointKind uint8

const (
	// Hinge keeps the anchors together. Its position is B's angle less A's, less Angle.
	Hinge JointKind = iota
	// Slider keeps B's anchor on the line along Axis through A's, and the bodies
	// at Angle. Its position is how far along that line B's anchor is.
	Slider
	// Rod keeps the anchors Length apart. Its position is their distance, as for the next two.
	Rod
	// Rope keeps the anchors at most Length apart. Its motor is a winch, which only pulls.
	Rope
	// Spring draws the anchors to Length apart, by Stiffness and Damping.
	Spring
	// Weld keeps the anchors together and the bodies at Angle. Its position is as a hinge's.
	Weld
)

// String returns the kind's name in lower case.
func (k JointKind) String() string {
	if k > Weld {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return [...]string{"hinge", "slider", "rod", "rope", "spring", "weld"}[k]
}

// JointDef describes a joint. Limits, springs and motors act on its position,
// so for a hinge read rad for m and N m for N. A rod or a weld has none of them.
type JointDef struct {
	Key              Key // unique among the scene's joints, and not zero
	Kind             JointKind
	A, B             Key        // the bodies; unless one is dynamic, the joint does nothing
	AnchorA, AnchorB mgl64.Vec2 // each in its body's coordinates
	Axis             mgl64.Vec2 // of a slider, in A's coordinates
	Angle            float64    // rad: B's angle less A's, at rest
	Length           float64    // m, of a rod, a rope or a spring

	Limited  bool
	Min, Max float64 // m

	// A hinge or a slider is drawn to position zero. A rope has no spring.
	Stiffness float64 // N/m
	Damping   float64 // N s/m

	MotorSpeed float64 // m/s
	MotorForce float64 // N at most; zero is no motor

	BreakForce  float64 // N; zero never breaks
	BreakTorque float64 // N m; zero never breaks
	Collide     bool    // the two bodies still collide with each other
}

// JointState is how a joint stands.
type JointState struct {
	Position float64    // m or rad: see [JointKind]
	Speed    float64    // of Position, each second
	Force    mgl64.Vec2 // N on B at its anchor, as the last step ended
	Torque   float64    // N m on B, besides
	Broken   bool
}

// Validate returns the error with which every engine refuses the joint, or nil.
func (d JointDef) Validate() error {
	if err := d.validate(); err != nil {
		return fmt.Errorf("joint %d: %w", d.Key, err)
	}
	return nil
}

func (d JointDef) validate() error {
	err := errors.Join(
		finite("anchor", d.AnchorA[0], d.AnchorA[1], d.AnchorB[0], d.AnchorB[1]), finite("axis", d.Axis[0], d.Axis[1]),
		finite("angle", d.Angle), finite("limit", d.Min, d.Max), finite("motor speed", d.MotorSpeed),
		notNegative("length", d.Length), notNegative("stiffness", d.Stiffness), notNegative("damping", d.Damping),
		notNegative("motor force", d.MotorForce), notNegative("break force", d.BreakForce), notNegative("break torque", d.BreakTorque))
	sprung := d.Stiffness > 0 || d.Damping > 0
	switch {
	case err != nil:
		return err
	case d.Key == 0:
		return errors.New("the key must not be zero")
	case d.Kind > Weld:
		return fmt.Errorf("unknown %v", d.Kind)
	case d.A == d.B:
		return fmt.Errorf("it joins body %d to itself", d.A)
	case d.Min > d.Max:
		return fmt.Errorf("the limit's min %g is above its max %g", d.Min, d.Max)
	case d.Kind == Slider && geom.From(d.Axis).Len() < shortestEdge:
		return errors.New("a slider needs an axis")
	case (d.Kind == Rod || d.Kind == Rope) && d.Length < shortestEdge:
		return fmt.Errorf("a %v needs a positive length, not %g", d.Kind, d.Length)
	case d.Kind == Spring && !sprung:
		return errors.New("a spring needs stiffness or damping")
	case (d.Kind == Rod || d.Kind == Weld) && (d.Limited || sprung || d.MotorForce > 0):
		return fmt.Errorf("a %v has no limit, spring or motor", d.Kind)
	case d.Kind == Rope && sprung:
		return errors.New("a rope has no stiffness or damping")
	case d.Kind == Rope && d.Limited && d.Min > d.Length:
		return fmt.Errorf("the limit's min %g is above the rope's length %g", d.Min, d.Length)
	case d.spans() && d.Limited && d.Max < shortestEdge:
		return fmt.Errorf("a %v's limit needs a positive max, not %g", d.Kind, d.Max)
	}
	return nil
}

// spans reports whether the joint's position is the distance between its anchors.
func (d *JointDef) spans() bool { return d.Kind == Rod || d.Kind == Rope || d.Kind == Spring }

// stops returns the least and the greatest position, which may be infinite.
func (d *JointDef) stops() (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if d.Limited {
		low, high = d.Min, d.Max
	}
	switch d.Kind {
	case Rod:
		return d.Length, d.Length
	case Weld:
		return 0, 0
	case Rope:
		return low, min(high, d.Length)
	}
	return low, high
}
