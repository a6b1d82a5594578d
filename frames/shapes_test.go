package frames_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func tile(x, y int) physics.Shape {
	shape := rough(physics.NewBox(vec{float64(x), float64(y)}, vec{float64(x + 1), float64(y + 1)}))
	shape.Density = 50
	return shape
}

func TestEditedBodyMovesAsOneBuiltSo(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 1))
		someTiles := func() (shapes []physics.Shape) {
			for i := range 60 {
				if i < 10 || random.IntN(4) > 0 {
					shapes = append(shapes, tile(i%10-5, -1-i/10))
				}
			}
			return shapes
		}
		run := func(first []physics.Shape, later ...[]physics.Shape) (memories [2]physics.Memory) {
			b := newBench(t, frames.Options{})
			b.check(b.Root().SetGravity(physics.Gravity{Uniform: vec{0, -10}}))
			b.spawn(b.Root(), physics.BodyDef{Key: 1, Kind: physics.Static, Shapes: []physics.Shape{rough(physics.NewBox(vec{-50, -9}, vec{50, -8}))}})
			ship := b.spawn(b.Root(), physics.BodyDef{Key: 2, State: physics.State{Angle: 0.1, Spin: 0.3}, Shapes: first})
			deck, err := ship.Carry(frames.FrameDef{Bounds: frames.Bounds{HalfSize: vec{5, 5}}, Gravity: physics.Gravity{Uniform: vec{0, -10}}})
			b.check(err)
			rider := b.spawn(deck, physics.BodyDef{Key: 3, Mass: 1, State: physics.State{Position: vec{0, 1}}, Shapes: []physics.Shape{box(1, 1)}})
			for _, shapes := range later {
				b.check(ship.SetStructure(physics.Structure{Shapes: shapes}))
			}
			b.run(90)
			ship.Remember(&memories[0])
			rider.Remember(&memories[1])
			return memories
		}
		last := someTiles()
		built, edited := run(last), run(someTiles(), someTiles(), []physics.Shape{tile(9, 9)}, someTiles(), last)
		if !reflect.DeepEqual(built, edited) || len(built[1].Impulses) == 0 {
			t.Fatalf("seed %d:\nbuilt  %+v\nedited %+v", seed, built, edited)
		}
	}
}

func TestEditsLeaveOtherShapesAlone(t *testing.T) {
	b := newBench(t, frames.Options{})
	var floor []physics.Shape
	for x := range 20 {
		floor = append(floor, tile(2*x-20, -1))
	}
	ship := b.spawn(b.Root(), physics.BodyDef{Shapes: floor})
	deck, err := ship.Carry(frames.FrameDef{Bounds: frames.Bounds{HalfSize: vec{30, 30}}, Gravity: physics.Gravity{Uniform: vec{0, -10}}})
	b.check(err)
	stays := b.spawn(deck, physics.BodyDef{Mass: 1, State: physics.State{Position: vec{0.5, 0.25}}, Shapes: []physics.Shape{box(0.5, 0.5)}})
	falls := b.spawn(deck, physics.BodyDef{Mass: 1, State: physics.State{Position: vec{10.5, 0.25}}, Shapes: []physics.Shape{box(0.5, 0.5)}})
	b.run(120)
	reports := 0
	b.SetGuard(func(edit frames.Edit) error {
		reports++
		if edit.Aspect != frames.Shapes || edit.Body != ship {
			t.Errorf("the guard was asked about %+v", edit)
		}
		return nil
	})

	fewer := slices.Concat(floor[1:15], floor[16:])
	b.check(ship.SetStructure(physics.Structure{Shapes: fewer}))
	b.check(ship.SetStructure(physics.Structure{Shapes: fewer}))
	var memory physics.Memory
	stays.Remember(&memory)
	if !memory.Asleep || len(memory.Impulses) == 0 || memory.Impulses[0].OtherPiece != 9 {
		t.Errorf("what rests on the tenth shape of those left has %+v", memory)
	}
	b.run(30)
	if y := falls.State().Point()[1]; y > -0.5 || reports != 1 || ship.MassData().Mass != 18*50 {
		t.Errorf("what lost its floor is at y = %g, after %d reports, and the ship weighs %g kg", y, reports, ship.MassData().Mass)
	}
	if ship.SetStructure(physics.Structure{}) == nil || len(ship.Structure().Shapes) != 18 {
		t.Error("a dynamic body was left without mass")
	}
}

func TestSetBoundsMovesSleepersInAndOut(t *testing.T) {
	b := newBench(t, frames.Options{})
	room := b.frame(b.Root(), frames.FrameDef{Name: "room", Bounds: frames.Bounds{Radius: 5}})
	inside, outside := b.ball(room, vec{-4, 0}, vec{}), b.ball(b.Root(), vec{20, 0}, vec{})
	b.run(60)
	if !inside.Asleep() || !outside.Asleep() {
		t.Fatal("the balls are awake")
	}
	b.check(room.SetBounds(frames.Bounds{Centre: frames.Local{15, 0}, Radius: 8}))
	b.run(1)
	if inside.Frame() != b.Root() || outside.Frame() != room {
		t.Errorf("the balls are in %q and %q", inside.Frame().Name(), outside.Frame().Name())
	}
	if room.SetBounds(frames.Bounds{Radius: -1}) == nil || room.Bounds().Radius != 8 {
		t.Error("negative bounds were taken")
	}
}

// BenchmarkEditShapes takes one shape from a carrier of 2,000, or puts it back.
func BenchmarkEditShapes(t *testing.B) {
	b := newBench(t, frames.Options{})
	var shapes []physics.Shape
	for i := range 2000 {
		shapes = append(shapes, tile(i%50, i/50))
	}
	ship := b.spawn(b.Root(), physics.BodyDef{Shapes: shapes})
	_, err := ship.Carry(frames.FrameDef{})
	b.check(err)
	forms := [2]physics.Structure{
		{Shapes: slices.Concat(shapes[:1000], shapes[1001:]), Mass: 1999, Inertia: 1e5, Centre: vec{25, 20.01}},
		{Shapes: shapes, Mass: 2000, Inertia: 1e5, Centre: vec{25, 20}},
	}
	for i := 0; t.Loop(); i++ {
		b.check(ship.SetStructure(forms[i%2]))
	}
}
