package sim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

func (r *rink) open() *world.Game { return opaque.Open((*opaque.Of[world.Game])(r.Game)) }

func TestMisuseIsReportedAtTheStartByName(t *testing.T) {
	type hidden struct{ Public, private int }
	_ = hidden{}.private
	nothing := func(*sim.World) {}
	for want, misuse := range map[string]func(*sim.Game){
		`component "scores" cannot be sent`: func(g *sim.Game) { sim.NewComponent[map[float64]int](g, "scores") },
		`private`:                           func(g *sim.Game) { sim.NewMessage[hidden](g, "note") },
		`kind "disc" is declared twice`:     func(g *sim.Game) { sim.NewKind(g, "disc", func(*sim.Entity, *int) sim.Parts { return sim.Parts{} }) },
		`kind "ghost" needs a function`:     func(g *sim.Game) { sim.NewKind[int](g, "ghost", nil) },
		`input "input" is declared twice`:   func(g *sim.Game) { sim.NewInput[bool](g) },
		`effect "big bang" needs a name`:    func(g *sim.Game) { sim.NewEffect[int](g, "big bang") },
		`rule "run" is declared twice`:      func(g *sim.Game) { g.Authority(systems.Tick, "run", "", nothing) },
		`rule "late" is in the phase`:       func(g *sim.Game) { g.Predicted(systems.NetworkSend, "late", "", nothing) },
		`up to 1s, not 1m0s`:                func(g *sim.Game) { g.Compensate(time.Minute) },
	} {
		r := newRink()
		misuse(r.Game)
		if err := r.open().Seal(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAClientWhoseGameDiffersIsToldHow(t *testing.T) {
	for want, declare := range map[string]func(*sim.Game){
		`only the server has the component "fuel"`:   func(*sim.Game) {},
		`the component "fuel" is declared otherwise`: func(g *sim.Game) { sim.NewComponent[int](g, "fuel").Predicted() },
		`only the client has the predicted rule "cheat"`: func(g *sim.Game) {
			sim.NewComponent[float64](g, "fuel").Predicted()
			g.Predicted(systems.Tick, "cheat", "", func(*sim.World) {})
		},
	} {
		server, client := newRink(), newRink()
		sim.NewComponent[float64](server.Game, "fuel").Predicted()
		declare(client.Game)
		b := testbed.New(t, server.open(), "")
		p := b.Join("one", "rtt=50ms", func(o *testbed.Options) { o.Game = client.open() })
		b.Run(1)
		if p.Err() == nil || !strings.Contains(p.Err().Error(), want) {
			t.Errorf("want %q, got %v", want, p.Err())
		}
	}
}
