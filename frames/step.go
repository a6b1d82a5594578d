package frames

import (
	"github.com/orrery/orrery/fmath"
)

// Step advances every scene by dt seconds, outermost first, and moves scripted
// frames to the time now, at which the step ends. The time is passed in, and
// not summed, so that two worlds agree on it to the bit.
func (w *World) Step(now, dt float64) {
	w.now = now
	w.steps++
	w.root.step(dt)
}

// Seek moves scripted frames to another time, and steps nothing. Call it after
// putting bodies back to how they were then, and before stepping on from there.
func (w *World) Seek(now float64) {
	w.now = now
	w.root.seek()
}

func (f *Frame) seek() {
	if f.script != nil {
		f.state = f.script(f.world.now)
	}
	f.lastVelocity, f.lastSpin = f.state.Velocity, f.state.Spin
	for _, child := range f.children {
		child.seek()
	}
}

func (f *Frame) step(dt float64) {
	w, rate := f.world, 1/dt
	for _, child := range f.children {
		child.before = child.state.Pose
	}
	clear(f.moving)
	f.moving = f.moving[:0]
	f.applyFictitious(dt)
	// A scene in which nothing moved, and nothing was touched since, has nothing to do.
	if f.stepped, f.stirred = f.stirred, false; f.stepped {
		f.scene.Step(dt)
		w.keys = f.scene.AppendMoving(w.keys[:0])
		for _, key := range w.keys {
			if b := w.bodies[key]; b.frame == f {
				b.before, b.movedIn = b.sim.Position, w.steps
				b.refresh()
				f.moving = append(f.moving, b)
			}
		}
	}
	for _, child := range f.children {
		if child.script != nil {
			child.state = child.script(w.now)
		}
		child.acceleration = fmath.Scale(fmath.Sub(child.state.Velocity, child.lastVelocity), rate)
		child.spinRate = (child.state.Spin - child.lastSpin) * rate
		child.lastVelocity, child.lastSpin = child.state.Velocity, child.state.Spin
		if child.stirred || child.stepped || len(child.children)+len(child.felt) > 0 {
			child.step(dt)
		}
	}
}
