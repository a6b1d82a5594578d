package replay

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/testbed"
)

// take is a game that is being recorded to a file.
type take struct {
	*testbed.Bed
	player   *testbed.Player
	recorder *Recorder
	path     string
}

func record(t testing.TB, world, link string, settings ...string) *take {
	t.Helper()
	k := start(t, world, settings...)
	k.join(link)
	return k
}

func start(t testing.TB, world string, settings ...string) *take {
	t.Helper()
	k := &take{Bed: testbed.New(t, world, settings...), path: filepath.Join(t.TempDir(), "game.orec")}
	k.recorder = NewRecorder(Options{Path: k.path, Build: "test", Engine: "builtin"})
	return k
}

// join starts a client whose stopwatch jumps about, so that the budget cuts
// admissions and teardowns off at points that no replay could guess.
func (k *take) join(link string, edits ...func(*client.Options)) {
	noise, now := rand.New(rand.NewPCG(1, 2)), time.Duration(0)
	k.player = k.Join("Zoë", link, append(edits, func(o *client.Options) {
		o.Stopwatch = func() time.Duration {
			now += time.Duration(noise.IntN(40)) * time.Microsecond
			return now
		}
	})...)
	k.player.Dresser = slowDresser{}
	k.recorder.Attach(k.player.Client)
}

func (k *take) playRoute(seconds float64) {
	pilot := autopilot.New(k.player.Client)
	for end := k.Clock.Now().Seconds() + seconds; !pilot.Done() && k.Clock.Now().Seconds() < end; {
		k.Step()
	}
	k.Check(pilot.Err())
}

func (k *take) finish() []byte {
	k.Check(k.recorder.Close())
	data, err := os.ReadFile(k.path)
	k.Check(err)
	return data
}

// slowDresser's pictures take many slices to hang.
type slowDresser struct{}

type slowCostume struct{ slices int }

func (slowDresser) Ground(terrain.Key, *terrain.Ground) stage.Costume { return &slowCostume{8} }
func (slowDresser) Hull(*game.Hull) stage.Costume                     { return &slowCostume{90} }
func (c *slowCostume) Remove()                                        {}
func (c *slowCostume) Wear(*frames.Frame) bool {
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
	p, err := NewPlayer(r, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func mustVerify(t testing.TB, r *Recording) (ticks int) {
	t.Helper()
	ticks, err := Verify(t.Context(), r, nil)
	if err != nil || ticks == 0 {
		t.Fatalf("%d ticks verified: %v", ticks, err)
	}
	return ticks
}

// verifyKeyframes plays from each keyframe to the next on a client made from it.
func verifyKeyframes(t testing.TB, r *Recording) {
	t.Helper()
	p := play(t, r, PlayOptions{})
	for i, keyframe := range r.keyframes {
		if keyframe.frame == len(r.Frames) {
			break
		}
		err := p.restore(i)
		for err == nil && !p.Ended() && lastAt(r.keyframes, p.next) == i {
			err = p.Step()
		}
		if err != nil || p.Mismatch != nil {
			t.Fatalf("from the keyframe before tick %d: %v, %v", r.Frames[keyframe.frame].Tick, err, p.Mismatch)
		}
	}
}
