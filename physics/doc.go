// Package physics is 2D rigid-body physics in float64, behind a small interface.
//
//   - To get a scene, call NewScene on an [Engine]: [Builtin], or the one from
//     package chipmunk.
//   - To fill it, describe a [BodyDef] with shapes from [NewCircle],
//     [NewCapsule], [NewBox] or a [Shape] literal, and call Add.
//   - To run it, call Step at a fixed rate, then read AppendMoving, State and
//     AppendContacts. Among very many free bodies, a [FlightTracker] is quicker.
//   - To push and tie bodies, call ApplyForce, ApplyImpulse and AddJoint.
//   - To look into it, call Raycast, CastShape, AppendAtPoint, AppendInBox or
//     AppendOverlapping.
//   - To go back in time, assert the scene to a [Rewinder]. Save and Restore
//     cover all of it. Remember and Recall cover single bodies, and carry them
//     from one scene to another.
//   - To write an engine, refuse what the Validate methods refuse, and take
//     inertia from [BodyDef.Moment].
package physics
