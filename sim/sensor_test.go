package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

// passes counts an entity's entries and exits.
type passes struct{ In, Out int }

// addGate puts a sensor from x = 3 to 9 in the rink, with a frame over half of it, and counts who passes.
func (r *rink) addGate() (*sim.Kind[struct{}], *sim.Component[passes]) {
	gates := sim.NewKind(r.Game, "gate", func(*sim.Entity, *struct{}) sim.Parts {
		shape := physics.NewBox(mgl64.Vec2{-3, -5}, mgl64.Vec2{3, 5})
		shape.Sensor = true
		return sim.Parts{Body: &physics.BodyDef{Kind: physics.Static, Shapes: []physics.Shape{shape}}}
	})
	rooms := sim.NewKind(r.Game, "room", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: 4}}}
	})
	r.OnStart(func(w *sim.World) error {
		if _, err := rooms.Spawn(w, struct{}{}, at(10, 0, 0, 0)); err != nil {
			return err
		}
		_, err := gates.Spawn(w, struct{}{}, at(6, 0, 0, 0))
		return err
	})
	counts := sim.NewComponent[passes](r.Game, "passes").Predicted()
	r.Predicted(systems.PostTick, "count", "counts entries and exits", func(w *sim.World) {
		for event := range w.Sensed() {
			var count passes
			if known := counts.Get(event.Visitor); known != nil {
				count = *known
			}
			if event.Entered {
				count.In++
			} else {
				count.Out++
			}
			counts.Set(event.Visitor, count)
		}
	})
	return gates, counts
}

func TestASensorFiresOnceUnderReplaysAndAcrossAnEdge(t *testing.T) {
	r := newRink()
	gates, counts := r.addGate()
	r.jostle()
	s := simtest.New(t, r.Game, "")
	c := s.Join("one", "rtt=150ms")
	c.OnFrame(func() {
		if count := counts.Get(c.Entity()); count != nil && (count.In > 1 || count.Out > 1) {
			t.Fatalf("the client has counted %+v", *count)
		}
	})
	simtest.Controls(c, r.input).Run = mgl64.Vec2{4, 0}
	s.Run(2)
	pawn := s.Server().Entity(c.Entity().ID())
	for gate := range gates.All(s.Server()) {
		if inside := slices.Collect(gate.Visitors(0)); !slices.Equal(inside, []*sim.Entity{pawn}) || pawn.In() == gate.In() {
			t.Errorf("%d are in the gate, and the pawn is at depth %d", len(inside), pawn.In().Depth())
		}
	}
	s.Run(2)
	if want := (passes{1, 1}); *counts.Get(pawn) != want || *counts.Get(c.Entity()) != want {
		t.Errorf("the server has counted %+v, and the client %+v", *counts.Get(pawn), *counts.Get(c.Entity()))
	}
}

func TestAResumedWorldRepeatsNoEntry(t *testing.T) {
	r := newRink()
	_, counts := r.addGate()
	s := simtest.New(t, r.Game, "")
	drifter, err := r.disc.Spawn(s.Server(), 0.5, at(0, 0, 4, 0))
	if err != nil {
		t.Fatal(err)
	}
	id := drifter.ID()
	for range 4 {
		s.Run(1)
		s.Resume()
	}
	if got := *counts.Get(s.Server().Entity(id)); got != (passes{1, 1}) {
		t.Errorf("it has counted %+v", got)
	}
}

func TestATeleportTakesTiesAlongOrCutsThem(t *testing.T) {
	r := newRink()
	gates, _ := r.addGate()
	s := simtest.New(t, r.Game, "")
	c, w := s.Join("one", "rtt=150ms"), s.Server()
	pawn := w.Entity(c.Entity().ID())
	towed, err := r.disc.Spawn(w, 0.5, at(-2, 0, 0, 0))
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	check(towed.Join(physics.JointDef{Key: 1, Kind: physics.Rope, A: physics.Key(pawn.ID()), Length: 2}))
	for gate := range gates.All(w) {
		check(towed.Join(physics.JointDef{Key: 2, Kind: physics.Rope, A: physics.Key(gate.ID()), Length: 20}))
	}
	s.Run(1)
	check(pawn.Teleport(w.Root(), at(-200, 0, 0, 0).State))
	s.Run(3)
	for _, side := range []*sim.World{w, c.World()} {
		load := side.Entity(towed.ID())
		pawnAt, loadAt := side.Entity(pawn.ID()).State().Point()[0], load.State().Point()[0]
		if math.Abs(pawnAt+200) > 1e-6 || math.Abs(loadAt+202) > 1e-6 || len(load.Joints()) != 1 {
			t.Errorf("the pawn is at %g, and its load at %g with the joints %+v", pawnAt, loadAt, load.Joints())
		}
	}
}

func TestARuleThatSendsABodyBeyondAllBoundsStopsOnlyThatBody(t *testing.T) {
	for _, speed := range []float64{math.NaN(), math.Inf(1), 1e200, 1e35} {
		r := newRink()
		r.Predicted(systems.PostTick, "blunder", "gives loose discs an impossible speed", func(w *sim.World) {
			for e := range r.disc.Each(w) {
				if motion := e.Motion(); e.Player() == nil {
					motion.Velocity[0] = speed
					e.SetMotion(motion)
				}
			}
		})
		s := simtest.New(t, r.Game, "")
		c := s.Join("one", "rtt=100ms")
		victim, err := r.disc.Spawn(s.Server(), 0.5, at(0, 2, 0, 0))
		if err != nil {
			t.Fatal(err)
		}
		simtest.Controls(c, r.input).Run = mgl64.Vec2{4, 0}
		s.Run(1)
		if got := victim.State(); got != at(0, 2, 0, 0).State || c.Err() != nil || c.Entity().State().Point()[0] < 3 {
			t.Errorf("at %g m/s it is left at %+v, and the player at %v: %v", speed, got, c.Entity().State().Point(), c.Err())
		}
	}
}
