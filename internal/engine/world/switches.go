package world

import (
	"slices"

	"github.com/orrery/orrery/systems"
)

// Switches follows which of the engine's and the game's systems are off, for a recording.
type Switches struct {
	Off   []string
	infos []systems.Info
}

// Changed brings Off up to date, and reports whether it differs.
func (s *Switches) Changed(w *World) bool {
	var off []string
	s.infos = w.Registry.AppendInfo(s.infos[:0])
	for i := range s.infos {
		if info := &s.infos[i]; info.Owner == "" && !info.Enabled {
			off = append(off, info.Name)
		}
	}
	same := slices.Equal(off, s.Off)
	s.Off = off
	return !same
}

// Set switches some systems off, and those that were back on.
func (s *Switches) Set(w *World, off []string) {
	for _, name := range s.Off {
		w.Registry.SetEnabled(name, true)
	}
	for _, name := range off {
		w.Registry.SetEnabled(name, false)
	}
	s.Off = off
}
