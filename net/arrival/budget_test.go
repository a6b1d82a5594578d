package arrival_test

import (
	"math"
	"testing"
	"time"

	"github.com/orrery/orrery/net/arrival"
)

func TestTimeCapHoldsHoweverManyStepsADrawnFrameRuns(t *testing.T) {
	w := newWorld(arrival.Options{MaxPerFrame: 64, Budget: 2 * ms})
	w.rocks(5000, tenth)
	for frame := range 250 {
		for range []int{0, 1, 5}[frame%3] {
			w.watch += 3 * ms
			w.Move(5999, 0, [2]float64{6000 + float64(frame)})
		}
		equal(t, "admitted", w.draw().Admitted, 20)
	}
	equal(t, "stats", w.Stats(), arrival.Stats{Offered: 5000, Admitted: 5000, MaxPerFrame: 20, MsP99: 2, MsMax: 2, Last: w.Stats().Last})
}

func TestArrivalDearerThanTheBudgetGetsInAlone(t *testing.T) {
	w := newWorld(arrival.Options{})
	w.rocks(3, 5*ms)
	for range 3 {
		equal(t, "admitted", w.draw().Admitted, 1)
	}
}

func TestCapOfOneLeavesWhatIsAdmittedAlone(t *testing.T) {
	w := newWorld(arrival.Options{MaxPerFrame: 1})
	w.rocks(5000, 0)
	for frame := range 5000 {
		w.draw()
		equal(t, "in the world", len(w.present), frame+1)
		// Updates and despawns for it find nothing here, and so go to the world.
		equal(t, "still held", w.Value(w.order[frame]) != nil || w.Cancel(w.order[0]), false)
	}
}

func TestCostIsPredictedByKind(t *testing.T) {
	w := newWorld(arrival.Options{})
	for i := range 2000 {
		o := w.thing(1+i, 0, float64(i), tenth/2)
		if i%13 == 0 {
			o = w.thing(1+i, 0, float64(i), 9*tenth)
			o.Kind = 1
		}
		w.Offer(o)
	}
	for w.Stats().Pending > 0 {
		if took := w.draw().Time; took > 2*ms || took <= 11*tenth && w.Stats().Pending > 0 {
			t.Fatalf("a drawn frame took %v", took)
		}
	}
}

func TestLargeThingIsBuiltInSlicesBeforeItsChildren(t *testing.T) {
	w := newWorld(arrival.Options{})
	ship, slices := w.thing(1, 0, 100, 0), 0
	appear := ship.Admit
	ship.Admit = func(value *string) (bool, error) {
		w.watch += ms / 2
		if slices++; slices < 20 {
			return false, nil
		}
		return appear(value)
	}
	w.Offer(ship)
	w.Offer(w.thing(2, 1, 0, 0))
	for frame := range 4 {
		equal(t, "time", w.draw().Time, 2*ms)
		equal(t, "slices", slices, 4*(frame+1))
		equal(t, "in the world", len(w.present), 0)
	}
	w.draw()
	w.draw()
	equal(t, "order", [2]int(w.order), [2]int{1, 2})
}

func TestCapsStandDownWhenLoadingOrDisabled(t *testing.T) {
	w := newWorld(arrival.Options{MaxPending: 1500})
	w.SetLoading(true)
	w.rocks(1000, ms)
	offers, _ := w.Room()
	equal(t, "room", offers, 500)
	equal(t, "admitted while loading", w.draw().Admitted, 1000)
	equal(t, "worst time", w.Stats().MsMax, 0)

	w.SetLoading(false)
	w.rocks(2000, ms)
	offers, _ = w.Room()
	equal(t, "room", offers, 0)
	equal(t, "admitted in play", w.draw().Admitted, 2)

	w.SetOptions(arrival.Options{Disabled: true})
	offers, _ = w.Room()
	equal(t, "room", offers, math.MaxInt32)
	equal(t, "admitted when disabled", w.draw().Admitted, 1998)
	equal(t, "worst time", w.Stats().MsMax, 1998)
}

