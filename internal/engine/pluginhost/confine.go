package pluginhost

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/orrery/orrery/systems/plugin/abi"
)

const (
	wasmPage    = 64 << 10
	wasmOpening = "\x00asm\x01\x00\x00\x00"
	maxTable    = 1 << 20 // functions
	maxLocals   = 50_000  // of one function, as in browsers
	// heartbeat is the turns of loops and calls between two looks at the clock. Moving 16 bytes counts as one.
	heartbeat = 1 << 16
)

// The sections and instructions that confine deals with, by their numbers in the WebAssembly specification.
const (
	sectionCustom = 0
	sectionImport = 2
	sectionTable  = 4
	sectionMemory = 5
	sectionGlobal = 6
	sectionCode   = 10

	opBlock     = 0x02
	opLoop      = 0x03
	opIf        = 0x04
	opEnd       = 0x0b
	opCall      = 0x10
	opIndirect  = 0x11
	opGlobalGet = 0x23
	opGlobalSet = 0x24
	opConst     = 0x41
	opLessThan  = 0x48
	opSubtract  = 0x6b
	opShift     = 0x76
	opBulk      = 0xfc
	typeI32     = 0x7f
	typeNone    = 0x40
)

var errNotWasm = errors.New("it is not whole, valid WebAssembly")

// confine returns a module that keeps to limits where the engine has none, as in a browser. Its memory cannot pass
// memoryLimit, and however it loops it soon calls abi.Receive with no length, where the host can stop it.
// It refuses what it cannot bound. A module that was not valid may become so, and is confined all the same.
func confine(wasm []byte, memoryLimit int) ([]byte, error) {
	rest, isWasm := bytes.CutPrefix(wasm, []byte(wasmOpening))
	if !isWasm {
		return nil, errNotWasm
	}
	c, out := confiner{pages: uint64(memoryLimit / wasmPage)}, []byte(wasmOpening)
	for module := (wasmReader{rest, &c.err}); len(module.rest) > 0; {
		id := module.byte()
		if body := c.section(id, module.sized()); id != sectionCustom {
			out = appendSized(append(out, id), body)
		}
	}
	return out, c.err
}

type confiner struct {
	pages         uint64
	receive, fuel []byte // the indices of the import and of the added global, encoded
	spare         []byte // that of a second global, which holds a length for a moment
	globals       uint64 // the module's own
	err           error
}

func (c *confiner) section(id byte, r wasmReader) []byte {
	whole := r.rest
	if id == sectionCustom {
		return nil
	}
	count := r.number()
	switch id {
	case sectionImport:
		c.imports(r, count)
	case sectionTable:
		if kind, bounded := r.byte(), r.byte(); count > 1 || kind != 0x70 || bounded > 1 || r.number() > maxTable {
			r.fail(fmt.Errorf("it has more than one table, of at most %d functions", maxTable))
		}
	case sectionMemory:
		bounded, least := r.byte(), r.number()
		if count != 1 || bounded > 1 || least > c.pages {
			r.fail(fmt.Errorf("it needs more than one memory of %d MiB", c.pages*wasmPage>>20))
		}
		return binary.AppendUvarint(binary.AppendUvarint([]byte{1, 1}, least), c.pages)
	case sectionGlobal:
		c.globals = count
		c.fuel = binary.AppendUvarint(nil, count)
		c.spare = binary.AppendUvarint(nil, count+1)
		variable := []byte{typeI32, 1, opConst, 0, opEnd}
		whole = bytes.Join([][]byte{binary.AppendUvarint(nil, count+2), r.rest, variable, variable}, nil)
	case sectionCode:
		return c.code(r, count)
	}
	if count > uint64(len(r.rest)) && len(r.rest) > 0 { // or an engine would make room for so many
		r.fail(errNotWasm)
	}
	return whole
}

func (c *confiner) imports(r wasmReader, count uint64) {
	for i := uint64(0); i < count && c.err == nil; i++ {
		module, name := string(r.sized().rest), string(r.sized().rest)
		if kind, _ := r.byte(), r.number(); kind != 0 {
			r.fail(errors.New("it imports something other than functions"))
		}
		if module == abi.Module && name == abi.Receive {
			c.receive = binary.AppendUvarint(nil, i)
		}
	}
}

