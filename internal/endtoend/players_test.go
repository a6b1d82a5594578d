package endtoend

import (
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/rules"
)

func TestANameLeadsToNobodysPawn(t *testing.T) {
	for _, name := range []string{"Ann", ""} {
		b := start(t, plain)
		first := b.Play(name, "rtt=50ms", func(o *testbed.Options) { o.Secret = "first" })
		pawn := first.Pawn().ID
		first.Stalled = true
		b.Run(2)
		second := b.Play(name, "rtt=50ms", func(o *testbed.Options) { o.Secret = "second" })
		first.Stalled = false
		b.Run(2)
		if first.Err() != nil || first.Pawn().ID != pawn || second.Pawn().ID == pawn || second.Welcome.Name != first.Welcome.Name+" 2" {
			t.Errorf("%q: the first has pawn %d and %v, and %s has %d", name, first.Pawn().ID, first.Err(), second.Welcome.Name, second.Pawn().ID)
		}
	}
}

func TestANameOf32CharactersIsWhole(t *testing.T) {
	name := strings.Repeat("Zoë揺", 8)
	if got := start(t, plain).Play(name, "").Pawn().Name; got != name {
		t.Errorf("it became %q", got)
	}
}

func TestASeatIsFreeOnceItsPilotQuits(t *testing.T) {
	b := start(t, barge("")+spawn("barge", 13, -1))
	first, second := b.Play("first", "rtt=150ms"), b.Play("second", "rtt=150ms")
	sits := func(p *testbed.Player) bool {
		keys(p).Use = true
		b.Run(1)
		return rules.Piloted(face(p.OnServer())) != nil
	}
	if !sits(first) || sits(second) {
		t.Fatal("the seat is not the first player's alone")
	}
	first.Leave()
	b.Run(1)
	if !sits(second) {
		t.Error("the seat is still taken")
	}
}
