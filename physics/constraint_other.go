//go:build !amd64

package physics

import "unsafe"

const hasVectors = false

func warmStartBlocks([]block, *motion, bool) { panic("physics: no vector instructions") }

func solveBlocks([]block, *motion, *spring, bool) { panic("physics: no vector instructions") }

func prefetch(unsafe.Pointer, uintptr) {}
