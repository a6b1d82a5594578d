package endtoend

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	tiles "github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/sim"
)

// liner is a ship of 2,000 tiles, with ten decks.
func liner(motion string) string {
	deck := strings.Repeat(strings.Repeat("#.........", 5)+"\n", 3) + strings.Repeat("#", 50) + "\n"
	return fmt.Sprintf("[[ship]]\nname = 'liner'\n%s\ntiles = '''\n%s'''\n", motion, strings.Repeat(deck, 10))
}

// extraBytes returns how many more bytes each player is sent in the seconds after something than in as many before.
// It counts each repeat of a change that is not yet acknowledged.
func extraBytes(b *testbed.Bed, do func()) (extra []float64) {
	const window = 5 // s, of BytesInPerS
	b.Run(window + 1)
	for _, p := range b.Players {
		extra = append(extra, -p.Stats().BytesInPerS*window)
	}
	began := b.Clock.Now().Seconds()
	b.Run(0.5)
	do()
	b.Run(window - (b.Clock.Now().Seconds() - began))
	for i, p := range b.Players {
		extra[i] += p.Stats().BytesInPerS * window
	}
	return extra
}

func TestATileTravelsInFewBytes(t *testing.T) {
	b := start(t, everyTool+liner("")+spawn("liner", -20, -18.1))
	b.Play("one", "rtt=50ms").FPS = 20
	ship := face(shipOf(b, "liner"))
	var earlier []tiles.Change
	for x := range 300 {
		earlier = append(earlier, tiles.Change{Cell: tiles.Cell{X: x % 50, Y: 40 + x/50}, Tile: tiles.Tile(scenario.Hull)})
	}
	b.Check(rules.EditShip(ship, ship, earlier...))
	cut := tiles.Cell{X: 25, Y: 20}
	extra := extraBytes(b, func() { b.Check(rules.EditShip(ship, ship, tiles.Change{Cell: cut})) })
	t.Logf("a tile took %.0f bytes", extra[0])
	if seen := rules.HullOf(faceOf(b.Players[0].World).Entity(ship.ID())); extra[0] <= 0 || extra[0] >= 200 || seen.At(cut) != tiles.Empty {
		t.Errorf("a tile took %.0f bytes, and the client has %q there", extra[0], seen.Tile(cut))
	}
}

func TestAStrokeTravelsInFewBytes(t *testing.T) {
	b := start(t, everyTool+"[[asteroid]]\nposition = [32, 32]\nradius = 25\n[[cave]]\nposition = [32, 32]\nto = [45, 32]\nradius = 3\n"+spawn("", 32, 32))
	p := b.Play("one", "rtt=50ms")
	p.FPS = 20
	server, wall := faceOf(b.Server.World), frames.Local{32, 35.5}
	extra := extraBytes(b, func() {
		b.Check(rules.Carve(server, nil, server.Root(), terrain.Disc{Centre: mgl64.Vec2{32, 29}, Radius: 1.5}))
	})
	t.Logf("a stroke took %.0f bytes", extra[0])
	if seen := rules.GroundDepth(faceOf(p.World), faceOf(p.World).Root(), frames.Local{32, 28}); extra[0] <= 0 || extra[0] >= 200 || seen > 0 {
		t.Errorf("a stroke took %.0f bytes, and the client has %g m of rock there", extra[0], seen)
	}

	extra = extraBytes(b, func() {
		*keys(p) = rules.Input{Cut: true, Point: rules.PointOf(mgl64.Vec2{0, 5})}
		b.Until("a stroke is made", 1, func() bool { return rules.GroundDepth(faceOf(p.World), faceOf(p.World).Root(), wall) < 0 })
		if rules.GroundDepth(server, server.Root(), wall) < 0 {
			t.Error("the stroke was not predicted")
		}
		*keys(p) = rules.Input{}
	})
	t.Logf("a pull of the trigger took %.0f bytes, with the tool's state and its effect", extra[0])
	if rules.GroundDepth(server, server.Root(), wall) > 0 {
		t.Error("the server did not make the stroke")
	}
	wantCorrections(t, p, 0)
}

