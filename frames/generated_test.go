package frames_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "of the generated scenarios")
	seeds     = flag.Uint64("seeds", 60, "how many scenarios to generate")
)

func TestGeneratedScenarios(t *testing.T) {
	const steps, twinSteps = 180, 20
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newScenario(seed)
			b, site := s.build(t, s.random)
			books, visits := newAccounts(s, b, site), visits{}
			rebuildAt := s.random.IntN(steps - twinSteps)
			var twin *bench
			for step := 0; step < steps && !t.Failed(); step++ {
				if step == rebuildAt {
					twin = s.rebuild(b)
				}
				b.run(1)
				if runaways := b.TakeRunaways(nil); len(runaways) > 0 {
					t.Errorf("step %d: body %d ran away", step, runaways[0].Body.Key())
				}
				books.check()
				s.checkSolids(b, site)
				visits.check(s, b)
				if step >= rebuildAt && step < rebuildAt+twinSteps {
					twin.run(1)
					s.compare(b, twin)
				}
			}
		})
	}
}

// rebuild makes the world again in another order, from what a save would hold.
func (s *scenario) rebuild(from *bench) *bench {
	b, site := s.build(from.t, rand.New(rand.NewPCG(uint64(from.ticks), 1)))
	var memories []physics.Memory
	for _, def := range s.bodies {
		source, body := from.Body(def.Key), b.Body(def.Key)
		in := site
		if carrier := source.Frame().Carrier(); carrier != nil {
			in = b.Body(carrier.Key()).Carried()
		}
		b.check(body.Put(in, source.State()))
		if def.Kind == physics.Dynamic {
			memories = append(memories, physics.Memory{})
			source.Remember(&memories[len(memories)-1])
		}
	}
	b.check(b.Recall(memories))
	b.ticks = from.ticks
	b.Seek(float64(b.ticks) * dt)
	return b
}

func (s *scenario) compare(b, twin *bench) {
	var want, got physics.Memory
	for _, def := range s.bodies {
		if def.Kind != physics.Dynamic {
			continue
		}
		b.Body(def.Key).Remember(&want)
		twin.Body(def.Key).Remember(&got)
		if got.State != want.State || got.QuietSteps != want.QuietSteps || !slices.Equal(got.Impulses, want.Impulses) || !slices.Equal(got.Overlaps, want.Overlaps) {
			b.t.Fatalf("step %d: rebuilt, a body is\n%+v\nwant\n%+v", b.ticks, got, want)
		}
	}
	if got, want := len(twin.AppendSensed(nil)), len(b.AppendSensed(nil)); got != want {
		b.t.Errorf("step %d: rebuilt, it has %d entries and exits, want %d", b.ticks, got, want)
	}
}

func stateIn(body *frames.Body, in *frames.Frame) frames.State {
	return frames.Convert(body.State(), body.Frame(), in)
}

func pointOf(state frames.State, local vec) vec {
	return vec(state.Point()).Add(fmath.Rotate(local, state.Angle))
}

// distanceTo returns how far a point is from a box or a disc of a body, and is negative within it.
func distanceTo(shape physics.Shape, state frames.State, point vec) float64 {
	local := fmath.Rotate(point.Sub(vec(state.Point())), -state.Angle)
	low, high := shape.Points[0], shape.Points[len(shape.Points)/2]
	x, y := max(low[0]-local[0], local[0]-high[0]), max(low[1]-local[1], local[1]-high[1])
	return math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) - shape.Radius
}

// checkSolids fails if the middle of a shape is in the ground or in a fixed platform, or a corner is far in the ground.
func (s *scenario) checkSolids(b *bench, site *frames.Frame) {
	for _, def := range s.bodies {
		if def.Kind != physics.Dynamic {
			continue
		}
		state := stateIn(b.Body(def.Key), site)
		for _, shape := range def.Shapes {
			if shape.Sensor {
				continue
			}
			middle := pointOf(state, shape.Points[0].Add(shape.Points[len(shape.Points)/2]).Mul(0.5))
			if s.height != nil {
				lowest := s.height(middle)
				for _, corner := range shape.Points {
					lowest = min(lowest, s.height(pointOf(state, corner))-shape.Radius+0.15+0.01*solidReach(def))
				}
				if lowest < -0.01 {
					b.t.Errorf("step %d: body %d is %.3g m too far in the ground", b.ticks, def.Key, -lowest)
				}
			}
			// A rider cannot push its ship, so between that and a platform it has to be in one of them.
			if b.Body(def.Key).Frame() != site {
				continue
			}
			for _, fixed := range s.bodies {
				if solid := fixed.Shapes[0]; fixed.Kind != physics.Static || solid.Sensor || solid.Geometry == physics.Chain || s.passes(def.Key, fixed.Key) {
					continue
				}
				if depth := -distanceTo(fixed.Shapes[0], b.Body(fixed.Key).State(), middle); depth > 0.01 {
					b.t.Errorf("step %d: the middle of body %d is %.3g m in platform %d", b.ticks, def.Key, depth, fixed.Key)
				}
			}
		}
	}
}

