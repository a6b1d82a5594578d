package settings

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/textfile"
)

const (
	keysTable        = "keys"
	maxActions       = 256
	maxKeysPerAction = 16
)

// actionOf returns the action that a key such as "keys.jump" rebinds.
func actionOf(key string) (string, bool) {
	table, action, found := strings.Cut(key, ".")
	action = strings.NewReplacer("-", "_", " ", "_").Replace(simplify(action))
	return action, found && suggest.Fold(table) == keysTable
}

// IsActionName reports whether a setting can hold keys for an action of a name.
func IsActionName(name string) bool { return regexp.MustCompile(`^[a-z0-9_]{1,64}$`).MatchString(name) }

func (s *Settings) bind(action string, typed []string) error {
	if !IsActionName(action) {
		return fmt.Errorf("%s is not the name of an action", textfile.Quote(action))
	}
	names := []string{}
	for _, name := range typed {
		name = strings.TrimSpace(name)
		if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || strings.ContainsAny(name, `,"'`) {
			return fmt.Errorf("keys.%s cannot hold %s; give keys by name, such as Comma or Quote", action, textfile.Quote(name))
		}
		if name != "" {
			names = append(names, name)
		}
	}
	keys := map[string][]string{}
	maps.Copy(keys, s.Keys)
	keys[action] = names
	if len(names) > maxKeysPerAction || len(keys) > maxActions {
		return fmt.Errorf("keys.%s is past the limit of %d actions with %d keys each", action, maxActions, maxKeysPerAction)
	}
	s.Keys = keys
	return nil
}

func (s Settings) keyChanges(base Settings) []string {
	var changes []string
	for _, action := range slices.Sorted(maps.Keys(s.Keys)) {
		if before, bound := base.Keys[action]; !bound || !slices.Equal(before, s.Keys[action]) {
			changes = append(changes, keysTable+"."+action+"="+strings.Join(s.Keys[action], ","))
		}
	}
	return changes
}
