package frames

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// Script gives a frame's state in its parent at a time in seconds.
type Script func(seconds float64) State

// FrameDef describes a frame to add.
type FrameDef struct {
	Name    string
	Bounds  Bounds
	Gravity physics.Gravity // in the frame's own coordinates
	// Pose is where a fixed frame stands in its parent, and Script moves a
	// scripted one. A carried frame reads neither.
	Pose   Pose
	Script Script
	// Deck says that a carried frame lies on top of its carrier, as a boat's
	// deck does when seen from above. The carrier's colliders are not copied
	// in, and its riders pass over them.
	Deck bool
	// Interior is a deck's own colliders, such as rails.
	Interior []physics.Shape
}

// Frame is a place with its own physics scene, in which it stands still.
type Frame struct {
	world    *World
	name     string
	parent   *Frame
	children []*Frame
	depth    int
	bounds   Bounds
	reach    float64 // of the bounds
	gravity  physics.Gravity

	home     zone // its scene is nil once the frame is gone
	far      map[Local]*zone
	zones    []*zone // home, and then those
	farIndex index[*zone]
	origin   Local   // of Sim: home's, unless a body has the focus
	felt     []*Body // those that feel fictitious forces

	script      Script
	carrier     *Body
	interior    physics.BodyID // the copy of the carrier's colliders, or a deck's own
	deck        bool
	deckShapes  []physics.Shape
	deckSenses  bool             // one of those is a sensor
	deckOutline *physics.Outline // nil until sensing needs it

	// extent is a radius about its origin that holds its bounds, its carrier and all that is in it. It is no less than least.
	extent, least   float64
	low, high       mgl64.Vec2    // a box that holds its origin, and the ways of its bodies
	index           index[*Frame] // of its children
	entry           entry         // in its parent's
	siblings        []*Frame      // those whose entries overlap its own, and some that did
	toFile          []*Frame
	unfiled, shrunk bool
	stirredIn       uint64 // the last step in which it, or a body in it, moved
	cluster         uint64 // the number of the last one with a body within it

	state        State
	before       State // at the start of the last step
	lastVelocity mgl64.Vec2
	lastSpin     float64
	acceleration mgl64.Vec2
	spinRate     float64 // rad/s²

	shown      Pose
	isShown    bool
	renderBase Base
	stance     Stance
	moves      int
}

// Name returns the name that the frame was given.
func (f *Frame) Name() string { return f.name }

// World returns the world that the frame is in.
func (f *Frame) World() *World { return f.world }

// Parent returns the enclosing frame, or nil for the root.
func (f *Frame) Parent() *Frame { return f.parent }

// Depth returns how many frames enclose this one: zero for the root.
func (f *Frame) Depth() int { return f.depth }

// Gone reports whether the frame has been dissolved or withdrawn.
func (f *Frame) Gone() bool { return f.home.scene == nil }

// Bounds returns the region that the frame holds.
func (f *Frame) Bounds() Bounds { return f.bounds }

// Carrier returns the body that the frame moves with, or nil.
func (f *Frame) Carrier() *Body { return f.carrier }

// AppendChildren appends the frames directly inside this one.
func (f *Frame) AppendChildren(dst []*Frame) []*Frame { return append(dst, f.children...) }

// AppendBodies appends the bodies in this frame, in no particular order.
func (f *Frame) AppendBodies(dst []*Body) []*Body {
	for _, z := range f.zones {
		dst = append(dst, z.bodies...)
	}
	return dst
}

// AppendMoving appends the bodies that the last step moved in this frame.
func (f *Frame) AppendMoving(dst []*Body) []*Body {
	for _, z := range f.zones {
		for _, b := range z.moving {
			if b.frame != nil {
				dst = append(dst, b)
			}
		}
	}
	return dst
}

// State returns the frame's simulated pose and velocity in its parent.
func (f *Frame) State() State { return f.state }

// Acceleration returns how fast the frame's velocity in its parent changed
// over the last step, in m/s².
func (f *Frame) Acceleration() mgl64.Vec2 { return f.acceleration }

// Gravity returns the frame's field, in its own coordinates.
func (f *Frame) Gravity() physics.Gravity { return f.gravity }

// SetGravity sets the frame's field, in its own coordinates.
func (f *Frame) SetGravity(gravity physics.Gravity) error {
	f.liveScene()
	if gravity == f.gravity {
		return nil
	}
	if err := f.ask(Field, "Frame.SetGravity"); err != nil {
		return err
	}
	return f.setGravity(gravity)
}

func (f *Frame) setGravity(gravity physics.Gravity) error {
	for _, z := range f.zones {
		if err := z.scene.SetGravity(z.gravity(gravity)); err != nil {
			return fmt.Errorf("frame %q: %w", f.name, err)
		}
		z.stirred = true
	}
	f.gravity = gravity
	return nil
}

// Contains reports whether other is this frame or lies anywhere inside it.
func (f *Frame) Contains(other *Frame) bool {
	for other != nil && other.depth > f.depth {
		other = other.parent
	}
	return other == f
}

func (f *Frame) liveScene() physics.Scene {
	if f.Gone() {
		panic(fmt.Sprintf("frames: frame %q is used after it has gone", f.name))
	}
	return f.home.scene
}
