package endtoend

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/examples/plugins/lowgravity"
	"github.com/orrery/orrery/examples/plugins/stamina"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

// pluginGame is the sandbox over a 100 ms round trip, on virtual time.
type pluginGame struct {
	*session.Session
	t *testing.T
}

func pluginOptions(t *testing.T, paths ...string) session.Options {
	sandbox, err := open(rules.Game).Scenario("sandbox")
	if err != nil {
		t.Fatal(err)
	}
	return session.Options{
		Game: open(rules.Game), Scenario: sandbox, Virtual: true, Settings: settings.Default(), Plugins: paths, Link: transport.Conditions{RTT: 100 * time.Millisecond},
	}
}

func startPluginGame(t *testing.T, onServer, onClient func() plugin.Plugin) pluginGame {
	s, err := session.Start(t.Context(), pluginOptions(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	if onServer != nil {
		err = linked.Link(s.Server.Plugins.Host, onServer())
	}
	if onClient != nil {
		err = errors.Join(err, linked.Link(s.Client.Plugins.Host, onClient()))
	}
	if err != nil {
		t.Fatal(err)
	}
	return pluginGame{s, t}
}

func (g pluginGame) play(drawnFrames int, controls rules.Input) {
	g.t.Helper()
	for range drawnFrames {
		g.Advance(time.Second / 60)
		g.Client.Frame(reflect.ValueOf(&controls))
		if g.Client.Err() != nil {
			g.t.Fatal(g.Client.Err())
		}
	}
}

func TestClientShowsChangesToPredictedSystems(t *testing.T) {
	const change = "replaces orrery:gravity with LowGravity:gravity 1.0"
	for _, c := range []struct {
		sides              string
		onServer, onClient func() plugin.Plugin
		want               client.PluginLine
	}{
		{"client and server", lowgravity.New, lowgravity.New, client.PluginLine{Text: "The server " + change + ", and so does this client."}},
		{"server", lowgravity.New, nil, client.PluginLine{Text: "The server " + change + ". This client does not, so expect corrections.", Warning: true}},
		{"client", nil, lowgravity.New, client.PluginLine{Text: "This client " + change + ". The server does not, so expect corrections.", Warning: true}},
	} {
		t.Run(c.sides, func(t *testing.T) {
			g := startPluginGame(t, c.onServer, c.onClient)
			g.play(180, rules.Input{})
			g.play(1, rules.Input{Jump: true})
			g.play(120, rules.Input{})
			want := []client.PluginLine{{Text: "LowGravity 1.0 (" + c.sides + ") loaded"}, c.want}
			if got := g.AppendPluginLines(nil); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			if stats := g.Client.Stats(); (stats.Corrections > 0) != c.want.Warning || stats.PredictionsChecked == 0 {
				t.Errorf("%d corrections in %d predictions", stats.Corrections, stats.PredictionsChecked)
			}
			g.Server.Plugins.Host.Unload("LowGravity")
			g.Client.Plugins.Host.Unload("LowGravity")
			if g.play(30, rules.Input{}); len(g.Client.AppendAlterations(nil)) != 0 {
				t.Errorf("still shown: %v", g.Client.AppendAlterations(nil))
			}
		})
	}
}

// spring pulls each pawn towards x = 0, by what it reads of the pose.
func spring() plugin.Plugin {
	return plugin.Plugin{Name: "Spring", Enable: func(c *plugin.Context) error {
		poses, posesErr := plugin.Read[plugin.Motion](c, "orrery:pose")
		players, playersErr := plugin.Read[rules.Player](c, "orrery:player")
		_, err := c.Insert(systems.Before("orrery:physics"), systems.System{Name: "pull", Predicted: true, Run: func(step systems.Step) {
			for chunk := range plugin.Join(players, poses) {
				for i, pawn := range chunk.IDs {
					c.Push(pawn, [2]float64{-chunk.B[i].Position[0] * step.Delta, 0})
				}
			}
		}})
		return errors.Join(posesErr, playersErr, err)
	}}
}

func TestPredictedPluginSystemReplaysExactly(t *testing.T) {
	g := startPluginGame(t, spring, spring)
	g.play(180, rules.Input{})
	g.play(1, rules.Input{Jump: true})
	g.play(20, rules.Input{})
	pawn := g.Server.World.Entity(g.Client.World.Scene.Self.Pawn)
	state := pawn.Body.SimState()
	state.Velocity[0] += 2
	if err := pawn.Body.SetSimState(state); err != nil {
		t.Fatal(err)
	}
	if g.play(60, rules.Input{}); g.Client.Stats().Corrections != 1 {
		t.Errorf("one shove gave %d corrections", g.Client.Stats().Corrections)
	}
}

func TestGizmoFollowsItsEntity(t *testing.T) {
	g := startPluginGame(t, stamina.New, stamina.New)
	g.play(120, rules.Input{Held: rules.Held{X: full, Boost: true}})
	gizmos, pawn := g.AppendGizmos(nil), g.Client.Pawn().Replica
	if len(gizmos) != 1 || gizmos[0].In != pawn.In {
		t.Fatalf("gizmos: %+v", gizmos)
	}
	from, at := gizmos[0].From, pawn.State.Point()
	if got, want := math.Hypot(from[0]-at[0], from[1]-at[1]), math.Hypot(0.5, 1.15); math.Abs(got-want) > 1e-9 || from[1] < at[1] {
		t.Errorf("the gauge starts at %v, %v m from the pawn at %v; want %v m", from, got, at, want)
	}
}

func TestEventsReachPluginsAndDespawnsReachClients(t *testing.T) {
	heard := map[string]int{}
	listener := func() plugin.Plugin {
		return plugin.Plugin{Name: "Listener", Enable: func(c *plugin.Context) error {
			hear := func(event string) { heard[fmt.Sprint(c.Side(), " ", event)]++ }
			plugin.Subscribe(c, func(systems.Joined) { hear("joined") })
			plugin.Subscribe(c, func(systems.Arrived) { hear("arrived") })
			plugin.Subscribe(c, func(systems.FrameCreated) { hear("created") })
			plugin.Subscribe(c, func(systems.FrameReleasing) { hear("releasing") })
			plugin.Subscribe(c, func(systems.FrameShifted) { hear("shifted") })
			plugin.Subscribe(c, func(systems.Crossed) { hear("crossed") })
			return nil
		}}
	}
	g := startPluginGame(t, listener, listener)
	g.play(120, rules.Input{})
	before := g.Client.World.Scene.Len
	shuttle := g.Server.World.Owner(g.Server.World.FrameNamed("Shuttle"))
	err := linked.Link(g.Server.Plugins.Host, plugin.Plugin{Name: "Swap", Enable: func(c *plugin.Context) error {
		at := plugin.Motion{Frame: systems.FrameID(g.Server.World.FrameID(shuttle.In())), Position: [2]float64{3, 4004}}
		c.Despawn(shuttle.Handle)
		_, crateErr := c.Spawn("crate", at)
		at.Position[0] = 5
		_, ballErr := c.Spawn("ball", at)
		return errors.Join(crateErr, ballErr)
	}})
	if g.play(120, rules.Input{}); err != nil || g.Client.World.Scene.Len != before+1 || shown(g.Client.World, shuttle.ID) != nil {
		t.Errorf("the client went from %d things to %d, want two more and no shuttle (%v)", before, g.Client.World.Scene.Len, err)
	}
	for _, event := range []string{
		"server joined", "server releasing", "server shifted", "server crossed",
		"client arrived", "client created", "client releasing", "client shifted", "client crossed",
	} {
		if heard[event] == 0 {
			t.Errorf("no %s among %v", event, heard)
		}
	}
}

func TestSourceDirectoryRunsOnBothSidesFromTheFirstTick(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("a browser has no plugin worker")
	}
	s, err := session.Start(t.Context(), pluginOptions(t, "../../examples/plugins/stamina"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	pluginGame{s, t}.play(60, rules.Input{})
	client, server := s.Client.Stats(), s.Server.Stats()
	for _, side := range []struct {
		systems []world.SystemStat
		ticks   uint64
	}{{client.Systems, uint64(client.Ticks)}, {server.Systems, server.Ticks}} {
		if !slices.ContainsFunc(side.systems, func(s world.SystemStat) bool { return s.Name == "Stamina:recover" && s.Runs == side.ticks }) {
			t.Errorf("Stamina:recover did not run in all %d ticks: %v", side.ticks, side.systems)
		}
	}
	if status := s.AppendPluginStatus(nil); len(status) != 2 || status[0].Hash != status[1].Hash {
		t.Errorf("status: %+v", status)
	}
}

func TestMissingPluginIsBadInput(t *testing.T) {
	if _, err := session.Start(t.Context(), pluginOptions(t, "absent.wasm")); !errors.Is(err, plugins.ErrBadPlugin) {
		t.Errorf("got %v", err)
	}
}
