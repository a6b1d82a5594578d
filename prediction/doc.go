// Package prediction has the parts with which a client runs ahead of its server.
//
//   - To learn how many fixed steps a drawn frame runs, use a [Clock].
//   - To put frames at their simulation pose for those steps, use a [Hold].
//   - To keep inputs and predicted states for a replay, use a [History].
//   - To hide a correction from the eye, use a [Fade].
//   - To draw what is not predicted, keep a [Track] of each thing, and read it
//     at the time that a [Playback] gives.
//
// Times are durations since any fixed moment, so all of it runs on a manual
// clock. Nothing here is safe for concurrent use.
package prediction
