package frames

// Aspect is what an [Edit] changes.
type Aspect uint8

// The aspects.
const (
	// Shapes are a body's colliders and mass.
	Shapes Aspect = iota
	// Edge is a frame's bounds.
	Edge
	// Field is a frame's gravity.
	Field
	// Inertial is whether a body feels fictitious forces.
	Inertial
	// Placement is the pose of a static body, which no step reports as moving.
	Placement
	// Nature is the rest of a body's definition, such as its kind.
	Nature
	// Membership is which bodies, frames and joints there are.
	Membership
)

// Edit is a change that is about to be made, to a body or else to a frame.
type Edit struct {
	Aspect Aspect
	Call   string // the method that asks for it, such as "Body.Despawn"
	Body   *Body
	Frame  *Frame
}

// SetGuard sets what is asked before each change to what the world is made of, so that an engine can send or
// refuse it. An error stops the change, and is returned by the calls that return one. A call that would
// change nothing does not ask.
func (w *World) SetGuard(guard func(Edit) error) { w.guard = guard }

func (w *World) ask(edit Edit) error {
	if w.guard == nil {
		return nil
	}
	return w.guard(edit)
}

func (b *Body) ask(aspect Aspect, call string) error {
	return b.frame.world.ask(Edit{Aspect: aspect, Call: call, Body: b})
}

func (f *Frame) ask(aspect Aspect, call string) error {
	return f.world.ask(Edit{Aspect: aspect, Call: call, Frame: f})
}
