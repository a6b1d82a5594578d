package session_test

import (
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/server"
	"github.com/orrery/orrery/internal/session"
)

func TestTheEmbeddedServersPanicReachesTheLoop(t *testing.T) {
	world, err := scenario.Load("rider")
	if err != nil {
		t.Fatal(err)
	}
	s, err := session.Start(t.Context(), session.Options{Scenario: world, Settings: settings.Default()})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	defer func() {
		if cause, _ := recover().(string); !strings.Contains(cause, "boom") || !strings.Contains(cause, "crash_test.go") {
			t.Errorf("the loop got %q", cause)
		}
	}()
	s.Server.Do(func(*server.Server) { panic("boom") })
	for s.Client.Err() == nil {
		s.Frame(client.Controls{})
		time.Sleep(time.Millisecond)
	}
}
