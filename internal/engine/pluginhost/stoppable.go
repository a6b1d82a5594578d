//go:build !js

package pluginhost

import (
	"bytes"
	"encoding/binary"
	"math"
)

// movesBetweenChecks bounds a run of moves of memory, each of which may take milliseconds.
const movesBetweenChecks = 16

// emptyLoop does nothing, but wazero looks for cancellation at the head of every loop, and nowhere else.
const emptyLoop = "\x03\x40\x0b"

// makeStoppable returns a module that cannot run for long without entering a loop, however it recurses.
// Most of Go's functions begin with a loop already, and stay as they are.
func makeStoppable(wasm []byte) ([]byte, error) {
	rest, isWasm := bytes.CutPrefix(wasm, []byte(wasmOpening))
	if !isWasm {
		return nil, errNotWasm
	}
	c := confiner{globals: math.MaxUint64} // none is added, so wazero can check their indices
	out := []byte(wasmOpening)
	for module := (wasmReader{rest, &c.err}); len(module.rest) > 0; {
		id := module.byte()
		section := module.sized()
		if id == sectionCode {
			section.rest = c.stoppableCode(section)
		}
		out = appendSized(append(out, id), section.rest)
	}
	return out, c.err
}

func (c *confiner) stoppableCode(r wasmReader) []byte {
	count := r.number()
	out := binary.AppendUvarint(nil, count)
	var function []byte
	for i := uint64(0); i < count && c.err == nil; i++ {
		function = c.appendStoppable(function[:0], r.sized())
		out = appendSized(out, function)
	}
	return out
}

// appendStoppable appends a function, with a check before each call or move that could be reached without one.
func (c *confiner) appendStoppable(dst []byte, body wasmReader) []byte {
	start := body.rest
	body.skipLocals()
	dst = append(dst, start[:len(start)-len(body.rest)]...)
	var (
		branched bool // what follows may be passed over
		checked  bool // no way through the function misses a check
		moves    int
	)
	for len(body.rest) > 0 {
		start = body.rest
		isMove := c.instruction(&body) == opBulk
		op := start[0]
		if isMove {
			moves++
		}
		isCostly := op == opCall || op == opIndirect || isMove
		if isCostly && !checked || isMove && moves%movesBetweenChecks == 0 {
			dst = append(dst, emptyLoop...)
		}
		checked = checked || !branched && (op == opLoop || isCostly)
		branched = branched || op == opIf || op > opEnd && op < opCall
		dst = append(dst, start[:len(start)-len(body.rest)]...)
	}
	return dst
}
