package arrival_test

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/orrery/orrery/net/arrival"
)

// ledger records what became of each offer, apart from the Queue's own counts.
type ledger struct {
	*world
	resolutions []int
	outcomes    [4]int
	faults      []string
}

func (l *ledger) offer(t *rapid.T) offer {
	number := len(l.resolutions)
	l.resolutions = append(l.resolutions, 0)
	key, other := rapid.IntRange(1, 10).Draw(t, "key"), rapid.IntRange(1, 10).Draw(t, "other")
	trouble := rapid.SampledFrom([]string{
		"", "", "", "", "prepare fails", "prepare panics", "admit fails", "admit panics", "done panics", "cancels", "requires", "clears", "done cancels",
	}).Draw(t, "trouble")
	slices, finished := rapid.IntRange(1, 3).Draw(t, "slices"), false
	prepared := rapid.Bool().Draw(t, "needs no preparing")
	o := offer{Key: key, Parent: max(0, rapid.IntRange(-6, 11).Draw(t, "parent")), Position: [2]float64{float64(other)}}
	fail := func(stage string) error {
		switch trouble {
		case stage + " panics":
			panic(trouble)
		case stage + " fails":
			return errors.New(trouble)
		}
		return nil
	}
	if !prepared {
		o.Prepare = func([]byte) error { err := fail("prepare"); prepared = err == nil; return err }
	}
	o.Admit = func(*string) (bool, error) {
		for pending := range l.Pending() {
			if _, present := l.present[pending.Parent]; pending.Key == key && pending.Parent != 0 && !present {
				l.faults = append(l.faults, "admitted before its parent")
			}
		}
		if !prepared || finished || l.resolutions[number] > 0 {
			l.faults = append(l.faults, "admitted unprepared, twice or after its resolution")
		}
		l.watch += 7 * tenth
		switch trouble {
		case "cancels":
			l.Cancel(other)
		case "requires":
			_ = l.Require(other)
		case "clears":
			l.Clear()
		}
		slices--
		finished = slices == 0
		return finished, fail("admit")
	}
	o.Done = func(outcome arrival.Outcome, err error) {
		l.resolutions[number]++
		l.outcomes[outcome]++
		if outcome == arrival.Admitted {
			l.present[key] = ""
		}
		if outcome == arrival.Admitted && !finished || (outcome == arrival.Failed) != (err != nil) {
			l.faults = append(l.faults, "resolved with the wrong outcome")
		}
		if trouble == "done cancels" {
			l.Cancel(other)
		}
		_ = fail("done")
	}
	return o
}

func TestEveryOfferIsResolvedExactlyOnce(t *testing.T) {
	key := rapid.IntRange(1, 10)
	rapid.Check(t, func(t *rapid.T) {
		l := &ledger{world: newWorld(arrival.Options{MaxPerFrame: 2, MaxDeferredLoads: 2})}
		t.Repeat(map[string]func(*rapid.T){
			"offer":   func(t *rapid.T) { l.Offer(l.offer(t)) },
			"offers":  func(t *rapid.T) { l.Offer(l.offer(t)); l.Offer(l.offer(t)); l.Offer(l.offer(t)) },
			"defer":   func(t *rapid.T) { l.Defer(l.offer(t), arrival.Bytes(nil)) },
			"cancel":  func(t *rapid.T) { l.Cancel(key.Draw(t, "key")) },
			"move":    func(t *rapid.T) { l.Move(key.Draw(t, "key"), key.Draw(t, "parent")-1, [2]float64{}) },
			"require": func(t *rapid.T) { _ = l.Require(key.Draw(t, "key")) },
			"despawn": func(t *rapid.T) { k := key.Draw(t, "key"); delete(l.present, k); l.Remove(k, 0, func() {}) },
			"pump":    func(*rapid.T) { l.Pump() },
			"draw":    func(*rapid.T) { l.game += 4 * time.Second; l.draw() },
			"clear":   func(*rapid.T) { l.Clear() },
			"loading": func(t *rapid.T) { l.SetLoading(rapid.Bool().Draw(t, "loading")) },
		})
		// With no final Clear, the queue has to drain by itself.
		for range 100 {
			l.game += 4 * time.Second
			l.draw()
		}
		for number, count := range l.resolutions {
			if count != 1 {
				t.Fatalf("offer %d was resolved %d times", number, count)
			}
		}
		s := l.Stats()
		if len(l.faults) > 0 || l.outcomes != [4]int{0, s.Admitted, s.Cancelled, s.Failed} || s.Offered != len(l.resolutions) || s.Pending+s.PendingLoads+s.Removing != 0 {
			t.Fatalf("faults %q, outcomes %v, stats %+v", l.faults, l.outcomes, s)
		}
	})
}
