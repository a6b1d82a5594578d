package physics

import (
	"errors"
	"fmt"
	"slices"
)

func (s *scene) Remember(id BodyID, memory *Memory) {
	b := s.body(id)
	*memory = Memory{
		Body: b.key, State: b.state(), Asleep: b.asleep, QuietSteps: b.quietSteps,
		Impulses: append(memory.Impulses[:0], b.impulses...),
	}
}

func (s *scene) Recall(memories []Memory) error {
	for i := range memories {
		if err := memories[i].validate(s.find(memories[i].Body)); err != nil {
			return fmt.Errorf("physics: memory of body %d: %w", memories[i].Body, err)
		}
	}
	for i := range memories {
		m := &memories[i]
		b := s.find(m.Body)
		b.setState(m.State)
		b.asleep, b.quietSteps, b.impulses = m.Asleep, m.QuietSteps, append(b.impulses[:0], m.Impulses...)
		if b.asleep {
			s.deactivate(b)
		} else {
			s.activate(b)
		}
		s.place(b)
	}
	return nil
}

func (m *Memory) validate(b *body) error {
	if b == nil || b.kind != Dynamic {
		return errors.New("the scene has no such dynamic body")
	}
	for i := range m.Impulses {
		impulse := &m.Impulses[i]
		if !inRange(impulse.Normal, impulse.Tangent) || impulse.Normal < 0 {
			return fmt.Errorf("impulse %+v pulls or is not finite", *impulse)
		}
		if i > 0 && comparePieces(&m.Impulses[i-1], impulse) > 0 {
			return fmt.Errorf("impulse %d is out of order", i)
		}
	}
	return m.Validate()
}

// saved is a scene without its broad phase, which Restore builds again.
type saved struct {
	bodies          []body
	nextFree        []int32 // by slot
	free            int32
	issued          uint32
	gravity         Gravity
	events, pending []Contact
}

func (c *saved) Bodies() int { return len(c.bodies) }

// clone copies all that a scene changes in place. Corners and groups are only ever replaced.
func (b *body) clone() body {
	c := *b
	c.pieces, c.impulses, c.sensed = slices.Clone(b.pieces), slices.Clone(b.impulses), slices.Clone(b.sensed)
	c.near, c.inTree = nil, false
	return c
}

func (s *scene) Save() Saved {
	c := &saved{
		bodies: make([]body, 0, len(s.byKey)), nextFree: make([]int32, s.slots.Len()),
		free: s.free, issued: s.issued, gravity: s.gravity,
		events: slices.Clone(s.events), pending: slices.Clone(s.pending),
	}
	for i := range s.slots.Len() {
		c.nextFree[i] = s.slots.At(i).nextFree
		if b := s.at(i); b != nil {
			c.bodies = append(c.bodies, b.clone())
		}
	}
	return c
}

func (s *scene) Restore(from Saved) {
	c, ok := from.(*saved)
	if !ok {
		panic(fmt.Sprintf("physics: the built-in engine cannot restore a %T", from))
	}
	*s = scene{
		free: c.free, issued: max(s.issued, c.issued), gravity: c.gravity, work: s.work,
		events: slices.Clone(c.events), pending: slices.Clone(c.pending),
	}
	for _, next := range c.nextFree {
		s.slots.At(s.slots.Grow()).nextFree = next
	}
	var active []*body
	for i := range c.bodies {
		b := c.bodies[i].clone()
		s.enter(&b)
		if b.listed != 0 {
			b.listed, active = 0, append(active, &b)
		}
	}
	for _, b := range active {
		s.activate(b)
	}
}
