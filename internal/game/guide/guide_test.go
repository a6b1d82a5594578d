package guide_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/guide"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/session"
)

const frame = 50 * time.Millisecond

// reader is a player who knows only what the hint says, and sees it late.
type reader struct {
	*session.Session
	guide  guide.Guide
	seen   []string // the oldest is acted on
	advice guide.Advice
	rest   int // drawn frames until the next tap
}

func newReader(t *testing.T, name string, reaction time.Duration) *reader {
	t.Helper()
	world, err := scenario.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	s, err := session.Start(t.Context(), session.Options{Scenario: world, Virtual: true, Settings: settings.Default()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	r := &reader{Session: s, seen: make([]string, reaction/frame)}
	for s.Client.Loading() && s.Client.Err() == nil {
		r.press(client.Controls{})
	}
	return r
}

func (r *reader) press(controls client.Controls) {
	r.Advance(frame)
	if r.Client.Frame(controls); !r.Client.Loading() {
		r.advice = r.guide.Advise(r.Client.Stage, r.Client.Welcome)
	}
}

func (r *reader) obey() {
	const tap = 2 // drawn frames
	text := r.seen[0]
	r.seen, r.rest = append(r.seen[1:], r.advice.Now), r.rest-1
	key := func(name string) float64 {
		if strings.Contains(text, "{"+name+"}") {
			return 1
		}
		return 0
	}
	pause := len(r.seen) + 2*tap
	brief := strings.HasPrefix(text, "Tap") || strings.HasPrefix(text, "Press")
	if brief && r.rest <= 0 {
		r.rest = pause
	} else if brief && r.rest <= pause-tap {
		text = ""
	}
	r.press(client.Controls{
		X: key("right") - key("left"), Y: key("up") - key("down"), Roll: key("roll_left") - key("roll_right"),
		Boost: key("boost") > 0, Brake: key("brake") > 0, Jump: key("jump") > 0, Use: key("use") > 0 && r.rest == pause,
	})
}

func TestHintsAloneLeadThroughTheTour(t *testing.T) {
	for _, reaction := range []time.Duration{200 * time.Millisecond, 700 * time.Millisecond} {
		t.Run(fmt.Sprint(reaction), func(t *testing.T) {
			r := newReader(t, "tour", reaction)
			steps := map[guide.Step]bool{}
			for ; r.Client.Stage.Pawn.Where.Name() != "Halo station"; r.obey() {
				steps[r.advice.Step] = true
				if r.Clock.Now() > 10*time.Minute {
					t.Fatalf("stuck at %+v", r.advice)
				}
			}
			for step := guide.Board; step <= guide.Steps; step++ {
				if !steps[step] {
					t.Errorf("step %d was never shown", step)
				}
			}
			if r.advice.Step != 0 {
				t.Errorf("the tour goes on after its end: %+v", r.advice)
			}
		})
	}
}

func TestHintsLeadBackToAShipThatRollsFast(t *testing.T) {
	for _, roll := range []time.Duration{600 * time.Millisecond, 2 * time.Second} {
		r := newReader(t, "tour", 300*time.Millisecond)
		until := func(what string, done func() bool, act func()) {
			for end := r.Clock.Now() + 2*time.Minute; !done(); act() {
				if r.Clock.Now() > end {
					t.Fatalf("after a roll of %v, never %s: %+v", roll, what, r.advice)
				}
			}
		}
		until("flew", func() bool { return r.advice.Step == guide.Roll }, r.obey)
		for range roll / frame {
			r.press(client.Controls{Roll: 1})
		}
		r.press(client.Controls{Use: true})
		pawn := r.Client.Stage.Pawn
		outside := func() bool { return pawn.Where.Name() != "Kestrel" }
		until("got out", outside, func() {
			r.press(client.Controls{X: -1, Jump: pawn.State.Velocity.Len() < 1, Use: r.Client.World.Usable(pawn.Entity).Verb == game.OpenDoor})
		})
		for range 3 * time.Second / frame {
			r.press(client.Controls{})
		}
		until("got back", func() bool { return !outside() }, r.obey)
	}
}

func TestOtherScenariosGetFittingHints(t *testing.T) {
	for name, want := range map[string]string{"storm": "{travel}", "rider": "Take the pilot's seat", "skim": "{use}"} {
		advice := newReader(t, name, frame).advice
		if !strings.Contains(advice.Goal+advice.Now, want) || advice.Step != 0 {
			t.Errorf("%s: got %+v, want %q and no step", name, advice, want)
		}
	}
}
