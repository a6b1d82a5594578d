//go:build !amd64

package physics

const hasVectors = false

func warmStartBlocks([]block, *motion) { panic("physics: no vector instructions") }

func solveBlocks([]block, *motion, *spring) { panic("physics: no vector instructions") }