// passes reports whether a joint lets a body through a platform, or did until it broke.
func (s *scenario) passes(body, platform physics.Key) bool {
	return slices.ContainsFunc(s.joints, func(j physics.JointDef) bool { return j.A == platform && j.B == body && !j.Collide })
}

// visit is a shape in a sensor.
type visit struct {
	sensor, visitor     physics.Key
	shape, visitorShape int
}

// visits holds what the events so far say is in each sensor.
type visits map[visit]bool

// check fails unless entries and exits take turns, and agree with where the bodies are.
func (v visits) check(s *scenario, b *bench) {
	var entered []visit
	for _, e := range b.AppendSensed(nil) {
		this := visit{e.Sensor.Key(), e.Visitor.Key(), e.SensorShape, e.VisitorShape}
		if v[this] == e.Entered {
			b.t.Errorf("step %d: %+v twice: entered is %v", b.ticks, this, e.Entered)
		}
		v[this], entered = e.Entered, append(entered, this)
	}
	for _, owner := range s.bodies {
		last := len(owner.Shapes) - 1
		if !owner.Shapes[last].Sensor {
			continue
		}
		sensor := b.Body(owner.Key)
		for _, def := range s.bodies {
			if def.Key == owner.Key || def.Kind != physics.Dynamic && owner.Kind != physics.Dynamic {
				continue
			}
			state := stateIn(b.Body(def.Key), sensor.Frame())
			for i, shape := range def.Shapes {
				if shape.Geometry == physics.Chain {
					continue
				}
				this := visit{owner.Key, def.Key, last, i}
				gap := distanceTo(shape, state, vec(sensor.State().Point())) - owner.Shapes[last].Radius
				// What passes right through is in it for one step.
				if gap < 0 && !v[this] || gap > 0.01 && v[this] && !slices.Contains(entered, this) {
					b.t.Errorf("step %d: %+v has a gap of %.3g m, and the events say %v", b.ticks, this, gap, v[this])
				}
			}
		}
	}
}

// accounts follows the energy of each group of bodies that have touched or are tied.
type accounts struct {
	*scenario
	b     *bench
	site  *frames.Frame
	group []int     // by index, a body of the same group
	given []float64 // J that each body began with, or that its motors have put in
	// driven is the speed of the fastest platform that each has met, in m/s.
	driven []float64
	// excused says that it has been in a ship's cabin, which is a still place however it moves, and so keeps no energy.
	excused []bool
	wound   map[physics.Key]float64 // J in each spring after the last step
	memory  physics.Memory
}

func newAccounts(s *scenario, b *bench, site *frames.Frame) *accounts {
	count := len(s.bodies)
	a := &accounts{scenario: s, b: b, site: site, driven: make([]float64, count), excused: make([]bool, count)}
	a.wound = map[physics.Key]float64{}
	a.given, _ = a.energies()
	for i := range count {
		a.group = append(a.group, i)
	}
	for _, def := range s.joints {
		a.meet(def.B, def.A)
	}
	return a
}

func (a *accounts) root(index int) int {
	for a.group[index] != index {
		index = a.group[index]
	}
	return index
}

func (a *accounts) meet(body, other physics.Key) {
	if def := a.bodies[other-1]; def.Kind == physics.Dynamic {
		a.group[a.root(int(body-1))] = a.root(int(other - 1))
	} else {
		arm := vec(a.b.Body(body).State().Point()).Sub(vec(a.b.Body(other).State().Point())).Len() + solidReach(def)
		a.driven[body-1] = max(a.driven[body-1], def.Velocity.Len()+math.Abs(def.Spin)*arm)
	}
}

// potential returns the site's, in J/kg.
func (a *accounts) potential(point vec) float64 {
	field := a.site.Gravity()
	r := point.Len()
	if field.Surface == 0 {
		return -field.Uniform.Dot(point)
	}
	if r < field.Radius {
		return field.Surface * (r*r/field.Radius - field.Radius) / 2
	}
	return field.Surface * field.Radius * (1 - field.Radius/r)
}

