//go:build unix

package host_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/orrery/orrery/host"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

const asServer = "ORRERY_TEST_AS_BANK"

// TestMain lets the test binary stand in for a server.
func TestMain(m *testing.M) {
	if os.Getenv(asServer) != "" {
		host.Main(bank())
		return
	}
	os.Exit(m.Run())
}

// bank is a game that moves a coin from one purse to another in each tick. Between
// taking it and giving it, it has whatever fault a file in the working folder names.
func bank() *sim.Game {
	g := sim.NewGame("bank", "1")
	purses := sim.NewGlobal[[2]int](g, "purses")
	pawns := sim.NewKind(g, "pawn", func(_ *sim.Entity, name *string) sim.Parts {
		return sim.Parts{Name: *name, Body: &physics.BodyDef{Mass: 1, Shapes: []physics.Shape{physics.NewCircle([2]float64{}, 0.5)}}}
	})
	g.OnJoin(func(p *sim.Player) error {
		pawn, err := pawns.Spawn(p.World(), p.Name(), sim.Place{})
		if err != nil {
			return err
		}
		return p.Control(pawn)
	})
	g.Authority(systems.Tick, "pay", "moves a coin", func(w *sim.World) {
		was := *purses.Get(w)
		if was[0]+was[1] != 0 {
			fmt.Println("a coin is missing")
			os.Exit(3)
		}
		purses.Set(w, [2]int{was[0] - 1, was[1]})
		fault, _ := os.ReadFile("fault")
		switch string(fault) {
		case "panic":
			panic("a game's own bug")
		case "full":
			// The disk takes the first part of a save, and then no more.
			_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 200, Max: 200})
		}
		purses.Set(w, [2]int{was[0] - 1, was[1] + 1})
	})
	return g
}

// evening is one state folder, and the server that is running on it.
type evening struct {
	t       *testing.T
	folder  string
	game    *world.Game
	server  *exec.Cmd
	said    string // the file of its output
	players []*session.Session
}

func (e *evening) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *evening) read(path string) string {
	data, _ := os.ReadFile(path) // it may not be there yet
	return string(data)
}

func (e *evening) until(what string, holds func() bool) {
	e.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			e.t.Fatalf("waited in vain for %s; the server said:\n%s", what, e.read(e.said))
		}
		for _, player := range e.players {
			player.Frame(reflect.Value{})
		}
	}
}

// Write takes the server's output. It comes through a pipe, since the server's own files may be unable to grow.
func (e *evening) Write(data []byte) (int, error) {
	return len(data), os.WriteFile(e.said, []byte(e.read(e.said)+string(data)), 0o600)
}

func (e *evening) serve() {
	self, err := os.Executable()
	e.check(err)
	e.setFault("")
	e.said = filepath.Join(e.t.TempDir(), "said")
	e.server = exec.CommandContext(e.t.Context(), self, "--state", "state")
	e.server.Dir, e.server.Env = e.folder, append(os.Environ(), asServer+"=1")
	e.server.Stdout, e.server.Stderr = e, e
	e.check(e.server.Start())
}

func (e *evening) setFault(fault string) {
	e.check(os.WriteFile(filepath.Join(e.folder, "fault"), []byte(fault), 0o600))
}

func (e *evening) await(pattern string) (found string) {
	e.t.Helper()
	wanted := regexp.MustCompile(pattern)
	e.until(pattern, func() bool {
		found = wanted.FindString(e.read(e.said))
		return found != ""
	})
	return strings.TrimSpace(found)
}

func (e *evening) join(secret string) world.ID {
	invite, err := transport.ParseInvite(e.await(`orrery://\S+\n`))
	e.check(err)
	player, err := session.Start(e.t.Context(), session.Options{Game: e.game, Dial: session.DialInvite(invite), Secret: secret, Settings: settings.Default()})
	e.check(err)
	e.players = append(e.players, player)
	e.until("a welcome", func() bool { return player.Client.Welcome != nil })
	return player.Client.Welcome.Pawn
}

func (e *evening) health() int {
	answer, err := http.Get(strings.TrimSuffix(e.await(`http://[^/]+/`), "/") + "/healthz")
	e.check(err)
	defer answer.Body.Close()
	return answer.StatusCode
}

// savedSeats counts the players in the stored world.
func (e *evening) savedSeats() int {
	folder := state.Folder{Path: filepath.Join(e.folder, "state")}
	_, saved, err := folder.ReadWorld()
	e.check(err)
	if saved == nil {
		return 0
	}
	return len(saved.Seats)
}

func TestNoFaultLosesTheWorldOrAPlayersPawn(t *testing.T) {
	e := &evening{t: t, folder: t.TempDir(), game: opaque.Open((*opaque.Of[world.Game])(bank()))}
	dice := rand.New(rand.NewPCG(1, 2))
	var pawns []world.ID
	for round, fault := range []string{"panic", "kill", "full", "kill", "panic", "full", "none"} {
		e.serve()
		for player, pawn := range pawns {
			if got := e.join(fmt.Sprint("secret ", player)); got != pawn {
				t.Fatalf("in round %d player %d has the pawn %d, and had %d", round, player, got, pawn)
			}
		}
		pawns = append(pawns, e.join(fmt.Sprint("secret ", round)))
		e.until("the new player to be saved", func() bool { return e.savedSeats() == len(pawns) })
		if status := e.health(); status != http.StatusOK {
			t.Errorf("before the fault /healthz gives %d", status)
		}
		time.Sleep(time.Duration(dice.IntN(300)) * time.Millisecond)
		e.setFault(fault)
		code, says := 0, ""
		switch fault {
		case "panic":
			code, says = 2, "a game's own bug"
		case "kill":
			code = -1
			e.check(e.server.Process.Kill())
		case "full":
			code, says = 1, "the world was not saved: .*file too large"
			e.join("secret 0") // a join brings on a save
			e.until("/healthz to fail", func() bool { return e.health() == http.StatusServiceUnavailable })
			e.check(e.server.Process.Signal(syscall.SIGTERM))
		default:
			e.check(e.server.Process.Signal(syscall.SIGTERM))
		}
		_ = e.server.Wait() // the exit code says it all
		if got := e.server.ProcessState.ExitCode(); got != code || !regexp.MustCompile(says).MatchString(e.read(e.said)) {
			t.Fatalf("after %q the exit status is %d, and the server said:\n%s", fault, got, e.read(e.said))
		}
		for _, player := range e.players {
			go player.Close() // which waits a second for a server that has gone
		}
		e.players = nil
	}
}
