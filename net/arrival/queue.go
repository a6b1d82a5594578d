package arrival

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"
)

// entry is an offer that has not been resolved.
type entry[K comparable, V any] struct {
	Offer[K, V]
	rank
	offered   time.Duration // game time
	payload   []byte        // not nil for a deferred load
	job       *job[K]       // until Prepare has been seen to finish
	family    *family[K, V] // from then on
	index     int           // in Queue.all
	begun     bool          // Admit has been called
	admitting bool          // Admit is running
	outcome   Outcome
	err       error
}

// Queue holds arrivals and removals until a drawn frame has room for them.
type Queue[K comparable, V any] struct {
	host    Host[K]
	options Options
	loading bool
	pumped  bool

	entries  map[K]*entry[K, V]
	all      []*entry[K, V]
	rescored int // a cursor into all
	loads    int
	families map[K]*family[K, V]
	ready    ranking[*family[K, V]]
	orphaned ranking[*family[K, V]] // by when they were last looked at
	reviews  uint64
	workers  workers[K]

	removals  []*removal[K]
	removalOf map[K]*removal[K]

	admitCost, removeCost costs
	frame                 Frame // the drawn frame so far
	timing                bool  // a call further up the stack is adding to frame.Time
	stats                 Stats
	times                 histogram
}

// New returns an empty Queue, which is not in loading mode.
func New[K comparable, V any](host Host[K], options Options) *Queue[K, V] {
	q := &Queue[K, V]{
		host: host.withDefaults(), options: options.withDefaults(),
		entries: map[K]*entry[K, V]{}, families: map[K]*family[K, V]{}, removalOf: map[K]*removal[K]{},
	}
	q.workers.changed.L = &q.workers.mu
	return q
}

// Options returns the options in force, with defaults filled in.
func (q *Queue[K, V]) Options() Options { return q.options }

// SetOptions changes the options from now on.
func (q *Queue[K, V]) SetOptions(options Options) { q.options = options.withDefaults() }

// SetLoading turns loading mode on or off. Behind a loading screen the caps
// stand down, and drawn frames stay out of the worst-case stats.
func (q *Queue[K, V]) SetLoading(loading bool) {
	if loading != q.loading {
		q.loading, q.frame = loading, Frame{}
	}
}

// Offer queues something. It is never refused: Room says when to stop. An earlier
// offer of the same key is cancelled.
func (q *Queue[K, V]) Offer(offer Offer[K, V]) { q.schedule(q.add(offer, nil)) }

// Defer queues a load, whose Prepare gets a copy of the payload. Before the first
// Pump, and beyond MaxDeferredLoads, it runs at once instead, after any waiting
// ancestors. A load whose parent has not been offered is held even then, and an
// older load runs in its place. If every one lacks its parent, the new one fails.
func (q *Queue[K, V]) Defer(offer Offer[K, V], payload Payload) {
	owned, err := payload.clone()
	e := q.add(offer, owned)
	if err != nil {
		q.resolve(e, Failed, err)
		return
	}
	unseen := !q.pumped && !q.options.Manual
	full := q.loads > q.options.MaxDeferredLoads && !q.options.Disabled
	if _, blocked := q.eldest(e); blocked != nil || !unseen && !full {
		q.schedule(e)
		if full && !q.options.Manual {
			q.makeRoom(e, blocked)
		}
		return
	}
	q.runInline(e)
}

// makeRoom brings the loads back to their limit, after one that cannot run has passed it.
func (q *Queue[K, V]) makeRoom(last *entry[K, V], cause error) {
	var oldest *entry[K, V]
	for _, e := range q.all {
		if e.payload == nil || e.admitting || oldest != nil && e.serial > oldest.serial {
			continue
		}
		if _, blocked := q.eldest(e); blocked == nil {
			oldest = e
		}
	}
	if oldest != nil {
		q.runInline(oldest)
	} else {
		q.resolve(last, Failed, fmt.Errorf("%w, and %d loads wait already", cause, q.options.MaxDeferredLoads))
	}
}

func (q *Queue[K, V]) runInline(e *entry[K, V]) {
	if !q.loading {
		q.stats.Inline++
	}
	// Done and Report hear of a failure. If it was an ancestor's, the load waits.
	if q.Require(e.Key) != nil && e.outcome == 0 && e.family == nil && e.job == nil {
		q.schedule(e)
	}
}

