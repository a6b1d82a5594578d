package replay

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// recordServer records what happens on a server, with a checkpoint every two seconds. It returns where each entity was after each tick.
func recordServer(t *testing.T, game *world.Game, source string, happen func(*testbed.Bed)) (*Recording, map[uint64]map[world.ID]frames.State) {
	b := testbed.New(t, game, source)
	scenario, err := game.Scenario(source)
	b.Check(err)
	start, err := server.StartOf(server.Options{Scenario: scenario, Settings: settings.Default()}, source)
	b.Check(err)
	path := filepath.Join(t.TempDir(), "world.orec")
	recorder := NewRecorder(Options{Game: game, Path: path, Engine: "builtin", Server: true})
	recorder.Begin()
	places := map[uint64]map[world.ID]frames.State{}
	b.Server.Record("run", start, func(frame *journal.Frame) {
		recorder.Record(frame)
		tick := b.Server.Ticks()
		places[tick] = map[world.ID]frames.State{}
		for e := range b.Server.World.All() {
			places[tick][e.ID] = e.State()
		}
		if tick > 0 && tick%120 == 0 {
			recorder.Checkpoint(b.Server.Save()().Encode)
		}
	})
	happen(b)
	b.Check(recorder.Close())
	data, err := os.ReadFile(path)
	b.Check(err)
	return read(t, data), places
}

func TestAMomentIsTheRecordedWorldAndAnyPlaceInItCanBeTaken(t *testing.T) {
	var bobsPawn world.ID
	r, places := recordServer(t, game, "delivery", func(b *testbed.Bed) {
		ann := b.Play("Ann", "rtt=120ms,loss=10%")
		keys(ann).X = rules.Full
		bob := b.Play("Bob", "", func(o *testbed.Options) { o.Secret = "" })
		keys(bob).X, keys(bob).Jump = -rules.Full, true
		bobsPawn = bob.OnServer().ID
		b.Run(2)
	})
	var m *Moment
	for _, tick := range []uint64{0, 50, 120, 121, 230, 360, 410} {
		var err error
		m, err = r.MomentAt(game, nil, r.Frames[tick].At)
		if err != nil || m.Caveat != "" || m.Saved.World.Tick != tick || len(m.Saved.World.Records) != len(places[tick]) {
			t.Fatalf("tick %d: %v, %+v", tick, err, m)
		}
		for _, record := range m.Saved.World.Records {
			if want := places[tick][record.ID]; record.State != want {
				t.Errorf("at tick %d entity %d is at %v, and was at %v", tick, record.ID, record.State, want)
			}
		}
	}
	config := settings.Default()
	config.Player.Name = "Bob"
	s, err := session.Start(t.Context(), session.Options{Game: game, Scenario: m.Scenario, Saved: m.Saved, Settings: config, Virtual: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for s.Client.Welcome == nil {
		if s.Client.Err() != nil || s.Clock.Now() > time.Second {
			t.Fatal("there is no welcome:", s.Client.Err())
		}
		s.Advance(time.Second / 60)
		s.Frame(reflect.Value{})
	}
	if welcome := s.Client.Welcome; !slices.Equal(m.Players, []string{"Ann", "Bob"}) || welcome.Pawn != bobsPawn || welcome.Name != "Bob" {
		t.Errorf("of %q, %s has the pawn %d, and Bob had %d", m.Players, welcome.Name, welcome.Pawn, bobsPawn)
	}
}

// drifting is a game whose one ball goes at some speed.
func drifting(speed float64, components ...string) *world.Game {
	g := sim.NewGame("drift", "1")
	for _, name := range components {
		sim.NewComponent[int](g, name)
	}
	balls := sim.NewKind(g, "ball", func(*sim.Entity, *struct{}) sim.Parts { return sim.Parts{Body: &physics.BodyDef{Mass: 1}} })
	g.OnStart(func(w *sim.World) error {
		_, err := balls.Spawn(w, struct{}{}, sim.Place{})
		return err
	})
	g.Authority(systems.Tick, "drift", "keeps the ball at its speed", func(w *sim.World) {
		for ball := range balls.Each(w) {
			motion := ball.Motion()
			motion.Velocity[0] = speed
			ball.SetMotion(motion)
		}
	})
	return opaque.Open((*opaque.Of[world.Game])(g))
}

func TestANewerBuildPlaysOnFromTheLastCheckpoint(t *testing.T) {
	r, _ := recordServer(t, drifting(1), "", func(b *testbed.Bed) { b.Run(6) })
	m, err := r.MomentAt(drifting(10, "new"), nil, 5*time.Second)
	if err != nil {
		t.Fatal(err)
	}
	// Four seconds are as recorded, and the fifth is under the new rule.
	if x := m.Saved.World.Records[0].State.Point()[0]; math.Abs(x-14) > 1e-9 || !strings.Contains(m.Caveat, "the last 1s") {
		t.Errorf("the ball is at %v, and the caveat is %q", x, m.Caveat)
	}
}
