package settings

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/textfile"
)

// maxTyped bounds one typed setting, in bytes.
const maxTyped = 1024

// Set applies "KEY=VALUE", such as "anchor.threshold=1 km" or "keys.jump=Space,W".
// After an error nothing has changed.
func (s *Settings) Set(assignment string) error {
	key, value, found := strings.Cut(assignment, "=")
	if !found {
		return textfile.Errorf("", 0, "the setting %s has no value; write KEY=VALUE", textfile.Quote(assignment))
	}
	if err := s.set(key, unquote(strings.TrimSpace(value))); err != nil {
		return &Error{Cause: err}
	}
	return nil
}

// Get returns a setting as text that Set reads back exactly, and whether the key is known.
func (s Settings) Get(key string) (string, bool) {
	if action, ok := actionOf(key); ok {
		names, bound := s.Keys[action]
		return strings.Join(names, ", "), bound
	}
	f, err := s.find(key)
	if err != nil {
		return "", false
	}
	return f.get(), true
}

// Changes returns, as assignments for Set, every setting that differs from those of base.
// An action that only base rebinds is not listed.
func (s Settings) Changes(base Settings) []string {
	var changes []string
	before := base.fields()
	for i, f := range s.fields() {
		if value := f.get(); value != before[i].get() {
			if value != unquote(value) {
				value = `"` + value + `"`
			}
			changes = append(changes, f.Key+"="+value)
		}
	}
	return slices.Concat(changes, s.tunableChanges(base), s.keyChanges(base))
}

// Step moves a setting one notch up or down within its range, as a menu's arrows do.
// A switch flips either way. Text and unknown keys are left alone.
func (s *Settings) Step(key string, up bool) {
	f, err := s.find(key)
	switch {
	case err != nil || f.Kind == Text:
	case f.Kind == Switch:
		*f.on = !*f.on
	default:
		f.setAmount(f.notch(f.amount(), up))
	}
}

// notch doubles or halves, as most ranges span many powers of ten.
func (o Option) notch(amount float64, up bool) float64 {
	least := 1.0 // the first notch above zero
	if o.Kind == Duration {
		least = 0.025
	}
	switch {
	case o.AllowsInf && up && amount >= o.Max:
		return math.Inf(1)
	case o.Kind == Number && o.Min == 0 && o.Max == 1 && up:
		amount = math.Round(10*amount+1) / 10
	case o.Kind == Number && o.Min == 0 && o.Max == 1:
		amount = math.Round(10*amount-1) / 10
	case o.Kind == Number && o.Unit == "" && up:
		amount += 0.25
	case o.Kind == Number && o.Unit == "":
		amount -= 0.25
	case up && amount == 0:
		amount = least
	case up:
		amount *= 2
	case o.Min == 0 && amount <= least:
		amount = 0
	default:
		amount /= 2
	}
	return min(max(amount, o.Min), o.Max)
}

// unquote drops the quotes that a shell such as cmd.exe passes on.
func unquote(text string) string {
	if n := len(text); n >= 2 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') {
		return text[1 : n-1]
	}
	return text
}

func (s *Settings) set(key, value string) error {
	if len(key)+len(value) > maxTyped {
		return fmt.Errorf("the setting %s is longer than the limit of %d bytes", textfile.Quote(key), maxTyped)
	}
	if action, ok := actionOf(key); ok {
		return s.bind(action, strings.Split(value, ","))
	}
	if name, ok := tunableOf(key); ok {
		return s.setTunable(name, Typed{Text: value})
	}
	f, err := s.find(key)
	if err != nil {
		return err
	}
	if err := f.set(value); err != nil {
		return fmt.Errorf("%s cannot be %s: %w", f.Key, textfile.Quote(value), err)
	}
	return nil
}

func (s *Settings) find(key string) (field, error) {
	fields, folded := s.fields(), suggest.Fold(key)
	for _, f := range fields {
		if suggest.Fold(f.Key) == folded {
			return f, nil
		}
	}
	return field{}, fmt.Errorf("unknown setting %s%s", textfile.Quote(key), hintFor(key, fields))
}

// hintFor also finds a key that was typed without its table, or under the wrong one.
func hintFor(key string, fields []field) string {
	var keys, leaves []string
	for _, f := range fields {
		keys, leaves = append(keys, f.Key), append(leaves, leafOf(f.Key))
	}
	if hint := suggest.Hint(key, keys); hint != "" {
		return hint
	}
	if leaf, ok := suggest.Nearest(leafOf(key), leaves); ok {
		for _, k := range keys {
			if leafOf(k) == leaf {
				return fmt.Sprintf("; did you mean %q?", k)
			}
		}
	}
	return textfile.Choices(key, keys)
}

func leafOf(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }

func (f field) set(text string) error {
	switch f.Kind {
	case Switch:
		on, err := parseSwitch(text)
		if err == nil {
			*f.on = on
		}
		return err
	case Text:
		text = norm.NFC.String(strings.TrimSpace(text))
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			return errors.New("it holds a character that cannot be shown")
		}
		if utf8.RuneCountInString(text) > int(f.Max) {
			return fmt.Errorf("it takes %s", f.Range())
		}
		*f.text = text
		return nil
	default:
		amount, err := f.parse(text)
		if err == nil {
			f.setAmount(amount)
		}
		return err
	}
}

func (f field) get() string {
	switch {
	case f.Kind == Text:
		return *f.text
	case f.Kind != Switch:
		return f.format(f.amount())
	case *f.on:
		return "on"
	}
	return "off"
}

func (f field) amount() float64 {
	switch f.Kind {
	case Whole:
		return float64(*f.whole)
	case Duration:
		return f.duration.Seconds()
	default:
		return *f.number
	}
}

func (f field) setAmount(amount float64) {
	switch f.Kind {
	case Whole:
		*f.whole = int(math.Round(amount))
	case Duration:
		*f.duration = toDuration(amount)
	default:
		*f.number = amount
	}
}
