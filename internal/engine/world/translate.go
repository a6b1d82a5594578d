package world

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/orrery/orrery/internal/engine/codec"
)

// Declared is one of a game's declarations as it was when something was stored. Its index is its place among those of its sort.
type Declared struct {
	Sort   Sort         `json:"sort"`
	Name   string       `json:"name"`
	Schema codec.Schema `json:"schema"`
}

// Layout lists the game's declarations, to be stored beside its values.
func (g *Game) Layout() (list []Declared) {
	for _, d := range g.Declared {
		list = append(list, Declared{d.Sort, d.Name, d.Codec.Schema})
	}
	return list
}

// Translator reads what was stored under declarations that have since changed. They are matched by name, as are fields.
type Translator struct {
	game     *Game
	matches  map[Sort][]Match // by the stored index
	sections map[*Section]Match
}

// Match is a stored declaration, and what has become of it.
type Match struct {
	Name   string
	Now    *Declaration // nil if the game no longer has it
	Reader *codec.Codec

	number int // of a section, as it was stored
}

// NewTranslator returns the translator from a stored layout to a sealed game. A lenient one passes over a value
// that no longer fits its type, which suits what is only shown.
func NewTranslator(stored []Declared, game *Game, lenient bool) (*Translator, error) {
	t := &Translator{game: game, matches: map[Sort][]Match{}, sections: map[*Section]Match{}}
	for _, s := range game.Sections {
		if s.Sort == SortSection { // the first formats did not list these
			t.sections[s] = Match{s.Name, &s.Declaration, s.Codec, s.Number}
		}
	}
	for _, d := range stored {
		m := Match{Name: d.Name, Now: game.successor(d, stored)}
		if m.Now != nil {
			reader := m.Now.Codec
			if lenient {
				reader = reader.Lenient()
			}
			var err error
			m.Reader, err = reader.From(d.Schema)
			if err != nil {
				return nil, fmt.Errorf("the layout of the %s: %w", m.Now, err)
			}
			t.matchSection(m, len(t.matches[d.Sort]))
		}
		t.matches[d.Sort] = append(t.matches[d.Sort], m)
	}
	return t, nil
}

// successor returns the declaration that has a stored one's name, or had it and is not stored itself.
func (g *Game) successor(was Declared, stored []Declared) *Declaration {
	if d := g.Find(was.Sort, was.Name); d != nil {
		return d
	}
	for _, d := range g.Declared {
		isStored := slices.ContainsFunc(stored, func(other Declared) bool { return other.Sort == d.Sort && other.Name == d.Name })
		if d.Sort == was.Sort && slices.Contains(d.Formerly, was.Name) && !isStored {
			return d
		}
	}
	return nil
}

func (t *Translator) matchSection(m Match, storedIndex int) {
	for _, s := range t.game.Sections {
		if &s.Declaration != m.Now {
			continue
		}
		m.number = s.Number
		if s.Sort == SortComponent {
			m.number = storedIndex + 1
		}
		t.sections[s] = m
	}
}

// Find returns what has become of a stored declaration, and whether the game still has it.
func (t *Translator) Find(sort Sort, index int) (m Match, found bool) {
	if list := t.matches[sort]; index >= 0 && index < len(list) {
		m = list[index]
	}
	return m, m.Now != nil
}

// Value puts a stored value, and the index of its declaration, in today's terms. It reports whether the game still has that.
func (t *Translator) Value(sort Sort, index *int, data *[]byte) (found bool, err error) {
	m, found := t.Find(sort, *index)
	if !found {
		return false, nil
	}
	value := reflect.New(m.Now.Codec.Type)
	if err := m.Reader.Read(*data, value); err != nil {
		return true, fmt.Errorf("%s: %w", m.Now, err)
	}
	*index, *data = m.Now.Index, m.Now.Codec.Append(nil, value)
	return true, nil
}

// Sections puts a stored run of sections in today's terms. New fields are zero, and plugins' components are left out.
func (t *Translator) Sections(stored []uint64) (run []uint64, err error) {
	for _, s := range t.game.Sections {
		m := t.sections[s]
		words, found := findSection(stored, m.number)
		if !found || m.Reader == nil {
			continue
		}
		words, err = t.section(s, m, words)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s, err)
		}
		run = AppendSection(run, s.Number, words)
	}
	return run, nil
}

func (t *Translator) section(s *Section, m Match, words []uint64) ([]uint64, error) {
	if s.Number == controlSection {
		return t.control(words), nil
	}
	value := reflect.New(s.Codec.Type)
	if err := m.Reader.ReadWords(words, value); err != nil {
		return nil, err
	}
	if r, isKind := reflect.TypeAssert[*revision](value); isKind {
		if _, err := t.Value(SortKind, &r.Kind, &r.Data); err != nil {
			return nil, err
		}
	}
	return s.Codec.AppendWords(nil, value), nil
}

// control keeps the driver and the next spawn's id, and the input too unless its type has changed.
func (t *Translator) control(words []uint64) []uint64 {
	if m, found := t.Find(SortInput, 0); found && reflect.DeepEqual(m.Reader.Schema, m.Now.Codec.Schema) {
		return words
	}
	return words[:min(len(words), controlWords)]
}

// load gives an entity that has just been built its stored sections. A component that is new to
// the game, or a new field of one, stays as the entity was built.
func (t *Translator) load(e *Entity, stored []uint64) error {
	var run []uint64
	for number, words := range Sections(stored) {
		if number == kindSection { // its data is in the stored layout
			s := t.game.Section(number)
			var err error
			words, err = t.section(s, t.sections[s], words)
			if err != nil {
				return err
			}
		}
		run = AppendSection(run, number, words)
	}
	return e.load(run, Everything, func(s *Section) (int, *codec.Codec) {
		if s.Number == kindSection {
			return s.Number, s.Codec
		}
		return t.sections[s].number, t.sections[s].Reader
	})
}
