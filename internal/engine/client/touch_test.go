package client_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/discs"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

type vec = discs.Vec

const (
	far = "rtt=150ms"
	bad = "rtt=300ms,jitter=50ms,loss=10%"
)

var still vec

func pair(t *testing.T, a, b sim.Place) *discs.Game {
	g := discs.New(t)
	g.StartAt("a", a)
	g.StartAt("b", b)
	return g
}

// apart returns the way from one entity to another, as a player sees them.
func apart(p *testbed.Player, from, to sim.ID) vec {
	return discs.Drawn(discs.In(p.World, to)).Sub(discs.Drawn(discs.In(p.World, from)))
}

func TestASteadyShoveIsPredictedExactly(t *testing.T) {
	for _, link := range []string{far, bad} {
		g := pair(t, discs.At(vec{-2, 0}, still), discs.At(vec{2, 0}, still))
		g.Predicted(systems.Tick, "push", "pushes against a drag", func(w *sim.World) {
			for e := range g.Things.Each(w) {
				motion := e.Motion()
				motion.Velocity = fmath.AddScaled(fmath.Scale(motion.Velocity, 0.9), g.Input.Of(e).Run, 0.1)
				e.SetMotion(motion)
			}
		})
		bed := g.Start()
		a, b := bed.Play("a", link), bed.Play("b", link)
		discs.Keys(a).Run, discs.Keys(b).Run = vec{5, 0}, vec{-2, 0}
		bed.Run(3)
		before, start := a.Gauges().Mispredictions+b.Gauges().Mispredictions, a.OnServer().State().Point()[0]
		worst := 0.0
		for _, p := range bed.Players {
			p.OnFrame = func() { worst = max(worst, math.Abs(apart(p, discs.IDOf(a), discs.IDOf(b)).Len()-1)) }
		}
		bed.Run(4)
		wrong := a.Gauges().Mispredictions + b.Gauges().Mispredictions - before
		// Together they go at the mean of what each asks for.
		if went := a.OnServer().State().Point()[0] - start; wrong != 0 || worst > 0.002 || math.Abs(went-4*1.5) > 0.05 {
			t.Errorf("%s: %d mispredictions, drawn %g m from touching, and they went %g m", link, wrong, worst, went)
		}
	}
}

// dodge returns the mean distance between where a player sees another who keeps turning, and where that one is at the same tick.
func dodge(t *testing.T, settings ...string) (mean float64, watcher *testbed.Player) {
	g := pair(t, discs.At(vec{0, -2}, still), discs.At(vec{-2, 0}, still))
	g.Running(20)
	truth, seen := map[uint64]float64{}, map[float64]float64{}
	g.Authority(systems.Tracking, "note", "notes the runner's place", func(w *sim.World) {
		for p := range w.Players() {
			truth[w.Tick()] = discs.Where(p.Entity())[0] // the last to join
		}
	})
	bed := g.Start(settings...)
	a, b := bed.Play("a", far), bed.Play("b", far)
	b.OnFrame = func() { discs.Keys(b).Run[0] = 5 - 10*float64(b.Tick()/45%2) }
	bed.Run(2)
	a.OnFrame = func() { seen[a.Plan().Render] = discs.Drawn(discs.In(a.World, discs.IDOf(b)))[0] }
	bed.Run(9)
	a.OnFrame = nil
	bed.Run(0.5)
	for moment, x := range seen {
		tick, share := math.Modf(moment)
		mean += math.Abs(x-(truth[uint64(tick)]*(1-share)+truth[uint64(tick)+1]*share)) / float64(len(seen))
	}
	return mean, a
}

func TestAPlayerWhoTurnsIsOffByNoMoreThanTheRoundTripHides(t *testing.T) {
	mean, a := dodge(t)
	// A turn that is unknown for 0.15 s and one drawn frame leads ½·20·t² astray.
	const unavoidable = 0.5 * 20 * (0.15 + 1.0/60) * (0.15 + 1.0/60)
	stats := a.Stats()
	if mean > 0.1 || stats.Corrections != 0 || stats.Mispredictions["steered"] == 0 {
		t.Errorf("drawn %g m off in the mean, with %d corrections and %v", mean, stats.Corrections, stats.Mispredictions)
	}
	if most := stats.MomentErrorMm.Max / 1000; most > 1.25*unavoidable || most < unavoidable/2 {
		t.Errorf("the moment error reached %g m, and the round trip hides %g m", most, unavoidable)
	}
}

