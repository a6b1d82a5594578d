package frames

import "slices"

// OnCreated calls fn once a new frame's scene exists, so that it can add content.
func (w *World) OnCreated(fn func(*Frame)) (cancel func()) { return w.created.add(fn) }

// OnReleasing calls fn before a frame goes, while it still holds its content.
func (w *World) OnReleasing(fn func(*Frame)) (cancel func()) { return w.releasing.add(fn) }

// OnShifted calls fn after a frame's floating origin has moved.
func (w *World) OnShifted(fn func(Shift)) (cancel func()) { return w.shifted.add(fn) }

// OnCrossed calls fn after a body has moved to another frame.
func (w *World) OnCrossed(fn func(Crossing)) (cancel func()) { return w.crossed.add(fn) }

type listeners[E any] struct{ list []*func(E) }

func (l *listeners[E]) add(fn func(E)) (cancel func()) {
	l.list = append(l.list, &fn)
	return func() {
		// A copy, since a listener may cancel while the list is being walked.
		l.list = slices.DeleteFunc(slices.Clone(l.list), func(other *func(E)) bool { return other == &fn })
	}
}

func (l *listeners[E]) fire(event E) {
	for _, fn := range l.list {
		(*fn)(event)
	}
}
