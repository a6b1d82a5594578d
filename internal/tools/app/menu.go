package app

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/internal/version"
)

type page uint8

const (
	mainPage page = iota
	settingsPage
	advancedPage
	keysPage
	gamePage
	joinPage
	closedPage
)

// menu is the pause menu.
type menu struct {
	page    page
	name    ui.Field
	invite  ui.Field
	binding string // the action that takes the next key
}

func (m *menu) draw(a *App) (open bool) {
	shown := m.page
	if m.binding != "" {
		m.takeKey(a)
	}
	switch shown {
	case mainPage:
		a.Kit.Panel("menu", ui.Middle, 340, func(p *ui.Panel) { m.main(a, p) })
	case settingsPage:
		a.Kit.Panel("settings", ui.Middle, 520, func(p *ui.Panel) { m.settings(a, p) })
	case advancedPage:
		a.Kit.Panel("advanced", ui.Middle, 520, func(p *ui.Panel) { m.advanced(a, p) })
	case keysPage:
		a.Kit.Panel("rebind", ui.Middle, 460, func(p *ui.Panel) { m.keys(a, p) })
	case gamePage:
		a.Kit.Panel("game", ui.Middle, 460, func(p *ui.Panel) { m.game(a, p) })
	case joinPage:
		a.Kit.Panel("join", ui.Middle, 560, func(p *ui.Panel) { m.join(a, p) })
	}
	if a.Input.Back() {
		m.page = map[page]page{mainPage: closedPage, advancedPage: settingsPage}[shown]
	}
	if shown == settingsPage && m.page != shown && m.name.Text != a.settings.Player.Name {
		m.keep(a, "player.name="+m.name.Text)
	}
	return m.page != closedPage
}

func (m *menu) keep(a *App, assignments ...string) {
	if err := a.keep(assignments...); err != nil {
		a.Warn(ui.Sentence(err.Error()))
	}
}

func (m *menu) main(a *App, p *ui.Panel) {
	if a.Session != nil && a.Session.Server == nil {
		p.Title("Menu", "the game goes on")
	} else {
		p.Title("Paused", "")
	}
	if p.Button("Resume", "") {
		m.page = closedPage
	}
	if a.Game.Menu != nil && a.playing() && p.Button("Game", "") {
		m.page = gamePage
	}
	if p.Button("Settings", "") {
		m.page, m.name = settingsPage, ui.Field{Text: a.settings.Player.Name, Hint: "Your name", Limit: 32}
	}
	if p.Button("Keys", "") {
		m.page = keysPage
	}
	if a.options.Join != nil && a.options.Drive == nil && p.Button("Join a server", "") {
		m.page = joinPage
	}
	if a.Session != nil && a.Session.Server != nil && p.Button("Start again", "") {
		m.page = closedPage
		a.Reconnect()
	}
	if a.options.Session.Dial != nil && a.own != nil && p.Button("Leave, and play alone", "") {
		m.page = closedPage
		a.playAlone()
	}
	if !a.options.NoQuit && p.Button("Quit", "") {
		a.Quit()
	}
	p.Row(8)
	a.Kit.Label(p.Row(15), ui.Small(ui.Faint), a.Game.Title+" "+version.Name())
}

func (m *menu) game(a *App, p *ui.Panel) {
	p.Title(a.Game.Title, "")
	if a.playing() {
		a.Game.Menu(a.Display, p)
	}
	if p.Button("Back", "") {
		m.page = mainPage
	}
}

func (m *menu) savedNote(a *App) string {
	if a.options.Store == nil {
		return "for this run only"
	}
	return "saved as you go"
}

func (m *menu) keys(a *App, p *ui.Panel) {
	p.Title("Keys", m.savedNote(a))
	if p.Button("Back", "") {
		m.page = mainPage
	}
	if p.Button("Restore the usual keys", "") {
		for _, action := range a.actions {
			if _, rebound := a.settings.Keys[action.Name]; rebound {
				m.keep(a, bindAssignment(action.Name, action.Keys))
			}
		}
	}
	p.Row(8)
	for _, action := range a.actions {
		var labels []string
		for _, key := range a.Input.Keymap[action.Name].Keys {
			labels = append(labels, a.Input.KeyLabel(key))
		}
		if action.Click {
			labels = append(labels, "Click")
		}
		if action.RightClick {
			labels = append(labels, "Right click")
		}
		note := strings.Join(labels, ", ")
		if m.binding == action.Name {
			note = "press a key, or Esc to keep it"
		} else if note == "" {
			note = "no key"
		}
		if p.Button(actionLabel(action.Name), note) {
			m.binding = action.Name
		}
	}
}

func actionLabel(name string) string {
	return strings.TrimSuffix(ui.Sentence(strings.ReplaceAll(name, "_", " ")), ".")
}

func bindAssignment(action string, keys []ebiten.Key) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.String()
	}
	return "keys." + action + "=" + strings.Join(names, ",")
}

// takeKey gives the action being rebound the key that is pressed, and takes that key from any other.
func (m *menu) takeKey(a *App) {
	in := a.Input
	switch {
	case in.Back() || in.Click:
		m.binding = ""
	case len(in.Struck) > 0:
		key := ui.Sideless(in.Struck[0])
		for _, action := range a.actions {
			if keys := in.Keymap[action.Name].Keys; action.Name != m.binding && slices.Contains(keys, key) {
				m.keep(a, bindAssignment(action.Name, slices.DeleteFunc(slices.Clone(keys), func(k ebiten.Key) bool { return k == key })))
				a.Toast(actionLabel(action.Name) + " no longer has " + a.Input.KeyLabel(key) + ".")
			}
		}
		m.keep(a, bindAssignment(m.binding, []ebiten.Key{key}))
		m.binding = ""
	}
	in.Forget()
}

func (m *menu) join(a *App, p *ui.Panel) {
	p.Title("Join a server", "")
	p.Text(ui.Body(ui.Faint), "Paste the invite that the server printed, with Ctrl+V.")
	p.Row(6)
	m.invite.Hint, m.invite.Secret = "orrery://…", true
	entered := p.Field(&m.invite)
	if p.Button("Paste", "") {
		m.invite.Selected = true
		m.invite.PasteFrom(a.Kit)
	}
	if p.Button("Join", "") || entered {
		m.dial(a)
	}
	if p.Button("Back", "") {
		m.page = mainPage
	}
}

func (m *menu) dial(a *App) {
	dialer, err := a.options.Join(m.invite.Text)
	if err != nil {
		m.invite.Problem, m.invite.Selected = ui.Sentence(err.Error()), true
		return
	}
	options := a.options.Session
	options.Scenario = nil
	options.Dial = dialer
	m.page = closedPage
	if a.Session == nil {
		a.options.Session = options
	} else {
		a.tellOfWorld("Connecting to the server…", false)
	}
	a.connect(options, false)
}
