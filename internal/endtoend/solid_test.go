package endtoend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
)

const moon = "[[planet]]\nname = 'M'\nradius = 4000\nplain = 200\n"

func hull(name, keys string, rows ...string) string {
	return fmt.Sprintf("[[ship]]\nname = %q\n%s\ntiles = '''\n%s\n'''\n", name, keys, strings.Join(rows, "\n"))
}

// box returns the rows of a closed room.
func box(width, height int) []string {
	wall := strings.Repeat("#", width)
	return slices.Concat([]string{wall}, slices.Repeat([]string{"#" + strings.Repeat(".", width-2) + "#"}, height-2), []string{wall})
}

func placeIn(e *world.Entity, frame *frames.Frame) frames.State {
	return frames.Convert(e.State(), e.In(), frame)
}

func serversProps(b *testbed.Bed) (list []*world.Entity) {
	for e := range rules.PropKind.All(faceOf(b.Server.World)) {
		list = append(list, b.Server.World.Entity(world.ID(e.ID())))
	}
	return list
}

var hangar = hull("Dock", "station = true\ngravity = 0.0001", slices.Concat(
	[]string{strings.Repeat("#", 40)}, slices.Repeat([]string{strings.Repeat(".", 39) + "#"}, 7), []string{strings.Repeat("#", 40)})...) +
	hull("Parked", "parent = 'Dock'\nposition = [-14, 0]", box(8, 4)...)

func TestALongShipStopsAtOneParkedInAHangar(t *testing.T) {
	b := start(t, hangar+hull("Long", "position = [-45, 0]\nvelocity = [3, 0]", box(20, 4)...)+spawn("Long", 0, 0))
	p := b.Play("one", "rtt=150ms")
	long, parked, nearest := shipOf(b, "Long"), shipOf(b, "Parked"), math.Inf(1)
	for range 600 {
		b.Run(1.0 / 60)
		nearest = min(nearest, placeIn(parked, long.Frame).Point()[0])
	}
	// 44 tiles at 3 m/s meet 20 at rest.
	if speed := (44*long.State().Velocity[0] + 20*parked.State().Velocity[0]) / 44; nearest < 13.98 || nearest > 14.05 || math.Abs(speed-3) > 0.02 {
		t.Errorf("their middles came within %.3f m, and the momentum is that of %.3f m/s", nearest, speed)
	}
	wantCorrections(t, p, 0)
}

func TestAPawnStandsOnTheGroundInAFloorHatch(t *testing.T) {
	rows := slices.Concat(box(12, 5)[:4], []string{"#####..#####"})
	b := start(t, moon+hull("Lander", "parent = 'M'\nposition = [0, 4002.5]", rows...)+spawn("Lander", -3, -0.6)+
		"[[route]]\ndo = 'wait'\nseconds = 3\n[[route]]\ndo = 'walk'\nframe = 'Lander'\n[[route]]\ndo = 'wait'\nseconds = 5\n")
	p := b.Join("one", "rtt=150ms")
	playRoute(b, p, 20)
	at := placeIn(p.OnServer(), b.Server.World.FrameNamed("M")).Point()
	if math.Abs(at[0]) > 0.8 || math.Abs(at[1]-4000-rules.PawnHeight/2) > 0.02 || !rules.Pawns.Get(face(p.OnServer())).Grounded {
		t.Errorf("it is at %v", at)
	}
	keys(p).Jump, keys(p).X, p.Pilot = true, full, nil
	if b.Run(2); p.OnServer().In().Name() != "Lander" || p.OnServer().State().Point()[0] < 2 {
		t.Errorf("a jump does not lead back aboard, but to %v", p.OnServer().State().Point())
	}
	wantCorrections(t, p, 0)
}

func TestGroundIsSolidWhereverItIs(t *testing.T) {
	const moonlet = "[[planet]]\nname = 'Moon'\nparent = 'Parent'\nposition = [0, 6000]\nradius = 100\ngravity = 1.6\n"
	const planet, falling = "[[planet]]\nname = 'Parent'\nradius = 3000\n", "[[prop]]\nposition = [3, 6140]\nvelocity = [0, -20]\n"
	for name, text := range map[string]string{
		"beyond its parent's reach": planet + moonlet,
		"in a frame without bounds": "[[frame]]\nname = 'Parent'\n" + moonlet,
		"on an orbit":               planet + moonlet + "orbit = 0.0001\n",
		"with hardly any frame":     planet + moonlet + "reach = 2\n",
	} {
		b := start(t, text+falling)
		b.Run(20)
		if r := mgl64.Vec2(placeIn(serversProps(b)[0], b.Server.World.FrameNamed("Moon")).Point()).Len(); math.Abs(r-100.4) > 0.2 {
			t.Errorf("%s: the crate is %.2f m from the moon's centre", name, r)
		}
	}
	b := start(t, planet+"[[asteroid]]\nframe = 'Parent'\nposition = [0, 6000]\nradius = 100\n"+strings.Replace(falling, "6140", "6200", 1))
	for range 100 {
		if b.Run(0.1); distance(serversProps(b)[0].State().Point(), 0, 6000) < 60 {
			t.Fatal("a crate goes into an asteroid that is beyond its frame's reach")
		}
	}
}

