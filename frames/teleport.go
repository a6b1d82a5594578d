package frames

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// Teleport is Put for a body with joints. The dynamic bodies that are tied to it, or to its riders, come along
// and keep their places and speeds relative to it. A tie to what cannot come is cut: to a body that is not
// dynamic, or that carries the frame which it goes to. It returns the others that it moved, and the joints that it removed.
func (b *Body) Teleport(in *Frame, state State) (along []*Body, cut []physics.JointDef, err error) {
	b.scene()
	if b.runsAway(state.Plain()) {
		return nil, nil, nil
	}
	group, ties := b.tiedGroup(in)
	states := make([]State, len(group))
	from := b.State()
	for i, other := range group {
		seen := Convert(other.State(), other.frame, b.frame)
		states[i] = State{Pose: state.Compose(from.Relative(seen.Pose)), Spin: seen.Spin}
		states[i].Velocity = fmath.Add(state.Velocity, fmath.Rotate(fmath.Sub(seen.Velocity, from.Velocity), state.Angle-from.Angle))
	}
	states[0] = state
	for i, other := range group {
		if err := other.canPut(in, states[i]); err != nil {
			return nil, nil, err
		}
	}
	for _, j := range ties {
		cut = append(cut, j.def)
		j.Remove()
	}
	for i, other := range group {
		must(other.Put(in, states[i]))
	}
	return group[1:], cut, nil
}

// canPut returns the error with which Put would refuse.
func (b *Body) canPut(in *Frame, state State) error {
	in.liveScene()
	if b.carried != nil && in != b.frame {
		if err := b.carried.fits(in); err != nil {
			return err
		}
	}
	if err := state.Plain().Validate(); err != nil {
		return fmt.Errorf("frame %q: body %d: %w", in.name, b.key, err)
	}
	return nil
}

// tiedGroup returns the body and those that must be moved with it into a frame, and the joints that would be left behind.
func (b *Body) tiedGroup(to *Frame) (group []*Body, ties []*Joint) {
	group = []*Body{b}
	comes := map[*Body]bool{}
	var reached []*Body
	take := func(body *Body) {
		first := len(reached)
		reached = append(reached, body)
		if body.carried != nil {
			reached = body.carried.appendRiders(reached)
		}
		for _, rider := range reached[first:] {
			comes[rider] = true
		}
	}
	take(b)
	for i := 0; i < len(reached); i++ {
		for _, j := range reached[i].joints {
			if other := j.other(reached[i]); !comes[other] && other.kind == physics.Dynamic && !other.carries(to) {
				group = append(group, other)
				take(other)
			}
		}
	}
	for _, body := range reached {
		for _, j := range body.joints {
			if !comes[j.other(body)] {
				ties = append(ties, j)
			}
		}
	}
	slices.SortFunc(ties, byJointKey)
	// A rider is moved by its carrier.
	carriers := slices.Clone(group)
	group = slices.DeleteFunc(group, func(body *Body) bool {
		return body != b && slices.ContainsFunc(carriers, func(carrier *Body) bool { return carrier.carries(body.frame) })
	})
	slices.SortFunc(group[1:], byKey)
	return group, slices.Compact(ties)
}
