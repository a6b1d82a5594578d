package client_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/testbed"
)

// plain is level ground on a turning planet, with the first spawn point on it.
const plain = `
[[planet]]
name = "planet"
position = [6e6, 8e6]
radius = 205000
spin = 0.00085
plain = 2000

[[spawn]]
frame = "planet"
position = [0, 205001]
`

// barge is a ship in empty space whose deck is at y = -2 from x = -15 to 15,
// open on the left, with a seat at x = 13.5.
func barge(motion string) string {
	wall, room := strings.Repeat("#", 32), " "+strings.Repeat(".", 30)+"#"
	return fmt.Sprintf("[[ship]]\nname = 'barge'\n%s\ntiles = '''\n%s\n'''\n", motion,
		strings.Join([]string{wall, room, room, room, room[:29] + "S.#", wall}, "\n"))
}

func spawn(frame string, x, y float64) string {
	return fmt.Sprintf("[[spawn]]\nframe = %q\nposition = [%v, %v]\n", frame, x, y)
}

func shipOf(b *testbed.Bed, name string) *game.Entity {
	return b.Server.World.Owner(b.Server.World.FrameNamed(name))
}

// push changes the velocity of one of the server's bodies.
func push(b *testbed.Bed, e *game.Entity, x, y float64) {
	state := e.Body.State()
	state.Velocity = state.Velocity.Add(mgl64.Vec2{x, y})
	b.Check(e.Body.SetState(state))
}

func distance(a frames.Local, x, y float64) float64 { return mgl64.Vec2(a).Sub(mgl64.Vec2{x, y}).Len() }

func wantCorrections(t *testing.T, p *testbed.Player, want int) {
	t.Helper()
	if stats := p.Stats(); stats.Corrections != want || stats.PredictionsChecked < stats.Snapshots*8/10 || p.Err() != nil {
		t.Errorf("%d corrections, want %d; %d of %d snapshots checked; %v", stats.Corrections, want, stats.PredictionsChecked, stats.Snapshots, p.Err())
	}
}
