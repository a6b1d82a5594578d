// Package replay stores a journal as a recording, and plays it again.
//
//   - To record, make a [Recorder] and Attach it to a client before its first frame.
//     It always keeps the last 30 s, and with a path it writes a file too.
//   - To report a bug, fill in a [Bundle] with [Recorder.Recent] and Encode it.
//   - To read a recording or a bundle, call [Open]. Its Frames hold what a report needs.
//   - To play or seek, use a [Player], which runs no rule. To run them and check every tick's hash, call [Verify].
//
// Whatever is wrong with a file comes back as an [*Error]. docs/formats.md describes the bytes.
package replay
