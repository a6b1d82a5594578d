package frames

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// run gathers a cluster, and steps it.
func (c *cluster) run(seed pair, pad float64) error {
	c.empty()
	c.gather(seed, pad)
	err := c.scene.SetGravity(c.host.gravity(c.host.frame.gravity))
	add := func(def physics.BodyDef) {
		id, refusal := c.scene.Add(def)
		err = cmp.Or(err, refusal)
		if refusal == nil {
			c.ids = append(c.ids, id)
		}
	}
	c.memories = slices.Grow(c.memories[:0], len(c.members))[:len(c.members)]
	for i, b := range c.members {
		def, memory := b.def(physics.State{}), &c.memories[i]
		room := memory.Impulses[:0]
		*memory = *b.memory
		memory.Impulses = append(append(room, b.memory.Impulses...), b.spanned...)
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
	def := physics.BodyDef{Key: b.key, Kind: physics.Static, Shapes: b.build.Shapes, Asleep: true}
	in, from, to := b.frame, b.startState(), b.State()
	if b.carried != nil && b.carried.cluster == c.number {
		in = b.carried
		from = State{}
		to = State{}
		def.Shapes = b.carried.interiorShapes()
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
	def.Kind = physics.Kinematic
	def.Mass = 1
	def.Centre = mgl64.Vec2(centre)
	def.Spin = float64(fmath.Wrap(to.Angle-from.Angle) * rate)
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
	free.Velocity = fmath.Scale(fmath.AddScaled(free.Velocity, pull, dt), 1/(1+float64(dt*b.build.LinearDamping)))
	free.Spin = (free.Spin + float64(b.torque/mass.Inertia*dt)) / (1 + float64(dt*b.build.AngularDamping))
	from, free = convertBefore(from, b.frame, host), Convert(free, b.frame, host)
	if !math.IsInf(mass.Inertia, 1) {
		torque = (free.Spin - from.Spin) / dt * mass.Inertia
	}
	return fmath.Scale(fmath.Sub(fmath.Scale(fmath.Sub(free.Velocity, from.Velocity), 1/dt), b.weight(host, from.Pose)), mass.Mass), torque
}

// weight returns the acceleration that a frame's gravity gives the body at a place.
func (b *Body) weight(in *Frame, at Pose) mgl64.Vec2 {
	if b.build.Weightless {
		return mgl64.Vec2{}
	}
	return fmath.Scale(in.gravity.At(mgl64.Vec2(at.Point())), cmp.Or(b.build.GravityScale, 1))
}

// result returns where the cluster has a member, in its own zone.
func (c *cluster) result(member int) physics.State {
	b, state := c.members[member], c.memories[member].State
	if b.zone == c.host {
		return state
	}
	home := b.zone.toSimState(Convert(c.host.fromSimState(state), c.host.frame, b.frame))
	if b.build.FixedRotation {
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
