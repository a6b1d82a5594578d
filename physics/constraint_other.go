//go:build !amd64

package physics

import "unsafe"

var vectorWidth = 0

func warmStartBlocks([]block, *motion, bool) { panic("physics: no vector instructions") }

func solveBlocks([]block, *motion, *spring, bool) { panic("physics: no vector instructions") }

func prefetch(unsafe.Pointer, uintptr) {}