func TestAnInputDelayOfTheRoundTripLeavesNoGuess(t *testing.T) {
	mean, a := dodge(t, "prediction.input_delay=12")
	if stats := a.Stats(); mean > 1e-3 || stats.LateInputs != 0 {
		t.Errorf("drawn %g m off in the mean, with %d late inputs", mean, stats.LateInputs)
	}
}

func TestTheInputDelayChangesInPlayWithoutLosingAPress(t *testing.T) {
	g := discs.New(t)
	presses := sim.NewComponent[int](g.Game, "presses").Predicted()
	g.OnFire(func(e *sim.Entity) { presses.Set(e, 1+*cmp.Or(presses.Get(e), new(0))) })
	bed := g.Start()
	a := bed.Play("a", far)
	delays := []int{4, 9, 0, 15, 2}
	for _, delay := range delays {
		s := a.Settings()
		s.Prediction.InputDelay = delay
		a.SetSettings(s)
		discs.Keys(a).Fire = true
		bed.Run(2)
	}
	pawn := discs.In(bed.Server.World, discs.IDOf(a))
	if got := *presses.Get(pawn); got != len(delays) || *presses.Get(discs.In(a.World, pawn.ID())) != got || a.Stats().LateInputs != 0 {
		t.Errorf("the server counted %d presses, with %d late inputs", got, a.Stats().LateInputs)
	}
}

func TestTheMomentErrorCountsWhatIsDrawnLate(t *testing.T) {
	g := discs.New(t)
	var rock *sim.Entity
	g.Fill(func(w *sim.World) { rock = g.Spawn(w, discs.Pawn(), discs.At(vec{-6, 15}, vec{2, 0})) })
	a := g.Start().Play("a", far)
	want := 2 * a.Gauges().Delay.Seconds()
	if got := a.Gauges().MomentError; discs.In(a.World, rock.ID()).Simulated() || math.Abs(got-want) > 0.02 || a.Gauges().VisibleError > 1e-3 {
		t.Errorf("a rock that is drawn %g m behind counts as %g m", want, got)
	}
}

func TestAPlayerAheadOfACoastingShipDoesNotStopIt(t *testing.T) {
	const speed = 50
	g := discs.New(t)
	hulls := sim.NewKind(g.Game, "hull", func(*sim.Entity, *struct{}) sim.Parts {
		bow := physics.NewBox(vec{4, -3}, vec{5, 3})
		return sim.Parts{Body: &physics.BodyDef{Mass: 1000, Shapes: []physics.Shape{bow}}, Frame: &frames.FrameDef{Bounds: frames.Bounds{HalfSize: vec{5, 3}}}}
	})
	var ship *sim.Entity
	g.OnStart(func(w *sim.World) (err error) {
		ship, err = hulls.Spawn(w, struct{}{}, discs.At(still, vec{speed, 0}))
		return err
	})
	g.Starts["a"] = func() sim.Place { return sim.Place{In: ship.Frame()} }
	g.Starts["b"] = func() sim.Place { return discs.At(discs.Where(ship).Add(vec{7, 1}), vec{speed, 0}) }
	bed := g.Start()
	a, b := bed.Play("a", far), bed.Play("b", far)
	worst := 0.0
	a.OnFrame = func() { worst = max(worst, apart(a, ship.ID(), discs.IDOf(b)).Sub(vec{7, 1}).Len()) }
	bed.Run(3)
	if velocity := discs.In(a.World, ship.ID()).State().Velocity; worst > 1e-6 || velocity != (vec{speed, 0}) {
		t.Errorf("the rider sees the other %g m off, and the ship at %v", worst, velocity)
	}
}

func shots(g *discs.Game) *sim.Kind[struct{}] {
	return sim.NewKind(g.Game, "shot", func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Body: &physics.BodyDef{Mass: 0.1, Shapes: []physics.Shape{physics.NewCircle(still, 0.05)}}}
	})
}

