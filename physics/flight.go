package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
)

// A body that nothing pulls on, and that nothing is near, moves by the same amount in every step. So it leaves the active
// list, and a step only adds that amount to a small record. The sums are the solver's own, so no bit shows that it has flown.
// Its fat box holds its way for some steps, and it lands as soon as another's overlaps that, or anything changes it.
const (
	// takeOffEvery is the steps between a body's tries, each of which searches the tree.
	takeOffEvery = 16
	// A fat box holds flightRoom metres of a flight, but from shortestFlight to longestFlight steps of it.
	flightRoom                    = 2
	shortestFlight, longestFlight = 32, 4096
	// fastestFlight, in metres a step, keeps a flight far from any overflow.
	fastestFlight = 1e4
)

// Flight is where the last step has taken a body in free flight. Its velocity and spin are as they were.
type Flight struct {
	Key      Key
	Position mgl64.Vec2
	Angle    float64
}

// FlightTracker is a Scene that tells the bodies in free flight from the rest, so that its caller need spend little on those.
// Its two lists are in order of keys, and together they are that of [Scene.AppendMoving].
type FlightTracker interface {
	AppendSolved(dst []Key) []Key
	AppendFlights(dst []Flight) []Flight
}

// flight is a body's state while it flies. The body's own is brought up to date only when it is looked at.
type flight struct {
	key          Key
	body         *body // nil once it has landed
	origin, move geom.Vec
	angle, turn  float64
	stepsLeft    int // within its fat box
}

// flights is a scene's, in order of keys.
type flights struct {
	list    []flight
	count   int     // those that have not landed
	dt      float64 // of each of their steps
	steps   uint64
	hopeful []*body // those that try to take off in this step
	joining []flight
}

func (s *scene) AppendSolved(dst []Key) []Key {
	s.sortActive()
	for _, b := range s.active {
		dst = append(dst, b.key)
	}
	return dst
}

func (s *scene) AppendFlights(dst []Flight) []Flight {
	for i := range s.flights.list {
		if f := &s.flights.list[i]; f.body != nil {
			dst = append(dst, Flight{f.key, f.origin.Array(), f.angle})
		}
	}
	return dst
}

func (s *scene) flightOf(b *body) *flight {
	at, _ := slices.BinarySearchFunc(s.flights.list, b.key, func(f flight, key Key) int { return cmp.Compare(f.key, key) })
	return &s.flights.list[at]
}

// stateOf changes nothing, so several goroutines may read at once.
func (s *scene) stateOf(b *body) State {
	state := b.state()
	if b.flies {
		f := s.flightOf(b)
		state.Position, state.Angle = f.origin.Array(), f.angle
	}
	return state
}

// catchUp puts a body where its flight has taken it, if it flies.
func (s *scene) catchUp(b *body) {
	if !b.flies {
		return
	}
	if f := s.flightOf(b); f.origin != b.origin || f.angle != b.angle {
		b.setState(s.stateOf(b))
		b.trace()
	}
}

// land ends a body's flight, if it has one.
func (s *scene) land(b *body) {
	if !b.flies {
		return
	}
	s.catchUp(b)
	s.flightOf(b).body = nil
	s.flights.count--
	b.flies = false
	s.activate(b)
}

func (s *scene) landAll() {
	for i := range s.flights.list {
		if b := s.flights.list[i].body; b != nil {
			s.land(b)
		}
	}
}

// freeMotion returns how far the solver takes a body in a step in which nothing acts on it.
func (b *body) freeMotion(dt float64) (move geom.Vec, turn float64) {
	motions := [1]motion{b.motion()}
	for range leastSubsteps {
		drift(motions[:], dt/leastSubsteps)
	}
	return motions[0].move, motions[0].turn
}

