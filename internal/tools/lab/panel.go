package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const panelWidth = 284

// pages fills the lab's panels, and acts on their widgets.
type pages struct {
	*stage
	survey  *survey
	advisor *advisor
	sliders *sliders
}

type tab uint8

const (
	shakeTab tab = iota
	meterTab
	showTab
	inspectTab
	tuneTab
	gameTab
	tabs
)

func caption(p *ui.Panel, words string) {
	p.Row(3)
	p.Text(ui.Small(ui.Faint), words)
}

// fillPanel lays out the controls, and acts on them.
func (pg *pages) fillPanel(p *ui.Panel) {
	p.Title("Precision lab", p.Kit.Input.Label("help")+" lists keys, "+p.Kit.Input.Label(openAction)+" closes")
	pg.timeControls(p)
	caption(p, "Camera: drag to pan, click to choose a thing")
	if kind := cameraKind(p.Choice(int(pg.camera.kind), pg.cameraNames()...)); kind != pg.camera.kind {
		pg.chooseCamera(kind)
	}

	p.Row(6)
	pg.tabBar(p)
	[...]func(*ui.Panel){pg.shakePage, pg.meterPage, pg.showPage, pg.inspectPage, pg.tunePage, pg.sliders.page}[pg.tab](p)
}

// groundIsFarther reports whether the anchor is on a planet whose radius is more than a distance.
func (st *stage) groundIsFarther(metres float64) bool {
	for f := st.camera.anchor.Frame; f != nil; f = f.Parent() {
		if owner := st.client.World.Owner(f); owner != nil && isPlanet(owner) && owner.Reach > max(metres, 2e4) {
			return true
		}
	}
	return false
}

func (pg *pages) timeControls(p *ui.Panel) {
	if pg.clock.Time == nil {
		caption(p, "Time belongs to the server that you joined, and cannot be changed.")
		return
	}
	caption(p, "Time")
	const step = 1
	rates := [...]float64{0, -1, speeds()[0], speeds()[1], speeds()[2]}
	lit := slices.Index(rates[:], pg.clock.Rate())
	switch chosen := p.Choice(lit, "Pause", "Step", "1/16", "1/4", "Full"); chosen {
	case lit:
	case step:
		pg.clock.step(pg.client.World.Step.Delta)
	default:
		pg.clock.set(rates[chosen])
	}
}

func (pg *pages) tabBar(p *ui.Panel) {
	row := p.Row(26)
	p.Kit.Fill(render.Rect{X: row.X, Y: row.Y + row.H - 1, W: row.W, H: 1}, render.White().Fade(0.2))
	names := [tabs]string{"Shake", "Meter", "Show", "Inspect", "Tune", "Game"}
	gap := (row.W - p.Kit.TextWidth(ui.Body(ui.Faint), strings.Join(names[:], ""))) / float64(tabs)
	box := render.Rect{X: row.X, Y: row.Y, H: row.H}
	for i, name := range names {
		style := ui.Body(ui.Faint)
		box.X += box.W
		box.W = p.Kit.TextWidth(style, name) + gap
		if p.Clicked(box) {
			pg.chooseTab(tab(i))
		}
		if pg.tab == tab(i) {
			style = ui.Heading(13)
			p.Kit.Fill(render.Rect{X: box.X, Y: box.Y + box.H - 2, W: box.W, H: 2}, render.RGB(ui.Sky))
		} else if p.Hover(box) {
			style = ui.Body(ui.Ink)
		}
		p.Kit.Label(box, ui.Aligned(style, render.Centre), name)
	}
	p.Row(4)
}

// columns adds a row with a name, and cells that end at shares of its width.
func columns(p *ui.Panel, style render.TextStyle, name string, ends []float64, cells ...string) render.Rect {
	row := p.Row(style.LineHeight())
	p.Kit.Label(render.Rect{X: row.X + 12, Y: row.Y, W: row.W - 12, H: row.H}, style, name)
	for i, cell := range cells {
		p.Kit.Label(render.Rect{X: row.X, Y: row.Y, W: row.W * ends[i], H: row.H}, ui.Aligned(style, render.Right), cell)
	}
	return row
}

