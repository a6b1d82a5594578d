// Package anchor places a tree of frames about the point that the world is
// drawn around, so that the picture is steady however far out that point is.
//
//   - Make a [Rig] with [New]: one for each view of a world.
//   - Say what to draw about with [Rig.SetContent]. A free camera overrides
//     that with [Rig.SetExplicit].
//   - Each drawn frame, after interpolation, call [Rig.Pose] on the main rig and
//     draw inside [Rig.Draw]. It draws from the bases that Pose wrote.
//     Further rigs need only [Rig.Look], which a
//     render.View calls for them.
//   - Ask [Rig.Placement] where a frame's points are drawn, and for its render origin.
//   - Set [Settings.Mode] to see what a cruder method would draw.
//
// Poses are composed through the innermost frame shared with the anchor, so what
// lies outside that frame adds no error. A large frame is drawn about a render
// origin, a snapped point near the anchor, and its children are shifted by that
// origin in float64. All of this lives in the rig, and the simulation never sees it.
package anchor
