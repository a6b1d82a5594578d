package frames

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// A joint's entries in a memory have a feature from firstJointFeature up. The last is this package's own.
const (
	firstJointFeature = 4
	brokenFeature     = 15
)

func jointKey(impulse physics.Impulse) physics.Key {
	if impulse.Feature < firstJointFeature {
		return 0
	}
	return physics.Key(impulse.Piece) | physics.Key(impulse.OtherPiece)<<32
}

// Remember fills memory with all that a dynamic body carries from step to step, in [Sim] coordinates:
// its touches in any frame, and its joints. An engine that cannot rewind gives only its pose and velocity.
func (b *Body) Remember(memory *physics.Memory) {
	b.remember(memory)
	memory.State = b.SimState()
}

func (b *Body) remember(memory *physics.Memory) {
	scene, ok := b.scene().(physics.Rewinder)
	if !ok {
		*memory = physics.Memory{Body: b.key, State: b.sim, Impulses: memory.Impulses[:0]}
		return
	}
	scene.Remember(b.id, memory)
	memory.Impulses = append(memory.Impulses, b.spanned...)
	for _, j := range b.broken {
		memory.Impulses = append(memory.Impulses, physics.Impulse{Other: b.key, Piece: uint32(j.def.Key), OtherPiece: uint32(j.def.Key >> 32), Feature: brokenFeature})
	}
}

func (b *Body) ownMemory() *physics.Memory {
	if b.memory == nil {
		b.memory = &physics.Memory{}
	}
	return b.memory
}

// startMemory makes the body's memory that with which this step began.
func (b *Body) startMemory() {
	steps := b.frame.world.steps
	if b.rememberedIn == steps {
		return
	}
	// It was asleep, or its engine cannot rewind.
	memory := b.ownMemory()
	if scene, ok := b.zone.scene.(physics.Rewinder); ok {
		scene.Remember(b.id, memory)
	}
	memory.Body, memory.State, memory.Asleep = b.key, b.startSim(), !b.hasMoved() && b.Asleep()
	b.rememberedIn = steps
}

// Recall puts dynamic bodies of this frame back as they were remembered, here
// or in another world whose frame had the same floating origin. Their joints
// must be there already.
func (f *Frame) Recall(memories []physics.Memory) error {
	w := f.world
	f.liveScene()
	for _, memory := range memories {
		if b := w.bodies[memory.Body]; b == nil || b.frame != f || b.kind != physics.Dynamic {
			return fmt.Errorf("frame %q holds no dynamic body %d", f.name, memory.Body)
		}
		if err := memory.Validate(); err != nil {
			return fmt.Errorf("frame %q: memory of body %d: %w", f.name, memory.Body, err)
		}
	}
	// All else comes first, since it wakes what it touches.
	memories = slices.Clone(memories)
	for i := range memories {
		memory := &memories[i]
		b := w.bodies[memory.Body]
		var to *zone
		to, memory.Position = b.locate(memory.Position)
		if to != b.zone {
			must(b.transfer(to, memory.State))
		}
		for _, j := range slices.Concat(b.joints, b.broken) {
			j.setBroken(slices.ContainsFunc(memory.Impulses, func(i physics.Impulse) bool { return i.Feature == brokenFeature && jointKey(i) == j.def.Key }))
		}
		b.force, b.torque = mgl64.Vec2{}, 0
		w.supports = slices.DeleteFunc(w.supports, func(s support) bool { return s.a == b || s.b == b })
	}
	for len(memories) > 0 {
		z, count := w.bodies[memories[0].Body].zone, 1
		for count < len(memories) && w.bodies[memories[count].Body].zone == z {
			count++
		}
		if err := z.recall(memories[:count]); err != nil {
			return fmt.Errorf("frame %q: %w", f.name, err)
		}
		memories = memories[count:]
	}
	return nil
}

// recall is Recall in the zone's own coordinates.
func (z *zone) recall(memories []physics.Memory) error {
	w := z.frame.world
	scene, rewinds := z.scene.(physics.Rewinder)
	if rewinds {
		if err := scene.Recall(memories); err != nil {
			return err
		}
	}
	for _, memory := range memories {
		b := w.bodies[memory.Body]
		b.spanned = b.spanned[:0]
		if !rewinds {
			own := b.ownMemory()
			own.Impulses = append(own.Impulses[:0], memory.Impulses...)
			if err := z.scene.SetState(b.id, memory.State); err != nil {
				return err
			}
		}
		for _, impulse := range memory.Impulses {
			if j := w.joints[jointKey(impulse)]; rewinds && j != nil && j.zone == nil && !j.broken {
				b.spanned = append(b.spanned, impulse)
			}
		}
		b.refresh()
	}
	return nil
}
