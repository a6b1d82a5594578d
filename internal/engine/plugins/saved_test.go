package plugins_test

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

type diary struct {
	Lines []string
	Sum   float64
}

// busy keeps state in every way that a plugin can, and each bears on how a ball moves. It traces what it does.
func busy(trace *[]string) plugin.Plugin {
	var count uint64
	enable := func(c *plugin.Context) error {
		diaries := must(plugin.Declare[diary](c, "diary", plugin.Private))
		charges := must(plugin.Declare[float64](c, "charge", plugin.Predicted))
		ages := plugin.Define[uint32](c, "age")
		note := func(what string) {
			for ball, d := range diaries.Each() {
				diaries.Set(ball, diary{append(d.Lines, fmt.Sprint(what, count)), d.Sum + 0.1})
			}
		}
		var echo *plugin.Timer[string]
		echo = must(plugin.NewTimer(c, "echo", func(text string) {
			note(text)
			echo.Start(410*time.Millisecond, text+"o")
		}))
		c.Every(330*time.Millisecond, func() { note("every") })
		var again func()
		again = func() {
			note("after")
			c.After(270*time.Millisecond, again)
		}
		c.After(270*time.Millisecond, again)
		if c.Inherited() == nil {
			c.Despawn(must(c.Create(plugin.Kind{Name: "spare", Radius: 1}, plugin.Motion{}))) // so that handles differ after a restart
			ball := must(c.Create(plugin.Kind{Name: "ball", Radius: 1, Mass: 1}, plugin.Motion{Position: [2]float64{0, 9}}))
			diaries.Set(ball, diary{})
			charges.Set(ball, 1)
			ages.Set(ball, 0)
			echo.Start(time.Second/4, "echo")
		} else {
			count = binary.LittleEndian.Uint64(c.Inherited())
		}
		poses := must(plugin.Read[plugin.Motion](c, "orrery:pose"))
		eachTick(c, "work", true, func(systems.Step) {
			count++
			for ball, charge := range charges.Each() {
				d, _ := diaries.Get(ball)
				pose, _ := poses.Get(ball)
				*ages.Get(ball)++
				charges.Set(ball, charge*0.99+d.Sum/7)
				c.Push(ball, [2]float64{charge / float64(count), 1 / float64(*ages.Get(ball))})
				*trace = append(*trace, fmt.Sprint(count, pose, charge, d))
			}
		})
		return nil
	}
	return plugin.Plugin{Name: "Busy", Enable: enable, Save: func() []byte { return binary.LittleEndian.AppendUint64(nil, count) }}
}

func TestAResumedWorldGoesOnWithTheSameBits(t *testing.T) {
	var want []string
	unbroken := newHost(t, nil)
	check(t, linked.Link(unbroken.Plugins.Host, busy(&want)))
	unbroken.run(150)
	if last := want[len(want)-1]; !strings.Contains(last, "every") || !strings.Contains(last, "after") || !strings.Contains(last, "echooo") {
		t.Fatalf("a timer never ran: %s", last)
	}
	for _, every := range []int{1, 25, 75} {
		var got []string
		h := newHost(t, nil)
		for range 150 / every {
			check(t, linked.Link(h.Plugins.Host, busy(&got)))
			h.run(every)
			h = h.restarted()
		}
		if !slices.Equal(got, want) {
			t.Errorf("with a restart every %d ticks:\n got %v\nwant %v", every, got[len(got)-1], want[len(want)-1])
		}
	}
}

func TestNothingIsLostWhileAPluginIsMissing(t *testing.T) {
	var trace []string
	h := newHost(t, nil)
	check(t, linked.Link(h.Plugins.Host, busy(&trace)))
	h.run(40)
	before := h.Save()()

	h = h.restarted()
	h.run(30)
	h.wantLogged("plugin Busy (server) is missing")
	if status := h.Plugins.AppendStatus(nil); len(status) != 1 || status[0].State != pluginhost.Missing {
		t.Errorf("the status is %v", status)
	}
	h = h.restarted()
	if after := h.Save()(); !reflect.DeepEqual(after.Plugins, before.Plugins) {
		t.Errorf("%v has become %v", before.Plugins, after.Plugins)
	}
	check(t, linked.Link(h.Plugins.Host, busy(&trace)))
	h.run(1)
	if last := trace[len(trace)-1]; !strings.HasPrefix(last, "41 ") || !strings.Contains(last, "[echo14 after16 every19") {
		t.Errorf("the plugin goes on from %s", last)
	}
}

func TestUnloadingAMissingPluginForgetsIt(t *testing.T) {
	h := newHost(t, nil)
	check(t, linked.Link(h.Plugins.Host, busy(new([]string))))
	h.run(5)
	h = h.restarted()
	if !h.Plugins.Unload("Busy") || h.Plugins.Unload("Other") {
		t.Fatal("Unload does not tell a missing plugin from an unknown one")
	}
	h.run(1)
	saved := h.Save()()
	if len(saved.Plugins)+len(saved.World.Additions) != 0 || len(saved.World.Records) != 1 || len(h.Plugins.AppendStatus(nil)) != 0 {
		t.Errorf("the save still holds %v, %v and %d entities", saved.Plugins, saved.World.Additions, len(saved.World.Records))
	}
}

// stamp gives the chest a component named Kit:stamp.
func stamp[T any](h host, value T) {
	link(h.t, h.Plugins, func(c *plugin.Context) {
		must(plugin.Declare[T](c, "stamp", plugin.Replicated)).Set(theChest(c), value)
	})
	h.run(1)
}

func readStamp[T any](h host) (value T, err error) {
	err = linked.Link(h.Plugins.Host, plugin.Plugin{Name: "Kit", Enable: func(c *plugin.Context) error {
		stamps, err := plugin.Declare[T](c, "stamp", plugin.Replicated)
		if err == nil {
			value, _ = stamps.Get(theChest(c))
		}
		return err
	}})
	return value, err
}

