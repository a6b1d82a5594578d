package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/textfile"
)

const (
	// GameTable holds the values of a game's tunables.
	GameTable   = "game"
	maxTunables = 1024
)

// Typed is a tunable's value as it was written, and where. Only the game knows what it may be.
type Typed struct {
	Text   string
	source *textfile.Value // nil if it came from no file
}

func (t Typed) errorf(format string, args ...any) error {
	if t.source == nil {
		return textfile.Errorf("", 0, format, args...)
	}
	return t.source.Errorf(format, args...)
}

// tunableOf returns the tunable that a key such as "game.walk_speed" sets.
func tunableOf(key string) (string, bool) {
	table, name, found := strings.Cut(key, ".")
	name = strings.NewReplacer("-", "_", " ", "_").Replace(simplify(name))
	return name, found && suggest.Fold(table) == GameTable
}

func (s *Settings) setTunable(name string, value Typed) error {
	value.Text = strings.TrimSpace(value.Text)
	switch {
	case !IsActionName(name):
		return fmt.Errorf("%s is not the name of a tunable", textfile.Quote(name))
	case len(value.Text) > maxTyped || !utf8.ValidString(value.Text) || strings.ContainsFunc(value.Text, unicode.IsControl):
		return fmt.Errorf("%s.%s cannot be %s: it takes a number", GameTable, name, textfile.Quote(value.Text))
	case len(s.Tunables) >= maxTunables:
		return fmt.Errorf("%s.%s is past the limit of %d tunables", GameTable, name, maxTunables)
	}
	tunables := map[string]Typed{}
	maps.Copy(tunables, s.Tunables)
	tunables[name] = value
	s.Tunables = tunables
	return nil
}

func (s Settings) tunableChanges(base Settings) (changes []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Tunables)) {
		if before, set := base.Tunables[name]; !set || before.Text != s.Tunables[name].Text {
			changes = append(changes, GameTable+"."+name+"="+s.Tunables[name].Text)
		}
	}
	return changes
}

// ReadTunables returns, by key, the values that the settings give to a game's tunables.
// It fails for one that the game does not have, or that is out of range.
func (s Settings) ReadTunables(declared []Option) (map[string]float64, error) {
	var keys []string
	for _, option := range declared {
		keys = append(keys, option.Key)
	}
	values := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(s.Tunables)) {
		typed, key := s.Tunables[name], GameTable+"."+name
		i := slices.IndexFunc(keys, func(known string) bool { return suggest.Fold(known) == suggest.Fold(key) })
		if len(keys) == 0 {
			return nil, typed.errorf("unknown setting %s; this game has no tunables", textfile.Quote(key))
		}
		if i < 0 {
			return nil, typed.errorf("unknown setting %s%s", textfile.Quote(key), textfile.Choices(key, keys))
		}
		value, err := declared[i].Read(typed.Text)
		if err != nil {
			return nil, typed.errorf("%w", err)
		}
		values[keys[i]] = value
	}
	return values, nil
}

// Read returns the amount that some text gives a Number, with or without its unit.
func (o Option) Read(text string) (float64, error) {
	amount, err := o.parse(text)
	if err != nil {
		return 0, fmt.Errorf("%s cannot be %s: %w", o.Key, textfile.Quote(text), err)
	}
	return amount, nil
}

// Write returns text that Read turns back into exactly the amount.
func (o Option) Write(amount float64) string { return o.format(amount) }

// ownUnit spells a unit that a game has made up, such as "m/s²", in the ways that it may be typed.
func ownUnit(name string) unit {
	carets := strings.NewReplacer("²", "^2", "³", "^3").Replace(name)
	return unit{name + " " + simplify(name) + " " + simplify(carets), 1, 1}
}
