package pluginhost

import (
	"bytes"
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

	// The pieces point into these, or into the entity store.
	entities []ecs.ID
	copies   [maxJoined][]byte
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

// bind lets the plugin read a component as it lies: in the entity store, or else where the game keeps it.
func (in *instance) bind(name, shape string) error {
	layout, stored := in.host.options.World.Layout(name)
	if !stored {
		return in.addBinding(name, &binding{name: name, view: &wholeView{shape: shape}})
	}
	if err := checkShape(name, layout, shape); err != nil {
		return err
	}
	in.shapes[name] = shape
	return nil
}

// reader returns what appends an entity's value of a component, and reports whether there is one.
func (in *instance) reader(name string) func(dst []byte, entity ecs.ID) ([]byte, bool) {
	if b := in.bound(name); b != nil {
		return b.appendValue
	}
	readable := in.shapes[name] != ""
	return func(dst []byte, entity ecs.ID) ([]byte, bool) {
		if value := in.host.options.World.Bytes(name, entity); readable && value != nil {
			return append(dst, value...), true
		}
		return dst, false
	}
}

// chunkReader is reader, but it leaves out a value that is encoded, which the plugin asks for by itself.
func (in *instance) chunkReader(name string) func(dst []byte, entity ecs.ID) ([]byte, bool) {
	if b := in.bound(name); b != nil && b.encoded() {
		return func(dst []byte, entity ecs.ID) ([]byte, bool) { return dst, b.value(entity).IsValid() }
	}
	return in.reader(name)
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
	*s = scan{id: abi.Take[uint64](r), names: s.names[:0], pieces: s.pieces[:0], entities: s.entities, copies: s.copies, sent: s.sent[:0]}
	inPlace := !simulated
	for range min(abi.Take[uint8](r), maxJoined) {
		name := r.Text()
		if in.shapes[name] == "" && in.bindings[name] == nil {
			in.faultf("%q is not a component that it can read", name)
			return
		}
		s.names, inPlace = append(s.names, name), inPlace && in.shapes[name] != ""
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
	var names []string
	var readers []func([]byte, ecs.ID) ([]byte, bool)
	for i, alias := range s.names {
		names = append(names, nameOf(alias))
		readers = append(readers, in.chunkReader(alias))
		s.copies[i] = s.copies[i][:0]
	}
	s.entities = in.host.options.Game.AppendEntities(s.entities[:0], names, simulated)
	s.entities = slices.DeleteFunc(s.entities, func(entity ecs.ID) (lacks bool) {
		longer := s.copies
		for i, read := range readers {
			var has bool
			longer[i], has = read(longer[i], entity)
			if !has {
				return true
			}
		}
		s.copies = longer
		return false
	})
	for from := 0; from < len(s.entities); from += ecs.ChunkSize {
		to := min(from+ecs.ChunkSize, len(s.entities))
		s.pieces = append(s.pieces, memoryOf(s.entities[from:to]))
		for _, column := range s.copies[:len(readers)] {
			size := len(column) / len(s.entities)
			s.pieces = append(s.pieces, column[from*size:to*size])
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
