package endtoend

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/testbed"
)

func panelOf(p *testbed.Player) (rows map[string]string) {
	rows = map[string]string{}
	for _, panel := range p.Plugins.Panels() {
		rows["title"] = panel.Title
		for _, row := range panel.Rows {
			rows[row.Text] = row.Value
		}
	}
	return rows
}

func runsOf(p *testbed.Player, name string) uint64 {
	for _, system := range p.Stats().Systems {
		if system.Name == name {
			return system.Runs
		}
	}
	return 0
}

func TestBlasterIsSentToClientsAndHitsWhereItWasAimed(t *testing.T) {
	// The deck is open, and passes under a shooter who hangs still beside its course.
	deck := hull("raft", "position = [-150, -8]\nvelocity = [12, 0]", "#......#", "#......#", "########")
	b := start(t, deck+spawn("", 0, 0)+spawn("raft", 0, 0.4))
	b.Check(b.Server.Plugins.Load([]string{"../../examples/plugins/blaster"}))
	shooter, target := b.Play("Ann", "rtt=150ms"), b.Play("Bob", "rtt=150ms")
	refuser := b.Play("Cy", "", func(o *testbed.Options) { o.Settings.Plugins.FromServer = false })
	b.Check(b.Server.Bring(2, 1))
	if runsOf(shooter, "Blaster:fire") == 0 || runsOf(refuser, "Blaster:fire") != 0 || refuser.Plugins.AppendStatus(nil)[0].State != pluginhost.Refused {
		t.Fatalf("the plugins are %v and %v", shooter.Plugins.AppendStatus(nil), refuser.Plugins.AppendStatus(nil))
	}
	refuser.Leave()

	seen := func() frames.Pose {
		r := shown(shooter.World, target.Pawn().ID).Replica
		return frames.ConvertShown(r.State.Pose, r.In, shooter.World.Frames.Root())
	}
	b.Until("the raft comes by", 20, func() bool {
		return shown(shooter.World, target.Pawn().ID) != nil && seen().Point()[0] > -6 && seen().Point()[1] < -5
	})
	keys(target).X = -60
	b.Run(0.1)
	for _, shot := range []struct {
		aside  float64 // m from where the target is drawn
		health string
	}{{0, "75"}, {1.5, "75"}, {0, "50"}} {
		shooter.ForPlugins = plugins.Controls{Pressed: []string{"Blaster:shoot"}, In: shooter.World.Frames.Root(), At: seen().Moved(mgl64.Vec2{shot.aside, 0}).Point()}
		b.Run(2.0 / 60)
		if !slices.ContainsFunc(shooter.Plugins.AppendGizmos(nil), func(g plugins.Gizmo) bool { return g.Entity == shooter.Pawn().ID }) {
			t.Error("the beam waits for the server")
		}
		if b.Run(0.35); panelOf(target)["Health"] != shot.health {
			t.Errorf("after a shot %v m aside, the target has %s", shot.aside, panelOf(target)["Health"])
		}
	}
	if stats := shooter.Stats(); stats.Corrections != 0 {
		t.Errorf("shooting cost the mispredictions %v", stats.Mispredictions)
	}

	b.Check(b.Server.Bring(2, 0))
	b.Check(target.OnServer().Teleport(b.Server.World.Frames.Root(), frames.State{Pose: frames.Pose{Position: frames.Local{8, 0}}}))
	keys(target).X = 0
	b.Run(1)
	shooter.ForPlugins = plugins.Controls{Pressed: []string{"Blaster:lob"}, In: shooter.World.Frames.Root(), At: seen().Point()}
	entities := shooter.World.Scene.Len
	if b.Run(2.0 / 60); shooter.World.Scene.Len != entities+1 {
		t.Error("the grenade waits for the server")
	}
	b.Run(2)
	if scores := panelOf(shooter); scores["Ann"] != "1 won, 0 lost" || scores["Bob"] != "0 won, 1 lost" || panelOf(target)["Health"] != "100" {
		t.Errorf("the board says %v", scores)
	}
	if at := target.OnServer().State().Point(); distance(at, 0, 0) > 2 {
		t.Errorf("the target came back at %v", at)
	}

	b.Server.Plugins.Host.Unload("Blaster")
	if b.Run(1); len(shooter.Plugins.Panels())+len(shooter.Plugins.Actions()) != 0 || shooter.Err() != nil {
		t.Errorf("the client still has %v", shooter.Plugins.AppendStatus(nil))
	}
}

