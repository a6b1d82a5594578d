package endtoend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/systems"
)

// heapOf is crates that fall on level ground, and a route that walks into them.
func heapOf(count int, width, height float64) string {
	return fmt.Sprintf(`
[[planet]]
name = "P"
radius = 4000
plain = 300

[[prop]]
frame = "P"
position = [0, %v]
count = %d
spread = [%v, %v]

[[spawn]]
frame = "P"
position = [%v, 4001.2]

[[route]]
do = "walk"
frame = "P"
position = [27, 0]
`, 4000.1+height/2+float64(count/500)/2, count, width, height, -width/2-2)
}

func walk(b *testbed.Bed, p *testbed.Player, seconds float64) {
	for range int(seconds) {
		keys(p).X, keys(p).Jump = full, true
		b.Run(1)
	}
}

func TestAPileIsPredictedWhole(t *testing.T) {
	for _, pile := range []struct {
		count         int
		width, height float64
	}{{12, 4, 3}, {36, 8, 5}, {60, 12, 6}} {
		t.Run(fmt.Sprint(pile.count), func(t *testing.T) {
			b := start(t, heapOf(pile.count, pile.width, pile.height))
			p := b.Play("one", "rtt=150ms")
			keys(p).X = full
			b.Run(4)
			walk(b, p, 6)
			wantCorrections(t, p, 0)
		})
	}
}

func TestAPileTooLargeToPredictDegradesGently(t *testing.T) {
	b := start(t, heapOf(300, 30, 10))
	p := b.Play("one", "rtt=150ms")
	last, fastest := drawn(p).State.Pose, 0.0
	p.OnFrame = func() { last, fastest = drawn(p).State.Pose, max(fastest, drawn(p).State.From(last).Len()*p.FPS) }
	walk(b, p, 8)
	if stats := p.Stats(); fastest > 15 || stats.Resyncs > 0 || stats.Corrections == 0 {
		t.Errorf("the pawn was drawn at up to %.1f m/s, with %d resyncs and %d corrections", fastest, stats.Resyncs, stats.Corrections)
	}
}

func TestAThinLinkLoadsTheWholeWorld(t *testing.T) {
	for _, link := range []string{"bandwidth=8kB/s", "bandwidth=8kB/s,rtt=150ms,jitter=20ms,loss=3%", "bandwidth=16kB/s,rtt=300ms"} {
		t.Run(link, func(t *testing.T) {
			b := start(t, heapOf(500, 45, 13))
			p := b.Join("one", link)
			b.Until("the pawn is under control", 4, func() bool { return !p.Loading() })
			var silence, roundTrip time.Duration
			p.OnFrame = func() {
				silence, roundTrip = max(silence, p.Gauges().Silence), max(roundTrip, p.Gauges().RoundTrip)
				if len(p.World.Predicted) == 0 {
					t.Fatalf("the pawn is not predicted at %v", b.Clock.Now())
				}
			}
			for second := 0; p.Gauges().Awaited > 0 || second < 12; second++ {
				keys(p).X = []int8{-full, full}[second%2]
				b.Run(1)
				if b.Clock.Now() > 40*time.Second {
					t.Fatalf("%d entities have arrived", p.Stats().Entities)
				}
			}
			if stats := p.Stats(); stats.Entities != b.Server.World.Len() || stats.Resyncs > 0 {
				t.Errorf("%d of %d entities, and %d resyncs", stats.Entities, b.Server.World.Len(), stats.Resyncs)
			}
			// At their thinnest they are half a second apart, and one may be lost.
			if queued := roundTrip - p.Link.Conditions().RTT; queued > 450*time.Millisecond || silence > 1100*time.Millisecond {
				t.Errorf("snapshots were up to %v late, and %v apart", queued, silence)
			}
		})
	}
}

// restless is a scenario of 400 balls. Stirred, they have more news than any link may carry.
var restless = spawn("", 0, 0) + "[[prop]]\nkind = 'ball'\nposition = [0, 60]\ncount = 400\nspread = [80, 60]\n"

