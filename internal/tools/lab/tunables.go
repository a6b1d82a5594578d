package lab

import (
	"strings"

	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
)

// tunablesFile is where the values are saved, or under the next free name.
const tunablesFile = "tunables.toml"

// sliders is the lab's page for a game's tunables.
type sliders struct {
	world *world.World
	host  *server.Server // nil unless it is embedded
	tuner Tuner
	// chosen is ahead of the world's values, which come back from the server, and not at all while time is paused.
	chosen map[*world.Tunable]float64
	note   string
}

func newSliders(w *world.World, host *server.Server, tuner Tuner) *sliders {
	return &sliders{world: w, host: host, tuner: tuner, chosen: map[*world.Tunable]float64{}}
}

func (s *sliders) page(p *ui.Panel) {
	tunables := s.world.Game.Tunables
	if len(tunables) == 0 {
		caption(p, "This game has no tunables. It can declare some with sim.NewTunable.")
		return
	}
	about := "The game's own numbers. A change takes effect at once, and lasts for this run."
	if s.host == nil {
		about = "The game's own numbers. Only the host changes them, in the server's console."
	}
	for _, t := range tunables {
		top := p.Row(0)
		s.slider(p, t)
		top.H = p.Row(0).Y - top.Y
		if p.Hover(top) {
			about = t.Key + ": " + t.Description + ". It was declared as " + t.Write(t.Default) + "."
		}
	}
	if s.host != nil && p.Button("Reset all", "") {
		for _, t := range tunables {
			s.choose(t, t.Default)
		}
	}
	if s.host != nil && p.Button("Save as a settings file", "") {
		s.save()
	}
	if s.note != "" {
		p.Text(ui.Small(ui.Ink), s.note)
	}
	caption(p, about)
}

func (s *sliders) value(t *world.Tunable) float64 {
	if value, chosen := s.chosen[t]; chosen {
		return value
	}
	return t.Latest(s.world)
}

func (s *sliders) slider(p *ui.Panel, t *world.Tunable) {
	label := strings.TrimSuffix(ui.Sentence(strings.ReplaceAll(t.Name, "_", " ")), ".")
	value, span := s.value(t), t.Max-t.Min
	if s.host == nil {
		p.Pair(label, t.Write(value))
		return
	}
	if share, moved := p.Slider(label, t.Write(value), (value-t.Min)/span, t.Step()/span); moved {
		s.choose(t, t.Along(share))
	}
}

func (s *sliders) choose(t *world.Tunable, value float64) {
	if value == s.value(t) {
		return
	}
	text := t.Write(value)
	s.chosen[t], s.note = value, ""
	s.host.Do(func(host *server.Server) { _ = host.Tune(t.Name, text) }) // it is in range
	// As a setting it outlasts this world, which ends when its scenario's file is saved.
	if err := s.tuner.Set(t.Key + "=" + text); err != nil {
		s.note = ui.Sentence(err.Error())
	}
}

func (s *sliders) save() {
	path := disk.FreeName(tunablesFile)
	s.note = "Saved " + path + ". To start with these values, give it to --config."
	if err := disk.Replace(path, s.world.Game.TunedSettings(s.value), 0o644); err != nil {
		s.note = ui.Sentence("cannot save " + path + ": " + disk.Cause(err).Error())
	}
}
