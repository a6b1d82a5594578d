package world

import (
	"fmt"
	"reflect"
)

// Check names the first value that Resume would refuse, in a save that this same game has made.
// It builds no entity, so any goroutine may call it.
func (s *Saved) Check(g *Game) error {
	for _, global := range s.Globals {
		d := g.Globals[global.Index]
		if _, err := d.Decode(global.Data); err != nil {
			return fmt.Errorf("%s: %w", d, err)
		}
	}
	scratch := map[*Section]reflect.Value{}
	for i := range s.Records {
		record := &s.Records[i]
		err := record.checkSections(g, scratch)
		if err != nil {
			return fmt.Errorf("entity %d, a %s: %w", record.ID, g.Kinds[record.Kind].Name, err)
		}
	}
	return nil
}

// checkSections reads the engine's sections, which take only finite numbers. A game's take all that they can hold.
func (r *Record) checkSections(g *Game, scratch map[*Section]reflect.Value) error {
	for number, words := range Sections(r.Sections) {
		s := g.Section(number)
		if s == nil || s.Sort != SortSection || number == controlSection {
			continue
		}
		if !scratch[s].IsValid() {
			scratch[s] = reflect.New(s.Codec.Type)
		}
		err := s.Codec.ReadWords(words, scratch[s])
		if err != nil {
			return fmt.Errorf("its %s: %w", s.Name, err)
		}
	}
	return nil
}
