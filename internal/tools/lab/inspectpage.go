package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const maxSiblings = 12 // listed in the tree, beside those of the chain

func (pg *pages) inspectPage(p *ui.Panel) {
	in := &pg.survey.inspection
	if len(in.chain) == 0 {
		return
	}
	p.Text(ui.Heading(13), in.name)
	switch p.Choice(-1, "Go to it", "Move with it", "Let go") {
	case 0:
		pg.survey.goToInspected()
	case 1:
		pg.camera.ride(in.chain[0].frame)
	case 2:
		pg.survey.picked = selection{}
	}
	if in.entity != nil && !in.entity.Gone() {
		listSections(p, in.entity)
	}
	caption(p, "The stage that loses most, and its step")
	for i, lost := range in.losses {
		row := columns(p, ui.Small(ui.Ink), pg.panes[i].mode.String(), nil)
		swatch(p, row, i)
		row.W -= p.Kit.Label(row, ui.Aligned(ui.Small(ui.Ink), render.Right), length(lost.step)) + 56 + 4
		row.X += 56
		p.Kit.Label(row, ui.Small(ui.Faint), lost.describe(pg.display.Game))
	}
	caption(p, "Frames: its place (m) and the steps of numbers there")
	pg.listFrame(p, pg.client.World.Frames.Root())
}

func (sv *survey) goToInspected() {
	at, found := sv.picked.probe(sv.stage)
	if focus := sv.client.World.Scene.Focus; !found && focus != nil {
		at, found = probeOf(focus), true
	}
	if found {
		sv.camera.ride(at.frame)
		sv.camera.anchor.Pose.Position, sv.camera.anchor.Pose.Fine = at.pose.Position, at.pose.Fine
	}
}

// listFrame adds a frame and those inside it. The frames that hold what is inspected are lit, and give its place.
func (pg *pages) listFrame(p *ui.Panel, f *frames.Frame) {
	link, inChain := pg.survey.inspection.in(f)
	k := p.Kit
	indent := 8 * float64(min(f.Depth(), 5))
	height := 18.0
	if inChain {
		height += 28
	}
	box := p.Row(height + 2)
	box.X += indent
	box.W -= indent
	box.H = height
	line := render.Rect{X: box.X + 6, Y: box.Y, W: box.W - 10, H: 18}
	style := text(render.Regular, 12, ui.Faint)
	if p.Hover(box) {
		k.Fill(box, render.White().Fade(0.08))
	}
	if inChain {
		style = ui.Heading(12)
		k.Fill(box, render.RGB(ui.Blue).Fade(0.28))
		k.Fill(render.Rect{X: box.X, Y: box.Y, W: 2, H: box.H}, render.RGB(ui.Sky))
		detail := render.Rect{X: line.X, Y: line.Y + 16, W: line.W, H: 14}
		k.Label(detail, ui.Small(ui.Ink), "x "+coordinate(link.at[0])+"   y "+coordinate(link.at[1]))
		detail.Y += 14
		k.Label(detail, ui.Small(ui.Faint), "float32 "+length(step32(link.at))+", float64 "+length(step64(link.at)))
	}
	if holding := pg.survey.holding(f); strings.HasPrefix(holding, "held") {
		line.W -= k.Label(line, ui.Aligned(ui.Small(ui.Orange), render.Right), holding) + 4
	} else if inChain || strings.Contains(holding, ",") {
		line.W -= k.Label(line, ui.Aligned(ui.Small(ui.Faint), render.Right), holding) + 4
	}
	k.Label(line, style, pg.display.Game.FrameName(f))
	if p.Clicked(box) {
		pg.survey.picked = selection{frame: f, name: "The origin of " + pg.display.Game.FrameName(f)}
	}

	unlisted := 0
	for i, child := range f.AppendChildren(nil) {
		if _, inChain := pg.survey.inspection.in(child); inChain || i < maxSiblings {
			pg.listFrame(p, child)
		} else {
			unlisted++
		}
	}
	if unlisted > 0 {
		row := p.Row(16)
		row.X += indent + 14
		k.Label(row, ui.Small(ui.Faint), fmt.Sprint("and ", unlisted, " more"))
	}
}

func (in *inspection) in(f *frames.Frame) (l link, found bool) {
	if i := slices.IndexFunc(in.chain, func(l link) bool { return l.frame == f }); i >= 0 {
		return in.chain[i], true
	}
	return link{}, false
}
