package world_test

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/discs"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

type vec = discs.Vec

const far = "rtt=150ms"

var still vec

func TestStructureReachesEarlyAndLateClientsAndSaves(t *testing.T) {
	g := discs.New(t)
	g.StartAt("early", discs.At(vec{60, 0}, still))
	g.StartAt("late", discs.At(vec{60, 5}, still))
	var ship *sim.Entity
	g.Fill(func(w *sim.World) { ship = g.Spawn(w, discs.Thing{Radius: 1, Mass: 900, Room: 20}, sim.Place{}) })
	bed := g.Start()
	early := bed.Play("early", far)
	id, gravity, bounds := ship.ID(), physics.Gravity{Uniform: vec{0, -1}}, frames.PolygonBounds(vec{-9, -9}, vec{9, -9}, vec{0, 12})
	g.Check(errors.Join(ship.Frame().SetGravity(gravity), ship.Frame().SetBounds(bounds), ship.Body().AddShape(physics.NewCircle(vec{3, 0}, 1))))
	late := bed.Play("late", far)
	check := func(side string, w *world.World) {
		e := discs.In(w, id)
		if shapes := e.Body().AppendShapes(nil); len(shapes) != 2 || e.Reach() != 4 || e.Frame().Gravity() != gravity || e.Frame().Bounds() != bounds {
			t.Errorf("%s has %d shapes within %g m, %+v and %+v", side, len(shapes), e.Reach(), e.Frame().Gravity(), e.Frame().Bounds())
		}
	}
	check("the server", bed.Server.World)
	check("the early client", early.World)
	check("the late client", late.World)
	bed.Restart()
	check("the resumed server", bed.Server.World)
}

func TestARebuiltEntityKeepsItsIDItsJointsItsRidersAndItsState(t *testing.T) {
	g := discs.New(t)
	fuel := sim.NewComponent[int](g.Game, "fuel").Predicted()
	ships := sim.NewKind(g.Game, "ship", func(e *sim.Entity, radius *float64) sim.Parts {
		fuel.Set(e, 100)
		body := physics.BodyDef{Mass: 100 * *radius, Shapes: []physics.Shape{physics.NewCircle(still, *radius)}}
		return sim.Parts{Body: &body, Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: *radius}, Deck: true}}
	})
	var ship *sim.Entity
	g.OnStart(func(w *sim.World) (err error) {
		ship, err = ships.Spawn(w, 5, sim.Place{})
		post := g.Spawn(w, discs.Thing{Kind: physics.Static, Radius: 1}, discs.At(vec{30, 0}, still))
		fuel.Set(ship, 7)
		return errors.Join(err, ship.Join(physics.JointDef{Key: 1, Kind: physics.Rope, A: physics.Key(post.ID()), Length: 40}))
	})
	g.Starts["a"] = func() sim.Place { return sim.Place{In: ship.Frame()} }
	g.OnFire(func(e *sim.Entity) {
		aboard := e.World().Owner(e.In())
		g.Check(ships.Rebuild(aboard, *ships.Data(aboard)+3))
	})
	g.Replaying()
	bed := g.Start()
	a := bed.Play("a", far)
	discs.Keys(a).Fire = true
	for _, seconds := range []float64{0.04, 0.1, 1} { // predicted, replayed, and confirmed
		bed.Run(seconds)
		e := discs.In(a.World, ship.ID())
		kept := *fuel.Get(e) == 7 && len(e.Joints()) == 1 && a.Pawn().In() == e.Frame()
		if !kept || e.Revision() != 1 || e.Frame().Bounds().Radius != 8 || e.Body().MassData().Mass != 800 {
			t.Errorf("%g s on, the ship is of revision %d and %g m, with %d fuel", seconds, e.Revision(), e.Frame().Bounds().Radius, *fuel.Get(e))
		}
	}
}

