package frames

import (
	"fmt"

	"github.com/orrery/orrery/physics"
)

// Remember fills memory with all that a dynamic body carries from step to
// step, in its scene's coordinates. An engine that cannot rewind gives only
// its pose and velocity.
func (b *Body) Remember(memory *physics.Memory) {
	if scene, ok := b.scene().(physics.Rewinder); ok {
		scene.Remember(b.id, memory)
		return
	}
	*memory = physics.Memory{Body: b.def.Key, State: b.sim, Impulses: memory.Impulses[:0]}
}

// Recall puts dynamic bodies of this frame back as they were remembered, here
// or in another world whose frame had the same floating origin.
func (f *Frame) Recall(memories []physics.Memory) error {
	scene, rewinds := f.liveScene().(physics.Rewinder)
	for _, memory := range memories {
		if b := f.world.bodies[memory.Body]; b == nil || b.frame != f || b.def.Kind != physics.Dynamic {
			return fmt.Errorf("frame %q holds no dynamic body %d", f.name, memory.Body)
		}
	}
	if rewinds {
		if err := scene.Recall(memories); err != nil {
			return fmt.Errorf("frame %q: %w", f.name, err)
		}
	}
	for _, memory := range memories {
		b := f.world.bodies[memory.Body]
		if !rewinds {
			if err := b.SetSimState(memory.State); err != nil {
				return fmt.Errorf("frame %q: %w", f.name, err)
			}
		}
		b.refresh()
	}
	return nil
}
