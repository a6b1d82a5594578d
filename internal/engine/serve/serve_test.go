package serve_test

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/tools/bots"
	"github.com/orrery/orrery/net/transport"
)

func withWeb(t *testing.T) serve.Options {
	t.Helper()
	options := sandbox(t)
	options.Web.Folder = mockBuild(t)
	return options
}

func TestBothTransportsAndBotsShareOneWorld(t *testing.T) {
	r := start(t, withWeb(t))
	players := map[string]*client.Client{"Desktop": r.join("Desktop", r.overQUIC()), "Browser": r.join("Browser", r.overWebSocket())}
	for mover, watcher := range map[string]string{"Desktop": "Browser", "Browser": "Desktop"} {
		from := r.pawn(mover).x
		players[mover].Pilot = func() reflect.Value { return reflect.ValueOf(&rules.Input{Held: rules.Held{X: rules.Full}}) }
		r.until(mover+" to walk", func() bool { return r.pawn(mover).x > from+1 })
		players[mover].Pilot = nil
		r.until(watcher+" to see it where the server has it", func() bool {
			x, found := seen(players[watcher], mover)
			return found && math.Abs(x-r.pawn(mover).x) < 0.01
		})
	}

	const count = 3
	ctx, dismiss := context.WithCancel(t.Context())
	defer dismiss()
	result := make(chan error, 1)
	go func() {
		_, err := bots.Run(ctx, bots.Options{Game: r.game, Invite: r.Invite, Count: count})
		result <- err
	}()
	for name, player := range players {
		for i := range count {
			r.until(name+" to see the bots", func() bool { _, found := seen(player, fmt.Sprint("Bot ", i+1)); return found })
		}
	}
	dismiss()
	if err := <-result; err != nil {
		t.Error(err)
	}
	if stats := r.stop(); stats.ClientsMax != count+2 {
		t.Errorf("the server counted %d clients", stats.ClientsMax)
	}
	for name, player := range players {
		r.until("the goodbye", func() bool { return player.Err() != nil })
		if got := player.Err().Error(); got != "the server has stopped" {
			t.Errorf("%s was told %q", name, got)
		}
	}
}

func TestBothTransportsShareTheTokenAndTheLimit(t *testing.T) {
	options := withWeb(t)
	options.Server.Settings.Server.MaxPlayers = 2
	r := start(t, options)
	dialers := map[string]session.Dialer{"QUIC": r.overQUIC(), "WebSocket": r.overWebSocket()}
	refused := func(name string, dial session.Dialer, why string) {
		t.Helper()
		if c := r.join(name, dial); c.Err() == nil || !strings.Contains(c.Err().Error(), why) || c.World.Len() > 0 || r.pawn(name).id != 0 {
			t.Errorf("%s got %v and %d things, want %q and none", name, c.Err(), c.World.Len(), why)
		}
	}
	for name, dial := range dialers {
		for _, token := range []string{"", transport.NewToken().String()} {
			refused("Stranger on "+name, func(ctx context.Context, clock transport.Clock) (transport.Conn, string, error) {
				conn, _, err := dial(ctx, clock)
				return conn, token, err
			}, "token is wrong")
		}
		if err := r.join(name, dial).Err(); err != nil {
			t.Fatal(err)
		}
	}
	for name, dial := range dialers {
		refused("Third on "+name, dial, "full")
	}
}

func TestTheInviteAndTheLinkNameThePublicHost(t *testing.T) {
	var printed strings.Builder
	options := withWeb(t)
	options.PublicHost, options.Out = "localhost", &printed
	r := start(t, options)
	if !strings.HasPrefix(r.Invite.Address, "localhost:") || !strings.HasPrefix(r.Link, "http://localhost:") {
		t.Errorf("the invite is to %s, and the link to %s", r.Invite.Address, r.page())
	}
	if !strings.HasSuffix(r.Link, "/#"+r.Invite.Token.String()) {
		t.Errorf("the link %s does not have the token as its fragment", r.Link)
	}
	if !strings.Contains(printed.String(), r.Link) || !strings.Contains(printed.String(), r.Invite.String()) {
		t.Errorf("printed %q", &printed)
	}
}
