package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

const shotSpeed = 8.0

// withShots lets players shoot along x, unless a rule that each side may answer differently forbids it.
func withShots(t *testing.T, r *rink, allowed func(*sim.World) bool) *sim.Kind[struct{}] {
	shot := sim.NewKind(r.Game, "shot", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Body: &physics.BodyDef{Kind: physics.Dynamic, Mass: 1, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 0.1)}}}
	})
	r.onFire(func(e *sim.Entity) {
		if from := e.State().Point(); allowed(e.World()) {
			if _, err := shot.SpawnBy(e, struct{}{}, at(from[0]+1, from[1], shotSpeed, 0)); err != nil {
				t.Error(err)
			}
		}
	})
	return shot
}

func TestAShotAppearsAtOnceAndNeverJumps(t *testing.T) {
	for _, link := range []string{"", "rtt=150ms", "rtt=300ms,jitter=50ms,loss=10%"} {
		t.Run(link, func(t *testing.T) {
			r := newRink()
			shot := withShots(t, r, func(*sim.World) bool { return true })
			s := simtest.New(t, r.Game, "")
			c := s.Join("one", link)
			simtest.Controls(c, r.input).Fire = true
			var places []float64
			c.OnFrame(func() {
				shots := slices.Collect(shot.All(c.World()))
				if len(shots) != 1 {
					t.Fatalf("drawn frame %d has %d shots", len(places), len(shots))
				}
				places = append(places, drawnAt(shots[0])[0])
			})
			s.Run(3)
			for i := 1; i < len(places); i++ {
				if speed := (places[i] - places[i-1]) * 60; math.Abs(speed-shotSpeed) > 0.05*shotSpeed {
					t.Fatalf("drawn frame %d moves it at %.2f m/s", i, speed)
				}
			}
			mine, servers := slices.Collect(shot.All(c.World())), slices.Collect(shot.All(s.Server()))
			if len(servers) != 1 || servers[0].ID() != mine[0].ID() || c.Corrections() != 0 {
				t.Errorf("the server has %d shots, after %d corrections", len(servers), c.Corrections())
			}
		})
	}
}

func TestTheServerHasTheLastWordOnAShot(t *testing.T) {
	for _, serverShoots := range []bool{false, true} {
		r := newRink()
		shot := withShots(t, r, func(w *sim.World) bool { return w.Server() == serverShoots })
		s := simtest.New(t, r.Game, "")
		c := s.Join("one", "rtt=150ms")
		has := func() bool { return len(slices.Collect(shot.All(c.World()))) == 1 }
		simtest.Controls(c, r.input).Fire = true
		s.Run(0.05)
		early := has()
		s.Run(0.4)
		if early == serverShoots || has() != serverShoots || c.Mispredictions()["spawn"]+c.Mispredictions()["state"] == 0 {
			t.Errorf("the server shoots: %v. The client first has a shot: %v, and then: %v, with %v", serverShoots, early, has(), c.Mispredictions())
		}
	}
}

func TestAnEffectFiresOnceOnEveryClient(t *testing.T) {
	r := newRink()
	flash := sim.NewEffect[int](r.Game, "flash")
	r.onFire(func(e *sim.Entity) { flash.Fire(e, 7) })
	r.jostle()
	s := simtest.New(t, r.Game, "")
	clients := []*simtest.Client{s.Join("shooter", "rtt=300ms,jitter=50ms,loss=10%"), s.Join("watcher", "rtt=100ms")}
	seen := make([]int, len(clients))
	for i, c := range clients {
		c.OnFrame(func() {
			for firing := range flash.Shown(c.World()) {
				if firing.New && firing.Value == 7 {
					seen[i]++
				}
			}
		})
	}
	const presses = 20
	for i := range presses {
		simtest.Controls(clients[0], r.input).Fire = true
		s.Run(0.1)
		if seen[0] != i+1 {
			t.Fatalf("the shooter has seen %d flashes after %d presses", seen[0], i+1)
		}
	}
	s.Run(2)
	if seen[0] != presses || seen[1] != presses || clients[0].Corrections() < presses {
		t.Errorf("%v flashes for %d presses, over %d corrections", seen, presses, clients[0].Corrections())
	}
}

// The target is 0.4 m wide, and runs across the line of fire on a raft that drifts and turns.
func TestACastHitsWhereThePlayerSawTheTarget(t *testing.T) {
	for limit, want := range map[time.Duration]int{time.Second: 10, 50 * time.Millisecond: 0} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			r := newRink()
			r.Compensate(limit)
			raft := sim.NewKind(r.Game, "raft", func(*sim.Entity, *struct{}) sim.Parts {
				return sim.Parts{
					Name: "raft", Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: 100}},
					Body: &physics.BodyDef{Kind: physics.Dynamic, Mass: 1000, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{90, 0}, 1)}},
				}
			})
			var target sim.ID
			r.OnStart(func(w *sim.World) error {
				place := at(500, 0, 0, 6)
				place.Spin = 0.02
				carrier, err := raft.Spawn(w, struct{}{}, place)
				if err != nil {
					return err
				}
				place = at(0, -20, 0, 5)
				place.In = carrier.Frame()
				e, err := r.disc.Spawn(w, 0.2, place)
				target = e.ID()
				w.SetSight(sim.Sight{Entities: 1000, Carriers: 1000})
				return err
			})
			hits := 0
			r.onFire(func(e *sim.Entity) {
				from := e.State().Point()
				to := frames.Local(mgl64.Vec2(from).Add(r.input.Of(e).Aim.Mul(1.1)))
				if hit, found := e.CastAsSeen(from, to, physics.All); found && hit.Entity.ID() == target && e.World().Server() {
					hits++
				}
			})
			s := simtest.New(t, r.Game, "")
			c := s.Join("one", "rtt=200ms")
			for range 10 {
				keys := simtest.Controls(c, r.input)
				keys.Aim, keys.Fire = drawnAt(c.World().Entity(target)).Sub(drawnAt(c.Entity())), true
				s.Run(0.31)
			}
			if hits != want {
				t.Errorf("%d of 10 shots hit, want %d", hits, want)
			}
		})
	}
}

func TestRandomNumbersAreTheSameOnBothSides(t *testing.T) {
	r := newRink()
	r.Predicted(systems.PostTick, "wander", "moves discs at random", func(w *sim.World) {
		for e := range r.disc.Each(w) {
			motion := e.Motion()
			motion.Position[0] += e.Random().Float64() - 0.5
			e.SetMotion(motion)
		}
	})
	s := simtest.New(t, r.Game, "")
	c := s.Join("one", "rtt=150ms")
	before := c.Entity().State().Point()
	s.Run(2)
	if c.Corrections() != 0 || c.Entity().State().Point() == before {
		t.Errorf("%d corrections, on the way from %v to %v", c.Corrections(), before, c.Entity().State().Point())
	}
}
