package app

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/guide"
	"github.com/orrery/orrery/internal/game/view"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const stormBacklog = 500 // arrivals

// advise asks the guide, and widens the view for as long as the player docks.
func (h *hud) advise(a *App) {
	docking := h.advice.Step == guide.Dock
	h.advice = h.guide.Advise(a.Client.Stage, a.Client.Welcome)
	if now := h.advice.Step == guide.Dock; now && !docking && !a.HoldZoom {
		a.Camera.ZoomTo(view.DefaultZoom / 3)
	} else if docking && !now && !a.HoldZoom {
		a.Camera.ZoomTo(view.DefaultZoom)
	}
}

// frameStorm widens the view while the player is where a storm came, so that it can be seen to arrive.
func (h *hud) frameStorm(a *App) {
	const storm = 10 * stormBacklog
	pawn := a.Client.Stage.Pawn
	switch {
	case pawn == nil || a.HoldZoom:
	case h.stormIn == nil && h.gauges.Awaited >= storm:
		h.stormIn = pawn.In()
		a.Camera.ZoomTo(min(view.DefaultZoom/8, a.Camera.Zoom()))
	case h.stormIn != nil && h.stormIn != pawn.In() && h.gauges.Awaited < storm:
		h.stormIn = nil
		a.Camera.ZoomTo(view.DefaultZoom)
	}
}

func (h *hud) drawHints(a *App) {
	s, advice := a.Client.Stage, h.advice
	switch {
	case a.Quiet || a.Session == nil || s.Pawn == nil:
		return
	case s.Focus != s.Pawn:
		advice = guide.Advice{Goal: "Watching " + s.Focus.Name, Now: "{watch} goes to the next player, and then back to you"}
	case a.Session.Autopilot != nil:
		advice.Now = "The autopilot has the controls"
	}
	if advice.Goal != "" {
		a.Kit.Panel("hint", ui.Top, 440, func(p *ui.Panel) {
			if advice.Step > 0 {
				advice.Goal = fmt.Sprintf("%d/%d · %s", advice.Step, guide.Steps, advice.Goal)
			}
			p.Text(ui.Aligned(ui.Heading(15), render.Centre), advice.Goal)
			p.Prose(render.TextStyle{Size: 15, Color: render.RGB(ui.Yellow)}, advice.Now)
		})
	}
	if !h.paneShown || s.Focus != s.Pawn {
		return
	}
	h.labels = h.labels[:0]
	prompted := h.drawPrompt(a)
	for _, mark := range advice.Marks {
		if !prompted || mark.Radius > 0 || mark.Distance > 4 {
			h.drawMark(a, mark)
		}
	}
}

// drawPrompt says what the use key would do, over the thing that it would act on.
func (h *hud) drawPrompt(a *App) (drawn bool) {
	use := a.Client.World.Usable(a.Client.Stage.Pawn.Entity)
	var text string
	var at mgl64.Vec2
	switch use.Verb {
	case game.TakeSeat:
		text, at = "Take the seat", mgl64.Vec2(*use.Ship.Hull.Seat).Add(mgl64.Vec2{0, 1.3})
	case game.OpenDoor, game.CloseDoor:
		door := use.Ship.Hull.Doors[use.Door]
		if text, at = "Open", (mgl64.Vec2{door.Foot[0], door.Foot[1] + door.Height + 0.3}); use.Verb == game.CloseDoor {
			text = "Close"
		}
	default:
		return false
	}
	k, key := a.Kit, a.Input.Label("use")
	point := a.Pane.View.ToScreen(use.Ship.Frame, frames.Pose{Position: frames.Local(at)})
	width := k.KeycapWidth(key) + k.TextWidth(ui.Body(ui.Ink), text) + 18
	box := render.Rect{X: point[0] - width/2, Y: point[1] - 26, W: width, H: 26}
	if !k.Screen().Contains(point) || k.Covers(box) {
		return false
	}
	h.labels = append(h.labels, box)
	k.Overlay.Panel(box, 6, render.RGB(ui.Paper).Fade(0.86))
	box.X += 5
	box.X += k.Keycap(box, key) + 6
	k.Label(box, ui.Body(ui.Ink), text)
	return true
}

// drawMark rings a place that is in view, and points from the edge at one that is not.
func (h *hud) drawMark(a *App, mark guide.Mark) {
	k, area, color := a.Kit, a.Kit.Free().Inset(16), render.RGB(ui.Sky)
	if mark.In.Gone() || area.W < 120 || area.H < 120 {
		return
	}
	if mark.Goal {
		color = render.RGB(ui.Yellow)
	}
	point := mgl64.Vec2(a.Pane.View.ToScreen(mark.In, frames.Pose{Position: mark.At}))
	radius := mark.Radius * a.Camera.Zoom()
	if radius > 30 && k.Screen().Inset(-radius/2).Contains(render.Point(point)) {
		return // it is plain to see
	}
	if mark.Radius > 0 && mark.Distance*a.Camera.Zoom() < 40 {
		return // on a map it is where the pawn is, and would hide the map's own labels
	}
	inward := mgl64.Vec2{0, -1}
	if area.Contains(render.Point(point)) {
		k.Circle(render.Point(point), 11, 4, render.RGB(ui.Paper).Fade(0.6))
		k.Circle(render.Point(point), 11, 2, color)
	} else {
		point, inward = toEdge(area, mgl64.Vec2(k.Screen().Centre()), point)
		arrow := func(size float64, color render.Color) {
			along, across := inward.Mul(size), mgl64.Vec2{-inward[1], inward[0]}.Mul(size*0.7)
			k.Polygon(color, render.Point(point.Sub(along)), render.Point(point.Add(along.Mul(0.7)).Add(across)), render.Point(point.Add(along.Mul(0.7)).Sub(across)))
		}
		arrow(14, render.RGB(ui.Paper).Fade(0.7))
		arrow(11, color)
	}
	h.labelMark(k, mark, point, inward, color)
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

func (h *hud) labelMark(k *ui.Kit, mark guide.Mark, point, side mgl64.Vec2, color render.Color) {
	name, detail := ui.Aligned(ui.Heading(12), render.Centre), ui.Distance(mark.Distance)
	name.Color = color
	switch {
	case mark.Radius == 0:
	case mark.Closing >= 0.5:
		detail += ", closing at " + ui.Speed(mark.Closing)
	case mark.Closing <= -0.5:
		detail += ", parting at " + ui.Speed(-mark.Closing)
	}
	free, small := k.Free(), ui.Aligned(ui.Small(ui.Ink), render.Centre)
	box := render.Rect{W: min(max(k.TextWidth(name, mark.Name), k.TextWidth(small, detail))+14, free.W), H: 36}
	away := min((box.W/2+16)/math.Abs(side[0]), (box.H/2+16)/math.Abs(side[1]))
	box.X = max(min(point[0]+side[0]*away-box.W/2, free.X+free.W-box.W), free.X)
	box.Y = max(min(point[1]+side[1]*away-box.H/2, free.Y+free.H-box.H), free.Y)
	for _, other := range h.labels {
		if box.Overlaps(other) {
			box.Y = other.Y + math.Copysign(box.H+4, free.Centre()[1]-other.Y)
		}
	}
	h.labels = append(h.labels, box)
	k.Overlay.Panel(box, 6, render.RGB(ui.Paper).Fade(0.75))
	k.Label(render.Rect{X: box.X, Y: box.Y + 2, W: box.W, H: 17}, name, mark.Name)
	k.Label(render.Rect{X: box.X, Y: box.Y + 18, W: box.W, H: 16}, small, detail)
}
