package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// settings has what a player looks for.
func (m *menu) settings(a *App, p *ui.Panel) {
	p.Title("Settings", m.savedNote(a))
	m.setting(a, p, "sound.volume", "Volume")
	m.setting(a, p, "window.fullscreen", "Full screen")
	m.setting(a, p, "window.ui_scale", "Size of text")
	m.setting(a, p, "window.show_help", "Show the keys while playing")
	m.setting(a, p, "plugins.from_server", "Run the plugins that a server sends")
	p.Row(6)
	p.Text(ui.Small(ui.Faint), "Your name, from the next time that you join")
	p.Field(&m.name)
	p.Row(6)
	if p.Button("Advanced", "") {
		m.page = advancedPage
	}
	if p.Button("Reset everything", "keys too, but not your name") {
		m.reset(a)
	}
	if p.Button("Back", "") {
		m.page = mainPage
	}
}

// advanced offers the engine's settings that take effect at once. The rest belong in the file.
func (m *menu) advanced(a *App, p *ui.Panel) {
	p.Title("Advanced", m.savedNote(a))
	about := ""
	for _, row := range [...]struct{ key, label string }{
		{"prediction.hold", "Hold frames across fixed steps"},
		{"prediction.error_fade", "Fade of corrections"},
		{"prediction.max_extrapolation", "Longest extrapolation"},
		{"arrival.enabled", "Arrival budget"},
		{"arrival.max_per_frame", "Arrivals a drawn frame"},
		{"arrival.budget", "Time for arrivals"},
		{"window.late_render_scale", "Render scale while late"},
		{"anchor.shift_children", "Shift children"},
		{"anchor.threshold", "Render origin threshold"},
		{"anchor.step", "Render origin step"},
	} {
		option := m.setting(a, p, row.key, row.label)
		if p.Focused() {
			about = option.Description + " (" + row.key + ")"
		}
	}
	if p.Button("Restore these defaults", "") {
		next, usual := a.settings, settings.Default()
		next.Anchor = usual.Anchor
		next.Prediction = usual.Prediction
		next.Arrival = usual.Arrival
		next.Window.LateRenderScale = usual.Window.LateRenderScale
		m.keepChanges(a, next)
	}
	if p.Button("Back", "") {
		m.page = settingsPage
	}
	// The room is kept for the longest, or the panel would jump as the focus moves.
	style := ui.Small(ui.Faint)
	p.Row(6)
	note := p.Row(3 * style.LineHeight())
	a.Kit.Text(render.Point{note.X, note.Y}, style, strings.Join(a.Kit.Wrap(style, about, note.W), "\n"))
}

func (m *menu) setting(a *App, p *ui.Panel, key, label string) settings.Option {
	options := settings.Options()
	option := options[slices.IndexFunc(options, func(o settings.Option) bool { return o.Key == key })]
	next := a.settings
	value, _ := next.Get(key)
	switch key {
	case "window.ui_scale":
		value = fmt.Sprintf("%.0f%%", 100*next.Window.UIScale)
	case "sound.volume":
		value = fmt.Sprintf("%.0f%%", 100*next.Sound.Volume)
	}
	if option.Kind == settings.Switch {
		if p.Toggle(label, value == "on") {
			next.Step(key, true)
		}
	} else if step := p.Stepper(label, value); step != 0 {
		next.Step(key, step > 0)
	}
	m.keepChanges(a, next)
	return option
}

func (m *menu) keepChanges(a *App, next settings.Settings) {
	if changes := next.Changes(a.settings); len(changes) > 0 {
		m.keep(a, changes...)
	}
}

// reset also drops whatever is stored that this build cannot read.
func (m *menu) reset(a *App) {
	usual := settings.Default()
	usual.Player = a.settings.Player
	err := a.use(usual)
	if err == nil && a.options.Store != nil {
		err = a.options.Store.Replace(usual)
	}
	if err != nil {
		a.Warn(ui.Sentence(err.Error()))
		return
	}
	a.Toast("The settings and keys are as they first were.")
}
