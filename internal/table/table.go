// Package table is a map for ids that mostly rise from one. Finding such an id takes no hashing,
// and neighbouring ids share lines of the cache, which a map's lookups would miss a tenth of a busy tick on.
package table

import "math/bits"

const (
	pageSize = 64
	// listedPages bounds the list of pages to 64 kB, whatever ids a peer sends.
	listedPages = 1 << 13
)

// Table holds a value for each of some keys. The zero value is empty.
type Table[K ~uint32 | ~uint64, V any] struct {
	listed []*page[V]
	others map[K]*page[V] // by their numbers
	count  int
}

type page[V any] struct {
	present uint64 // a bit for each
	values  [pageSize]V
}

// Len returns how many keys there are.
func (t *Table[K, V]) Len() int { return t.count }

func (t *Table[K, V]) page(key K) *page[V] {
	if number := key / pageSize; number < K(len(t.listed)) {
		return t.listed[number]
	}
	return t.others[key/pageSize]
}

func (t *Table[K, V]) setPage(key K, p *page[V]) {
	switch number := key / pageSize; {
	case number < listedPages:
		t.listed = append(t.listed, make([]*page[V], max(int(number)+1-len(t.listed), 0))...)
		t.listed[number] = p
	case p == nil:
		delete(t.others, number)
	case t.others == nil:
		t.others = map[K]*page[V]{number: p}
	default:
		t.others[number] = p
	}
}

// Get returns a key's value, or the zero value.
func (t *Table[K, V]) Get(key K) (value V) {
	if p := t.page(key); p != nil {
		return p.values[key%pageSize]
	}
	return value
}

// Has reports whether a key is there.
func (t *Table[K, V]) Has(key K) bool {
	p := t.page(key)
	return p != nil && p.present>>(key%pageSize)&1 != 0
}

// Find returns where a key's value is, or nil. That holds until the key is deleted.
func (t *Table[K, V]) Find(key K) *V {
	if p := t.page(key); p != nil && p.present>>(key%pageSize)&1 != 0 {
		return &p.values[key%pageSize]
	}
	return nil
}

// Put is Find, but adds a key that is missing, with the zero value.
func (t *Table[K, V]) Put(key K) *V {
	p := t.page(key)
	if p == nil {
		p = new(page[V])
		t.setPage(key, p)
	}
	if bit := uint64(1) << (key % pageSize); p.present&bit == 0 {
		p.present |= bit
		t.count++
	}
	return &p.values[key%pageSize]
}

// Set gives a key a value.
func (t *Table[K, V]) Set(key K, value V) { *t.Put(key) = value }

// Delete takes a key out, if it is there.
func (t *Table[K, V]) Delete(key K) {
	if !t.Has(key) {
		return
	}
	var zero V
	p := t.page(key)
	p.values[key%pageSize] = zero
	p.present &^= 1 << (key % pageSize)
	t.count--
	if p.present == 0 {
		t.setPage(key, nil)
	}
}

// All yields each key and its value, in no fixed order. The loop may delete the key that it is at.
func (t *Table[K, V]) All(yield func(K, V) bool) {
	visit := func(number K, p *page[V]) bool {
		for rest := p.present; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros64(rest)
			if !yield(number*pageSize+K(i), p.values[i]) {
				return false
			}
		}
		return true
	}
	for number, p := range t.listed {
		if p != nil && !visit(K(number), p) {
			return
		}
	}
	for number, p := range t.others {
		if !visit(number, p) {
			return
		}
	}
}

// Values is All without the keys.
func (t *Table[K, V]) Values(yield func(V) bool) {
	t.All(func(_ K, value V) bool { return yield(value) })
}
