package arrival

import (
	"errors"
	"fmt"
	"time"
)

// window is one Pump's share of a drawn frame.
type window struct {
	capped   bool
	deadline time.Duration // on the stopwatch
	left     time.Duration // of the budget, at Host.Cost's prices
	slices   int
	chores   int // steps that admitted nothing
}

// Pump admits and tears down as much as one drawn frame allows, and closes that
// frame's stats. What was required since the last Pump counts against the caps.
// One arrival, or one slice of one, always gets in, and so does one removal.
func (q *Queue[K, V]) Pump() {
	if q.timing {
		panic("arrival: Pump was called from inside an admission or a removal, or from Spend")
	}
	q.pumped = true
	q.timed(func(start time.Duration) {
		w := window{capped: !q.loading && !q.options.Disabled, deadline: start + q.options.Budget - q.frame.Time, left: q.options.Budget}
		q.collect(&w)
		admitting, removing := !q.options.Manual, true
		if admitting {
			q.reviewOrphans()
			q.rescoreSome()
		}
		for admitting || removing {
			admitting = admitting && q.admitNext(&w)
			removing = removing && q.removeNext(&w)
		}
	})
	q.endFrame()
}

// Spend runs work that belongs to arrival but is no admission, such as decoding,
// offering or hiding, and counts its time against the drawn frame. Pump gets what is left.
func (q *Queue[K, V]) Spend(work func()) {
	q.frame.slices++
	q.timed(func(time.Duration) { work() })
}

// timed adds a call's time to the drawn frame, unless its caller already does.
func (q *Queue[K, V]) timed(run func(start time.Duration)) {
	start := q.host.Stopwatch()
	if !q.timing {
		q.timing = true
		defer func() {
			q.timing = false
			q.frame.Time += q.host.Stopwatch() - start
		}()
	}
	run(start)
}

// afford takes one piece of work from a window, if there is time for it.
func (q *Queue[K, V]) afford(w *window, learnt *costs, kind Kind) bool {
	switch {
	case !w.capped:
		return true
	case q.host.Cost == nil:
		return q.host.Stopwatch()+learnt.predict(kind, q.options.Budget) <= w.deadline
	}
	w.left -= q.host.Cost(kind)
	return w.left >= 0
}

// collect takes in what the workers have finished.
func (q *Queue[K, V]) collect(w *window) {
	for n := 0; !w.capped || n < 4*q.options.MaxPerFrame; {
		j := q.workers.collect(q.host.Cost != nil)
		if j == nil {
			return
		}
		if e := q.entries[j.key]; e != nil && e.job == j {
			n++
			q.prepared(e, j.err)
		}
	}
}

func (q *Queue[K, V]) prepared(e *entry[K, V], err error) {
	e.job = nil
	if err != nil {
		q.resolve(e, Failed, err)
	} else {
		q.join(e)
	}
}

// admitNext takes one step for the best offer, and reports whether to go on. A
// near child so lends its rank to the ancestors that it waits for.
func (q *Queue[K, V]) admitNext(w *window) bool {
	if len(q.ready) == 0 {
		return false
	}
	f := q.ready.first()
	e, err := q.eldest(f.children.first())
	if err == nil && e.job == nil {
		full := w.capped && q.frame.Admitted >= q.options.MaxPerFrame
		fits := !full && q.afford(w, &q.admitCost, e.Kind)
		if w.slices > 0 && !fits {
			return false
		}
		w.slices++
		q.admitSlice(e)
		return true
	}
	w.chores++
	if w.capped && w.chores > reviewsPerFrame && (q.host.Cost != nil || q.host.Stopwatch() > w.deadline) {
		return false
	}
	switch {
	case errors.Is(err, ErrCycle):
		q.failLine(e, err)
	case e.family != f:
		q.setState(f, blocked)
	case f.state == expired:
		q.failLine(e, fmt.Errorf("%w: waited %v for %v", err, q.options.ParentTimeout, e.Parent))
	default:
		q.setState(f, orphaned)
	}
	return true
}

// failLine fails an offer, and spares its children a time-out of their own.
func (q *Queue[K, V]) failLine(e *entry[K, V], err error) {
	q.resolve(e, Failed, err)
	if f := q.families[e.Key]; f != nil && q.missing(e.Key) {
		q.setState(f, expired)
	}
}

func (q *Queue[K, V]) admitSlice(e *entry[K, V]) {
	// The last thing of this name must be gone before the next one comes.
	if r := q.removalOf[e.Key]; r != nil {
		q.tearDown(r)
		if e.outcome != 0 {
			return
		}
	}
	start := q.host.Stopwatch()
	var done bool
	e.begun, e.admitting = true, true
	err := guard(func() (err error) {
		done, err = e.Admit(&e.Value)
		return err
	})
	e.admitting = false
	q.frame.slices++
	switch {
	case err != nil:
		q.resolve(e, Failed, err)
	case done:
		q.resolve(e, Admitted, nil)
	default:
		q.rescore(e)
	}
	q.admitCost.learn(e.Kind, q.host.Stopwatch()-start)
}

// Require admits an offer and its waiting ancestors now, outermost first and
// whatever the budget, running or awaiting their Prepare. It returns nil if the
// key is then in the world. After ErrNoParent the offer is still waiting.
func (q *Queue[K, V]) Require(key K) (err error) {
	wanted := q.entries[key]
	if wanted == nil {
		if q.missing(key) {
			return ErrNotOffered
		}
		return nil
	}
	q.timed(func(time.Duration) {
		for wanted.outcome == 0 && err == nil {
			var e *entry[K, V]
			e, err = q.eldest(wanted)
			if err == nil {
				err = q.force(e)
			}
		}
	})
	if wanted.outcome == Cancelled {
		return errCancelled
	}
	return err
}

// force takes the next step of one offer, here and now.
func (q *Queue[K, V]) force(e *entry[K, V]) error {
	switch {
	case e.admitting:
		return errAdmitting
	case e.job != nil:
		q.prepared(e, q.workers.finish(e.job))
	case e.family != nil:
		q.admitSlice(e)
	case e.Prepare != nil: // an inline load, which no worker has seen
		q.prepared(e, guard(func() error { return e.Prepare(e.payload) }))
	default:
		q.join(e)
	}
	return e.err
}
