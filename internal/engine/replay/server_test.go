package replay

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/orrery/orrery/examples/plugins/lowgravity"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

// evening records a server on which players come, play, are moved and go, under two plugins.
// It returns the file, and where each entity was at every thirtieth tick.
func evening(t *testing.T) (data []byte, places map[uint64]map[world.ID]frames.State) {
	const yard = "[[planet]]\nname = 'planet'\nradius = 205000\nplain = 2000\n[[spawn]]\nframe = 'planet'\nposition = [0, 205001]\n" +
		"[[spawn]]\nframe = 'planet'\nposition = [900, 205001]\n[[prop]]\nframe = 'planet'\nposition = [4, 205002]\ncount = 6\nspread = [4, 2]\n"
	file := filepath.Join(t.TempDir(), "yard.toml")
	if err := os.WriteFile(file, []byte(yard), 0o600); err != nil {
		t.Fatal(err)
	}
	b := testbed.New(t, game, file)
	scenario, err := game.Scenario(file)
	b.Check(err)
	began, err := server.StartOf(server.Options{Scenario: scenario, Settings: settings.Default()}, file)
	b.Check(errors.Join(err, os.Remove(file)))
	k := &take{Bed: b, path: file + ".orec"}
	k.recorder, places = NewRecorder(Options{Game: game, Path: k.path, Engine: "builtin", Server: true}), map[uint64]map[world.ID]frames.State{}
	k.recorder.Begin()
	b.Server.Record("run", began, func(frame *journal.Frame) {
		k.recorder.Record(frame)
		if tick := b.Server.Ticks(); tick%30 == 0 {
			places[tick] = map[world.ID]frames.State{}
			for e := range b.Server.World.All() {
				places[tick][e.ID] = e.State()
			}
		}
	})
	ann, bob := b.Play("Ann", "rtt=120ms,jitter=30ms,loss=10%"), b.Play("Bob", "")
	keys(ann).X, keys(bob).X, keys(bob).Jump = rules.Full, -rules.Full, true
	b.Check(linked.Link(b.Server.Plugins.Host, lowgravity.New()))
	b.Check(linked.Link(b.Server.Plugins.Host, plugin.Plugin{Name: "Rain", Enable: func(c *plugin.Context) error {
		_, err := c.Insert(systems.Before("orrery:physics"), systems.System{Name: "fall", Run: func(step systems.Step) {
			if step.Tick%100 == 0 {
				_, _ = c.Spawn("ball", plugin.Motion{Frame: 1, Position: [2]float64{6, 205004}})
			}
		}})
		return err
	}}))
	b.Run(3)
	b.Check(b.Server.Tune("walk_speed", "7"))
	b.Check(b.Server.Bring(2, 1))
	ann.Leave()
	b.Run(3)
	b.Server.Plugins.Host.Unload("LowGravity")
	keys(b.Play("Ann", "rtt=50ms")).Jump = true
	b.Check(b.Server.Kick(2))
	b.Run(2)
	return k.finish(), places
}

func TestAServersRecordingShowsTheWholeWorldAndVerifies(t *testing.T) {
	data, places := evening(t)
	r := read(t, data)
	if ticks := mustVerify(t, r); ticks != len(r.Frames)-1 {
		t.Errorf("%d ticks of %d verified", ticks, len(r.Frames)-1)
	}
	mustVerify(t, read(t, data[:len(data)*4/5]))

	p := play(t, r, PlayOptions{})
	for tick := uint64(len(r.Frames)-10) / 30 * 30; tick > 0; tick -= 30 {
		if err := p.SeekFrame(int(tick) + world.SnapshotInterval); err != nil {
			t.Fatal(err)
		}
		for id, want := range places[tick] {
			if e := p.Client.World.Entity(id); e == nil || e.Replica.State.From(want.Pose).Len() > 0.005 {
				t.Fatalf("at tick %d entity %d is not shown at %v", tick, id, want.Point())
			}
		}
	}
	if err := p.Seek(9 * time.Second); err != nil {
		t.Fatal(err)
	}
	bob := p.Client.World.Players[0]
	p.Client.Watch(bob.Pawn)
	if focus := p.Client.World.Scene.Focus; bob.Name != "Bob" || focus.Replica.State.Point()[0] < 800 || p.Client.Stats().Chunks == 0 {
		t.Errorf("it follows %s to %v, over %d chunks", bob.Name, focus.Replica.State.Point(), p.Client.Stats().Chunks)
	}

	var altered uint64
	data = rewrite(t, data, func(frame *journal.Frame) {
		for _, event := range frame.Events {
			if s := event.Served; altered == 0 && s != nil && s.Input != nil && len(s.Input.Words) > 0 && s.Input.Words[0] != 0 {
				altered, s.Input.Words[0] = frame.Plan.First, 0
			}
		}
	})
	_, err := Verify(t.Context(), read(t, data), game, nil)
	if mismatch, ok := errors.AsType[*Mismatch](err); !ok || mismatch.Tick != altered {
		t.Errorf("the input of tick %d was altered: %v", altered, err)
	}
}
