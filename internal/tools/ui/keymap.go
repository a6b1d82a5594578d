package ui

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/textfile"
)

// Action is something that keys do, with its usual keys.
type Action struct {
	Name       string // in lower case, as in the setting keys.NAME
	Help       string // for the help panel; empty leaves it out
	Keys       []ebiten.Key
	Pad        Pad
	Click      bool   // the left mouse button does it too
	RightClick bool   // and so does the right one
	Button     string // the caption of its button on a touch screen; empty gives it none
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

// readLayout names the keys that differ between layouts. They are bound by their place: W is Z on a French keyboard.
func readLayout() map[ebiten.Key]string {
	printed := map[ebiten.Key]string{}
	for key := range ebiten.KeyMax + 1 {
		// Digits are on their keys in every layout, if only with Shift.
		if strings.HasPrefix(key.String(), "Digit") || strings.HasPrefix(key.String(), "Numpad") {
			continue
		}
		if name := []rune(ebiten.KeyName(key)); len(name) == 1 && unicode.IsGraphic(name[0]) && name[0] != ' ' {
			printed[key] = string(unicode.ToUpper(name[0]))
		}
	}
	return printed
}

// Sideless returns the key that stands for a modifier on either side, or else the key itself.
func Sideless(key ebiten.Key) ebiten.Key {
	switch key {
	case ebiten.KeyShiftLeft, ebiten.KeyShiftRight:
		return ebiten.KeyShift
	case ebiten.KeyControlLeft, ebiten.KeyControlRight:
		return ebiten.KeyControl
	case ebiten.KeyAltLeft, ebiten.KeyAltRight:
		return ebiten.KeyAlt
	case ebiten.KeyMetaLeft, ebiten.KeyMetaRight:
		return ebiten.KeyMeta
	}
	return key
}

// KeyLabel returns a key's short name for the screen.
func (in *Input) KeyLabel(key ebiten.Key) string {
	switch printed := in.printed[key]; printed {
	default:
		return printed
	case "":
	case "=": // which shares its key with the plus sign
		return "+"
	case "-":
		return "−"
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
