package arrival

import (
	"cmp"
	"slices"
	"sync"
)

// job is one call of Prepare.
type job[K comparable] struct {
	rank
	key      K
	run      func() error
	finished bool
	err      error
}

// workers run jobs, the best ranked first. Goroutines last only while there is
// work, so nothing needs closing.
type workers[K comparable] struct {
	mu       sync.Mutex
	changed  sync.Cond
	waiting  ranking[*job[K]]
	finished []*job[K]
	awaited  int // how many of those had finished at the last wait
	running  int
}

func (w *workers[K]) start(j *job[K], limit int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting.put(j)
	if w.running < limit {
		w.running++
		go w.work()
	}
}

func (w *workers[K]) work() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.waiting) > 0 {
		j := w.waiting.first()
		w.runLocked(j)
		w.finished = append(w.finished, j)
		w.changed.Broadcast()
	}
	w.running--
	w.changed.Broadcast()
}

func (w *workers[K]) runLocked(j *job[K]) {
	w.waiting.drop(j)
	w.mu.Unlock()
	err := guard(j.run)
	w.mu.Lock()
	j.err, j.finished = err, true
}

// finish runs a job here if no worker has begun it, and otherwise waits for it.
func (w *workers[K]) finish(j *job[K]) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if j.place > 0 {
		w.runLocked(j)
	}
	for !j.finished {
		w.changed.Wait()
	}
	return j.err
}

func (w *workers[K]) cancel(j *job[K]) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting.drop(j)
}

// collect returns the job that finished first, or nil. It may be kept to those that were waited for.
func (w *workers[K]) collect(awaited bool) *job[K] {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.finished) == 0 || awaited && w.awaited == 0 {
		return nil
	}
	w.awaited = max(w.awaited-1, 0)
	j := w.finished[0]
	w.finished[0], w.finished = nil, w.finished[1:]
	return j
}

func (w *workers[K]) wait() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.running > 0 {
		w.changed.Wait()
	}
	slices.SortFunc(w.finished, func(a, b *job[K]) int { return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.serial, b.serial)) })
	w.awaited = len(w.finished)
}
