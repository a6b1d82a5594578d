// Package render draws a world of nested frames with Ebitengine, steadily at any
// distance and zoom.
//
//   - Pack art into an [Atlas]. For pixel art, draw with [Region.Nearest].
//   - Build what stands still as a [Mesh], and keep it in a [Scenery]. [Mesh.Compact] halves its memory,
//     and a [Deferred] one takes none until it is seen.
//   - Each drawn frame, call [View.Begin] with a [Camera], then [View.Scenery],
//     draw what moves with the [Pen] from [View.In], and [View.Submit].
//   - Draw planets, skies and glows of any size with [Pen.Ring].
//   - Pick and label with [View.ToLocal] and [View.ToScreen], and cull with [View.Visible].
//   - Draw backdrops, panels, graphs and text with an [Overlay].
//   - Measure precision with [View.Probe], [View.Heat] and [View.AppendTriangles].
//
// Only Upload and Submit touch the GPU, and with a nil image Submit does not, so everything
// here runs without a window. Views share atlases and sceneries, and each has
// its own anchor.Rig, whose mode applies to all that the view draws.
//
// Nothing here is safe for concurrent use.
package render
