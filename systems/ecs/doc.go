// Package ecs holds a game's entities as typed components in chunks of plain slices.
//
//   - To declare a component: [Register].
//   - To create and remove entities: [World.Create] and [World.Destroy].
//   - To add, set or remove a component: [Component.Set] and [Component.Remove].
//   - To make those changes visible: [World.Flush], at the end of each phase.
//   - To reach one entity's component: [Component.Get].
//   - To visit every entity that has some components: [Query1], [Query2] and [Query3].
//   - To read components by name, without their types: [World.Layout] and [World.Scan].
//
// Changes are buffered, so a system may ask for any of them in the middle of a query. Writes through a
// pointer or a chunk's slice are immediate. Pointers and slices are good until the next Flush.
//
// Storage grows a chunk at a time and never copies what it holds. The order of a query depends only on the
// order of the changes made. A world is not safe for concurrent use.
package ecs
