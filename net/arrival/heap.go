package arrival

// priority orders work: the lowest score first, and the earlier offer among equals.
type priority struct {
	score  float64
	serial uint64
}

func (p priority) before(other priority) bool {
	return p.score < other.score || p.score == other.score && p.serial < other.serial
}

// rank is what a member of a ranking embeds.
type rank struct {
	priority
	place int // one more than the index in a ranking; zero when in none
}

func (r *rank) ranked() *rank { return r }

// seat holds a copy of its member's priority, so that sifting through a large
// backlog reads no member. container/heap would read two for each comparison.
type seat[T any] struct {
	priority
	member T
	place  *int
}

const branching = 4

// ranking is a heap from which any member can be removed.
type ranking[T interface{ ranked() *rank }] []seat[T]

func (h ranking[T]) first() T { return h[0].member }

// put adds a member, or moves it to where its priority now belongs.
func (h *ranking[T]) put(member T) {
	r := member.ranked()
	if r.place == 0 {
		*h = append(*h, seat[T]{})
		r.place = len(*h)
	}
	h.settle(r.place-1, seat[T]{r.priority, member, &r.place})
}

func (h *ranking[T]) drop(member T) {
	r := member.ranked()
	if r.place == 0 {
		return
	}
	last := len(*h) - 1
	moved := (*h)[last]
	(*h)[last], *h = seat[T]{}, (*h)[:last]
	if r.place <= last {
		h.settle(r.place-1, moved)
	}
	r.place = 0
}

// settle moves a gap up or down until s belongs in it.
func (h ranking[T]) settle(gap int, s seat[T]) {
	fill := func(from int) {
		h[gap] = h[from]
		*h[gap].place, gap = gap+1, from
	}
	for gap > 0 && s.before(h[(gap-1)/branching].priority) {
		fill((gap - 1) / branching)
	}
	for branching*gap+1 < len(h) {
		best := branching*gap + 1
		for child := best + 1; child < min(len(h), branching*(gap+1)+1); child++ {
			if h[child].before(h[best].priority) {
				best = child
			}
		}
		if !h[best].before(s.priority) {
			break
		}
		fill(best)
	}
	h[gap], *s.place = s, gap+1
}
