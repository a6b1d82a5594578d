package replica_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
)

func finite(s frames.State) bool {
	sum := mgl64.Vec2(s.Point()).Len() + s.Velocity.Len() + s.Angle + s.Spin
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

func TestCoarseStatesKeepATenthOfAMillimetreAtAnyDistanceAndSize(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		x := math.Pow(10, 20*random.Float64()-3) * random.NormFloat64()
		sent := replica.Coarse{Frame: 7, Reach: []float64{0.5, 14, 205e3}[random.IntN(3)], Extra: [2]uint64{1, 1 << 63}, Teleports: 200}
		sent.Position, sent.Angle = frames.Local{x, -x}, 20*random.NormFloat64()
		got, err := replica.ReadCoarse(sent.AppendWords(nil))
		rim := math.Abs(math.Remainder(got.Angle-sent.Angle, 2*math.Pi)) * sent.Reach
		if err != nil || got.From(sent.Pose).Len() > 1e-4 || rim > 1e-4 || got.Frame != 7 || got.Extra != sent.Extra || got.Teleports != 200 {
			t.Fatalf("sent %+v, got %+v, %v", sent, got, err)
		}
	}
}

func TestExactStatesKeepEveryBitAndRefuseNaN(t *testing.T) {
	sent := replica.Exact{Frame: 3, Origin: frames.Local{1024, -204800}, Teleports: 9, Barred: 4, Memory: physics.Memory{
		Body: 8, Asleep: true, QuietSteps: 30,
		State:    physics.State{Position: mgl64.Vec2{0.1, 1.0 / 3}, Angle: math.Pi, Velocity: mgl64.Vec2{1e-300, -7}, Spin: math.E},
		Impulses: []physics.Impulse{{Other: 1 << 62, Piece: 1 << 31, OtherPiece: 77, Feature: 513, Normal: 0.3, Tangent: -0.1}},
		Overlaps: []physics.Overlap{{Other: 5, Shape: 2, OtherShape: 70000}},
	}}
	if got, err := replica.ReadExact(8, sent.AppendWords(nil)); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("got %+v, %v", got, err)
	}
	sent.Impulses[0].Normal = math.NaN()
	if _, err := replica.ReadExact(8, sent.AppendWords(nil)); err == nil {
		t.Error("NaN was read")
	}
}

func TestInterestFollowsTheTreeWithHysteresis(t *testing.T) {
	root := frames.NewWorld(frames.Options{}).Root()
	spawn := func(in *frames.Frame, x float64) *frames.Body {
		body, err := in.Spawn(physics.BodyDef{Mass: 1, State: physics.State{Position: mgl64.Vec2{x, 0}}, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 0.1)}})
		if err != nil {
			t.Fatal(err)
		}
		return body
	}
	ship, rock, walker := spawn(root, 1000), spawn(root, 1050), spawn(root, 0)
	inside, err := ship.Carry(frames.FrameDef{Bounds: frames.Bounds{Radius: 10}})
	if err != nil {
		t.Fatal(err)
	}
	rider := spawn(inside, 0)

	riders := replica.Interest{Radius: 100, Mask: physics.All}
	if entered, _ := riders.Update(rider); !reflect.DeepEqual(entered, []*frames.Body{ship, rock, rider}) {
		t.Errorf("a rider sees %d bodies, or in the wrong order", len(entered))
	}
	walkers := replica.Interest{Radius: 100, CarrierRadius: 500, Mask: physics.All}
	for _, step := range []struct {
		x           float64
		ship, rider bool
	}{{0, false, false}, {600, true, false}, {890, true, false}, {901, true, true}, {880, true, true}, {870, true, false}, {400, true, false}, {300, false, false}} {
		if err := walker.SetState(frames.State{Pose: frames.Pose{Position: frames.Local{step.x, 0}}}); err != nil {
			t.Fatal(err)
		}
		if walkers.Update(walker); walkers.Has(ship.Key()) != step.ship || walkers.Has(rider.Key()) != step.rider {
			t.Errorf("from x = %v: ship %v, rider %v", step.x, walkers.Has(ship.Key()), walkers.Has(rider.Key()))
		}
	}
}

func TestASharedCensusFindsWhatEachWouldAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	root := frames.NewWorld(frames.Options{}).Root()
	anywhere := func() mgl64.Vec2 { return mgl64.Vec2{600*random.Float64() - 300, 600*random.Float64() - 300} }
	var bodies []*frames.Body
	for range 800 {
		shape := physics.NewCircle(mgl64.Vec2{}, 0.1+40*math.Pow(random.Float64(), 8))
		body, err := root.Spawn(physics.BodyDef{Mass: 1, State: physics.State{Position: anywhere()}, Shapes: []physics.Shape{shape}})
		if err != nil {
			t.Fatal(err)
		}
		bodies = append(bodies, body)
	}
	var census replica.Census
	var alone, sharing [4]replica.Interest
	for round := range 20 {
		census.Clear()
		for i, eye := range bodies[:len(alone)] {
			alone[i].Radius, sharing[i].Radius = 100, 100
			sharing[i].Census = &census
			wantIn, wantOut := alone[i].Update(eye)
			if in, out := sharing[i].Update(eye); !slices.Equal(in, wantIn) || !slices.Equal(out, wantOut) || len(in) == 0 {
				t.Fatalf("round %d: %d entered and %d left, for %d and %d", round, len(in), len(out), len(wantIn), len(wantOut))
			}
		}
		for _, body := range bodies[:400] {
			if err := body.SetState(frames.State{Pose: frames.Pose{Position: frames.Local(anywhere())}}); err != nil {
				t.Fatal(err)
			}
		}
	}
}
