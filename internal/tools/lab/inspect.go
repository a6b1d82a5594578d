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

func (s selection) probe(l *Lab) (p probe, found bool) {
	switch {
	case s.entity != nil:
		return probeOf(s.entity), l.client.World.Entity(s.entity.ID) == s.entity && !s.entity.Replica.In.Gone()
	case s.frame != nil && !s.frame.Gone():
		p = pinned(s.frame, l.displacement.moved(s.frame, s.pose))
		p.pin = s.pose.Position
		return p, true
	}
	return p, false
}

// pick returns the smallest thing at a point of the screen, or else that point in the innermost frame that holds it.
func (l *Lab) pick(v *render.View, at render.Point) selection {
	const slack = 8 // px
	var best *world.Entity
	nearest, zoom := math.Inf(1), v.Camera().Zoom
	for _, t := range slices.Concat(l.inSight, l.client.World.Scene.Notables()) {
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
	for in.Parent() != nil && !in.Bounds().IsZero() && !l.holds(v, in, at) {
		in = in.Parent()
	}
	for _, f := range l.frames {
		if f.Depth() > in.Depth() && l.holds(v, f, at) {
			in = f
		}
	}
	pose := v.ToLocal(in, at)
	pose.Angle = 0
	return selection{frame: in, pose: l.displacement.unmoved(in, pose), name: "A point in " + l.display.Game.FrameName(in)}
}

// holds goes by a carrier's shapes too, since its bounds may be those of its rooms.
func (l *Lab) holds(v *render.View, f *frames.Frame, at render.Point) bool {
	point := v.ToLocal(f, at).Point()
	if owner := l.client.World.Owner(f); owner != nil && isCarrier(owner) {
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
func (l *Lab) inspect() {
	p, found := l.picked.probe(l)
	name := l.picked.name
	if !found {
		l.picked, p, name = selection{}, l.subject, "The anchor"
		if p.entity != nil {
			p, name = probeOf(p.entity), entityName(p.entity)
		}
	}
	l.inspection = inspection{name: name, entity: p.entity, chain: l.inspection.chain[:0]}
	if p.entity == nil && found { // a point of a frame shows that frame's entity
		l.inspection.entity = l.client.World.Owner(p.frame)
	}
	for f, pose := p.frame, p.pose; f != nil; f, pose = f.Parent(), f.Shown().Compose(pose) {
		l.inspection.chain = append(l.inspection.chain, link{f, pose.Point()})
	}
	for i, pane := range l.panes {
		l.inspection.losses[i] = worstLoss(pane.picture.View, p)
	}
}

// holding says what prediction did with a frame in the last drawn frame that ran a step.
func (l *Lab) holding(f *frames.Frame) string {
	switch moves := l.watcher.frames[f].stepMoves; {
	case f.Stance() == frames.Held:
		return "held now"
	case moves == 0:
		return "not held"
	case l.client.Settings().Prediction.Hold:
		return fmt.Sprintf("held, %d moves", moves)
	default:
		return fmt.Sprintf("not held, %d moves", moves)
	}
}

func (l *Lab) markPicked(v *render.View) {
	if p, found := l.picked.probe(l); found && inView(v, p) && (!l.explains() || p.entity == nil || p.entity.Body == nil) { // or it has ghosts
		radius := 10.0
		if p.entity != nil {
			radius = fmath.Clamp(p.entity.Reach*v.Camera().Zoom+3, radius, 80)
		}
		l.overlay.Circle(v.ToScreen(p.frame, p.pose), radius, 2, render.RGB(ui.Yellow))
	}
}
