package report

import (
	"bytes"
	"encoding/csv"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/sim"
)

func study(recordings ...*replay.Recording) *Report {
	rep := &Report{Program: "client"}
	for _, r := range recordings {
		rep.Add(r)
	}
	rep.LineUp()
	return rep
}

// game is a server and a player who walks to and fro. Their stopwatches stand
// still, so that the load on the machine stays out of what is measured.
type game struct {
	clock                    session.Clock
	server                   *server.Server
	client                   *client.Client
	link                     *transport.Link
	serverStops, clientStops bool
	travel                   bool
}

func (g *game) run(d time.Duration) {
	for end := g.clock.Now() + d; g.clock.Now() < end; {
		g.clock.Add(time.Second / 60)
		for g.link.Flush(); !g.serverStops && g.server.Due(g.server.Ticks()+1) <= g.clock.Now(); g.server.Wait() {
			g.server.Tick()
		}
		if !g.clientStops {
			g.client.Wait()
			g.client.Frame(reflect.ValueOf(&rules.Input{Held: rules.Held{X: int8(g.clock.Now()/(90*time.Millisecond)%2*2-1) * rules.Full}, Travel: sim.Press(g.travel)}))
			g.travel = false
		}
	}
}

const usual = 20 * time.Millisecond // round trip

