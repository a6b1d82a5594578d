package physics

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// The twin lands everything before each step, so all its bodies go through the solver.
func TestFlightsChangeNoBit(t *testing.T) {
	const count, side, dt = 60, 60, 1.0 / 60
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 7))
		anywhere := func(size float64) mgl64.Vec2 {
			return mgl64.Vec2{(random.Float64() - 0.5) * size, (random.Float64() - 0.5) * size}
		}
		scenes := [2]*scene{{}, {}}
		both := func(do func(s *scene) error) {
			for _, s := range scenes {
				if err := do(s); err != nil {
					t.Fatal(err)
				}
			}
		}
		var ids []BodyID
		add := func(kind Kind, speed float64) {
			def := BodyDef{Key: Key(len(ids) + 1), Kind: kind, Mass: 1 + 20*random.Float64(), Shapes: []Shape{NewBox(mgl64.Vec2{-0.6, -0.3}, mgl64.Vec2{0.6, 0.3})}}
			def.State = State{Position: anywhere(side), Velocity: anywhere(speed), Spin: random.NormFloat64()}
			def.Shapes[0].Restitution = 1
			def.Shapes[0].Sensor = len(ids)%17 == 16
			if kind == Static {
				def.Velocity, def.Spin = mgl64.Vec2{}, 0
			}
			var id BodyID
			both(func(s *scene) (err error) {
				id, err = s.Add(def)
				return err
			})
			ids = append(ids, id)
		}
		for i := range count {
			add(Dynamic, float64(i%3*4))
		}
		flown := 0
		for step := range 600 {
			id, push := ids[random.IntN(count)], anywhere(100)
			switch random.IntN(30) {
			case 0:
				both(func(s *scene) error { return s.ApplyImpulse(id, push, 1) })
			case 1:
				both(func(s *scene) error { return s.ApplyForce(id, push, 0) })
			case 2:
				add(Kind(random.IntN(3)), 600)
			case 3:
				both(func(s *scene) error { return s.SetState(id, State{Position: push.Mul(0.5), Spin: 2}) })
			}
			if step == 300 {
				both(func(s *scene) error { s.Shift(push); return nil })
			}
			scenes[1].landAll()
			both(func(s *scene) error { s.Step(dt * float64(1+step/500)); return nil })
			flown += scenes[0].flights.count
			from, to := anywhere(side), anywhere(side)
			var seen [2]struct {
				memories    []Memory
				moving, box []Key
				contacts    []Contact
				hit         Hit
			}
			for i, s := range scenes {
				seen[i].memories = make([]Memory, len(ids))
				for j, id := range ids {
					s.Remember(id, &seen[i].memories[j])
				}
				seen[i].moving, seen[i].contacts = s.AppendMoving(nil), s.AppendContacts(nil)
				seen[i].hit, _ = s.Raycast(from, to, All)
				seen[i].box = s.AppendInBox(nil, from, from.Add(mgl64.Vec2{9, 9}), All)
			}
			if !reflect.DeepEqual(seen[0], seen[1]) || !slices.IsSorted(seen[0].moving) {
				t.Fatalf("seed %d: the scenes differ after step %d", seed, step)
			}
		}
		if flown < 600*count/4 {
			t.Fatalf("seed %d: bodies flew for only %d steps in all", seed, flown)
		}
	}
}
