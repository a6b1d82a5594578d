package hull_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sim/simtest"
	"github.com/orrery/orrery/systems"
)

func moving(x, y, angle float64, velocity mgl64.Vec2, spin float64) frames.State {
	return frames.State{Pose: frames.Pose{Position: frames.Local{x, y}, Angle: angle}, Velocity: velocity, Spin: spin}
}

func (y *yard) launch(s *simtest.Stepper, state frames.State, rows ...string) *sim.Entity {
	ship, err := y.ships.Spawn(s.Server(), Design{Plan: hull.Draw(rows...)}, sim.Place{State: state})
	check(err)
	return ship
}

func (y *yard) board(ship *sim.Entity, x, row int) *sim.Entity {
	at := sim.Place{In: ship.Frame()}
	at.Position = y.hulls.Grid(ship).Middle(hull.Cell{X: x, Y: row})
	worker, err := y.workers.Spawn(ship.World(), struct{}{}, at)
	check(err)
	return worker
}

// momentum sums that of every ship's solid tiles, one by one, with the angular momentum about the root's origin.
func (y *yard) momentum(w *sim.World, leaveOut frames.Local) (sum mgl64.Vec3) {
	for ship := range y.ships.All(w) {
		state, grid := ship.State(), y.hulls.Grid(ship)
		for c := range grid.Find('#') {
			at, velocity := state.Compose(frames.Pose{Position: grid.Middle(c)}).Point(), state.VelocityAt(grid.Middle(c))
			if at != leaveOut {
				sum = sum.Add(mgl64.Vec3{velocity[0], velocity[1], fmath.Cross(at, velocity) + state.Spin/6}.Mul(100))
			}
		}
	}
	return sum
}

var nowhere = frames.Local{math.NaN(), 0}

func inRoot(e *sim.Entity) frames.State { return frames.Convert(e.State(), e.In(), e.World().Root()) }

func wantClose(t *testing.T, what string, got, want mgl64.Vec3, within float64) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

var dumbbell = []string{
	"#####   ####",
	"#...#####..#",
	"#####   ####",
}

func TestACutKeepsMomentumAndTakesRidersAndJointsAlong(t *testing.T) {
	y := newYard()
	s := simtest.New(t, y.Game, "")
	ship, buoy := y.launch(s, moving(30, -8, 0.7, mgl64.Vec2{40, 5}, 0.6), dumbbell...), y.launch(s, moving(0, 90, 0, mgl64.Vec2{}, 0), "#")
	stays, leaves := y.board(ship, 2, 1), y.board(ship, 10, 1)
	check(ship.Join(physics.JointDef{Key: 3, Kind: physics.Rope, A: buoy.Body().Key(), AnchorB: mgl64.Vec2{5.5, 1}, Length: 500}))
	check(buoy.Join(physics.JointDef{Key: 1, Kind: physics.Rope, A: ship.Body().Key(), AnchorA: mgl64.Vec2{5.5, -1}, Length: 500}))
	check(buoy.Join(physics.JointDef{Key: 2, Kind: physics.Rope, A: ship.Body().Key(), AnchorA: mgl64.Vec2{-5.5, -1}, Length: 500}))
	s.Run(0.1)

	cut := hull.Cell{X: 6, Y: 1}
	before := y.momentum(s.Server(), ship.State().Compose(frames.Pose{Position: y.hulls.Grid(ship).Middle(cut)}).Point())
	stayed, left := stays.State(), inRoot(leaves)
	pieces, err := y.hulls.Set(ship, ship, hull.Change{Cell: cut})
	if err != nil || len(pieces) != 1 {
		t.Fatalf("%d pieces: %v", len(pieces), err)
	}
	piece := pieces[0]
	wantClose(t, "the momentum", y.momentum(s.Server(), nowhere), before, 1e-6)
	if ship.Body().MassData().Mass != 1300 || piece.Body().MassData().Mass != 1100 {
		t.Errorf("the ship weighs %g kg and the piece %g", ship.Body().MassData().Mass, piece.Body().MassData().Mass)
	}
	if now := inRoot(leaves); stays.State() != stayed || leaves.In() != piece.Frame() || now.From(left.Pose).Len()+now.Velocity.Sub(left.Velocity).Len() > 1e-9 {
		t.Errorf("the riders went from %v and %v to %v and %v", stayed, left, stays.State(), now)
	}
	own, theirs := piece.Joints(), buoy.Joints()
	if len(ship.Joints()) != 0 || len(own) != 1 || own[0].AnchorB != (mgl64.Vec2{2, 1}) ||
		theirs[0].A != piece.Body().Key() || theirs[0].AnchorA != (mgl64.Vec2{2, -1}) || theirs[1].A != ship.Body().Key() {
		t.Errorf("the ship has %v, the piece %v and the buoy %v", ship.Joints(), own, theirs)
	}
	s.Run(2)
	wantClose(t, "the momentum later", y.momentum(s.Server(), nowhere), before, 1e-3)
}