// troubled records 20 s of play, with some trouble from the sixth on.
func troubled(t *testing.T, name string, trouble func(*game)) *replay.Recording {
	g, still := &game{}, func() time.Duration { return 0 }
	builtIn := opaque.Open((*opaque.Of[world.Game])(rules.Game))
	start, err := builtIn.Scenario(name)
	if err == nil {
		g.server, err = server.New(server.Options{Game: builtIn, Scenario: start, Settings: settings.Default(), Clock: g.clock.Now, Stopwatch: still})
	}
	if err != nil {
		t.Fatal(err)
	}
	defer g.server.Close("")
	near, far := transport.Pair(g.clock.Now)
	g.server.Accept(far)
	g.link = transport.NewLink(near, g.clock.Now, transport.Conditions{RTT: usual}, 1)
	g.client, err = client.New(client.Options{Game: builtIn, Settings: settings.Default(), Clock: g.clock.Now, Stopwatch: still})
	if err != nil {
		t.Fatal(err)
	}
	g.client.Connect(g.link, "", "")
	defer g.client.Close()
	recorder := replay.NewRecorder(replay.Options{Game: builtIn, Engine: "builtin"})
	defer recorder.Close()
	recorder.Attach(g.client)
	g.run(6 * time.Second)
	trouble(g)
	g.run(20*time.Second - g.clock.Now())
	data := recorder.Recent()()
	r, err := replay.Read("game.orec", bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func link(conditions transport.Conditions) func(*game) {
	return func(g *game) { g.link.SetConditions(conditions) }
}

func (g *game) stall(stops *bool) {
	*stops = true
	g.run(200 * time.Millisecond)
	*stops = false
}

func TestEachTroubleShowsOnItsOwnGraphAndIsNamed(t *testing.T) {
	// What each graph stays under when nothing is wrong with its part.
	quiet := map[string]float64{"Round trip": 45, "Loss": 0.1, "Server tick": 20, "Frame time": 20, "Backlog": 10}
	for _, c := range []struct {
		name, world string
		trouble     func(*game)
		graph       string
		low, high   float64
		cause       health.Cause
		says        string
	}{
		{"nothing", "rider", func(*game) {}, "", 0, 0, "", "Nothing measured went wrong"},
		{"latency", "rider", link(transport.Conditions{RTT: usual + 100*time.Millisecond}), "Round trip", 115, 140, health.Network, "round trip was 12"},
		{"loss", "rider", link(transport.Conditions{RTT: usual, Loss: 0.05}), "Loss", 4, 20, health.Network, "of snapshots were lost"},
		{"server stall", "rider", func(g *game) { g.stall(&g.serverStops) }, "Server tick", 195, 235, health.Server, "server stalled for 2"},
		{"client stall", "rider", func(g *game) { g.stall(&g.clientStops) }, "Frame time", 195, 235, health.Client, "A drawn frame took 2"},
		{"backlog", "storm", func(g *game) { g.travel = true }, "Backlog", 15000, 21000, health.Streaming, "waited to come in"},
	} {
		t.Run(c.name, func(t *testing.T) {
			rep := study(troubled(t, c.world, c.trouble))
			p := rep.Players[0]
			for _, g := range p.Graphs {
				before, limit := slices.Max(g.Values[10:len(g.Values)*5/20]), quiet[g.Name]
				switch {
				case g.Name == c.graph && (g.Peak() < c.low || g.Peak() > c.high || before > limit):
					t.Errorf("%s goes from %v to %v", g.Name, before, g.Peak())
				case g.Name != c.graph && limit > 0 && slices.Max(g.Values[10:]) > limit:
					t.Errorf("%s reaches %v too", g.Name, g.Peak())
				}
			}
			var page strings.Builder
			if err := rep.WriteHTML(&page); err != nil {
				t.Fatal(err)
			}
			summary, _, _ := strings.Cut(page.String(), "</table>")
			if p.Cause() != c.cause || !strings.Contains(summary, c.says) || c.cause != "" && !strings.Contains(summary, ">"+string(c.cause)+"<") {
				t.Errorf("the cause is %q: %s", p.Cause(), p.Summary())
			}
			for _, m := range p.Moments {
				if m.Cause != c.cause || m.At < 5900*time.Millisecond {
					t.Errorf("it also finds %+v", m)
				}
			}
		})
	}
}

// steady returns ten seconds of frames in which all is well.
func steady() (frames []journal.Measures) {
	for i := range 600 {
		measures := journal.Measures{At: time.Duration(i) * time.Second / 60, Interval: 16_667, Cost: 2000, RoundTrip: 20_000, Silence: 50_000, Snapshots: 1}
		frames = append(frames, measures)
	}
	return frames
}

func TestAHiddenTabIsNoFrozenClient(t *testing.T) {
	for hidden, want := range map[bool]string{true: "Nothing measured went wrong. The tab was hidden for 4 s.", false: "A drawn frame took 4 s"} {
		frames := slices.Delete(steady(), 60, 300)
		f := &frames[60]
		f.Interval, f.Silence, f.Resyncs, f.Corrections, f.Hidden = 4_000_000, 4_000_000, 1, 1, hidden
		if got := study(&replay.Recording{Frames: frames}).Players[0].Summary(); !strings.HasPrefix(got, want) {
			t.Errorf("hidden %v: %s", hidden, got)
		}
	}
}

func TestFoldersAndPatternsAreExpanded(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "evening [1]")
	err := os.CopyFS(filepath.Join(folder, "old"), os.DirFS("../../engine/replay/testdata"))
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "cut.zip"), []byte("PK"), 0o600), os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("x"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	if rep, passed, err := Gather("client", []string{folder}); err != nil || len(rep.Players) < 6 || len(passed) != 1 {
		t.Errorf("the folder gives %d players, %v and %v", len(rep.Players), passed, err)
	}
	t.Chdir(folder)
	if rep, _, err := Gather("client", []string{"old/format1-*.zip", "old/format1-tour.zip"}); err != nil || len(rep.Players) != 1 || rep.Players[0].Bug == nil {
		t.Errorf("the pattern gives %d players and %v", len(rep.Players), err)
	}
	for _, name := range []string{"*.orec", "cut.zip", "notes.txt", t.TempDir()} {
		if _, _, err := Gather("client", []string{name}); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestNamesAndNotesStayText(t *testing.T) {
	const hostile = `=cmd|"x"</bdi><script>alert(1)</script><img src=x>` + "\x1b[2J\u202e"
	frames := steady()
	frames[300].Interval = 300_000
	r := &replay.Recording{
		Name: hostile, Frames: frames, Info: replay.Info{Player: hostile, Scenario: hostile, Build: hostile, Engine: hostile},
		Bundle: &replay.Bundle{At: 6, Note: " \t" + hostile, Panic: hostile, Chain: []replay.Link{{Frame: hostile}}, Screenshot: []byte(hostile)},
	}
	rep := study(r, r)
	var page, table strings.Builder
	if rep.WriteHTML(&page) != nil || rep.WriteCSV(&table) != nil {
		t.Fatal("cannot write")
	}
	for _, markup := range []string{"<script", "<img", "\x1b", "\u202e", "ZgotmplZ", "http:", "https:"} {
		if strings.Contains(page.String(), markup) {
			t.Errorf("the page holds %q", markup)
		}
	}
	if n := strings.Count(page.String(), "&lt;script&gt;alert(1)"); n < 16 {
		t.Errorf("the text shows %d times", n)
	}
	rows, err := csv.NewReader(strings.NewReader(table.String())).ReadAll()
	if err != nil || len(rows) != 5 || !strings.Contains(rows[1][7], "alert(1)") {
		t.Fatalf("%v: %q", err, rows)
	}
	for _, cell := range slices.Concat(rows...) {
		if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
			t.Errorf("%q is a formula", cell)
		}
	}
}

func TestTheCommandSurvivesAShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	for file, want := range map[string]string{"a b's $HOME `id`;.orec": "", "Zoë/1.orec": "", "-x.orec": "./-x.orec"} {
		if want == "" {
			want = file
		}
		command := (&Player{File: file, program: "sail"}).Command(83500 * time.Millisecond)
		output, err := exec.CommandContext(t.Context(), "sh", "-c", `sail() { printf '%s|' "$@"; }; `+command).Output()
		if string(output) != "replay|"+want+"|--at|1m23.5s|" {
			t.Errorf("%s gives %q, %v", command, output, err)
		}
	}
}

func TestOneFrameMakesAPage(t *testing.T) {
	var page strings.Builder
	if err := study(&replay.Recording{Frames: make([]journal.Measures, 1)}).WriteHTML(&page); err != nil || strings.Contains(page.String(), "NaN") {
		t.Errorf("%v\n%s", err, page.String())
	}
}
