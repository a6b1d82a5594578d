package frames

import "github.com/orrery/orrery/physics"

// Crossing is a body's move from one frame to another.
type Crossing struct {
	Body     *Body
	From, To *Frame
}

// Verdict is a policy's answer.
type Verdict uint8

const (
	// Allow lets the body cross.
	Allow Verdict = iota
	// Veto keeps the body in its frame. The policy is not asked about this
	// crossing again until the body has turned back from it.
	Veto
	// Defer keeps the body in its frame, and asks again at the next Cross.
	Defer
)

// Policy decides each crossing that Cross finds. It must not change the world.
type Policy func(Crossing) Verdict

// SetPolicy sets the crossing policy. With none, all crossings are allowed.
func (w *World) SetPolicy(policy Policy) { w.policy = policy }

// MoveTo moves the body, with any frame that it carries, into another frame,
// whatever the bounds and the policy say. Its pose and velocity carry over.
func (b *Body) MoveTo(to *Frame) error {
	b.scene()
	if to == b.frame {
		return nil
	}
	return b.cross(to, Convert(b.State(), b.frame, to))
}

// Put sets the body down in a frame, with a state in that frame's coordinates.
// It is a teleport or a correction, so it does not count as a crossing.
func (b *Body) Put(in *Frame, state State) error {
	b.scene()
	if in == b.frame {
		return b.SetState(state)
	}
	if b.runsAway(state.Plain()) {
		return nil
	}
	return b.changeFrame(in, state)
}

func (b *Body) changeFrame(in *Frame, state State) error {
	if b.kind == physics.Static {
		if err := b.ask(Placement, "Body.Put"); err != nil {
			return err
		}
	}
	if b.carried != nil {
		if err := b.carried.fits(in); err != nil {
			return err
		}
	}
	to := in.zoneAt(state.Pose, b.reach)
	return b.transfer(to, to.toSimState(state))
}

func (b *Body) cross(to *Frame, state State) error {
	from := b.frame
	if err := b.changeFrame(to, state); err != nil {
		return err
	}
	b.runsAway(b.sim) // the frames may pass each other at any speed
	to.world.crossed.fire(Crossing{b, from, to})
	return nil
}

// permitted asks the policy, and remembers a refusal.
func (b *Body) permitted(to *Frame) bool {
	w := to.world
	if b.vetoed == to {
		return false
	}
	if w.policy == nil {
		return true
	}
	verdict := w.policy(Crossing{b, b.frame, to})
	switch verdict {
	case Veto:
		b.own().vetoed = to
	case Defer:
		b.recheck()
	case Allow:
	}
	return verdict == Allow
}