func TestAnAbsentPlayerComesBackOnTheirPiece(t *testing.T) {
	y := newYard()
	s := simtest.New(t, y.Game, "")
	ship := y.launch(s, moving(0, 0, 0, mgl64.Vec2{9, 0}, 0.2), "######  ###", "#########.#", "######  ###")
	s.Join("Ada", "").Leave()
	s.Run(1)
	pieces, err := y.hulls.Set(ship, ship, hull.Change{Cell: hull.Cell{X: 6, Y: 1}})
	check(err)
	s.Run(2)
	ada := s.Join("Ada", "")
	if in := ada.World().Owner(ada.Entity().In()); in.ID() != pieces[0].ID() {
		t.Errorf("Ada is in entity %d, and her piece is %d", in.ID(), pieces[0].ID())
	}
}

func TestATileIsNotPlacedIntoABody(t *testing.T) {
	y := newYard()
	s := simtest.New(t, y.Game, "")
	ship := y.launch(s, frames.State{}, dumbbell...)
	y.board(ship, 2, 1)
	y.launch(s, moving(0.5, 1.2, 0, mgl64.Vec2{}, 0), "#")
	free := hull.Change{Cell: hull.Cell{X: 1, Y: 1}, Tile: '#'}
	for _, taken := range []hull.Cell{{X: 2, Y: 1}, {X: 6, Y: 2}} {
		if _, err := y.hulls.Set(ship, ship, free, hull.Change{Cell: taken, Tile: '#'}); !errors.Is(err, hull.ErrOccupied) || y.hulls.Grid(ship).At(free.Cell) != '.' {
			t.Errorf("a tile at %v: %v", taken, err)
		}
	}
	if _, err := y.hulls.Set(ship, ship, free); err != nil || ship.Frame().Bounds().HalfSize != (mgl64.Vec2{4.5, 0.5}) {
		t.Errorf("after a tile beside the rider the bounds are %+v: %v", ship.Frame().Bounds(), err)
	}
}

func TestARefusedEditIsTakenBack(t *testing.T) {
	y := newYard()
	s := simtest.New(t, y.Game, "")
	ship := y.launch(s, frames.State{}, "#####  ##", "#...#####", "#####  ##")
	ada := s.Join("Ada", "rtt=300ms")
	*simtest.Controls(ada, y.input) = Order{Set: true, X: 5, Y: 1}
	s.Run(0.05)
	_, err := y.hulls.Set(ship, ship, hull.Change{Cell: hull.Cell{X: 5, Y: 2}, Tile: '#'}, hull.Change{Cell: hull.Cell{X: 6, Y: 2}, Tile: '#'})
	check(err)
	s.Run(2)
	var seen []*sim.Entity
	for e := range y.ships.All(ada.World()) {
		seen = append(seen, e)
	}
	if len(seen) != 1 || !seen[0].Body().Structure().Equal(ship.Body().Structure()) {
		t.Errorf("Ada sees %d ships where a bridge held the ship together", len(seen))
	}
}

