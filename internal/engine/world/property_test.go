package world_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/discs"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

var chaosSeeds = flag.Int("chaos-seeds", 3, "how many random games the record's property test plays")

// chaos is a game whose rules make every kind of change at random: the server's by themselves, and predicted ones for each press.
type chaos struct {
	*discs.Game
	marks *sim.Kind[int]
	count *sim.Component[int]
	chart *sim.Component[[]uint32]
	bag   *sim.Component[map[string]float64]
	diary *sim.Component[string]
	label *sim.Component[string]
	score *sim.Global[int]
	later *sim.Timer[sim.ID]

	seed  uint64
	quiet bool
}

func newChaos(t *testing.T, seed uint64) *chaos {
	g := discs.New(t)
	c := &chaos{
		Game: g, seed: seed,
		marks: sim.NewKind(g.Game, "mark", func(*sim.Entity, *int) sim.Parts { return sim.Parts{} }),
		count: sim.NewComponent[int](g.Game, "count").Predicted(),
		chart: sim.NewComponent[[]uint32](g.Game, "chart").Predicted(),
		bag:   sim.NewComponent[map[string]float64](g.Game, "bag").Interpolated(),
		diary: sim.NewComponent[string](g.Game, "diary"),
		label: sim.NewComponent[string](g.Game, "label").Once(),
		score: sim.NewGlobal[int](g.Game, "score"),
	}
	c.later = sim.NewTimer(g.Game, "later", func(w *sim.World, id sim.ID) {
		if e := w.Entity(id); e != nil && !c.quiet {
			c.count.Set(e, int(w.Tick()))
		}
	})
	g.Running(20)
	g.Fill(c.fill)
	g.OnFire(func(e *sim.Entity) {
		if target := e.World().Entity(g.Input.Of(e).Target); target != nil {
			c.change(e, target, e.Random())
		}
	})
	g.Authority(systems.Tick, "meddle", "changes things unforeseen", c.meddle)
	return c
}

// things is how many entities the world begins with. Their ids run from one.
const things = 12

func (c *chaos) fill(w *sim.World) {
	for i := range things {
		thing := discs.Thing{Kind: []physics.Kind{physics.Dynamic, physics.Dynamic, physics.Static}[i%3], Radius: 0.6, Mass: 50}
		if i%4 == 0 {
			thing.Room = 2
		}
		place := discs.At(fmath.Rotate(vec{3 + 2.5*float64(i), 0}, float64(i)), still)
		c.label.Set(c.Spawn(w, thing, place), fmt.Sprint("thing ", i))
	}
}

// change does one thing that a predicted rule may. By is the player's entity, or nil.
func (c *chaos) change(by, e *sim.Entity, random *rand.Rand) {
	w, size := e.World(), 0.3+random.Float64()
	body, frame := e.Body(), e.Frame()
	switch choice := random.IntN(14); {
	case choice == 0:
		c.count.Set(e, random.IntN(1000))
	case choice == 1:
		c.count.Remove(e)
	case choice == 2 && c.chart.Get(e) == nil:
		c.chart.Set(e, slices.Repeat([]uint32{random.Uint32()}, 400))
	case choice == 2:
		chart := c.chart.Get(e)
		(*chart)[random.IntN(len(*chart))] = random.Uint32()
		*chart = append(*chart, random.Uint32())
	case choice == 3:
		c.Check(body.AddShape(physics.NewCircle(fmath.Rotate(vec{0.5, 0}, 6*size), size/2)))
	case choice == 4 && len(body.Structure().Shapes) > 1:
		c.Check(body.RemoveShape(random.IntN(2)))
	case choice == 5:
		structure := body.Structure()
		structure.Mass = 100 * size
		c.Check(body.SetStructure(structure))
	case choice == 6 && frame != nil:
		c.Check(frame.SetBounds(frames.Bounds{HalfSize: vec{1 + size, 2}}))
	case choice == 7 && frame != nil:
		c.Check(frame.SetGravity(physics.Gravity{Uniform: vec{0, -size / 100}}))
	case choice == 8:
		thing := *c.Things.Data(e)
		thing.Radius = size
		c.Check(c.Things.Rebuild(e, thing))
	case choice == 9 && len(e.Joints()) > 0:
		e.Unjoin(1)
	case choice == 9 && e.ID()%3 == 1 && w.Entity(e.ID()+1) != nil:
		c.Check(e.Join(physics.JointDef{Key: 1, Kind: physics.Rope, A: physics.Key(e.ID() + 1), Length: 100}))
	case choice == 10 && by != nil:
		mark, err := c.marks.SpawnBy(by, random.IntN(9), sim.Place{})
		c.Check(err)
		c.count.Set(mark, 1)
	case choice == 11 && by != nil:
		_, err := c.Things.SpawnBy(by, discs.Thing{Radius: 0.2, Mass: 5, Room: 0.3}, discs.At(discs.Where(by).Add(vec{0, 2}), still))
		c.Check(err)
	case choice == 12:
		e.SetDriver(by)
	case choice == 13:
		body.FeelFictitious(!body.Fictitious())
	}
}

