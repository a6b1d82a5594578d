package endtoend

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/systems"
)

// soakWorld is closed in, so that however the players fly and push, all comes to rest.
const soakWorld = `
[[planet]]
name = "planet"
radius = 205000
spin = 0.00085
plain = 50000

[[spawn]]
frame = "planet"
position = [-8, 205001]
spread = 6

[[spawn]]
frame = "ship"
position = [1.5, -0.1]

[[spawn]]
frame = "planet"
position = [5000, 205001]

[[prop]]
frame = "planet"
position = [-14, 205000.5]
count = 4
spread = [8, 1]

[[ship]]
name = "ship"
parent = "planet"
position = [4, 205002]
tiles = '''
 ########
 D......#
 Dc..S..#
/########
'''
`

var soakMinutes = flag.Int("soak-minutes", 6, "of game time in the long game; each takes some seconds")

func TestALongGameWithEightClients(t *testing.T) {
	if testing.Short() {
		t.Skip("the heap takes minutes of game time to settle")
	}
	minutes := *soakMinutes
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	b, random := start(t, soakWorld), rand.New(rand.NewPCG(8, 60))
	links := []string{"", "rtt=80ms,jitter=10ms", "rtt=300ms,jitter=50ms,loss=10%", "rtt=120ms,loss=8%,burst=5,duplicate=5%,reorder=10%", "rtt=60ms,bandwidth=16kB/s"}
	// A real stopwatch, or a worker that may or may not finish within its tick, would make each run different.
	waitFor := func(workers func()) systems.System {
		return systems.System{Name: "test:wait", Phase: systems.NetworkSend, Run: func(systems.Step) { workers() }}
	}
	b.Server.World.Registry.MustAdd(waitFor(b.Server.Wait))
	stopped := func(o *testbed.Options) { o.Stopwatch = func() time.Duration { return 0 } }
	join := func(name string) {
		p := b.Join(name, links[random.IntN(len(links))], stopped)
		p.FPS = []float64{10, 20, 30}[random.IntN(3)]
		p.World.Registry.MustAdd(waitFor(p.Wait))
	}
	for i := range 8 {
		join(fmt.Sprint("player ", i))
	}
	// A client's heap is larger for having met the others, and players come and go, so it swells and shrinks. A leak raises its floor.
	floors := [2]int64{math.MaxInt64, math.MaxInt64} // of the first third, and of the last
	for second := range 60 * minutes {
		for _, p := range b.Players {
			b.Check(p.Err())
			p.Stalled = random.IntN(200) == 0 || p.Stalled && random.IntN(3) > 0
			*keys(p) = rules.Input{
				Held: rules.Held{X: int8(random.IntN(3)-1) * full, Y: int8(random.IntN(8)/7) * full, Brake: random.IntN(2) == 0},
				Jump: random.IntN(3) == 0, Use: random.IntN(4) == 0, Travel: random.IntN(25) == 0,
			}
		}
		if p := b.Players[random.IntN(8)]; second%20 == 19 && !p.Loading() {
			p.Leave()
			join([]string{p.Welcome.Name, fmt.Sprint("newcomer ", second)}[random.IntN(2)])
		}
		b.Run(1)
		if third := second / (20 * minutes); second%10 == 9 && third != 1 {
			floors[third/2] = min(floors[third/2], heap())
		}
	}
	for _, p := range b.Players {
		p.Stalled, *keys(p) = false, rules.Input{Held: rules.Held{Brake: true}}
	}
	b.Run(30)
	for _, p := range b.Players {
		compareWithServer(t, b, p)
	}
	t.Logf("the heap's floors are %d and %d bytes", floors[0], floors[1])
	if growth := floors[1] - floors[0]; growth > 6<<20 {
		t.Errorf("the heap grew by %d bytes from %d", growth, floors[0])
	}
	b.Close()
}

func compareWithServer(t *testing.T, b *testbed.Bed, p *testbed.Player) {
	t.Helper()
	count, pawn := 0, p.OnServer()
	for e := range b.Server.World.All() {
		thing := shown(p.World, e.ID)
		if thing == nil {
			if e.Body == nil || e.In() == pawn.In() && e.Body.State().From(pawn.Body.State().Pose).Len() < 250 {
				t.Errorf("%s lacks entity %d", pawn.Name, e.ID)
			}
			continue
		}
		count++
		if e.Body == nil {
			continue
		}
		// What still creeps is drawn up to a second from now.
		state := e.Body.State()
		if off := thing.Replica.State.From(state.Pose).Len(); thing.Replica.In.Name() != e.In().Name() || off > 1e-3+state.Velocity.Len() {
			t.Errorf("%s draws entity %d in %s at %v; it is in %s at %v", pawn.Name, e.ID, thing.Replica.In.Name(), thing.Replica.State, e.In().Name(), state)
		}
	}
	if count != p.World.Scene.Len || p.World.Len() != count || p.Stats().Arrivals.Failed != 0 {
		t.Errorf("%s shows %d things and holds %d, of which the server has %d; %+v", pawn.Name, p.World.Scene.Len, p.World.Len(), count, p.Stats().Arrivals)
	}
}
