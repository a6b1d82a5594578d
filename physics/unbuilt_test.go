package physics

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// hills is a chain from x = 100 to 0, with the solid below it.
func hills(random *rand.Rand) Shape {
	chain := Shape{Geometry: Chain, Friction: 1, Depth: random.Float64(), Category: 1 << random.IntN(3)}
	for x := 101.0; x >= -1; x-- {
		chain.Points = append(chain.Points, mgl64.Vec2{x, random.Float64() / 4})
	}
	return chain
}

func TestChainsMeasureTheSameBeforeTheyAreBuilt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		late := newForm(BodyDef{Kind: Static, Shapes: []Shape{hills(random), hills(random)}})
		late.needPieces()
		early := late.clone()
		early.fit()
		late.building = nil
		if !reflect.DeepEqual(late, early) {
			t.Fatalf("got the bounds %v and the reach %v, want %v and %v", late.bounds, late.reach, early.bounds, early.reach)
		}
	}
}

func TestGroundIsBuiltOnlyWhereSomethingComesNear(t *testing.T) {
	s, random := &scene{}, rand.New(rand.NewPCG(5, 6))
	if err := s.SetGravity(Gravity{Uniform: mgl64.Vec2{0, -10}}); err != nil {
		t.Fatal(err)
	}
	add := func(def BodyDef) *body {
		id, err := s.Add(def)
		if err != nil {
			t.Fatal(err)
		}
		return s.peek(id)
	}
	var ground [3]*body
	for i := range ground {
		ground[i] = add(BodyDef{Key: Key(i + 1), Kind: Static, State: State{Position: mgl64.Vec2{float64(100 * i), 0}}, Shapes: []Shape{hills(random)}})
	}
	box := add(BodyDef{Key: 9, Mass: 1, State: State{Position: mgl64.Vec2{50, 3}}, Shapes: []Shape{NewBox(mgl64.Vec2{-1, 0}, mgl64.Vec2{1, 1})}})
	for range 120 {
		s.Step(1.0 / 60)
	}
	if y := box.origin.Y; y < 0 || y > 0.3 {
		t.Errorf("the box has come to y = %g, and not to rest on the ground", y)
	}
	if hit, _ := s.Raycast(mgl64.Vec2{150, 5}, mgl64.Vec2{150, -5}, All); hit.Body != 2 {
		t.Errorf("a ray hit body %d, and not the ground under it", hit.Body)
	}
	s.Remove(ground[2].id)
	if count := len(ground[2].pieces); count > 0 {
		t.Errorf("ground that nothing came near has %d pieces", count)
	}
}

func TestDefinitionsDifferByEveryField(t *testing.T) {
	fresh := func() *BodyDef { return &BodyDef{Shapes: []Shape{NewCircle(mgl64.Vec2{}, 1)}} }
	def := fresh()
	var change func(name string, value reflect.Value)
	change = func(name string, value reflect.Value) {
		switch {
		case value.Kind() == reflect.Struct:
			for field, part := range value.Fields() {
				change(name+"."+field.Name, part)
			}
			return
		case value.Kind() == reflect.Slice || value.Kind() == reflect.Array:
			change(name, value.Index(0))
			return
		}
		before := reflect.ValueOf(value.Interface())
		if value.Kind() == reflect.Bool {
			value.SetBool(true)
		} else {
			value.Set(reflect.ValueOf(7).Convert(value.Type()))
		}
		if def.Equal(fresh()) {
			t.Errorf("%s makes no difference", name)
		}
		value.Set(before)
	}
	change("BodyDef", reflect.ValueOf(def).Elem())
	if !def.Equal(fresh()) {
		t.Error("a definition differs from its copy")
	}
}
