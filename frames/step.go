package frames

import (
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// busyEnough is how many bodies must be moving before a second core pays for waking it.
const busyEnough = 128

// Step advances every scene by dt seconds, outermost first, and moves scripted
// frames to the time now, at which the step ends. Bodies that touch across an
// edge are then solved again, together. The time is passed in, and
// not summed, so that two worlds agree on it to the bit.
func (w *World) Step(now, dt float64) {
	w.findSupports()
	w.now, w.dt = now, dt
	w.steps++
	w.root.file()
	w.restless, w.stepped = emptied(w.restless), emptied(w.stepped)
	w.queue = append(emptied(w.queue), w.root)
	for done := 0; done < len(w.queue); {
		level, first := w.queue[done:], len(w.stepped)
		done = len(w.queue)
		for _, f := range level {
			f.begin()
		}
		w.stepZones(w.stepped[first:])
		for _, f := range level {
			f.finish()
		}
	}
	w.solveAcross()
	w.breakJoints()
	w.sense()
	for _, z := range w.stepped {
		w.noteRunaways(z)
		for _, b := range z.moving {
			b.dropForces()
			b.rezone()
		}
	}
}

// Seek moves scripted frames to another time, and steps nothing. Call it after
// putting bodies back to how they were then, and before stepping on from there.
func (w *World) Seek(now float64) {
	w.now = now
	w.root.seek()
}

func (f *Frame) seek() {
	if f.script != nil {
		f.followScript()
	}
	// A dynamic carrier's are in its memory.
	if f.carrier == nil || f.carrier.kind != physics.Dynamic {
		f.lastVelocity, f.lastSpin = f.state.Velocity, f.state.Spin
	}
	for _, child := range f.children {
		child.seek()
	}
}

func (f *Frame) move(state State) {
	if state.Pose != f.state.Pose {
		f.unfile()
	}
	f.state = state
}

// begin lists the frame's zones that have something to do.
func (f *Frame) begin() {
	for _, child := range f.children {
		child.before = child.state
	}
	if len(f.zones) > 1 {
		f.dropEmptyZones()
	}
	f.applyFictitious()
	for _, z := range f.zones {
		z.moving, z.travel = emptied(z.moving), 0
		z.low, z.high = mgl64.Vec2{lastZone, lastZone}, mgl64.Vec2{-lastZone, -lastZone}
		// A scene in which nothing moved, and nothing was touched since, has nothing to do.
		z.stepped, z.stirred = z.stirred, false
		if z.stepped {
			f.world.stepped = append(f.world.stepped, z)
		}
	}
}

// stepZones steps zones that share nothing, so the result is the same on any number of cores.
func (w *World) stepZones(zones []*zone) {
	var all, most int
	for _, z := range zones {
		all, most = all+len(z.keys), max(most, len(z.keys))
	}
	workers := min(w.options.Workers, 1+(all-most)/busyEnough)
	if workers <= 1 {
		for _, z := range zones {
			z.step()
		}
		return
	}
	var (
		next  atomic.Int64
		group sync.WaitGroup
	)
	share := 1 + len(zones)/(8*workers)
	work := func() {
		for {
			first := int(next.Add(1)-1) * share
			if first >= len(zones) {
				return
			}
			for _, z := range zones[first:min(first+share, len(zones))] {
				z.step()
			}
		}
	}
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
}

// step changes only the zone and its bodies.
func (z *zone) step() {
	w := z.frame.world
	if scene, rewinds := z.scene.(physics.Rewinder); rewinds && !w.isOneScene() {
		for _, key := range z.findSolved() {
			if b := w.bodies.Get(key); b.zone == z && b.kind == physics.Dynamic {
				scene.Remember(b.id, b.ownMemory())
				b.rememberedIn = w.steps
			}
		}
	}
	z.scene.Step(w.dt)
	if scene, tracks := z.scene.(physics.FlightTracker); tracks {
		z.flights = scene.AppendFlights(z.flights[:0])
	}
	// The two lists are merged, so that the order of the moving bodies does not show which fly.
	flights := z.flights
	for _, key := range z.findSolved() {
		for ; len(flights) > 0 && flights[0].Key < key; flights = flights[1:] {
			w.bodies.Get(flights[0].Key).flew(&flights[0])
		}
		if b := w.bodies.Get(key); b.zone == z {
			b.land()
			b.moved()
		}
	}
	for i := range flights {
		w.bodies.Get(flights[i].Key).flew(&flights[i])
	}
}

// findSolved returns the keys of the bodies that the scene has moving, other than in free flight.
func (z *zone) findSolved() []physics.Key {
	if scene, tracks := z.scene.(physics.FlightTracker); tracks {
		z.keys = scene.AppendSolved(z.keys[:0])
	} else {
		z.keys = z.scene.AppendMoving(z.keys[:0])
	}
	return z.keys
}

func (w *World) isOneScene() bool { return len(w.root.children) == 0 && len(w.root.zones) == 1 }

// moved reads back where this step has taken the body.
func (b *Body) moved() {
	b.beginMove()
	if solved := b.zone.scene.State(b.id); isPossible(&solved) {
		b.sim = solved
	} else {
		b.putBack(solved)
	}
	b.endMove()
}

// flew is moved for a body in free flight. From its second step on, that leaves the scene's body alone.
func (b *Body) flew(to *physics.Flight) {
	if !b.flies {
		b.moved()
		b.flies = true
		return
	}
	b.beginMove()
	b.sim.Position, b.sim.Angle = to.Position, to.Angle
	b.endMove()
}

// land notes that the scene has solved the body. If this step has ended its flight, it began with no touch to remember.
func (b *Body) land() {
	if steps := b.frame.world.steps; b.flies && b.rememberedIn != steps {
		memory := b.ownMemory()
		*memory = physics.Memory{Body: b.key, State: b.sim, Impulses: memory.Impulses[:0]}
		b.rememberedIn = steps
	}
	b.flies = false
}

// Flies reports whether the body is known to be in free flight: the last step has kept its velocity and spin, and nothing has moved it since.
// It follows from how the scene saves work, so it may differ between two worlds that are otherwise the same.
func (b *Body) Flies() bool { return b.flies }

func (b *Body) beginMove() {
	z := b.zone
	z.stirred = true
	if steps := z.frame.world.steps; b.movedIn != steps {
		b.own().start, b.movedIn = b.sim, steps
		z.moving = append(z.moving, b)
	}
}

// endMove widens the zone's box of all that has moved. Comparing is several times quicker than min and max.
func (b *Body) endMove() {
	z, travel := b.zone, b.travel()
	if travel > z.travel {
		z.travel = travel
	}
	for i := range b.sim.Position {
		if low := b.sim.Position[i] - b.reach - travel; low < z.low[i] {
			z.low[i] = low
		}
		if high := b.sim.Position[i] + b.reach + travel; high > z.high[i] {
			z.high[i] = high
		}
	}
}

// finish moves the frames inside this one, and lists those that are to be stepped.
func (f *Frame) finish() {
	w, rate := f.world, 1/f.world.dt
	f.straighten()
	for _, z := range f.zones {
		for _, b := range z.moving {
			b.spread()
		}
		if len(z.moving) > 0 {
			f.stir()
		}
	}
	for _, child := range f.children {
		if child.script != nil {
			child.followScript()
		}
		if child.state.Pose != child.before.Pose {
			child.stir()
		}
		child.acceleration = fmath.Scale(fmath.Sub(child.state.Velocity, child.lastVelocity), rate)
		child.spinRate = (child.state.Spin - child.lastSpin) * rate
		child.lastVelocity, child.lastSpin = child.state.Velocity, child.state.Spin
		if child.home.stirred || child.home.stepped || len(child.children)+len(child.felt)+len(child.far) > 0 {
			w.queue = append(w.queue, child)
		}
	}
}

// stir notes that the frame, or a body in it, has moved in this step.
func (f *Frame) stir() {
	if w := f.world; f.stirredIn != w.steps {
		f.stirredIn, w.restless = w.steps, append(w.restless, f)
	}
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
