package stored

import (
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/sim"
)

// The sample is three seconds of standing in the sandbox with the blaster, whose components are on the pawn.
func TestARecordingOfFormat2WithAPluginsComponentsPlays(t *testing.T) {
	recording, err := replay.Open("testdata/format2-plugin.orec")
	check(t, err)
	defer recording.Close()
	player, err := replay.NewPlayer(recording, replay.PlayOptions{Game: game})
	check(t, err)
	defer player.Close()
	check(t, player.Advance(time.Minute))
	pawn := player.Client.World.Scene.Self.Entity()
	if !player.Ended() || len(recording.Info.Plugins) == 0 || pawn == nil {
		t.Fatalf("it ends at %v, with the plugins %v and the pawn %v", player.At(), recording.Info.Plugins, pawn)
	}
	state, _ := rules.Pawns.Drawn((*sim.Entity)(opaque.Hide(pawn)))
	if speed := pawn.Replica.State.Velocity.Len(); !state.Grounded || speed > 0.01 {
		t.Errorf("the pawn is %+v, at %v m/s", state, speed)
	}
}
