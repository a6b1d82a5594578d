package endtoend

import (
	"fmt"
	"math"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/systems"
)

func TestAnIdleRiderStaysPutWhileAnotherPlayerFlies(t *testing.T) {
	b := start(t, barge("velocity = [300, 0]")+spawn("barge", 10, -1.1))
	rider, pilot := b.Play("rider", "rtt=150ms"), b.Play("pilot", "rtt=80ms")
	keys(pilot).X = full
	b.Run(0.65)
	keys(pilot).X, keys(pilot).Use = 0, true
	b.Until("the pilot sits", 1, func() bool { return rules.Piloted(face(pilot.OnServer())) != nil })
	spot := rider.OnServer().Body.State().Point()
	pilot.OnFrame = func() {
		if off := distance(pilot.World.Entity(rider.World.Scene.Self.Pawn).Replica.State.Point(), spot[0], spot[1]); off*64 > 0.01 {
			t.Fatalf("the pilot draws the rider %v px from its spot", off*64)
		}
	}
	ship := shipOf(b, "barge")
	keys(pilot).Roll = full
	b.Until("it turns", 2, func() bool { return ship.Body.State().Spin >= 0.45 })
	keys(pilot).Roll = 0
	b.Run(30)
	keys(pilot).Roll, keys(pilot).Y, keys(pilot).Boost = -full, full, true
	b.Run(30)
	if got := drawn(rider).State.Point(); math.Abs(got[0]-10) > 1e-9 || ship.Body.State().Spin > -0.5 {
		t.Errorf("the rider is at %v, and the ship spins at %v", got, ship.Body.State().Spin)
	}
	wantCorrections(t, rider, 0)
	wantCorrections(t, pilot, 0)
}

func TestAShoveCostsOneCorrectionWhichIsFaded(t *testing.T) {
	b := start(t, plain)
	p := b.Play("one", "rtt=300ms")
	last, longest := 0.0, 0.0
	p.OnFrame = func() {
		x := drawn(p).State.Point()[0]
		last, longest = x, max(longest, math.Abs(x-last))
	}
	push(b, p.OnServer(), 10, 0)
	b.Run(3)
	wantCorrections(t, p, 1)
	if actual := p.OnServer().Body.State().Point()[0]; actual < 0.9 || math.Abs(last-actual) > 1e-4 || longest > actual/5 {
		t.Errorf("shoved %v m, it is drawn at %v after a longest step of %v", actual, last, longest)
	}
	tick := p.Tick()
	keys(p).X = -full
	b.Until("a tick has run", 1, func() bool { return p.Tick() > tick })
	if p.Pawn().Body.State().Velocity[0] > -0.5 {
		t.Error("a key did not move the pawn within one tick")
	}
}

func TestOriginShiftsInAHugeFrameCostNoCorrection(t *testing.T) {
	b := start(t, "[[frame]]\nname = 'system'\n"+spawn("system", -7.5e10, 0)+spawn("system", 7.5e10, 0))
	near, far := b.Play("near", "rtt=150ms"), b.Play("far", "rtt=150ms")
	keys(near).Y, keys(near).Boost = full, true
	shifts := 0
	b.Server.World.Events.FrameShifted.Subscribe(func(systems.FrameShifted) { shifts++ })
	b.Run(1)
	keys(far).Travel = true
	b.Run(40)
	if shifts < 3 {
		t.Errorf("only %d shifts", shifts)
	}
	wantCorrections(t, near, 0)
	wantCorrections(t, far, 1) // its travel
}

func TestBoardingAMovingShipNeedsNoCorrection(t *testing.T) {
	b := start(t, barge("velocity = [1000, 0]\nposition = [-8000, 0]")+spawn("barge", -12, -1.1))
	p := b.Play("one", "rtt=200ms")
	p.OnFrame = smoothIn(t, p, "barge", 0.2)
	keys(p).X = -full
	b.Run(1.5)
	keys(p).X = full
	b.Run(3)
	if p.Stats().Crossings != 2 || drawn(p).In.Name() != "barge" {
		t.Errorf("%d crossings, ending in %s", p.Stats().Crossings, drawn(p).In.Name())
	}
	wantCorrections(t, p, 0)
}

