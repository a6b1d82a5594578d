package ui

import (
	"maps"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/textfile"
)

// Action is something that keys do, with its usual keys.
type Action struct {
	Name string // in lower case, as in the setting keys.NAME
	Help string // for the help panel; empty leaves it out
	Keys []ebiten.Key
	Pad  Pad
}

// Keymap holds the actions by name, with the keys that they have now.
type Keymap map[string]Action

// NewKeymap applies the user's own keys to actions. It fails on a name that is no key's.
func NewKeymap(actions []Action, rebound map[string][]string) (Keymap, error) {
	keymap := Keymap{}
	for _, action := range actions {
		keymap[action.Name] = action
	}
	for name, typed := range rebound {
		action, known := keymap[name]
		action.Keys = make([]ebiten.Key, len(typed))
		for i, text := range typed {
			if action.Keys[i].UnmarshalText([]byte(text)) != nil {
				return nil, textfile.Errorf("keys."+name, 0, "%s is not the name of a key%s", textfile.Quote(text), suggest.Hint(text, keyNames()))
			}
		}
		if known {
			keymap[name] = action
		}
	}
	return keymap, nil
}

// CheckNames fails if a rebound action is a near miss of a known one. Any other may be a tool's that is not running.
func (m Keymap) CheckNames(rebound map[string][]string) error {
	for name := range rebound {
		if _, known := m[name]; !known {
			if hint := suggest.Hint(name, slices.Sorted(maps.Keys(m))); hint != "" {
				return textfile.Errorf("keys."+name, 0, "no such action%s", hint)
			}
		}
	}
	return nil
}

func keyNames() (names []string) {
	for key := range ebiten.KeyMax + 1 {
		names = append(names, key.String())
	}
	return names
}

// readLetters names the letter keys, which are bound by their place: W is Z on a French keyboard.
func readLetters() map[ebiten.Key]string {
	letters := map[ebiten.Key]string{}
	for key := ebiten.KeyA; key <= ebiten.KeyZ; key++ {
		if name := ebiten.KeyName(key); len(name) == 1 {
			letters[key] = strings.ToUpper(name)
		}
	}
	return letters
}

// KeyLabel returns a key's short name for the screen.
func (in *Input) KeyLabel(key ebiten.Key) string {
	if letter, found := in.letters[key]; found {
		return letter
	}
	switch key {
	case ebiten.KeyEscape:
		return "Esc"
	case ebiten.KeyEqual:
		return "+"
	case ebiten.KeyMinus:
		return "−"
	case ebiten.KeyComma:
		return ","
	case ebiten.KeyPeriod:
		return "."
	case ebiten.KeyBracketLeft:
		return "["
	case ebiten.KeyBracketRight:
		return "]"
	}
	return strings.TrimPrefix(strings.TrimPrefix(key.String(), "Digit"), "Arrow")
}
