package client_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/testbed"
)

func wantStill(t *testing.T, b *testbed.Bed, what string, e *game.Entity) {
	t.Helper()
	b.Run(3)
	before := e.Body.State()
	if b.Run(5); e.Body.State().From(before.Pose).Len() > 2e-3 {
		t.Errorf("%s crept by %v m in 5 s", what, e.Body.State().From(before.Pose))
	}
}

func TestNothingCreepsOnASlopeOrInAHover(t *testing.T) {
	b := testbed.New(t, "tour")
	p := b.Play("one", "")
	p.Controls.X = 1
	b.Until("the pawn is on the ramp", 5, func() bool { return p.OnServer().Body.State().Point()[1] > 205001.3 })
	p.Controls.X = 0
	wantStill(t, b, "a pawn on the ramp", p.OnServer())

	p.Controls.X, p.Controls.Y = -1, 1
	b.Run(2)
	p.Controls.X, p.Controls.Y, p.Controls.Brake = 0, 0, true
	wantStill(t, b, "a hovering pawn", p.OnServer())

	b = testbed.New(t, "skim")
	p = b.Play("one", "")
	p.Controls.Use, p.Controls.Y = true, 1
	b.Run(2)
	p.Controls.Y, p.Controls.Brake = 0, true
	b.Run(2)
	p.Controls.Brake = false
	wantStill(t, b, "a hovering ship", shipOf(b, "Kestrel"))
}

func TestAJumpRisesAsItsSpeedAndGravitySay(t *testing.T) {
	b := testbed.New(t, plain)
	p := b.Play("one", "")
	start, peak := p.Stage.Pawn.State.Point()[1], 0.0
	p.OnFrame = func() { peak = max(peak, p.Stage.Pawn.State.Point()[1]-start) }
	p.Controls.Jump = true
	if b.Run(2); math.Abs(peak-5.4*5.4/(2*9)) > 0.02 {
		t.Errorf("it rose %v m", peak)
	}
}

func TestAShutDoorStopsAPawnFromBothSides(t *testing.T) {
	b := testbed.New(t, "tour")
	p := b.Play("one", "rtt=100ms")
	walk := func(direction float64, want string) {
		t.Helper()
		p.Controls.X = direction
		if b.Run(3); p.OnServer().In().Name() != want {
			t.Fatalf("the pawn is in %s, want %s", p.OnServer().In().Name(), want)
		}
	}
	walk(1, "Tern")
	p.Controls.Use = true
	b.Until("it is in", 2, func() bool { return p.Stage.Pawn.Where.Name() == "Kestrel" && p.Stage.Pawn.State.Point()[0] > -8 })
	p.Controls.X, p.Controls.Use = 0, true
	b.Run(1)
	walk(-1, "Kestrel")
	p.Controls.Use = true
	walk(-1, "Tern")
	wantCorrections(t, p, 0)
}

func TestAStationsDoorOpensForAPawnAndShutsBehindIt(t *testing.T) {
	b := testbed.New(t, "[[ship]]\nname = 'post'\nstation = true\nspin = 0.1\ntiles = '''\n"+
		"###############################\n#..............D..............#\n#..............D..............#\n###############################\n'''\n"+spawn("post", -13, -0.1))
	p, opened := b.Play("one", "rtt=100ms"), false
	door := func() float64 { return p.Stage.Thing(shipOf(b, "post").ID).Extra.Ship().DoorOpen(0) }
	p.OnFrame = func() { opened = opened || door() == 1 }
	p.Controls.X = 1
	if b.Run(7); !opened || door() != 0 || p.Stage.Pawn.State.Point()[0] < 14 {
		t.Errorf("opened %v, and now open by %v; the pawn is at %v", opened, door(), p.Stage.Pawn.State.Point())
	}
	wantCorrections(t, p, 0)
}

func TestAnInertialBallFeelsItsShipAndIsPredicted(t *testing.T) {
	b := testbed.New(t, barge("manoeuvre = 1")+spawn("barge", 0, -1.1)+
		"[[prop]]\nkind = 'ball'\nframe = 'barge'\nposition = [7, -1.6]\ninertial = true\n[[prop]]\nkind = 'ball'\nframe = 'barge'\nposition = [-7, -1.6]\n")
	p := b.Play("one", "rtt=150ms")
	b.Run(6)
	ship := shipOf(b, "barge").ID
	if inertial, plain := p.Stage.Thing(ship + 1).State.Point()[0], p.Stage.Thing(ship + 2).State.Point()[0]; math.Abs(inertial-7) < 1 || math.Abs(plain+7) > 1e-3 {
		t.Errorf("the inertial ball is at %v, and the plain one at %v", inertial, plain)
	}
	wantCorrections(t, p, 0)
}
