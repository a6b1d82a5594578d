package view

import (
	"math"
	"slices"
	"strconv"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

const mostLabels = 64

// labels writes names over the picture. One that would cover an earlier one is left out.
type labels struct {
	overlay *render.Overlay
	hidden  bool
	taken   []render.Rect

	scaleLength float64 // m, that scaleText says
	scaleText   string
}

func (l *labels) begin(camera render.Camera, hidden bool) {
	l.overlay.Begin(camera.Viewport, camera.Scale)
	l.hidden, l.taken = hidden, l.taken[:0]
}

// add writes a name some pixels above a point, and reports whether it had room.
func (l *labels) add(at render.Point, above float64, name string, color render.Color) bool {
	if l.hidden || name == "" || color.A <= 0 || len(l.taken) == mostLabels || !l.overlay.Screen().Inset(-above).Contains(at) {
		return false
	}
	style := render.TextStyle{Font: render.Bold, Size: 13, Align: render.Centre, Glide: true}
	width, height := l.overlay.TextWidth(style, name)+16, style.LineHeight()
	box := render.Rect{X: at[0] - width/2, Y: at[1] - above - height - 2, W: width, H: height}
	if slices.ContainsFunc(l.taken, box.Overlaps) {
		return false
	}
	l.taken = append(l.taken, box)
	l.write(box, style, name, color)
	return true
}

// write puts text on a dark tag, so that it reads against sky and space alike.
func (l *labels) write(box render.Rect, style render.TextStyle, text string, color render.Color) {
	// A line, unlike a panel, is not snapped to pixels, so the tag glides with its text.
	middle := box.Centre()
	from, to := render.Point{box.X + 3, middle[1]}, render.Point{box.X + box.W - 3, middle[1]}
	l.overlay.Line(box.H, render.RGB(art.Ink).Fade(0.6*float64(color.A)), from, to)
	style.Color = color
	l.overlay.Text(render.Point{box.X + box.W/2, box.Y}, style, text)
}

func (l *labels) dot(at render.Point, radius float64, color render.Color) {
	if color.A > 0 {
		l.overlay.Disc(at, radius, color)
	}
}

// drawScale draws a bar of a round length, at zooms where nothing familiar gives the size.
func (l *labels) drawScale(zoom float64) {
	opacity := art.Smoothstep(1.8, 2, math.Abs(math.Log(zoom/DefaultZoom)))
	if l.hidden || opacity <= 0 {
		return
	}
	length, unit, name := roundLength(150 / zoom)
	if length != l.scaleLength {
		l.scaleLength, l.scaleText = length, strconv.FormatFloat(math.Round(1e3*length/unit)/1e3, 'f', -1, 64)+" "+name
	}
	screen, color := l.overlay.Screen(), render.RGB(art.Ivory).Fade(0.9*opacity)
	middle, y, half := math.Round(screen.X+screen.W/2), math.Round(screen.Y+0.8*screen.H)+0.5, length*zoom/2
	bar := [...]render.Point{{middle - half, y - 5}, {middle - half, y}, {middle + half, y}, {middle + half, y - 5}}
	l.overlay.Line(3.5, render.RGB(art.Ink).Fade(0.5*opacity), bar[:]...)
	l.overlay.Line(1.5, color, bar[:]...)
	style := render.TextStyle{Size: 13, Align: render.Centre}
	width := l.overlay.TextWidth(style, l.scaleText) + 16
	l.write(render.Rect{X: middle - width/2, Y: y + 5, W: width, H: style.LineHeight()}, style, l.scaleText, color)
}

// roundLength returns the longest 1, 2 or 5 times a power of ten of a fitting unit that is within a length.
func roundLength(most float64) (metres, unit float64, name string) {
	unit, name = 1e-6, "µm"
	for _, u := range [...]struct {
		from, metres float64
		name         string
	}{{1e-3, 1e-3, "mm"}, {1e-2, 1e-2, "cm"}, {1, 1, "m"}, {1e3, 1e3, "km"}, {1e9, 1e9, "million km"}, {7.5e10, game.AstronomicalUnit, "AU"}, {1e15, game.LightYear, "light-years"}} {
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
