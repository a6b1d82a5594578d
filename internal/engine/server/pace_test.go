package server_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/discs"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// bytesIn returns the bytes of snapshots that a lone player with a view of some metres is sent in a second, once all has settled.
func bytesIn(g *discs.Game, view float64) (bytes int, bed *testbed.Bed, p *testbed.Player) {
	bed = g.Start()
	var sent tap
	p = bed.Play("a", "rtt=100ms", sent.install)
	p.View = view
	bed.Run(0.5)
	sent.messages = nil
	bed.Run(1)
	return sent.bytesOn(transport.Datagram), bed, p
}

func TestWhatCoastsCostsNothingAndIsDrawnWhereItIs(t *testing.T) {
	empty, _, _ := bytesIn(discs.New(t), 0)
	g := discs.New(t)
	start := func(i int) sim.Place {
		place := discs.At(vec{60 + 3*float64(i), 0}, vec{0, 0.1 * float64(i%7)})
		place.Spin = 0.8
		return place
	}
	g.Fill(func(w *sim.World) {
		for i := range 50 {
			g.Spawn(w, discs.Thing{Half: vec{1, 0.5}, Mass: 9}, start(i))
		}
	})
	bytes, bed, p := bytesIn(g, 0)
	bed.Run(20)
	if bytes > empty*11/10 {
		t.Errorf("50 tumbling rocks take %d bytes a second, and an empty world %d", bytes, empty)
	}
	for i := range 50 {
		want := start(i).After(p.Plan().Remote / 60)
		if _, got := discs.In(p.World, sim.ID(i+1)).Drawn(); got.From(want.Pose).Len() > 2e-4 || math.Abs(fmath.Wrap(got.Angle-want.Angle)) > 2e-4 {
			t.Fatalf("rock %d is drawn at %v, and is at %v", i, got.Pose, want.Pose)
		}
	}
}

func TestWhatStopsCoastingStopsOnTheClientAndLeavesNoGhost(t *testing.T) {
	g := discs.New(t)
	g.Running(20)
	g.Fill(func(w *sim.World) {
		g.Spawn(w, discs.Pawn(), discs.At(vec{50, 0}, vec{0, 6}))
		g.Spawn(w, discs.Thing{Kind: physics.Static, Half: vec{5, 0.5}}, discs.At(vec{50, 61}, vec{}))
		g.Spawn(w, discs.Pawn(), discs.At(vec{80, 80}, vec{0.004, 0})) // so slow that it falls asleep
	})
	_, bed, p := bytesIn(g, 0)
	highest := 0.0
	p.OnFrame = func() { highest = max(highest, discs.Drawn(discs.In(p.World, 1))[1]) }
	discs.Keys(p).Run = vec{10, 0} // through where the first one was last heard of
	bed.Run(12)
	if highest > 60.01 || p.Gauges().Corrections != 0 {
		t.Errorf("one that stopped at 60 m was drawn at %g m, and the runner had %d corrections", highest, p.Gauges().Corrections)
	}
	for _, id := range []sim.ID{1, 3} {
		if off := discs.Drawn(discs.In(p.World, id)).Sub(discs.Where(discs.In(bed.Server.World, id))).Len(); off > 0.005 {
			t.Errorf("entity %d is drawn %g m off", id, off)
		}
	}
}

func TestWhatIsOutOfViewRestsAndIsRightOnceItIsInView(t *testing.T) {
	const centre, radius = 150, 5 // m
	circling := func() *discs.Game {
		g := discs.New(t)
		g.Running(20)
		g.Fill(func(w *sim.World) {
			for i := range 20 {
				g.Spawn(w, discs.Thing{Radius: 0.2, Mass: 1}, discs.At(vec{centre + float64(i), 9}, vec{}))
			}
		})
		g.Authority(systems.Tick, "circle", "flies in circles", func(w *sim.World) {
			for id := range sim.ID(20) {
				motion := w.Entity(id + 1).Motion()
				motion.Velocity = fmath.Rotate(vec{radius, 0}, w.Time(w.Tick()))
				w.Entity(id + 1).SetMotion(motion)
			}
		})
		return g
	}
	seen, _, _ := bytesIn(circling(), 200)
	unseen, bed, p := bytesIn(circling(), 25)
	if unseen > seen/3 {
		t.Errorf("out of view they take %d bytes a second, and in view %d", unseen, seen)
	}
	discs.Keys(p).Run = vec{15, 0}
	frames, late := 0, 0
	p.OnFrame = func() {
		for e := range p.World.All() {
			if e.Replica.State.From(p.Pawn().Replica.State.Pose).Len() < p.View && e != p.Pawn() {
				frames++
				if e.Replica.Source == world.FromExtrapolation || e.Replica.Fade.Offset.Len() > 0.01 {
					late++
				}
			}
		}
	}
	bed.Run(10)
	if frames < 100 || late > 0 {
		t.Errorf("in %d of %d sightings, one was not yet right", late, frames)
	}
}
