package display

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// Mark is play.Mark.
type Mark struct {
	Name     string
	In       *frames.Frame
	At       frames.Local
	Radius   float64
	Distance float64
	Closing  float64
	Goal     bool
}

// Mark rings a place that is in view, and points from the edge at one that is not.
func (h *HUD) Mark(mark Mark) {
	k := h.Kit
	area := h.Kit.Screen().Inset(24)
	color := render.RGB(ui.Sky)
	if !h.Guides || !h.Aligned || mark.In.Gone() {
		return
	}
	if mark.Goal {
		color = render.RGB(ui.Yellow)
	}
	point := mgl64.Vec2(h.display.Canvas.View.ToScreen(mark.In, frames.Pose{Position: mark.At}))
	radius := mark.Radius * h.display.Camera.Zoom
	if radius > 30 && k.Screen().Inset(-radius/2).Contains(render.Point(point)) {
		return // it is plain to see
	}
	if mark.Radius > 0 && mark.Distance*h.display.Camera.Zoom < 40 {
		return // on a map it is where the pawn is, and would hide the map's own labels
	}
	inward := mgl64.Vec2{0, -1}
	if area.Contains(render.Point(point)) && !k.Covers(around(point)) {
		k.Circle(render.Point(point), 11, 4, render.RGB(ui.Paper).Fade(0.6))
		k.Circle(render.Point(point), 11, 2, color)
		if h.standsOver(point) {
			inward = mgl64.Vec2{0, 1}
		}
	} else {
		from := mgl64.Vec2(k.Screen().Centre())
		if k.Covers(around(from)) {
			from = mgl64.Vec2(k.Free().Centre())
		}
		point, inward = toEdge(area, from, point)
		for _, box := range k.AppendCovered(nil) {
			point = stopBefore(box.Inset(-24), from, point)
		}
		if k.Covers(around(point)) {
			return // panels fill the screen
		}
		arrow := func(size float64, color render.Color) {
			along, across := inward.Mul(size), mgl64.Vec2{-inward[1], inward[0]}.Mul(size*0.7)
			k.Polygon(color, render.Point(point.Sub(along)), render.Point(point.Add(along.Mul(0.7)).Add(across)), render.Point(point.Add(along.Mul(0.7)).Sub(across)))
		}
		arrow(14, render.RGB(ui.Paper).Fade(0.7))
		arrow(11, color)
	}
	h.labelMark(k, mark, point, inward, color)
}

// standsOver reports whether the player is drawn just above a point, where its label would hide them.
func (h *HUD) standsOver(point mgl64.Vec2) bool {
	const across, up = 64, 80 // px
	if h.In == nil || h.In.Gone() {
		return false
	}
	way := mgl64.Vec2(h.display.Canvas.View.ToScreen(h.In, h.State.Pose)).Sub(point)
	return math.Abs(way[0]) < across && way[1] < 0 && way[1] > -up
}

// around returns the box that a ring or an arrow takes.
func around(point mgl64.Vec2) render.Rect {
	return render.Rect{X: point[0] - 14, Y: point[1] - 14, W: 28, H: 28}
}

// toEdge returns where the line from one point to another leaves a box, and the direction back along it.
func toEdge(box render.Rect, from, to mgl64.Vec2) (at, inward mgl64.Vec2) {
	if !box.Inset(20).Contains(render.Point(from)) {
		from = mgl64.Vec2(box.Centre())
	}
	way, reach := to.Sub(from).Normalize(), math.Inf(1)
	for i, sides := range [2][2]float64{{box.X, box.X + box.W}, {box.Y, box.Y + box.H}} {
		if way[i] != 0 {
			reach = min(reach, max((sides[0]-from[i])/way[i], (sides[1]-from[i])/way[i]))
		}
	}
	return from.Add(way.Mul(reach)), way.Mul(-1)
}

// stopBefore returns where the line from one point to another enters a box, or else its end.
func stopBefore(box render.Rect, from, to mgl64.Vec2) mgl64.Vec2 {
	way := to.Sub(from)
	enters, leaves := 0.0, 1.0 // shares of the way
	for i, sides := range [2][2]float64{{box.X, box.X + box.W}, {box.Y, box.Y + box.H}} {
		first, second := (sides[0]-from[i])/way[i], (sides[1]-from[i])/way[i] // infinite along the sides
		enters, leaves = max(enters, min(first, second)), min(leaves, max(first, second))
	}
	if enters > 0 && enters < leaves {
		return from.Add(way.Mul(enters))
	}
	return to
}

func (h *HUD) labelMark(k *ui.Kit, mark Mark, point, side mgl64.Vec2, color render.Color) {
	name, detail := ui.Aligned(ui.Heading(12), render.Centre), ui.Distance(mark.Distance)
	name.Color = color
	switch {
	case mark.Radius == 0:
	case mark.Closing >= 0.5:
		detail += ", closing at " + ui.Speed(mark.Closing)
	case mark.Closing <= -0.5:
		detail += ", parting at " + ui.Speed(-mark.Closing)
	}
	free, small := k.Screen().Inset(8), ui.Aligned(ui.Small(ui.Ink), render.Centre)
	box := render.Rect{W: min(max(k.TextWidth(name, mark.Name), k.TextWidth(small, detail))+14, free.W), H: 36}
	away := min((box.W/2+16)/math.Abs(side[0]), (box.H/2+16)/math.Abs(side[1]))
	box.X = max(min(point[0]+side[0]*away-box.W/2, free.X+free.W-box.W), free.X)
	box.Y = max(min(point[1]+side[1]*away-box.H/2, free.Y+free.H-box.H), free.Y)
	h.taken = append(h.taken, around(point))
	box, found := h.findRoom(box, render.Point{0, math.Copysign(4, free.Centre()[1]-box.Y)}, 24)
	if !found {
		box, found = h.findRoom(box, render.Point{math.Copysign(4, free.Centre()[0]-box.X), 0}, 32)
	}
	if !found {
		return
	}
	h.taken = append(h.taken, box)
	k.Overlay.Panel(box, 6, render.RGB(ui.Paper).Fade(0.75))
	k.Label(render.Rect{X: box.X, Y: box.Y + 2, W: box.W, H: 17}, name, mark.Name)
	k.Label(render.Rect{X: box.X, Y: box.Y + 18, W: box.W, H: 16}, small, detail)
}
