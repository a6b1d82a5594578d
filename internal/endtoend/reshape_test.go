package endtoend

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	tiles "github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

const everyTool = "tool = ['dig', 'fill', 'cut', 'build']\n"

// breakers is two ships that are about to dock, in sight of a moon whose top is at the corner of four chunks.
var breakers = everyTool + `
[[planet]]
name = "moon"
position = [0, -170]
radius = 64
reach = 20
plain = 20

[[prop]]
frame = "moon"
position = [0, 64.4]
count = 4
spread = [16, 0]

[[ship]]
name = "left"
position = [-14, 0.3]
velocity = [1.2, 0]
tiles = '''
####################
#.....D.....#......P
#..c..D..c.......c.P
####################
'''

[[ship]]
name = "right"
position = [9, 0]
spin = 0.01
tiles = '''
################
P......#.......#
P...c......c...#
################
'''
` + spawn("left", 4, 0) + spawn("moon", 0, 65)

// shapesOf returns all that follows from a world's edits: each ship's colliders, mass and bounds, and the moon's top.
func shapesOf(w *world.World) map[string]string {
	found := map[string]string{}
	for ship := range rules.ShipKind.All(faceOf(w)) {
		found[fmt.Sprint("ship ", ship.ID())] = fmt.Sprint(rules.HullOf(ship).Plan(), ship.Body().Structure(), ship.Frame().Bounds(), len(ship.Joints()))
	}
	for _, key := range []terrain.Key{{X: -1}, {}, {X: -1, Y: 1}, {Y: 1}} {
		if packed := rules.Ground.Read(faceOf(w), w.FrameNamed("moon"), key); packed != nil {
			found[fmt.Sprint("chunk ", key)] = fmt.Sprint(terrain.Colliders(packed.Chunk))
		}
	}
	return found
}

func wantSameShapes(t *testing.T, who string, got, want map[string]string) {
	t.Helper()
	for name := range maps.Keys(want) {
		if got[name] != want[name] {
			t.Errorf("%s differs from the server in %s:\n%.300s\n%.300s", who, name, got[name], want[name])
		}
	}
	if len(got) != len(want) {
		t.Errorf("%s has %d ships and chunks, and the server %d", who, len(got), len(want))
	}
}

// tileMomentum sums that of the solid tiles of the ships, but for some cells of one, with the angular momentum about the origin.
func tileMomentum(w *sim.World, cut *sim.Entity, without map[tiles.Cell]bool) (sum mgl64.Vec3) {
	for ship := range rules.ShipKind.All(w) {
		h, state := rules.HullOf(ship), frames.Convert(ship.State(), ship.In(), w.Root())
		for c := range h.Find(tiles.Tile(scenario.Hull)) {
			if ship != cut || !without[c] {
				at, velocity := state.Compose(frames.Pose{Position: h.Middle(c)}).Point(), state.VelocityAt(h.Middle(c))
				sum = sum.Add(mgl64.Vec3{velocity[0], velocity[1], at[0]*velocity[1] - at[1]*velocity[0] + state.Spin/6})
			}
		}
	}
	return sum
}

// slash cuts a ship through along a random column, but for a port, and checks what that does to the momentum.
func slash(t *testing.T, w *sim.World, random *rand.Rand) {
	var ships []*sim.Entity
	for ship := range rules.ShipKind.All(w) {
		ships = append(ships, ship)
	}
	ship := ships[random.IntN(len(ships))]
	box, cut := rules.HullOf(ship).Box(), map[tiles.Cell]bool{}
	var changes []tiles.Change
	for c := (tiles.Cell{X: box.Low.X + random.IntN(box.High.X-box.Low.X), Y: box.Low.Y}); c.Y < box.High.Y; c.Y++ {
		if rules.HullOf(ship).Tile(c) != scenario.Port {
			changes, cut[c] = append(changes, tiles.Change{Cell: c}), true
		}
	}
	before := tileMomentum(w, ship, cut)
	if err := rules.EditShip(ship, ship, changes...); err != nil {
		t.Error(err)
	}
	if after := tileMomentum(w, nil, nil); after.Sub(before).Len() > 1e-8 {
		t.Errorf("a cut changed the momentum from %v to %v", before, after)
	}
}

// looseMomentum returns the linear momentum of what is in the root, and says what that is made of.
// Nothing pushes those bodies from outside, unless one is a pawn with its jetpack.
func looseMomentum(w *sim.World) (sum mgl64.Vec2, masses map[sim.ID]float64) {
	masses = map[sim.ID]float64{}
	for _, body := range w.Root().AppendBodies(nil) {
		mass := body.MassData()
		sum = sum.Add(body.State().VelocityAt(frames.Local(mass.Centre)).Mul(mass.Mass))
		masses[w.Of(body.Key()).ID()] = mass.Mass
		if rules.ShipKind.Data(w.Of(body.Key())) == nil { // it may also touch a rider, or be on its way out of a ship
			return sum, nil
		}
	}
	return sum, masses
}

