package frames

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

const (
	// gatherings bounds how often a cluster is widened for bodies that were thrown off their paths.
	gatherings = 3
	// quietSteps is how long a cluster is quiet before it sleeps.
	quietSteps = 30
)

// cluster solves bodies of several zones as one. It copies them, as they were when the step began, into a
// scene of its own, and puts the result in place of that of their own scenes. It keeps nothing between
// steps, so a body's memory is still all that there is to rewind.
type cluster struct {
	scene solver
	host  *zone // whose coordinates the scene has
	// Members are pushed. The others move as their own scenes had it: all that is not dynamic, and
	// the carriers of members.
	members, others []*Body
	joints          []*Joint
	number          uint64 // marks the bodies that it has, and the frames that hold them
	ids             []physics.BodyID
	memories        []physics.Memory // of the members
	found           []*Body
	pairs           []pair

	// These cover all the clusters of one step.
	met      map[pair]bool
	contacts []physics.Contact
	impacts  []Impact
}

// solver is what the built-in engine's scenes can do.
type solver interface {
	physics.Rewinder
	physics.Pusher
	physics.Jointer
	physics.ImpactReporter
}

func (c *cluster) reset() {
	if c.scene == nil {
		c.scene, c.met = physics.Builtin{}.NewScene().(solver), map[pair]bool{}
	}
	clear(c.met)
	c.contacts, c.impacts = c.contacts[:0], emptied(c.impacts)
}

func (c *cluster) solve(seed pair) {
	pad := 0.0
	for round := 1; ; round++ {
		c.gather(seed, pad)
		if c.run() != nil {
			c.empty() // speeds between its frames are beyond what a scene takes
			break
		}
		strayed := c.strayed()
		final := strayed <= pad+margin || round == gatherings
		if final && c.touchesAcross() {
			c.keep()
		}
		if c.empty(); final {
			break
		}
		pad = 1.5 * strayed
	}
	for _, p := range c.pairs {
		c.met[p] = true
	}
}

func (c *cluster) empty() {
	for _, id := range c.ids {
		c.scene.Remove(id)
	}
	c.scene.Step(0) // drops the ends of their contacts
	c.ids = c.ids[:0]
}

// gather takes in a pair, and all that they touch through other members.
func (c *cluster) gather(seed pair, pad float64) {
	c.number++
	c.members, c.others, c.joints, c.pairs = emptied(c.members), emptied(c.others), emptied(c.joints), emptied(c.pairs)
	c.hold(seed.a.frame)
	c.hold(seed.b.frame)
	c.take(seed.a)
	c.take(seed.b)
	for i := 0; i < len(c.members); i++ {
		b := c.members[i]
		b.startMemory()
		c.found = b.appendNeighbours(emptied(c.found), pad, nil)
		for _, impulse := range b.memory.Impulses {
			// What it has just left is there too, so that the end of the touch is reported.
			if other := b.frame.world.bodies[impulse.Other]; other != nil {
				c.found = append(c.found, other)
			}
		}
		for _, j := range b.joints {
			c.found = append(c.found, j.other(b))
		}
		slices.SortFunc(c.found, byKey)
		for _, other := range c.found {
			if c.take(other) && other.zone != b.zone && (other.def.Kind != physics.Dynamic || other.pushed || other.carries(b.frame)) {
				c.pairs = append(c.pairs, pairOf(b, other))
			}
		}
	}
	// The deepest frame is the one most likely to be a still place only by agreement.
	c.host = slices.MinFunc(c.members, func(a, b *Body) int { return cmp.Or(b.frame.depth-a.frame.depth, byKey(a, b)) }).zone
	for _, b := range c.members {
		for _, j := range b.joints {
			if other := j.other(b); other.cluster == c.number && (!other.pushed || b == j.a) {
				c.joints = append(c.joints, j)
			}
		}
	}
}

func (c *cluster) hold(f *Frame) {
	for ; f != nil; f = f.parent {
		f.cluster = c.number
	}
}

