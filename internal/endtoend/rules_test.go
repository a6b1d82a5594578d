package endtoend

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
)

func wantStill(t *testing.T, b *testbed.Bed, what string, e *world.Entity) {
	t.Helper()
	b.Run(3)
	before := e.Body.State()
	if b.Run(5); e.Body.State().From(before.Pose).Len() > 2e-3 {
		t.Errorf("%s crept by %v m in 5 s", what, e.Body.State().From(before.Pose))
	}
}

func TestNothingCreepsOnASlopeOrInAHover(t *testing.T) {
	b := start(t, "tour")
	p := b.Play("one", "")
	keys(p).X = full
	b.Until("the pawn is on the ramp", 5, func() bool { return p.OnServer().Body.State().Point()[1] > 205001.3 })
	keys(p).X = 0
	wantStill(t, b, "a pawn on the ramp", p.OnServer())

	keys(p).X, keys(p).Y = -full, full
	b.Run(2)
	keys(p).X, keys(p).Y, keys(p).Brake = 0, 0, true
	wantStill(t, b, "a hovering pawn", p.OnServer())

	b = start(t, "skim")
	p = b.Play("one", "")
	keys(p).Use, keys(p).Y = true, full
	b.Run(2)
	keys(p).Y, keys(p).Brake = 0, true
	b.Run(2)
	keys(p).Brake = false
	wantStill(t, b, "a hovering ship", shipOf(b, "Kestrel"))
}

func TestAJumpRisesAsItsSpeedAndGravitySay(t *testing.T) {
	b := start(t, plain)
	p := b.Play("one", "")
	start, peak := drawn(p).State.Point()[1], 0.0
	p.OnFrame = func() { peak = max(peak, drawn(p).State.Point()[1]-start) }
	keys(p).Jump = true
	if b.Run(2); math.Abs(peak-5.4*5.4/(2*9)) > 0.02 {
		t.Errorf("it rose %v m", peak)
	}
}

func TestAShutDoorStopsAPawnFromBothSides(t *testing.T) {
	b := start(t, "tour")
	p := b.Play("one", "rtt=100ms")
	walk := func(direction int8, want string) {
		t.Helper()
		keys(p).X = direction
		if b.Run(3); p.OnServer().In().Name() != want {
			t.Fatalf("the pawn is in %s, want %s", p.OnServer().In().Name(), want)
		}
	}
	walk(full, "Tern")
	keys(p).Use = true
	b.Until("it is in", 2, func() bool { return drawn(p).In.Name() == "Kestrel" && drawn(p).State.Point()[0] > -8 })
	keys(p).X, keys(p).Use = 0, true
	b.Run(1)
	walk(-full, "Kestrel")
	keys(p).Use = true
	walk(-full, "Tern")
	wantCorrections(t, p, 0)
}

func TestAStationsDoorOpensForAPawnAndShutsBehindIt(t *testing.T) {
	b := start(t, "[[ship]]\nname = 'post'\nstation = true\nspin = 0.1\ntiles = '''\n"+
		"###############################\n#..............D..............#\n#..............D..............#\n###############################\n'''\n"+spawn("post", -13, -0.1))
	p, opened := b.Play("one", "rtt=100ms"), false
	door := func() float64 {
		ship, _ := rules.Ships.Drawn(face(p.World.Entity(shipOf(b, "post").ID)))
		return ship.DoorOpen(0)
	}
	p.OnFrame = func() { opened = opened || door() == 1 }
	keys(p).X = full
	if b.Run(7); !opened || door() != 0 || drawn(p).State.Point()[0] < 14 {
		t.Errorf("opened %v, and now open by %v; the pawn is at %v", opened, door(), drawn(p).State.Point())
	}
	wantCorrections(t, p, 0)
}

func TestAnInertialBallFeelsItsShipAndIsPredicted(t *testing.T) {
	b := start(t, barge("manoeuvre = 1")+spawn("barge", 0, -1.1)+
		"[[prop]]\nkind = 'ball'\nframe = 'barge'\nposition = [7, -1.6]\ninertial = true\n[[prop]]\nkind = 'ball'\nframe = 'barge'\nposition = [-7, -1.6]\n")
	p := b.Play("one", "rtt=150ms")
	b.Run(6)
	ship := shipOf(b, "barge").ID
	if inertial, plain := p.World.Entity(ship + 1).Replica.State.Point()[0], p.World.Entity(ship + 2).Replica.State.Point()[0]; math.Abs(inertial-7) < 1 || math.Abs(plain+7) > 1e-3 {
		t.Errorf("the inertial ball is at %v, and the plain one at %v", inertial, plain)
	}
	wantCorrections(t, p, 0)
}
