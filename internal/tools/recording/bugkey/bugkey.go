// Package bugkey is the app's recorder: it keeps the last 30 s, writes a
// recording if asked, and turns a key or a panic into a bug bundle.
package bugkey

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"log/slog"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/internal/version"
)

const action = "report_bug"

// Options sets up the tool.
type Options struct {
	Record    string // the file to record to; empty for none
	Engine    string // the physics engine's name; empty is the built-in solver
	Arguments []string
	// Save stores a bundle under a name, and says where. It runs on any goroutine. Nil is SaveFile.
	Save func(name string, data []byte) (where string, err error)
	// Hidden, if set, reports whether a browser has had the tab out of sight since the last call.
	Hidden func() bool
	Log    *slog.Logger // nil is silent
}

type tool struct {
	options  Options
	recorder *replay.Recorder // nil until there is a client
	shake    shakeMeter
	plugins  []pluginhost.Status
	warning  string // the recorder's last error

	wanted bool   // the key went down in this drawn frame
	draft  *draft // waits for its note
	saving int    // bundles
	saved  chan outcome
}

// draft is a bundle as of the moment of the key. Its slow parts are left for another goroutine.
type draft struct {
	replay.Bundle
	picture   *image.RGBA
	recording func() []byte
	note      ui.Field
	name      string                    // of its file
	send      func(bundle []byte) error // nil unless it may go to the host
}

type outcome struct {
	where   string
	err     error
	sent    bool // or at least tried
	sendErr error
}

// Tool returns the recorder and the bug key for an app.
func Tool(options Options) app.Tool {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	if options.Save == nil {
		options.Save = SaveFile
	}
	t := &tool{options: options, saved: make(chan outcome, 1)}
	return app.Tool{
		Actions: []ui.Action{{Name: action, Help: "Report a bug", Keys: []ebiten.Key{ebiten.KeyF8}}},
		Attach:  t.attach, Detach: func(*app.App) { t.recorder.Flush() },
		Update: func(a *app.App) { t.wanted = a.Input.Pressed(action) },
		Reads:  t.asked, Drawn: t.drawn, Panicked: t.panicked, Close: t.close,
	}
}

func (t *tool) attach(a *app.App) {
	if o := t.options; t.recorder == nil {
		t.recorder = replay.NewRecorder(replay.Options{
			Game: a.Game.Rules, Path: o.Record, Engine: cmp.Or(o.Engine, "builtin"), Arguments: o.Arguments,
		})
	}
	a.Client.Hidden = t.options.Hidden
	t.recorder.Attach(a.Client)
	t.shake = shakeMeter{}
}

func (t *tool) drawn(a *app.App, screen *ebiten.Image) {
	if t.recorder == nil {
		return
	}
	t.recorder.SetShake(t.shake.measure(a))
	if a.Session != nil {
		t.plugins = a.Session.AppendPluginStatus(t.plugins[:0])
		t.recorder.NotePlugins(t.plugins)
	}
	t.warn(a, t.recorder.Err())
	select {
	case o := <-t.saved:
		t.announce(a, o)
	default:
	}
	if t.asked(a) {
		t.wanted, t.draft = false, t.begin(a)
		if screen != nil {
			t.draft.picture = app.ReadPixels(screen)
		}
		t.draft.send = a.SendToHost()
		a.Open(t.askForNote)
	}
}

// asked looks at the key itself while there is no client, and so no Update: being thrown out is worth a report too.
func (t *tool) asked(a *app.App) bool {
	return t.wanted || a.Client == nil && t.draft == nil && a.Input.Pressed(action)
}

func (t *tool) warn(a *app.App, err error) {
	if err != nil && err.Error() != t.warning {
		t.warning = err.Error()
		t.options.Log.Warn(err.Error())
		a.Warn(ui.Sentence(err.Error()))
	}
}

func (t *tool) begin(a *app.App) (d *draft) {
	d = &draft{recording: t.recorder.Recent(), note: ui.Field{Hint: "It shook when I jumped", Limit: 500}}
	d.Bundle = replay.Bundle{Created: time.Now().Truncate(time.Second), Build: version.String(), At: t.recorder.Now().Seconds(), Settings: a.Settings().TOML()}
	d.name = a.Game.Rules.Name + d.Created.Format("-bug-20060102-150405.zip")
	if a.Session != nil {
		defer func() { _ = recover() }() // after a panic the world is in no known state
		d.Plugins = a.Session.AppendPluginStatus(nil)
		d.Chain = replay.Chain(a.Client)
	}
	return d
}

func (t *tool) askForNote(a *app.App) (open bool) {
	d, save, cancel := t.draft, false, a.Input.Back()
	a.Kit.Panel("bug", ui.Middle, 520, func(p *ui.Panel) {
		p.Title("Report a bug", "")
		p.Text(ui.Body(ui.Faint), "What went wrong? Your note is saved with a screenshot and the last 30 seconds of play.")
		p.Row(6)
		save = p.Field(&d.note)
		if d.send == nil {
			save = p.Button("Save the report", "Enter") || save
		} else {
			save = p.Button("Save it, and send it to the host", "Enter") || save
			if p.Button("Only save it", "") {
				save, d.send = true, nil
			}
		}
		cancel = p.Button("Cancel", "Esc") || cancel
	})
	if save {
		t.save(d)
	}
	if save || cancel {
		t.draft = nil
	}
	return t.draft != nil
}

func (t *tool) save(d *draft) {
	t.saving++
	go func() { t.saved <- t.write(d) }()
}

func (t *tool) write(d *draft) (o outcome) {
	var picture bytes.Buffer
	if d.picture != nil && (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&picture, d.picture) == nil {
		d.Screenshot = picture.Bytes()
	}
	d.Note, d.Recording = strings.TrimSpace(d.note.Text), d.recording()
	data, err := d.Encode()
	if err != nil {
		return outcome{err: err}
	}
	o.where, o.err = t.options.Save(d.name, data)
	if d.send != nil {
		o.sent, o.sendErr = true, d.send(data)
	}
	return o
}

func (t *tool) announce(a *app.App, o outcome) {
	t.saving--
	if log := t.options.Log; o.err != nil {
		log.Error("cannot save the bug report", "cause", o.err)
		a.Warn("Could not save the bug report: " + o.err.Error())
	} else {
		log.Info("saved a bug report", "file", o.where)
		a.Toast("Saved the bug report as " + o.where)
	}
	if log := t.options.Log; o.sendErr != nil {
		log.Warn("cannot send the bug report", "cause", o.sendErr)
		a.Warn("Could not send the bug report to the host: " + o.sendErr.Error())
	} else if o.sent {
		log.Info("sent the bug report to the host")
		a.Toast("Sent the bug report to the host.")
	}
}

func (t *tool) panicked(a *app.App, cause string, stack []byte) {
	if t.recorder == nil {
		return
	}
	d := t.begin(a)
	d.Panic = cause + "\n\n" + string(stack)
	t.save(d)
	_ = t.close(a)
}

// close saves a report whose note was still being typed. A recording that failed does not fail the run.
func (t *tool) close(a *app.App) error {
	if t.draft != nil {
		t.draft.send = nil // the player has not agreed to it
		t.save(t.draft)
		t.draft = nil
	}
	for t.saving > 0 {
		t.announce(a, <-t.saved)
	}
	if t.recorder != nil {
		t.warn(a, t.recorder.Close())
		t.recorder = nil
	}
	return nil
}
