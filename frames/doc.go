// Package frames nests moving places, each with a physics scene in which it
// stands still: a ship over a planet in a star system.
//
//   - Build a tree with [NewWorld] and [Frame.NewFrame], or [Body.Carry] for a
//     frame that moves with a body. Add bodies with [Frame.Spawn].
//   - Each tick, call [World.Step], [World.Cross] and, where the world is the
//     authority, [World.Recentre].
//   - Convert between frames with [ConvertPoint], [ConvertDirection],
//     [ConvertSim] and [Convert].
//   - Look along a line with [Frame.Raycast], [Frame.RaycastAcross] and [Frame.Cast].
//   - Tie bodies together, in any frames, with [World.Join].
//   - To draw, hand interpolated poses to [Frame.Show], and use package anchor.
//
// A body that reaches across a frame's edge collides with what is there, and
// groups of bodies any distance apart in one frame move as they would alone.
//
// There are three spaces. [Local] is a frame's own coordinates. [Sim] is its
// physics scene's: Local less the frame's floating origin. [Placed] is
// wherever the frame's [Base] puts it now: the scene's coordinates during a
// simulation step, and the one drawn world otherwise.
//
// A world is not safe for concurrent use.
package frames
