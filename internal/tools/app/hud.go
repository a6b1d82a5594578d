package app

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/systems"
)

// hud is all that is drawn over the world.
type hud struct {
	net      ui.NetGraph
	arrivals ui.Arrivals
	systems  ui.Systems
	opened   []string // the overlays' actions, oldest first

	paneShown bool // the Display's canvas fills the screen, so marks on it line up
	gauges    journal.Gauges
	players   []world.Player
	frameTime float64 // a moving mean, in seconds

	gizmos        []client.Gizmo
	lines         []client.PluginLine
	linesAge      time.Duration // since those last changed
	clientSystems []systems.Info
	serverSystems atomic.Pointer[[]systems.Info] // written by the server's goroutine
}

func (h *hud) attach() {
	h.net, h.arrivals = ui.NetGraph{Open: h.net.Open}, ui.Arrivals{Open: h.arrivals.Open}
	h.gauges = journal.Gauges{}
	h.players = nil
	h.gizmos = nil
	h.serverSystems.Store(&[]systems.Info{})
}

func (h *hud) observe(a *App) {
	c, before := a.Client, h.gauges
	h.gauges = c.Gauges()
	if h.frameTime == 0 {
		h.frameTime = a.Elapsed.Seconds()
	}
	h.frameTime += (a.Elapsed.Seconds() - h.frameTime) * min(0.02+2*a.Elapsed.Seconds(), 1)
	if c.Loading() {
		return
	}
	h.net.Observe(c.World.Scene.Now, h.gauges)
	h.arrivals.Observe(c.World.Scene.Now, h.gauges)
	if h.gauges.Arrivals.Failed > before.Arrivals.Failed {
		a.Warn("Something failed to arrive: " + h.gauges.LastFailure)
	}
	if !slices.EqualFunc(h.players, c.World.Players, func(was world.Player, is *world.Player) bool { return was.Name == is.Name && was.Pawn == is.Pawn }) {
		h.announcePlayers(a)
	}
	if a.Session != nil {
		h.gizmos, h.linesAge = a.Session.AppendGizmos(h.gizmos[:0]), h.linesAge+min(a.Elapsed, time.Second)
		if lines := a.Session.AppendPluginLines(nil); !slices.Equal(lines, h.lines) {
			h.lines, h.linesAge = lines, 0
		}
	}
}

func (h *hud) announcePlayers(a *App) {
	before := h.players
	h.players = nil
	for _, p := range a.Client.World.Players {
		h.players = append(h.players, *p)
		if before != nil && !slices.ContainsFunc(before, func(old world.Player) bool { return old.Name == p.Name }) {
			a.Toast(ui.Named(p.Name, " joined."))
		}
	}
	for _, old := range before {
		if !slices.ContainsFunc(h.players, func(p world.Player) bool { return p.Name == old.Name }) {
			a.Toast(ui.Named(old.Name, " left."))
		}
	}
	if a.watching != 0 && !slices.ContainsFunc(h.players, func(p world.Player) bool { return p.Pawn == a.watching }) {
		a.watching = 0
		a.Client.Watch(0)
	}
}

func (h *hud) draw(a *App) {
	if a.Display.DialogOpen() {
		a.Kit.Fill(a.Kit.Screen(), ui.Shade())
	}
	a.drawHelp()
	h.drawStatus(a, h.drawGame(a))
	if a.Display.DialogStays() { // or it would keep the player from the menu for good
		a.Open((&menu{}).draw)
	}
	a.chat.draw(a)
	a.drawUpload()
	h.drawPlugins(a.Kit)
	a.drawPluginPanels()
	a.eachTool(func(t Tool) func(*App) { return t.Panels })
	if a.Client == nil {
		return
	}
	a.Client.View = viewRadius(a.Display.Canvas.View, a.Client.World.Scene.Focus)
	h.drawOverlays(a)
	if silence := h.gauges.Silence; silence > time.Second {
		a.Kit.Panel("silence", ui.Top, 340, func(p *ui.Panel) {
			p.Prose(ui.Body(ui.Orange), fmt.Sprintf("Nothing from the server for %.0f s", silence.Seconds()))
		})
	}
	h.labelGizmos(a)
}

// drawGame draws the game's own, and returns its figures for the status line.
func (h *hud) drawGame(a *App) []string {
	situation := display.Situation{Playing: a.playing(), Guides: !a.Quiet && a.playing(), Aligned: h.paneShown, Autopilot: a.options.Autopilot}
	situation.In, situation.State = a.subject()
	if i := slices.IndexFunc(h.players, func(p world.Player) bool { return p.Pawn == a.watching }); i >= 0 && a.watching != 0 && !a.Quiet {
		display.DrawHint(a.Kit, "Watching "+h.players[i].Name, "{watch} goes to the next player, and then back to you")
	}
	return a.Display.DrawHUD(situation)
}

