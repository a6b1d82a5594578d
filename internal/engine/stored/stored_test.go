package stored

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/tools/identity"
)

// The samples are of one evening in works.toml. Ann came and left. Then Zoë, whose secret is in
// identity1, took the medicine up the lift, and was still playing when the server stopped.
const works = "testdata/works.toml"

var game = opaque.Open((*opaque.Of[world.Game])(rules.Game))

func TestAStateOfVersion1OpensWhole(t *testing.T) {
	s := Resume(t, game, works, "testdata/state1")
	Expect(t, s.World, "testdata/state1.seen", 1e-12) // what follows a script is placed as the solver leaves it
	for range 60 {
		s.Tick()
	}
	joints := 0
	for e := range s.World.All() {
		joints += len(e.Joints)
	}
	if joints != 2 {
		t.Errorf("a second later %d joints of 2 hold", joints)
	}
}

func TestAnIdentityOfVersion1LeadsBackToItsPawn(t *testing.T) {
	secret, err := identity.Read(Copy(t, "testdata") + "/identity1")
	check(t, err)
	scenario, err := game.Scenario(works)
	check(t, err)
	service, err := serve.Open(serve.Options{
		Server: server.Options{Game: game, Scenario: scenario, Settings: settings.Default()},
		Source: works, State: Copy(t, "testdata/state1"), Listen: "127.0.0.1:0", Out: io.Discard,
	})
	check(t, err)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	go func() {
		defer stop()
		const herPawn = 16
		invite, _ := service.Invite()
		if invite.Token.String() != "nu6to25sc4ymd5tdv7x2flox6o7eac5w" {
			t.Errorf("the invite has become %s", invite)
		}
		player, err := session.Start(ctx, session.Options{Game: game, Dial: session.DialInvite(invite), Secret: secret, Settings: settings.Default()})
		if err != nil {
			t.Error(err)
			return
		}
		defer player.Close()
		c := player.Client
		for c.World.Scene.Focus == nil && c.Err() == nil && ctx.Err() == nil {
			c.Frame(reflect.Value{})
			time.Sleep(10 * time.Millisecond)
		}
		if c.World.Scene.Focus == nil || c.Welcome.Pawn != herPawn {
			t.Errorf("she has the pawn %d: %v", c.World.Scene.Self.Pawn, c.Err())
		}
	}()
	_, err = service.Run(ctx)
	check(t, err)
}

func TestRecordingsOfFormat2PlayAsTheyWereSeen(t *testing.T) {
	for _, side := range []string{"client", "server"} {
		path := "testdata/format2-" + side + ".orec"
		recording, err := replay.Open(path)
		check(t, err)
		defer recording.Close()
		player, err := replay.NewPlayer(recording, replay.PlayOptions{Game: game})
		check(t, err)
		defer player.Close()
		// The second seek starts from a later keyframe, and the third goes back.
		for _, second := range []int{1, 9, 4} {
			check(t, player.Seek(time.Duration(second)*time.Second))
			check(t, player.Advance(200*time.Millisecond))
			Expect(t, player.Client.World, fmt.Sprintf("%s.%ds.seen", path, second), 1e-3)
		}
		check(t, player.Advance(time.Minute))
		if !player.Ended() || recording.CutShort {
			t.Errorf("%s ends at %v", path, player.At())
		}
	}
}
