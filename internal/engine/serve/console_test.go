package serve_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/tools/bots"
	"github.com/orrery/orrery/internal/tools/report"
)

func withConsole(t *testing.T) serve.Options {
	options := sandbox(t)
	options.Console, options.Reports = "127.0.0.1:0", filepath.Join(t.TempDir(), "reports")
	return options
}

// call asks the console, with a body as a POST. An empty secret is its own.
func (r *rig) call(secret, path, body string) (code int, text string) {
	r.t.Helper()
	page, own, _ := strings.Cut(r.Console, "#")
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""]
	request, err := http.NewRequestWithContext(r.t.Context(), method, page+path, strings.NewReader(body))
	r.must(err)
	request.Header.Set("Authorization", "Bearer "+cmp.Or(secret, own))
	answer, err := http.DefaultClient.Do(request)
	r.must(err)
	defer answer.Body.Close()
	data, err := io.ReadAll(answer.Body)
	r.must(err)
	return answer.StatusCode, string(data)
}

func (r *rig) act(action, order string) {
	r.t.Helper()
	if code, text := r.call("", "api/do/"+action, order); code != http.StatusOK {
		r.t.Fatalf("%s %s: %d %s", action, order, code, text)
	}
}

func (r *rig) turnedAway(name, secret, words string) {
	r.t.Helper()
	r.secret = secret
	if err := r.join(name, r.overQUIC()).Err(); err == nil || !strings.Contains(err.Error(), words) {
		r.t.Errorf("%s got %v, want %q", name, err, words)
	}
}

func (r *rig) admitted(name, secret string) *client.Client {
	r.t.Helper()
	r.secret = secret
	c := r.join(name, r.overQUIC())
	r.must(c.Err())
	return c
}

func TestWithoutTheConsolesSecretNoActionWorks(t *testing.T) {
	r := start(t, withConsole(t))
	ann := r.admitted("Ann", "a")
	requests := map[string]string{"api/status": "", "api/reports/bug.zip": "", "api/reports/bug.zip/screenshot": ""}
	for _, action := range []string{"say", "bring", "link", "kick", "ban", "unban", "invite", "scenario", "restart", "unload"} {
		requests["api/do/"+action] = `{"player":1}`
	}
	for path, body := range requests {
		for _, secret := range []string{" ", r.Invite.Token.String()} {
			if code, _ := r.call(secret, path, body); code != http.StatusUnauthorized {
				t.Errorf("%s gives %d", path, code)
			}
		}
	}
	if invite, _ := r.Service.Invite(); invite != r.Invite || r.clients() != 1 || ann.Err() != nil {
		t.Errorf("something happened: %v", ann.Err())
	}
	if code, text := r.call(" ", "healthz", ""); code != http.StatusOK || text != "ok\n" {
		t.Errorf("its health is %d %q", code, text)
	}
	_, text := r.call(" ", "metrics", "")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	if r.must(err); families["orrery_players"].GetMetric()[0].GetGauge().GetValue() != 1 || strings.Contains(text, "Ann") {
		t.Errorf("the metrics are\n%s", text)
	}
	if problems, err := promlint.New(strings.NewReader(text)).Lint(); err != nil || len(problems) > 0 {
		t.Errorf("promlint finds %v: %v", problems, err)
	}
	counted, ticks := families["orrery_tick_seconds"].GetMetric()[0].GetHistogram(), ask(r, (*server.Server).Ticks)
	if counted.GetSampleCount() < ann.Welcome.Tick || counted.GetSampleCount() > ticks || counted.GetSampleSum() <= 0 {
		t.Errorf("after %d to %d ticks, their histogram is %v", ann.Welcome.Tick, ticks, counted)
	}
}

func TestTheHostsActions(t *testing.T) {
	r := start(t, withConsole(t))
	ann, bob := r.admitted("Ann", "a"), r.admitted("Bob", "b")
	ann.Say("hello\x1b[2J\nthere")
	r.until("the chat", func() bool { return slices.Contains(bob.TakeChat(), wire.Chat{From: "Ann", Text: "hello[2J there"}) })

	r.act("link", `{"player":2,"text":"rtt=200ms"}`)
	r.until("the console to show the worse link", func() bool {
		var status struct {
			Players []struct {
				Trip float64 `json:"round_trip_ms"`
			}
		}
		_, text := r.call("", "api/status", "")
		r.must(json.Unmarshal([]byte(text), &status))
		return status.Players[1].Trip >= 200 && status.Players[0].Trip < 150
	})

	teleports := func(s *server.Server) uint8 { return s.Visitors()[0].Pawn.Teleports }
	if r.act("bring", `{}`); ask(r, teleports) != 1 {
		t.Error("Ann was not brought")
	}

	r.act("kick", `{"player":2}`)
	r.until("the kick", func() bool { return bob.Err() != nil })
	bob = r.admitted("Bob", "b")
	r.act("ban", `{"player":3,"address":true}`)
	r.until("the ban", func() bool { return bob.Err() != nil })
	r.turnedAway("Robert", "b", "banned")

	r.act("invite", `{}`)
	r.turnedAway("Cy", "c", "token is wrong")
	if again := r.admitted("Ann", "a"); again.Welcome.Pawn != ann.Welcome.Pawn {
		t.Error("a new invite cost Ann her pawn")
	}
	r.Invite, _ = r.Service.Invite()
	r.admitted("Cy", "c")

	for action, order := range map[string]string{"kick": `{"player":99}`, "link": `{"player":1,"text":"fast"}`, "scenario": `{"text":"tuor"}`, "say": "{", "fly": "{}"} {
		if code, text := r.call("", "api/do/"+action, order); code != http.StatusBadRequest || len(text) < 10 {
			t.Errorf("%s gives %d %q", action, code, text)
		}
	}
	for _, action := range []string{"say", "scenario"} {
		if code, text := r.call("", "api/do/"+action, `{"text":" \t\u00a0"}`); code != http.StatusBadRequest || !strings.Contains(text, "blank") {
			t.Errorf("a blank %s gives %d %q", action, code, text)
		}
	}
}