// mayTakeOff reports whether a body that has just been solved will move alike in every step, until something comes near.
func (s *scene) mayTakeOff(b *body, solved *member) bool {
	if (s.flights.steps+uint64(b.key))%takeOffEvery != 0 || b.kind != Dynamic || solved.velocity != b.velocity || solved.spin != b.spin {
		return false
	}
	weightless := b.gravityScale == 0 || s.gravity.Uniform == mgl64.Vec2{} && s.gravity.Surface == 0
	undamped := b.damping == 0 && b.spinDamping == 0
	alone := len(b.impulses)+len(b.joints)+len(b.sensed) == 0 && !b.hasSensor && b.load == load{}
	staysAwake := b.quietSteps == 0 && b.velocity.Len()+float64(math.Abs(b.spin)*b.reach) > 2*adriftSpeed
	// An origin that swings about the centre of mass does not move alike.
	return weightless && undamped && alone && staysAwake && b.centre == geom.Vec{} && taxicab(b.move) < fastestFlight
}

// clearWay gives a body the fat box for the next steps of a flight, and reports whether that is empty.
func (s *scene) clearWay(b *body, f *flight) bool {
	steps := math.Floor(min(max(flightRoom/taxicab(f.move), shortestFlight), longestFlight))
	box := geom.Around(b.position, b.reach+touchDistance).Sweep(f.move.Scale(steps + 1)).Grow(elbowRoom)
	w := s.workspace()
	w.found = s.tree.AppendInBox(w.found[:0], box)
	if len(w.found) > 1 {
		return false
	}
	s.tree.Remove(int32(b.id.Index))
	s.tree.Insert(int32(b.id.Index), box)
	b.fat, f.stepsLeft = box, int(steps)
	return true
}

// takeOff ends a step.
func (s *scene) takeOff(dt float64) {
	all := &s.flights
	for _, b := range all.hopeful {
		f := flight{key: b.key, body: b, origin: b.origin, angle: b.angle}
		f.move, f.turn = b.freeMotion(dt)
		if s.clearWay(b, &f) {
			s.deactivate(b)
			b.flies = true
			all.joining = append(all.joining, f)
		}
	}
	// A body that landed late in the step is out of order, and so may be among the hopeful.
	slices.SortFunc(all.joining, func(a, b flight) int { return cmp.Compare(a.key, b.key) })
	all.count += len(all.joining)
	old := len(all.list)
	all.list = append(all.list, all.joining...)
	for to := len(all.list) - 1; len(all.joining) > 0; to-- {
		if last := len(all.joining) - 1; old > 0 && all.list[old-1].key > all.joining[last].key {
			old--
			all.list[to] = all.list[old]
		} else {
			all.list[to] = all.joining[last]
			all.joining = all.joining[:last]
		}
	}
	clear(all.hopeful)
	all.hopeful = all.hopeful[:0]
}

// beginFlights comes first in a step. It lands those that cannot go on.
func (s *scene) beginFlights(dt float64) {
	all := &s.flights
	all.steps++
	if dt != all.dt {
		s.landAll()
		all.dt = dt
	}
	for i := range all.list {
		if f := &all.list[i]; f.stepsLeft == 0 && f.body != nil {
			s.catchUp(f.body)
			if !s.clearWay(f.body, f) {
				s.land(f.body)
			}
		}
	}
}

// fly moves the flights through the step, as [body.travel] would.
func (all *flights) fly() {
	if all.count < len(all.list) {
		all.list = slices.DeleteFunc(all.list, func(f flight) bool { return f.body == nil })
	}
	for i := range all.list {
		f := &all.list[i]
		f.origin = f.origin.Add(f.move)
		if f.turn != 0 {
			f.angle += f.turn
		}
		f.stepsLeft--
	}
}

// enrolLanded makes members of the bodies that have landed since the step was solved, and returns those.
func (s *scene) enrolLanded() []*body {
	w := s.work
	landed := s.active[len(w.members)-1:]
	for _, b := range landed {
		w.members = append(w.members, member{body: b, worker: w.worker, velocity: b.velocity, spin: b.spin, dynamic: true, restless: true})
	}
	return landed
}
