//go:build !js

package command

import (
	"encoding/json"
	"fmt"
	"image"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/rebuild"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/ui"
)

// ownSecret is the player's on an embedded server, which nobody else can reach.
const ownSecret = "the player at this machine"

// watched is one build of a game under --watch. It takes the world and the window over, and hands them on.
type watched struct {
	child   *rebuild.Child
	log     *slog.Logger
	folder  *state.Folder
	view    view
	arrived bool // the world has been on the screen
}

// view is how the player was looking at the world.
type view struct {
	Window image.Rectangle
	Zoom   float64
}

// takeOver sets the options to go on from the build before, if there was one.
func takeOver(child *rebuild.Child, o *app.Options) (err error) {
	w := &watched{child: child, log: o.Session.Log}
	w.folder, err = state.Open(child.State())
	if err != nil {
		return err
	}
	_, saved, err := w.folder.ReadWorld()
	if err != nil {
		return err
	}
	if o.Session.Dial == nil {
		o.Session.Secret = ownSecret
		if saved != nil {
			o.Session.Saved = saved
		}
	}
	if text, err := os.ReadFile(w.viewFile()); err == nil && json.Unmarshal(text, &w.view) == nil {
		o.Window = w.view.Window
	}
	o.Tools = append(o.Tools, app.Tool{Stepped: w.arrive, Panels: w.draw, Detach: w.handOver, Close: w.close})
	return nil
}

func (w *watched) viewFile() string { return filepath.Join(w.child.Folder, "view.json") }

func (w *watched) arrive(a *app.App) {
	if w.arrived || a.Client.Loading() {
		return
	}
	w.arrived = true
	if w.view.Zoom > 0 {
		a.Display.Zoom.Set(w.view.Zoom)
	}
	if !w.child.SavedAt.IsZero() {
		took := time.Since(w.child.SavedAt).Round(100 * time.Millisecond)
		w.log.Info("playing the new build", "after", took)
		a.Toast(fmt.Sprintf("Playing the new build, %.1f s after you saved.", took.Seconds()))
	}
}

func (w *watched) draw(a *app.App) {
	const maxLines = 6
	status := w.child.Status()
	switch {
	case status.Building:
		a.Kit.Panel("watch", ui.Top, 200, func(p *ui.Panel) { p.Text(ui.Body(ui.Faint), "Building your change…") })
	case status.Problem != "":
		a.Kit.Panel("watch", ui.Top, 560, func(p *ui.Panel) {
			p.Title("Your change does not run", "the old build plays on")
			lines := strings.Split(status.Problem, "\n")
			for _, line := range lines[:min(len(lines), maxLines)] {
				p.Text(ui.Body(ui.Orange), strings.TrimSpace(line))
			}
		})
	}
}

func (w *watched) handOver(a *app.App) {
	if !w.child.HandingOver() {
		return
	}
	w.view = view{a.Window(), a.Display.Zoom.Value()}
	text, err := json.Marshal(w.view)
	if err == nil {
		err = disk.Replace(w.viewFile(), text, disk.Private)
	}
	if err == nil && a.Session.Server != nil {
		err = w.saveWorld(a)
	}
	if err != nil {
		w.log.Error("cannot hand the world on, so the new build starts where this one did", "cause", err)
	}
}

func (w *watched) saveWorld(a *app.App) error {
	saved, err := a.Session.Save()
	if err != nil {
		return err
	}
	return w.folder.WriteWorld(state.Origin{Game: a.Game.Rules.Name}, saved)
}

func (w *watched) close(*app.App) error {
	w.folder.Close()
	return nil
}
