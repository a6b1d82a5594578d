package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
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

func shipOf(b *testbed.Bed, name string) *world.Entity {
	return b.Server.World.Owner(b.Server.World.FrameNamed(name))
}

// push changes the velocity of one of the server's bodies.
func push(b *testbed.Bed, e *world.Entity, x, y float64) {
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

const full = rules.Full

func open(g *sim.Game) *world.Game     { return opaque.Open((*opaque.Of[world.Game])(g)) }
func face(e *world.Entity) *sim.Entity { return (*sim.Entity)(opaque.Hide(e)) }
func faceOf(w *world.World) *sim.World { return (*sim.World)(opaque.Hide(w)) }

// start runs the built-in game on one of its scenarios, or on the text of one.
func start(t testing.TB, nameOrText string, settings ...string) *testbed.Bed {
	t.Helper()
	if !scenario.IsBuiltin(nameOrText) {
		file := filepath.Join(t.TempDir(), "test.toml")
		if err := os.WriteFile(file, []byte(nameOrText), 0o600); err != nil {
			t.Fatal(err)
		}
		nameOrText = file
	}
	return testbed.New(t, open(rules.Game), nameOrText, settings...)
}

func keys(p *testbed.Player) *rules.Input { return testbed.Controls[rules.Input](p) }

// drawn returns where a player's own pawn is drawn.
func drawn(p *testbed.Player) world.Drawn { return p.Pawn().Replica.Drawn }

// shown returns an entity that is in a client's picture, or nil.
func shown(w *world.World, id world.ID) *world.Entity {
	if e := w.Entity(id); e != nil && e.Visible() {
		return e
	}
	return nil
}

// props returns those in a client's picture.
func props(p *testbed.Player) (list []*world.Entity) {
	for e := range rules.PropKind.All(faceOf(p.World)) {
		list = append(list, p.World.Entity(world.ID(e.ID())))
	}
	return list
}

// countJumps counts the ticks in which one of the server's pawns leaves the ground by a jump.
func countJumps(b *testbed.Bed) *int {
	jumps, leap := 0, map[sim.ID]uint8{}
	b.Server.World.Registry.MustAdd(systems.System{Name: "test:jumps", Phase: systems.Tracking, Run: func(systems.Step) {
		for e, pawn := range rules.Pawns.Each(faceOf(b.Server.World)) {
			if pawn.Leap > leap[e.ID()] {
				jumps++
			}
			leap[e.ID()] = pawn.Leap
		}
	}})
	return &jumps
}
