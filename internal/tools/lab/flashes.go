package lab

import (
	"maps"
	"math"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/render"
)

const (
	flashLife  = 1.2 // real seconds
	maxFlashes = 12
)

// flash marks a snap of an origin, or a crossing.
type flash struct {
	words  string
	color  render.Color
	frame  *frames.Frame // whose origin moved, or else
	entity *world.Entity // that crossed
	age    float64       // s
}

// watcher notices what has changed since the last drawn frame.
type watcher struct {
	flashes    []flash
	frames     map[*frames.Frame]frameRecord
	where, was map[*world.Entity]*frames.Frame
	tick       uint64
}

type frameRecord struct {
	snaps, moves int
	floating     frames.Local
	// stepMoves is how often the frame changed pose in the last drawn frame that ran a step.
	stepMoves int
}

func newWatcher() watcher {
	return watcher{frames: map[*frames.Frame]frameRecord{}, where: map[*world.Entity]*frames.Frame{}, was: map[*world.Entity]*frames.Frame{}}
}

// watch reports whether anything flashed. It ignores the origins of frames with
// nothing in view: those of a star system snap all the time.
func (sv *survey) watch(seconds float64) (flashed bool) {
	w, rig := &sv.watcher, sv.panes[modes-1].rig
	for i := range w.flashes {
		w.flashes[i].age += seconds
	}
	add := func(f flash) {
		w.flashes = append(slices.DeleteFunc(w.flashes, func(old flash) bool { return old.words == f.words }), f)
		flashed = true
	}
	stepped := w.tick != sv.client.Tick()
	w.tick = sv.client.Tick()
	maps.DeleteFunc(w.frames, func(f *frames.Frame, _ frameRecord) bool { return f.Gone() })
	for _, f := range sv.frames {
		last, known := w.frames[f]
		now := frameRecord{rig.Placement(f).Snaps(), f.Moves(), f.Origin(), last.stepMoves}
		if known && stepped {
			now.stepMoves = now.moves - last.moves
		}
		w.frames[f] = now
		if !known || !slices.Contains(sv.peopled, f) {
			continue
		}
		if now.snaps != last.snaps {
			add(flash{words: "Render origin snapped in " + sv.display.Game.FrameName(f), color: originGizmo.color(), frame: f})
		}
		if now.floating != last.floating {
			add(flash{words: "Floating origin moved in " + sv.display.Game.FrameName(f), color: floatingGizmo.color(), frame: f})
		}
	}
	w.where, w.was = w.was, w.where
	clear(w.where)
	for _, t := range sv.inSight[:min(len(sv.inSight), maxColliders)] {
		w.where[t] = t.Replica.In
		if w.was[t] != nil && w.was[t] != t.Replica.In {
			add(flash{words: entityName(t) + " crossed into " + sv.display.Game.FrameName(t.Replica.In), color: flashGizmo.color(), entity: t})
		}
	}
	w.flashes = slices.DeleteFunc(w.flashes[max(len(w.flashes)-maxFlashes, 0):], func(f flash) bool { return f.age > flashLife })
	return flashed
}

func (pt *painter) drawFlashes(v *render.View) {
	if !pt.shows(flashGizmo) {
		return
	}
	o := pt.overlay
	box := pt.room
	row := 0.0
	for _, f := range slices.Backward(pt.survey.watcher.flashes) {
		spent := f.age / flashLife
		color := f.color.Fade(1 - spent*spent)
		switch {
		case f.entity != nil && !f.entity.Replica.In.Gone():
			o.Circle(v.ToScreen(f.entity.Replica.In, f.entity.Replica.State.Pose), 12+60*math.Sqrt(spent), 3, color)
		case f.frame != nil && v.Rig().Settings.Mode.UsesOrigins():
			o.Border(box, 0, 3, color)
		default:
			continue
		}
		if row < 3 {
			tag(o, render.Point{box.X + 8, box.Y + 6 + 18*row}, color, f.words)
			row++
		}
	}
}
