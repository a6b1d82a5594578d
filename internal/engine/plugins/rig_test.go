package plugins_test

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

type item struct {
	Name  string
	Count uint8
}

type chest struct {
	Coins int32
	Label string
	Items []item
	Marks map[string]int16
}

type score struct {
	Leader string
	Points map[string]int32
}

// newGame returns a game with one chest, at (20, 0), and a disc for each player.
func newGame() *world.Game {
	g := sim.NewGame("yard", "1")
	chests := sim.NewComponent[chest](g, "chest").Predicted()
	seals := sim.NewComponent[uint8](g, "seal").Once()
	scores := sim.NewGlobal[score](g, "score")
	sim.NewView(g, "wealth", chests, func(c *chest) float64 { return float64(c.Coins) / 100 })
	disc := func(kind physics.Kind) sim.Parts {
		return sim.Parts{Body: &physics.BodyDef{Kind: kind, Mass: 70, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 0.5)}}}
	}
	walkers := sim.NewKind(g, "walker", func(*sim.Entity, *string) sim.Parts { return disc(physics.Dynamic) })
	boxes := sim.NewKind(g, "box", func(e *sim.Entity, _ *string) sim.Parts {
		chests.Set(e, chest{Coins: 250, Label: "oak", Items: []item{{"rope", 2}}, Marks: map[string]int16{"x": 1}})
		seals.Set(e, 7)
		return disc(physics.Static)
	})
	g.OnStart(func(w *sim.World) error {
		scores.Set(w, score{Leader: "nobody"})
		_, err := boxes.Spawn(w, "", sim.Place{State: frames.State{Pose: frames.Pose{Position: frames.Local{20, 0}}}})
		return err
	})
	g.OnJoin(func(p *sim.Player) error {
		walker, err := walkers.Spawn(p.World(), "", sim.Place{})
		if err != nil {
			return err
		}
		return p.Control(walker)
	})
	return opaque.Open((*opaque.Of[world.Game])(g))
}

// chestID is that of the first entity to be spawned.
const chestID = 1

// host is a server that has no clients.
type host struct {
	*server.Server
	t   testing.TB
	log *strings.Builder
}

func newHost(t testing.TB, saved *server.Saved) host {
	t.Helper()
	h := host{t: t, log: &strings.Builder{}}
	stopped := func() time.Duration { return 0 }
	var err error
	h.Server, err = server.New(server.Options{
		Game: newGame(), Scenario: &world.Scenario{}, Saved: saved, Settings: settings.Default(),
		Clock: stopped, Stopwatch: stopped, Log: slog.New(slog.NewTextHandler(h.log, nil)),
	})
	check(t, err)
	t.Cleanup(func() { h.Close("") })
	return h
}

// restarted returns a server that goes on from this one's save, by way of its bytes.
func (h host) restarted() host {
	h.t.Helper()
	saved, err := server.DecodeSaved(h.Save()().Encode())
	check(h.t, err)
	return newHost(h.t, saved)
}

func (h host) run(ticks int) {
	for range ticks {
		h.Tick()
	}
}

func (h host) wantLogged(text string) {
	h.t.Helper()
	if !strings.Contains(h.log.String(), text) {
		h.t.Errorf("the log lacks %q:\n%s", text, h.log)
	}
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// link loads a plugin named Kit.
func link(t testing.TB, side *plugins.Plugins, enable func(c *plugin.Context)) {
	t.Helper()
	check(t, linked.Link(side.Host, plugin.Plugin{Name: "Kit", Enable: func(c *plugin.Context) error {
		enable(c)
		return nil
	}}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eachTick(c *plugin.Context, name string, predicted bool, run func(systems.Step)) {
	must(c.Insert(systems.Before("orrery:physics"), systems.System{Name: name, Predicted: predicted, Run: run}))
}

func theChest(c *plugin.Context) ecs.ID { return c.Find(chestID) }
