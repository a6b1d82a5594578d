package physics

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/orrery/orrery/physics/internal/geom"
)

// bodiesPerWorker is the least that is worth handing to another thread.
const bodiesPerWorker = 400

// worker is the memory for one share of a step. It carries no state.
type worker struct {
	scene  *scene
	dt     float64
	found  []int32
	pieces []*piece
	pair   pair

	// These are about the body whose contacts are being found.
	touches []touch
	spare   [1]touch
	met     []*body
	earlier []Impulse // those still to be matched
	deep    bool      // a touch may be lodged
	changed bool      // as in its member

	contacts []contact
	strikes  []strike
	edges    []edge

	groups        []group
	open          [levels]int32 // one more than the index of each level's last group
	solver        solver
	impulses      []Impulse
	before, after []Overlap
	events        []Contact
	impacts       []Impact
	springs       []woundSpring
	broken        []Key
}

func newWorker(s *scene) *worker {
	w := &worker{scene: s}
	w.pair.placed.Corners = make([]geom.Corner, geom.MaxCorners)
	return w
}

// pool runs a job for each of some workers, on as many threads. Its goroutines end with the job.
type pool struct {
	workers []*worker
	busy    int // how many of them this step uses
	job     func(w *worker, index int)
	left    atomic.Int32
	done    sync.WaitGroup
	help    func() // drain, bound once so that starting it allocates nothing
}

// hire returns the workers for a step of so many bodies.
func (p *pool) hire(s *scene, bodies int) []*worker {
	p.busy = 1
	if bodies >= 2*bodiesPerWorker {
		p.busy = min(bodies/bodiesPerWorker, runtime.GOMAXPROCS(0), 256)
	}
	for len(p.workers) < p.busy {
		p.workers, p.help = append(p.workers, newWorker(s)), p.drain
	}
	return p.workers[:p.busy]
}

func (p *pool) run(job func(w *worker, index int)) {
	p.job = job
	p.done.Add(p.busy)
	p.left.Store(int32(p.busy))
	for range p.busy - 1 {
		go p.help()
	}
	p.drain()
	p.done.Wait()
}

// drain takes shares until none is left, so that nobody waits for a thread that is slow to start.
func (p *pool) drain() {
	for left := p.left.Load(); left > 0; left = p.left.Load() {
		if p.left.CompareAndSwap(left, left-1) {
			index := p.busy - int(left)
			p.job(p.workers[index], index)
			p.done.Done()
		}
	}
}