// stir swings the balls to and fro, since one that coasts is not sent.
func stir(b *testbed.Bed, p *testbed.Player) {
	var balls []*world.Entity
	for _, ball := range props(p) {
		balls = append(balls, b.Server.World.Entity(ball.ID))
	}
	b.Server.World.Add(systems.PreTick, false, "stir", "swings the balls", func() {
		for _, ball := range balls {
			motion := ball.Body.SimState()
			motion.Velocity[0] = math.Cos(b.Clock.Now().Seconds())
			b.Check(ball.SetMotion(motion))
		}
	})
}

// A longer path looks like a queue at first, and a link may narrow and widen again.
func TestTheSenderFollowsTheLink(t *testing.T) {
	b := start(t, restless)
	p := b.Play("one", "")
	stir(b, p)
	for _, stage := range []struct {
		link        string
		least, most float64 // bytes a second
	}{
		{"", 20000, 25000}, {"rtt=300ms", 20000, 25000}, {"rtt=300ms,bandwidth=8kB/s", 4000, 8000},
		{"rtt=300ms", 20000, 25000}, {"rtt=600ms,jitter=50ms,loss=28%", 14000, 19000}, {"bandwidth=5kB/s", 2500, 5000},
	} {
		conditions, err := transport.ParseConditions(stage.link)
		b.Check(err)
		p.Link.SetConditions(conditions)
		b.Run(15)
		var queued time.Duration
		p.OnFrame = func() { queued = max(queued, p.Gauges().RoundTrip-conditions.RTT) }
		b.Run(5)
		if rate := p.Stats().BytesInPerS; rate < stage.least || rate > stage.most || queued > 240*time.Millisecond {
			t.Errorf("at %q, %.0f bytes arrive a second, up to %v late", stage.link, rate, queued)
		}
	}
}

// speeds is the range of speeds along x, seen from a frame, that an entity is drawn at.
type speeds struct {
	least, most float64
	sources     map[world.PoseSource]bool
	frames      map[string]bool
}

func watchSpeed(p *testbed.Player, id world.ID, from func() *frames.Frame) *speeds {
	s := &speeds{least: math.Inf(1), most: math.Inf(-1), sources: map[world.PoseSource]bool{}, frames: map[string]bool{}}
	var last *frames.Pose
	p.OnFrame = func() {
		r := p.World.Entity(id).Replica
		now := frames.ConvertShown(r.State.Pose, r.In, from())
		if last != nil {
			speed := now.From(*last)[0] * p.FPS
			s.least, s.most = min(s.least, speed), max(s.most, speed)
		}
		last, s.sources[r.Source], s.frames[r.In.Name()] = &now, true, true
	}
	return s
}

func TestAPassingBallKeepsItsSpeed(t *testing.T) {
	for _, link := range []string{"rtt=50ms", "rtt=300ms", "rtt=300ms,jitter=50ms,loss=10%"} {
		for _, speed := range []float64{1, 5, 25} {
			b := start(t, fmt.Sprintf("[[prop]]\nkind = 'ball'\nposition = [%v, 2]\nvelocity = [%v, 0]\n", -8*speed, speed)+spawn("", 0, 0))
			p := b.Play("one", link)
			seen := watchSpeed(p, props(p)[0].ID, p.World.Frames.Root)
			b.Run(14)
			if seen.least < 0.75*speed || seen.most > 1.25*speed || !seen.sources[world.FromHandover] {
				t.Errorf("at %s, a ball at %v m/s is drawn at %.2f to %.2f m/s, from %v", link, speed, seen.least, seen.most, seen.sources)
			}
		}
	}
}

