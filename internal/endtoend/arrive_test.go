package endtoend

import (
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

const rocks = "[[prop]]\nkind = 'rock'\nposition = [1e7, 120]\ncount = 5000\nspread = [200, 200]\nasleep = true\n"

func TestTheStormArrivesWhole(t *testing.T) {
	b := start(t, "storm")
	stats := playRoute(b, b.Join("one", "rtt=50ms"), 120)
	if a := stats.Arrivals; stats.Entities < 20000 || stats.Chunks < 500 || a.Failed+a.Pending+a.Inline != 0 || a.MaxPerFrame > 256 {
		t.Errorf("%d entities and %d chunks: %+v", stats.Entities, stats.Chunks, a)
	}
}

func TestThePawnsChainPassesABacklog(t *testing.T) {
	b := start(t, spawn("", 0, 0)+spawn("", 1e7, 0)+spawn("barge", 0, -1.1)+rocks+
		"[[frame]]\nname = 'yard'\nposition = [1e7, 0]\n"+barge("parent = 'yard'\nposition = [6e5, 0]"), "arrival.max_per_frame=1")
	p := b.Play("one", "rtt=100ms")
	keys(p).Travel = true
	b.Run(1)
	keys(p).X = full
	before := drawn(p).State.Pose
	if b.Run(0.5); p.Gauges().Awaited < 4500 || drawn(p).State.From(before).Len() < 1 {
		t.Fatalf("with %d awaited, the pawn moved %v m", p.Gauges().Awaited, drawn(p).State.From(before).Len())
	}
	keys(p).X, keys(p).Travel = 0, true
	p.OnFrame = func() {
		if pawn := drawn(p); pawn.In.Name() == "barge" && pawn.State.Point()[1] < -1.16 {
			t.Fatalf("the pawn fell through the deck, to %v", pawn.State.Point())
		}
	}
	b.Until("the pawn is aboard", 0.5, func() bool { return drawn(p).In.Name() == "barge" })
	b.Run(3)
	if stats := p.Stats(); stats.Entities != 3 || stats.Arrivals.Pending != 0 || stats.Arrivals.Cancelled == 0 {
		t.Errorf("%d entities stay: %+v", stats.Entities, stats.Arrivals)
	}
}

func TestThePawnArrivesAfterItsFramesInOneDrawnFrame(t *testing.T) {
	b := start(t, spawn("barge", 0, -1.1)+"[[frame]]\nname = 'yard'\nposition = [1e7, 0]\n"+barge("parent = 'yard'")+rocks, "arrival.max_per_frame=1")
	p := b.Join("one", "rtt=100ms")
	var arrived []string
	p.World.Events.Arrived.Subscribe(func(event systems.Arrived) {
		for e := range p.World.All() {
			if e.Handle == event.Entity {
				arrived = append(arrived, e.Kind.Name)
			}
		}
	})
	p.OnFrame = func() {
		if len(arrived) > 0 && p.Pawn() == nil {
			t.Fatal("a drawn frame has something, and not the pawn")
		}
	}
	b.Until("the pawn arrives", 1, func() bool { return p.Pawn() != nil })
	if !slices.Equal(arrived[:3], []string{"place", "ship", "pawn"}) {
		t.Errorf("they came in the order %v", arrived[:3])
	}
}

func TestWhatLeavesIsHiddenFirstAndTornDownWithinTheBudget(t *testing.T) {
	b := start(t, spawn("", 1e7, 0)+spawn("", 0, 0)+rocks)
	p := b.Play("one", "")
	held := p.World.Len()
	p.OnFrame = func() {
		if held-p.World.Len() > 256 {
			t.Fatalf("%d were torn down in one drawn frame", held-p.World.Len())
		}
		held = p.World.Len()
	}
	keys(p).Travel = true
	b.Until("some leave", 1, func() bool { return p.World.Scene.Len < 5001 })
	b.Run(0.1)
	if p.World.Scene.Len != 1 || p.World.Len() < 3000 {
		t.Errorf("%d are shown, of %d in the world", p.World.Scene.Len, p.World.Len())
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
		var blob wire.Blob
		if wire.Blobs.Read(message.Data, &blob) == nil && blob.Key.Cell == (world.Cell{X: 2, Y: 3203}) {
			s.seen++
			if s.seen <= s.times {
				blob.Data[len(blob.Data)/2]++
				message.Data = wire.Blobs.Append(nil, &blob)
			}
		}
	}
	return message, ok
}

func TestADamagedChunkFailsAloneAndIsAskedForAgain(t *testing.T) {
	b := start(t, plain)
	whole := b.Play("whole", "").Stats().Chunks
	for times, want := range map[int]struct{ failed, chunks int }{2: {2, whole}, 99: {4, whole - 1}} {
		p := b.Play("spoilt", "rtt=50ms", func(o *testbed.Options) { o.Conn = &spoiler{Conn: o.Conn, times: times} })
		if stats := p.Stats(); stats.Arrivals.Failed != want.failed || stats.Chunks != want.chunks || p.Gauges().Awaited != 0 || p.Gauges().LastFailure == "" {
			t.Errorf("damaged %d times: %d failed, %d chunks and %d awaited, want %+v", times, stats.Arrivals.Failed, stats.Chunks, p.Gauges().Awaited, want)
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
	b := start(t, "skim")
	p := b.Join("one", "rtt=150ms,loss=2%")
	var heapAt10km int64
	flown := 0.0
	p.OnFrame = func() {
		if p.Loading() {
			return
		}
		ship := p.World.Owner(drawn(p).In)
		planet, point := p.World.Owner(ship.In()), mgl64.Vec2(ship.Body.State().Point())
		ground := rules.PlanetKind.Data(face(planet)).Ground
		bearing := rules.UpAngle(point.Mul(-1))
		if flown = -bearing * ground.Radius; flown > 10e3 && heapAt10km == 0 {
			heapAt10km = heap()
		}
		under := point.Normalize().Mul(ground.Height(bearing+mgl64.DegToRad(90), 0) - 1)
		if point.Len()-under.Len() < 150 && !rules.Ground.Loaded(faceOf(p.World), planet.Frame, sim.Cell(terrain.KeyAt(under))) {
			t.Fatalf("after %.0f m there is no ground under the ship", flown)
		}
	}
	stats := playRoute(b, p, 360)
	if growth := heap() - heapAt10km; flown < 100e3 || growth > 1<<20 || stats.Arrivals.Failed+stats.Arrivals.Inline != 0 {
		t.Errorf("flew %.0f m; the heap grew by %d bytes; %+v", flown, growth, stats.Arrivals)
	}
}
