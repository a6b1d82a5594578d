package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// subject returns what the status line tells of, or nil.
func (a *App) subject() *stage.Thing {
	focus := a.Client.Stage.Focus
	if a.Eye.Frame != nil {
		focus = &stage.Thing{Where: a.Eye.Frame, State: frames.State{Pose: a.Eye.Pose}}
	}
	if focus == nil || focus.Where.Gone() {
		return nil
	}
	return focus
}

// Chain returns the names of the frames that hold the content anchor, outermost first.
func (a *App) Chain() (names []string) {
	if focus := a.subject(); focus != nil {
		for f := focus.Where; f.Parent() != nil; f = f.Parent() {
			names = append(names, f.Name())
		}
	}
	names = append(names, "Space")
	slices.Reverse(names)
	return names
}

// outside returns a thing's place and motion in the innermost frame that is no ship's.
func outside(s *stage.Stage, t *stage.Thing) (*frames.Frame, frames.State) {
	f := t.Where
	for owner := s.World.Owner(f); owner != nil && owner.Kind == game.KindShip && !owner.Station; owner = s.World.Owner(f) {
		f = f.Parent()
	}
	return f, frames.Convert(t.State, t.Where, f)
}

// altitude returns a thing's height over the nearest planet's mean ground, if it is near enough to matter.
func altitude(s *stage.Stage, t *stage.Thing) (height float64, found bool) {
	for _, planet := range s.Notables() {
		if planet.Kind != game.KindPlanet || planet.Frame.Gone() {
			continue
		}
		over := mgl64.Vec2(frames.ConvertShown(t.State.Pose, t.Where, planet.Frame).Point()).Len() - planet.Size - game.PawnHeight/2
		if over < 3*planet.Size && (!found || over < height) {
			height, found = over, true
		}
	}
	return height, found
}

func (h *hud) drawStatus(a *App) {
	s, k := a.Client.Stage, a.Kit
	k.Panel("status", ui.Bottom, 0, func(p *ui.Panel) {
		row := p.Row(18)
		// Each figure has a fixed width, so that the line stands still as they change.
		cell := func(width float64, color uint32, text string) render.Rect {
			row.W -= width
			box := render.Rect{X: row.X + row.W, Y: row.Y, W: width, H: row.H}
			k.Label(box, ui.Aligned(ui.Body(color), render.Right), text)
			return box
		}
		if awaited := h.gauges.Awaited; awaited == 0 {
			cell(96, ui.Faint, "0 pending")
		} else {
			box := cell(96, ui.Sky, fmt.Sprint(awaited, " pending"))
			k.Fill(render.Rect{X: box.X + 10, Y: box.Y + box.H, W: (box.W - 10) * h.arrivals.Progress(), H: 2}, render.RGB(ui.Sky))
		}
		cell(56, ui.Faint, fmt.Sprintf("%.0f fps", 1/max(h.frameTime, 1e-4)))
		if focus := a.subject(); focus != nil {
			distance := mgl64.Vec2(frames.ConvertShown(focus.State.Pose, focus.Where, s.World.Frames.Root()).Point()).Len()
			cell(140, ui.Faint, ui.Distance(*cmp.Or(a.Distance, &distance))+" from origin")
			_, state := outside(s, focus)
			cell(76, ui.Ink, ui.Speed(state.Velocity.Len()))
			if height, found := altitude(s, focus); found {
				cell(84, ui.Ink, ui.Distance(height)+" up")
			}
		}
		names := a.Chain()
		chain := strings.Join(names, " › ")
		for ; len(names) > 1 && k.TextWidth(ui.Body(ui.Ink), chain) > row.W; chain = "… › " + strings.Join(names, " › ") {
			names = names[1:]
		}
		k.Label(row, ui.Body(ui.Ink), chain)
	})
	if awaited := h.gauges.Awaited; awaited >= 100 {
		k.Panel("streaming", ui.Foot, 260, func(p *ui.Panel) {
			p.Pair("Streaming", fmt.Sprint(awaited, " to come"))
			p.Bar(h.arrivals.Progress(), ui.Sky)
		})
	}
}
