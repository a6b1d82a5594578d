// Package probe is the plugin that the tests run, linked in and in the worker. The host chooses one of its
// scripts through the component "test:script", and the script says what it saw through the log.
package probe

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// Script is the name of a script, padded with zero bytes.
type Script [16]byte

type probe struct {
	*plugin.Context
	count int
	hoard [][]byte
}

// New returns the plugin.
func New() plugin.Plugin {
	p := &probe{}
	return plugin.Plugin{
		Name: "Probe", Version: "1", Enable: p.enable,
		Disable: func(c *plugin.Context) { c.Logf("disabled at %d", p.count) },
		Save:    func() []byte { return []byte(strconv.Itoa(p.count)) },
	}
}

func (p *probe) enable(c *plugin.Context) error {
	p.Context = c
	p.count, _ = strconv.Atoi(string(c.Inherited()))
	var name string
	for chunk := range read[Script](p, "test:script").Chunks() {
		name = strings.TrimRight(string(chunk.A[0][:]), "\x00")
	}
	if name == "refuse" {
		p.holds()
		return errors.New("not today")
	}
	map[string]func(){
		"places": p.places, "holds": p.holds, "inside": p.inside, "events": p.events, "own": p.own, "reads": p.reads,
		"commands": p.commands, "policy": p.policy, "count": p.counter, "replay": p.replay, "sandbox": p.sandbox,
		"idle": p.idle, "sum": p.sum,
		"panic": func() { p.crash(func() { panic("boom") }) },
		"exit":  func() { p.crash(func() { os.Exit(3) }) },
		"block": func() { p.crash(func() { select {} }) },
		"loop": func() {
			p.crash(func() {
				for {
					p.count++
				}
			})
		},
		"hoard": func() {
			p.crash(func() {
				for {
					p.hoard = append(p.hoard, make([]byte, 32<<20))
				}
			})
		},
		"timers": func() {
			p.crash(func() {
				for range 20_000 {
					p.After(time.Hour, func() {})
				}
			})
		},
		"chain": func() {
			plugin.Subscribe(c, func(systems.FrameCreated) { _, _ = p.Spawn("ship", plugin.Motion{}) })
			p.crash(func() { _, _ = p.Spawn("ship", plugin.Motion{}) })
		},
	}[name]()
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read[T any](p *probe, name string) plugin.View[T] { return must(plugin.Read[T](p.Context, name)) }

func (p *probe) saying(name string) systems.System {
	return systems.System{Name: name, Run: func(systems.Step) { p.Logf("%s", name) }}
}

func (p *probe) add(name string, phase systems.Phase, run func(systems.Step)) plugin.Handle {
	return must(p.Add(systems.System{Name: name, Phase: phase, Run: run}))
}

func (p *probe) places() {
	p.Logf("%v", p.Side())
	p.Logf("%s", p.add("end", systems.Tick, func(s systems.Step) { p.Logf("end %v", s) }).Name())
	p.Logf("%s", must(p.Insert(systems.Before("n:pre"), p.saying("Probe:before"))).Name())
	must(p.Insert(systems.After("n:a"), p.saying("after")))
	for place, name := range map[systems.Place]string{systems.Before("a"): "x", systems.InsteadOf(""): "x", {}: "end"} {
		if _, err := p.Insert(place, p.saying(name)); err == nil {
			p.Logf("accepted %s at %v", name, place)
		}
	}
}

func (p *probe) holds() {
	must(p.Insert(systems.InsteadOf("n:a"), p.saying("instead")))
	if !p.SetEnabled("n:b", false) || p.SetEnabled("n:nope", false) {
		p.Logf("wrong about what exists")
	}
}

func (p *probe) inside() {
	replacement := must(p.Insert(systems.InsteadOf("n:a"), p.saying("instead")))
	var self plugin.Handle
	self = p.add("once", systems.NetworkReceive, func(systems.Step) {
		p.Logf("%s", must(p.Add(p.saying("late"))).Name())
		p.SetEnabled("n:b", false)
		replacement.Dispose()
		self.Dispose()
	})
}

func echo[E plugin.Event](p *probe) func() {
	return plugin.Subscribe(p.Context, func(e E) { p.Logf("%T%v", e, e) })
}

func (p *probe) events() {
	echo[systems.FrameCreated](p)
	echo[systems.FrameReleasing](p)
	echo[systems.FrameShifted](p)
	echo[systems.Crossed](p)
	echo[systems.Arrived](p)
	echo[systems.Joined](p)
	echo[systems.Joined](p)()
	p.After(time.Second, func() { p.Logf("after") })
	p.After(time.Second, func() { p.Logf("cancelled") })()
	p.Every(time.Second/2, func() { p.Logf("every") })
}

// own gives the entities that join a component, and counts it up in each tick.
func (p *probe) own() {
	age := plugin.Define[uint32](p.Context, "age")
	var joined []ecs.ID
	plugin.Subscribe(p.Context, func(e systems.Joined) { joined = append(joined, e.Pawn) })
	plugin.Subscribe(p.Context, func(e systems.Arrived) { age.Remove(e.Entity) })
	p.add("set", systems.PreTick, func(systems.Step) {
		for _, pawn := range joined {
			age.Set(pawn, 10*uint32(pawn))
		}
		joined = nil
	})
	p.add("same", systems.PreTick, func(systems.Step) { p.Logf("had %d", age.Len()) })
	p.add("next", systems.Tick, func(systems.Step) {
		for chunk := range age.Chunks() {
			for i, id := range chunk.IDs {
				chunk.A[i]++
				p.Logf("%v is %d", id, *age.Get(id))
			}
		}
	})
}

func (p *probe) reads() {
	flag, position := read[uint8](p, "test:flag"), read[[2]float64](p, "test:position")
	for _, name := range []string{"test:nope", "test:name", "test:position"} {
		_, err := plugin.Read[[2]float32](p.Context, name)
		p.Logf("%v", err)
	}
	p.add("read", systems.Tick, func(step systems.Step) {
		chunks, sum := 0, 0.0
		for chunk := range plugin.Join(flag, position) {
			chunks++
			for range position.Chunks() {
				break
			}
			for i, id := range chunk.IDs {
				if one, ok := position.Get(id); !ok || one != chunk.B[i] {
					p.Logf("%v differs", id)
				}
				sum += chunk.B[i][0] * float64(chunk.A[i])
			}
			if step.Tick > 1 {
				chunk.B[0][0] = -1
			}
		}
		_, ok := position.Get(0)
		p.Logf("%d chunks, sum %v, %t", chunks, sum, ok)
	})
}

func (p *probe) commands() {
	echo[systems.FrameCreated](p)
	p.add("act", systems.Tick, func(systems.Step) {
		id, err := p.Spawn("ship", plugin.Motion{Frame: 2, Position: [2]float64{3, 4}, Spin: 5})
		p.Logf("spawned %v %v", id, err)
		_, err = p.Spawn("ship", plugin.Motion{Angle: math.Inf(1)})
		p.Logf("%v", err)
		p.Push(id, [2]float64{1, 2})
		p.Push(id, [2]float64{math.NaN(), 0})
		p.Push(id, [2]float64{math.NaN(), 0})
		p.SetGravity(2, plugin.Gravity{Surface: 1, Radius: 9})
		p.Draw(plugin.Gizmo{Frame: 2, On: id, To: [2]float64{6, 7}, Radius: 8, Label: "here"})
		p.Despawn(id)
	})
}

func (p *probe) policy() {
	p.SetCrossingPolicy(func(c systems.Crossed) plugin.Verdict { return plugin.Verdict(c.To) })
}

func (p *probe) counter() {
	p.Logf("%s", p.add("count", systems.AsyncIntegration, func(systems.Step) { p.count++ }).Name())
}

func (p *probe) replay() {
	must(p.Insert(systems.InsteadOf("n:a"), systems.System{Name: "push", Run: func(systems.Step) {
		p.Push(0, [2]float64{1, 0})
		p.Draw(plugin.Gizmo{})
		p.Logf("pushed")
	}}))
}

func (p *probe) sandbox() {
	_, readErr := os.ReadDir(".")
	_, rootErr := os.ReadDir("/")
	fmt.Println(readErr != nil, rootErr != nil, len(os.Environ()))
}

func (p *probe) crash(how func()) {
	p.holds()
	p.policy()
	p.Every(time.Hour, func() {})
	p.add("crash", systems.PostTick, func(systems.Step) { how() })
}

func (p *probe) idle() { p.add("idle", systems.Tick, func(systems.Step) {}) }

func (p *probe) sum() {
	position := read[[2]float64](p, "test:position")
	p.add("sum", systems.Tick, func(systems.Step) {
		sum := 0.0
		for chunk := range position.Chunks() {
			for i := range chunk.A {
				sum += chunk.A[i][0]
			}
		}
		p.count = int(sum)
	})
}