// smoothIn fails the test if the pawn is ever drawn over some metres from where it last was in a frame.
func smoothIn(t *testing.T, p *testbed.Player, frame string, metres float64) func() {
	var last *frames.Pose
	return func() {
		pose := frames.ConvertShown(drawn(p).State.Pose, drawn(p).In, p.World.FrameNamed(frame))
		if last != nil && pose.From(*last).Len() > metres {
			t.Fatalf("the pawn jumped from %v to %v", last.Point(), pose.Point())
		}
		last = &pose
	}
}

func TestAVetoedCrossingRollsBack(t *testing.T) {
	b := start(t, barge("")+spawn("", -20, -1))
	b.Server.World.Policy = func(frames.Crossing) frames.Verdict { return frames.Veto }
	p, boarded := b.Play("one", "rtt=200ms"), false
	p.OnFrame = func() { boarded = boarded || drawn(p).In.Name() == "barge" }
	keys(p).X = full
	b.Run(1.5)
	keys(p).X, keys(p).Brake = 0, true
	b.Run(3)
	actual := p.OnServer().Body.State().Point()
	if drawn := drawn(p); !boarded || drawn.In.Parent() != nil || distance(drawn.State.Point(), actual[0], actual[1]) > 1e-3 {
		t.Errorf("boarded %v; it is drawn in %s at %v, and the server has it outside at %v", boarded, drawn.In.Name(), drawn.State.Point(), actual)
	}
}

func TestPushedCratesArePredicted(t *testing.T) {
	b := start(t, plain+"[[prop]]\nframe = 'planet'\nposition = [12, 205000.4]\ncount = 3\nspread = [9, 0.8]\n")
	p := b.Play("one", "rtt=200ms")
	keys(p).X = full
	b.Run(8)
	if props := props(p); len(props) != 3 || min(props[0].Replica.State.Point()[0], props[1].Replica.State.Point()[0], props[2].Replica.State.Point()[0]) < 17 {
		t.Errorf("the %d crates were not pushed along", len(props))
	}
	wantCorrections(t, p, 0)
}

// Ships are predicted from farther away than ground is sent.
func TestAShipBeyondTheGroundIsNotPredictedToFall(t *testing.T) {
	b := start(t, `
interest = {ground = 60}
planet = [{name = "planet", radius = 205000, plain = 50000}]
spawn = [{frame = "planet", position = [0, 205001]}]
ship = [{name = "far", parent = "planet", position = [280, 205001.5], tiles = "####\n#..#\n####"}]
`)
	p := b.Play("one", "rtt=300ms")
	ship := shipOf(b, "far")
	for range 300 {
		b.Check(ship.Body.SetSimState(ship.Body.SimState())) // keeps it awake
		b.Run(1.0 / 60)
		if off := p.World.Entity(ship.ID).Replica.State.From(ship.Body.State().Pose).Len(); off > 0.001 {
			t.Fatalf("the ship is drawn %v m from where it stands", off)
		}
	}
}

func TestAJumpFiresOnceThroughReplays(t *testing.T) {
	b := start(t, plain)
	p, jumps, replayed := b.Play("one", "rtt=300ms"), 0, map[uint64]int{}
	var jumpTick uint64
	p.OnFrame = func() {
		for firing := range rules.Jumped.Shown(faceOf(p.World)) {
			if firing.New {
				jumps, jumpTick = jumps+1, p.Tick()
			}
		}
	}
	p.World.Registry.MustAdd(systems.System{Name: "test:replays", Predicted: true, Run: func(step systems.Step) {
		if step.Replaying {
			replayed[step.Tick]++
		}
	}})
	keys(p).Jump = true
	for range 4 {
		push(b, p.OnServer(), 2, 0)
		b.Run(0.045)
	}
	b.Run(2)
	if jumps != 1 || replayed[jumpTick] < 3 || p.Stats().PoseMovesMax != 2 {
		t.Errorf("%d jumps, with its tick replayed %d times and %d pose moves", jumps, replayed[jumpTick], p.Stats().PoseMovesMax)
	}
}