func TestALongAbsentPlayerComesBackOnTheirPiece(t *testing.T) {
	b := start(t, everyTool+barge("spin = 0.05")+spawn("barge", 10, -1), "tick.rate=20")
	b.RestartAs(open(rules.Game))
	b.Play("one", "").Leave()
	b.Run(61)
	ship := face(shipOf(b, "barge"))
	if riders := ship.Frame().AppendBodies(nil); len(riders) != 0 {
		t.Fatal("the pawn still waits in the world")
	}
	var cut []tiles.Change
	for y := range 6 {
		cut = append(cut, tiles.Change{Cell: tiles.Cell{X: 22, Y: y}})
	}
	b.Check(rules.EditShip(ship, ship, cut...))
	b.Run(5)
	pawn := b.Play("one", "").OnServer()
	if at := pawn.State().Point(); pawn.In().Name() != "Piece of barge" || distance(at, -1.5, -1.15) > 0.05 {
		t.Errorf("the pawn is at %v in %q", at, pawn.In().Name())
	}
}

func TestDockedShipsFlyAsOneLetPawnsThroughAndPart(t *testing.T) {
	b := start(t, everyTool+`
[[ship]]
name = "tug"
position = [-5, 0.4]
tiles = '''
########
#......P
#.S....P
########
'''
[[ship]]
name = "barge"
position = [8, 0]
tiles = '''
################
P..............#
P..............#
################
'''
`+spawn("tug", -1.5, 0))
	p := b.Play("one", "rtt=150ms")
	p.FPS = 30
	tug, barge := shipOf(b, "tug"), shipOf(b, "barge")
	hold := func(input rules.Input, seconds float64) {
		*keys(p) = input
		b.Run(seconds)
		*keys(p) = rules.Input{}
		b.Run(0.4)
	}
	gap := func() float64 { return distance(frames.Convert(barge.State(), barge.In(), tug.Frame).Point(), 12, 0) }
	b.Run(1)
	hold(rules.Input{Use: true}, 0.1)
	hold(rules.Input{Held: rules.Held{Y: full, Boost: true}}, 1)
	if spin := barge.State().Spin; gap() > 0.002 || barge.State().Velocity[1] < 100 || spin > 1e-3 || spin < -1e-3 {
		t.Fatalf("under thrust the ports are %g m apart, and the barge has %+v", gap(), barge.State())
	}

	hold(rules.Input{Use: true}, 0.1)
	hold(rules.Input{Held: rules.Held{X: full}}, 1.5)
	if p.OnServer().In() != barge.Frame {
		t.Fatalf("the pawn has walked to %v in %q", p.OnServer().State().Point(), p.OnServer().In().Name())
	}
	hold(rules.Input{Use: true}, 2)
	if gap() < 1.5 || p.OnServer().In() != barge.Frame {
		t.Errorf("after undocking the ports are %g m apart", gap())
	}
	wantCorrections(t, p, 0)
}

func TestBuildingOnADockedPortWeldsTwoShipsIntoOne(t *testing.T) {
	b := start(t, everyTool+"[[ship]]\nname = 'a'\ntiles = '''\n######\n#.S..P\n#....P\n######\n'''\n"+
		"[[ship]]\nname = 'b'\nposition = [7.5, 0]\ntiles = '''\n########\nP......#\nP......#\n########\n'''\n"+spawn("b", 0, 0))
	p := b.Play("one", "rtt=150ms")
	*keys(p) = rules.Input{Build: true, Point: rules.PointOf(mgl64.Vec2{-3.5, 0.5})}
	b.Until("the pawn is in the one ship", 4, func() bool { return p.Pawn().In().Name() == "a" })
	*keys(p) = rules.Input{}
	b.Run(1)
	ship := rules.HullOf(face(shipOf(b, "a")))
	if b.Server.World.FrameNamed("b") != nil || p.World.FrameNamed("b") != nil || ship.Count() != 56 || len(ship.Doors) != 0 {
		t.Errorf("the ship has %d tiles and %d doors", ship.Count(), len(ship.Doors))
	}
	wantCorrections(t, p, 0)
}

