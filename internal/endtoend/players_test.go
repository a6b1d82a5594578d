package endtoend

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/fmath"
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

// With so many players, another core writes snapshots.
func TestACrowdIsSentTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	run := func(cores int) (seen []string) {
		runtime.GOMAXPROCS(cores)
		b := start(t, "[[spawn]]\nspread = 400\n[[prop]]\nkind = 'rock'\nposition = [0, 60]\nspin = 1\ncount = 40\nspread = [150, 40]\n", "server.max_players=100")
		for i := range 100 {
			b.Join(fmt.Sprint("player ", i), "").FPS = 5
		}
		b.Run(2)
		for _, p := range b.Players {
			for _, rock := range props(p) {
				heard := rock.Replica.Latest
				now := heard.State.After(b.Server.World.Time(b.Server.World.Step.Tick - heard.Tick))
				if truth := b.Server.World.Entity(rock.ID).State(); math.Abs(fmath.Wrap(now.Angle-truth.Angle)) > 0.05 {
					t.Fatalf("%s has rock %d at %g rad, and the server at %g", p.Welcome.Name, rock.ID, now.Angle, truth.Angle)
				}
				seen = append(seen, fmt.Sprint(rock.Replica.Latest))
			}
		}
		return seen
	}
	if one, three := run(1), run(3); len(one) != 100*40 || !slices.Equal(one, three) {
		t.Errorf("the players have %d rocks from one core and %d from three, which differ", len(one), len(three))
	}
}
