package replica

// queue is a heap of stale entities, the one that is due first on top. It lasts from one
// snapshot to the next, so a snapshot costs what it holds and not what waits.
type queue []queued

// queued is void once its entity is due at another time.
type queued struct {
	due float64
	id  ID
}

func (q *queue) push(entry queued) {
	*q = append(*q, entry)
	at := len(*q) - 1
	for ; at > 0 && (*q)[(at-1)/2].due > entry.due; at = (at - 1) / 2 {
		(*q)[at] = (*q)[(at-1)/2]
	}
	(*q)[at] = entry
}

func (q *queue) pop() queued {
	top, last := (*q)[0], (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	heap, at := *q, 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].due < heap[child].due {
			child++
		}
		if heap[child].due >= last.due {
			break
		}
		heap[at] = heap[child]
	}
	if len(heap) > 0 {
		heap[at] = last
	}
	return top
}
