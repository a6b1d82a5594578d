package arrival

import (
	"math"
	"time"
)

const (
	// Waiting this long counts as much as being half as far away.
	ageing = 2 * time.Second
	// Distances beyond this many metres count the same, which bounds any wait.
	farthest = 1 << 24
	// A chain of waiting ancestors longer than this is taken for a cycle.
	maxAncestors = 1024
	// Housekeeping per drawn frame is bounded, whatever the backlog.
	rescoresPerFrame = 256
	reviewsPerFrame  = 64
)

// family is the prepared offers that share a parent. It ranks as its best child,
// and is set aside and woken as one, however many children it has.
type family[K comparable, V any] struct {
	rank
	parent   K
	children ranking[*entry[K, V]]
	state    familyState
	since    time.Duration // when it was orphaned, in game time
}

type familyState uint8

const (
	ready    familyState = iota // in Queue.ready
	blocked                     // in no ranking, until its waiting parent is resolved
	orphaned                    // in Queue.orphaned: its parent is nowhere
	expired                     // in Queue.ready, for its children to fail
)

// scoreOf needs no updating as time passes, since all offers age alike.
func (q *Queue[K, V]) scoreOf(e *entry[K, V]) float64 {
	if e.begun {
		return -math.MaxFloat64
	}
	distance := q.host.Distance(e.Parent, e.Position)
	if math.IsNaN(distance) {
		distance = farthest
	}
	return math.Log2(1+min(max(distance, 0), farthest)) + float64(e.offered)/float64(ageing)
}

func (q *Queue[K, V]) rescore(e *entry[K, V]) {
	score := q.scoreOf(e)
	if score == e.score {
		return
	}
	e.score = score
	if f := e.family; f != nil {
		f.children.put(e)
		q.rerank(f)
	}
}

// rescoreSome follows the anchor with the next part of the backlog.
func (q *Queue[K, V]) rescoreSome() {
	for range min(len(q.all), rescoresPerFrame) {
		q.rescored = (q.rescored + 1) % len(q.all)
		q.rescore(q.all[q.rescored])
	}
}

func (q *Queue[K, V]) join(e *entry[K, V]) {
	f, known := q.families[e.Parent]
	if !known {
		f = &family[K, V]{parent: e.Parent}
		q.families[e.Parent] = f
	}
	e.family = f
	f.children.put(e)
	q.rerank(f)
	if !known && q.missing(f.parent) {
		q.setState(f, orphaned)
	}
}

func (q *Queue[K, V]) leave(e *entry[K, V]) {
	f := e.family
	e.family = nil
	f.children.drop(e)
	if len(f.children) > 0 {
		q.rerank(f)
		return
	}
	q.setState(f, blocked)
	delete(q.families, f.parent)
}

func (q *Queue[K, V]) rerank(f *family[K, V]) {
	if f.state == ready || f.state == expired {
		f.priority = f.children.first().priority
		q.ready.put(f)
	}
}

func (q *Queue[K, V]) setState(f *family[K, V], state familyState) {
	if f.state == orphaned {
		q.orphaned.drop(f)
	} else {
		q.ready.drop(f)
		f.since = q.host.GameTime()
	}
	f.state = state
	if state == orphaned {
		q.reviews++
		f.score, f.serial = 0, q.reviews
		q.orphaned.put(f)
	}
	q.rerank(f)
}

func (q *Queue[K, V]) missing(key K) bool {
	var none K
	return key != none && q.entries[key] == nil && !q.host.Present(key)
}

// wake looks again at the children of a key that was just offered or resolved.
func (q *Queue[K, V]) wake(parent K) {
	if f := q.families[parent]; f != nil {
		q.setState(f, ready)
	}
}

// reviewOrphans finds parents that came by another way, and those that never will.
func (q *Queue[K, V]) reviewOrphans() {
	for range min(len(q.orphaned), reviewsPerFrame) {
		switch f := q.orphaned.first(); {
		case !q.missing(f.parent):
			q.setState(f, ready)
		case q.host.GameTime()-f.since >= q.options.ParentTimeout:
			q.setState(f, expired)
		default:
			q.setState(f, orphaned)
		}
	}
}

// eldest returns the outermost waiting ancestor of e, or e, and why that cannot be admitted.
func (q *Queue[K, V]) eldest(e *entry[K, V]) (*entry[K, V], error) {
	for range maxAncestors {
		parent := q.entries[e.Parent]
		if parent == nil {
			if q.missing(e.Parent) {
				return e, ErrNoParent
			}
			return e, nil
		}
		e = parent
	}
	return e, ErrCycle
}
