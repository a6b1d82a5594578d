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

func Example() {
	defer t.end()
	game, input, _ := newWalkingGame()

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=200ms,loss=5%")
	simtest.Controls(ada, input).Move = mgl64.Vec2{1, 0}
	s.Run(1)

	onServer := s.Server().Entity(ada.Entity().ID())
	fmt.Printf("Ada has walked %.0f m\n", ada.Entity().State().Position[0])
	fmt.Println("she is ahead of the server:", ada.Entity().State().Position[0] > onServer.State().Position[0])
	fmt.Println("corrections:", ada.Corrections())
	// Output:
	// Ada has walked 4 m
	// she is ahead of the server: true
	// corrections: 0
}

func ExampleNewKind() {
	defer t.end()
	game, _, _ := newWalkingGame()
	type Rock struct{ Radius float64 }
	rocks := sim.NewKind(game, "rock", func(_ *sim.Entity, rock *Rock) sim.Parts {
		return sim.Parts{Body: disc(physics.Static, rock.Radius)}
	})
	game.OnStart(func(w *sim.World) error {
		spawn(w, rocks, Rock{Radius: 2}, 20, 0)
		spawn(w, rocks, Rock{Radius: 3}, 5000, 0) // out of sight
		return nil
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "")
	for rock := range rocks.All(ada.World()) {
		fmt.Println("Ada has a rock of radius", rocks.Data(rock).Radius)
	}
	// Output: Ada has a rock of radius 2
}

func ExampleNewComponent() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	presses := sim.NewComponent[int](game, "presses").Predicted()
	game.Predicted(systems.Tick, "count", "counts presses", func(w *sim.World) {
		for walker, count := range presses.Each(w) {
			if input.Of(walker).Use {
				*count++
			}
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=200ms")
	for walker := range walkers.Each(s.Server()) {
		presses.Set(walker, 0) // a kind's builder is the usual place for this
	}
	s.Run(1)
	onServer := s.Server().Entity(ada.Entity().ID())
	simtest.Controls(ada, input).Use = true
	s.Run(0.05)
	fmt.Println("at once: client", *presses.Get(ada.Entity()), "server", *presses.Get(onServer))
	s.Run(0.5)
	fmt.Println("later: client", *presses.Get(ada.Entity()), "server", *presses.Get(onServer))
	// Output:
	// at once: client 1 server 0
	// later: client 1 server 1
}

func ExampleEntity_Random() {
	defer t.end()
	game, _, walkers := newWalkingGame()
	game.Predicted(systems.Tick, "stagger", "pushes walkers about", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			angle := 6.28 * walker.Random().Float64()     // not math/rand's own
			push := fmath.Rotate(mgl64.Vec2{1, 0}, angle) // not math.Sin
			motion := walker.Motion()
			motion.Velocity = fmath.AddScaled(motion.Velocity, push, 3) // not Add and Mul
			motion.Spin = float64(0.9*motion.Spin) + push[0]            // not fused
			walker.SetMotion(motion)
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=200ms")
	s.Run(2)
	fmt.Println("corrections:", ada.Corrections())
	// Output: corrections: 0
}

func ExampleParts_frame() {
	defer t.end()
	game, input, _ := newWalkingGame()
	rafts := sim.NewKind(game, "raft", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{
			Name:   "Raft",
			Frame:  &frames.FrameDef{Bounds: frames.Bounds{Radius: 4}},
			Script: frames.State{Pose: frames.Pose{Position: frames.Local{6, 0}}, Spin: 0.1}.After,
		}
	})
	game.OnCrossing(func(e *sim.Entity, _, to *frames.Frame) frames.Verdict {
		if e.Name() == "Bo" && to.Name() == "Raft" {
			return frames.Veto
		}
		return frames.Allow
	})

	s := simtest.New(t, game, "")
	spawn(s.Server(), rafts, struct{}{}, 0, 0)
	ada, bo := s.Join("Ada", "rtt=100ms"), s.Join("Bo", "rtt=100ms")
	simtest.Controls(ada, input).Move = mgl64.Vec2{1, 0}
	simtest.Controls(bo, input).Move = mgl64.Vec2{0.6, -0.8}
	s.Until("Ada is aboard", 2, func() bool { return ada.Entity().In().Name() == "Raft" })
	simtest.Controls(ada, input).Move = mgl64.Vec2{}
	s.Run(2)
	fmt.Println("Ada is in", ada.Entity().In().Name(), "and Bo in", bo.Entity().In().Name())
	// Output: Ada is in Raft and Bo in root
}

func ExampleKind_SpawnBy() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	balls := sim.NewKind(game, "ball", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Body: disc(physics.Dynamic, 0.1)}
	})
	game.Predicted(systems.Tick, "throw", "throws a ball", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			if input.Of(walker).Use {
				hand := frames.State{Pose: walker.State().Moved(mgl64.Vec2{1, 0}), Velocity: mgl64.Vec2{10, 0}}
				_, err := balls.SpawnBy(walker, struct{}{}, sim.Place{In: walker.In(), State: hand})
				check(err)
			}
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=200ms")
	simtest.Controls(ada, input).Use = true
	s.Run(0.05)
	for ball := range balls.All(ada.World()) {
		fmt.Println("Ada has a ball; the server has it:", s.Server().Entity(ball.ID()) != nil)
		s.Run(0.5)
		fmt.Println("and now:", s.Server().Entity(ball.ID()) != nil)
	}
	// Output:
	// Ada has a ball; the server has it: false
	// and now: true
}

func ExampleNewEffect() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	shouts := sim.NewEffect[string](game, "shout")
	game.Predicted(systems.Tick, "shout", "shouts", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			if input.Of(walker).Use {
				shouts.Fire(walker, "Ahoy")
			}
		}
	})

	s := simtest.New(t, game, "")
	ada, bo := s.Join("Ada", "rtt=200ms,loss=10%"), s.Join("Bo", "rtt=200ms")
	simtest.Controls(ada, input).Use = true
	s.Run(1)
	for _, client := range []*simtest.Client{ada, bo} {
		for firing := range shouts.Shown(client.World()) {
			fmt.Println(client.World().Self().Name(), "hears", firing.Value)
		}
	}
	// Output:
	// Ada hears Ahoy
	// Bo hears Ahoy
}

