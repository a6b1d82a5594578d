package sim_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

func TestEachComponentTravelsAsItWasDeclared(t *testing.T) {
	r := newRink()
	secret := sim.NewComponent[float64](r.Game, "secret")
	once := sim.NewComponent[float64](r.Game, "once").Once()
	blended := sim.NewComponent[float64](r.Game, "blended").Interpolated()
	predicted := sim.NewComponent[float64](r.Game, "predicted").Predicted()
	stamp := func(components ...*sim.Component[float64]) func(*sim.World) {
		return func(w *sim.World) {
			for e := range r.disc.Each(w) {
				for _, c := range components {
					c.Set(e, float64(w.Tick()))
				}
			}
		}
	}
	r.Authority(systems.PreTick, "stamp", "writes the tick", stamp(secret, once, blended))
	r.Predicted(systems.PreTick, "foresee", "writes the tick", stamp(predicted))
	s := simtest.New(t, r.Game, "")
	c := s.Join("one", "rtt=200ms")
	other := s.Join("two", "").Entity().ID()

	e := c.Entity()
	if secret.Get(e) != nil || *once.Get(e) > 10 || *predicted.Get(e) != float64(c.World().Tick()) || *predicted.Get(e) <= float64(s.Server().Tick()) {
		t.Errorf("secret %v, once %v, predicted %v, at the server's tick %d", secret.Get(e), *once.Get(e), *predicted.Get(e), s.Server().Tick())
	}
	last, _ := blended.Drawn(c.World().Entity(other))
	c.OnFrame(func() {
		now, _ := blended.Drawn(c.World().Entity(other))
		if math.Abs(now-last-1) > 0.02 {
			t.Fatalf("a value that rises by 1 a tick is drawn going from %v to %v", last, now)
		}
		last = now
	})
	s.Run(1)
	if count := c.Mispredictions()["state"]; count != 0 {
		t.Errorf("%d mispredictions of state", count)
	}
	if said := s.Mistakes(); len(said) != 1 || !strings.Contains(said[0], "rink:stamp is refused: once of disc") {
		t.Errorf("the later writes to what is sent once are named as %q", said)
	}
}

func TestMessagesArriveOnceAndInOrder(t *testing.T) {
	r := newRink()
	var heard []int
	count := sim.NewMessage[int](r.Game, "count").OnClient(func(_ *sim.World, n int) { heard = append(heard, n) })
	count.OnServer(func(from *sim.Player, n int) {
		if err := count.SendTo(from, -n); err != nil {
			t.Error(err)
		}
	})
	var want []int
	r.onFire(func(e *sim.Entity) {
		if w := e.World(); !w.Server() {
			if err := count.Send(w, len(want)); err != nil {
				t.Error(err)
			}
		}
	})
	r.jostle()
	s := simtest.New(t, r.Game, "")
	c := s.Join("one", "rtt=200ms,jitter=50ms,loss=20%,duplicate=10%,reorder=10%")
	s.Join("bystander", "")
	for n := 1; n <= 30; n++ {
		want, simtest.Controls(c, r.input).Fire = append(want, -n), true
		s.Run(0.1)
	}
	s.Run(3)
	if !slices.Equal(heard, want) {
		t.Errorf("heard %v", heard)
	}
}

func TestARecordLargerThanADatagramHoldsUpNoOther(t *testing.T) {
	r := newRink()
	logbook := sim.NewComponent[[]uint64](r.Game, "logbook").Predicted()
	var large, small sim.ID
	r.OnStart(func(w *sim.World) error {
		for i, id := range []*sim.ID{&large, &small} {
			e, err := r.disc.Spawn(w, 0.5, at(30, 20*float64(i), 1, 0))
			if err != nil {
				return err
			}
			*id = e.ID()
		}
		return nil
	})
	r.Predicted(systems.PreTick, "write", "fills logbooks with 4 kB of noise", func(w *sim.World) {
		for e := range r.disc.Each(w) {
			if e.ID() == small {
				continue
			}
			pages, noise := []uint64{w.Tick()}, e.Random()
			for range 500 {
				pages = append(pages, noise.Uint64())
			}
			logbook.Set(e, pages)
		}
	})
	s := simtest.New(t, r.Game, "")
	c := s.Join("one", "rtt=100ms")
	simtest.Controls(c, r.input).Run[1] = -1
	s.Run(3)
	for _, id := range []sim.ID{large, small} {
		if lag := s.Server().Entity(id).State().Point()[0] - drawnAt(c.World().Entity(id))[0]; lag > 0.4 {
			t.Errorf("entity %d is drawn %.2f s late", id, lag)
		}
	}
	if age := s.Server().Tick() - (*logbook.Get(c.World().Entity(large)))[0]; age > 20 || !c.Entity().Simulated() || c.Corrections() != 0 {
		t.Errorf("the logbook is %d ticks old, with %d corrections; predicted: %v", age, c.Corrections(), c.Entity().Simulated())
	}
}
