package frames

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// quietSteps is how long a cluster is quiet before it sleeps.
const quietSteps = 30

// keep gives the members their results.
func (c *cluster) keep() {
	w := c.host.frame.world
	c.report()
	sleeps := c.countQuiet()
	for i, b := range c.members {
		memory := c.memories[i]
		if memory.Asleep && b.memory.Asleep {
			memory.State = b.startSim()
		} else {
			memory.State = c.result(i)
		}
		memory.Asleep = memory.Asleep || sleeps
		if memory.Asleep {
			memory.Velocity, memory.Spin = mgl64.Vec2{}, 0
		}
		if !b.zone.stepped {
			b.zone.stepped, w.stepped = true, append(w.stepped, b.zone)
			b.zone.scene.Step(0) // or its last events would be reported again
		}
		b.moved()
		if b.zone.recall([]physics.Memory{memory}) == nil {
			b.moved()
		}
		b.watch()
		b.solvedIn = w.steps
	}
	for i, b := range c.members {
		if b.Asleep() {
			b.restOn(c.memories[i].Impulses)
		}
	}
	for _, j := range c.joints {
		j.solved, _ = c.scene.Joint(j.def.Key)
		j.solved.Force, j.solvedIn = ConvertDirection(j.solved.Force, c.host.frame, j.b.frame), w.steps
	}
}

// countQuiet keeps the count of quiet steps that the pull on a guest starts afresh, and reports whether all may sleep.
func (c *cluster) countQuiet() (sleeps bool) {
	sleeps = true
	for i, b := range c.members {
		memory := &c.memories[i]
		switch {
		case b.frame == c.host.frame:
		case !standsStill(b.frame, c.host.frame):
			memory.Asleep, memory.QuietSteps = false, 0
		case memory.QuietSteps > 0 && b.force == mgl64.Vec2{}:
			memory.QuietSteps = min(b.memory.QuietSteps+1, quietSteps)
		}
		sleeps = sleeps && (memory.Asleep || memory.QuietSteps >= quietSteps)
	}
	return sleeps
}

// report puts the cluster's events in place of any that an earlier one had for its members.
func (c *cluster) report() {
	w := c.host.frame.world
	if slices.ContainsFunc(c.members, func(b *Body) bool { return b.solvedIn == w.steps }) {
		c.contacts = slices.DeleteFunc(c.contacts, func(t physics.Contact) bool { return c.isMember(w.bodies.Get(t.A)) || c.isMember(w.bodies.Get(t.B)) })
		c.impacts = slices.DeleteFunc(c.impacts, func(i Impact) bool { return c.isMember(i.A) || c.isMember(i.B) })
	}
	c.contacts = slices.DeleteFunc(c.scene.AppendContacts(c.contacts), func(t physics.Contact) bool { return t.Sensor })
	for _, impact := range c.scene.AppendImpacts(nil) {
		c.impacts = append(c.impacts, c.host.impact(impact))
	}
}
