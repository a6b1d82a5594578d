package game

import "github.com/orrery/orrery/frames"

// judgeCrossing keeps a station in the frame that its script is written for,
// and keeps what is over a ship's roof, though within the box around its
// rooms, outside. The rest is up to the Policy.
func (w *World) judgeCrossing(c frames.Crossing) frames.Verdict {
	e, edge := w.Of(c.Body), c.From
	if e.Scripted() {
		return frames.Veto
	}
	if c.To.Parent() == c.From {
		edge = c.To
		if hull := w.owners[edge].Hull; hull != nil && hull.outdoors(frames.ConvertPoint(c.Body.State().Point(), c.From, c.To)) {
			return frames.Defer
		}
	}
	verdict := frames.Allow
	if w.Policy != nil {
		verdict = w.Policy(c)
		w.Witness.Judged(e, verdict)
	}
	switch id := w.FrameID(edge); {
	case w.client && e.Barred == id:
		return frames.Defer
	case w.client:
	case verdict != frames.Allow:
		e.Barred = id
	case e.Barred == id:
		e.Barred = 0
	}
	return verdict
}