func TestWhatARecordCannotHoldIsRefusedByName(t *testing.T) {
	g := discs.New(t)
	type paint struct{ Hue, Shade int }
	paints := sim.NewComponent[paint](g.Game, "paint").Once()
	var crate *sim.Entity
	g.Fill(func(w *sim.World) {
		crate = g.Spawn(w, discs.Pawn(), sim.Place{})
		paints.Set(crate, paint{1, 2})
	})
	g.Authority(systems.Tick, "meddle", "does what cannot be sent", func(*sim.World) {
		paints.Get(crate).Shade = 9
		crate.Body().Despawn()
		if crate.Body().SetKind(physics.Static) == nil {
			t.Error("SetKind gave no error")
		}
	})
	bed := g.Start()
	bed.Run(0.1)
	var said []string
	for _, mistake := range bed.Server.World.Mistakes {
		said = append(said, mistake.Error())
	}
	for _, want := range []string{"paint.Shade of thing 1, from 2 to 9", "Body.Despawn of thing 1", "Body.SetKind of thing 1"} {
		named := func(text string) bool { return strings.Contains(text, want) && strings.Contains(text, "discs:meddle") }
		if !slices.ContainsFunc(said, named) {
			t.Errorf("%q is not among %q", want, said)
		}
	}
	if len(said) != 3 || *paints.Get(crate) != (paint{1, 2}) || crate.In() == nil || crate.Body().Kind() != physics.Dynamic {
		t.Errorf("after %q the crate has %v", said, *paints.Get(crate))
	}
}

func TestAnEntryIntoASensorCountsOnceThroughReplaysAndRestarts(t *testing.T) {
	g := discs.New(t)
	g.Running(100)
	g.Replaying()
	entries := sim.NewComponent[int](g.Game, "entries").Predicted()
	g.Fill(func(w *sim.World) {
		g.Spawn(w, discs.Thing{Kind: physics.Static, Half: vec{20, 5}, Sensor: true}, discs.At(vec{22, 0}, still))
	})
	g.Predicted(systems.PostTick, "count", "counts entries", func(w *sim.World) {
		for _, contact := range w.Root().AppendContacts(nil) {
			if e := w.Of(contact.B); contact.Sensor && contact.Began {
				entries.Set(e, 1+*cmp.Or(entries.Get(e), new(0)))
			}
		}
	})
	bed := g.Start()
	a := bed.Play("a", far)
	pawn, most := discs.IDOf(a), 0
	a.OnFrame = func() { most = max(most, *cmp.Or(entries.Get(discs.In(a.World, pawn)), new(0))) }
	discs.Keys(a).Run = vec{3, 0}
	bed.Run(2)
	bed.Restart()
	bed.Run(1)
	if saved := *entries.Get(discs.In(bed.Server.World, pawn)); most != 1 || saved != 1 {
		t.Errorf("the player saw up to %d entries, and the resumed server has %d", most, saved)
	}
}

