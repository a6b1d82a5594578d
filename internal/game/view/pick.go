package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/play"
)

// pick returns the place under the mouse, as the keys of a scenario's table.
func (s *side) pick(c *play.Client) string {
	if s.scene.focus == nil || rules.Carried(s.scene.focus.Entity) != nil || s.scene.tool.armed {
		return "" // the click is a throw, or works the tool
	}
	in := frameAt(s.scene.focus.in, c.Pointer)
	name := ""
	if owner := c.World().Owner(in); owner != nil {
		name = owner.Name()
	}
	return placeKeys(name, c.Pointer(in), c.Camera().Zoom)
}

// frameAt returns the frame that a body would end in, if it went from one frame to a point.
func frameAt(in *frames.Frame, point func(*frames.Frame) frames.Local) *frames.Frame {
	holds := func(f *frames.Frame) bool { return f.Bounds().Clamp(point(f)) == point(f) }
	for in.Parent() != nil && !holds(in) {
		in = in.Parent()
	}
	for {
		children := in.AppendChildren(nil)
		i := slices.IndexFunc(children, func(f *frames.Frame) bool { return !f.Bounds().IsZero() && holds(f) })
		if i < 0 {
			return in
		}
		in = children[i]
	}
}

// placeKeys writes a place to about a pixel, at a zoom in px/m.
func placeKeys(frame string, at frames.Local, zoom float64) (text string) {
	if frame != "" {
		text = `frame = "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(frame) + "\"\n"
	}
	decimals := max(int(math.Ceil(math.Log10(zoom))), 1) // with none, TOML would take a large number for an integer
	return text + fmt.Sprintf("position = [%.*f, %.*f]\n", decimals, at[0], decimals, at[1])
}
