package client

import (
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/systems/plugin"
)

// PluginLine is a line for the screen. Its text has several lines if it holds a compiler's errors.
type PluginLine struct {
	Text    string
	Warning bool
}

// AppendAlterations appends a line for each change to the predicted systems, on the server or here.
func (c *Client) AppendAlterations(dst []PluginLine) []PluginLine {
	own := c.Plugins.AppendAltered(nil)
	for _, change := range c.Altered {
		if slices.Contains(own, change) {
			dst = append(dst, PluginLine{Text: "The server " + change + ", and so does this client."})
		} else {
			dst = append(dst, PluginLine{"The server " + change + ". This client does not, so expect corrections.", true})
		}
	}
	for _, change := range own {
		if !slices.Contains(c.Altered, change) {
			dst = append(dst, PluginLine{"This client " + change + ". The server does not, so expect corrections.", true})
		}
	}
	return dst
}

// Gizmo is a plugin's mark where it is drawn: From and To are in the coordinates of In.
type Gizmo struct {
	plugin.Gizmo
	In *frames.Frame
}

// PlaceGizmo finds where a gizmo of either side stands in this drawn frame, if its frame or entity has arrived.
func (c *Client) PlaceGizmo(g plugins.Gizmo) (Gizmo, bool) {
	placed := Gizmo{Gizmo: g.Gizmo}
	if g.Entity == 0 {
		placed.In = c.World.Frame(world.ID(g.Frame))
	} else if e := c.shown(g.Entity); e != nil {
		t := e.Replica
		placed.In = t.In
		placed.From = fmath.Add(t.State.Point(), frames.Local(fmath.Rotate(g.From, t.State.Angle)))
		placed.To = fmath.Add(t.State.Point(), frames.Local(fmath.Rotate(g.To, t.State.Angle)))
	}
	return placed, placed.In != nil && !placed.In.Gone()
}

// pluginLink is what the link does for plugins.
type pluginLink struct {
	aim            world.Aim
	pluginsAwaited bool
}

// SetPluginControls takes what the player does for plugins. Call it before each Frame.
func (c *Client) SetPluginControls(controls plugins.Controls) {
	if l := c.link; l != nil && l.arrivals.loaded {
		c.Plugins.Press(l.pressed, controls, c.plan.Count == 0)
		l.aim = c.World.AimOf(controls.In, controls.At)
	}
}

// AwaitsPlugins reports whether one of the server's plugins is on its way.
func (c *Client) AwaitsPlugins() bool { return c.link != nil && c.link.pluginsAwaited }

// followPlugins is no system, so that no plugin can keep itself from being refused or unloaded.
func (l *link) followPlugins() {
	l.pluginsAwaited = l.Plugins.Follow(l.options.Settings.Plugins.FromServer, func(hash string) {
		l.request(wire.Request{Plugin: &hash})
	})
}

func (l *link) readPiece(data []byte) error {
	var piece wire.Piece
	err := wire.Pieces.Read(data, &piece)
	if err == nil {
		l.Plugins.Host.Take(piece.Hash, piece.Offset, piece.Data)
	}
	return err
}
