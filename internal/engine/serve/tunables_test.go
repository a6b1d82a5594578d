package serve_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/sim"
)

func TestWhatTheConsoleTunesIsSentKeptAndWrittenOut(t *testing.T) {
	r := start(t, withConsole(t))
	first := r.admitted("Ann", "a")
	pace := func() float64 { return rules.Walking.Get((*sim.World)(opaque.Hide(r.players[0].Client.World))) }

	const order = `{"tunable":"walk_speed","text":"7.5"}`
	if code, _ := r.call(r.Invite.Token.String(), "api/do/tune", order); code != http.StatusUnauthorized {
		t.Errorf("the invite's token gives %d", code)
	}
	if code, text := r.call("", "api/do/tune", `{"tunable":"walk_speed","text":"99"}`); code != http.StatusBadRequest || !strings.Contains(text, "1 to 15 m/s") {
		t.Errorf("a value out of range gives %d %s", code, text)
	}
	r.act("tune", order)
	r.until("the client to have the value", func() bool { return pace() == 7.5 })
	r.act("scenario", `{"text":"sandbox"}`)
	r.until("the next world to have it", func() bool { return r.players[0].Client != first && pace() == 7.5 })

	_, text := r.call("", "api/tunables.toml", "")
	written, err := settings.Parse("", []byte(text))
	if changes := written.Changes(settings.Default()); err != nil || len(changes) != 1 || changes[0] != "game.walk_speed=7.5 m/s" {
		t.Errorf("the file is %q: %v", text, err)
	}
}
