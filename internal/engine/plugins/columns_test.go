package plugins_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

func valueOf[T any](w *world.World, component string) (value T) {
	c := w.FindAdded(component)
	if c == nil {
		c = w.Game.Components[w.Game.Find(world.SortComponent, component).Index]
	}
	pointer := c.Value(w.Entity(chestID))
	if pointer.IsValid() {
		value = pointer.Elem().Convert(reflect.TypeFor[T]()).Interface().(T)
	}
	return value
}

func TestAPluginOpensStringsSlicesAndMaps(t *testing.T) {
	type part struct {
		Marks map[string]int16
		Items []item
	}
	h := newHost(t, nil)
	link(t, h.Plugins, func(c *plugin.Context) {
		parts := must(plugin.Open[part](c, "yard:chest"))
		wealth := must(plugin.Read[float64](c, "yard:wealth"))
		for chunk := range plugin.Join(parts.View, wealth) {
			p := chunk.A[0]
			p.Items = append(p.Items, item{fmt.Sprint(chunk.B), 1})
			p.Marks["y"] = -2
			parts.Set(chunk.IDs[0], p)
		}
	})
	want := chest{250, "oak", []item{{"rope", 2}, {"[2.5]", 1}}, map[string]int16{"x": 1, "y": -2}}
	if got := valueOf[chest](h.World, "chest"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestReadTakesADeclaredComponentByItsLayout(t *testing.T) {
	type declared struct {
		On    bool
		Count int
		Grid  [2]struct{ Level uint }
	}
	type renamed struct {
		A bool
		B int
		C [2]struct{ D uint }
	}
	h := newHost(t, nil)
	stamp(h, declared{true, -3, [2]struct{ Level uint }{{4}, {5}}})
	check(t, linked.Link(h.Plugins.Host, plugin.Plugin{Name: "Other", Enable: func(c *plugin.Context) error {
		got, _ := must(plugin.Read[renamed](c, "Kit:stamp")).Get(theChest(c))
		if got != (renamed{true, -3, [2]struct{ D uint }{{4}, {5}}}) {
			t.Errorf("got %v", got)
		}
		return nil
	}}))
}

func TestOpenNamesWhatDoesNotFit(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	link(t, newHost(t, nil).Plugins, func(c *plugin.Context) {
		for says, err := range map[string]error{
			"it has Coins, Label, Items, Marks": errorOf(plugin.Open[struct{ Title string }](c, "yard:chest")),
			"is of type uint8, not int64":       errorOf(plugin.Open[struct{ Items []struct{ Count int } }](c, "yard:chest")),
			"is of type bytes, not uint8":       errorOf(plugin.Open[struct{ Label uint8 }](c, "yard:chest")),
			"use Open":                          errorOf(plugin.Read[int32](c, "yard:chest")),
			"laid out as float64, not float32":  errorOf(plugin.Read[float32](c, "yard:wealth")),
			`no global "yard:plugin"`:           errorOf(plugin.OpenGlobal[struct{}](c, "yard:plugin")),
			"use a slice for more":              errorOf(plugin.Declare[[5000]uint8](c, "large", plugin.Private)),
		} {
			if err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("got %v, want %q", err, says)
			}
		}
	})
}

func TestRefusedWritesAreMistakes(t *testing.T) {
	type names struct{ Items []struct{ Name string } }
	for want, write := range map[string]func(c *plugin.Context){
		"yard:chest: the write would lose the field \"Items[].Count\"": func(c *plugin.Context) {
			must(plugin.Open[names](c, "yard:chest")).Set(theChest(c), names{})
		},
		"seal of box 1, from 7 to 8: it is sent once": func(c *plugin.Context) {
			must(plugin.Open[uint8](c, "yard:seal")).Set(theChest(c), 8)
		},
		"yard:wealth: it only shows yard:chest": func(c *plugin.Context) {
			must(plugin.Open[float64](c, "yard:wealth")).Set(theChest(c), 8)
		},
		"Kit:list: [0] is NaN": func(c *plugin.Context) {
			must(plugin.Declare[[]float64](c, "list", plugin.Private)).Set(theChest(c), []float64{math.NaN()})
		},
		"Kit:text: a value takes at most 64 KiB": func(c *plugin.Context) {
			must(plugin.Declare[string](c, "text", plugin.Private)).Set(theChest(c), strings.Repeat("x", 1<<16))
		},
		"Push: there is no entity": func(c *plugin.Context) { c.Push(99, [2]float64{}) },
	} {
		h := newHost(t, nil)
		h.run(1)
		link(t, h.Plugins, func(c *plugin.Context) { eachTick(c, "try", false, func(systems.Step) { write(c) }) })
		h.run(1)
		want = "the rule Kit:try is refused: " + want
		if got := h.World.Mistakes; len(got) != 1 || !strings.HasPrefix(got[0].Error(), want) {
			t.Errorf("got %v, want %s", got, want)
		}
		if len(valueOf[chest](h.World, "chest").Items) != 1 || valueOf[uint8](h.World, "seal") != 7 {
			t.Errorf("%s: the write was made", want)
		}
	}
}

func TestAComponentComesAndGoesWhenThePhaseEnds(t *testing.T) {
	h := newHost(t, nil)
	var seen []bool
	link(t, h.Plugins, func(c *plugin.Context) {
		marks := must(plugin.Declare[struct{}](c, "mark", plugin.Private))
		eachTick(c, "mark", false, func(step systems.Step) {
			for _, set := range map[uint64][]bool{1: {true}, 2: {false, true}, 3: {false}, 4: {true, false}}[step.Tick] {
				if set {
					marks.Set(theChest(c), struct{}{})
				} else {
					marks.Remove(theChest(c))
				}
			}
			_, has := marks.Get(theChest(c))
			seen = append(seen, has)
		})
	})
	h.run(5)
	if want := []bool{false, true, true, false, false}; !slices.Equal(seen, want) {
		t.Errorf("got %v, want %v", seen, want)
	}
}

func TestAGlobalIsWrittenOnTheServerAndReadOnBothSides(t *testing.T) {
	type points struct{ Points map[string]int32 }
	b := testbed.New(t, newGame(), "")
	p := b.Play("Ann", "rtt=50ms")
	link(t, b.Server.Plugins, func(c *plugin.Context) {
		must(plugin.OpenGlobal[points](c, "yard:score")).Set(points{map[string]int32{"Ann": 3}})
	})
	b.Run(0.2)
	link(t, p.Plugins, func(c *plugin.Context) {
		scores := must(plugin.OpenGlobal[score](c, "yard:score"))
		scores.Set(score{Leader: "me"})
		if got := scores.Get(); !reflect.DeepEqual(got, score{"nobody", map[string]int32{"Ann": 3}}) {
			t.Errorf("the client has %v", got)
		}
	})
	if got := p.World.Mistakes; len(got) != 1 || got[0].What != "yard:score" {
		t.Errorf("the mistakes are %v", got)
	}
}

func TestAWriteToAHeldEntityIsPredictedAndRewound(t *testing.T) {
	type coins struct{ Coins int32 }
	for _, serverAgrees := range []bool{true, false} {
		b := testbed.New(t, newGame(), "")
		p := b.Play("Ann", "rtt=200ms")
		var at uint64
		kit := func(c *plugin.Context) {
			knocks := must(plugin.Declare[uint8](c, "knocks", plugin.Predicted))
			purses := must(plugin.Open[coins](c, "yard:chest"))
			eachTick(c, "knock", true, func(step systems.Step) {
				if step.Tick == at && (serverAgrees || c.Side() == plugin.Client) {
					knocks.Set(theChest(c), 1)
					purses.Set(theChest(c), coins{249})
				}
			})
		}
		link(t, b.Server.Plugins, kit)
		link(t, p.Plugins, kit)
		state := func(w *world.World) string {
			return fmt.Sprint(valueOf[uint8](w, "Kit:knocks"), valueOf[chest](w, "chest").Coins)
		}
		at = p.Tick() + 10
		b.Until("the client runs the tick", 1, func() bool { return p.Tick() >= at })
		if state(p.World) != "1 249" || state(b.Server.World) != "0 250" || p.World.Entity(chestID).Simulated {
			t.Fatalf("the client has %s and the server %s", state(p.World), state(b.Server.World))
		}
		flickered := false
		p.OnFrame = func() { flickered = flickered || state(p.World) != "1 249" }
		b.Run(1.5)
		if state(p.World) != state(b.Server.World) || flickered == serverAgrees || p.World.Entity(chestID).Replica.Written {
			t.Errorf("the client ends with %s and the server with %s; it went back: %v", state(p.World), state(b.Server.World), flickered)
		}
	}
}

func TestAClientsWriteToWhatIsReplicatedIsNamed(t *testing.T) {
	type life struct{ Health int16 }
	b := testbed.New(t, newGame(), "")
	link(t, b.Server.Plugins, func(c *plugin.Context) {
		must(plugin.Declare[life](c, "life", plugin.Replicated)).Set(theChest(c), life{100})
	})
	p := b.Play("Ann", "")
	link(t, p.Plugins, func(c *plugin.Context) {
		lives := must(plugin.Declare[life](c, "life", plugin.Replicated))
		eachTick(c, "hurt", true, func(systems.Step) { lives.Set(theChest(c), life{75}) })
	})
	b.Run(0.2)
	const want = "the rule Kit:hurt is refused: Kit:life.Health of box 1, from 100 to 75: a predicted rule cannot"
	if got := p.World.Mistakes; len(got) != 1 || !strings.HasPrefix(got[0].Error(), want) || valueOf[life](p.World, "Kit:life").Health != 100 {
		t.Errorf("the mistakes are %v", got)
	}
}

func TestALargeComponentTravelsAsItsEdits(t *testing.T) {
	const cells, edits = 2000, 20
	bytesFor := func(edits int) int {
		b := testbed.New(t, newGame(), "")
		random := rand.New(rand.NewPCG(1, 2))
		grid := make([]uint32, cells)
		for i := range grid {
			grid[i] = random.Uint32()
		}
		var left int
		link(t, b.Server.Plugins, func(c *plugin.Context) {
			grids := must(plugin.Declare[[]uint32](c, "grid", plugin.Replicated))
			grids.Set(theChest(c), grid)
			eachTick(c, "edit", false, func(step systems.Step) {
				if left > 0 && step.Tick%6 == 0 {
					left--
					grid[random.IntN(cells)]++
					grids.Set(theChest(c), grid)
				}
			})
		})
		p := b.Play("Ann", "rtt=100ms,loss=5%")
		link(t, p.Plugins, func(c *plugin.Context) { must(plugin.Declare[[]uint32](c, "grid", plugin.Replicated)) })
		const window = 5 // seconds, over which the stats count
		left = edits
		b.Run(window)
		if !slices.Equal(valueOf[[]uint32](p.World, "Kit:grid"), grid) {
			t.Error("the client's grid is not the server's")
		}
		return int(p.Stats().BytesInPerS * window)
	}
	each := (bytesFor(edits) - bytesFor(0)) / edits
	t.Logf("an edit to %d bytes costs %d", 4*cells, each)
	if each > 200 {
		t.Errorf("an edit costs %d bytes", each)
	}
}

func TestAPredictedSystemThatCountsInAVariableIsNamed(t *testing.T) {
	type charge struct{ Level int32 }
	for _, sound := range []bool{true, false} {
		b := testbed.New(t, newGame(), "")
		p := b.Play("Ann", "rtt=100ms")
		kit := func(c *plugin.Context) {
			charges := must(plugin.Declare[charge](c, "charge", plugin.Predicted))
			poses := must(plugin.Read[plugin.Motion](c, "orrery:pose"))
			var runs int32
			eachTick(c, "charge", true, func(systems.Step) {
				runs++
				for pawn := range poses.Each() {
					was, _ := charges.Get(pawn)
					if sound {
						charges.Set(pawn, charge{was.Level + 1})
					} else {
						charges.Set(pawn, charge{runs})
					}
				}
			})
		}
		link(t, b.Server.Plugins, kit)
		link(t, p.Plugins, kit)
		b.Run(2)
		named := slices.ContainsFunc(p.World.Mistakes, func(m world.Mistake) bool {
			return m.Rule == "Kit:charge" && m.What == "Kit:charge" && m.Field == "Level"
		})
		if named == sound || len(p.World.Mistakes) > 1 {
			t.Errorf("sound: %v; the mistakes are %v", sound, p.World.Mistakes)
		}
	}
}

// BenchmarkReadPoses is a linked plugin that sums the poses of 10,000 bodies.
func BenchmarkReadPoses(b *testing.B) {
	const bodies = 10_000
	h := newHost(b, nil)
	for i := range bodies {
		at := plugin.Motion{Position: [2]float64{float64(i % 100), float64(i / 100)}}
		check(b, h.World.Carry(world.Command{Create: &world.Creation{Kind: plugin.Kind{Radius: 0.1, Mass: 1}, At: at}}))
	}
	link(b, h.Plugins, func(c *plugin.Context) {
		poses := must(plugin.Read[plugin.Motion](c, "orrery:pose"))
		for b.Loop() {
			var sum float64
			for chunk := range poses.Chunks() {
				for i := range chunk.A {
					sum += chunk.A[i].Position[1]
				}
			}
			if sum != bodies*49.5 {
				b.Fatalf("the sum is %v", sum)
			}
		}
	})
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*bodies), "ns/entity")
}