func TestAResumedWorldGoesOnWithTheSameBits(t *testing.T) {
	const links = 4
	run := func(restart bool) (states []frames.State, joints int, rung []uint64) {
		g := discs.New(t)
		bell := sim.NewTimer(g.Game, "bell", func(w *sim.World, _ struct{}) { rung = append(rung, w.Tick()) })
		g.Fill(func(w *sim.World) {
			g.Check(w.Root().SetGravity(physics.Gravity{Uniform: vec{0, -10}}))
			bell.Start(w, 3*time.Second, struct{}{})
			g.Spawn(w, discs.Thing{Kind: physics.Static, Half: vec{50, 1}}, discs.At(vec{0, -1}, still))
			for i := range 25 {
				g.Spawn(w, discs.Thing{Half: vec{0.4, 0.4}, Mass: 10}, discs.At(vec{0.13 * float64(i%5), 0.5 + float64(i)}, still))
			}
			above := g.Spawn(w, discs.Thing{Kind: physics.Static, Radius: 0.1}, discs.At(vec{80, 0}, still))
			for i := range links {
				link := g.Spawn(w, discs.Thing{Radius: 0.3, Mass: 1 + 30*float64(i/3)}, discs.At(vec{80, -1 - float64(i)}, still))
				g.Check(link.Join(physics.JointDef{Key: 1, Kind: physics.Hinge, A: physics.Key(above.ID()), AnchorA: vec{0, -0.5}, AnchorB: vec{0, 0.5}}))
				above = link
			}
		})
		bed := g.Start()
		bed.Until("the chain hangs", 9, func() bool { return bed.Server.Ticks() == 100 })
		for e := range g.Things.Each(discs.Face(bed.Server.World)) {
			for _, def := range e.Joints() {
				def.BreakForce = 1.3 * 10 * 34
				g.Check(e.Join(def))
			}
		}
		bed.Until("the pile is falling", 9, func() bool { return bed.Server.Ticks() == 110 })
		if restart {
			bed.Restart()
		}
		bed.Until("the pile has fallen", 9, func() bool { return bed.Server.Ticks() == 260 })
		for e := range bed.Server.World.All() {
			states = append(states, e.State())
			joints += len(e.Joints)
		}
		return states, joints, rung
	}
	whole, _, _ := run(false)
	resumed, joints, rung := run(true)
	if !slices.Equal(whole, resumed) || joints != links || !slices.Equal(rung, []uint64{180}) {
		t.Errorf("the same bits: %v; %d joints hold; the timer fired in ticks %v", slices.Equal(whole, resumed), joints, rung)
	}
}

func TestACopiedShipIsSetDownInAnotherWorldWithAllAboard(t *testing.T) {
	g := discs.New(t)
	cargo := sim.NewComponent[map[string]int](g.Game, "cargo")
	from, to := g.Start(), g.Start()
	w := discs.Face(from.Server.World)
	ship := g.Spawn(w, discs.Thing{Radius: 1, Mass: 900, Room: 20}, discs.At(vec{5, 6}, vec{1, 0}))
	crate := g.Spawn(w, discs.Pawn(), sim.Place{In: ship.Frame(), State: discs.At(vec{3, 0}, vec{0, 0.5}).State})
	cargo.Set(crate, map[string]int{"ore": 3})
	from.Run(0.5)
	before := discs.Where(crate)
	source := from.Server.World
	lifted := source.Saves.CopyOf([]*world.Entity{source.Entity(world.ID(ship.ID())), source.Entity(world.ID(crate.ID()))})
	_, err := to.Server.World.Saves.SetDown(lifted)
	g.Check(err)
	there := discs.In(to.Server.World, crate.ID())
	if discs.Where(there) != before || (*cargo.Get(there))["ore"] != 3 || there.In().Parent() == nil {
		t.Errorf("the crate went from %v to %v", before, discs.Where(there))
	}
	if _, err := to.Server.World.Saves.SetDown(lifted); err == nil || to.Server.World.Len() != 2 {
		t.Errorf("a second copy gave %v, and left %d entities", err, to.Server.World.Len())
	}
}

