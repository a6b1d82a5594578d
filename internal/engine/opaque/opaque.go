// Package opaque lets an exported package hand out the engine's values without their fields and methods.
//
// It declares "type Entity opaque.Of[world.Entity]", and any package of this module
// can then convert between the two pointers at no cost.
package opaque

import "unsafe"

// Of is a T that shows nothing of itself.
type Of[T any] struct{ value T }

// Hide returns the same pointer, or nil, as an opaque one.
func Hide[T any](value *T) *Of[T] { return (*Of[T])(unsafe.Pointer(value)) }

// Open undoes Hide.
func Open[T any](hidden *Of[T]) *T { return (*T)(unsafe.Pointer(hidden)) }
