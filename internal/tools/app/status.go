package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// subject returns what the status line tells of. The frame may be nil.
func (a *App) subject() (*frames.Frame, frames.State) {
	if eye := a.Eye.Frame; eye != nil && !eye.Gone() {
		return eye, frames.State{Pose: a.Eye.Pose}
	}
	if focus := a.Display.Focus(); focus != nil {
		return focus.Replica.In, focus.Replica.State
	}
	return nil, frames.State{}
}

// Chain returns the names of the frames that hold the content anchor, outermost first.
func (a *App) Chain() (names []string) {
	in, _ := a.subject()
	for f := cmp.Or(in, a.Client.World.Frames.Root()); f != nil; f = f.Parent() {
		names = append(names, a.Game.FrameName(f))
	}
	slices.Reverse(names)
	return names
}

func (h *hud) drawStatus(a *App, figures []string) {
	k := a.Kit
	k.Panel("status", ui.Bottom, 0, func(p *ui.Panel) {
		row := p.Row(18)
		// Each figure has a fixed width, so that the line stands still as they change.
		cell := func(width float64, color uint32, text string) render.Rect {
			row.W -= width
			box := render.Rect{X: row.X + row.W, Y: row.Y, W: width, H: row.H}
			k.Label(box, ui.Aligned(ui.Body(color), render.Right), text)
			return box
		}
		if awaited := h.gauges.Awaited; awaited == 0 {
			cell(96, ui.Faint, "0 pending")
		} else {
			box := cell(96, ui.Sky, fmt.Sprint(awaited, " pending"))
			k.Fill(render.Rect{X: box.X + 10, Y: box.Y + box.H, W: (box.W - 10) * h.arrivals.Progress(), H: 2}, render.RGB(ui.Sky))
		}
		cell(56, ui.Faint, fmt.Sprintf("%.0f fps", 1/max(h.frameTime, 1e-4)))
		if in, state := a.subject(); in != nil {
			distance := mgl64.Vec2(frames.ConvertShown(state.Pose, in, a.Client.World.Frames.Root()).Point()).Len()
			cell(140, ui.Faint, ui.Distance(*cmp.Or(a.Distance, &distance))+" from origin")
		}
		for _, figure := range figures {
			cell(max(84, k.TextWidth(ui.Body(ui.Ink), figure)+12), ui.Ink, figure)
		}
		names := a.Chain()
		chain := strings.Join(names, " › ")
		for ; len(names) > 1 && k.TextWidth(ui.Body(ui.Ink), chain) > row.W; chain = "… › " + strings.Join(names, " › ") {
			names = names[1:]
		}
		k.Label(row, ui.Body(ui.Ink), chain)
	})
	if awaited := h.gauges.Awaited; awaited >= 100 {
		k.Panel("streaming", ui.Foot, 260, func(p *ui.Panel) {
			p.Pair("Streaming", fmt.Sprint(awaited, " to come"))
			p.Bar(h.arrivals.Progress(), ui.Sky)
		})
	}
}
