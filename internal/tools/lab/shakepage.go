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
func (st *stage) explains() bool { return !st.sideBySide && st.tab != meterTab }

func (pg *pages) shakePage(p *ui.Panel) {
	t := pg.survey.suspect
	if t == nil {
		caption(p, "Click anything to see why it shakes.")
		return
	}
	if _, picked := pg.survey.picked.probe(pg.stage); !picked {
		p.Text(ui.Heading(13), pg.survey.trackName(t))
		p.Text(ui.Small(ui.Faint), "The lab takes what shakes most. Click to choose.")
	} else if p.Button(pg.survey.trackName(t), "Let go") {
		pg.survey.picked = selection{}
	}
	p.Row(4)
	ends := []float64{0.76, 1}
	columns(p, ui.Small(ui.Faint), fmt.Sprintf("Worst step in %g s", trackSpan.Seconds()), ends, "px", "mm")
	for c, metres := range pg.advisor.verdict.peaks {
		style, cells := ui.Small(ui.Faint), []string{"0", "0"}
		if px := metres * pg.camera.zoom; px >= 1e-5 {
			cells = []string{brief(px), brief(1000 * metres)}
		}
		if pg.advisor.verdict.metres > 0 && cause(c) == pg.advisor.verdict.cause {
			style = ui.Heading(11)
		}
		row := columns(p, style, cause(c).String(), ends, cells...)
		p.Kit.Disc(render.Point{row.X + 4, row.Y + row.H/2}, 4, cause(c).color())
	}
	p.Row(4)
	pg.drawStepGraph(p.Kit.Overlay, p.Row(56))
	caption(p, "A bar here and a dot in the trail for each drawn frame, coloured where it can be seen.")
	if t.entity != nil && t.entity.Body != nil {
		pg.listGhosts(p, t.entity)
	}
	p.Row(4)
	p.Pair("Moment error", length(pg.client.Gauges().MomentError))
	p.Text(ui.Small(ui.Faint), "The farthest that anything was drawn from where the server had it at your own moment.")
	p.Row(4)
	p.Keys(fmt.Sprintf("Save the last %g s as a GIF", clip.Span.Seconds()), gifAction)
}

// drawStepGraph has a bar for each step of the suspect, on a scale of powers of ten.
func (pg *pages) drawStepGraph(o *render.Overlay, box render.Rect) {
	const margin, low, high = 26, -2, 2
	plot, steps := render.Rect{X: box.X + margin, Y: box.Y, W: box.W - margin, H: box.H}, pg.survey.suspect.steps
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
		color, h := worst.color(), height(s.uneven[worst]*pg.camera.zoom)
		if !s.seen(worst, pg.camera.zoom) {
			color = render.White().Fade(0.25)
		}
		age := (steps[len(steps)-1].at - s.at).Seconds() / trackSpan.Seconds()
		o.Fill(render.Rect{X: plot.X + (plot.W-2)*(1-age), Y: plot.Y + plot.H - h, W: 2, H: h}, color)
	}
}

func (pg *pages) listGhosts(p *ui.Panel, e *world.Entity) {
	r := e.Replica
	p.Row(4)
	for i, g := range pg.survey.ghosts {
		note := "none"
		if g.in != nil && !g.in.Gone() {
			note = length(g.off) + " from the drawn"
		}
		if i == len(pg.survey.ghosts)-1 {
			note = r.Source.String()
		}
		row := columns(p, ui.Small(ui.Ink), g.name, []float64{1}, note)
		p.Kit.Border(render.Rect{X: row.X, Y: row.Y + 3, W: 9, H: 9}, 2, 2, render.RGB(g.color))
	}
}

// measureGhosts notes how far the suspect's ghosts are from it, while the scene stands where it is drawn.
func (sv *survey) measureGhosts() {
	if sv.suspect == nil || sv.suspect.entity == nil {
		return
	}
	r := sv.suspect.entity.Replica
	sv.ghosts = sv.ghostsOf(sv.suspect.entity)
	for i, g := range sv.ghosts {
		if g.in != nil && !g.in.Gone() {
			sv.ghosts[i].off = frames.ConvertShown(g.pose, g.in, r.In).From(r.State.Pose).Len()
		}
	}
}

// verdictPanel stands over the picture.
func (pg *pages) verdictPanel(p *ui.Panel) {
	v, color := pg.advisor.verdict, render.RGB(ui.Green).Mix(render.White(), 0.4)
	if v.metres > 0 {
		color = v.cause.color().Mix(render.White(), 0.4)
	}
	p.Text(render.TextStyle{Font: render.Bold, Size: 15, Color: color, Align: render.Centre}, v.sentence)
	switch {
	case pg.advisor.trial.undo != nil:
		p.Prose(ui.Body(ui.Ink), fmt.Sprintf("Trying %s. It shook by %s px before. {%s} takes it back", pg.advisor.trial.words, figure(pg.advisor.trial.before), remedyAction))
	case v.remedy.try != nil:
		p.Prose(ui.Body(ui.Ink), "{"+remedyAction+"} tries "+v.remedy.words)
	}
}