func TestAHoleWakesWhatRestedThereAndOutlastsAJourney(t *testing.T) {
	b := start(t, everyTool+plain+spawn("planet", 1500, 205001)+"[[prop]]\nframe = 'planet'\nposition = [4, 205000.4]\n")
	p := b.Play("one", "rtt=100ms")
	p.FPS = 20
	w, hole := faceOf(p.World), frames.Local{4, 204999.5}
	crate := b.Server.World.Entity(props(p)[0].ID)
	if !crate.Body.Asleep() {
		t.Fatal("the crate is awake")
	}
	*keys(p) = rules.Input{Build: true, Point: rules.PointOf(mgl64.Vec2{4, -0.9})}
	b.Run(0.5)
	if job := rules.Tools.Get(face(p.OnServer())).Job; job != rules.Blocked || !crate.Body.Asleep() {
		t.Errorf("filling under the crate is job %d", job)
	}
	server := faceOf(b.Server.World)
	*keys(p) = rules.Input{}
	b.Check(rules.Carve(server, nil, crate.In(), terrain.Disc{Centre: mgl64.Vec2(hole), Radius: 2}))
	b.Run(2)
	if y := crate.State().Point()[1]; y > 204998.2 || y < 204997.5 {
		t.Errorf("the crate is at y = %v, over a hole that is 2.5 m deep", y)
	}

	loaded := func() bool { return rules.Ground.Loaded(w, w.FrameNamed("planet"), terrain.KeyAt(mgl64.Vec2(hole))) }
	keys(p).Travel = true
	b.Until("the ground is let go", 5, func() bool { return !loaded() })
	keys(p).Travel = true
	b.Until("it is back", 5, func() bool { return loaded() && p.Pawn().Simulated })
	hit, found := w.FrameNamed("planet").RaycastAcross(frames.Local{4, 205001}, frames.Local{4, 204990}, rules.GroupGround)
	if !found || distance(hit.Point, 4, 204997.5) > 0.05 {
		t.Errorf("the client's ground is at %v", hit.Point)
	}
}

func TestSalvageStartsAgainWithItsRockAndItsWreckWhole(t *testing.T) {
	b := start(t, "salvage")
	p := b.Play("one", "")
	p.FPS = 20
	server, wreck, rock := faceOf(b.Server.World), face(shipOf(b, "Petrel")), frames.Local{-22, 0}
	whole := rules.HullOf(wreck).Count()
	b.Check(rules.Carve(server, nil, wreck.In(), terrain.Disc{Centre: mgl64.Vec2(rock), Radius: 2}))
	b.Check(rules.EditShip(wreck, wreck, tiles.Change{Cell: tiles.Cell{X: 5}}))
	score := *rules.Progress.Get(server)
	score.Ended = server.Tick()
	rules.Progress.Set(server, score)
	b.Run(0.5)
	keys(p).Restart = true
	b.Run(2)
	for _, w := range []*sim.World{faceOf(b.Server.World), faceOf(p.World)} {
		ship := w.Owner(w.FrameNamed("Petrel"))
		if rules.HullOf(ship).Count() != whole || rules.GroundDepth(w, ship.In(), rock) < 1 || rules.GroundDepth(w, ship.In(), frames.Local{}) > -1 {
			t.Errorf("server %v: the wreck has %d tiles of %d, and the rock is %g m deep", w.Server(), rules.HullOf(ship).Count(), whole, rules.GroundDepth(w, ship.In(), rock))
		}
	}
}
