package lab

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// Tuner holds the settings in force.
type Tuner interface {
	Settings() settings.Settings
	// Set applies "KEY=VALUE".
	Set(assignment string) error
}

func (pg *pages) tunePage(p *ui.Panel) {
	about, last := "The render origin is the point near the camera that is subtracted. Halve the threshold a few times and walk, to watch it snap. Changes last for this run.", ""
	for _, option := range settings.Options() {
		group, _, _ := strings.Cut(option.Key, ".")
		if group != "anchor" && (group != "prediction" || pg.recorded) {
			continue
		}
		if group != last {
			caption(p, ui.Sentence(group)[:len(group)])
		}
		last = group
		row := p.Row(0)
		pg.tune(p, option)
		if p.Hover(render.Rect{X: row.X, Y: row.Y, W: row.W, H: p.Row(0).Y - row.Y}) {
			about = option.Key + ": " + option.Description + "."
		}
	}
	if pg.recorded {
		caption(p, "A recording keeps its prediction settings.")
	}
	p.Row(4)
	m, row := pg.survey.originMap, p.Row(104)
	m.draw(p.Kit.Overlay, render.Rect{X: row.X, Y: row.Y, W: row.H, H: row.H})
	for i, line := range [...]struct {
		color uint32
		words string
	}{
		{ui.Ink, "Origins in " + pg.display.Game.FrameName(m.frame)},
		{ui.Yellow, "Ring " + length(m.threshold) + ", grid " + length(m.step)},
		{ui.Yellow, fmt.Sprint("Snaps so far: ", m.snaps)},
		{ui.Ink, "Anchor " + length(m.eye.Len()) + " out"},
		{ui.Purple, "Floating origin " + length(m.floating.Len()) + " out"},
	} {
		p.Kit.Label(render.Rect{X: row.X + row.H + 8, Y: row.Y + 20*float64(i), W: row.W - row.H - 8, H: 20}, ui.Small(line.color), line.words)
	}
	caption(p, about)
}

func (pg *pages) tune(p *ui.Panel, option settings.Option) {
	next := pg.tuner.Settings()
	value, _ := next.Get(option.Key)
	_, name, _ := strings.Cut(option.Key, ".")
	name = strings.ReplaceAll(strings.TrimSuffix(ui.Sentence(name), "."), "_", " ")
	way := 0
	if option.Kind != settings.Switch {
		if metres, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(value, option.Unit)), 64); option.Unit == "m" && err == nil {
			value = length(metres)
		}
		way = p.Stepper(name, value)
	} else if p.Toggle(name, value == "on") {
		way = 1
	}
	if way == 0 {
		return
	}
	next.Step(option.Key, way > 0)
	if option.Key == "anchor.threshold" && next.Anchor.Step > next.Anchor.Threshold/2 {
		next.Step("anchor.step", false) // or each snap would land where the last did
	}
	pg.set(next.Changes(pg.tuner.Settings())...)
}
