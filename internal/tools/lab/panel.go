package lab

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const panelWidth = 284

type tab uint8

const (
	shakeTab tab = iota
	meterTab
	showTab
	inspectTab
	tuneTab
	tabs
)

func caption(p *ui.Panel, words string) {
	p.Row(3)
	p.Text(ui.Small(ui.Faint), words)
}

// fillPanel lays out the controls, and acts on them.
func (l *Lab) fillPanel(p *ui.Panel) {
	p.Title("Precision lab", p.Kit.Input.Label("help")+" lists keys, "+p.Kit.Input.Label(openAction)+" closes")
	l.timeControls(p)
	caption(p, "Camera: drag to pan, click to choose a thing")
	if kind := cameraKind(p.Choice(int(l.camera.kind), l.cameraNames()...)); kind != l.camera.kind {
		l.chooseCamera(kind)
	}

	p.Row(6)
	l.tabBar(p)
	[...]func(*ui.Panel){l.shakePage, l.meterPage, l.showPage, l.inspectPage, l.tunePage}[l.tab](p)
}

// groundIsFarther reports whether the anchor is on a planet whose radius is more than a distance.
func (l *Lab) groundIsFarther(metres float64) bool {
	for f := l.camera.anchor.Frame; f != nil; f = f.Parent() {
		if owner := l.client.World.Owner(f); owner != nil && isPlanet(owner) && owner.Reach > max(metres, 2e4) {
			return true
		}
	}
	return false
}

func (l *Lab) timeControls(p *ui.Panel) {
	if l.clock.Time == nil {
		caption(p, "Time belongs to the server that you joined, and cannot be changed.")
		return
	}
	caption(p, "Time")
	const step = 1
	rates := [...]float64{0, -1, speeds()[0], speeds()[1], speeds()[2]}
	lit := slices.Index(rates[:], l.clock.Rate())
	switch chosen := p.Choice(lit, "Pause", "Step", "1/16", "1/4", "Full"); chosen {
	case lit:
	case step:
		l.clock.step(l.client.World.Step.Delta)
	default:
		l.clock.set(rates[chosen])
	}
}

func (l *Lab) tabBar(p *ui.Panel) {
	row := p.Row(26)
	p.Kit.Fill(render.Rect{X: row.X, Y: row.Y + row.H - 1, W: row.W, H: 1}, render.White().Fade(0.2))
	for i, name := range [tabs]string{"Shake", "Meter", "Show", "Inspect", "Tune"} {
		box, style := render.Rect{X: row.X + row.W*float64(i)/float64(tabs), Y: row.Y, W: row.W / float64(tabs), H: row.H}, ui.Body(ui.Faint)
		if p.Clicked(box) {
			l.chooseTab(tab(i))
		}
		if l.tab == tab(i) {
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

func (l *Lab) roundingControls(p *ui.Panel) {
	p.Text(ui.Small(ui.Ink), "Big numbers are rounded coarsely, so what is far from zero shakes. Each mode draws the same scene with other arithmetic. The game uses shifted.")
	p.Row(4)
	var names []string
	for _, mode := range anchor.Modes() {
		names = append(names, mode.String())
	}
	l.chooseView(p.Choice(l.viewChoice(), append(names, "All four")...))

	caption(p, "Move the scene this far from the world's origin")
	all := sites()
	for first := 0; first < len(all); first += 3 {
		l.site = first + p.Choice(l.site-first, all[first].name, all[first+1].name, all[first+2].name)
	}
	if l.site != 0 && l.displacement.stranded {
		p.Text(ui.Small(ui.Orange), "Ground that lies directly in the root cannot be moved, and is left behind.")
	}
	if l.site != 0 && l.groundIsFarther(all[l.site].metres) {
		caption(p, "The planet's own size counts too, so its ground shakes even here.")
	}
}

func (l *Lab) meterPage(p *ui.Panel) {
	l.roundingControls(p)
	p.Row(4)
	if l.magnifier {
		p.Text(ui.Small(ui.Ink), "In each magnifier a bead runs round the thin circle. Its trail is where that mode really drew it.")
		p.Row(4)
	}
	ends := []float64{0.385, 0.59, 0.795, 1}
	columns(p, ui.Small(ui.Faint), "", ends, "jitter", "jitter", "error", "error")
	columns(p, ui.Small(ui.Faint), "", ends, "px", "mm", "px", "mm")
	for i, pane := range l.panes {
		r, millimetres := l.meter.worst(i), 1000/l.camera.zoom
		cells := []string{brief(r.jitter), brief(r.jitter * millimetres), brief(r.error), brief(r.error * millimetres)}
		if words, _ := l.badge(pane); words == collapsed {
			cells[0], cells[1] = "stuck", "stuck" // a low figure would pass for steadiness
		}
		swatch(p, columns(p, ui.Small(ui.Ink), pane.mode.String(), ends, cells...), i)
	}
	caption(p, "Jitter: the jump between drawn frames, px")
	l.meter.drawGraph(p.Kit.Overlay, p.Row(64), func(r reading) float64 { return r.jitter })
	caption(p, "Error: the distance from the exact place, px")
	l.meter.drawGraph(p.Kit.Overlay, p.Row(64), func(r reading) float64 { return r.error })
	caption(p, fmt.Sprintf("The last %g s. What reaches the red can be seen.", historySpan))
}

func (l *Lab) showPage(p *ui.Panel) {
	l.magnifier = l.magnifier != p.Toggle("Magnifier", l.magnifier)
	var names []string
	for _, power := range powers() {
		names = append(names, fmt.Sprintf("×%g", power))
	}
	if power := p.Choice(*l.chosenPower(), names...); power != *l.chosenPower() {
		*l.chosenPower(), l.magnifier = power, true
	}
	l.heat = l.heat != p.Toggle("Heat map of error", l.heat)
	drawHeatScale(p.Kit.Overlay, p.Row(24))
	l.gizmosOn = l.gizmosOn != p.Toggle("Gizmos", l.gizmosOn)
	for g := range gizmoKinds {
		row, style := p.Row(20), ui.Body(ui.Faint)
		if p.Clicked(row) {
			l.hidden[g], l.gizmosOn = l.shows(g), true
		}
		if l.shows(g) {
			style = ui.Body(ui.Ink)
		}
		p.Kit.Fill(render.Rect{X: row.X + 4, Y: row.Y + 8, W: 12, H: 4}, g.color())
		p.Kit.Label(render.Rect{X: row.X + 22, Y: row.Y, W: row.W - 50, H: row.H}, style, g.String())
		p.Kit.Switch(render.Rect{X: row.X + row.W - 24, Y: row.Y + 4, W: 24, H: 12}, l.shows(g))
	}
}
