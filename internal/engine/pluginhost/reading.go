package pluginhost

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// scan is a plugin's query in progress. It lasts for one call at most, and no flush falls inside a call.
type scan struct {
	id     uint64
	names  []string
	pieces [][]byte // for each chunk, its entities and then its columns
	next   int
	copies []byte // what the pieces point into, unless that is the entity store
	sent   []byte // the chunk as the plugin got it, to notice writes
}

func (in *instance) read(op abi.Op, r *abi.Reader, reply []byte) []byte {
	world := in.host.options.World
	switch op {
	case abi.Bind:
		in.answerError(in.bind(r.Text(), r.Text()))
	case abi.Get:
		answer, has := in.reader(r.Text())(abi.Put(in.answer, true), abi.Take[ecs.ID](r))
		in.answer = answer
		if !has {
			in.answer[0] = 0
		}
	case abi.Alive:
		for r.Len() > 0 {
			in.answer = abi.Put(in.answer, world.Alive(abi.Take[ecs.ID](r)))
		}
	case abi.OpenScan, abi.OpenEach:
		in.openScan(r, op == abi.OpenEach)
	default:
		id := abi.Take[uint64](r)
		if len(in.scans) == 0 || in.scans[len(in.scans)-1].id != id {
			in.faultf("its queries overlap without nesting")
			return nil
		}
		s := in.scans[len(in.scans)-1]
		if !bytes.HasPrefix(reply, s.sent) {
			in.warn("write", "a write to "+strings.Join(s.names, " or ")+" was ignored: engine components are read-only, so use a command")
		}
		if op == abi.NextChunk {
			return s.advance()
		}
		in.scans = in.scans[:len(in.scans)-1]
	}
	return in.answer
}

func (in *instance) bind(name, shape string) error {
	switch layout, ok := in.host.options.World.Layout(name); {
	case !ok:
		return fmt.Errorf("there is no component %q", name)
	case !layout.Plain():
		return fmt.Errorf("component %q holds pointers, so a plugin cannot read it", name)
	case layout.Shape != shape:
		return fmt.Errorf("component %q is laid out as %s, not %s", name, layout.Shape, shape)
	}
	in.shapes[name] = shape
	return nil
}

// readable reports whether a component still is as the plugin found it. Another plugin's may have gone or changed.
func (in *instance) readable(name string) bool {
	layout, _ := in.host.options.World.Layout(name)
	return layout.Plain() && layout.Shape == in.shapes[name]
}

// reader returns what appends an entity's value of a component, and reports whether there is one.
func (in *instance) reader(name string) func(dst []byte, entity ecs.ID) ([]byte, bool) {
	if b := in.bound(name); b != nil {
		return b.appendValue
	}
	readable := in.readable(name)
	return func(dst []byte, entity ecs.ID) ([]byte, bool) {
		if value := in.host.options.World.Bytes(name, entity); readable && value != nil {
			return append(dst, value...), true
		}
		return dst, false
	}
}

func (in *instance) openScan(r *abi.Reader, simulated bool) {
	depth := len(in.scans)
	if depth == maxOpenScans {
		in.faultf("its queries nest more than %d deep", maxOpenScans)
		return
	}
	in.scans = slices.Grow(in.scans, 1)[:depth+1]
	if in.scans[depth] == nil {
		in.scans[depth] = &scan{}
	}
	s := in.scans[depth]
	*s = scan{id: abi.Take[uint64](r), names: s.names[:0], pieces: s.pieces[:0], copies: s.copies[:0], sent: s.sent[:0]}
	inPlace := !simulated
	for range min(abi.Take[uint8](r), maxJoined) {
		name := r.Text()
		if in.shapes[name] == "" && in.bindings[name] == nil {
			in.faultf("%q is not a component that it can read", name)
			return
		}
		s.names, inPlace = append(s.names, name), inPlace && in.readable(name)
	}
	if !inPlace {
		in.gather(s, simulated)
		return
	}
	for ids, columns := range in.host.options.World.Scan(s.names...) {
		s.pieces = append(append(s.pieces, memoryOf(ids)), columns...)
	}
}

func memoryOf(ids []ecs.ID) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(ids))), 8*len(ids))
}

// gather fills a scan with copies, an entity at a time.
func (in *instance) gather(s *scan, simulated bool) {
	names, readers := make([]string, len(s.names)), make([]func([]byte, ecs.ID) ([]byte, bool), len(s.names))
	for i, name := range s.names {
		names[i], _, _ = strings.Cut(name, "#")
		readers[i] = in.reader(name)
	}
	entities := slices.DeleteFunc(in.host.options.Game.AppendEntities(nil, names, simulated), func(entity ecs.ID) bool {
		has := true
		for i := 0; i < len(readers) && has; i++ {
			s.copies, has = readers[i](s.copies[:0], entity)
		}
		return !has
	})
	s.copies = s.copies[:0]
	for ids := range slices.Chunk(entities, ecs.ChunkSize) {
		s.pieces = append(s.pieces, memoryOf(ids))
		for _, read := range readers {
			start := len(s.copies)
			for _, entity := range ids {
				s.copies, _ = read(s.copies, entity)
			}
			s.pieces = append(s.pieces, s.copies[start:])
		}
	}
}

// advance returns the next chunk, or nothing after the last.
func (s *scan) advance() []byte {
	s.sent = s.sent[:0]
	if s.next == len(s.pieces) {
		return nil
	}
	pieces := s.pieces[s.next:][:1+len(s.names)]
	s.next += len(pieces)
	s.sent = abi.Put(s.sent, uint64(len(pieces[0])/8))
	for _, piece := range pieces {
		s.sent = append(s.sent, piece...)
		s.sent = append(s.sent, make([]byte, -len(piece)&7)...)
	}
	return s.sent
}