func (c *chaos) meddle(w *sim.World) {
	random := rand.New(rand.NewPCG(c.seed, w.Tick()))
	for e := range c.Things.Each(w) {
		if motion := e.Motion(); e.Player() == nil && e.Body().Kind() == physics.Dynamic { // a drag, so that all comes to rest
			motion.Velocity, motion.Spin = motion.Velocity.Mul(0.95), motion.Spin*0.95
			e.SetMotion(motion)
		}
	}
	e := w.Entity(sim.ID(1 + random.IntN(things)))
	if e == nil || c.quiet {
		return
	}
	switch choice := random.IntN(40); {
	case choice < 12:
		c.change(nil, e, random)
	case choice == 12:
		c.bag.Set(e, map[string]float64{"ore": random.Float64(), fmt.Sprint(w.Tick()): 1})
	case choice == 13:
		c.diary.Set(e, fmt.Sprint("tick ", w.Tick()))
	case choice == 14:
		*c.score.Get(w)++
	case choice == 15:
		c.later.Start(w, time.Duration(random.IntN(3000))*time.Millisecond, e.ID())
	case choice == 16 && e.Frame() == nil:
		c.Check(e.Teleport(w.Root(), discs.At(fmath.Rotate(vec{4 + 20*random.Float64(), 0}, float64(w.Tick())), vec{1, 0}).State))
	case choice == 17 && e.ID()%4 == 0 && random.IntN(4) == 0:
		e.Despawn()
	}
}

// describe returns all that a world has of the sections of a span, and of what those should have led to.
// It walks the declarations, so it covers a section that it has never heard of.
func describe(w *world.World, span world.Span, exact bool) map[string]string {
	facts := map[string]string{}
	for _, global := range w.Game.Globals {
		if !global.ServerOnly || exact {
			facts[global.String()] = fmt.Sprint(w.Globals[global.Index].Elem())
		}
	}
	for e := range w.All() {
		record := e.Record(span)
		facts[e.String()] = fmt.Sprintf("in frame %d, of %x", record.In, record.Data)
		for number, words := range world.Sections(record.Sections) {
			if section := w.Section(number); section != nil {
				facts[e.String()+" "+section.String()] = fmt.Sprint(words)
			}
		}
		if e.Body != nil {
			facts[e.String()+" body"] = fmt.Sprint(e.Body.Structure(), e.Body.Fictitious())
		}
		if e.Frame != nil {
			facts[e.String()+" frame"] = fmt.Sprint(e.Frame.Bounds(), e.Frame.Gravity())
		}
		if exact {
			facts[e.String()+" state"] = fmt.Sprint(e.State())
		}
	}
	return facts
}

func wantSame(t *testing.T, who string, want, got map[string]string) {
	t.Helper()
	all := maps.Clone(want)
	maps.Copy(all, got)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if want[name] != got[name] {
			t.Errorf("%s: %s is\n%.300s\nand on the server\n%.300s", who, name, got[name], want[name])
			return
		}
	}
}

func wantServers(t *testing.T, who string, truth, w *world.World) {
	t.Helper()
	want := describe(truth, world.AtSpawn, false)
	if len(w.Added()) == 0 { // a replay runs no plugin
		maps.DeleteFunc(want, func(name, _ string) bool { return strings.Contains(name, "Chaos:") })
	}
	wantSame(t, who, want, describe(w, world.AtSpawn, false))
	for e := range truth.All() {
		if copied := w.Entity(e.ID); copied != nil && copied.Replica.State.From(e.State().Pose).Len() > 0.02 {
			t.Errorf("%s draws %s at %v, and it is at %v", who, e, copied.Replica.State.Point(), e.State().Point())
		}
	}
}