// stored returns the energy of a joint's spring.
func (a *accounts) stored(def physics.JointDef) float64 {
	state := a.b.Joint(def.Key).State()
	if state.Broken || def.Stiffness == 0 {
		return 0
	}
	stretch := state.Position - def.Length
	if !a.isRigid(def) {
		return def.Stiffness * stretch * stretch / 2
	}
	// It is out of place by as much as any joint may be, so its load says more than its length.
	load := state.Force.Len()
	if def.Kind == physics.Hinge {
		load = math.Abs(state.Torque)
	}
	return min(def.Stiffness*stretch*stretch, load*load/def.Stiffness) / 2
}

// isRigid reports whether a spring would swing one of its bodies through a radian within a step.
func (a *accounts) isRigid(def physics.JointDef) bool {
	for key, anchor := range map[physics.Key]vec{def.A: def.AnchorA, def.B: def.AnchorB} {
		if body := a.b.Body(key); body.Kind() == physics.Dynamic {
			mass := body.MassData()
			yield := 1/mass.Mass + anchor.LenSqr()/mass.Inertia
			if def.Kind == physics.Hinge {
				yield = 1 / mass.Inertia
			}
			if def.Stiffness*yield*dt*dt > 1 {
				return true
			}
		}
	}
	return false
}

// energies returns each body's, with that of the springs of which it is B, and the part that is not gravity's.
func (a *accounts) energies() (total, lively []float64) {
	total, lively = make([]float64, len(a.bodies)), make([]float64, len(a.bodies))
	for _, def := range a.joints {
		lively[def.B-1] += a.stored(def)
	}
	for i, def := range a.bodies {
		if def.Kind != physics.Dynamic {
			continue
		}
		body := a.b.Body(def.Key)
		mass, state := body.MassData(), stateIn(body, a.site)
		lively[i] += mass.Mass * state.VelocityAt(frames.Local(mass.Centre)).LenSqr() / 2
		if !def.FixedRotation {
			lively[i] += mass.Inertia * state.Spin * state.Spin / 2
		}
		total[i] = lively[i] + mass.Mass*a.potential(pointOf(state, mass.Centre))
	}
	return total, lively
}

// note takes in what the last step's motors and touches have done.
func (a *accounts) note() {
	for _, def := range a.joints {
		a.given[def.B-1] += def.MotorForce * math.Abs(def.MotorSpeed) * dt
		// Nothing stops a platform, so it may wind up any spring.
		stored := a.stored(def)
		for body, speed := range a.driven {
			if speed > 0 && a.root(body) == a.root(int(def.B-1)) {
				a.given[def.B-1] += max(stored-a.wound[def.Key], 0)
				break
			}
		}
		a.wound[def.Key] = stored
	}
	for i, def := range a.bodies {
		if def.Kind != physics.Dynamic {
			continue
		}
		body := a.b.Body(def.Key)
		a.excused[i] = a.excused[i] || body.Frame() != a.site
		body.Remember(&a.memory)
		for _, impulse := range a.memory.Impulses {
			a.meet(def.Key, impulse.Other)
		}
	}
}

// check fails if a group has more energy than it was given.
func (a *accounts) check() {
	a.note()
	total, lively := a.energies()
	gravity := math.Abs(a.site.Gravity().Surface) + a.site.Gravity().Uniform.Len()
	for root := range a.bodies {
		var gain, moving, mass, driven, lift float64
		excused := false
		for i, def := range a.bodies {
			if def.Kind == physics.Dynamic && a.root(i) == root {
				gain, moving = gain+total[i]-a.given[i], moving+lively[i]
				mass += a.b.Body(def.Key).MassData().Mass
				driven, excused = max(driven, a.driven[i]), excused || a.excused[i]
			}
		}
		for _, def := range a.joints {
			if a.root(int(def.B-1)) == root && a.misfit[def.Key] > 0 {
				// Closing the gap lifts bodies, by levers too, and may stretch a spring.
				lift += 4 * a.misfit[def.Key]
				excused = excused || slices.ContainsFunc(a.joints, func(j physics.JointDef) bool { return j.Stiffness > 0 })
			}
		}
		// A platform lifts what it meets and throws it, by levers too.
		const leverage = 4
		thrown := leverage * driven
		lift += thrown * float64(a.b.ticks) * dt
		allowed := mass*(gravity*lift+thrown*thrown/2) + thrown*math.Sqrt(2*mass*moving)
		// Steps of finite length let energy swing a little, and contacts give by a few centimetres.
		allowed += 0.05*moving + mass*(0.05*gravity+0.01)
		if !excused && gain > allowed {
			a.b.t.Errorf("step %d: the group of body %d has gained %.4g J, where %.4g are allowed; it has %.4g kg and %.4g J of motion", a.b.ticks, root+1, gain, allowed, mass, moving)
		}
	}
}