func TestACastMeetsTheShapeThatWasSeen(t *testing.T) {
	g := discs.New(t)
	g.Compensate(time.Second)
	low := sim.NewComponent[bool](g.Game, "low").Interpolated()
	var target *sim.Entity
	g.Fill(func(w *sim.World) {
		target = g.Spawn(w, discs.Thing{Half: vec{0.3, 1}, Mass: 70}, discs.At(vec{40, 0}, still))
		low.Set(target, false)
	})
	g.Authority(systems.Tick, "duck", "ducks every other half second", func(w *sim.World) {
		ducks, top := w.Tick()/30%2 == 1, 1.0
		if ducks {
			top = 0
		}
		low.Set(target, ducks)
		g.Check(target.Body().SetShape(0, physics.NewBox(vec{-0.3, -1}, vec{0.3, top})))
	})
	shots, wrong := 0, 0
	g.OnFire(func(e *sim.Entity) {
		_, hit := e.CastAsSeen(frames.Local{1, 0.7}, frames.Local{80, 0.7}, physics.All)
		if e.World().Server() {
			shots++
		}
		if standing := g.Input.Of(e).Aim[1] == 1; hit != standing {
			wrong++
		}
	})
	bed := g.Start()
	a := bed.Play("a", far)
	a.OnFrame = func() {
		ducked, _ := low.Drawn(discs.In(a.World, target.ID()))
		// Not within a snapshot of a change, whose tick a client cannot know.
		phase := math.Mod(a.Plan().Remote, 30)
		*discs.Keys(a) = discs.Controls{Aim: vec{0, 1}, Fire: phase > 4 && phase < 26}
		if ducked {
			discs.Keys(a).Aim[1] = 0
		}
	}
	bed.Run(4)
	if shots < 100 || wrong != 0 {
		t.Errorf("%d casts of %d shots, on either side, met another shape than was seen", wrong, shots)
	}
}

func TestACastMeetsAScriptedBodyWhereItWasDrawn(t *testing.T) {
	g := discs.New(t)
	g.Compensate(time.Second)
	runners := sim.NewKind(g.Game, "runner", func(*sim.Entity, *struct{}) sim.Parts {
		body := physics.BodyDef{Kind: physics.Kinematic, Shapes: []physics.Shape{physics.NewCircle(still, 0.3)}}
		return sim.Parts{Body: &body, Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: 0.1}}, Script: discs.At(vec{-60, 40}, vec{12, 0}).After}
	})
	var runner *sim.Entity
	g.OnStart(func(w *sim.World) (err error) {
		runner, err = runners.Spawn(w, struct{}{}, sim.Place{})
		return err
	})
	shots, worst := 0, 0.0
	g.OnFire(func(e *sim.Entity) {
		x := g.Input.Of(e).Aim[0]
		hit, _ := e.CastAsSeen(frames.Local{x - 100, 40}, frames.Local{x + 100, 40}, physics.All)
		worst = max(worst, math.Abs(hit.Point[0]+0.3-x))
		shots++
	})
	bed := g.Start()
	a := bed.Play("a", far)
	a.OnFrame = func() { *discs.Keys(a) = discs.Controls{Aim: discs.Drawn(discs.In(a.World, runner.ID())), Fire: true} }
	bed.Run(2)
	if shots < 100 || worst > 0.005 {
		t.Errorf("in %d casts the runner was up to %g m from where it was drawn", shots, worst)
	}
}

func TestTheInspectorIsShownTheEnginesSectionsAndTheGames(t *testing.T) {
	g := discs.New(t)
	fuel := sim.NewComponent[int](g.Game, "fuel").Interpolated()
	g.StartAt("watcher", discs.At(vec{60, 0}, still))
	gravity := physics.Gravity{Uniform: vec{0, -1}}
	var ship *sim.Entity
	g.Fill(func(w *sim.World) {
		ship = g.Spawn(w, discs.Thing{Radius: 1, Mass: 900, Room: 20}, sim.Place{})
		fuel.Set(ship, 7)
		g.Check(ship.Frame().SetGravity(gravity))
	})
	watcher := g.Start().Play("watcher", far)
	shown := map[string]reflect.Value{}
	for section, value := range watcher.World.Entity(world.ID(ship.ID())).Inspect() {
		shown[section.Name] = value.Elem()
	}
	if names := slices.Sorted(maps.Keys(shown)); !slices.Equal(names, []string{"fuel", "gravity", "kind"}) {
		t.Fatalf("it is shown %v", names)
	}
	if shown["fuel"].Int() != 7 || shown["gravity"].Interface() != gravity || shown["kind"].Interface().(discs.Thing).Mass != 900 {
		t.Errorf("it is shown %v", shown)
	}
}
