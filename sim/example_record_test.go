package sim_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

func ExampleComponent_Predicted() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	coins := sim.NewComponent[int](game, "coins").Predicted()
	chests := sim.NewKind(game, "chest", func(e *sim.Entity, _ *struct{}) sim.Parts {
		coins.Set(e, 1)
		return sim.Parts{}
	})
	game.Predicted(systems.Tick, "loot", "takes a coin from each chest", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			for _, left := range coins.All(w) {
				if input.Of(walker).Use && *left > 0 {
					*left--
				}
			}
		}
	})

	s := simtest.New(t, game, "")
	chest := spawn(s.Server(), chests, struct{}{}, 2, 0)
	ada := s.Join("Ada", "rtt=200ms")
	simtest.Controls(ada, input).Use = true
	s.Run(0.05)
	fmt.Println("at once: client", *coins.Get(ada.World().Entity(chest.ID())), "server", *coins.Get(chest))
	s.Run(0.5)
	fmt.Println("later: client", *coins.Get(ada.World().Entity(chest.ID())), "server", *coins.Get(chest))
	// Output:
	// at once: client 0 server 1
	// later: client 0 server 0
}

func ExampleEntity_Body() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	game.Predicted(systems.Tick, "shield", "raises a shield", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			if input.Of(walker).Use {
				check(walker.Body().AddShape(physics.NewCircle(mgl64.Vec2{1, 0}, 0.4)))
			}
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=200ms")
	simtest.Controls(ada, input).Use = true
	s.Run(1)
	late := s.Join("Bo", "")
	fmt.Println("Bo sees", len(late.World().Entity(ada.Entity().ID()).Body().AppendShapes(nil)), "shapes on Ada")
	fmt.Println("corrections:", ada.Corrections())
	// Output:
	// Bo sees 2 shapes on Ada
	// corrections: 0
}

func ExampleEntity_Frame() {
	defer t.end()
	game, _, _ := newWalkingGame()
	fields := sim.NewKind(game, "field", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Name: "Field", Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: 2}}}
	})

	s := simtest.New(t, game, "")
	field := spawn(s.Server(), fields, struct{}{}, 5, 0)
	ada := s.Join("Ada", "rtt=100ms")
	check(field.Frame().SetBounds(frames.Bounds{Radius: 8}))
	check(field.Frame().SetGravity(physics.Gravity{Uniform: mgl64.Vec2{0, -1}}))
	s.Run(1)
	in := ada.Entity().In()
	fmt.Println("Ada is in", in.Name(), "with a gravity of", in.Gravity().Uniform)
	// Output: Ada is in Field with a gravity of [0 -1]
}

func ExampleKind_Rebuild() {
	defer t.end()
	game, _, _ := newWalkingGame()
	trees := sim.NewKind(game, "tree", func(_ *sim.Entity, radius *float64) sim.Parts {
		return sim.Parts{Body: disc(physics.Static, *radius)}
	})

	s := simtest.New(t, game, "")
	tree := spawn(s.Server(), trees, 1, 10, 0)
	ada := s.Join("Ada", "rtt=100ms")
	check(trees.Rebuild(tree, 3))
	s.Run(1)
	seen := ada.World().Entity(tree.ID())
	fmt.Println("revision", seen.Revision(), "has the data", *trees.Data(seen), "and a radius of", seen.Body().AppendShapes(nil)[0].Radius)
	// Output: revision 1 has the data 3 and a radius of 3
}

func ExampleComponent_SeenBy() {
	defer t.end()
	game, _, walkers := newWalkingGame()
	owner := func(viewer *sim.Player, e *sim.Entity) bool { return viewer.Entity() == e }
	cards := sim.NewComponent[string](game, "card").SeenBy(owner)
	traps := sim.NewKind(game, "trap", func(_ *sim.Entity, setBy *string) sim.Parts { return sim.Parts{Name: *setBy} }).
		SeenBy(func(viewer *sim.Player, trap *sim.Entity) bool { return viewer.Name() == trap.Name() })

	s := simtest.New(t, game, "")
	ada, bo := s.Join("Ada", ""), s.Join("Bo", "")
	for walker := range walkers.Each(s.Server()) {
		cards.Set(walker, "ace")
	}
	trap := spawn(s.Server(), traps, "Ada", 3, 3)
	s.Run(1)
	for _, client := range []*simtest.Client{ada, bo} {
		w := client.World()
		fmt.Println(w.Self().Name(), "has Ada's card:", cards.Get(w.Entity(ada.Entity().ID())) != nil, "her trap:", w.Entity(trap.ID()) != nil)
	}
	// Output:
	// Ada has Ada's card: true her trap: true
	// Bo has Ada's card: false her trap: false
}

func ExampleNewTimer() {
	defer t.end()
	game, _, _ := newWalkingGame()
	bombs := sim.NewKind(game, "bomb", func(*sim.Entity, *struct{}) sim.Parts { return sim.Parts{} })
	fuses := sim.NewTimer(game, "fuse", func(w *sim.World, id sim.ID) {
		if bomb := w.Entity(id); bomb != nil { // it may have gone meanwhile
			fmt.Printf("bang after %.0f s\n", w.Time(w.Tick()))
			bomb.Despawn()
		}
	})

	s := simtest.New(t, game, "")
	bomb := spawn(s.Server(), bombs, struct{}{}, 0, 0)
	fuses.Start(s.Server(), 3*time.Second, bomb.ID())
	s.Run(5)
	// Output: bang after 3 s
}

func ExampleWorld_Restart() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	game.OnStart(func(*sim.World) error {
		fmt.Println("a round begins")
		return nil
	})
	game.Authority(systems.PostTick, "finish", "ends the round when someone has gone 3 m", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			if fmath.Len(walker.State().Point()) > 3 {
				w.Restart()
			}
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "")
	simtest.Controls(ada, input).Move = mgl64.Vec2{1, 0}
	s.Run(1)
	simtest.Controls(ada, input).Move = mgl64.Vec2{}
	s.Run(1)
	fmt.Println("Ada is back near the start:", ada.Entity().State().Position[0] < 1.5)
	// Output:
	// a round begins
	// a round begins
	// Ada is back near the start: true
}

func ExampleGame_OnReturn() {
	defer t.end()
	game, _, _ := newWalkingGame()
	game.OnLeave(func(p *sim.Player) { fmt.Println(p.Name(), "has left") })
	game.OnReturn(func(p *sim.Player) { fmt.Println(p.Name(), "is back, as entity", p.Entity().ID()) })

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "")
	fmt.Println("Ada is entity", ada.Entity().ID())
	ada.Leave()
	s.Run(5)
	s.Join("Ada", "")
	// Output:
	// Ada is entity 1
	// Ada has left
	// Ada is back, as entity 1
}

func ExampleGame_OnResume() {
	defer t.end()
	game, _, _ := newWalkingGame()
	day := sim.NewGlobal[int](game, "day").Was("date")
	dawn := sim.NewTimer(game, "dawn", func(w *sim.World, _ struct{}) { day.Set(w, *day.Get(w)+1) })
	game.OnStart(func(w *sim.World) error {
		day.Set(w, 1)
		dawn.Start(w, 2*time.Second, struct{}{})
		dawn.Start(w, 4*time.Second, struct{}{})
		return nil
	})
	game.OnResume(func(w *sim.World) error {
		fmt.Println("resumed on day", *day.Get(w))
		return nil
	})

	s := simtest.New(t, game, "")
	s.Run(3)
	s.Resume()
	s.Run(9)
	fmt.Println("now it is day", *day.Get(s.Server()))
	// Output:
	// resumed on day 2
	// now it is day 3
}
