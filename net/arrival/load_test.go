package arrival_test

import (
	"bytes"
	"errors"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/orrery/orrery/net/arrival"
)

func (w *world) load(key, parent int, prepare func([]byte) error) {
	o := w.thing(key, parent, 0, 0)
	o.Prepare = prepare
	w.Defer(o, arrival.Bytes([]byte("ground")))
}

func succeed([]byte) error { return nil }

func TestLoadOwnsItsBitsFromAnyPosition(t *testing.T) {
	littleEndian := func(data []byte) *big.Int {
		data = bytes.Clone(data)
		slices.Reverse(data)
		return new(big.Int).SetBytes(data)
	}
	rapid.Check(t, func(t *rapid.T) {
		buffer := rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "buffer")
		offset := rapid.IntRange(0, 8*len(buffer)).Draw(t, "offset")
		bits := rapid.IntRange(0, 8*len(buffer)-offset).Draw(t, "bits")
		want := littleEndian(buffer)
		want.Rsh(want, uint(offset)).Mod(want, new(big.Int).Lsh(big.NewInt(1), uint(bits)))

		w, reused := newWorld(arrival.Options{}), make(chan struct{})
		w.draw()
		var got []byte
		o := w.thing(1, 0, 0, 0)
		o.Prepare = func(payload []byte) error { <-reused; got = payload; return nil }
		w.Defer(o, arrival.Payload{Buffer: buffer, Offset: offset, Bits: bits})
		clear(buffer)
		close(reused)
		w.draw()
		if len(got) != (bits+7)/8 || littleEndian(got).Cmp(want) != 0 {
			t.Fatalf("got %x, want %x", got, want)
		}
	})
}

func TestLoadsRunInlineBeforeThePumpAndPastTheLimit(t *testing.T) {
	w := newWorld(arrival.Options{})
	w.load(1, 0, succeed)
	equal(t, "before the pump", [2]int{len(w.present), w.Stats().Inline}, [2]int{1, 1})
	w.draw()
	for i := range 64 {
		_, room := w.Room()
		equal(t, "room", room, 64-i)
		w.load(100+i, 0, succeed)
	}
	equal(t, "at the limit", [2]int{len(w.present), w.Stats().Inline}, [2]int{1, 1})
	w.load(2, 0, succeed)
	equal(t, "past the limit", [2]int{len(w.present), w.Stats().Inline}, [2]int{2, 2})
	w.draw()
	equal(t, "in the world", len(w.present), 66)
}

func TestLoadWaitsForItsEntityEvenWhenItWouldRunInline(t *testing.T) {
	w := newWorld(arrival.Options{})
	w.load(2, 1, succeed)
	w.draw()
	equal(t, "pending", w.Stats().PendingLoads, 1)
	w.Offer(w.thing(1, 0, 0, 0))
	w.draw()
	equal(t, "order", [2]int(w.order), [2]int{1, 2})
}

func TestBadLoadsFailAloneWithTheirCause(t *testing.T) {
	w := newWorld(arrival.Options{})
	w.draw()
	w.load(1, 0, func([]byte) error { return errors.New("corrupt") })
	w.load(2, 0, func([]byte) error { panic("on a worker") })
	w.Offer(offer{Key: 3, Admit: func(*string) (bool, error) { panic("on the tick") }})
	w.Defer(w.thing(4, 0, 0, 0), arrival.Payload{Buffer: []byte{1}, Offset: 3, Bits: 6})
	w.load(5, 0, succeed)
	w.draw()
	for key, cause := range map[int]string{1: "corrupt", 2: "on a worker", 3: "on the tick", 4: "does not fit"} {
		if err := w.reports[key]; err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("load %d reported %v", key, err)
		}
	}
	equal(t, "admitted and failed", [2]int{w.Stats().Admitted, w.Stats().Failed}, [2]int{1, 4})
}

func TestBusyWorkerHoldsUpNeitherPumpNorRequire(t *testing.T) {
	w := newWorld(arrival.Options{Workers: 1})
	w.draw()
	begun, release := make(chan struct{}), make(chan struct{})
	w.load(1, 0, func([]byte) error { close(begun); <-release; return errors.New("stale") })
	<-begun
	w.load(2, 0, succeed)
	w.Pump()
	equal(t, "required", w.Require(2), nil)

	w.load(1, 0, succeed)
	equal(t, "the first of that key", w.outcomes[1], arrival.Cancelled)
	close(release)
	w.draw()
	equal(t, "the second", w.outcomes[1], arrival.Admitted)
	equal(t, "reports", len(w.reports), 0)
}

func TestLoadsWithNoParentKeepToTheLimit(t *testing.T) {
	w := newWorld(arrival.Options{MaxDeferredLoads: 2})
	w.draw()
	w.load(1, 0, succeed)
	for key := 2; key <= 4; key++ {
		w.load(key, 99, succeed)
		equal(t, "held", w.Stats().PendingLoads, 2)
	}
	equal(t, "the older load", w.outcomes[1], arrival.Admitted)
	equal(t, "the last lacks its parent", errors.Is(w.reports[4], arrival.ErrNoParent), true)
	w.Offer(w.thing(99, 0, 0, 0))
	w.draw()
	equal(t, "in the world", len(w.present), 4)
}
