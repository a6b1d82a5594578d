package serve_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/web"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/sim"
)

// patience only ends a test that would hang. It measures nothing.
const patience = time.Minute

// rig is a server on loopback, and the clients that a test has joined to it.
type rig struct {
	*serve.Service
	game    *world.Game
	Invite  transport.Invite // the first, as is the link
	Link    string
	t       testing.TB
	secret  string // of the next to join
	players []*session.Session
	stop    func() server.Stats
}

func sandbox(t testing.TB) serve.Options {
	t.Helper()
	game := opaque.Open((*opaque.Of[world.Game])(rules.Game))
	scenario, err := game.Scenario("sandbox")
	if err != nil {
		t.Fatal(err)
	}
	return serve.Options{Server: server.Options{Game: game, Scenario: scenario, Settings: settings.Default()}, Source: "sandbox", Listen: "127.0.0.1:0", Out: io.Discard}
}

func start(t testing.TB, options serve.Options) *rig {
	t.Helper()
	service, err := serve.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan server.Stats)
	go func() {
		stats, err := service.Run(ctx)
		if err != nil {
			t.Error(err)
		}
		result <- stats
	}()
	r := &rig{Service: service, t: t, stop: sync.OnceValue(func() server.Stats { cancel(); return <-result })}
	r.game = options.Server.Game
	r.Invite, r.Link = service.Invite()
	t.Cleanup(func() { r.leave(); r.stop() })
	return r
}

func (r *rig) page() string {
	page, _, _ := strings.Cut(r.Link, "#")
	return page
}

func (r *rig) overQUIC() session.Dialer { return session.DialInvite(r.Invite) }

func (r *rig) overWebSocket() session.Dialer {
	return func(ctx context.Context, clock transport.Clock) (transport.Conn, string, error) {
		page, token, _ := strings.Cut(r.Link, "#")
		conn, err := transport.DialWebSocket(ctx, page+web.SocketPath, clock)
		return conn, token, err
	}
}

// join returns once the server has taken the client, or turned it away.
func (r *rig) join(name string, dial session.Dialer) *client.Client {
	r.t.Helper()
	config := settings.Default()
	config.Player.Name = name
	player, err := session.Start(r.t.Context(), session.Options{Game: r.game, Dial: dial, Secret: r.secret, Settings: config})
	if err != nil {
		r.t.Fatal(err)
	}
	r.players = append(r.players, player)
	r.until("an answer for "+name, func() bool { return player.Client.World.Scene.Focus != nil || player.Client.Err() != nil })
	return player.Client
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) leave() {
	for _, player := range r.players {
		player.Close()
	}
	r.players = nil
}

// until runs the clients until something holds.
func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > patience {
			r.t.Fatal("waited in vain for", what)
		}
		for _, player := range r.players {
			player.Client.Frame(reflect.Value{})
			if errors.Is(player.Client.Err(), client.ErrNewWorld) {
				r.must(player.Renew())
			}
		}
	}
}

// pawn is what the server holds of one player.
type pawn struct {
	id sim.ID // zero if there is none
	x  float64
	rules.Pawn
}

func (r *rig) pawn(name string) pawn {
	return ask(r, func(s *server.Server) pawn {
		for e, state := range rules.Pawns.All((*sim.World)(opaque.Hide(s.World))) {
			if e.Name() == name {
				return pawn{e.ID(), e.State().Position[0], *state}
			}
		}
		return pawn{}
	})
}

func (r *rig) clients() int { return ask(r, func(s *server.Server) int { return s.Stats().Clients }) }

// ask reads the server on its own goroutine.
func ask[T any](r *rig, read func(*server.Server) T) T {
	var result T
	if err := r.Do(r.t.Context(), func(s *server.Server) error { result = read(s); return nil }); err != nil {
		r.t.Fatal(err)
	}
	return result
}

// seen returns where a client draws a pawn, by its name.
func seen(c *client.Client, name string) (x float64, found bool) {
	for _, e := range c.World.Scene.Notables() {
		if e.Name == name {
			return e.Replica.State.Position[0], true
		}
	}
	return 0, false
}

// mockBuild makes a browser build whose files hold their own names.
func mockBuild(t *testing.T) string {
	t.Helper()
	var program bytes.Buffer
	packer := gzip.NewWriter(&program)
	_, _ = io.WriteString(packer, "client.wasm") // a buffer takes it all
	_ = packer.Close()
	folder, files := t.TempDir(), map[string][]byte{"client.wasm.gz": program.Bytes()}
	for _, name := range []string{"index.html", "page.js", "plugin.js", "page.css", "icon.svg", "wasm_exec.js", "private.txt"} {
		files[name] = []byte(name)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}
