package physics

import "unsafe"

// A heap of thousands of bodies is larger than a core's cache, and a step then waits for memory more than it computes.
// So each pass over the bodies asks for those that it will come to next.
const (
	fetchFrom = 512 // bodies
	// fetchAhead is how many bodies a pass looks ahead. A body's lists are fetched half as far ahead, once their address is at hand.
	fetchAhead = 8
)

func (b *body) fetch() { prefetch(unsafe.Pointer(b), unsafe.Offsetof(b.id)) }

// fetchContactPart leaves out the fields from velocity on, which finding and keeping contacts do not read.
func (b *body) fetchContactPart() { prefetch(unsafe.Pointer(b), unsafe.Offsetof(b.velocity)) }

func fetchList[T any](list []T) {
	var item T
	prefetch(unsafe.Pointer(unsafe.SliceData(list)), uintptr(len(list))*unsafe.Sizeof(item))
}

// ahead returns the bodies that a pass which is at an index should fetch, and fetch the lists of. They are nil in a small scene.
func (s *scene) ahead(index int) (far, near *body) {
	if len(s.active) < fetchFrom || index+fetchAhead >= len(s.active) {
		return nil, nil
	}
	return s.active[index+fetchAhead], s.active[index+fetchAhead/2]
}