func (c *confiner) code(r wasmReader, count uint64) []byte {
	if c.receive == nil || c.fuel == nil {
		r.fail(errors.New("it is WebAssembly, but not a plugin: it does not import systems/plugin"))
	}
	code := func(parts ...[]byte) []byte { return bytes.Join(parts, nil) }
	getFuel := code([]byte{opGlobalGet}, c.fuel)
	setFuel := code([]byte{opGlobalSet}, c.fuel)
	getSpare := code([]byte{opGlobalGet}, c.spare)
	turn := code(getFuel, []byte{opConst, 1, opSubtract}, setFuel, getFuel, []byte{opConst, 0, opLessThan, opIf, typeNone},
		binary.AppendUvarint([]byte{opConst}, heartbeat), setFuel, []byte{opConst, 0, opConst, 0, opCall}, c.receive, []byte{opEnd})
	move := code([]byte{opGlobalSet}, c.spare, getFuel, getSpare, []byte{opConst, 4, opShift, opSubtract}, setFuel, getSpare, turn)

	out := binary.AppendUvarint(nil, count)
	var function []byte
	for i := uint64(0); i < count && c.err == nil; i++ {
		body := r.sized()
		start := body.rest
		body.skipLocals()
		function = append(append(function[:0], start[:len(start)-len(body.rest)]...), turn...)
		for len(body.rest) > 0 {
			start = body.rest
			op := c.instruction(&body)
			if op == opBulk {
				function = append(function, move...)
			}
			function = append(function, start[:len(start)-len(body.rest)]...)
			if op == opLoop {
				function = append(function, turn...)
			}
		}
		out = appendSized(out, function)
	}
	return out
}

// instruction passes over one instruction, and returns its opcode. That is opBulk only for one that moves memory.
func (c *confiner) instruction(r *wasmReader) byte {
	switch op := r.byte(); {
	case op == opGlobalGet || op == opGlobalSet:
		if r.number() >= c.globals {
			r.fail(errNotWasm)
		}
	case op == opLoop:
		r.blockType()
		return op
	case op == opBlock || op == opIf:
		r.blockType()
	case op == 0x0c || op == 0x0d || op == opCall || op >= 0x20 && op <= 0x22 || op >= 0x3f && op <= 0x42:
		r.number()
	case op == 0x0e: // a table of branches
		for left := r.number() + 1; left > 0 && c.err == nil; left-- {
			r.number()
		}
	case op == opIndirect:
		r.number()
		r.number()
	case op >= 0x28 && op <= 0x3e: // a load or a store
		if alignment, _ := r.number(), r.number(); alignment > 3 {
			r.fail(errNotWasm)
		}
	case op == 0x43 || op == 0x44:
		r.take(4 << (op - 0x43))
	case op == opBulk:
		return r.bulk()
	case op > 0x01 && op != 0x05 && op != opEnd && op != 0x0f && op != 0x1a && op != 0x1b && (op < 0x45 || op > 0xc4):
		r.fail(fmt.Errorf("it uses the instruction %#x, which Go does not", op))
	}
	return 0
}

// wasmReader takes a module apart. After a fault it is empty, and gives zeros.
type wasmReader struct {
	rest []byte
	err  *error
}

func (r *wasmReader) fail(err error) {
	r.rest = nil
	if *r.err == nil {
		*r.err = err
	}
}

func (r *wasmReader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.fail(errNotWasm)
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *wasmReader) byte() byte {
	if taken := r.take(1); len(taken) > 0 {
		return taken[0]
	}
	return 0
}

// number also passes over a signed one.
func (r *wasmReader) number() (value uint64) {
	for shift := 0; shift < 70; shift += 7 {
		next := r.byte()
		value |= uint64(next&0x7f) << shift
		if next < 0x80 {
			return value
		}
	}
	r.fail(errNotWasm)
	return 0
}

func (r *wasmReader) sized() wasmReader { return wasmReader{r.take(r.number()), r.err} }

// blockType refuses the types of later versions, which take more bytes.
func (r *wasmReader) blockType() {
	if t := r.byte(); t != typeNone && (t < 0x7c || t > typeI32) {
		r.fail(errors.New("it uses a type that Go does not"))
	}
}

func (r *wasmReader) skipLocals() {
	for left, total := r.number(), uint64(0); left > 0 && *r.err == nil; left-- {
		total += min(r.number(), maxLocals+1)
		r.blockType()
		if total > maxLocals {
			r.fail(errNotWasm)
		}
	}
}

func (r *wasmReader) bulk() byte {
	switch op := r.number(); {
	case op <= 7: // a conversion
		return 0
	case op == 10: // memory.copy
		r.number()
	case op != 11: // memory.fill
		r.fail(fmt.Errorf("it uses the instruction %#x %d, which Go does not", opBulk, op))
	}
	r.number()
	return opBulk
}

func appendSized(dst, data []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}
