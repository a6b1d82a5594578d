package physics

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

func (s *scene) Remember(id BodyID, memory *Memory) {
	b := s.peek(id)
	*memory = Memory{
		Body: b.key, State: s.stateOf(b), Asleep: b.asleep, QuietSteps: b.quietSteps,
		Impulses: b.appendJoints(append(memory.Impulses[:0], b.impulses...)),
		Overlaps: append(memory.Overlaps[:0], b.sensed...),
	}
	if b.load != (load{}) {
		memory.Impulses = append(memory.Impulses, Impulse{Other: b.key, Feature: featureLoaded, Normal: float64(b.load.level), Tangent: float64(b.load.steps)})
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
		s.land(b)
		b.setState(m.State)
		contacts := m.contacts()
		b.asleep, b.quietSteps, b.impulses = m.Asleep, m.QuietSteps, append(b.impulses[:0], contacts...)
		b.force, b.torque, b.load = geom.Vec{}, 0, load{}
		for _, e := range m.Impulses[len(contacts):] {
			if e.Feature == featureLoaded {
				b.load = load{uint8(min(max(e.Normal, 0), levels-1)), uint8(min(max(e.Tangent, 0), loadHold))}
			}
		}
		s.recallJoints(b, m.Impulses[len(contacts):])
		s.recallOverlaps(b, m.Overlaps)
		if b.asleep {
			s.deactivate(b)
		} else {
			s.activate(b)
		}
		s.place(b)
	}
	return nil
}

// shorten rounds what is kept for the next step to the upper half of its bits.
// It is only a first guess, and so takes half the room in a packet.
func shorten(x float64) float64 {
	return math.Float64frombits((math.Float64bits(x)+1<<31)&^(1<<32-1)) + 0
}

// contacts returns the impulses before the first that is a joint's.
func (m *Memory) contacts() []Impulse {
	if end := slices.IndexFunc(m.Impulses, func(i Impulse) bool { return i.Feature >= featureHeld }); end >= 0 {
		return m.Impulses[:end]
	}
	return m.Impulses
}

func (m *Memory) validate(b *body) error {
	if b == nil || b.kind != Dynamic {
		return errors.New("the scene has no such dynamic body")
	}
	contacts := len(m.contacts())
	for i := range m.Impulses {
		impulse := &m.Impulses[i]
		if !inRange(impulse.Normal, impulse.Tangent) || i < contacts && impulse.Normal < 0 {
			return fmt.Errorf("impulse %+v pulls or is not finite", *impulse)
		}
		if i > 0 && i < contacts && m.Impulses[i-1].name().compare(impulse.name()) > 0 {
			return fmt.Errorf("impulse %d is out of order", i)
		}
	}
	for _, overlap := range m.Overlaps {
		if overlap.Shape < 0 || overlap.OtherShape < 0 {
			return fmt.Errorf("overlap %+v has a negative shape", overlap)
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
	impacts         []Impact
	broken          []Key
	joints          []joint
}

func (c *saved) Bodies() int { return len(c.bodies) }

// clone copies all that a scene changes in place. Corners and groups are only ever replaced.
func (b *body) clone() body {
	c := *b
	c.form = b.form.clone()
	c.impulses = slices.Clone(b.impulses)
	c.sensed = slices.Clone(b.sensed)
	c.near, c.owned = nil, 0
	c.joints, c.inTree = nil, false
	return c
}

func (s *scene) Save() Saved {
	s.landAll()
	c := &saved{
		bodies: make([]body, 0, len(s.byKey)), nextFree: make([]int32, s.slots.Len()),
		free: s.free, issued: s.issued, gravity: s.gravity,
		events: slices.Clone(s.events), pending: slices.Clone(s.pending), impacts: slices.Clone(s.impacts), broken: slices.Clone(s.broken),
	}
	for _, j := range s.joints {
		c.joints = append(c.joints, joint{JointDef: j.JointDef, jointMemory: j.jointMemory})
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
		events: slices.Clone(c.events), pending: slices.Clone(c.pending), impacts: slices.Clone(c.impacts), broken: slices.Clone(c.broken),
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
	for i := range c.joints {
		s.attach(c.joints[i].JointDef).jointMemory = c.joints[i].jointMemory
	}
}