func TestDockingHasNoJumpOrSwingAndKeepsMomentum(t *testing.T) {
	y := newYard()
	var own, other hull.Port
	met := false
	y.Authority(systems.Tick, "dock", "docks the two", func(*sim.World) {
		var err error
		met, err = hull.Dock(own, other, 1)
		check(err)
	})
	s := simtest.New(t, y.Game, "")
	a := y.launch(s, moving(0, 0, 0.1, mgl64.Vec2{21, 0.3}, 0.05), "####", "#...", "####")
	b := y.launch(s, moving(9, 0.6, 0, mgl64.Vec2{20, 0}, 0), "############", "...........#", "############")
	own, other = hull.Port{Of: a, At: mgl64.Vec2{2, 0}}, hull.Port{Of: b, At: mgl64.Vec2{-6, 0}, Facing: math.Pi}
	rider := y.board(b, 5, 1)
	before, last := y.momentum(s.Server(), nowhere), own.Gap(other)
	s.Until("the ports meet", 5, func() bool {
		gap := own.Gap(other)
		if gap.From(last.Pose).Len() > 0.03 || gap.Point() != last.Point() && fmath.Len(gap.Point()) > fmath.Len(last.Point())+1e-3 {
			t.Fatalf("the gap went from %v to %v in a tick", last.Pose, gap.Pose)
		}
		last = gap
		return met
	})
	s.Run(0.5)
	if gap := own.Gap(other); fmath.Len(gap.Point()) > 1e-3 || math.Abs(gap.Angle)+math.Abs(gap.Spin) > 1e-3 {
		t.Errorf("the ports stand at %+v", gap)
	}
	// Drawing in moves the two about their centre of mass, which changes their inertia but not their spin.
	wantClose(t, "the momentum", y.momentum(s.Server(), nowhere), before, 0.1*math.Abs(before[2]))
	wantClose(t, "the linear momentum", y.momentum(s.Server(), nowhere).Vec2().Vec3(0), before.Vec2().Vec3(0), 1e-6)

	hull.Accelerate(hull.Docked(b), b.In(), mgl64.Vec2{0, 5}, 0.3)
	if gap := own.Gap(other); gap.Velocity.Len()+math.Abs(gap.Spin) > 1e-3 {
		t.Errorf("a push of the whole strains the ports: %+v", gap)
	}

	before, was := y.momentum(s.Server(), nowhere), inRoot(rider)
	check(y.hulls.Merge(a, b))
	wantClose(t, "the merged momentum", y.momentum(s.Server(), nowhere), before, 1e-4*before.Len())
	if y.hulls.Grid(a).Count() != 48 || len(a.Joints()) != 0 || rider.In() != a.Frame() || inRoot(rider).From(was.Pose).Len() > 1e-9 {
		t.Errorf("the merged hull has %d tiles and %d joints, and the rider is at %v", y.hulls.Grid(a).Count(), len(a.Joints()), inRoot(rider))
	}
}

// liner returns a hull of 2,000 tiles: ten decks, with a bulkhead every 10 m.
func liner() (rows []string) {
	for row := range 40 {
		if row%4 == 0 {
			rows = append(rows, strings.Repeat("#", 50))
		} else {
			rows = append(rows, strings.Repeat("#.........", 5))
		}
	}
	return rows
}

// BenchmarkSet takes one tile from a hull of 2,000 or puts it back, with the copy in its frame and a rider.
func BenchmarkSet(b *testing.B) {
	chequered := make([]string, 40) // no two of its colliders can be merged
	for row := range chequered {
		chequered[row] = strings.Repeat("#.", 26)[row%2:][:50]
	}
	for name, rows := range map[string][]string{"liner": liner(), "chequered": chequered} {
		b.Run(name, func(b *testing.B) {
			y := newYard()
			s := simtest.New(b, y.Game, "")
			ship := y.launch(s, moving(0, 0, 0, mgl64.Vec2{100, 0}, 0.1), rows...)
			y.board(ship, 2, 2)
			for i := 0; b.Loop(); i++ {
				_, err := y.hulls.Set(ship, ship, hull.Change{Cell: hull.Cell{X: 20, Y: 19}, Tile: hull.Tile(i % 2 * '#')})
				check(err)
			}
			b.ReportMetric(float64(len(ship.Body().Structure().Shapes)), "colliders")
		})
	}
}
