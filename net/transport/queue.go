package transport

import "time"

const (
	// Slots keep buffers up to this many bytes, so steady traffic allocates nothing.
	keptBuffer = 2048
	// An emptied queue with more slots than this lets them go.
	keptSlots = 256
)

type packet struct {
	data  []byte
	at    time.Duration
	order uint64
}

// queue is a ring of messages that owns their bytes.
type queue struct {
	slots       []packet
	head, count int
	bytes       int // an empty message counts as one, so that a bound on bytes bounds the count
}

func (q *queue) at(i int) *packet { return &q.slots[(q.head+i)%len(q.slots)] }

// push appends a copy of data.
func (q *queue) push(data []byte, at time.Duration, order uint64) {
	if q.count == len(q.slots) {
		grown := make([]packet, max(4, 2*q.count))
		for i := range q.count {
			grown[i] = *q.at(i)
		}
		q.slots, q.head = grown, 0
	}
	slot := q.at(q.count)
	*slot = packet{append(slot.data[:0], data...), at, order}
	q.count++
	q.bytes += max(1, len(data))
}

// insert is push for a queue that is kept in order of time.
func (q *queue) insert(data []byte, at time.Duration) {
	q.push(data, at, 0)
	for i := q.count - 1; i > 0 && q.at(i-1).at > at; i-- {
		*q.at(i), *q.at(i - 1) = *q.at(i - 1), *q.at(i)
	}
}

// pop removes the first message, and trades its buffer for the one in spare.
func (q *queue) pop(spare *[]byte) packet {
	slot := q.at(0)
	first := *slot
	slot.data = nil
	if cap(*spare) <= keptBuffer {
		slot.data = *spare
	}
	*spare = first.data
	q.head = (q.head + 1) % len(q.slots)
	q.count--
	q.bytes -= max(1, len(first.data))
	if q.count == 0 && len(q.slots) > keptSlots {
		*q = queue{}
	}
	return first
}