func TestAWingmansShotLeavesTheMuzzle(t *testing.T) {
	const speed = 100
	g := discs.New(t)
	shot := shots(g)
	var leader *testbed.Player
	g.StartAt("a", discs.At(still, vec{speed, 0}))
	g.Starts["b"] = func() sim.Place { return discs.At(vec{leader.OnServer().State().Point()[0], -25}, vec{speed, 0}) }
	g.OnFire(func(e *sim.Entity) {
		_, err := shot.SpawnBy(e, struct{}{}, discs.At(discs.Where(e).Add(vec{0, 1}), vec{speed, 20}))
		g.Check(err)
	})
	bed := g.Start()
	leader = bed.Play("a", far)
	wingman := bed.Play("b", far)
	worst, seen := 0.0, 0
	wingman.OnFrame = func() {
		for e := range shot.All(discs.Face(wingman.World)) {
			worst = max(worst, math.Abs(apart(wingman, discs.IDOf(leader), e.ID())[0]))
			seen++
		}
	}
	discs.Keys(leader).Fire = true
	bed.Run(1.5)
	if worst > 1e-6 || seen < 70 {
		t.Errorf("in %d drawn frames the shot was up to %g m from the gun's line", seen, worst)
	}
}

func TestAShotThatBurstsInItsFirstTickIsSeenOnceByAll(t *testing.T) {
	for _, distance := range []float64{10, 200} { // predicted by the watcher, and not
		g := pair(t, sim.Place{}, discs.At(vec{-distance, 0}, still))
		shot, burst := shots(g), sim.NewEffect[struct{}](g.Game, "burst")
		g.Fill(func(w *sim.World) {
			g.Spawn(w, discs.Thing{Kind: physics.Static, Half: vec{0.5, 20}}, discs.At(vec{2, 0}, still))
		})
		g.OnFire(func(e *sim.Entity) {
			_, err := shot.SpawnBy(e, struct{}{}, discs.At(discs.Where(e).Add(vec{0.7, 0}), vec{90, 0}))
			g.Check(err)
		})
		g.Predicted(systems.PostTick, "burst", "ends shots", func(w *sim.World) {
			for _, hit := range w.Impacts() {
				for _, e := range []*sim.Entity{w.Of(hit.A.Key()), w.Of(hit.B.Key())} {
					if shot.Data(e) != nil {
						burst.Fire(e, struct{}{})
						e.Despawn()
					}
				}
			}
		})
		g.Replaying()
		bed := g.Start()
		a, _ := bed.Play("a", far), bed.Play("b", far)
		var shown [2]int
		for i, p := range bed.Players {
			p.OnFrame = func() { shown[i] += p.World.Scene.Fresh }
		}
		for range 10 {
			discs.Keys(a).Fire = true
			bed.Run(0.31)
		}
		bed.Run(1)
		if shown != [2]int{10, 10} {
			t.Errorf("from %g m, the shooter and the watcher saw %v of 10 bursts", distance, shown)
		}
	}
}

func TestRidersStayTogetherWhenTheirShipGoes(t *testing.T) {
	for _, speed := range []float64{10, 100} {
		for _, link := range []string{far, bad} {
			g := discs.New(t)
			var ship, crate *sim.Entity
			g.Fill(func(w *sim.World) {
				ship = g.Spawn(w, discs.Thing{Radius: 1, Mass: 9000, Room: 40}, discs.At(vec{1000, 0}, vec{speed, 0}))
				crate = g.Spawn(w, discs.Thing{Radius: 0.4, Mass: 10}, sim.Place{In: ship.Frame(), State: discs.At(vec{13, 3}, still).State})
			})
			g.Starts["a"] = func() sim.Place { return sim.Place{In: ship.Frame(), State: discs.At(vec{3, 3}, still).State} }
			bed := g.Start()
			a := bed.Play("a", link)
			worst := 0.0
			a.OnFrame = func() { worst = max(worst, apart(a, discs.IDOf(a), crate.ID()).Sub(vec{10, 0}).Len()) }
			ship.Despawn()
			bed.Run(3)
			if worst > 0.01 || discs.In(a.World, ship.ID()) != nil {
				t.Errorf("at %g m/s on %s, the crate was drawn %g m from its place", speed, link, worst)
			}
		}
	}
}

func TestAJointsFarEndIsKnownHoweverFar(t *testing.T) {
	const length = 450 // m; sight is 300
	for _, kind := range []physics.Kind{physics.Static, physics.Dynamic} {
		for _, postHoldsIt := range []bool{false, true} {
			g := discs.New(t)
			var post *sim.Entity
			g.Fill(func(w *sim.World) { post = g.Spawn(w, discs.Thing{Kind: kind, Radius: 0.5, Mass: 500}, sim.Place{}) })
			g.OnJoin(func(p *sim.Player) error {
				pawn := g.Spawn(p.World(), discs.Pawn(), discs.At(vec{length, 0}, vec{0, 12}))
				holder, other := pawn, post
				if postHoldsIt {
					holder, other = post, pawn
				}
				g.Check(holder.Join(physics.JointDef{Key: 1, Kind: physics.Rope, A: physics.Key(other.ID()), Length: length}))
				return p.Control(pawn)
			})
			bed := g.Start()
			a := bed.Play("a", far)
			bed.Run(4)
			if wrong := a.Gauges().Mispredictions; wrong != 0 || !a.Pawn().Simulated {
				t.Errorf("with a post of kind %d that holds the joint (%v), %v", kind, postHoldsIt, a.Stats().Mispredictions)
			}
		}
	}
}

