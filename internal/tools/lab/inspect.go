package lab

import (
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// selection is what was clicked: an entity, or a point fixed in a frame.
type selection struct {
	entity *world.Entity
	frame  *frames.Frame
	pose   frames.Pose // in the unmoved scene
	name   string
}

func (s selection) probe(st *stage) (p probe, found bool) {
	switch {
	case s.entity != nil:
		return probeOf(s.entity), st.client.World.Entity(s.entity.ID) == s.entity && !s.entity.Replica.In.Gone()
	case s.frame != nil && !s.frame.Gone():
		p = pinned(s.frame, st.displacement.moved(s.frame, s.pose))
		p.pin = s.pose.Position
		return p, true
	}
	return p, false
}

// pick returns the smallest thing at a point of the screen, or else that point in the innermost frame that holds it.
func (sv *survey) pick(v *render.View, at render.Point) selection {
	const slack = 8 // px
	var best *world.Entity
	nearest, zoom := math.Inf(1), v.Camera().Zoom
	for _, t := range slices.Concat(sv.inSight, sv.client.World.Scene.Notables()) {
		if t.Replica.In.Gone() || isRegion(t) || t.Frame != nil && t.Reach*zoom > 4*slack {
			continue
		}
		distance := fmath.Len(fmath.Sub(v.ToScreen(t.Replica.In, t.Replica.State.Pose), at))
		if distance <= max(t.Reach*zoom, slack) && distance < nearest {
			best, nearest = t, distance
		}
	}
	if best != nil {
		return selection{entity: best, name: entityName(best)}
	}
	in := v.Rig().Anchor().Frame
	for in.Parent() != nil && !in.Bounds().IsZero() && !sv.holds(v, in, at) {
		in = in.Parent()
	}
	for _, f := range sv.frames {
		if f.Depth() > in.Depth() && sv.holds(v, f, at) {
			in = f
		}
	}
	pose := v.ToLocal(in, at)
	pose.Angle = 0
	return selection{frame: in, pose: sv.displacement.unmoved(in, pose), name: "A point in " + sv.display.Game.FrameName(in)}
}

// holds goes by a carrier's shapes too, since its bounds may be those of its rooms.
func (sv *survey) holds(v *render.View, f *frames.Frame, at render.Point) bool {
	point := v.ToLocal(f, at).Point()
	if owner := sv.client.World.Owner(f); owner != nil && isCarrier(owner) {
		if low, high := extent(owner); point[0] >= low[0] && point[0] <= high[0] && point[1] >= low[1] && point[1] <= high[1] {
			return true
		}
	}
	return !f.Bounds().IsZero() && f.Bounds().Clamp(point) == point
}

// inspection is what the inspector says of one point.
type inspection struct {
	name   string
	entity *world.Entity // nil for a point of no entity's
	chain  []link        // from its own frame out to the root
	losses [modes]loss
}

type link struct {
	frame *frames.Frame
	at    frames.Local
}

// inspect looks at what was clicked, or else at what the magnifier shows.
func (sv *survey) inspect() {
	p, found := sv.picked.probe(sv.stage)
	name := sv.picked.name
	if !found {
		sv.picked = selection{}
		p = sv.subject
		name = "The anchor"
		if p.entity != nil {
			p, name = probeOf(p.entity), entityName(p.entity)
		}
	}
	sv.inspection = inspection{name: name, entity: p.entity, chain: sv.inspection.chain[:0]}
	if p.entity == nil && found { // a point of a frame shows that frame's entity
		sv.inspection.entity = sv.client.World.Owner(p.frame)
	}
	for f, pose := p.frame, p.pose; f != nil; f, pose = f.Parent(), f.Shown().Compose(pose) {
		sv.inspection.chain = append(sv.inspection.chain, link{f, pose.Point()})
	}
	for i, pane := range sv.panes {
		sv.inspection.losses[i] = worstLoss(pane.picture.View, p)
	}
}

// holding says what prediction did with a frame in the last drawn frame that ran a step.
func (sv *survey) holding(f *frames.Frame) string {
	switch moves := sv.watcher.frames[f].stepMoves; {
	case f.Stance() == frames.Held:
		return "held now"
	case moves == 0:
		return "not held"
	case sv.client.Settings().Prediction.Hold:
		return fmt.Sprintf("held, %d moves", moves)
	default:
		return fmt.Sprintf("not held, %d moves", moves)
	}
}

func (pt *painter) markPicked(v *render.View) {
	if p, found := pt.survey.picked.probe(pt.stage); found && inView(v, p) && (!pt.explains() || p.entity == nil || p.entity.Body == nil) { // or it has ghosts
		radius := 10.0
		if p.entity != nil {
			radius = fmath.Clamp(p.entity.Reach*v.Camera().Zoom+3, radius, 80)
		}
		pt.overlay.Circle(v.ToScreen(p.frame, p.pose), radius, 2, render.RGB(ui.Yellow))
	}
}