func TestABallLeavesAShipUnderWayWithoutAJump(t *testing.T) {
	const thrown = -6 // m/s, against the ship
	for _, link := range []string{"rtt=50ms", "rtt=300ms"} {
		for _, speed := range []float64{0, 10, 40} {
			b := start(t, barge(fmt.Sprintf("velocity = [%v, 0]\ngravity = 0", speed))+spawn("barge", 5, -1)+
				"[[prop]]\nkind = 'ball'\nframe = 'barge'\nposition = [-3, 0.5]\n")
			p := b.Play("one", link)
			ball := props(p)[0].ID
			push(b, b.Server.World.Entity(ball), thrown, 0)
			b.Run(1.5)
			seen := watchSpeed(p, ball, func() *frames.Frame { return p.World.FrameNamed("barge") })
			b.Run(16)
			// A thing's time runs up to a fifth slow while it is handed over, and that of the ship does not.
			slack := 0.25 * max(math.Abs(speed+thrown), -thrown)
			if seen.least < thrown-slack || seen.most > thrown+slack || !seen.sources[world.FromSnapshots] || len(seen.frames) != 2 {
				t.Errorf("at %s and %v m/s, the ball is drawn leaving at %.2f to %.2f m/s, from %v", link, speed, seen.least, seen.most, seen.sources)
			}
		}
	}
}

// The second run's stopwatch leaps about, as on a busy machine.
func TestARunRepeatsHoweverBusyTheMachine(t *testing.T) {
	run := func(edit func(*testbed.Options)) (trace []string) {
		b := start(t, plain+spawn("", 1e7, 0)+rocks)
		p := b.Play("one", "rtt=200ms,jitter=40ms,loss=10%", edit)
		p.OnFrame = func() {
			g := p.Gauges()
			trace = append(trace, fmt.Sprint(p.World.Scene.Len, len(p.World.Ground.Blobs()), g.BytesPerS, g.Mispredictions, g.Lost, drawn(p).State))
		}
		for range 2 {
			keys(p).Travel = true
			walk(b, p, 3)
		}
		return trace
	}
	var now time.Duration
	calm, busy := run(func(*testbed.Options) {}), run(func(o *testbed.Options) {
		o.Stopwatch = func() time.Duration {
			now += rand.N(time.Millisecond)
			return now
		}
	})
	for i := range calm {
		if calm[i] != busy[i] {
			t.Fatalf("drawn frame %d is %s, and then %s", i, calm[i], busy[i])
		}
	}
}

// BenchmarkVisibleError gives what a rider sees while another player, on the same link, changes the controls every 1.5 s.
func BenchmarkVisibleError(b *testing.B) {
	const far, bad = "rtt=150ms", "rtt=300ms,jitter=50ms,loss=10%"
	for _, row := range []struct {
		link  string
		delay int // ticks
	}{{far, 0}, {far, 1}, {far, 2}, {far, 4}, {bad, 0}, {bad, 2}, {bad, 4}} {
		link := row.link
		b.Run(fmt.Sprintf("%s,delay=%d", link, row.delay), func(b *testing.B) {
			for b.Loop() {
				bed := start(b, "rider", fmt.Sprint("prediction.input_delay=", row.delay))
				rider, pilot := bed.Play("rider", link), bed.Play("pilot", link)
				ship := shipOf(bed, "Kestrel")
				bed.Check(pilot.OnServer().Teleport(ship.Frame, frames.State{Pose: frames.Pose{Position: *rules.HullOf(face(ship)).Seat}}))
				keys(pilot).Use = true
				bed.Until("the pilot sits", 2, func() bool { return rules.Piloted(face(pilot.OnServer())) != nil })
				rider.OnFrame = func() { *keys(rider) = rules.Wander(bed.Clock.Now().Seconds(), 1/rider.FPS) }
				random := rand.New(rand.NewPCG(1, 2))
				push := func() int8 { return int8(random.IntN(3)-1) * full }
				for range 40 {
					keys(pilot).Held = rules.Held{X: push(), Y: max(push(), 0), Roll: push()}
					bed.Run(1.5)
				}
				stats := rider.Stats()
				b.ReportMetric(stats.VisibleErrorMm.P50, "p50-mm")
				b.ReportMetric(stats.VisibleErrorMm.P99, "p99-mm")
				b.ReportMetric(stats.VisibleErrorMm.Max, "max-mm")
				b.ReportMetric(stats.MomentErrorMm.P99, "moment-p99-mm")
				b.ReportMetric(float64(stats.Corrections), "corrections")
				b.ReportMetric(float64(stats.Mispredictions["steered"]), "steered")
			}
		})
	}
}