// switchOverlays opens and closes the overlays. Where there is no room for all, the oldest gives way.
func (h *hud) switchOverlays(k *ui.Kit) {
	if len(h.opened) > 1 && k.Cramped(ui.Right) {
		h.opened = h.opened[1:]
	}
	for _, name := range [...]string{"net_graph", "arrivals", "systems"} {
		if i := slices.Index(h.opened, name); k.Input.Pressed(name) && i >= 0 {
			h.opened = slices.Delete(h.opened, i, i+1)
		} else if k.Input.Pressed(name) {
			h.opened = append(h.opened, name)
		}
	}
	h.net.Open, h.arrivals.Open = slices.Contains(h.opened, "net_graph"), slices.Contains(h.opened, "arrivals")
	h.systems.Open = slices.Contains(h.opened, "systems")
}

// drawNetGraph draws that of a live game, in which the player can change the link and the input delay.
func (h *hud) drawNetGraph(a *App, tick time.Duration) {
	h.net.InputDelay = a.settings.Prediction.InputDelay
	h.net.Draw(a.Kit, a.Session.Link, tick)
	if h.net.InputDelay != a.settings.Prediction.InputDelay {
		a.settings.Prediction.InputDelay = h.net.InputDelay
		a.Client.SetSettings(a.settings)
	}
}

func (h *hud) drawOverlays(a *App) {
	tick := time.Duration(a.Client.World.Step.Delta * float64(time.Second))
	if a.Session == nil {
		h.net.Draw(a.Kit, nil, tick)
	} else {
		h.drawNetGraph(a, tick)
	}
	if h.arrivals.Draw(a.Kit, a.Client.Settings().Arrival) && a.Session != nil {
		a.switchBudget()
	}
	if !h.systems.Open {
		return
	}
	embedded := a.Session != nil && a.Session.Server != nil
	if embedded && h.systems.Server {
		a.Session.Server.Do(func(s *server.Server) {
			list := s.World.Registry.AppendInfo(nil)
			h.serverSystems.Store(&list)
		})
		h.systems.Draw(a.Kit, *h.serverSystems.Load(), true, func(name string, on bool) {
			a.Session.Server.Do(func(s *server.Server) { s.World.Registry.SetEnabled(name, on) })
		})
		return
	}
	h.clientSystems = a.Client.World.Registry.AppendInfo(h.clientSystems[:0])
	h.systems.Draw(a.Kit, h.clientSystems, embedded, func(name string, on bool) {
		if a.Session != nil {
			a.Client.World.Registry.SetEnabled(name, on)
		}
	})
}

// drawPlugins shows good news for a while, and with the systems overlay. A warning stays.
func (h *hud) drawPlugins(k *ui.Kit) {
	const maxLines, life = 8, 8 * time.Second
	warns := slices.ContainsFunc(h.lines, func(line client.PluginLine) bool { return line.Warning })
	if len(h.lines) == 0 || h.linesAge > life && !warns && !h.systems.Open {
		return
	}
	width := 0.0
	for _, line := range h.lines {
		width = max(width, k.TextWidth(ui.Body(ui.Ink), line.Text))
	}
	k.Panel("plugins", ui.Foot, min(width+24, 640), func(p *ui.Panel) {
		for _, line := range h.lines {
			style, parts := ui.Body(ui.Ink), strings.Split(strings.ReplaceAll(line.Text, "\t", "  "), "\n")
			if line.Warning {
				style = ui.Body(ui.Orange)
			}
			p.Text(style, strings.Join(parts[:min(len(parts), maxLines)], "\n"))
		}
	})
}

// DrawGizmos adds the plugins' lines and circles to a view, between its pane's Draw and Submit.
func (a *App) DrawGizmos(v *render.View) {
	for _, g := range a.hud.gizmos {
		pen := v.In(g.In, display.LayerTop)
		at := frames.Pose{Position: g.From}
		color := render.ColorOf(g.Color)
		if g.From != g.To {
			pen.Line(at, 3, color, mgl64.Vec2{}, mgl64.Vec2(g.To).Sub(g.From))
		}
		if g.Radius > 0 {
			pen.Circle(at, g.Radius, 2, color)
		}
	}
}

func (h *hud) labelGizmos(a *App) {
	for _, g := range h.gizmos {
		if g.Label == "" || !h.paneShown {
			continue
		}
		style := render.TextStyle{Size: 12, Color: render.ColorOf(g.Color), Glide: true}
		at := a.Display.Canvas.View.ToScreen(g.In, frames.Pose{Position: g.From})
		box := render.Rect{X: at[0], Y: at[1] - 20, W: a.Kit.TextWidth(style, g.Label), H: style.LineHeight()}
		if a.Kit.Screen().Contains(at) && !a.Kit.Covers(box) {
			a.Kit.Overlay.Panel(render.Rect{X: box.X - 3, Y: box.Y, W: box.W + 6, H: box.H}, 3, ui.Shade())
			a.Kit.Text(render.Point{box.X, box.Y}, style, g.Label)
		}
	}
}

// viewRadius returns the metres from an entity to the farthest corner of the screen, or zero if there is none.
func viewRadius(view *render.View, focus *world.Entity) float64 {
	camera := view.Camera()
	if focus == nil || focus.Replica.In.Gone() || camera.Zoom == 0 {
		return 0
	}
	at, middle := view.ToScreen(focus.Replica.In, focus.Replica.State.Pose), camera.Viewport.Centre()
	return math.Hypot(math.Abs(at[0]-middle[0])+camera.Viewport.W/2, math.Abs(at[1]-middle[1])+camera.Viewport.H/2) / camera.Zoom
}
