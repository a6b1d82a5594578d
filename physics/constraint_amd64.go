package physics

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var hasVectors = cpu.X86.HasAVX

//go:noescape
func warmStartBlocks(blocks []block, motions *motion, single bool)

//go:noescape
func solveBlocks(blocks []block, motions *motion, spring *spring, single bool)

//go:noescape
func prefetch(from unsafe.Pointer, bytes uintptr)
