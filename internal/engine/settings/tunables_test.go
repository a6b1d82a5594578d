package settings

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func someTunables() []Option {
	return []Option{
		{Key: "game.thrust", Kind: Number, Min: 1, Max: 50, Unit: "m/s²"},
		{Key: "game.walk_speed", Kind: Number, Min: 1, Max: 20, Unit: "m/s"},
		{Key: "game.reach", Kind: Number, Max: 5, Unit: "m"},
	}
}

func TestTunablesAreReadAsPeopleTypeThem(t *testing.T) {
	want := map[string]float64{"game.thrust": 20, "game.walk_speed": 7.5, "game.reach": 0.35}
	for _, assignments := range [][]string{
		{"game.thrust=20", "game.walk_speed=7.5", "game.reach=0.35"},
		{"game.thrust=20 m/s²", "Game.Walk-Speed = '7.5m/s'", "game.reach=35 cm"},
		{"game.thrust=3", "game.thrust=２０ M/S^2", "game.walkspeed=7.5", "game.reach=.35m"},
	} {
		s, err := Resolve("", assignments)
		if err != nil {
			t.Fatal(err)
		}
		fromFile, _ := Parse("", s.TOML())
		fromChanges, _ := Resolve("", s.Changes(Default()))
		for _, s := range []Settings{s, fromFile, fromChanges} {
			if got, err := s.ReadTunables(someTunables()); err != nil || !maps.Equal(got, want) {
				t.Errorf("%q gives %v, %v", assignments, got, err)
			}
		}
	}
}

func TestABadTunableNamesItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"walk_sped = 3":         `did you mean "game.walk_speed"`,
		"walk_speed = 99":       "the range is 1 to 20 m/s",
		"walk_speed = '3 km/h'": "its units are m/s",
		"walk_speed = '7,5'":    "decimal point",
		"walk_speed = nan":      "it takes a number",
	} {
		s, err := Parse("mine.toml", []byte("[game]\n"+line))
		if err == nil {
			_, err = s.ReadTunables(someTunables())
		}
		if err == nil || !strings.HasPrefix(err.Error(), "mine.toml:2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", line, err)
		}
	}
}

func TestAnEditKeepsTheTunablesOfAFile(t *testing.T) {
	for _, text := range []string{"[game]\nthrust = 20\n", "# Mine\n[game]\nthrust = 20\n"} {
		path := filepath.Join(t.TempDir(), "settings.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := Update(path, "tick.rate=30", "game.reach=2"); err != nil {
			t.Fatal(err)
		}
		s, _ := Load(path)
		if got, err := s.ReadTunables(someTunables()); err != nil || got["game.thrust"] != 20 || got["game.reach"] != 2 {
			t.Errorf("%q became %v, %v", text, got, err)
		}
	}
}