func TestAStallWithAKeyHeld(t *testing.T) {
	b := start(t, plain)
	p := b.Play("one", "rtt=100ms")
	keys(p).X = full
	b.Run(1)
	p.Stalled = true
	b.Run(30)
	if x := p.OnServer().Body.State().Point()[0]; x > 10 {
		t.Errorf("the key stayed down: the pawn walked %v m", x)
	}
	steps := 0
	p.World.Registry.MustAdd(systems.System{Name: "test:steps", Predicted: true, Run: func(systems.Step) { steps++ }})
	p.Stalled, keys(p).X = false, -full
	b.Run(1)
	if p.Stats().Resyncs != 1 || steps > 150 || p.OnServer().Body.State().Velocity[0] > -4.9 || drawn(p).State.Velocity[0] > -4.9 {
		t.Errorf("%d resyncs and %d steps; the pawn does %v", p.Stats().Resyncs, steps, drawn(p).State.Velocity)
	}
}

func TestControlComesBackAfterTheServerStalls(t *testing.T) {
	for _, seconds := range []float64{1.5, 9, 60} {
		for _, clientToo := range []bool{false, true} {
			b := start(t, plain)
			p, jumps := b.Play("one", "rtt=100ms"), countJumps(b)
			*keys(p) = rules.Input{Held: rules.Held{X: full}, Jump: true}
			b.Run(2)
			p.Stalled = clientToo
			b.StallServer(seconds)
			p.Stalled, keys(p).X = false, -full
			b.Run(1)
			server, drawn := p.OnServer().Body.State(), drawn(p).State
			if server.Velocity[0] > -4.9 || drawn.From(server.Pose).Len() > 1 || *jumps != 1 {
				t.Errorf("1 s after %v s: the server has %+v and %d jumps, and the client draws %+v", seconds, server, *jumps, drawn)
			}
			before := p.Stats()
			b.Run(3)
			if after := p.Stats(); after.Corrections != before.Corrections || after.LateInputs != before.LateInputs || after.Resyncs != before.Resyncs {
				t.Errorf("after %v s the stats went on from %+v to %+v", seconds, before, after)
			}
		}
	}
}

func TestAWalkIsEvenAtAnyFrameRate(t *testing.T) {
	for _, fps := range []float64{59.94, 75, 144, 240} {
		t.Run(fmt.Sprint(fps), func(t *testing.T) {
			b := start(t, plain)
			p := b.Play("one", "rtt=100ms")
			p.FPS, keys(p).X = fps, full
			b.Run(1)
			last := drawn(p).State.Pose
			p.OnFrame = func() {
				step := drawn(p).State.From(last).Len()
				if last = drawn(p).State.Pose; math.Abs(step*fps/rules.WalkSpeed-1) > 0.01 {
					t.Fatalf("a step of %.2f mm, want %.2f", 1000*step, 1000*rules.WalkSpeed/fps)
				}
			}
			b.Run(15)
		})
	}
}

func TestATapActsOnceHoweverManyStepsItsFrameRuns(t *testing.T) {
	for _, fps := range []float64{12, 60, 240} {
		b := start(t, plain)
		p, jumps := b.Play("one", "rtt=50ms"), countJumps(b)
		p.FPS = fps
		for range 8 {
			keys(p).Jump = true
			b.Run(1.504)
		}
		if *jumps != 8 {
			t.Errorf("at %v fps, 8 taps made %d jumps", fps, *jumps)
		}
	}
}

func TestATeleportIsNeverDrawnInBetween(t *testing.T) {
	b := start(t, plain+spawn("planet", 90, 205000.85))
	traveller, watcher := b.Play("traveller", "rtt=100ms"), b.Play("watcher", "rtt=100ms")
	for _, p := range b.Players {
		p.OnFrame = func() {
			if x := p.World.Entity(traveller.World.Scene.Self.Pawn).Replica.State.Point()[0]; x > 1 && x < 89 {
				t.Fatalf("%s draws it at x = %v", p.Welcome.Name, x)
			}
		}
	}
	keys(traveller).Travel = true
	if b.Run(2); watcher.World.Entity(traveller.World.Scene.Self.Pawn).Replica.State.Point()[0] < 89 {
		t.Error("it did not travel")
	}
}

func TestAPlanetSeenFromOrbitHasItsGroundWithinAMillimetre(t *testing.T) {
	b := start(t, spawn("", 6e6, 8.4e6)+plain)
	p := b.Play("one", "rtt=100ms")
	b.Run(20)
	if off := 205e3 * math.Abs(p.World.FrameNamed("planet").Shown().Angle-0.00085*p.World.Scene.Seconds); off > 1e-3 || p.World.Scene.Seconds < 20 {
		t.Errorf("at %v s the ground is off by %v m", p.World.Scene.Seconds, off)
	}
}
