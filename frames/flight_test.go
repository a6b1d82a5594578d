package frames_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// untracked is the built-in engine, but for telling of flights.
type untracked struct{ physics.Builtin }

func (untracked) NewScene() physics.Scene {
	return struct{ physics.Rewinder }{physics.Builtin{}.NewScene().(physics.Rewinder)}
}

func TestBodiesInFreeFlightMeetAndCrossAsAnyOthers(t *testing.T) {
	const count = 60
	run := func(engine physics.Engine, seed uint64) (states []frames.State, flown, crossed int) {
		random := rand.New(rand.NewPCG(seed, 5))
		anywhere := func(size float64) mgl64.Vec2 {
			return mgl64.Vec2{(random.Float64() - 0.5) * size, (random.Float64() - 0.5) * size}
		}
		w := frames.NewWorld(frames.Options{Engine: engine})
		w.OnCrossed(func(frames.Crossing) { crossed++ })
		places := []*frames.Frame{w.Root()}
		for _, def := range []frames.FrameDef{{Name: "band"}, {Name: "whirl", Bounds: frames.Bounds{Radius: 12}, Script: frames.State{Spin: 0.3}.After}} {
			frame, err := w.Root().NewFrame(def)
			if err != nil {
				t.Fatal(err)
			}
			places = append(places, frame)
		}
		var bodies []*frames.Body
		for i := range count {
			def := physics.BodyDef{Mass: 10, Shapes: []physics.Shape{physics.NewBox(mgl64.Vec2{-0.7, -0.4}, mgl64.Vec2{0.7, 0.4})}}
			def.State = physics.State{Position: anywhere(45), Velocity: anywhere(3), Spin: random.NormFloat64()}
			body, err := places[i%len(places)].Spawn(def)
			if err != nil {
				t.Fatal(err)
			}
			bodies = append(bodies, body)
		}
		for step := range 600 {
			w.Step(float64(step+1)/60, 1.0/60)
			w.Cross()
			for _, body := range bodies {
				states = append(states, frames.Convert(body.State(), body.Frame(), w.Root()))
				if body.Flies() {
					flown++
				}
			}
		}
		return states, flown, crossed
	}
	for seed := range uint64(6) {
		want, _, _ := run(untracked{}, seed)
		got, flown, crossed := run(physics.Builtin{}, seed)
		if !reflect.DeepEqual(got, want) || flown < 600*count/4 || crossed == 0 {
			t.Errorf("seed %d: the worlds differ, or there were only %d steps of flight and %d crossings", seed, flown, crossed)
		}
	}
}
