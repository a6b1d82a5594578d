package arrival_test

import (
	"flag"
	"math"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/orrery/orrery/net/arrival"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

const (
	ms    = time.Millisecond
	tenth = ms / 10
)

type offer = arrival.Offer[int, string]

// world is a host on manual clocks, in which work costs exactly what a test says.
type world struct {
	*arrival.Queue[int, string]
	game, watch time.Duration
	anchor      float64
	measured    int // calls of Distance
	present     map[int]string
	order       []int
	outcomes    map[int]arrival.Outcome
	reports     map[int]error
}

func newWorld(options arrival.Options) *world {
	w := &world{present: map[int]string{}, outcomes: map[int]arrival.Outcome{}, reports: map[int]error{}}
	w.Queue = arrival.New[int, string](arrival.Host[int]{
		Present:   func(key int) bool { _, ok := w.present[key]; return ok },
		Distance:  func(_ int, at [2]float64) float64 { w.measured++; return math.Abs(at[0] - w.anchor) },
		Report:    func(key int, err error) { w.reports[key] = err },
		GameTime:  func() time.Duration { return w.game },
		Stopwatch: func() time.Duration { return w.watch },
	}, options)
	return w
}

func (w *world) thing(key, parent int, x float64, cost time.Duration) offer {
	return offer{
		Key: key, Parent: parent, Position: [2]float64{x},
		Admit: func(value *string) (bool, error) {
			w.watch += cost
			w.present[key], w.order = *value, append(w.order, key)
			return true, nil
		},
		Done: func(outcome arrival.Outcome, _ error) { w.outcomes[key] = outcome },
	}
}

// rocks offers things with keys from 1000, each a metre farther than the last.
func (w *world) rocks(count int, cost time.Duration) {
	for i := range count {
		w.Offer(w.thing(1000+i, 0, float64(i), cost))
	}
}

func (w *world) draw() arrival.Frame {
	w.game += time.Second / 60
	w.Wait()
	w.Pump()
	return w.Stats().Last
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
