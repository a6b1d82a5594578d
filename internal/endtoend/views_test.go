package endtoend

import (
	"errors"
	"testing"

	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

func TestPluginsReadThePosesOfPawnsShipsAndProps(t *testing.T) {
	g := startPluginGame(t, nil, nil)
	g.play(180, rules.Input{Held: rules.Held{X: full, Boost: true}})
	for side, w := range map[*plugins.Plugins]*world.World{g.Server.Plugins: g.Server.World, g.Client.Plugins: g.Client.World} {
		kinds := map[string]int{}
		err := linked.Link(side.Host, plugin.Plugin{Name: "Witness", Enable: func(c *plugin.Context) error {
			poses, errPoses := plugin.Read[plugin.Motion](c, "orrery:pose")
			players, errPlayers := plugin.Read[rules.Player](c, "orrery:player")
			for chunk := range poses.Chunks() {
				for i, handle := range chunk.IDs {
					e := w.ByHandle(handle)
					state := e.State()
					want := plugin.Motion{
						Frame: systems.FrameID(w.FrameID(e.In())), Position: state.Point(), Velocity: state.Velocity, Angle: state.Angle, Spin: state.Spin,
					}
					if chunk.A[i] != want {
						t.Errorf("%s is read as %v, and is at %v", e, chunk.A[i], want)
					}
					kinds[e.Kind.Name]++
				}
			}
			player, _ := players.Get(c.Players()[0].Pawn)
			if player.Move != [2]float64{1, 0} || !player.Boost || player.Seated {
				t.Errorf("a pawn that runs to the right is read as %+v", player)
			}
			return errors.Join(errPoses, errPlayers)
		}})
		if err != nil || kinds["pawn"] != 1 || kinds["ship"] == 0 || kinds["prop"] == 0 {
			t.Errorf("the plugin found %v (%v)", kinds, err)
		}
	}
}
