package viewer

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/report"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const laneHeight = 10

// narrow is the width under which the tick and the hint have a row of their own.
const narrow = 640

func (v *Viewer) tickText() string {
	return fmt.Sprint("tick ", v.recording.Frames[v.player.Index()].Tick)
}

func (v *Viewer) drawPanels(a *app.App) {
	a.Kit.Panel("timeline", ui.Bottom, 0, func(p *ui.Panel) {
		controls := p.Row(p.RowHeight() - 2)
		hint := v.drawTrack(p, p.Row(float64(bug)*laneHeight+6))
		if p.Width() < narrow {
			p.Kit.Label(p.Row(18), ui.Body(ui.Ink), cmp.Or(hint, v.tickText()))
			hint = ""
		}
		v.drawControls(p, controls, hint)
	})
	if b := v.recording.Bundle; b != nil && !a.Quiet { // the lab needs the room
		a.Kit.Panel("note", ui.Right, 310, func(p *ui.Panel) {
			cause, _, _ := strings.Cut(b.Panic, "\n")
			p.Title("Bug report", "at "+report.Clock(b.Moment(), 1))
			if cause != "" {
				p.Text(ui.Body(ui.Orange), "Panic: "+brief(cause))
			} else {
				p.Text(ui.Body(ui.Ink), cmp.Or(brief(b.Note), "It has no note."))
			}
			p.Text(ui.Small(ui.Faint), brief(v.recording.Info.Player+", with "+b.Build))
		})
	}
	if v.recording.Info.Server && !a.Quiet {
		a.Kit.Panel("following", ui.Right, 260, func(p *ui.Panel) {
			p.Title("The server's recording", "")
			p.Pair("Following", cmp.Or(v.watched, "nobody: it is empty"))
			p.Pair("Players", fmt.Sprint(len(a.Client.World.Players)))
		})
	}
	if err := a.Client.Err(); err != nil {
		a.Kit.Panel("ending", ui.Top, 420, func(p *ui.Panel) { p.Text(ui.Body(ui.Orange), "The game ended here: "+brief(err.Error())) })
	}
}

func brief(text string) string {
	const most = 600
	return report.Printable(text[:min(len(text), most)])
}

// drawTrack returns a line on the mark under the cursor, or else on the one that is showing.
func (v *Viewer) drawTrack(p *ui.Panel, row render.Rect) (hint string) {
	const snap = 5 // px
	k, r := p.Kit, v.recording
	track := render.Rect{X: row.X + 6, Y: row.Y + 2, W: row.W - 12, H: row.H - 2}
	span := float64(max(r.End()-r.Start(), 1))
	xOf := func(at time.Duration) float64 { return track.X + track.W*float64(at-r.Start())/span }
	cursor, head := k.Input.Cursor[0], xOf(v.player.At())
	k.Overlay.Panel(row, 4, render.White().Fade(0.07))
	k.Overlay.Panel(render.Rect{X: row.X, Y: row.Y, W: head - row.X, H: row.H}, 4, render.RGB(ui.Blue).Fade(0.4))

	share := min(max((cursor-track.X)/track.W, 0), 1)
	pointed, distance := r.FrameAt(r.Start()+time.Duration(share*span)), float64(snap)
	if i := v.firstMarkFrom(v.player.Index()); i < len(v.marks) && v.marks[i].frame == v.player.Index() && v.paused {
		hint = v.marks[i].text
	}
	if p.Hover(row) {
		hint = report.Clock(r.Frames[pointed].At, 1)
		k.Fill(render.Rect{X: min(max(cursor, track.X), track.X+track.W), Y: row.Y, W: 1, H: row.H}, render.White().Fade(0.4))
	}
	var drawn [bug + 1]float64 // a long recording has many marks to a pixel
	for _, m := range v.marks {
		x := xOf(r.Frames[m.frame].At)
		if x-drawn[m.kind] >= 1 {
			drawn[m.kind] = x
			m.kind.draw(k, render.Point{x, track.Y + laneHeight*(float64(m.kind%bug)+0.6)})
		}
		if p.Hover(row) && math.Abs(x-cursor) < distance && !v.dragged {
			pointed = m.frame
			distance = math.Abs(x - cursor)
			hint = report.Clock(r.Frames[m.frame].At, 1) + "  " + m.text
		}
	}
	k.Overlay.Panel(render.Rect{X: head - 1.5, Y: row.Y - 1, W: 3, H: row.H + 2}, 1.5, render.RGB(ui.Ink))

	_, v.dragged = p.Dragged(row)
	if v.dragged && (k.Input.Click || k.Input.Moved) {
		v.target = pointed
	}
	return hint
}