func TestASentPluginIsConfinedAndReloadsEverywhere(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	folder, err := os.MkdirTemp("testdata", "copy") // within the module, to be built
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	b := start(t, "[[spawn]]")
	source, err := os.ReadFile("testdata/rogue/rogue.go")
	b.Check(errors.Join(err, os.WriteFile(filepath.Join(folder, "rogue.go"), source, 0o600)))
	b.Check(b.Server.Plugins.Load([]string{folder}))

	for name, says := range map[string]string{"loop": "without returning", "hoard": "memory limit"} {
		p := b.Play(name, "")
		if status := p.Plugins.AppendStatus(nil)[0]; !status.Problem() || !strings.Contains(status.String(), says) || p.Err() != nil {
			t.Errorf("%s: %v, and the game has %v", name, status, p.Err())
		}
		p.Leave()
	}
	p := b.Play(listener.Addr().String(), "")
	b.Check(listener.(*net.TCPListener).SetDeadline(time.Now().Add(50 * time.Millisecond)))
	if _, err := listener.Accept(); err == nil || panelOf(p)["title"] != "false false false 0 0" {
		t.Errorf("it could list, write and dial: %s", panelOf(p)["title"])
	}

	b.Check(os.WriteFile(filepath.Join(folder, "rogue.go"), bytes.Replace(source, []byte(`Version: "1"`), []byte(`Version: "2"`), 1), 0o600))
	for began := time.Now(); p.Plugins.AppendStatus(nil)[0].Version != "2"; time.Sleep(20 * time.Millisecond) {
		if b.Run(0.1); time.Since(began) > 2*time.Minute {
			t.Fatal("the client never reloaded")
		}
	}
	if here, there := p.Plugins.AppendStatus(nil)[0], b.Server.Plugins.AppendStatus(nil)[0]; here.Hash != there.Hash || len(here.Hash) != 64 {
		t.Errorf("the client runs %s, and the server %s", here.Hash, there.Hash)
	}
}

func TestTheManualsPluginPlaysFromAModuleOfItsOwn(t *testing.T) {
	const module = "github.com/orrery/orrery"
	b, folder := start(t, plain+spawn("", 0, 0)), t.TempDir()
	read := func(path string) string {
		data, err := os.ReadFile(path)
		b.Check(err)
		return strings.ReplaceAll(string(data), "\r", "")
	}
	root, err := filepath.Abs("../..")
	b.Check(err)
	// With the project's own requirements, nothing has to be fetched.
	for name, text := range map[string]string{
		"leap.go": regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(read("../../docs/plugins.md"))[1],
		"go.sum":  read("../../go.sum"),
		"go.mod":  strings.Replace(read("../../go.mod"), module, "leap", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, root),
	} {
		b.Check(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	b.Check(b.Server.Plugins.Load([]string{folder}))
	p := b.Play("Ann", "rtt=150ms")
	b.Run(2)
	leap := func() (speed float64) {
		pawn := p.Pawn()
		before := pawn.State().Velocity[1]
		p.ForPlugins = plugins.Controls{Pressed: []string{"Leap:leap"}, In: pawn.In(), At: pawn.State().Moved(mgl64.Vec2{0, 5}).Point()}
		b.Run(3.0 / 60)
		return p.Pawn().State().Velocity[1] - before
	}
	if first, second := leap(), leap(); first < 9 || second > 0 {
		t.Errorf("the leap adds %v m/s, and one straight after it %v", first, second)
	}
	b.Run(2)
	wantCorrections(t, p, 0)
	if title := panelOf(p)["title"]; title != "Leap" {
		t.Errorf("the panel's title is %q", title)
	}
}
