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
	var spilled []string
	k.Panel("status", ui.Bottom, 0, func(p *ui.Panel) {
		row := p.Row(18)
		names := a.Chain()
		cells := h.statusCells(a, figures)
		keepCells(cells, row.W, k.TextWidth(ui.Body(ui.Ink), placeText(names, 1)), k.TextWidth(ui.Body(ui.Ink), placeText(names, len(names))))
		spilled = spilledFigures(cells)
		for _, cell := range cells {
			if !cell.kept {
				continue
			}
			row.W -= cell.width
			box := render.Rect{X: row.X + row.W, Y: row.Y, W: cell.width, H: row.H}
			k.Label(box, ui.Aligned(ui.Body(cell.color), render.Right), cell.text)
			k.Fill(render.Rect{X: box.X + 10, Y: box.Y + box.H, W: (box.W - 10) * cell.progress, H: 2}, render.RGB(ui.Sky))
		}
		count := len(names)
		for count > 1 && k.TextWidth(ui.Body(ui.Ink), placeText(names, count)) > row.W {
			count--
		}
		k.Label(row, ui.Body(ui.Ink), placeText(names, count))
	})
	if len(spilled) > 0 {
		style := ui.Aligned(ui.Body(ui.Ink), render.Centre)
		k.Panel("figures", ui.Foot, spillWidth, func(p *ui.Panel) {
			for _, figure := range spilled {
				p.Text(style, figure)
			}
		})
	}
	if awaited := h.gauges.Awaited; awaited >= 100 {
		k.Panel("streaming", ui.Foot, 260, func(p *ui.Panel) {
			p.Pair("Streaming", fmt.Sprint(awaited, " to come"))
			p.Bar(h.arrivals.Progress(), ui.Sky)
		})
	}
}

// spillWidth is the logical pixels of the panel for a game's figures that the status line has no room for.
const spillWidth = 120

// spilledFigures returns the game's figures that were not kept. One may be a mission's time left, so none is dropped.
func spilledFigures(cells []statusCell) (figures []string) {
	for _, cell := range cells {
		if cell.rank == rankGame && !cell.kept {
			figures = append(figures, cell.text)
		}
	}
	return figures
}

// placeText returns the last few names of a chain of frames.
func placeText(names []string, count int) string {
	text := strings.Join(names[len(names)-count:], " › ")
	if count < len(names) {
		return "… › " + text
	}
	return text
}

// statusCell is a figure of the status line. Each has a fixed width, so that the line stands still as they change.
type statusCell struct {
	text     string
	color    uint32
	width    float64
	progress float64 // of a bar under it, from 0 to 1
	rank     int     // in the order in which a narrow line finds room
	kept     bool
}

// The ranks. The name of the innermost frame comes before them all, and the whole chain of names before rankDistance.
const (
	rankGame = iota
	rankPending
	rankDistance
	rankFrameRate
	rankIdle
)

// statusCells returns the figures from the right.
func (h *hud) statusCells(a *App, figures []string) []statusCell {
	pending := statusCell{text: "0 pending", color: ui.Faint, width: 96, rank: rankIdle}
	if awaited := h.gauges.Awaited; awaited > 0 {
		pending = statusCell{text: fmt.Sprint(awaited, " pending"), color: ui.Sky, width: 96, progress: h.arrivals.Progress(), rank: rankPending}
	}
	cells := []statusCell{pending, {text: fmt.Sprintf("%.0f fps", 1/max(h.frameTime, 1e-4)), color: ui.Faint, width: 56, rank: rankFrameRate}}
	if in, state := a.subject(); in != nil {
		distance := mgl64.Vec2(frames.ConvertShown(state.Pose, in, a.Client.World.Frames.Root()).Point()).Len()
		cells = append(cells, statusCell{text: ui.Distance(*cmp.Or(a.Distance, &distance)) + " from origin", color: ui.Faint, width: 140, rank: rankDistance})
	}
	for _, figure := range figures {
		cells = append(cells, statusCell{text: figure, color: ui.Ink, width: max(76, a.Kit.TextWidth(ui.Body(ui.Ink), figure)+12), rank: rankGame})
	}
	return cells
}

// keepCells marks the cells that a line has room for, beside the place at its shortest or at its longest.
// Once one is left out, so are all of the later ranks.
func keepCells(cells []statusCell, room, shortest, longest float64) {
	for rank := range rankIdle + 1 {
		place := shortest
		if rank >= rankDistance {
			place = longest
		}
		for i := range cells {
			if cells[i].rank != rank {
				continue
			}
			room -= cells[i].width
			if room < place {
				return
			}
			cells[i].kept = true
		}
	}
}
