package settings

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestSetReadsWhatPeopleType(t *testing.T) {
	for typed, change := range map[string]func(*Settings){
		"anchor.threshold=512":              func(s *Settings) { s.Anchor.Threshold = 512 },
		" Anchor.Threshold = 1.5 KM ":       func(s *Settings) { s.Anchor.Threshold = 1500 },
		"anchor.threshold=inf":              func(s *Settings) { s.Anchor.Threshold = math.Inf(1) },
		"anchor.threshold=off":              func(s *Settings) { s.Anchor.Threshold = math.Inf(1) },
		"anchor.step=35cm":                  func(s *Settings) { s.Anchor.Step = 0.35 },
		"anchor.step='６４\u00a0m'":           func(s *Settings) { s.Anchor.Step = 64 },
		"anchor.shiftChildren=No":           func(s *Settings) { s.Anchor.ShiftChildren = false },
		"frames.pool-size=0":                func(s *Settings) { s.Frames.PoolSize = 0 },
		"frames.origin_shift_threshold=1e4": func(s *Settings) { s.Frames.OriginShiftThreshold = 10000 },
		"frames.origin_shift_step=4_096":    func(s *Settings) { s.Frames.OriginShiftStep = 4096 },
		"prediction.hold=false":             func(s *Settings) { s.Prediction.Hold = false },
		"prediction.error_fade=0":           func(s *Settings) { s.Prediction.ErrorFade = 0 },
		"prediction.max_extrapolation=.5 s": func(s *Settings) { s.Prediction.MaxExtrapolation = time.Second / 2 },
		"arrival.enabled=OFF":               func(s *Settings) { s.Arrival.Enabled = false },
		"arrival.budget=500µs":              func(s *Settings) { s.Arrival.Budget = 500 * time.Microsecond },
		"arrival.max_per_frame=64.0":        func(s *Settings) { s.Arrival.MaxPerFrame = 64 },
		"arrival.max_deferred_loads=+3":     func(s *Settings) { s.Arrival.MaxDeferredLoads = 3 },
		"tick.rate=30 Hz":                   func(s *Settings) { s.Tick.Rate = 30 },
		"server.max_players=2":              func(s *Settings) { s.Server.MaxPlayers = 2 },
		"server.bandwidth=32.3 kB/s":        func(s *Settings) { s.Server.Bandwidth = 32300 },
		"player.name=Zoe\u0308=1":           func(s *Settings) { s.Player.Name = "Zoë=1" },
		"window.ui_scale=125%":              func(s *Settings) { s.Window.UIScale = 1.25 },
		"window.fullscreen=on":              func(s *Settings) { s.Window.Fullscreen = true },
		"window.show_help=0":                func(s *Settings) { s.Window.ShowHelp = false },
		"Keys.Zoom-In=Equal, Z":             func(s *Settings) { s.Keys = map[string][]string{"zoom_in": {"Equal", "Z"}} },
	} {
		got, want := Default(), Default()
		change(&want)
		if err := got.Set(typed); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Set(%q): %v, with changes %q", typed, err, got.Changes(Default()))
		}
	}
}

func TestSetNamesTheCauseAndChangesNothing(t *testing.T) {
	for typed, want := range map[string]string{
		"tick.rate":                              "KEY=VALUE",
		"anchor.treshold=1":                      `did you mean "anchor.threshold"?`,
		"hold=off":                               `did you mean "prediction.hold"?`,
		"colour=red":                             "expected one of frames.pool_size",
		"anchor.threshold=NaN":                   "it takes a number",
		"anchor.threshold=-inf":                  "the range is",
		"anchor.threshold=1e999":                 "the range is",
		"anchor.step=inf":                        "the range is",
		"anchor.step=0":                          "the range is",
		"anchor.step=1,024":                      "no commas",
		"anchor.step=2ms":                        "its units are m, km, cm, mm",
		"arrival.budget=2":                       "such as 2ms",
		"arrival.budget=-1ms":                    "the range is 1µs to 10s",
		"arrival.max_per_frame=1.5":              "whole number",
		"arrival.max_per_frame=5k":               "no unit",
		"tick.rate=":                             "from 10 to 240 Hz",
		"prediction.hold=maybe":                  "on or off",
		"player.name=a\x1b[2J":                   "cannot be shown",
		"player.name=" + strings.Repeat("é", 33): "up to 32 characters",
		"tick.rate=" + strings.Repeat("1", 2000): "limit of 1024 bytes",
		"keys.=W":                                "not the name of an action",
		"keys.jump=" + strings.Repeat("W,", 17):  "16 keys",
	} {
		s := Default()
		err := s.Set(typed)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("Set(%.40q) = %v; want %q", typed, err, want)
		}
		if !reflect.DeepEqual(s, Default()) {
			t.Errorf("Set(%.40q) changed %q", typed, s.Changes(Default()))
		}
	}
}

func TestCopiesAreIndependent(t *testing.T) {
	original, err := Resolve("", []string{"keys.jump=W"})
	copied := original
	if err := errors.Join(err, copied.Set("keys.jump=X")); err != nil {
		t.Fatal(err)
	}
	if got, _ := original.Get("keys.jump"); got != "W" {
		t.Errorf("the original jumps with %q", got)
	}
}

func TestEveryFieldHasAnOption(t *testing.T) {
	fields := 0
	for group := range reflect.TypeFor[Settings]().Fields() {
		if group.Type.Kind() == reflect.Struct {
			fields += group.Type.NumField()
		}
	}
	if len(Options()) != fields {
		t.Errorf("%d options for %d fields", len(Options()), fields)
	}
}

func TestStepReachesBothEndsThroughValidValues(t *testing.T) {
	for _, option := range Options() {
		if option.Kind == Text || option.Kind == Switch {
			continue
		}
		s := Default()
		for _, up := range []bool{false, true, false} {
			for range 50 {
				s.Step(option.Key, up)
				if again, err := Resolve("", s.Changes(Default())); err != nil || !reflect.DeepEqual(again, s) {
					t.Fatalf("%q does not read back: %v", s.Changes(Default()), err)
				}
			}
			want := option.format(option.Min)
			if up && option.AllowsInf {
				want = "inf"
			} else if up {
				want = option.format(option.Max)
			}
			if got, _ := s.Get(option.Key); got != want {
				t.Errorf("%s ends at %s, want %s", option.Key, got, want)
			}
		}
	}
}

func FuzzSet(f *testing.F) {
	for _, seed := range []string{"anchor.step=1.1km", "arrival.budget=1.0000001s", `player.name="'a\'"`, "keys.jump=A, B"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		s := Default()
		if s.Set(typed) != nil {
			return
		}
		if again, err := Resolve("", s.Changes(Default())); err != nil || !reflect.DeepEqual(again, s) {
			t.Errorf("changes %q do not read back: %v", s.Changes(Default()), err)
		}
		if again, err := Parse("saved", s.TOML()); err != nil || !reflect.DeepEqual(again, s) {
			t.Errorf("file %q does not read back: %v", s.TOML(), err)
		}
	})
}
