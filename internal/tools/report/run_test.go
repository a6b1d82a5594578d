package report

import (
	"bytes"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// playtest reports on the server's recording of some play, and on nothing else.
func playtest(t *testing.T, game *sim.Game, scenario string, play func(*testbed.Bed)) *Report {
	t.Helper()
	declared := opaque.Open((*opaque.Of[world.Game])(game))
	bed, path := testbed.New(t, declared, scenario), filepath.Join(t.TempDir(), "world.orec")
	recorder := replay.NewRecorder(replay.Options{Game: declared, Path: path, Engine: "builtin", Server: true, FileOnly: true})
	recorder.Begin()
	bed.Server.Record("run", journal.Start{}, func(frame *journal.Frame) {
		// The real time that a tick takes is the load on this machine. A stall is longer, and in game time.
		if frame.Gauges.ServerTick < time.Second {
			frame.Gauges.ServerTick = 0
		}
		recorder.Record(frame)
	})
	play(bed)
	bed.Check(recorder.Close())
	rep, _, err := Gather("sail", []string{path})
	bed.Check(err)
	return rep
}

// cells returns a table's rows, as the cells of some columns with spaces between.
func cells(t *testing.T, rep *Report, name, columns string) (lines []string) {
	t.Helper()
	tables := rep.Tables()
	var text bytes.Buffer
	if err := tables[slices.IndexFunc(tables, func(table Table) bool { return table.Name == name })].Write(&text); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(&text).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		var picked []string
		for column := range strings.FieldsSeq(columns) {
			picked = append(picked, row[slices.Index(rows[0], column)])
		}
		lines = append(lines, strings.Join(picked, " "))
	}
	return lines
}

func TestTheServersRecordingHasEverybodyAndTheTrueCauses(t *testing.T) {
	rep := playtest(t, rules.Game, "rider", func(bed *testbed.Bed) {
		far, slow := bed.Join("Far", "rtt=500ms,loss=25%"), bed.Join("Slow", "rtt=20ms")
		slow.FPS = 2
		for _, p := range []*testbed.Player{far, slow, bed.Join("Fine", "rtt=20ms")} {
			p.OnFrame = func() {
				testbed.Controls[rules.Input](p).X = int8(bed.Clock.Now()/(700*time.Millisecond)%2*2-1) * rules.Full
			}
		}
		bed.Run(20)
		bed.StallServer(1.5)
		bed.Run(15)
	})
	got := slices.Sorted(slices.Values(cells(t, rep, "players", "player cause")))
	if !slices.Equal(got, []string{"Far network", "Fine server", "Slow client"}) {
		t.Errorf("the players are %s", got)
	}
	for _, p := range rep.Players {
		stalls := slices.DeleteFunc(slices.Clone(p.Moments), func(m health.Moment) bool { return !strings.HasPrefix(m.What, "The server stalled for 1500 ms") })
		if len(stalls) != 1 || (stalls[0].At-20*time.Second).Abs() > 2*time.Second {
			t.Errorf("%s has the stall as %+v", p.Name, stalls)
		}
		if p.Name != "Far" && slices.Contains(health.Blame(p.Moments), health.Network) {
			t.Errorf("%s has a clean link, and %+v", p.Name, p.Moments)
		}
		if p.IsServer {
			continue
		}
		want := map[string][3]float64{"Far": {60, 0.5, 0.25}, "Slow": {2, 0.02, 0}, "Fine": {60, 0.02, 0}}[p.Name]
		if math.Abs(*p.FrameRate-want[0]) > 0.1 || math.Abs(p.RoundTrip.Seconds()-want[1]) > 0.04 || math.Abs(*p.Loss-want[2]) > 0.05 {
			t.Errorf("%s has %v frames a second, a round trip of %v and a loss of %v", p.Name, *p.FrameRate, *p.RoundTrip, *p.Loss)
		}
		if command := p.Command(time.Second); !strings.HasPrefix(command, "sail replay ") || !strings.HasSuffix(command, "--follow="+p.Name) {
			t.Errorf("the command is %s", command)
		}
	}
}

func TestAMistakeInARuleIsNotBlamedOnTheLink(t *testing.T) {
	game := ferry()
	luck := sim.NewComponent[struct{ Roll float64 }](game, "luck").Predicted()
	game.Authority(systems.PostTick, "deal", "gives each player some luck", func(w *sim.World) {
		for p := range w.Players() {
			if luck.Get(p.Entity()) == nil {
				luck.Set(p.Entity(), struct{ Roll float64 }{})
			}
		}
	})
	game.Predicted(systems.Tick, "dice", "rolls dice that no other side has", func(w *sim.World) {
		for _, dice := range luck.Each(w) {
			dice.Roll = rand.Float64()
		}
	})
	rep := playtest(t, game, "", func(bed *testbed.Bed) {
		bed.Play("Ann", "rtt=200ms,loss=10%")
		bed.Run(5)
	})
	ann := rep.Players[1]
	for _, words := range []string{"dice", "luck", "Roll"} {
		if ann.Cause() != health.Rule || !strings.Contains(ann.Summary(), words) {
			t.Errorf("the cause is %q, and lacks %q: %s", ann.Cause(), words, ann.Summary())
		}
	}
}

func TestRunsAndTheirWorldsAreToldApart(t *testing.T) {
	run := func(started int64, scenarios ...string) *replay.Recording {
		r := &replay.Recording{Name: "world.orec", Info: replay.Info{Server: true, Started: time.Unix(started, 0)}}
		for i, scenario := range scenarios {
			notes := &journal.Notes{Scenario: scenario, Joined: []journal.Joined{{Player: i + 1, Name: "Ann", Identity: "a"}}}
			at := time.Duration(i) * time.Minute
			r.Frames = append(r.Frames, journal.Measures{At: at, Notes: notes}, journal.Measures{At: at + time.Minute})
		}
		return r
	}
	rep := study(run(2000, "storm"), run(1000, "tour", "delivery"))
	if got := strings.Join(cells(t, rep, "players", "player run played round_trip_ms"), ", "); got != "Ann 1 120.00 , Ann 2 60.00 " {
		t.Errorf("the players are %q", got)
	}
	var page strings.Builder
	if err := rep.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for _, words := range []string{"The server, run 2", "tour, delivery from 1:00", "Their client sent no measures", `"Round trip">–`} {
		if !strings.Contains(page.String(), words) {
			t.Errorf("the page lacks %q", words)
		}
	}
}