// take adds a body, unless it rides in a member: that has a later cluster, with its carrier's motion known.
func (c *cluster) take(b *Body) bool {
	if b.cluster == c.number {
		return true
	}
	for f := b.frame; f != nil; f = f.parent {
		if f.carrier != nil && f.carrier.cluster == c.number && f.carrier.pushed {
			return false
		}
	}
	c.hold(b.frame)
	b.cluster, b.pushed = c.number, b.def.Kind == physics.Dynamic && (b.carried == nil || b.carried.cluster != c.number)
	if b.pushed {
		c.members = append(c.members, b)
	} else {
		c.others = append(c.others, b)
	}
	return true
}

func (c *cluster) run() error {
	err := c.scene.SetGravity(c.host.gravity(c.host.frame.gravity))
	add := func(def physics.BodyDef) {
		id, refusal := c.scene.Add(def)
		if err = cmp.Or(err, refusal); refusal == nil {
			c.ids = append(c.ids, id)
		}
	}
	c.memories = slices.Grow(c.memories[:0], len(c.members))[:len(c.members)]
	for i, b := range c.members {
		def, memory := b.def, &c.memories[i]
		impulses := append(memory.Impulses[:0], b.memory.Impulses...)
		*memory = b.memory
		memory.Impulses = append(impulses, b.spanned...)
		if b.zone != c.host {
			memory.State = c.host.toSimState(convertBefore(b.startState(), b.frame, c.host.frame))
			memory.Asleep = memory.Asleep && standsStill(b.frame, c.host.frame)
		}
		if b.frame != c.host.frame {
			def.LinearDamping, def.AngularDamping = 0, 0 // they are against its own frame
		}
		def.State = memory.State
		add(def)
	}
	for _, b := range c.others {
		add(c.standIn(b))
	}
	for _, j := range c.joints {
		err = cmp.Or(err, c.scene.AddJoint(j.def))
	}
	if err != nil {
		return err
	}
	err = c.scene.Recall(c.memories)
	for i, b := range c.members {
		if !b.memory.Asleep {
			force, torque := c.pull(b)
			err = cmp.Or(err, c.scene.ApplyForce(c.ids[i], force, torque))
		}
	}
	c.scene.Step(c.host.frame.world.dt)
	for i := range c.members {
		c.scene.Remember(c.ids[i], &c.memories[i])
	}
	return err
}

// standIn describes a body that nothing pushes, moving through the step as it has done.
func (c *cluster) standIn(b *Body) physics.BodyDef {
	def := physics.BodyDef{Key: b.def.Key, Kind: physics.Static, Shapes: b.def.Shapes, Asleep: true}
	in, from, to := b.frame, b.startState(), b.State()
	if b.carried != nil && b.carried.cluster == c.number {
		in, from, to, def.Shapes = b.carried, State{}, State{}, b.carried.interiorShapes()
	}
	from, to = convertBefore(from, in, c.host.frame), Convert(to, in, c.host.frame)
	def.Position, def.Angle = c.host.toSim(from.Pose), from.Angle
	if b.zone == c.host && in == b.frame {
		def.Position = b.startSim().Position
	}
	if from.Pose == to.Pose {
		return def
	}
	// A scene moves a centre in a straight line, so that of something huge is put near the members.
	first := c.members[0]
	centre := snap(from.Relative(convertBefore(first.startState(), first.frame, c.host.frame).Pose).Point(), 16)
	rate, pivot := 1/b.frame.world.dt, Pose{Position: centre}
	def.Kind, def.Mass, def.Centre, def.Spin = physics.Kinematic, 1, mgl64.Vec2(centre), float64(fmath.Wrap(to.Angle-from.Angle)*rate)
	def.Velocity = fmath.AddScaled(fmath.Scale(to.Compose(pivot).From(from.Compose(pivot)), rate), fmath.Perp(fmath.Rotate(centre, from.Angle)), -def.Spin)
	return def
}

