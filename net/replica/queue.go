package replica

// queue is a heap of stale entities, the most urgent on top. Only a datagram's
// worth is ever taken from it, which costs far less than sorting it all.
type queue []queued

type queued struct {
	priority float32
	id       ID
}

func (q queue) order() {
	for i := len(q)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
}

func (q *queue) pop() ID {
	top, last := (*q)[0], len(*q)-1
	(*q)[0], *q = (*q)[last], (*q)[:last]
	q.sink(0)
	return top.id
}

func (q queue) sink(at int) {
	for child := 2*at + 1; child < len(q); at, child = child, 2*child+1 {
		if child+1 < len(q) && q[child+1].priority > q[child].priority {
			child++
		}
		if q[child].priority <= q[at].priority {
			return
		}
		q[at], q[child] = q[child], q[at]
	}
}
