package endtoend

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game/rules"
)

func TestTheEmbeddedServersPanicReachesTheLoop(t *testing.T) {
	rider, err := open(rules.Game).Scenario("rider")
	if err != nil {
		t.Fatal(err)
	}
	s, err := session.Start(t.Context(), session.Options{Game: open(rules.Game), Scenario: rider, Settings: settings.Default()})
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
		s.Frame(reflect.Value{})
		time.Sleep(time.Millisecond)
	}
}
