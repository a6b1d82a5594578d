package client

import (
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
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
func (c *Client) PlaceGizmo(g world.Gizmo) (Gizmo, bool) {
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