func TestWhatIsBornOrPutInTheGroundComesOutGently(t *testing.T) {
	for _, depth := range []float64{-0.1, 0.3, 1.5, 3, 70, 4000} {
		b := start(t, moon+fmt.Sprintf("[[prop]]\nframe = 'M'\nposition = [0, %v]\n", 4000-depth))
		crate := serversProps(b)[0]
		for _, how := range []string{"born", "put"} {
			fastest := 0.0
			for range 240 {
				b.Run(1.0 / 60)
				fastest = max(fastest, crate.State().Velocity[1])
			}
			if at := crate.State().Point(); distance(at, 0, 4000.4) > 0.1 || fastest > 3.5 {
				t.Errorf("%s %v m deep, it rose at %.1f m/s and lies at %v", how, depth, fastest, at)
			}
			b.Check(crate.Teleport(crate.In(), frames.State{Pose: frames.Pose{Position: frames.Local{0, 4000 - depth}}}))
		}
	}
}

func TestASpawnPointInAHullGivesTheNearestFreePlace(t *testing.T) {
	b := start(t, moon+hull("Hauler", "parent = 'M'\nposition = [0, 4003]", append(box(12, 5), "############")...)+spawn("M", 0, 4000.9))
	p := b.Play("one", "")
	pawn, ship := placeIn(p.OnServer(), b.Server.World.FrameNamed("M")).Point(), shipOf(b, "Hauler").State().Point()
	if distance(pawn, 0, 4002.85) > 0.05 || distance(ship, 0, 4003) > 0.02 {
		t.Errorf("the pawn is at %v, and the ship at %v", pawn, ship)
	}
}

func TestAShipTurnsAboutItsTiles(t *testing.T) {
	crane := []string{strings.Repeat("#", 20), "########", "##....##", "##....##", "########", "########"}
	b := start(t, moon+hull("Crane", "parent = 'M'\nposition = [0, 4003]", crane...)+hull("Top", "position = [0, 9000]\nspin = 1", crane...))
	// The boom's 20 tiles are 2.5 m over the grid's middle, and the other 32 lie 6 m to its left.
	centre := frames.Pose{Position: frames.Local{-6.0 * 32 / 52, (2.5*20 + 1.5*8 - 1.5*8 - 2.5*8) / 52}}
	was := shipOf(b, "Top").State().Compose(centre)
	b.Run(10)
	if tilt, moved := shipOf(b, "Crane").State().Angle, shipOf(b, "Top").State().Compose(centre).From(was).Len(); math.Abs(tilt) > 0.002 || moved > 1e-3 {
		t.Errorf("the landed one tilts by %.4f rad, and the spinning one's centre of mass has moved %.4f m", tilt, moved)
	}
}

func TestPlayersALightYearApartPlayAsAtTheOrigin(t *testing.T) {
	const far = 9.46e15
	b := start(t, spawn("", 0, 0)+spawn("", far, 0)+fmt.Sprintf("[[prop]]\nposition = [4, 0.3]\n[[prop]]\nposition = [%v, 0.3]\n", far+4))
	near, away := b.Play("near", "rtt=150ms"), b.Play("away", "rtt=150ms")
	b.Check(b.Server.Bring(2, 1))
	b.Run(2)
	before := away.Stats().Corrections
	keys(near).X, keys(away).X = full, full
	b.Run(1)
	keys(near).X, keys(away).X, keys(near).Brake, keys(away).Brake = 0, 0, true, true
	b.Run(12) // the crates drift out of the prediction
	offset := frames.Pose{Position: frames.Local{far, 0}}
	for name, pair := range map[string][2]frames.State{
		"pawns": {drawn(near).State, drawn(away).State}, "crates": {props(near)[0].Replica.State, props(away)[0].Replica.State},
	} {
		if here, there := pair[0].From(frames.Pose{}), pair[1].From(offset); here.Sub(there).Len() > 0.15 || here[0] < 5 {
			t.Errorf("the %s are drawn at %v, and a light-year out at %v", name, here, there)
		}
	}
	speeds := watchSpeed(away, props(away)[0].ID, away.World.Frames.Root)
	if b.Run(1); speeds.most-speeds.least > 0.05 {
		t.Errorf("a light-year out, a drifting crate is drawn at %v to %v m/s", speeds.least, speeds.most)
	}
	wantCorrections(t, near, 0)
	wantCorrections(t, away, before)
}