func TestAChangedTypeTakesTheValuesByName(t *testing.T) {
	type first struct{ Kept, Dropped int32 }
	type tooSmall struct{ Kept int8 }
	type second struct {
		New  string
		Kept float64
	}
	for _, restart := range []bool{false, true} {
		h := newHost(t, nil)
		stamp(h, first{300, 2})
		if restart {
			h = h.restarted()
		}
		if _, err := readStamp[tooSmall](h); err == nil || !strings.Contains(err.Error(), "Kept holds 300") {
			t.Errorf("a value that does not fit gives %v", err)
		}
		if got, err := readStamp[second](h); err != nil || got != (second{Kept: 300}) || len(h.World.Added()) != 1 {
			t.Errorf("got %v and %v, in %d components", got, err, len(h.World.Added()))
		}
		h.wantLogged(`the field Dropped of the component \"Kit:stamp\"`)
	}
}

func TestACrashKeepsDeclaredComponents(t *testing.T) {
	h := newHost(t, nil)
	stamp(h, "mine")
	link(t, h.Plugins, func(c *plugin.Context) {
		must(plugin.Declare[string](c, "stamp", plugin.Replicated))
		eachTick(c, "crash", false, func(systems.Step) { panic("boom") })
	})
	h.run(2)
	h.wantLogged("unloaded: panic: boom")
	if got, err := readStamp[string](h.restarted()); err != nil || got != "mine" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestLiftedRecordsKeepPluginsComponents(t *testing.T) {
	from := newHost(t, nil)
	stamp(from, item{"gem", 3})
	lifted := from.World.Saves.CopyOf([]*world.Entity{from.World.Entity(chestID)})
	for _, loadedFirst := range []bool{false, true} {
		to := newHost(t, nil)
		to.World.Clear()
		type wider struct {
			Count int64
			Name  string
		}
		if loadedFirst {
			must(readStamp[wider](to))
		}
		must(to.World.Saves.SetDown(lifted))
		if got, err := readStamp[wider](to); err != nil || got != (wider{3, "gem"}) {
			t.Errorf("got %v and %v", got, err)
		}
	}
}

func TestLiftedRecordsKeepDefinedComponents(t *testing.T) {
	level := func(h host, set bool) (seen *float64) {
		seen = new(float64)
		link(t, h.Plugins, func(c *plugin.Context) {
			levels := plugin.Define[float64](c, "level")
			if set {
				levels.Set(theChest(c), 0.25)
			}
			eachTick(c, "look", false, func(systems.Step) {
				if value := levels.Get(theChest(c)); value != nil {
					*seen = *value
				}
			})
		})
		return seen
	}
	for _, missing := range []string{"never", "at the lifting", "at the setting down"} {
		h := newHost(t, nil)
		level(h, true)
		h.run(1)
		if missing == "at the lifting" {
			h = h.restarted()
		}
		box := h.World.Entity(chestID)
		lifted := h.World.Saves.CopyOf([]*world.Entity{box})
		h.World.Side.Despawn(box)
		h.run(1)
		h = h.restarted()
		seen := level(h, false)
		h.run(1)
		if missing == "at the setting down" {
			h = h.restarted()
		}
		must(h.World.Saves.SetDown(lifted))
		if missing == "at the setting down" {
			h = h.restarted()
			seen = level(h, false)
		}
		h.run(1)
		if *seen != 0.25 {
			t.Errorf("with the plugin missing %s, the level is %v", missing, *seen)
		}
	}
}

func TestAnAbsentPlayerComesBackWithPluginsComponents(t *testing.T) {
	var seen []item
	packs := true
	kit := func(c *plugin.Context) {
		bags := must(plugin.Declare[[]item](c, "bag", plugin.Replicated))
		eachTick(c, "pack", false, func(systems.Step) {
			for _, p := range c.Players() {
				bag, has := bags.Get(p.Pawn)
				if !has && packs {
					bags.Set(p.Pawn, []item{{"gem", 3}})
				}
				seen = bag
			}
		})
	}
	b := testbed.New(t, newGame(), "")
	link(t, b.Server.Plugins, kit)
	pawn := b.Play("Ann", "").OnServer().ID
	b.RestartAs(newGame()) // without the plugin
	b.Until("her entity is lifted out", 120, func() bool { return b.Server.World.Entity(pawn) == nil })
	b.RestartAs(newGame())
	link(t, b.Server.Plugins, kit)
	seen, packs = nil, false
	b.Play("Ann", "")
	if !slices.Equal(seen, []item{{"gem", 3}}) {
		t.Errorf("her bag holds %v", seen)
	}
}

func TestATimerThatIsNotStartedAgainIsNamed(t *testing.T) {
	h := newHost(t, nil)
	link(t, h.Plugins, func(c *plugin.Context) { c.After(time.Hour, func() {}) })
	h = h.restarted()
	link(t, h.Plugins, func(*plugin.Context) {})
	h.wantLogged("did not start 1 of the saved world's timers again, the first of 1h0m0s")
}

func TestASectionsHeadingHoldsAnAddedNumber(t *testing.T) {
	h := newHost(t, nil)
	stamp(h, uint8(9))
	number := h.World.Added()[0].Number
	found := map[int][]uint64{}
	for number, words := range world.Sections(h.World.Entity(chestID).AppendSections(nil, world.Only(world.Interpolated))) {
		found[number] = words
	}
	if !reflect.DeepEqual(found, map[int][]uint64{number: {9}}) || h.World.Section(number).Name != "Kit:stamp" {
		t.Errorf("the sections are %v, and the component's number is %d", found, number)
	}
}
