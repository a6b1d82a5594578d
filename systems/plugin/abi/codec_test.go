package abi_test

import (
	"encoding/hex"
	"fmt"
	"testing"

	"github.com/orrery/orrery/systems/plugin/abi"
)

func Example() {
	message := abi.Put(abi.PutString(abi.Begin(nil, abi.SetEnabled), "orrery:gravity"), true)

	r := abi.NewReader(message)
	fmt.Println(abi.Take[abi.Op](&r) == abi.SetEnabled, r.Text(), r.Bool(), r.Err())
	// Output: true orrery:gravity true <nil>
}

// Plugins that were built earlier have these numbers compiled in.
func TestVersion1IsUnchanged(t *testing.T) {
	message := abi.Put(abi.Begin(nil, abi.Invoke), abi.Clock{Flushes: 1, Removed: 2})
	message = abi.PutString(abi.Put(abi.Put(abi.Put(message, abi.Log), abi.Joined), abi.Version), "hi")
	const want = "05" + "0100000000000000" + "0200000000000000" + "32" + "06" + "01000000" + "020000006869"
	if got := hex.EncodeToString(message); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMessageCutShortGivesZeroesAndAnError(t *testing.T) {
	message := abi.Put(abi.PutString(nil, "name"), 1.5)
	for n := range len(message) {
		r := abi.NewReader(message[:n])
		if _, x := r.Text(), abi.Take[float64](&r); x != 0 || r.Err() == nil {
			t.Errorf("%d bytes gave %v and %v", n, x, r.Err())
		}
	}
}