func TestAThingIsSentByItsExtent(t *testing.T) {
	b := start(t, "[interest]\nradius = 50\n[[spawn]]\n[[prop]]\nkind = 'ball'\nsize = 900\nposition = [480, 0]\n[[prop]]\nposition = [0, 80]\n")
	if seen := props(b.Play("one", "")); len(seen) != 1 || seen[0].Reach < 400 {
		t.Errorf("%d props are sent", len(seen))
	}
}

func TestWhateverPassesTheCheckRuns(t *testing.T) {
	dice := rand.New(rand.NewPCG(7, 7))
	pick := func(values ...float64) string {
		if dice.IntN(2) == 0 {
			return fmt.Sprintf("%e", 10*dice.Float64())
		}
		return fmt.Sprintf("%e", values[dice.IntN(len(values))]*float64(1-dice.IntN(2)*2))
	}
	motion := func() string {
		far, fast := func() string { return pick(0, 1e6, 1e13, 1e17, 1e27) }, func() string { return pick(0, 1e3, 1e8, 1e12) }
		return fmt.Sprintf("position = [%s, %s]\nvelocity = [%s, %s]\nspin = %s\nangle = %s\n", far(), far(), fast(), fast(), pick(0, 100, 1e6), pick(1e12))
	}
	for range 40 {
		in := func() string { return []string{"", "F", "P", "S"}[dice.IntN(4)] }
		text := fmt.Sprintf("[[frame]]\nname = 'F'\nradius = %v\norbit = %s\n%s", []float64{0, 50, 1e27}[dice.IntN(3)], pick(0, 1e6), motion()) +
			fmt.Sprintf("[[planet]]\nname = 'P'\nparent = %q\nradius = %v\n%s", []string{"", "F"}[dice.IntN(2)], []float64{10, 1e9}[dice.IntN(2)], motion()) +
			hull("S", fmt.Sprintf("parent = %q\n%s", []string{"", "F", "P"}[dice.IntN(3)], motion()), box(5, 5)...) +
			fmt.Sprintf("[[prop]]\nframe = %q\nsize = %v\n%s", in(), []float64{0.01, 1, 1000}[dice.IntN(3)], motion()) +
			fmt.Sprintf("[[spawn]]\nframe = %q\nposition = [%s, 0]\n", in(), pick(0, 1e17, 1e27))
		t.Run("", func(t *testing.T) {
			defer func() {
				if t.Failed() {
					t.Log(text)
				}
			}()
			b := start(t, text)
			p := b.Join("one", "")
			keys(p).X = full
			if b.Run(0.5); p.Err() != nil || p.Stats().Snapshots == 0 {
				t.Error(p.Err())
			}
		})
	}
	for _, text := range []string{"\n[[prop]]\nposition = [1e30, 0]", "\n[[frame]]\nvelocity = [0, -1e20]", "[[asteroid]]\nradius = 1\nposition = [1e20, 0]"} {
		if _, err := scenario.Parse("x.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), "x.toml:3") || !strings.Contains(err.Error(), "limit of 1e+") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

// BenchmarkShips runs two fleets of the same density in turns, each with a player aboard.
func BenchmarkShips(b *testing.B) {
	var (
		beds  [2]*testbed.Bed
		spent [2]time.Duration
	)
	for i, count := range []float64{500, 5000} {
		side := 30 * math.Sqrt(count)
		beds[i] = start(b, hull("A", fmt.Sprintf("count = %v\nspread = [%v, %v]\nmanoeuvre = 2", count, side, side), box(10, 5)...)+spawn("A", 0, -0.5))
		beds[i].Play("one", "")
	}
	for b.Loop() {
		for i, bed := range beds {
			bed.Players[0].Stalled = true
			began := time.Now()
			bed.Run(0.25)
			spent[i] += time.Since(began)
		}
	}
	b.ReportMetric(spent[0].Seconds()*1000/15/float64(b.N), "ms/tick-of-500")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "times")
}

func TestAnOnlookerPredictsWhatANearbyShipRunsInto(t *testing.T) {
	b := start(t, hangar+hull("Long", "position = [-45, 0]\nvelocity = [3, 0]", box(20, 4)...)+spawn("", 0, 30))
	p := b.Play("one", "rtt=150ms")
	b.Run(8)
	if pushed := shipOf(b, "Parked").State().Point()[0] + 14; pushed < 1 {
		t.Fatalf("the parked ship has moved by %g m", pushed)
	}
	wantCorrections(t, p, 0)
}
