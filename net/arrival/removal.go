package arrival

type removal[K comparable] struct {
	key      K
	kind     Kind
	teardown func() // nil once it has run
}

// Remove queues the teardown of something that the caller has already hidden.
// Teardowns run in order, within the same budget as admissions. If the key is
// offered again, its teardown runs before that admission at the latest.
func (q *Queue[K, V]) Remove(key K, kind Kind, teardown func()) {
	if teardown == nil {
		return
	}
	for q.removalOf[key] != nil {
		q.tearDown(q.removalOf[key])
	}
	r := &removal[K]{key, kind, teardown}
	q.removals = append(q.removals, r)
	var none K
	if key != none {
		q.removalOf[key] = r
	}
	q.stats.Removing++
}

func (q *Queue[K, V]) nextRemoval() *removal[K] {
	for len(q.removals) > 0 {
		if r := q.removals[0]; r.teardown != nil {
			return r
		}
		q.removals[0], q.removals = nil, q.removals[1:]
	}
	return nil
}

// removeNext runs one teardown if it fits, and reports whether it did.
func (q *Queue[K, V]) removeNext(w *window) bool {
	r := q.nextRemoval()
	if r == nil {
		return false
	}
	full := w.capped && q.frame.Removed >= q.options.MaxPerFrame
	fits := !full && q.afford(w, &q.removeCost, r.kind)
	if q.frame.Removed > 0 && !fits {
		return false
	}
	q.tearDown(r)
	return true
}

func (q *Queue[K, V]) tearDown(r *removal[K]) {
	teardown := r.teardown
	r.teardown = nil
	delete(q.removalOf, r.key)
	q.stats.Removing--
	q.stats.Removed++
	q.frame.Removed++
	start := q.host.Stopwatch()
	q.call(r.key, teardown)
	q.removeCost.learn(r.kind, q.host.Stopwatch()-start)
}