func TestWhatIsRequiredCountsAgainstTheDrawnFrame(t *testing.T) {
	w := newWorld(arrival.Options{})
	w.rocks(1000, 0)
	for key := 1900; key < 1910; key++ {
		equal(t, "error", w.Require(key), nil)
	}
	equal(t, "admitted", w.draw().Admitted, 256)
	equal(t, "in the world", len(w.present), 256)
}

func TestRemovalsShareTheBudget(t *testing.T) {
	w := newWorld(arrival.Options{})
	gone := 0
	for i := range 20_000 {
		w.Remove(100_000+i, 0, func() {
			equal(t, "turn", i, gone)
			w.watch += tenth
			gone++
		})
	}
	w.rocks(1000, tenth)
	equal(t, "torn down before a drawn frame", gone, 0)
	equal(t, "admitted meanwhile", w.draw().Admitted, 10)
	for range 1049 {
		equal(t, "time", w.draw().Time, 2*ms)
	}
	equal(t, "torn down", gone, 20_000)
	equal(t, "waiting", w.Stats().Removing+w.Stats().Pending, 0)
}

func TestReturningKeyIsTornDownFirst(t *testing.T) {
	w := newWorld(arrival.Options{})
	w.Remove(2, 0, func() { panic("bad teardown") })
	w.Remove(1, 0, func() { delete(w.present, 1) })
	w.Offer(w.thing(1, 0, 0, 0))
	w.draw()
	equal(t, "in the world", len(w.present), 1)
	equal(t, "removed", w.Stats().Removed, 2)
	equal(t, "panics reported", len(w.reports), 1)
}

func TestPercentileLeavesOutIdleFrames(t *testing.T) {
	w := newWorld(arrival.Options{})
	for i := 1; i <= 1000; i++ {
		w.Offer(w.thing(i, 0, 0, time.Duration(i)*10*time.Microsecond))
		w.draw()
		w.draw()
	}
	if s := w.Stats(); s.MsP99 < 9.9 || s.MsP99 > 10 || s.MsMax != 10 {
		t.Fatalf("got %+v", s)
	}
}

func TestWorkPerDrawnFrameDoesNotGrowWithTheBacklog(t *testing.T) {
	measured := func(backlog int) int {
		w := newWorld(arrival.Options{})
		w.rocks(backlog, 0)
		w.measured, w.anchor = 0, 500
		w.draw()
		return w.measured
	}
	equal(t, "distances asked for", measured(100_000), measured(1000))
}

// BenchmarkPump is the queue's own cost for a drawn frame of 256 admissions,
// with a moving anchor and a backlog that is topped up, untimed.
func BenchmarkPump(b *testing.B) {
	for name, backlog := range map[string]int{"4096": 4096, "20000": 20_000, "200000": 200_000} {
		b.Run(name, func(b *testing.B) {
			anchor, key := 0.0, 0
			q := arrival.New[int, string](arrival.Host[int]{
				Distance: func(_ int, at [2]float64) float64 { return math.Abs(at[0] - anchor) },
			}, arrival.Options{Budget: time.Second})
			for b.Loop() {
				b.StopTimer()
				for anchor++; q.Stats().Pending < backlog; {
					key++
					q.Offer(offer{Key: key, Position: [2]float64{float64(key * 7919 % 10007)}, Admit: func(*string) (bool, error) { return true, nil }})
				}
				b.StartTimer()
				q.Pump()
			}
		})
	}
}

func TestSpendingAndRemovingAreInTheBudgetAndTheStats(t *testing.T) {
	var now time.Duration
	q := arrival.New[int, int](arrival.Host[int]{Stopwatch: func() time.Duration { return now }}, arrival.Options{Budget: 10 * ms})
	q.Remove(1, 0, func() { now += 3 * ms })
	q.Pump()
	equal(t, "a drawn frame that only removes", q.Stats().MsMax, 3)
	q.Spend(func() {
		for key := 1; key <= 20; key++ {
			q.Offer(arrival.Offer[int, int]{Key: key, Admit: func(*int) (bool, error) { now += ms; return true, nil }})
		}
		now += 6 * ms
	})
	q.Pump()
	equal(t, "admitted in what was left", q.Stats().Admitted, 4)
	equal(t, "the whole", q.Stats().MsMax, 10)
}
