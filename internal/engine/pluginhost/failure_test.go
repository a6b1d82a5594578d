//go:build !js

package pluginhost

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin/abi"
)

func TestFailingPluginIsUnloadedAndTheGameGoesOn(t *testing.T) {
	for _, c := range []struct {
		name, script string
		inWorker     bool
		cause        string
	}{
		{"linked panic", "panic", false, `^panic: boom$`},
		{"worker panic", "panic", true, `^panic: boom \(probe.go:\d+\)$`},
		{"endless loop", "loop", true, `^it ran for more than 50ms`},
		{"memory", "hoard", true, `^it passed its memory limit of 256 MiB$`},
		{"exit", "exit", true, `exit_code\(3\)`},
		{"deadlock", "block", true, `deadlock|ran for more than`},
		{"timers", "timers", false, `more than 10000 timers`},
		{"chain of events", "chain", false, `more than 10000 events`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, c.inWorker)
			r.start(c.script)
			if c.script == "loop" || c.script == "block" {
				r.timeLimit = 50 * time.Millisecond
			}
			logged := r.step()
			status := r.AppendStatus(nil)[0]
			if status.State != Failed || !regexp.MustCompile(c.cause).MatchString(status.Cause) {
				t.Fatalf("got %v, want it unloaded with %s", status, c.cause)
			}
			if !strings.HasSuffix(logged, "plugin Probe 1 (server) unloaded: "+status.Cause) {
				t.Errorf("the log ends %q", logged[max(0, len(logged)-200):])
			}
			r.want(r.step(), "a; b")
			if r.policy != nil || r.Scheduler.Len() != 0 {
				t.Error("its policy or its timers outlived it")
			}
			r.timeLimit = time.Minute
			r.start("holds")
			r.want(r.step(), "instead")
		})
	}
}

func TestFailedEnableIsUndoneAndThePredecessorStays(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		if err := r.try("refuse"); err == nil || len(r.AppendStatus(nil)) != 0 {
			t.Fatalf("a first load gave %v and %v", err, r.AppendStatus(nil))
		}
		r.want(r.step(), "a; b")
		r.start("places")
		if r.try("refuse") == nil {
			t.Fatal("a reload gave no error")
		}
		r.want(r.take(), "plugin Probe 1 (server) keeps its old version: Enable: not today")
		r.want(r.step(), "Probe:before; a; after; b; end {2 0.5 false}")
	})
}

// FuzzRequests sends a host arbitrary requests, each led by its length, as a broken worker might.
func FuzzRequests(f *testing.F) {
	var all []byte
	for op := abi.AddSystem; op <= abi.Log+1; op++ {
		request := append(abi.PutString(abi.Put(abi.Begin(nil, op), uint64(1)), "x"), make([]byte, 70)...)
		framed := append([]byte{byte(len(request))}, request...)
		f.Add(framed)
		all = append(all, framed...)
	}
	f.Add(all)
	f.Fuzz(func(t *testing.T, requests []byte) {
		r := newRig(t, false)
		in := r.newInstance("")
		in.name, in.guest = "Fuzz", raw(func() {
			for rest := requests; len(rest) > 0; {
				n := min(1+int(rest[0]), len(rest))
				in.serve(rest[1:n], make([]byte, 16))
				rest = rest[n:]
			}
		})
		_ = r.add(&slot{}, in) // most inputs are refused
		r.step()
		r.Events.Crossed.Emit(systems.Crossed{})
		r.Unload("Fuzz")
		r.take()
		r.want(r.step(), "a; b")
	})
}

// raw is a guest whose panics, which would be the host's, are not caught.
type raw func()

func (raw) Close() {}

func (r raw) Call([]byte) ([]byte, error) {
	r()
	return nil, nil
}
