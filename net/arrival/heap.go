package arrival

import "container/heap"

// rank orders work: the lowest score first, and the earlier offer among equals.
type rank struct {
	score  float64
	serial uint64
	place  int // one more than the index in a ranking; zero when in none
}

func (r *rank) ranked() *rank { return r }

// ranking is a heap from which any member can be removed.
type ranking[T interface{ ranked() *rank }] []T

func (h ranking[T]) Len() int { return len(h) }

func (h ranking[T]) Less(i, j int) bool {
	a, b := h[i].ranked(), h[j].ranked()
	return a.score < b.score || a.score == b.score && a.serial < b.serial
}

func (h ranking[T]) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].ranked().place, h[j].ranked().place = i+1, j+1
}

func (h *ranking[T]) Push(member any) {
	*h = append(*h, member.(T))
	(*h)[len(*h)-1].ranked().place = len(*h)
}

func (h *ranking[T]) Pop() any {
	last := len(*h) - 1
	member := (*h)[last]
	member.ranked().place = 0
	clear((*h)[last:])
	*h = (*h)[:last]
	return member
}

// put adds a member, or moves it to where its score now belongs.
func (h *ranking[T]) put(member T) {
	if place := member.ranked().place; place > 0 {
		heap.Fix(h, place-1)
	} else {
		heap.Push(h, member)
	}
}

func (h *ranking[T]) drop(member T) {
	if place := member.ranked().place; place > 0 {
		heap.Remove(h, place-1)
	}
}
