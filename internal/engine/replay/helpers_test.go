package replay

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/sim"
)

var game = opaque.Open((*opaque.Of[world.Game])(rules.Game))

func keys(p *testbed.Player) *rules.Input { return testbed.Controls[rules.Input](p) }

// take is a game that is being recorded to a file.
type take struct {
	*testbed.Bed
	player   *testbed.Player
	recorder *Recorder
	path     string
}

func record(t testing.TB, scenario, link string, settings ...string) *take {
	t.Helper()
	k := start(t, scenario, settings...)
	k.join(link)
	return k
}

func start(t testing.TB, scenario string, settings ...string) *take {
	t.Helper()
	k := &take{Bed: testbed.New(t, game, scenario, settings...), path: filepath.Join(t.TempDir(), "game.orec")}
	k.recorder = NewRecorder(Options{Game: game, Path: k.path, Engine: "builtin"})
	return k
}

// join starts a client whose stopwatch jumps about, so that the budget cuts
// admissions and teardowns off at points that no replay could guess.
func (k *take) join(link string, edits ...func(*testbed.Options)) {
	noise, now := rand.New(rand.NewPCG(1, 2)), time.Duration(0)
	k.player = k.Join("Zoë", link, append(edits, func(o *testbed.Options) {
		o.Repeatable = false
		o.Stopwatch = func() time.Duration {
			now += time.Duration(noise.IntN(40)) * time.Microsecond
			return now
		}
	})...)
	bakeSlowly(k.player.Client)
	k.recorder.Attach(k.player.Client)
}

func (k *take) playRoute(seconds float64) {
	var (
		pilot autopilot.Autopilot
		input rules.Input
		done  bool
		err   error
		p     = k.player
	)
	p.Pilot = func() reflect.Value {
		input, done, err = pilot.Tick((*sim.World)(opaque.Hide(p.World)), autopilot.Sight{Awaited: p.Gauges().Awaited, Teleports: p.Pawn().Teleports})
		return reflect.ValueOf(&input)
	}
	for end := k.Clock.Now().Seconds() + seconds; !done && err == nil && k.Clock.Now().Seconds() < end; {
		k.Step()
	}
	p.Pilot = nil
	k.Check(err)
}

func (k *take) finish() []byte {
	k.Check(k.recorder.Close())
	data, err := os.ReadFile(k.path)
	k.Check(err)
	return data
}

// bakeSlowly gives ground and ships pictures that take many slices to hang.
func bakeSlowly(c *client.Client) {
	for d, slices := range map[*world.Declaration]int{game.Find(world.SortBlobs, "ground"): 8, game.Find(world.SortKind, "ship"): 90} {
		c.Bakers[d] = func(world.Cell, reflect.Value) world.Picture { return &slowPicture{slices} }
	}
}

type slowPicture struct{ slices int }

func (*slowPicture) Remove() {}

func (c *slowPicture) Attach(*frames.Frame) bool {
	c.slices--
	return c.slices <= 0
}

func read(t testing.TB, data []byte) *Recording {
	t.Helper()
	r, err := Read("game.orec", bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func play(t testing.TB, r *Recording, options PlayOptions) *Player {
	t.Helper()
	options.Game = cmp.Or(options.Game, game)
	p, err := NewPlayer(r, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func mustVerify(t testing.TB, r *Recording) (ticks int) {
	t.Helper()
	ticks, err := Verify(t.Context(), r, game, nil)
	if err != nil || ticks == 0 {
		t.Fatalf("%d ticks verified: %v", ticks, err)
	}
	return ticks
}

// verifyKeyframes plays from each keyframe to the next on a client made from it.
func verifyKeyframes(t testing.TB, r *Recording) {
	t.Helper()
	p, err := newVerifier(r, game, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	for i, keyframe := range r.keyframes {
		if keyframe.frame == len(r.Frames) {
			break
		}
		err := p.restore(i)
		for err == nil && !p.Ended() && lastAt(r.keyframes, p.next) == i {
			err = p.Step()
		}
		if err != nil || p.mismatch != nil {
			t.Fatalf("from the keyframe before tick %d: %v, %v", r.Frames[keyframe.frame].Tick, err, p.mismatch)
		}
	}
}
