// Package textfile reads TOML as people save and type it, and reports each
// fault with its file, its line and, where it can, the cure.
//
//   - [Read] a file and [Parse] it into a tree of [Value]s that know their lines.
//   - Refuse a newer format with [Value.CheckVersion], then [Decode] into a struct.
//   - Report what your own rules find with [Value.At] and [Value.Errorf], and end
//     the message about an unknown word with [Suggest] or [Choices].
//
// A file is UTF-8, or UTF-16 with its byte-order mark, with any line ends. Keys
// match in any letter case, with or without _ and -. A file holds at most 8 MiB
// and a million values, and every decoded number is finite and within ±1e30.
//
// Every error is an [*Error], for which Orrery's programs exit with status 2.
package textfile