func (r *rig) sendReport(c *client.Client, bundle []byte) (refusal string) {
	r.t.Helper()
	r.must(c.SendReport(bundle))
	var receipts []wire.Receipt
	r.until("the receipt", func() bool { receipts = c.TakeReceipts(); return len(receipts) > 0 })
	return receipts[0].Refusal
}

func TestAnEveningsEvidenceEndsInOneReport(t *testing.T) {
	options := withConsole(t)
	folder := filepath.Dir(options.Reports)
	options.Record = filepath.Join(folder, "world.orec")
	r := start(t, options)
	ctx, dismiss := context.WithCancel(t.Context())
	results := make(chan error, 2)
	for _, record := range []string{"", folder} {
		go func() {
			_, err := bots.Run(ctx, bots.Options{Game: r.game, Invite: r.Invite, Count: 1, Record: record})
			results <- err
		}()
	}
	r.admitted("Ann", "a")
	r.until("the bots", func() bool { return r.clients() == 3 })

	r.act("scenario", `{"text":"rider"}`)
	recorder, ann := replay.NewRecorder(replay.Options{Game: r.game}), r.players[0]
	defer recorder.Close()
	r.until("the new world", func() bool { return ann.Client.Welcome == nil })
	recorder.Attach(ann.Client)
	r.until("everyone to play in it", func() bool { return r.clients() == 3 && ann.Client.Tick() > 200 })
	if got := ann.Client.Welcome.Scenario; got != "rider" || ann.Client.Err() != nil {
		t.Fatalf("Ann is in %s: %v", got, ann.Client.Err())
	}

	tick := ann.Client.Tick()
	bundle, err := replay.Bundle{Note: "It shook", At: recorder.Now().Seconds(), Recording: recorder.Recent()()}.Encode()
	r.must(err)
	for i, c := range []struct {
		bundle  []byte
		refusal string
	}{{bundle, ""}, {bundle[:len(bundle)/2], "not a sound bug bundle"}, {[]byte("x"), "not a sound"}, {bundle, "one every 20s"}} {
		if got := r.sendReport(ann.Client, c.bundle); !strings.Contains(got, c.refusal) || c.refusal == "" && got != "" {
			t.Errorf("report %d was answered with %q", i, got)
		}
	}
	if err := ann.Client.SendReport(make([]byte, wire.MaxReport+1)); err == nil {
		t.Error("a huge report was sent")
	}
	r.until("the server to pass the moment", func() bool { return ask(r, (*server.Server).Ticks) > tick+30 })
	dismiss()
	r.must(errors.Join(<-results, <-results))
	r.stop()

	rep, passed, err := report.Gather("client", []string{folder})
	r.must(errors.Join(append(passed, err)...))
	players := slices.DeleteFunc(rep.Players, func(p *report.Player) bool { return p.Run != nil && !p.IsServer })
	if len(players) != 3 || len(rep.Runs) != 1 || len(rep.Runs[0].Worlds) != 2 {
		t.Fatalf("the folder holds %d recordings, of %d runs", len(players), len(rep.Runs))
	}
	whole, err := replay.Open(options.Record)
	r.must(err)
	defer whole.Close()
	seen := slices.DeleteFunc(players[0].Sightings, func(s report.Sighting) bool { return !s.Bug })
	if len(seen) != 1 || seen[0].What != "It shook" || !strings.HasSuffix(seen[0].Command, "--follow=Ann") {
		t.Fatalf("the server's part lists %+v", seen)
	}
	const slack = 6 // ticks, of which a busy machine runs several in one drawn frame
	if got := whole.Frames[whole.FrameAt(seen[0].At)].Tick; got+slack < tick || got > tick+slack {
		t.Errorf("the bug was at tick %d, and is lined up with %d", tick, got)
	}
	for _, p := range players[:2] {
		recording, err := replay.Open(p.File)
		r.must(err)
		defer recording.Close()
		if ticks, err := replay.Verify(t.Context(), recording, r.game, nil); err != nil || ticks < 100 || len(recording.Info.Stays) != 2 {
			t.Errorf("%s: %d ticks in %d worlds: %v", p.File, ticks, len(recording.Info.Stays), err)
		}
	}
}

func TestBotsGiveWayToPeople(t *testing.T) {
	options := sandbox(t)
	options.Server.Settings.Server.MaxPlayers = 2
	r := start(t, options)
	result := make(chan error, 1)
	go func() {
		_, err := bots.Run(t.Context(), bots.Options{Game: r.game, Invite: r.Invite, Count: 2})
		result <- err
	}()
	r.until("the bots", func() bool { return r.clients() == 2 })
	r.admitted("Ann", "a")
	r.admitted("Bob", "b")
	r.must(<-result)
	r.turnedAway("Cy", "c", "full")
}

func TestTheWorldRunsWhileNobodyReadsTheLog(t *testing.T) {
	options := withConsole(t)
	unread, log := io.Pipe()
	defer unread.Close()
	options.Log = log
	r := start(t, options)
	ticks := ask(r, func(s *server.Server) uint64 {
		for i := range 10_000 {
			s.Say(fmt.Sprint(i))
		}
		return s.Ticks()
	})
	r.admitted("Ann", "a")
	r.until("more ticks", func() bool { return ask(r, (*server.Server).Ticks) > ticks+10 })
	if _, err := os.Stat(options.Reports); err == nil {
		t.Error("a folder was made with no report to keep")
	}
}
