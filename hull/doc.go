// Package hull gives a game ships of square tiles that can be built on, cut apart, docked and merged
// while they fly, from predicted rules.
//
// A [Style] says what each [Tile] is. A [Plan] is tiles as they travel in a kind's data, and a [Grid] is the
// same tiles laid out, with their colliders, mass and rooms. [Declare] adds the one component that holds what
// has changed since. So a hull that nobody has touched costs nothing more than its kind's data, and an
// edit travels as the edit.
//
// [Hulls.Set] changes tiles, and cuts loose what no longer hangs together. [Dock] joins two hulls at their
// ports, [Accelerate] flies all that is docked as one, and [Hulls.Merge] makes one hull of two.
package hull
