package physics

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX

//go:noescape
func warmStartBlocks(blocks []block, motions *motion)

//go:noescape
func solveBlocks(blocks []block, motions *motion, spring *spring)
