package systems

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Scheduler runs work later or periodically, in game time. The zero value is ready to use; register
// [Scheduler.Run] as a PreTick system.
type Scheduler struct {
	now    float64  // seconds
	timers []*timer // by due time, then by age
	due    []*timer
}

type timer struct {
	due, period float64
	work        func()
}

// After runs work once, in the first later tick by which delay has passed, unless cancel is called first.
func (s *Scheduler) After(delay time.Duration, work func()) (cancel func()) {
	return s.start(&timer{due: s.now + delay.Seconds(), work: work})
}

// Every runs work once a period, without drift and at most once a tick, until cancel is called.
// It panics if the period is not positive.
func (s *Scheduler) Every(period time.Duration, work func()) (cancel func()) {
	return s.EveryFrom(period, period, work)
}

// EveryFrom is Every, with a first wait that need not be the period.
func (s *Scheduler) EveryFrom(first, period time.Duration, work func()) (cancel func()) {
	if period <= 0 {
		panic(fmt.Sprintf("systems: a timer's period must be positive, not %v", period))
	}
	return s.start(&timer{due: s.now + first.Seconds(), period: period.Seconds(), work: work})
}

// Now returns the game time for which the scheduler has run.
func (s *Scheduler) Now() time.Duration { return time.Duration(s.now * float64(time.Second)) }

// Len returns the number of timers that wait.
func (s *Scheduler) Len() int { return len(s.timers) }

// Run advances game time by one tick and runs what is due. It does nothing in a replay.
func (s *Scheduler) Run(step Step) {
	if step.Replaying {
		return
	}
	s.now += step.Delta
	// Sixty sixtieths may add up to just under a second.
	n := s.countDue(s.now + step.Delta/1000)
	s.due = append(s.due[:0], s.timers[:n]...)
	s.timers = slices.Delete(s.timers, 0, n)
	for _, t := range s.due {
		if t.work == nil {
			continue
		}
		if t.period > 0 {
			t.due = max(t.due+t.period, s.now)
			s.enqueue(t)
		}
		t.work()
	}
	clear(s.due)
}

func (s *Scheduler) start(t *timer) (cancel func()) {
	s.enqueue(t)
	return func() {
		t.work = nil
		s.timers = slices.DeleteFunc(s.timers, func(o *timer) bool { return o == t })
	}
}

func (s *Scheduler) enqueue(t *timer) { s.timers = slices.Insert(s.timers, s.countDue(t.due), t) }

func (s *Scheduler) countDue(by float64) int {
	n, _ := slices.BinarySearchFunc(s.timers, by, func(t *timer, by float64) int {
		return cmp.Or(cmp.Compare(t.due, by), -1)
	})
	return n
}
