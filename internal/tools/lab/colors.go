package lab

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/tools/precision"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

func modeColor(mode int) render.Color {
	return render.RGB(precision.ModeColors()[mode])
}

func (c cause) color() render.Color {
	return render.RGB([causes]uint32{ui.Purple, ui.Yellow, ui.Vermilion, ui.Sky, ui.Orange, 0x8f86ff, ui.Green, ui.Faint}[c])
}

// The heat map runs between these powers of ten, in pixels.
const coolest, hottest = -3, 1

// heat runs from blue through magenta to yellow. It has no green, which elsewhere means steady.
func heat(errorPx float64) render.Color {
	stops := [...]uint32{0x3b4a9c, 0x7a3aa8, 0xcc4778, 0xf89540, 0xf0f921}
	at := fmath.Clamp((math.Log10(errorPx)-coolest)/(hottest-coolest), 0, 1) * float64(len(stops)-1)
	if math.IsNaN(at) {
		return render.RGB(stops[len(stops)-1])
	}
	i := min(int(at), len(stops)-2)
	return render.RGB(stops[i]).Mix(render.RGB(stops[i+1]), at-float64(i))
}

// heatTint is brighter than the scale, since most of the art is darker than white.
func heatTint(errorPx float64) render.Color {
	const gain = 2.2
	return heat(errorPx).Times(render.Color{R: gain, G: gain, B: gain, A: 1})
}

func text(font render.Font, size float64, color uint32) render.TextStyle {
	return render.TextStyle{Font: font, Size: size, Color: render.RGB(color)}
}

// tag draws a label on a dark plate, from its top left corner.
func tag(o *render.Overlay, at render.Point, color render.Color, label string) {
	style := render.TextStyle{Size: 11, Color: color}
	o.Panel(render.Rect{X: at[0], Y: at[1], W: o.TextWidth(style, label) + 8, H: 16}, 3, render.RGB(ui.Paper).Fade(0.8*float64(color.A)))
	o.Text(render.Point{at[0] + 4, at[1]}, style, label)
}