func wantNobodyInMatter(t *testing.T, w *sim.World) {
	for _, frame := range w.Root().World().AppendFrames(nil) {
		for _, body := range frame.AppendBodies(nil) {
			e := w.Of(body.Key())
			if rules.PawnKind.Data(e) == nil && rules.PropKind.Data(e) == nil {
				continue
			}
			moon := w.FrameNamed("moon")
			if at := frames.Convert(e.State(), e.In(), moon).Point(); rules.GroundDepth(w, moon, at) > 0 {
				t.Fatalf("in tick %d entity %d is in the ground at %v", w.Tick(), e.ID(), at)
			}
			for ship := range rules.ShipKind.All(w) {
				h := rules.HullOf(ship)
				if cell := h.CellAt(frames.Convert(e.State(), e.In(), ship.Frame()).Point()); h.Part(cell).Form == tiles.Full {
					t.Fatalf("in tick %d entity %d is in the tile %v of %s", w.Tick(), e.ID(), cell, ship.Name())
				}
			}
		}
	}
}

func randomWork(random *rand.Rand) rules.Input {
	sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
	build := random.IntN(3) == 0
	return rules.Input{
		Held: rules.Held{X: int8(random.IntN(3)-1) * full / 3, Brake: true}, Use: random.IntN(5) == 0,
		Cut: !build, Build: build, Point: rules.PointOf(mgl64.Vec2{cos, sin}.Mul(1 + 4*random.Float64())),
	}
}

func TestRandomEditsAreTheSameOnEverySide(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			const lossy = "rtt=150ms,jitter=30ms,loss=10%"
			b, random := start(t, breakers), rand.New(rand.NewPCG(seed, 24))
			server, path := faceOf(b.Server.World), filepath.Join(t.TempDir(), "game.orec")
			var (
				momentum         mgl64.Vec2
				masses           map[sim.ID]float64
				docked, balanced int
				slashing         bool
			)
			b.Server.World.Registry.MustAdd(systems.System{Name: "test:watch", Phase: systems.Tracking, Run: func(step systems.Step) {
				now, of := looseMomentum(server)
				if of != nil && reflect.DeepEqual(of, masses) {
					if balanced++; now.Sub(momentum).Len() > 1e-3 {
						t.Fatalf("in tick %d the momentum went from %v to %v", step.Tick, momentum, now)
					}
				}
				if slashing && step.Tick%150 == 0 {
					slash(t, server, random)
				}
				momentum, masses = looseMomentum(server)
				for _, ship := range rules.Ships.All(server) {
					docked += int(ship.Docked)
				}
				if step.Tick%5 == 0 {
					wantNobodyInMatter(t, server)
				}
			}})
			recorder := replay.NewRecorder(replay.Options{Game: open(rules.Game), Path: path, Engine: "builtin"})
			players := []*testbed.Player{b.Join("one", lossy), b.Join("two", lossy)}
			recorder.Attach(players[0].Client)
			players[0].FPS, players[1].FPS = 30, 30
			b.Run(3)
			keys(players[seed%2]).Travel = true
			b.Run(2)
			before := shapesOf(b.Server.World)
			slashing = true
			for range 24 {
				for _, p := range players {
					*keys(p) = randomWork(random)
				}
				b.Run(0.6)
			}
			slashing = false
			for _, p := range players {
				*keys(p) = rules.Input{Held: rules.Held{Brake: true}}
			}
			late := b.Play("late", "rtt=50ms")
			b.Run(1)

			want, dug := shapesOf(b.Server.World), 0
			for name, shapes := range before {
				if strings.HasPrefix(name, "chunk") && want[name] != shapes {
					dug++
				}
			}
			if len(want) < len(before)+2 || dug < 2 || docked == 0 || balanced < 200 {
				t.Errorf("too little happened: %d new pieces, %d chunks dug, docked %d, %d ticks balanced", len(want)-len(before), dug, docked, balanced)
			}
			for _, p := range append(players, late) {
				b.Check(p.Err())
				wantSameShapes(t, p.World.Scene.Self.Name, shapesOf(p.World), want)
			}

			b.Check(recorder.Close())
			recording, err := replay.Open(path)
			b.Check(err)
			defer recording.Close()
			_, err = replay.Verify(t.Context(), recording, open(rules.Game), nil)
			b.Check(err)
			viewer, err := replay.NewPlayer(recording, replay.PlayOptions{Game: open(rules.Game)})
			b.Check(err)
			defer viewer.Close()
			b.Check(viewer.Seek(recording.End()))
			wantSameShapes(t, "the replay", shapesOf(viewer.Client.World), want)

			b.Restart()
			wantSameShapes(t, "the resumed world", shapesOf(b.Server.World), want)
		})
	}
}
