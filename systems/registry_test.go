package systems_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/systems"
)

// rig is a registry whose systems write their labels down as they run.
type rig struct {
	*systems.Registry
	t   *testing.T
	ran []string
}

// newRig registers the native systems a, b and c in Tick.
func newRig(t *testing.T) *rig {
	r := &rig{Registry: systems.NewRegistry(systems.Options{}), t: t}
	for _, name := range []string{"a", "b", "c"} {
		r.MustAdd(r.system(name))
	}
	return r
}

func (r *rig) system(name string) systems.System {
	return systems.System{Name: name, Run: func(systems.Step) { r.ran = append(r.ran, name) }}
}

func (r *rig) insert(scope *systems.Scope, place systems.Place, system systems.System) systems.Handle {
	r.t.Helper()
	h, err := scope.Insert(place, system)
	if err != nil {
		r.t.Fatal(err)
	}
	return h
}

func (r *rig) wantTick(want string) {
	r.t.Helper()
	r.ran = nil
	r.Run(1)
	if got := strings.Join(r.ran, " "); got != want {
		r.t.Fatalf("ran %q, want %q", got, want)
	}
}

func (r *rig) info(name string) systems.Info {
	r.t.Helper()
	list := r.AppendInfo(nil)
	i := slices.IndexFunc(list, func(info systems.Info) bool { return info.Name == name })
	if i < 0 {
		r.t.Fatalf("%s is not among %v", name, list)
	}
	return list[i]
}

func TestPhasesRunInOrderAndEachEnds(t *testing.T) {
	var got []string
	r := systems.NewRegistry(systems.Options{Delta: 0.25, PhaseEnd: func(p systems.Phase) { got = append(got, p.String()) }})
	for _, phase := range []systems.Phase{systems.AsyncIntegration, systems.Tick, systems.NetworkReceive} {
		r.MustAdd(systems.System{Name: phase.String(), Phase: phase, Run: func(s systems.Step) { got = append(got, fmt.Sprint(s)) }})
	}
	r.Run(7)
	const want = "{7 0.25 false} NetworkReceive PreTick {7 0.25 false} Tick PostTick Tracking NetworkSend {7 0.25 false} AsyncIntegration"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestPlacedSystemsTakeTheirTargetsPhase(t *testing.T) {
	r := newRig(t)
	early := r.system("x")
	early.Phase = systems.NetworkSend
	r.insert(r.Scope, systems.Before("b"), early)
	r.insert(r.Scope, systems.InsteadOf("b"), r.system("b2"))
	r.insert(r.Scope, systems.After("b"), r.system("y"))
	r.wantTick("a x b2 y c")
	if phase := r.info("x").Phase; phase != systems.Tick {
		t.Errorf("x is in %v", phase)
	}
}

func TestBadRegistrationsNameTheirCause(t *testing.T) {
	r := newRig(t)
	r.AddStage("draw", "")
	closed := r.NewScope("Gone")
	closed.Close()
	run := func(systems.Step) {}
	for _, c := range []struct {
		scope  *systems.Scope
		place  systems.Place
		system systems.System
		is     error
		says   string
	}{
		{r.Scope, systems.Place{}, r.system("a"), systems.ErrNameTaken, `"a"`},
		{r.Scope, systems.Place{}, r.system("draw"), systems.ErrNameTaken, `"draw"`},
		{r.Scope, systems.Before("nope"), r.system("x"), systems.ErrUnknownSystem, `"nope"`},
		{r.Scope, systems.InsteadOf(""), r.system("x"), systems.ErrUnknownSystem, `""`},
		{r.Scope, systems.After("draw"), r.system("x"), systems.ErrUnknownSystem, `"draw"`},
		{r.NewScope("P"), systems.Place{}, r.system(""), nil, "no name"},
		{r.Scope, systems.Place{}, r.system("x#2"), nil, "'#'"},
		{r.Scope, systems.Place{}, systems.System{Name: "x"}, nil, "no Run"},
		{r.Scope, systems.Place{}, systems.System{Name: "x", Phase: systems.DrawnFrame, Run: run}, nil, "not a phase"},
		{closed, systems.Place{}, r.system("x"), nil, "closed"},
	} {
		_, err := c.scope.Insert(c.place, c.system)
		if err == nil || !strings.Contains(err.Error(), c.says) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("got %v, want an error with %s", err, c.says)
		}
	}
	r.wantTick("a b c")
}

func TestChangesFromInsideATickWaitForItsEnd(t *testing.T) {
	r := newRig(t)
	doomed := r.MustAdd(r.system("d"))
	var self systems.Handle
	self = r.insert(r.Scope, systems.Before("a"), systems.System{Name: "once", Run: func(systems.Step) {
		r.insert(r.Scope, systems.After(r.MustAdd(r.system("e")).Name()), r.system("f"))
		r.MustAdd(r.system("never")).Dispose()
		r.SetEnabled("b", false)
		doomed.Dispose()
		self.Dispose()
		if !r.info("b").Enabled {
			t.Error("the listing changed inside the tick")
		}
		r.BetweenTicks(func() { r.ran = append(r.ran, "over") })
	}})
	r.wantTick("a b c d over")
	r.wantTick("a c e f")
}

func TestReplayFromInsideATickRunsOnlyPredictedSystems(t *testing.T) {
	var got []string
	ends := 0
	r := systems.NewRegistry(systems.Options{PhaseEnd: func(systems.Phase) { ends++ }})
	add := func(name string, phase systems.Phase, predicted bool) {
		r.MustAdd(systems.System{Name: name, Phase: phase, Predicted: predicted, Run: func(s systems.Step) {
			got = append(got, fmt.Sprintf("%s:%d:%t", name, s.Tick, s.Replaying))
		}})
	}
	add("cross", systems.PostTick, true)
	add("sound", systems.Tick, false)
	add("off", systems.Tick, true)
	add("step", systems.Tick, true)
	r.SetEnabled("off", false)
	r.MustAdd(systems.System{Name: "replay", Phase: systems.PreTick, Predicted: true, Run: func(systems.Step) { r.Replay(8) }})
	r.Run(9)
	const want = "step:8:true cross:8:true sound:9:false step:9:false cross:9:false"
	if strings.Join(got, " ") != want || ends != 7 {
		t.Errorf("got %v and %d phase ends, want %s and 7", got, ends, want)
	}
}

func TestTimingsComeFromTheStopwatch(t *testing.T) {
	var now time.Duration
	r := systems.NewRegistry(systems.Options{Stopwatch: func() time.Duration { return now }})
	draw := r.AddStage("draw", "")
	r.MustAdd(systems.System{Name: "slow", Predicted: true, Run: func(s systems.Step) { now += time.Duration(s.Tick) * time.Millisecond }})
	r.Run(2)
	r.Run(4)
	r.Replay(100)
	draw.Run(func() { now += time.Second })
	list := r.AppendInfo(nil)
	if got := list[0]; got.Runs != 2 || got.Mean != 3*time.Millisecond || got.Recent != got.Mean {
		t.Errorf("system: %+v", got)
	}
	if got := list[1]; got.Runs != 1 || got.Mean != time.Second || got.Phase != systems.DrawnFrame {
		t.Errorf("stage: %+v", got)
	}
	if n := testing.AllocsPerRun(10, func() { r.Run(1); list = r.AppendInfo(list[:0]) }); n != 0 {
		t.Errorf("a tick and a listing allocate %v times", n)
	}
}
