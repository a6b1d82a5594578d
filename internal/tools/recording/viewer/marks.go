package viewer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// markKind is also the order of the timeline's lanes, from the top.
type markKind int

const (
	crossing markKind = iota
	correction
	spike
	event
	bug
)

type mark struct {
	frame int
	kind  markKind
	text  string
}

func findMarks(r *replay.Recording) (marks []mark) {
	for i := range r.Frames {
		if r.Frames[i].Crossings > 0 {
			marks = append(marks, mark{i, crossing, "A crossing into another frame"})
		}
		if r.Frames[i].Corrections > 0 {
			marks = append(marks, mark{i, correction, "A correction"})
		}
	}
	marks = append(marks, eventMarks(r.Frames)...)
	for _, m := range health.Moments(health.FromFrames(r.Frames)) {
		if m.Spike || m.Cause == health.Rule {
			marks = append(marks, mark{r.FrameAt(m.At), spike, m.What + " (" + string(m.Cause) + ")"})
		}
	}
	if r.Bundle != nil {
		marks = append(marks, mark{r.FrameAt(r.Bundle.Moment()), bug, "The bug was reported"})
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(a.frame, b.frame) })
	return marks
}

// eventMarks returns those of the game's own events, and of the host's changes to its tunables.
func eventMarks(frames []journal.Measures) (marks []mark) {
	names := map[int]string{}
	for i := range frames {
		notes := frames[i].Notes
		if notes == nil {
			continue
		}
		for _, joined := range notes.Joined {
			names[joined.Player] = joined.Name + ": "
		}
		for _, fired := range notes.Events {
			text := names[fired.Player] + fired.Name
			if fired.Detail != "" {
				text += ", " + fired.Detail
			}
			marks = append(marks, mark{i, event, brief(text)})
		}
		for _, tuned := range notes.Tuned {
			marks = append(marks, mark{i, event, brief(fmt.Sprintf("The host set %s to %g %s", tuned.Name, tuned.Value, tuned.Unit))})
		}
	}
	return marks
}

// firstMarkFrom returns the index of the first mark at or after a frame.
func (v *Viewer) firstMarkFrom(frame int) int {
	i, _ := slices.BinarySearchFunc(v.marks, frame, func(m mark, frame int) int { return cmp.Compare(m.frame, frame) })
	return i
}

func (v *Viewer) goToMark(from, direction int) {
	i := v.firstMarkFrom(from + 1)
	if direction < 0 {
		i = v.firstMarkFrom(from) - 1
	}
	if i >= 0 && i < len(v.marks) {
		v.target, v.paused = v.marks[i].frame, true
	}
}

// draw gives each kind its own shape as well as its own colour.
func (kind markKind) draw(k *ui.Kit, at render.Point) {
	x, y := at[0], at[1]
	switch kind {
	case crossing:
		k.Polygon(render.RGB(ui.Sky), render.Point{x, y - 4.5}, render.Point{x + 4.5, y}, render.Point{x, y + 4.5}, render.Point{x - 4.5, y})
	case correction:
		k.Disc(at, 3, render.RGB(ui.Yellow))
	case spike:
		k.Polygon(render.RGB(ui.Vermilion), render.Point{x, y - 5}, render.Point{x + 4.5, y + 4}, render.Point{x - 4.5, y + 4})
	case event:
		k.Fill(render.Rect{X: x - 1.5, Y: y - 4, W: 3, H: 8}, render.RGB(ui.Green))
	case bug:
		k.Fill(render.Rect{X: x - 4, Y: y - 4, W: 8, H: 8}, render.RGB(ui.Purple))
	}
}
