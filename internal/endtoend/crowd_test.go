package endtoend

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
)

// square has a floor with some crates, beside which players begin.
const square = `
[[frame]]
name = "Square"
gravity = [0, -10]
radius = 2000

[[platform]]
frame = "Square"
position = [0, -0.5]
size = [1000, 1]

[[prop]]
frame = "Square"
position = [4, 0.4]
count = 3
spread = [4, 0.8]
asleep = true

[[spawn]]
frame = "Square"
position = [0, 0.9]
`

// amongACrowd returns a player on a link, with enough others out of the way to make a crowd.
func amongACrowd(t *testing.T, link string) (*testbed.Bed, *testbed.Player) {
	b := start(t, square)
	for i := range 17 {
		other := b.Join(fmt.Sprint("other ", i), "")
		other.FPS = 5
		b.Until("they have a pawn", 5, func() bool { return other.OnServer() != nil })
		pawn := other.OnServer()
		state := pawn.State()
		state.Position[0] = 100 + 20*float64(i)
		b.Check(pawn.Teleport(pawn.In(), state))
	}
	return b, b.Play("one", link)
}

// farthestOff returns the metres by which a player's picture has a prop away from where the server does.
func farthestOff(b *testbed.Bed, p *testbed.Player) (most float64) {
	for _, prop := range props(p) {
		most = max(most, prop.Replica.State.From(b.Server.World.Entity(prop.ID).State().Pose).Len())
	}
	return most
}

func TestInACrowdShovedCratesArePredictedToAMillimetreOrTwo(t *testing.T) {
	b, p := amongACrowd(t, "rtt=150ms")
	first := b.Server.World.Entity(props(p)[0].ID)
	before := first.State().Pose
	keys(p).X = full
	b.Run(4)
	keys(p).X = 0
	b.Run(4)
	if moved := first.State().From(before).Len(); moved < 2 {
		t.Fatalf("the crate was shoved only %.2f m", moved)
	}
	if stats := p.Stats(); stats.VisibleErrorMm.P99 > 5 || stats.LateInputs > 0 || farthestOff(b, p) > 0.002 {
		t.Errorf("a visible error of %+v mm, %d late inputs, and a crate %.4f m off", stats.VisibleErrorMm, stats.LateInputs, farthestOff(b, p))
	}
}

func TestInACrowdWhatOnlyTheServerKnewOfIsSetRightByTheNextSnapshot(t *testing.T) {
	b, p := amongACrowd(t, "rtt=150ms")
	crate := props(p)[0]
	if !crate.Simulated {
		t.Fatal("the crate is not predicted")
	}
	truth := b.Server.World.Entity(crate.ID)
	state := truth.State()
	state.Velocity = mgl64.Vec2{0, 8}
	b.Check(truth.Body.SetState(state))
	// Half a round trip, a snapshot's wait and a drawn frame.
	b.Run(0.075 + 0.05 + 0.035)
	tick, predicted := p.World.Step.Tick, crate.State().Pose
	b.Until("the server has caught up", 1, func() bool { return b.Server.Ticks() == tick })
	if off := predicted.From(truth.State().Pose).Len(); off > 0.002 || truth.State().From(state.Pose).Len() < 1 {
		t.Errorf("the crate was predicted %.4f m off, and has risen %.2f m", off, truth.State().From(state.Pose).Len())
	}
	if corrections := p.Stats().Corrections; corrections != 1 {
		t.Errorf("it counts as %d corrections", corrections)
	}
}

func TestInACrowdEachEffectIsSeenOnceAndEachJumpIsMadeDespiteLoss(t *testing.T) {
	b, p := amongACrowd(t, "rtt=100ms,jitter=30ms,loss=20%,reorder=10%,duplicate=10%")
	const times = 40
	knocks := map[float32]int{}
	p.OnFrame = func() {
		scene := &p.World.Scene
		for _, firing := range scene.Firings[len(scene.Firings)-scene.Fresh:] {
			if knock, is := firing.Value.Interface().(*rules.Knock); is && knock.Material == rules.Silent {
				knocks[knock.Energy]++
			}
		}
	}
	jumps := countJumps(b)
	crate := face(b.Server.World.Entity(props(p)[0].ID))
	for i := range times {
		rules.Knocked.Fire(crate, rules.Knock{Energy: float32(i)})
		keys(p).Jump = i%5 == 0
		b.Run(0.3 + b.Server.World.Time(uint64(i%world.SnapshotInterval)))
	}
	b.Run(3)
	for i := range times {
		if knocks[float32(i)] != 1 {
			t.Errorf("knock %d was heard %d times", i, knocks[float32(i)])
		}
	}
	if *jumps != times/5 {
		t.Errorf("%d of %d jumps were made", *jumps, times/5)
	}
}
