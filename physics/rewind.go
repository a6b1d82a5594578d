package physics

// Rewinder is a scene that can go back in time exactly. The built-in solver's
// scenes are rewinders.
type Rewinder interface {
	Scene
	// Save copies the whole scene, contacts included.
	Save() Saved
	// Restore puts back what Save copied, so that the run repeats bit for bit.
	Restore(saved Saved)
	// Remember fills memory with all that one dynamic body carries from step
	// to step, reusing the capacity of its slices.
	Remember(id BodyID, memory *Memory)
	// Recall puts dynamic bodies back as they were remembered, here or in
	// another scene, and wakes nothing. Given whole islands and the same
	// static and kinematic bodies around them, they go on bit for bit as in
	// that scene. An impulse or an overlap with a body that is missing is passed over.
	// Put kinematic bodies back first, since moving one wakes what it touches.
	Recall(memories []Memory) error
}

// Saved is a copy of a scene, which only the engine that made it can read.
type Saved interface {
	// Bodies is how many bodies the scene held.
	Bodies() int
}

// Memory is what a dynamic body carries from one step to the next.
type Memory struct {
	Body Key
	State
	Asleep     bool
	QuietSteps uint16 // steps for which it has been slow enough to sleep
	// Impulses are its contacts and then its joints with static and kinematic
	// bodies, and with dynamic ones of a higher key, in a fixed order.
	Impulses []Impulse
	// Overlaps are the sensors that it is in, and what is in its own, in order. Both bodies
	// list one, so that either can be put back alone. They tie no bodies into an island.
	Overlaps []Overlap
}

// Impulse is what one contact point pushed with in the last step, as a start
// for the next. Shapes that only touch, or have just struck, have one of zero.
// The lower 32 bits of Normal and Tangent are zero.
//
// From a Feature of 4 up it is a joint's: Piece and OtherPiece are the lower and
// upper half of the joint's key, and Normal and Tangent are forces of either sign.
// A broken joint names the body itself as Other. So does an entry with a key of
// zero, which says that the body bears a load that takes more substeps.
type Impulse struct {
	Other             Key
	Piece, OtherPiece uint32  // which shape, or segment of a chain, on each body
	Feature           uint16  // which point of the pair
	Normal, Tangent   float64 // N s; a pair's first point has the Tangent of both
}