func (v *Viewer) drawControls(p *ui.Panel, row render.Rect, hint string) {
	k, ink := p.Kit, render.RGB(ui.Ink)
	take := func(width float64) render.Rect {
		box := render.Rect{X: row.X, Y: row.Y - 2, W: width, H: row.H}
		row.X, row.W = row.X+width, row.W-width
		return box
	}
	button := func(width float64, act func()) render.Rect {
		box := take(width)
		if p.Hover(box) {
			k.Overlay.Panel(box, 4, render.White().Fade(0.15))
		}
		if p.Clicked(box) {
			act()
		}
		return box
	}
	arrow := func(c render.Point, reach, height float64) {
		k.Polygon(ink, render.Point{c[0] - reach, c[1] - height}, render.Point{c[0] + reach, c[1]}, render.Point{c[0] - reach, c[1] + height})
	}
	bar := func(c render.Point, offset, width, height float64) {
		k.Fill(render.Rect{X: c[0] + offset - width/2, Y: c[1] - height, W: width, H: 2 * height}, ink)
	}
	stepper := func(by int) {
		c := button(24, func() { v.step(by) }).Centre()
		arrow(c, 3.5*float64(by), 4.5)
		bar(c, 5*float64(by), 2, 4.5)
	}
	stepper(-1)
	if c := button(28, v.togglePause).Centre(); v.paused {
		arrow(c, 6, 7)
	} else {
		bar(c, -3.5, 4, 6)
		bar(c, 3.5, 4, 6)
	}
	stepper(1)
	take(8)
	centred := ui.Aligned(ui.Body(ui.Ink), render.Centre)
	k.Label(button(20, func() { v.changeSpeed(-1) }), centred, "−")
	speed := fmt.Sprintf("%g×", v.speed)
	if v.speed < 1 {
		speed = fmt.Sprintf("1/%.0f×", 1/v.speed)
	}
	k.Label(take(40), centred, speed)
	k.Label(button(20, func() { v.changeSpeed(1) }), centred, "+")
	take(12)
	end := " / " + report.Clock(v.recording.End(), 0)
	k.Label(take(k.TextWidth(centred, end+end)+22), ui.Body(ui.Ink), report.Clock(v.player.At(), 2)+end)
	if p.Width() < narrow {
		return
	}
	k.Label(take(76), ui.Body(ui.Faint), v.tickText())
	if hint != "" || row.W < 400 {
		k.Label(take(row.W), ui.Aligned(ui.Body(ui.Ink), render.Right), hint)
		return
	}
	if v.recording.CutShort {
		k.Label(take(70), ui.Small(ui.Orange), "cut short")
	}
	names := []string{crossing: "crossing", correction: "correction", spike: "spike", event: "event", bug: "report"}
	if v.recording.Bundle == nil {
		names = names[:bug]
	}
	take(row.W - k.TextWidth(ui.Small(ui.Faint), strings.Join(names, "")) - 28*float64(len(names)))
	for kind, name := range names {
		take(10)
		markKind(kind).draw(k, take(16).Centre())
		k.Label(take(k.TextWidth(ui.Small(ui.Faint), name)+2), ui.Small(ui.Faint), name)
	}
}
