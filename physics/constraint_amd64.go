package physics

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// vectorWidth is how many constraints the processor solves at once, or zero if it has no such instructions.
var vectorWidth = widestVectors()

func widestVectors() int {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return 8
	case cpu.X86.HasAVX:
		return 4
	}
	return 0
}

func warmStartBlocks(blocks []block, motions *motion, single bool) {
	if vectorWidth == 8 {
		warmStartBy8(blocks, motions)
	} else {
		warmStartBy4(blocks, motions, single)
	}
}

func solveBlocks(blocks []block, motions *motion, spring *spring, single bool) {
	if vectorWidth == 8 {
		solveBy8(blocks, motions, spring, single)
	} else {
		solveBy4(blocks, motions, spring, single)
	}
}

//go:noescape
func warmStartBy4(blocks []block, motions *motion, single bool)

//go:noescape
func solveBy4(blocks []block, motions *motion, spring *spring, single bool)

//go:noescape
func warmStartBy8(blocks []block, motions *motion)

//go:noescape
func solveBy8(blocks []block, motions *motion, spring *spring, single bool)

//go:noescape
func prefetch(from unsafe.Pointer, bytes uintptr)
