package sim

import (
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// Join ties the entity, as body B, to the one whose id is the definition's A, in any frame. The Key, from 1 to 8,
// names the joint among this entity's: with one that it has, Join changes that joint, as to drive a motor.
// Joints are sent, predicted, rewound and saved. One goes when it breaks, and with either entity.
func (e *Entity) Join(def physics.JointDef) error { return e.open().Join(def) }

// Unjoin removes the entity's joint with a key, if it has one.
func (e *Entity) Unjoin(key physics.Key) { e.open().Unjoin(key) }

// Joints returns those that the entity was given, in the order of their keys. The slice is not to be changed.
func (e *Entity) Joints() []physics.JointDef { return e.open().Joints }

// JointState returns how one of the entity's joints stands, where the entity is simulated.
func (e *Entity) JointState(key physics.Key) (state physics.JointState, found bool) {
	if joint := e.open().Joint(key); joint != nil {
		return joint.State(), true
	}
	return state, false
}

// Impacts returns the hits of the last step, in every frame. Read them in PostTick.
func (w *World) Impacts() []frames.Impact { return w.open().Frames.AppendImpacts(nil) }
