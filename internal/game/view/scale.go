package view

import (
	"math"
	"strconv"

	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

// scaleBar is a bar of a round length, for zooms at which nothing familiar gives the size.
type scaleBar struct {
	length float64 // m, that the text says
	text   string
}

func (b *scaleBar) draw(o *render.Overlay, zoom float64) {
	opacity := art.Smoothstep(1.8, 2, math.Abs(math.Log(zoom/usualZoom)))
	if opacity <= 0 {
		return
	}
	length, unit, name := roundLength(150 / zoom)
	if length != b.length {
		b.length, b.text = length, strconv.FormatFloat(math.Round(1e3*length/unit)/1e3, 'f', -1, 64)+" "+name
	}
	screen := o.Screen()
	color := render.RGB(art.Ivory).Fade(0.9 * opacity)
	ink := render.RGB(art.Ink).Fade(0.5 * opacity)
	middle := math.Round(screen.X + screen.W/2)
	y := math.Round(screen.Y+0.8*screen.H) + 0.5
	half := length * zoom / 2
	bar := [...]render.Point{{middle - half, y - 5}, {middle - half, y}, {middle + half, y}, {middle + half, y - 5}}
	o.Line(3.5, ink, bar[:]...)
	o.Line(1.5, color, bar[:]...)
	style := render.TextStyle{Size: 13, Align: render.Centre, Color: color}
	width := o.TextWidth(style, b.text) + 10
	o.Fill(render.Rect{X: middle - width/2, Y: y + 5, W: width, H: style.LineHeight()}, ink)
	o.Text(render.Point{middle, y + 5}, style, b.text)
}

// roundLength returns the longest 1, 2 or 5 times a power of ten of a fitting unit that is within a length.
func roundLength(most float64) (metres, unit float64, name string) {
	unit, name = 1e-6, "µm"
	for _, u := range [...]struct {
		from, metres float64
		name         string
	}{{1e-3, 1e-3, "mm"}, {1e-2, 1e-2, "cm"}, {1, 1, "m"}, {1e3, 1e3, "km"}, {1e9, 1e9, "million km"}, {7.5e10, rules.AstronomicalUnit, "AU"}, {1e15, rules.LightYear, "light-years"}} {
		if most >= u.from {
			unit, name = u.metres, u.name
		}
	}
	decade := math.Pow(10, math.Floor(math.Log10(most/unit))) * unit
	for _, step := range [...]float64{5, 2} {
		if step*decade <= most {
			return step * decade, unit, name
		}
	}
	return decade, unit, name
}