// pull returns what a member needs, besides the host's gravity, to move as it would in its own frame.
func (c *cluster) pull(b *Body) (force mgl64.Vec2, torque float64) {
	host := c.host.frame
	if b.frame == host {
		return b.force, b.torque
	}
	dt, mass := host.world.dt, b.MassData()
	from := b.startState().atCentre(mass.Centre)
	free := from.After(dt)
	pull := fmath.AddScaled(b.weight(b.frame, from.Pose), b.force, 1/mass.Mass)
	free.Velocity = fmath.Scale(fmath.AddScaled(free.Velocity, pull, dt), 1/(1+float64(dt*b.def.LinearDamping)))
	free.Spin = (free.Spin + float64(b.torque/mass.Inertia*dt)) / (1 + float64(dt*b.def.AngularDamping))
	from, free = convertBefore(from, b.frame, host), Convert(free, b.frame, host)
	if !math.IsInf(mass.Inertia, 1) {
		torque = (free.Spin - from.Spin) / dt * mass.Inertia
	}
	return fmath.Scale(fmath.Sub(fmath.Scale(fmath.Sub(free.Velocity, from.Velocity), 1/dt), b.weight(host, from.Pose)), mass.Mass), torque
}

// weight returns the acceleration that a frame's gravity gives the body at a place.
func (b *Body) weight(in *Frame, at Pose) mgl64.Vec2 {
	if b.def.Weightless {
		return mgl64.Vec2{}
	}
	return fmath.Scale(in.gravity.At(mgl64.Vec2(at.Point())), cmp.Or(b.def.GravityScale, 1))
}

// result returns where the cluster has a member, in its own zone.
func (c *cluster) result(member int) physics.State {
	b, state := c.members[member], c.memories[member].State
	if b.zone == c.host {
		return state
	}
	home := b.zone.toSimState(Convert(c.host.fromSimState(state), c.host.frame, b.frame))
	if b.def.FixedRotation {
		home.Angle, home.Spin = b.sim.Angle, b.sim.Spin
	}
	return home
}

// strayed returns the farthest that a member has come from the path along which its neighbours were found.
func (c *cluster) strayed() (most float64) {
	for i, b := range c.members {
		end, path := c.result(i), segment{Local(b.startSim().Position), Local(b.sim.Position)}
		off := fmath.Len(fmath.Sub(end.Position, path.nearest(Local(end.Position))))
		most = max(most, off+float64(math.Abs(fmath.Wrap(end.Angle-b.sim.Angle))*b.reach))
	}
	return most
}

// touchesAcross reports whether the cluster knows of something that the members' own scenes, and earlier
// clusters, did not. If not it is dropped, so that what is merely near changes no bit.
func (c *cluster) touchesAcross() bool {
	for i, b := range c.members {
		isNew := func(impulse physics.Impulse) bool {
			other := b.frame.world.bodies[impulse.Other]
			return other != nil && b.sharedZone(other) == nil && !c.met[pairOf(b, other)]
		}
		if slices.ContainsFunc(c.memories[i].Impulses, isNew) || slices.ContainsFunc(b.memory.Impulses, isNew) {
			return true
		}
	}
	return slices.ContainsFunc(c.joints, func(j *Joint) bool { return j.zone == nil })
}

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
		if memory.Asleep = memory.Asleep || sleeps; memory.Asleep {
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
		for _, impulse := range c.memories[i].Impulses {
			if other := w.bodies[impulse.Other]; b.Asleep() && b.sharedZone(other) == nil {
				w.supports = append(w.supports, pairOf(b, other).support())
			}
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
		isMember := func(b *Body) bool { return b.cluster == c.number && b.pushed }
		c.contacts = slices.DeleteFunc(c.contacts, func(t physics.Contact) bool { return isMember(w.bodies[t.A]) || isMember(w.bodies[t.B]) })
		c.impacts = slices.DeleteFunc(c.impacts, func(i Impact) bool { return isMember(i.A) || isMember(i.B) })
	}
	// A sensor's overlaps are not in a memory, so only its own scene can tell when they change.
	c.contacts = slices.DeleteFunc(c.scene.AppendContacts(c.contacts), func(t physics.Contact) bool { return t.Sensor })
	for _, impact := range c.scene.AppendImpacts(nil) {
		c.impacts = append(c.impacts, c.host.impact(impact))
	}
}
