//go:build !js

package precision

import (
	"bytes"
	_ "embed" // for the page
	"fmt"
	"html/template"
	"image/color"
	"math"
	"os"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/tools/ui"
)

//go:embed report.html
var reportPage string

// lowestJitter is where a plot's logarithmic axis ends, in pixels.
const lowestJitter = 1e-6

func writeReport(path string, cases []measured, count int) error {
	distance, err := plotSweep(sweepDistance, "distance from the world's origin", distanceTicks())
	if err != nil {
		return err
	}
	zoom, err := plotSweep(sweepZoom, "zoom (px/m)", decades{})
	if err != nil {
		return err
	}
	page, err := template.New("report").Parse(reportPage)
	if err != nil {
		return err
	}
	rows := table(cases)
	var html bytes.Buffer
	if err := page.Execute(&html, struct {
		Distance, Zoom template.HTML
		Caption        string
		Header         []string
		Rows           [][]string
	}{distance, zoom, caption(count), rows[0], rows[1:]}); err != nil {
		return err
	}
	return os.WriteFile(path, html.Bytes(), 0o666)
}

// plotSweep runs a sweep and returns its plot as SVG, which holds no text from any file.
func plotSweep(run func() ([]sample, error), label string, ticks plot.Ticker) (template.HTML, error) {
	samples, err := run()
	if err != nil {
		return "", err
	}
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = label, "worst jitter (px)"
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, decades{}
		axis.Label.TextStyle.Font.Variant, axis.Tick.Label.Font.Variant = "Sans", "Sans"
	}
	p.X.Tick.Marker = ticks
	p.Legend.Top = true
	p.Legend.Left = true
	p.Legend.XOffs = vg.Points(8)
	p.Legend.TextStyle.Font.Variant = "Sans"
	p.Legend.Padding, p.Legend.YOffs = vg.Points(4), vg.Points(-28)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 200}, color.Gray{Y: 200}
	p.Add(grid)
	// The colours differ for colour-blind readers too, and so do the marks.
	marks := [4]draw.GlyphDrawer{draw.CrossGlyph{}, draw.PyramidGlyph{}, draw.SquareGlyph{}, draw.CircleGlyph{}}
	for i, mode := range anchor.Modes() {
		var points plotter.XYs
		for _, s := range samples {
			points = append(points, plotter.XY{X: s.at, Y: max(s.jitter[i], lowestJitter)})
		}
		line, dots, err := plotter.NewLinePoints(points)
		if err != nil {
			return "", err
		}
		tint := rgb(ModeColors()[i])
		line.Color, line.Width, dots.Color, dots.Shape = tint, vg.Points(1.5), tint, marks[i]
		p.Add(line, dots)
		p.Legend.Add(mode.String(), line, dots)
	}
	threshold := &plotter.Line{XYs: plotter.XYs{{X: p.X.Min, Y: Visible}, {X: p.X.Max, Y: Visible}}}
	threshold.LineStyle = draw.LineStyle{Color: rgb(ui.Vermilion), Width: vg.Points(1), Dashes: []vg.Length{6, 3}}
	p.Add(threshold)
	p.Legend.Add(fmt.Sprint(Visible, " px: more can be seen"), threshold)
	p.Y.Min, p.Y.Max = lowestJitter, 10*p.Y.Max
	canvas := vgsvg.New(vg.Points(680), vg.Points(300))
	p.Draw(draw.New(canvas))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(svg.String(), "<svg") // without the XML prologue
	return template.HTML("<svg" + element), nil
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func distanceTicks() plot.ConstantTicks {
	const au, ly = ui.AstronomicalUnit, ui.LightYear
	return plot.ConstantTicks{
		{Value: 1, Label: "1 m"}, {Value: 1e3, Label: "1 km"}, {Value: 1e5, Label: "100 km"}, {Value: 1e7, Label: "10,000 km"}, {Value: au / 100, Label: "0.01 AU"},
		{Value: au, Label: "1 AU"}, {Value: 100 * au, Label: "100 AU"}, {Value: ly, Label: "1 light-year"}, {Value: 100 * ly, Label: "100 ly"},
	}
}

// decades marks every second power of ten.
type decades struct{}

func (decades) Ticks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for power := int(math.Ceil(math.Log10(low) - 1e-9)); math.Pow10(power) <= high; power++ {
		if power%2 == 0 {
			ticks = append(ticks, plot.Tick{Value: math.Pow10(power), Label: strconv.FormatFloat(math.Pow10(power), 'g', 4, 64)})
		}
	}
	return ticks
}