func TestAPassengerOfAShipWeldedToOneUnderThrustIsNotCorrected(t *testing.T) {
	g := discs.New(t)
	var tug, barge *sim.Entity
	g.Fill(func(w *sim.World) {
		tug = g.Spawn(w, discs.Thing{Radius: 1, Mass: 900, Room: 50}, sim.Place{})
		barge = g.Spawn(w, discs.Thing{Radius: 1, Mass: 900, Room: 50}, discs.At(vec{200, 0}, still))
		g.Check(barge.Join(physics.JointDef{Key: 1, Kind: physics.Weld, A: physics.Key(tug.ID()), AnchorA: vec{100, 0}, AnchorB: vec{-100, 0}}))
	})
	g.Starts["pilot"] = func() sim.Place { return sim.Place{In: tug.Frame()} }
	g.Starts["passenger"] = func() sim.Place { return sim.Place{In: barge.Frame()} }
	g.Predicted(systems.Tick, "thrust", "drives a ship by its driver's keys", func(w *sim.World) {
		for e := range g.Things.Each(w) {
			if driver := w.Entity(e.Driver()); driver != nil {
				motion := e.Motion()
				motion.Velocity = fmath.AddScaled(motion.Velocity, g.Input.Of(driver).Run, w.Delta())
				e.SetMotion(motion)
			}
		}
	})
	bed := g.Start()
	pilot := bed.Play("pilot", far)
	tug.SetDriver(discs.In(bed.Server.World, discs.IDOf(pilot)))
	passenger := bed.Play("passenger", far)
	discs.Keys(pilot).Run = vec{4, 0}
	bed.Run(3)
	if speed := barge.State().Velocity[0]; passenger.Gauges().Corrections != 0 || speed < 5 {
		t.Errorf("the barge does %g m/s, and its passenger had %v", speed, passenger.Stats().Mispredictions)
	}
}

func TestACreatureThatOnlyTheServerMovesDoesNotRattleAPlayer(t *testing.T) {
	moves := map[string]func(velocity vec) vec{
		"holds a speed": func(vec) vec { return vec{1.5, 0} },
		"pushes":        func(velocity vec) vec { return velocity.Add(vec{0.2, 0}) },
	}
	for name, move := range moves {
		g := discs.New(t)
		g.Running(10)
		var creature *sim.Entity
		g.Fill(func(w *sim.World) {
			creature = g.Spawn(w, discs.Thing{Half: vec{0.5, 2}, Mass: 70}, discs.At(vec{-1.5, 0}, still))
		})
		g.Authority(systems.Tick, "creep", "moves the creature", func(w *sim.World) {
			if slices.Collect(w.Players()) != nil {
				motion := creature.Motion()
				motion.Velocity = move(motion.Velocity)
				creature.SetMotion(motion)
			}
		})
		bed := g.Start()
		a := bed.Play("a", far)
		bed.Run(3)
		if stats, x := a.Stats(), a.OnServer().State().Point()[0]; stats.VisibleErrorMm.Max > 1 || x < 3 {
			t.Errorf("one that %s moved the player %g m, with %+v mm of error", name, x, stats.VisibleErrorMm)
		}
	}
}

func TestInACrowdOnlyTheNearestArePredicted(t *testing.T) {
	const players = 14
	g := discs.New(t)
	for i := range players {
		g.StartAt(fmt.Sprint(i), discs.At(vec{2 * float64(i), 0}, still))
	}
	bed := g.Start()
	for i := range players {
		bed.Join(fmt.Sprint(i), "")
	}
	bed.Run(2)
	for i, other := range bed.Players {
		if predicted := discs.In(bed.Players[0].World, discs.IDOf(other)).Simulated(); predicted != (i <= 8) {
			t.Errorf("the player %d places along is predicted: %v", i, predicted)
		}
	}
}
