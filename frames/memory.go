package frames

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// A joint's entries in a memory have a feature from firstJointFeature up. The rest are this package's
// own, and name the body itself as Other.
const (
	firstJointFeature = 4

	// forceFeature and torqueFeature hold what has been applied for the next step.
	forceFeature, torqueFeature = 11, 12
	// feltFeature and feltSpinFeature hold the last velocity and spin that a carrier's riders have felt, if it has others now.
	feltFeature, feltSpinFeature = 13, 14
	brokenFeature                = 15
)

func jointKey(impulse physics.Impulse) physics.Key {
	if impulse.Feature < firstJointFeature {
		return 0
	}
	return physics.Key(impulse.Piece) | physics.Key(impulse.OtherPiece)<<32
}

// Remember fills memory with all that a dynamic body carries from step to step, in [Sim] coordinates:
// its touches and sensors in any frame, its joints, and the forces that wait for the next step. An engine
// that cannot rewind gives no touches or joints.
func (b *Body) Remember(memory *physics.Memory) {
	b.remember(memory)
	memory.State = b.SimState()
	memory.Overlaps = append(memory.Overlaps[:0], b.overlaps...)
	add := func(feature uint16, first, second float64) {
		memory.Impulses = append(memory.Impulses, physics.Impulse{Other: b.key, Feature: feature, Normal: first, Tangent: second})
	}
	if b.force != (mgl64.Vec2{}) || b.torque != 0 {
		add(forceFeature, b.force[0], b.force[1])
		add(torqueFeature, b.torque, 0)
	}
	if f := b.carried; f != nil && f.isFelt() && (f.lastVelocity != f.state.Velocity || f.lastSpin != f.state.Spin) {
		add(feltFeature, f.lastVelocity[0], f.lastVelocity[1])
		add(feltSpinFeature, f.lastSpin, 0)
	}
}

func (b *Body) remember(memory *physics.Memory) {
	scene, ok := b.scene().(physics.Rewinder)
	if !ok {
		*memory = physics.Memory{Body: b.key, State: b.sim, Impulses: memory.Impulses[:0], Overlaps: memory.Overlaps[:0]}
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
		b.own().memory = &physics.Memory{}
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
	memory.Body = b.key
	memory.State = b.startSim()
	memory.Asleep = !b.hasMoved() && b.Asleep()
	b.rememberedIn = steps
}

// Recall puts dynamic bodies of this frame back as they were remembered, here
// or in another world whose frame had the same floating origin. Their joints
// must be there already.
func (f *Frame) Recall(memories []physics.Memory) error {
	f.liveScene()
	for _, memory := range memories {
		if b := f.world.bodies.Get(memory.Body); b == nil || b.frame != f {
			return fmt.Errorf("frame %q holds no dynamic body %d", f.name, memory.Body)
		}
	}
	return f.world.Recall(memories)
}

// Recall is [Frame.Recall] for bodies of any frames at once, each in the frame that it is in. A world that has
// been built again, in any order, goes on with the same bits once all its dynamic bodies are recalled and it has
// been given the time with [World.Seek].
func (w *World) Recall(memories []physics.Memory) error {
	for _, memory := range memories {
		b := w.bodies.Get(memory.Body)
		if b == nil || b.kind != physics.Dynamic {
			return fmt.Errorf("the world holds no dynamic body %d", memory.Body)
		}
		if err := memory.Validate(); err != nil {
			return fmt.Errorf("frame %q: memory of body %d: %w", b.frame.name, memory.Body, err)
		}
		if slices.ContainsFunc(memory.Overlaps, func(o physics.Overlap) bool { return o.Shape < 0 || o.OtherShape < 0 }) {
			return fmt.Errorf("frame %q: memory of body %d: an overlap has a negative shape", b.frame.name, memory.Body)
		}
	}
	// All else comes first, since it wakes what it touches.
	memories = slices.Clone(memories)
	for i := range memories {
		memory := &memories[i]
		b := w.bodies.Get(memory.Body)
		var to *zone
		to, memory.Position = b.locate(memory.Position)
		if to != b.zone {
			must(b.transfer(to, memory.State))
		}
		for _, j := range slices.Concat(b.joints, b.broken) {
			j.setBroken(slices.ContainsFunc(memory.Impulses, func(i physics.Impulse) bool { return i.Feature == brokenFeature && jointKey(i) == j.def.Key }))
		}
		b.dropForces()
		w.supports = slices.DeleteFunc(w.supports, func(s support) bool { return s.a == b || s.b == b })
	}
	for rest := memories; len(rest) > 0; {
		z, count := w.bodies.Get(rest[0].Body).zone, 1
		for count < len(rest) && w.bodies.Get(rest[count].Body).zone == z {
			count++
		}
		if err := z.recall(rest[:count]); err != nil {
			return fmt.Errorf("frame %q: %w", z.frame.name, err)
		}
		rest = rest[count:]
	}
	for i := range memories {
		if err := w.bodies.Get(memories[i].Body).recallOwn(&memories[i]); err != nil {
			return err
		}
	}
	return nil
}

// recallOwn puts back the parts of a memory that no scene knows of.
func (b *Body) recallOwn(memory *physics.Memory) error {
	var force mgl64.Vec2
	var torque float64
	felt, feltSpin := memory.Velocity, memory.Spin
	for _, entry := range memory.Impulses {
		switch entry.Feature {
		case forceFeature:
			force = mgl64.Vec2{entry.Normal, entry.Tangent}
		case torqueFeature:
			torque = entry.Normal
		case feltFeature:
			felt = mgl64.Vec2{entry.Normal, entry.Tangent}
		case feltSpinFeature:
			feltSpin = entry.Normal
		}
	}
	if b.carried != nil {
		b.carried.lastVelocity, b.carried.lastSpin = felt, feltSpin
	}
	b.recallOverlaps(memory.Overlaps)
	if w := b.frame.world; memory.Asleep && len(memory.Impulses) > 0 {
		w.recalled = append(w.recalled, b)
	}
	return b.ApplyForce(force, torque)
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
		b := w.bodies.Get(memory.Body)
		b.own().spanned = b.spanned[:0]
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