func swatch(p *ui.Panel, row render.Rect, mode int) {
	p.Kit.Disc(render.Point{row.X + 4, row.Y + row.H/2}, 4, modeColor(mode))
}

func (pg *pages) roundingControls(p *ui.Panel) {
	p.Text(ui.Small(ui.Ink), "Big numbers are rounded coarsely, so what is far from zero shakes. Each mode draws the same scene with other arithmetic. The game uses shifted.")
	p.Row(4)
	var names []string
	for _, mode := range anchor.Modes() {
		names = append(names, mode.String())
	}
	pg.chooseView(p.Choice(pg.viewChoice(), append(names, "All four")...))

	caption(p, "Move the scene this far from the world's origin")
	all := sites()
	for first := 0; first < len(all); first += 3 {
		pg.site = first + p.Choice(pg.site-first, all[first].name, all[first+1].name, all[first+2].name)
	}
	if pg.site != 0 && pg.displacement.stranded {
		p.Text(ui.Small(ui.Orange), "Ground that lies directly in the root cannot be moved, and is left behind.")
	}
	if pg.site != 0 && pg.groundIsFarther(all[pg.site].metres) {
		caption(p, "The planet's own size counts too, so its ground shakes even here.")
	}
}

func (pg *pages) meterPage(p *ui.Panel) {
	pg.roundingControls(p)
	p.Row(4)
	if pg.magnifier {
		p.Text(ui.Small(ui.Ink), "In each magnifier a bead runs round the thin circle. Its trail is where that mode really drew it.")
		p.Row(4)
	}
	ends := []float64{0.385, 0.59, 0.795, 1}
	columns(p, ui.Small(ui.Faint), "", ends, "jitter", "jitter", "error", "error")
	columns(p, ui.Small(ui.Faint), "", ends, "px", "mm", "px", "mm")
	for i, pane := range pg.panes {
		r, millimetres := pg.survey.meter.worst(i), 1000/pg.camera.zoom
		cells := []string{brief(r.jitter), brief(r.jitter * millimetres), brief(r.error), brief(r.error * millimetres)}
		if words, _ := pg.survey.badge(pane); words == collapsed {
			cells[0], cells[1] = "stuck", "stuck" // a low figure would pass for steadiness
		}
		swatch(p, columns(p, ui.Small(ui.Ink), pane.mode.String(), ends, cells...), i)
	}
	caption(p, "Jitter: the jump between drawn frames, px")
	pg.survey.meter.drawGraph(p.Kit.Overlay, p.Row(64), func(r reading) float64 { return r.jitter })
	caption(p, "Error: the distance from the exact place, px")
	pg.survey.meter.drawGraph(p.Kit.Overlay, p.Row(64), func(r reading) float64 { return r.error })
	caption(p, fmt.Sprintf("The last %g s. What reaches the red can be seen.", historySpan))
}

func (pg *pages) showPage(p *ui.Panel) {
	pg.magnifier = pg.magnifier != p.Toggle("Magnifier", pg.magnifier)
	var names []string
	for _, power := range powers() {
		names = append(names, fmt.Sprintf("×%g", power))
	}
	if power := p.Choice(*pg.chosenPower(), names...); power != *pg.chosenPower() {
		*pg.chosenPower(), pg.magnifier = power, true
	}
	pg.heat = pg.heat != p.Toggle("Heat map of error", pg.heat)
	drawHeatScale(p.Kit.Overlay, p.Row(24))
	pg.gizmosOn = pg.gizmosOn != p.Toggle("Gizmos", pg.gizmosOn)
	for g := range gizmoKinds {
		row, style := p.Row(20), ui.Body(ui.Faint)
		if p.Clicked(row) {
			pg.hidden[g], pg.gizmosOn = pg.shows(g), true
		}
		if pg.shows(g) {
			style = ui.Body(ui.Ink)
		}
		p.Kit.Fill(render.Rect{X: row.X + 4, Y: row.Y + 8, W: 12, H: 4}, g.color())
		p.Kit.Label(render.Rect{X: row.X + 22, Y: row.Y, W: row.W - 50, H: row.H}, style, g.String())
		p.Kit.Switch(render.Rect{X: row.X + row.W - 24, Y: row.Y + 4, W: 24, H: 12}, pg.shows(g))
	}
}
