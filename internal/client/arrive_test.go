package client_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/testbed"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/systems"
)

const rocks = "[[prop]]\nkind = 'rock'\nposition = [1e7, 120]\ncount = 5000\nspread = [200, 200]\nasleep = true\n"

func TestTheStormArrivesWhole(t *testing.T) {
	b := testbed.New(t, "storm")
	stats := playRoute(b, b.Join("one", "rtt=50ms"), 120)
	if a := stats.Arrivals; stats.Entities < 20000 || stats.Chunks < 500 || a.Failed+a.Pending+a.Inline != 0 || a.MaxPerFrame > 256 {
		t.Errorf("%d entities and %d chunks: %+v", stats.Entities, stats.Chunks, a)
	}
}

func TestThePawnsChainPassesABacklog(t *testing.T) {
	b := testbed.New(t, spawn("", 0, 0)+spawn("", 1e7, 0)+spawn("barge", 0, -1.1)+rocks+
		"[[frame]]\nname = 'yard'\nposition = [1e7, 0]\n"+barge("parent = 'yard'\nposition = [6e5, 0]"), "arrival.max_per_frame=1")
	p := b.Play("one", "rtt=100ms")
	p.Controls.Travel = true
	b.Run(1)
	p.Controls.X = 1
	before := p.Stage.Pawn.State.Pose
	if b.Run(0.5); p.Awaited() < 4500 || p.Stage.Pawn.State.From(before).Len() < 1 {
		t.Fatalf("with %d awaited, the pawn moved %v m", p.Awaited(), p.Stage.Pawn.State.From(before).Len())
	}
	p.Controls.X, p.Controls.Travel = 0, true
	p.OnFrame = func() {
		if pawn := p.Stage.Pawn; pawn.Where.Name() == "barge" && pawn.State.Point()[1] < -1.16 {
			t.Fatalf("the pawn fell through the deck, to %v", pawn.State.Point())
		}
	}
	b.Until("the pawn is aboard", 0.5, func() bool { return p.Stage.Pawn.Where.Name() == "barge" })
	b.Run(3)
	if stats := p.Stats(); stats.Entities != 3 || stats.Arrivals.Pending != 0 || stats.Arrivals.Cancelled == 0 {
		t.Errorf("%d entities stay: %+v", stats.Entities, stats.Arrivals)
	}
}

func TestThePawnArrivesAfterItsFramesInOneDrawnFrame(t *testing.T) {
	b := testbed.New(t, spawn("barge", 0, -1.1)+"[[frame]]\nname = 'yard'\nposition = [1e7, 0]\n"+barge("parent = 'yard'")+rocks, "arrival.max_per_frame=1")
	p := b.Join("one", "rtt=100ms")
	var arrived []game.Kind
	p.World.Events.Arrived.Subscribe(func(event systems.Arrived) {
		p.World.ECS.Flush()
		arrived = append(arrived, (*p.World.Entities.Get(event.Entity)).Kind)
	})
	p.OnFrame = func() {
		if len(arrived) > 0 && p.Stage.Pawn == nil {
			t.Fatal("a drawn frame has something, and not the pawn")
		}
	}
	b.Until("the pawn arrives", 1, func() bool { return p.Stage.Pawn != nil })
	if !slices.Equal(arrived[:3], []game.Kind{game.KindPlace, game.KindShip, game.KindPawn}) {
		t.Errorf("they came in the order %v", arrived[:3])
	}
}

func TestWhatLeavesIsHiddenAtOnceAndTornDownWithinTheBudget(t *testing.T) {
	b := testbed.New(t, spawn("", 1e7, 0)+spawn("", 0, 0)+rocks)
	p := b.Play("one", "")
	held := p.World.Len()
	p.OnFrame = func() {
		if held-p.World.Len() > 256 {
			t.Fatalf("%d were torn down in one drawn frame", held-p.World.Len())
		}
		held = p.World.Len()
	}
	p.Controls.Travel = true
	if b.Until("some leave", 1, func() bool { return p.Stage.Len() < 5001 }); p.Stage.Len() != 1 || p.World.Len() < 4000 {
		t.Errorf("%d are shown, of %d in the world", p.Stage.Len(), p.World.Len())
	}
	b.Until("all are torn down", 60, func() bool { return p.World.Len() == 1 })
}

// spoiler damages one chunk each time that it comes, up to some times.
type spoiler struct {
	transport.Conn
	times, seen int
}

func (s *spoiler) Receive() (transport.Message, bool) {
	message, ok := s.Conn.Receive()
	if ok && message.Channel == transport.Ground {
		if chunk, _ := wire.ReadChunk(message.Data); chunk.Key.Key == (terrain.Key{X: 2, Y: 3203}) {
			if s.seen++; s.seen <= s.times {
				chunk.Data[len(chunk.Data)/2]++
			}
		}
	}
	return message, ok
}

func TestADamagedChunkFailsAloneAndIsAskedForAgain(t *testing.T) {
	b := testbed.New(t, plain)
	whole := b.Play("whole", "").Stats().Chunks
	for times, want := range map[int]struct{ failed, chunks int }{2: {2, whole}, 99: {4, whole - 1}} {
		p := b.Play("spoilt", "rtt=50ms", func(o *client.Options) { o.Conn = &spoiler{Conn: o.Conn, times: times} })
		if stats := p.Stats(); stats.Arrivals.Failed != want.failed || stats.Chunks != want.chunks || p.Awaited() != 0 || p.Gauges().LastFailure == "" {
			t.Errorf("damaged %d times: %d failed, %d chunks and %d awaited, want %+v", times, stats.Arrivals.Failed, stats.Chunks, p.Awaited(), want)
		}
	}
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestALowFlightAlwaysHasItsGroundInFlatMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("flies 100 km")
	}
	b := testbed.New(t, "skim")
	p := b.Join("one", "rtt=150ms,loss=2%")
	var heapAt10km int64
	flown := 0.0
	p.OnFrame = func() {
		if p.Loading() {
			return
		}
		ship := p.World.Owner(p.Stage.Pawn.Where)
		planet, point := p.World.Owner(ship.In()), mgl64.Vec2(ship.Body.State().Point())
		bearing := game.UpAngle(point.Mul(-1))
		if flown = -bearing * planet.Size; flown > 10e3 && heapAt10km == 0 {
			heapAt10km = heap()
		}
		under := point.Normalize().Mul(planet.Planet().Height(bearing+mgl64.DegToRad(90), 0) - 1)
		if point.Len()-under.Len() < 150 && !p.World.HasGround(game.GroundKey{Frame: planet.ID, Key: terrain.KeyAt(under)}) {
			t.Fatalf("after %.0f m there is no ground under the ship", flown)
		}
	}
	stats := playRoute(b, p, 360)
	if growth := heap() - heapAt10km; flown < 100e3 || growth > 1<<20 || stats.Arrivals.Failed+stats.Arrivals.Inline != 0 {
		t.Errorf("flew %.0f m; the heap grew by %d bytes; %+v", flown, growth, stats.Arrivals)
	}
}
