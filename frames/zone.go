package frames

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

const (
	// zoneReach, in metres, is how far a zone goes from its origin along each
	// axis. A float64 steps by 0.2 nm there.
	zoneReach = 1 << 20
	// lastZone, in metres, is where zones end. Not even a Pose keeps small steps beyond it.
	lastZone = 1e30
)

// zone is one of a frame's scenes. The home zone lies about the floating origin.
// Whatever is far from that has the zone of its square in a fixed grid.
type zone struct {
	frame   *Frame
	origin  Local
	scene   physics.Scene
	bodies  []*Body
	sensors []*Body // those that have one
	entry   entry   // in the frame's index of far zones

	stirred bool       // something in the scene may move at the next step
	stepped bool       // the last step ran the scene
	moving  []*Body    // in the last step
	travel  float64    // m: the farthest that a point of those went
	low     mgl64.Vec2 // with high, a box around all that they passed
	high    mgl64.Vec2

	runaways []Runaway // until the world notes them

	// Reused memory.
	keys    []physics.Key
	flights []physics.Flight
}

func (z *zone) toSim(pose Pose) mgl64.Vec2 { return pose.From(Pose{Position: z.origin}) }

func (z *zone) fromSim(point mgl64.Vec2) Pose { return Pose{Position: z.origin}.Moved(point) }

func (z *zone) toSimState(state State) physics.State {
	return physics.State{Position: z.toSim(state.Pose), Angle: state.Angle, Velocity: state.Velocity, Spin: state.Spin}
}

func (z *zone) fromSimState(state physics.State) State {
	x, fineX := moved(z.origin[0], 0, state.Position[0])
	y, fineY := moved(z.origin[1], 0, state.Position[1])
	return State{Pose{Local{x, y}, mgl64.Vec2{fineX, fineY}, state.Angle}, state.Velocity, state.Spin}
}

// gravity returns a field in the scene's coordinates.
func (z *zone) gravity(field physics.Gravity) physics.Gravity {
	field.Centre = fmath.Sub(field.Centre, z.origin)
	return field
}

// atHome reports whether a body belongs in the home zone, given its place in that.
// What is not a number does, for the scene to refuse.
func atHome(point mgl64.Vec2, reach float64) bool {
	distance := max(math.Abs(point[0]), math.Abs(point[1]))
	return !(distance > zoneReach+reach && distance < lastZone)
}

// zoneAt returns the zone for a body. It follows from the place alone, so bodies that meet share one.
func (f *Frame) zoneAt(pose Pose, reach float64) *zone {
	f.liveScene()
	if atHome(f.home.toSim(pose), reach) {
		return &f.home
	}
	return f.farZone(pose)
}

func (f *Frame) farZone(pose Pose) *zone {
	origin := snap(pose.Position, 2*zoneReach)
	if z := f.far[origin]; z != nil {
		return z
	}
	z := &zone{frame: f, origin: origin, scene: f.world.takeScene()}
	must(z.scene.SetGravity(z.gravity(f.gravity)))
	if f.far == nil {
		f.far = map[Local]*zone{}
	}
	f.far[origin], f.zones = z, append(f.zones, z)
	return z
}

// file makes the index of far zones cover a body of this one.
func (z *zone) file(b *Body) {
	if radius := 1.5*zoneReach + b.reach; z != &z.frame.home && radius > z.entry.radius {
		z.frame.farIndex.put(z, &z.entry, z.origin, radius)
	}
}

func (f *Frame) dropEmptyZones() {
	f.zones = slices.DeleteFunc(f.zones, func(z *zone) bool {
		if z == &f.home || len(z.bodies) > 0 {
			return false
		}
		delete(f.far, z.origin)
		f.farIndex.remove(&z.entry)
		f.world.returnScene(z.scene)
		return true
	})
}

// rezone moves a body to the zone that it now belongs in.
func (b *Body) rezone() {
	if b.zone != &b.frame.home || !atHome(b.sim.Position, b.reach) {
		b.shiftTo(b.frame.zoneAt(b.State().Pose, b.reach))
	}
}

// shiftTo moves a body to another zone of its frame, with all that it remembers.
func (b *Body) shiftTo(to *zone) {
	from, movedIn, vetoed := b.zone, b.movedIn, b.vetoed
	if to == from {
		return
	}
	var memory physics.Memory
	b.remember(&memory)
	memory.State = to.toSimState(b.State())
	must(b.transfer(to, memory.State))
	if b.kind == physics.Dynamic {
		must(to.recall([]physics.Memory{memory}))
	}
	b.own().start = to.toSimState(from.fromSimState(b.start))
	b.movedIn = movedIn
	b.vetoed = vetoed
}

// locate returns the zone for the body at a point of Sim, and the point in that zone.
// A coordinate that is as SimState gave it loses nothing.
func (b *Body) locate(point mgl64.Vec2) (*zone, mgl64.Vec2) {
	f := b.frame
	if f.origin == f.home.origin && atHome(point, b.reach) {
		return &f.home, point
	}
	pose := f.fromSim(Sim(point))
	now := b.State()
	shown := b.SimState().Position
	for i := range point {
		if point[i] == shown[i] {
			pose.Position[i], pose.Fine[i] = now.Position[i], now.Fine[i]
		}
	}
	to := f.zoneAt(pose, b.reach)
	switch {
	case to.origin == f.origin:
		return to, point
	case to == b.zone && point == shown:
		return to, b.sim.Position
	}
	return to, to.toSim(pose)
}

// Focus makes the frame's origin one that is near the body, until undo is called, so that [Sim] and
// [Placed] are exact about it. It moves nothing, and matters only over 1,000 km from the floating origin.
func (b *Body) Focus() (undo func()) {
	b.scene()
	f, was := b.frame, b.frame.origin
	if was == b.zone.origin {
		return func() {}
	}
	f.origin = b.zone.origin
	return func() { f.origin = was }
}