func ExampleNewGlobal() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	scores := sim.NewGlobal[map[string]int](game, "scores")
	game.OnStart(func(w *sim.World) error {
		scores.Set(w, map[string]int{})
		return nil
	})
	game.Authority(systems.PostTick, "score", "gives a point for a press", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			if input.Of(walker).Use {
				board := *scores.Get(w)
				board[walker.Name()]++
				scores.Set(w, board)
			}
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "")
	simtest.Controls(ada, input).Use = true
	s.Run(0.5)
	late := s.Join("Bo", "")
	fmt.Println(*scores.Get(late.World()))
	// Output: map[Ada:1]
}

func ExampleNewMessage() {
	defer t.end()
	game, _, _ := newWalkingGame()
	replies := sim.NewMessage[string](game, "reply").OnClient(func(_ *sim.World, text string) { fmt.Println(text) })
	orders := sim.NewMessage[int](game, "order").OnServer(func(from *sim.Player, count int) {
		count = min(max(count, 1), 5) // a client can send anything
		check(replies.SendTo(from, fmt.Sprint(from.Name(), " gets ", count)))
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=200ms,loss=20%")
	check(orders.Send(ada.World(), 99))
	s.Run(3)
	// Output: Ada gets 5
}

func ExampleEntity_Join() {
	defer t.end()
	game, input, _ := newWalkingGame()
	crates := sim.NewKind(game, "crate", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Body: disc(physics.Dynamic, 0.5)}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=150ms")
	crate := spawn(s.Server(), crates, struct{}{}, -2, 0)
	check(crate.Join(physics.JointDef{Key: 1, Kind: physics.Rope, A: physics.Key(ada.Entity().ID()), Length: 3}))
	s.Run(1)
	simtest.Controls(ada, input).Move = mgl64.Vec2{1, 0}
	s.Run(2)
	rope, _ := crate.JointState(1)
	fmt.Printf("the crate is towed at %.0f m/s, %.0f m behind\n", crate.State().Velocity[0], rope.Position)
	fmt.Println("corrections:", ada.Corrections())
	// Output:
	// the crate is towed at 4 m/s, 3 m behind
	// corrections: 0
}

func ExampleWorld_Impacts() {
	defer t.end()
	game, input, _ := newWalkingGame()
	posts := sim.NewKind(game, "post", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Name: "a post", Body: disc(physics.Static, 0.5)}
	})
	game.Authority(systems.PostTick, "bruises", "tells of hard hits", func(w *sim.World) {
		for _, impact := range w.Impacts() {
			a, b := w.Of(impact.A.Key()), w.Of(impact.B.Key())
			fmt.Printf("%s hit %s at %.0f m/s\n", a.Name(), b.Name(), impact.Speed)
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "")
	spawn(s.Server(), posts, struct{}{}, 3, 0)
	simtest.Controls(ada, input).Move = mgl64.Vec2{1, 0}
	s.Until("she reaches the post", 2, func() bool { return len(s.Server().Impacts()) > 0 })
	// Output: Ada hit a post at 4 m/s
}

func ExampleWorld_sensors() {
	defer t.end()
	game, input, _ := newWalkingGame()
	gates := sim.NewKind(game, "gate", func(*sim.Entity, *struct{}) sim.Parts {
		body := disc(physics.Static, 1)
		body.Shapes[0].Sensor = true
		return sim.Parts{Body: body}
	})
	game.Authority(systems.PostTick, "gates", "tells who passes", func(w *sim.World) {
		for event := range w.Sensed() {
			if event.Visitor != nil {
				fmt.Println(event.Visitor.Name(), "is inside:", event.Entered)
			}
		}
	})

	s := simtest.New(t, game, "")
	spawn(s.Server(), gates, struct{}{}, 3, 0)
	ada := s.Join("Ada", "rtt=100ms")
	simtest.Controls(ada, input).Move = mgl64.Vec2{1, 0}
	s.Run(2)
	// Output:
	// Ada is inside: true
	// Ada is inside: false
}

func ExampleEntity_CastAsSeen() {
	defer t.end()
	game, input, walkers := newWalkingGame()
	game.Compensate(500 * time.Millisecond)
	ducks := sim.NewKind(game, "duck", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Name: "the duck", Body: disc(physics.Dynamic, 0.5)}
	})
	game.Authority(systems.Tick, "shoot", "shoots along x", func(w *sim.World) {
		for walker := range walkers.Each(w) {
			if !input.Of(walker).Use {
				continue
			}
			from := walker.State().Point()
			if hit, found := walker.CastAsSeen(from, frames.Local{from[0] + 100, from[1]}, ^physics.Category(0)); found {
				fmt.Println("hit", hit.Entity.Name(), "though it has flown on:", hit.Entity.State().Position[1] > 1)
			}
		}
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=200ms")
	flying := place(60, -10)
	flying.Velocity = mgl64.Vec2{0, 8}
	duck, err := ducks.Spawn(s.Server(), struct{}{}, flying)
	check(err)
	s.Run(1)
	s.Until("Ada sees it in line", 2, func() bool {
		_, drawn := ada.World().Entity(duck.ID()).Drawn()
		return drawn.Position[1] > -0.2
	})
	simtest.Controls(ada, input).Use = true
	s.Run(0.5)
	// Output: hit the duck though it has flown on: true
}

func ExampleNewBlobs() {
	defer t.end()
	game, input, _ := newWalkingGame()
	// A blob is the radius of the one pillar in a square of 16 m.
	pillars := sim.NewBlobs(game, "pillars", 16, func(_ sim.Cell, radius *float64) []physics.Shape {
		return []physics.Shape{physics.NewCircle(mgl64.Vec2{8, 0}, *radius)}
	})
	game.OnStart(func(w *sim.World) error {
		alongX := func(low, high mgl64.Vec2) (cells []sim.Cell) {
			for x := int64(low[0]/16) - 1; x <= int64(high[0]/16) && low[1] < 16 && high[1] >= 0; x++ {
				cells = append(cells, sim.Cell{X: x})
			}
			return cells
		}
		pillars.Stream(w, w.Root(), 1e6, alongX, func(cell sim.Cell) float64 { return float64(2 + cell.X&1) })
		return nil
	})

	s := simtest.New(t, game, "")
	ada := s.Join("Ada", "rtt=100ms")
	simtest.Controls(ada, input).Move = mgl64.Vec2{1, 0}
	s.Run(2)
	w := ada.World()
	fmt.Printf("Ada is stopped at %.1f m\n", ada.Entity().State().Position[0])
	fmt.Println("loaded near:", pillars.Loaded(w, w.Root(), sim.Cell{X: 1}), "far:", pillars.Loaded(w, w.Root(), sim.Cell{X: 1000}))
	// Output:
	// Ada is stopped at 5.5 m
	// loaded near: true far: false
}

func ExampleGame_Scenarios() {
	defer t.end()
	game, _, _ := newWalkingGame()
	weather := sim.NewGlobal[string](game, "weather")
	game.Scenarios(func(name string) (*sim.Scenario, error) {
		if name != "" && name != "calm" && name != "stormy" {
			return nil, fmt.Errorf("there is no scenario %q", name)
		}
		return &sim.Scenario{Name: name, Seed: 7, Populate: func(w *sim.World) error {
			weather.Set(w, name)
			w.SetSight(sim.Sight{Entities: 80, Carriers: 500, Blobs: 100})
			return nil
		}}, nil
	}, "calm", "stormy")

	s := simtest.New(t, game, "stormy")
	fmt.Println(*weather.Get(s.Join("Ada", "").World()))
	// Output: stormy
}
