package endtoend

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
)

func named(b *testbed.Bed, name string) *world.Entity {
	for e := range b.Server.World.All() {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// walkTo walks a player along the x axis of a frame, jumping whenever they are stuck.
func walkTo(b *testbed.Bed, p *testbed.Player, frame string, x float64) {
	b.Until("the walk ends", 30, func() bool {
		state := placeIn(p.Pawn(), p.World.FrameNamed(frame))
		way := x - state.Point()[0]
		keys(p).X = rules.Axis(way)
		keys(p).Jump = math.Abs(way) > 1.5 && math.Abs(state.Velocity[0]) < 0.1 && p.Tick()%30 == 0
		return math.Abs(way) < 0.15
	})
	keys(p).X, keys(p).Jump = 0, false
	b.Run(0.5)
}

func use(b *testbed.Bed, p *testbed.Player, wait float64) {
	keys(p).Use = true
	b.Run(wait)
}

// placed sets a player's pawn down, and returns how many corrections they have had by then.
func placed(b *testbed.Bed, p *testbed.Player, frame string, x, y float64) int {
	b.Check(p.OnServer().Teleport(b.Server.World.FrameNamed(frame), frames.State{Pose: frames.Pose{Position: frames.Local{x, y}}}))
	b.Run(2)
	return p.Stats().Corrections
}

func TestAPlayerWorksTheSandboxsMachinesWithoutACorrection(t *testing.T) {
	b := start(t, "sandbox")
	p := b.Play("one", "rtt=150ms")
	corrections := placed(b, p, "Moon", -21, 4000.9)
	near := func(what string, got, want, within float64) {
		t.Helper()
		if math.Abs(got-want) > within {
			t.Errorf("%s is %.3f, want %v", what, got, want)
		}
		wantCorrections(t, p, corrections)
	}

	walkTo(b, p, "Moon", -22.5)
	use(b, p, 3)
	near("the raised ramp's angle", named(b, "Ramp").State().Angle, 1.2, 0.02)
	use(b, p, 3)
	near("the lowered ramp's angle", named(b, "Ramp").State().Angle, -0.25, 0.02)

	walkTo(b, p, "Moon", -35)
	near("the speed of a pawn that stands on the conveyor", p.OnServer().State().Velocity[0], -1.5, 0.01)

	walkTo(b, p, "Moon", -45) // off the conveyor's end
	walkTo(b, p, "Moon", -43)
	use(b, p, 5)
	walkTo(b, p, "Moon", -45.5)
	use(b, p, 8)
	load, trolley := named(b, "Load").State(), named(b, "Trolley").State()
	near("the trolley's place", trolley.Point()[0], -56, 0.02)
	near("the hoisted rope's length", load.Compose(frames.Pose{Position: frames.Local{0, 0.6}}).From(trolley.Pose).Len(), 1.5, 0.03)
	if shown := shown(p.World, named(b, "Load").ID); len(shown.Joints) != 1 || shown.Joints[0].MotorSpeed != -1 {
		t.Errorf("the client has the joints %+v", shown.Joints)
	}

	corrections = placed(b, p, "Shuttle", -1.5, -0.6)
	use(b, p, 0.5)
	walkTo(b, p, "Shuttle", -3.6)
	use(b, p, 1) // the door
	keys(p).X = -full
	b.Run(5)
	post := frames.Pose{Position: frames.Local{-1.5, -1.5 + rules.ButtonHeight}}
	near("the tether's length", placeIn(p.OnServer(), shipOf(b, "Shuttle").Frame).From(post).Len(), 14, 0.05)
	use(b, p, 0.3)
	if near("the pawn's joints", float64(len(p.OnServer().Joints)), 0, 0); p.OnServer().In().Name() != "Moon" {
		t.Error("the pawn never left the shuttle")
	}
}

func TestAJointThatBreaksGoesFromEveryClient(t *testing.T) {
	b := start(t, plain+"[[platform]]\nname = 'beam'\nframe = 'planet'\nposition = [2, 205006]\n"+
		"[[prop]]\nname = 'lamp'\nframe = 'planet'\nposition = [2, 205003]\nmass = 10\n"+
		"[[joint]]\nkind = 'rod'\nbody = 'lamp'\nto = 'beam'\nlength = 3\nstrength = 500\n")
	p, lamp := b.Play("one", "rtt=150ms"), named(b, "lamp")
	if y := lamp.State().Point()[1]; math.Abs(y-205003) > 0.01 || len(shown(p.World, lamp.ID).Joints) != 1 {
		t.Fatalf("the lamp hangs at %v", y)
	}
	b.Check(lamp.Body.ApplyImpulse(mgl64.Vec2{0, -300}, 0))
	b.Run(3)
	if at := shown(p.World, lamp.ID).Replica.State.Point(); at[1] > 205001 || len(lamp.Joints)+len(shown(p.World, lamp.ID).Joints) != 0 {
		t.Errorf("it is drawn at %v, with the joints %v", at, lamp.Joints)
	}
}
