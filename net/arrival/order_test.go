package arrival_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/net/arrival"
)

func TestNearestGoesFirstAsTheAnchorMoves(t *testing.T) {
	w := newWorld(arrival.Options{MaxPerFrame: 3})
	w.rocks(200, 0)
	w.draw()
	w.anchor = 150.2
	w.draw()
	equal(t, "order", fmt.Sprint(w.order), "[1000 1001 1002 1150 1151 1149]")
}

func TestNothingStarves(t *testing.T) {
	w := newWorld(arrival.Options{MaxPerFrame: 1})
	w.Offer(w.thing(1, 0, math.Inf(1), 0))
	w.Offer(w.thing(2, 0, math.NaN(), 0))
	for key := 3; w.game < time.Minute; key++ {
		w.Offer(w.thing(key, 0, 0, 0))
		w.draw()
	}
	equal(t, "the far ones", [2]arrival.Outcome{w.outcomes[1], w.outcomes[2]}, [2]arrival.Outcome{arrival.Admitted, arrival.Admitted})
}

func TestUpdatesMergeAndDespawnsLeaveNoGhost(t *testing.T) {
	w := newWorld(arrival.Options{})
	for key := 1; key <= 2; key++ {
		w.Offer(w.thing(key, 9, 0, 0))
		*w.Value(key) = "moved"
		w.Move(key, 0, [2]float64{5})
	}
	equal(t, "cancelled", w.Cancel(1), true)
	equal(t, "cancelled again", w.Cancel(1), false)
	w.draw()
	equal(t, "the world", fmt.Sprint(w.present), "map[2:moved]")
	equal(t, "outcome", w.outcomes[1], arrival.Cancelled)
}

func TestPawnBringsItsChainOfFramesPastTheBacklog(t *testing.T) {
	const planet, ship, pawn = 1, 2, 3
	w := newWorld(arrival.Options{MaxPerFrame: 1})
	w.Offer(w.thing(pawn, ship, 0, 0))
	equal(t, "before its ship is offered", w.Require(pawn), arrival.ErrNoParent)
	w.rocks(5000, 0)
	w.draw()
	meshed := false
	hull := w.thing(ship, planet, 1e6, 0)
	hull.Prepare = func([]byte) error { meshed = true; return nil }
	w.Offer(hull)
	w.Offer(w.thing(planet, 0, 1e6, 0))
	equal(t, "error", w.Require(pawn), nil)
	equal(t, "order", fmt.Sprint(w.order, meshed), "[1000 1 2 3] true")
	equal(t, "once it is in", w.Require(pawn), nil)
	equal(t, "a stranger", w.Require(77), arrival.ErrNotOffered)
}

func TestNearChildPullsItsFarParentForward(t *testing.T) {
	w := newWorld(arrival.Options{MaxPerFrame: 2})
	w.Offer(w.thing(2, 1, 0, 0))
	w.Offer(w.thing(1, 0, 1e6, 0))
	w.rocks(100, 0)
	w.draw()
	equal(t, "order", fmt.Sprint(w.order), "[1 2]")
}

func TestMissingParentTimesOutWithAllBelowIt(t *testing.T) {
	w := newWorld(arrival.Options{ParentTimeout: time.Second})
	w.Offer(w.thing(3, 2, 0, 0))
	w.Offer(w.thing(2, 1, 0, 0))
	w.Offer(w.thing(5, 4, 0, 0))
	for range 60 {
		w.draw()
	}
	equal(t, "pending just short of the time-out", w.Stats().Pending, 3)
	w.present[4] = "made locally"
	w.draw()
	equal(t, "order", fmt.Sprint(w.order), "[5]")
	for _, key := range []int{2, 3} {
		equal(t, "outcome", w.outcomes[key], arrival.Failed)
		equal(t, "reported", errors.Is(w.reports[key], arrival.ErrNoParent), true)
	}
}

func TestCycleFails(t *testing.T) {
	w := newWorld(arrival.Options{})
	w.Offer(w.thing(1, 2, 0, 0))
	w.Offer(w.thing(2, 1, 0, 0))
	equal(t, "required", w.Require(1), arrival.ErrCycle)
	w.draw()
	equal(t, "failed", w.Stats().Failed, 2)
}

func TestReplayRepeatsAdmissionsFromWhatWasPending(t *testing.T) {
	live, replay := newWorld(arrival.Options{MaxPerFrame: 7}), newWorld(arrival.Options{Manual: true})
	for key := 1; key <= 50; key++ {
		live.Offer(live.thing(key, key/3, float64(key*17%23), 0))
	}
	for o := range live.Pending() {
		replay.Offer(replay.thing(o.Key, o.Parent, 0, 0))
	}
	for live.Stats().Pending > 0 {
		admitted := live.draw().Admitted
		for _, key := range live.order[len(replay.order):] {
			equal(t, "error", replay.Require(key), nil)
		}
		equal(t, "admitted", replay.draw().Admitted, admitted)
	}
	equal(t, "same order", slices.Equal(live.order, replay.order), true)
}

func TestOrderIsThatOfSortingWhatIsLeft(t *testing.T) {
	w, random := newWorld(arrival.Options{}), rand.New(rand.NewPCG(1, 2))
	w.present[-1], w.present[-2] = "ship", "planet"
	distance := map[int]float64{}
	for range 5000 {
		key, parent, x := 1+random.IntN(2000), -random.IntN(3), 1e4*random.Float64()
		distance[key] = x
		if random.IntN(5) == 0 {
			w.Cancel(key)
			delete(distance, key)
		} else if !w.Move(key, parent, [2]float64{x}) {
			w.Offer(w.thing(key, parent, x, 0))
		}
	}
	for range 8 {
		w.draw()
	}
	want := slices.SortedFunc(maps.Keys(distance), func(a, b int) int { return cmp.Compare(distance[a], distance[b]) })
	equal(t, "sorted", slices.Equal(w.order, want), true)
}