func TestWhateverRulesChangeIsSentRewoundRecordedAndSaved(t *testing.T) {
	used := map[string]bool{}
	var declared []*world.Section
	for seed := range uint64(*chaosSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := newChaos(t, seed)
			truth := c.play(t, used)
			declared = slices.Clone(c.Inner().Sections)
			for _, added := range truth.Added() {
				declared = append(declared, &added.Section)
			}
		})
	}
	for _, section := range declared {
		if !used[section.String()] {
			t.Errorf("no rule of this test ever gives an entity the %s", section)
		}
	}
}

func (c *chaos) play(t *testing.T, used map[string]bool) (truth *world.World) {
	c.StartAt("other", discs.At(vec{0, -1.5}, still))
	c.StartAt("late", discs.At(vec{0, 60}, still))
	bed, random := c.Start(), rand.New(rand.NewPCG(c.seed, 0))
	path := filepath.Join(t.TempDir(), "game.orec")
	recorder := replay.NewRecorder(replay.Options{Game: c.Inner(), Path: path, Engine: "builtin"})
	early := bed.Join("early", "rtt=200ms,jitter=40ms,loss=15%,reorder=5%")
	recorder.Attach(early.Client)
	c.link(bed.Server.Plugins)
	c.link(early.Plugins)
	c.link(bed.Play("other", "rtt=60ms").Plugins)
	for range 80 {
		for _, p := range bed.Players {
			run := fmath.Rotate(vec{2, 0}, 6*random.Float64())
			*discs.Keys(p) = discs.Controls{Run: run, Target: sim.ID(1 + random.IntN(things)), Fire: true}
			p.ForPlugins.Pressed = []string{"Chaos:poke"}
		}
		bed.Run(0.1)
		for e := range bed.Server.World.All() {
			for number := range world.Sections(e.AppendSections(nil, world.Everything)) {
				used[e.World.Section(number).String()] = true
			}
		}
	}
	c.quiet = true
	for _, p := range bed.Players {
		*discs.Keys(p) = discs.Controls{}
	}
	late := bed.Play("late", far)
	c.link(late.Plugins)
	bed.Run(1.5)
	truth = bed.Server.World
	wantServers(t, "the early client", truth, early.World)
	wantServers(t, "the late client", truth, late.World)
	c.Check(recorder.Close())
	c.checkReplay(t, path, truth)
	for _, p := range slices.Clone(bed.Players) {
		if len(p.World.Mistakes) > 0 {
			t.Errorf("sound rules are accused: %v", p.World.Mistakes)
		}
		p.Leave()
	}
	c.checkResumed(t, bed)
	return truth
}

func (c *chaos) checkReplay(t *testing.T, path string, truth *world.World) {
	recording, err := replay.Open(path)
	c.Check(err)
	defer recording.Close()
	player, err := replay.NewPlayer(recording, replay.PlayOptions{Game: c.Inner(), Start: len(recording.Frames)})
	c.Check(err)
	defer player.Close()
	wantServers(t, "the replay", truth, player.Client.World)
	if _, err := replay.Verify(t.Context(), recording, c.Inner(), nil); err != nil {
		t.Errorf("the recording does not verify: %v", err)
	}
}

// checkResumed saves the world in the midst of more changes, and runs it on both with and without a restart.
func (c *chaos) checkResumed(t *testing.T, bed *testbed.Bed) {
	c.quiet = false
	bed.Run(2)
	scenario, err := c.Inner().Scenario("")
	c.Check(err)
	resumed, err := server.New(server.Options{
		Game: c.Inner(), Scenario: scenario, Settings: settings.Default(), Saved: bed.Server.Save()(), Clock: bed.Clock.Now, Stopwatch: bed.Clock.Now,
	})
	c.Check(err)
	defer resumed.Close("")
	c.link(resumed.Plugins)
	for range 200 {
		bed.Server.Tick()
		resumed.Tick()
	}
	saved := world.Span{Least: world.Private, Most: world.Predicted}
	wantSame(t, "the resumed save", describe(bed.Server.World, saved, true), describe(resumed.World, saved, true))
}
