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
	sent   []byte // the chunk as the plugin got it, to notice writes
}

func (in *instance) read(op abi.Op, r *abi.Reader, reply []byte) []byte {
	world := in.host.options.World
	switch op {
	case abi.Bind:
		in.answerError(in.bind(r.Text(), r.Text()))
	case abi.Get:
		value := world.Bytes(r.Text(), abi.Take[ecs.ID](r))
		in.answer = append(abi.Put(in.answer, value != nil), value...)
	case abi.Alive:
		for r.Len() > 0 {
			in.answer = abi.Put(in.answer, world.Alive(abi.Take[ecs.ID](r)))
		}
	case abi.OpenScan:
		in.openScan(r)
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
	return nil
}

func (in *instance) openScan(r *abi.Reader) {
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
	*s = scan{id: abi.Take[uint64](r), names: s.names[:0], pieces: s.pieces[:0], sent: s.sent[:0]}
	for range abi.Take[uint8](r) {
		name := r.Text()
		if layout, _ := in.host.options.World.Layout(name); !layout.Plain() {
			in.faultf("%q is not a component that it can read", name)
			return
		}
		s.names = append(s.names, name)
	}
	for ids, columns := range in.host.options.World.Scan(s.names...) {
		s.pieces = append(s.pieces, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(ids))), 8*len(ids)))
		s.pieces = append(s.pieces, columns...)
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
