package lab

import (
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const openAction = "lab"

// tool opens and closes the lab in an app.
type tool struct {
	time    func(*app.App) Time
	open    bool
	lab     *Lab      // nil while closed or loading
	choices *Choices  // nil until it has been open
	kept    *bookmark // from the client before a seek in a recording
	area    render.Rect
	hidHelp bool
	filming filming
	centred bool // as the game's camera was
}

// Tool returns the lab for an app. With a nil time it uses the embedded server's clock, if there is one.
func Tool(time func(*app.App) Time) app.Tool {
	if time == nil {
		time = embeddedTime
	}
	return (&tool{time: time}).hooks()
}

func (t *tool) hooks() app.Tool {
	actions := []ui.Action{{Name: openAction, Help: "Precision lab", Keys: []ebiten.Key{ebiten.KeyF2}}, {Name: gifAction, Keys: []ebiten.Key{ebiten.KeyF9}}}
	for _, c := range commands() {
		actions = append(actions, ui.Action{Name: c.action, Keys: []ebiten.Key{c.key}})
	}
	return app.Tool{
		Actions: actions, Update: t.update, Stepped: t.stepped, Paint: t.paint, Panels: t.panels, Help: t.help,
		Reads: t.films,
		Drawn: func(a *app.App, screen *ebiten.Image) { t.filming.drawn(a, screen, t.films(a)) }, Detach: t.detach, Close: t.filming.close,
	}
}

// films is true in the lab, and all through a replay.
func (t *tool) films(a *app.App) bool { return t.lab != nil || a.Session == nil && a.Client != nil }

func embeddedTime(a *app.App) Time {
	if a.Session == nil || a.Session.Server == nil {
		return nil
	}
	return &a.Session.Clock
}

func (t *tool) update(a *app.App) {
	t.filming.wanted = a.Input.Pressed(gifAction)
	if a.Input.Pressed(openAction) {
		t.toggle(a)
	}
	if !t.open || a.Client.Loading() {
		return
	}
	if t.lab == nil {
		t.attach(a)
	}
	l := t.lab
	l.readKeys(a.Input)
	l.point(a.Input, a.Kit.Hovered())
	a.Display.Zoom.Held = l.camera.kind != following
	if a.Display.Zoom.Held {
		l.zoomAt(a.Input.Cursor, a.ZoomFactor())
		if a.Input.Pressed("zoom_reset") {
			l.camera.zoom = l.display.Game.Zoom
		}
	}
}

func (t *tool) attach(a *app.App) {
	options := Options{Client: a.Client, Display: a.Display, Tuner: a, Time: t.time(a), Recorded: a.Session == nil, Decorate: a.DrawGizmos}
	if a.Session != nil {
		options.Link, options.FPS = a.Session.Link, a.FPS()
		options.Host = a.Session.Server
	}
	t.lab = New(options)
	if t.choices != nil {
		t.lab.Choices = *t.choices
	}
	if t.kept != nil {
		t.lab.recall(*t.kept)
	} else if t.lab.tab == shakeTab { // the question is why the game's own picture shakes
		t.lab.mode = t.lab.gameMode()
	}
}

func (t *tool) toggle(a *app.App) {
	showHelp := func(show bool) {
		if err := a.Set("window.show_help=" + strconv.FormatBool(show)); err != nil {
			a.Warn(err.Error())
		}
	}
	t.open = !t.open
	if t.open {
		t.centred, a.Display.Camera.Centred = a.Display.Camera.Centred, true
		t.hidHelp = a.Settings().Window.ShowHelp
		if t.hidHelp {
			showHelp(false)
		}
		return
	}
	a.Display.Camera.Centred = t.centred
	if t.hidHelp {
		showHelp(true)
	}
	if t.lab != nil {
		t.lab.Close()
	}
	t.detach(a)
	t.kept = nil
}

// detach lets go of a client. The lab opens again on the next, if it is open.
func (t *tool) detach(*app.App) {
	if t.lab == nil {
		return
	}
	if t.lab.recorded { // where ids mean the same in every client
		t.kept = t.lab.bookmark()
	}
	t.lab.release()
	t.choices, t.lab = new(t.lab.Choices), nil
}

func (t *tool) stepped(a *app.App) {
	if t.lab == nil {
		return
	}
	a.Quiet, a.HideKeysStub = true, true
	t.lab.camera.update(a.Display, a.Display.Camera.Anchor, a.Display.Camera.Zoom)
	if eye, set := t.lab.Explicit(); set {
		a.Eye = eye
	}
	if metres, moved := t.lab.Distance(); moved {
		a.Distance = &metres
	}
}

func (t *tool) paint(a *app.App, screen *ebiten.Image) bool {
	if t.lab == nil {
		return false
	}
	// Behind a menu the other panels go, and the panes stay as they were.
	if t.area.W == 0 || a.Kit.Showing("lab") {
		t.area = a.Kit.Free()
	}
	t.lab.Draw(screen, Shot{
		Screen: a.Kit.Screen(), Area: t.area, Scale: a.Kit.Scale(),
		Content: a.Display.Camera.Anchor, Zoom: a.Display.Camera.Zoom, Seconds: a.Elapsed.Seconds(),
	})
	return true
}

func (t *tool) panels(a *app.App) {
	if t.lab == nil {
		return
	}
	side, width := ui.Right, float64(panelWidth)
	if screen := a.Kit.Screen(); screen.W < 2*panelWidth { // beside it the panes would be slivers
		side, width = ui.Foot, screen.W
	}
	a.Kit.Panel("lab", side, width, t.lab.pages.fillPanel)
	if t.lab.explains() {
		a.Kit.Panel("verdict", ui.Top, 640, t.lab.pages.verdictPanel)
	}
}

func (t *tool) help(a *app.App, p *ui.Panel) {
	if t.films(a) {
		p.Keys("Save a GIF", gifAction)
	}
	if t.lab != nil {
		p.Row(6)
		p.Title("In the lab", "")
		listKeys(p)
		p.Row(6)
	}
}
