// Package world is one side's store of entities, and the systems that a server and its clients both run on it.
// Package sim is its face for games.
//
// A [Game] holds the declarations, and is shared. A [World] holds the state, and belongs to one goroutine.
package world
