package systems_test

import (
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/systems"
)

func TestTimersFireOnTheirTicksWithoutDrift(t *testing.T) {
	var s systems.Scheduler
	tick, seconds := 0, 0
	var once []int
	s.After(100*time.Millisecond, func() {
		once = append(once, tick)
		s.After(0, func() { once = append(once, tick) })
	})
	s.Every(time.Second, func() {
		if seconds++; tick != 60*seconds {
			t.Fatalf("second %d came at tick %d", seconds, tick)
		}
	})
	for tick = 1; tick <= 2*3600*60; tick++ {
		s.Run(systems.Step{Delta: 1.0 / 60})
		s.Run(systems.Step{Delta: 1.0 / 60, Replaying: true})
	}
	if !slices.Equal(once, []int{6, 7}) || seconds != 7200 {
		t.Errorf("one-off timers at ticks %v, and %d seconds", once, seconds)
	}
}

func TestTimerCancelledInItsOwnTickDoesNotFire(t *testing.T) {
	var s systems.Scheduler
	var stopSelf, stopOther func()
	runs := 0
	stopSelf = s.Every(time.Millisecond, func() { runs++; stopSelf(); stopOther() })
	stopOther = s.After(time.Millisecond, func() { t.Error("a cancelled timer fired") })
	s.Run(systems.Step{Delta: 1})
	s.Run(systems.Step{Delta: 1})
	if runs != 1 || s.Len() != 0 {
		t.Errorf("%d runs, %d timers left", runs, s.Len())
	}
}

func TestHandlersMayComeAndGoDuringEmit(t *testing.T) {
	var e systems.Event[int]
	var got []int
	var cancelFirst, cancelSecond func()
	cancelFirst = e.Subscribe(func(n int) {
		got = append(got, n)
		cancelFirst()
		cancelSecond()
		e.Subscribe(func(n int) { got = append(got, 1000*n) })
	})
	cancelSecond = e.Subscribe(func(n int) { got = append(got, 10*n) })
	e.Subscribe(func(n int) { got = append(got, 100*n) })
	e.Emit(1)
	e.Emit(2)
	if want := []int{1, 100, 200, 2000}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
