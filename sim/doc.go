// Package sim says what a game is. The engine does the rest: ids, interest, deltas, clocks,
// rollback, interpolation through frames, arrival and recording.
//
// Declare a game once, in code that the server and every client run:
//
//   - [NewGame], then [NewKind] for each kind of entity and [NewComponent] for its state.
//   - [NewInput] for a player's controls, and [NewMessage] for what must arrive.
//   - [Game.Predicted] for rules that clients run ahead of the server, and [Game.Authority] for the server's own.
//   - [Game.OnStart], [Game.OnJoin] and [Game.OnLeave] to fill the world.
//   - [NewEffect], [NewTimer], [NewGlobal], [NewLocal] and [NewBlobs] as needed.
//   - [NewTunable] for numbers to try out, and [NewEvent], [NewGoal] and [NewMission] for a playtest's report.
//
// Hand it to package play, or to package host for a server alone. Package simtest steps it in tests.
// A misuse, such as a name used twice, is reported when the game starts.
//
// # Types that travel
//
// A declared type may hold booleans, numbers, strings, and arrays, slices, maps, pointers and structs of those.
// A map's keys hold no fractions or pointers, and a predicted rule must not depend on the order of a range over it.
// A struct's fields must be exported, or tagged `sim:"-"` to be left out. If a pointer to a kind's data
// or to a blob has a method Prepare() error, it is called before the value is used, on a worker where
// there is one: the place to check it, and to fill in what was left out.
//
// # Exact rules
//
// A predicted rule must give the same bits on every machine. Keep its state in predicted components,
// use package fmath for vectors and trigonometry, write float64(x*y)+z where Go could fuse the two,
// and take random numbers from [Entity.Random].
package sim