func (q *Queue[K, V]) add(offer Offer[K, V], payload []byte) *entry[K, V] {
	var none K
	if offer.Key == none || offer.Admit == nil {
		panic(fmt.Sprintf("arrival: an offer needs a key that is not zero, and an Admit; its key is %v", offer.Key))
	}
	for q.entries[offer.Key] != nil { // its Done may offer the key again
		q.Cancel(offer.Key)
	}
	q.stats.Offered++
	e := &entry[K, V]{Offer: offer, payload: payload, offered: q.host.GameTime(), index: len(q.all)}
	e.serial = uint64(q.stats.Offered)
	e.score = q.scoreOf(e)
	q.entries[e.Key], q.all = e, append(q.all, e)
	if payload != nil {
		q.loads++
	}
	q.wake(e.Key)
	return e
}

func (q *Queue[K, V]) schedule(e *entry[K, V]) {
	if e.Prepare == nil {
		q.join(e)
		return
	}
	prepare, payload := e.Prepare, e.payload
	e.job = &job[K]{rank: e.rank, key: e.Key, run: func() error { return prepare(payload) }}
	q.workers.start(e.job, q.options.Workers)
}

// Value returns the state of a waiting offer, to merge an update into, or nil.
func (q *Queue[K, V]) Value(key K) *V {
	if e := q.entries[key]; e != nil {
		return &e.Value
	}
	return nil
}

// Move gives a waiting offer a new parent and position, and reports whether there was one.
func (q *Queue[K, V]) Move(key, parent K, position [2]float64) bool {
	e := q.entries[key]
	if e == nil {
		return false
	}
	moves := e.family != nil && e.Parent != parent
	if moves {
		q.leave(e)
	}
	e.Parent, e.Position = parent, position
	q.rescore(e)
	if moves {
		q.join(e)
	}
	return true
}

// Cancel resolves a waiting offer as Cancelled, and reports whether there was one.
// Its children wait on, to be moved, cancelled or timed out.
func (q *Queue[K, V]) Cancel(key K) bool {
	e := q.entries[key]
	if e != nil {
		q.resolve(e, Cancelled, nil)
	}
	return e != nil
}

// Clear cancels every waiting offer and runs every waiting removal.
func (q *Queue[K, V]) Clear() {
	for _, e := range q.inOrder() {
		q.resolve(e, Cancelled, nil)
	}
	for r := q.nextRemoval(); r != nil; r = q.nextRemoval() {
		q.tearDown(r)
	}
}

// resolve settles an offer. Only the first call for an entry does anything.
func (q *Queue[K, V]) resolve(e *entry[K, V], outcome Outcome, err error) {
	if e.outcome != 0 {
		return
	}
	e.outcome, e.err = outcome, err
	q.forget(e)
	q.wake(e.Key)
	switch outcome {
	case Admitted:
		q.stats.Admitted++
		q.frame.Admitted++
	case Cancelled:
		q.stats.Cancelled++
	case Failed:
		q.stats.Failed++
		q.host.Report(e.Key, err)
	}
	if e.Done != nil {
		q.call(e.Key, func() { e.Done(outcome, err) })
	}
}

func (q *Queue[K, V]) forget(e *entry[K, V]) {
	delete(q.entries, e.Key)
	last := len(q.all) - 1
	q.all[e.index] = q.all[last]
	q.all[e.index].index = e.index
	q.all[last], q.all = nil, q.all[:last]
	if e.payload != nil {
		q.loads--
	}
	if e.job != nil {
		q.workers.cancel(e.job)
	}
	if e.family != nil {
		q.leave(e)
	}
}

func (q *Queue[K, V]) call(key K, run func()) {
	if err := guard(func() error { run(); return nil }); err != nil {
		q.host.Report(key, err)
	}
}

// Wait returns once no Prepare is waiting or running. A run on virtual time calls
// it between drawn frames.
func (q *Queue[K, V]) Wait() { q.workers.wait() }

// Room returns how many more offers, and how many more loads, the sender should
// be allowed. Waiting removals take room too. When Disabled, both are MaxInt32.
func (q *Queue[K, V]) Room() (offers, loads int) {
	if q.options.Disabled {
		return math.MaxInt32, math.MaxInt32
	}
	return max(0, q.options.MaxPending-(len(q.all)-q.loads)-q.stats.Removing), max(0, q.options.MaxDeferredLoads-q.loads)
}

// Pending yields the waiting offers, oldest first, each with its payload if it
// is a load. The payload must not be changed.
func (q *Queue[K, V]) Pending() iter.Seq2[Offer[K, V], []byte] {
	return func(yield func(Offer[K, V], []byte) bool) {
		for _, e := range q.inOrder() {
			if e.outcome == 0 && !yield(e.Offer, e.payload) {
				return
			}
		}
	}
}

func (q *Queue[K, V]) inOrder() []*entry[K, V] {
	return slices.SortedFunc(slices.Values(q.all), func(a, b *entry[K, V]) int { return cmp.Compare(a.serial, b.serial) })
}
