package vorbis

import "math"

// maxBookValues bounds the entries and the vectors' values of all of a file's codebooks, far above any encoder's.
const maxBookValues = 1 << 22

// codebook is a Huffman code, each entry of which may stand for a vector.
type codebook struct {
	dimensions int
	tree       []node
	vectors    []float64 // of each entry in turn; nil if it has none
}

// node is a fork of the code. A child is the index of a node, ^entry for a leaf, or 0 for none.
type node struct {
	children [2]int32
	// free is how many bits below this node the shortest unused code ends, or 0 if none is left.
	free uint8
}

// readCodebook takes what the book holds from a budget.
func readCodebook(r *bitReader, budget *int) (*codebook, error) {
	const magic = 0x564342
	if r.read(24) != magic {
		return nil, errDamaged
	}
	book := &codebook{dimensions: r.read(16), tree: []node{{free: 1}}}
	entries := r.read(24)
	if book.dimensions == 0 || entries == 0 || entries > *budget/book.dimensions {
		return nil, errDamaged
	}
	*budget -= entries * book.dimensions

	used, last := 0, 0
	for entry, length := range readLengths(r, entries) {
		if length == 0 {
			continue
		}
		if length > 32 || !book.insert(0, entry, length) {
			return nil, errDamaged
		}
		used, last = used+1, entry
	}
	if used == 1 { // either bit stands for a lone entry
		book.tree[0].children = [2]int32{^int32(last), ^int32(last)}
	}
	return book, book.readVectors(r, entries)
}

// readLengths returns the length of each entry's code, which is zero if the entry is unused.
func readLengths(r *bitReader, entries int) []uint8 {
	lengths := make([]uint8, entries)
	if ordered := r.flag(); ordered {
		length := r.read(5) + 1
		for done := 0; done < entries && length <= 33; length++ {
			end := min(done+r.read(width(entries-done)), entries)
			for ; done < end; done++ {
				lengths[done] = uint8(length)
			}
		}
		return lengths
	}
	sparse := r.flag()
	for i := range lengths {
		if !sparse || r.flag() {
			lengths[i] = uint8(r.read(5) + 1)
		}
	}
	return lengths
}

// insert gives an entry the lowest unused code that ends some bits below a node, and reports whether there was one.
func (b *codebook) insert(at int32, entry int, length uint8) bool {
	for side := range 2 {
		free := b.freeThrough(at, side)
		if free == 0 || free > length {
			continue
		}
		if length == 1 {
			b.tree[at].children[side] = ^int32(entry)
		} else {
			if b.tree[at].children[side] == 0 {
				b.tree[at].children[side] = int32(len(b.tree))
				b.tree = append(b.tree, node{free: 1})
			}
			b.insert(b.tree[at].children[side], entry, length-1)
		}
		low, high := b.freeThrough(at, 0), b.freeThrough(at, 1)
		b.tree[at].free = min(low, high)
		if low == 0 || high == 0 {
			b.tree[at].free = low + high
		}
		return true
	}
	return false
}

// freeThrough is node.free for one side of a node.
func (b *codebook) freeThrough(at int32, side int) uint8 {
	switch child := b.tree[at].children[side]; {
	case child == 0:
		return 1
	case child < 0 || b.tree[child].free == 0:
		return 0
	default:
		return b.tree[child].free + 1
	}
}

func (b *codebook) readVectors(r *bitReader, entries int) error {
	const none, lattice, listed = 0, 1, 2
	kind := r.read(4)
	if kind == none {
		return nil
	}
	if kind > listed {
		return errDamaged
	}
	least := readFloat(r)
	step := readFloat(r)
	valueBits := r.read(4) + 1
	cumulative := r.flag()

	count := entries * b.dimensions
	if kind == lattice { // the most values whose combinations are no more than the entries
		count = 1
		for math.Pow(float64(count+1), float64(b.dimensions)) <= float64(entries) {
			count++
		}
	}
	values := make([]float64, count)
	for i := range values {
		values[i] = least + step*float64(r.read(valueBits))
	}

	b.vectors = make([]float64, 0, entries*b.dimensions)
	for entry := range entries {
		digits, previous := entry, 0.0
		for range b.dimensions {
			index := len(b.vectors)
			if kind == lattice {
				index = digits % count
				digits /= count
			}
			value := values[index] + previous
			if cumulative {
				previous = value
			}
			b.vectors = append(b.vectors, value)
		}
	}
	return nil
}

func readFloat(r *bitReader) float64 {
	const bias = 788
	mantissa := float64(r.read(21))
	value := math.Ldexp(mantissa, r.read(10)-bias)
	if r.flag() {
		return -value
	}
	return value
}

// entry reads one code. It is false at the packet's end, and for a code that the book lacks.
func (b *codebook) entry(r *bitReader) (int, bool) {
	at := b.tree[0].children[r.bit()]
	for at > 0 {
		at = b.tree[at].children[r.bit()]
	}
	return int(^at), at < 0 && !r.ended()
}

// vector is entry for a book with vectors, and gives nil in place of false.
func (b *codebook) vector(r *bitReader) []float64 {
	entry, found := b.entry(r)
	if !found {
		return nil
	}
	return b.vectors[entry*b.dimensions:][:b.dimensions]
}
