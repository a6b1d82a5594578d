package lab

import (
	"fmt"
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/clip"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const remedyAction = "lab_remedy"

// explains reports whether the picture is of one thing's shake, and not of how the modes round.
func (l *Lab) explains() bool { return !l.sideBySide && l.tab != meterTab }

func (l *Lab) shakePage(p *ui.Panel) {
	t := l.suspect
	if t == nil {
		caption(p, "Click anything to see why it shakes.")
		return
	}
	if _, picked := l.picked.probe(l); !picked {
		p.Text(ui.Heading(13), l.trackName(t))
		p.Text(ui.Small(ui.Faint), "The lab takes what shakes most. Click to choose.")
	} else if p.Button(l.trackName(t), "Let go") {
		l.picked = selection{}
	}
	p.Row(4)
	ends := []float64{0.76, 1}
	columns(p, ui.Small(ui.Faint), fmt.Sprintf("Worst step in %g s", trackSpan.Seconds()), ends, "px", "mm")
	for c, metres := range l.verdict.peaks {
		style, cells := ui.Small(ui.Faint), []string{"0", "0"}
		if px := metres * l.camera.zoom; px >= 1e-5 {
			cells = []string{brief(px), brief(1000 * metres)}
		}
		if l.verdict.metres > 0 && cause(c) == l.verdict.cause {
			style = ui.Heading(11)
		}
		row := columns(p, style, cause(c).String(), ends, cells...)
		p.Kit.Disc(render.Point{row.X + 4, row.Y + row.H/2}, 4, cause(c).color())
	}
	p.Row(4)
	l.drawStepGraph(p.Kit.Overlay, p.Row(56))
	caption(p, "A bar here and a dot in the trail for each drawn frame, coloured where it can be seen.")
	if t.entity != nil && t.entity.Body != nil {
		l.listGhosts(p, t.entity)
	}
	p.Row(4)
	p.Keys(fmt.Sprintf("Save the last %g s as a GIF", clip.Span.Seconds()), gifAction)
}

// drawStepGraph has a bar for each step of the suspect, on a scale of powers of ten.
func (l *Lab) drawStepGraph(o *render.Overlay, box render.Rect) {
	const margin, low, high = 26, -2, 2
	plot, steps := render.Rect{X: box.X + margin, Y: box.Y, W: box.W - margin, H: box.H}, l.suspect.steps
	height := func(px float64) float64 { return plot.H * fmath.Clamp((math.Log10(px)-low)/(high-low), 0, 1) }
	o.Fill(plot, render.White().Fade(0.06))
	for _, px := range [...]float64{0.1, 1, 10} {
		y := plot.Y + plot.H - height(px)
		o.Fill(render.Rect{X: plot.X, Y: y, W: plot.W, H: 1}, render.White().Fade(0.1))
		o.Text(render.Point{plot.X - 4, y - 7}, ui.Aligned(text(render.Regular, 10, ui.Faint), render.Right), figure(px))
	}
	for i := range steps {
		s, worst := &steps[i], rounding
		for c := range causes {
			if s.uneven[c] > s.uneven[worst] {
				worst = c
			}
		}
		color, h := worst.color(), height(s.uneven[worst]*l.camera.zoom)
		if !s.seen(worst, l.camera.zoom) {
			color = render.White().Fade(0.25)
		}
		age := (steps[len(steps)-1].at - s.at).Seconds() / trackSpan.Seconds()
		o.Fill(render.Rect{X: plot.X + (plot.W-2)*(1-age), Y: plot.Y + plot.H - h, W: 2, H: h}, color)
	}
}

func (l *Lab) listGhosts(p *ui.Panel, e *world.Entity) {
	r := e.Replica
	p.Row(4)
	for i, g := range l.ghosts {
		note := "none"
		if g.in != nil && !g.in.Gone() {
			note = length(g.off) + " from the drawn"
		}
		if i == len(l.ghosts)-1 {
			note = r.Source.String()
		}
		row := columns(p, ui.Small(ui.Ink), g.name, []float64{1}, note)
		p.Kit.Border(render.Rect{X: row.X, Y: row.Y + 3, W: 9, H: 9}, 2, 2, render.RGB(g.color))
	}
}

// measureGhosts notes how far the suspect's ghosts are from it, while the scene stands where it is drawn.
func (l *Lab) measureGhosts() {
	if l.suspect == nil || l.suspect.entity == nil {
		return
	}
	r := l.suspect.entity.Replica
	l.ghosts = l.ghostsOf(l.suspect.entity)
	for i, g := range l.ghosts {
		if g.in != nil && !g.in.Gone() {
			l.ghosts[i].off = frames.ConvertShown(g.pose, g.in, r.In).From(r.State.Pose).Len()
		}
	}
}

// verdictPanel stands over the picture.
func (l *Lab) verdictPanel(p *ui.Panel) {
	v, color := l.verdict, render.RGB(ui.Green).Mix(render.White(), 0.4)
	if v.metres > 0 {
		color = v.cause.color().Mix(render.White(), 0.4)
	}
	p.Text(render.TextStyle{Font: render.Bold, Size: 15, Color: color, Align: render.Centre}, v.sentence)
	switch {
	case l.trial.undo != nil:
		p.Prose(ui.Body(ui.Ink), fmt.Sprintf("Trying %s. It shook by %s px before. {%s} takes it back", l.trial.words, figure(l.trial.before), remedyAction))
	case v.remedy.try != nil:
		p.Prose(ui.Body(ui.Ink), "{"+remedyAction+"} tries "+v.remedy.words)
	}
}
