package frames_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// scenario is a random, valid world: a site with props, ships, platforms and sensors, and joints between them.
type scenario struct {
	random *rand.Rand
	site   frames.FrameDef
	// height returns how far a point of the site is above the ground. It is nil where there is none.
	height  func(point vec) float64
	surface vec     // the point about which things stand
	scale   float64 // m between things

	bodies []physics.BodyDef // the key of each is one more than its index
	cabins map[physics.Key]frames.FrameDef
	joints []physics.JointDef
	misfit map[physics.Key]float64 // m by which a joint is apart at the start
}

func (s *scenario) between(low, high float64) float64 { return low + s.random.Float64()*(high-low) }

// sized is between with each factor of ten as likely as any other.
func (s *scenario) sized(low, high float64) float64 {
	return math.Exp(s.between(math.Log(low), math.Log(high)))
}

func (s *scenario) oneIn(count int) bool { return s.random.IntN(count) == 0 }

func (s *scenario) anyWay(most float64) vec {
	return fmath.Rotate(vec{s.between(0, most), 0}, s.between(0, 2*math.Pi))
}

func newScenario(seed uint64) *scenario {
	s := &scenario{random: rand.New(rand.NewPCG(seed, 22)), cabins: map[physics.Key]frames.FrameDef{}, misfit: map[physics.Key]float64{}}
	s.scale = s.sized(2, 25)
	largest := s.scale / 2
	if s.oneIn(10) {
		s.scale, largest = 120, 100
	}
	s.laySite()
	for range s.random.IntN(3) {
		s.addPlatform()
	}
	if s.scale > 8 && s.oneIn(2) {
		s.addShip()
	}
	for range 2 + s.random.IntN(5) {
		s.addProp(s.sized(0.05, largest))
	}
	for range s.random.IntN(3) {
		s.bodies = append(s.bodies, physics.BodyDef{
			Key: physics.Key(len(s.bodies) + 1), Kind: physics.Static, State: physics.State{Position: s.anyPlace()}, Shapes: []physics.Shape{s.sensor()},
		})
	}
	for range 1 + s.random.IntN(4) {
		s.addJoint()
	}
	return s
}

// laySite makes a planet, a ring or open space, which may be far away and fast.
func (s *scenario) laySite() {
	orbit := frames.State{}
	if s.oneIn(2) {
		orbit = frames.State{Pose: at(1.5e11, 5e10, 0), Velocity: s.anyWay(3e4)}
	}
	radius, gravity := s.sized(10, 200)*s.scale, s.between(1, 20)
	relief, side := s.between(0, 0.1)*s.scale, 1.0
	switch s.random.IntN(4) {
	case 0:
		s.site = frames.FrameDef{Script: orbit.After, Gravity: physics.Gravity{Uniform: vec{0, -3 * float64(s.random.IntN(2))}}}
		return
	case 1: // a ring, whose floor faces its hub
		orbit.Spin, relief, side = math.Sqrt(gravity/radius), 0, -1
	}
	s.site = frames.FrameDef{Script: orbit.After, Gravity: physics.Gravity{Surface: side * gravity, Radius: radius * (1.5 - side/2)}}
	s.surface = vec{0, side * radius}

	// The ground is finer near the things, and goes all the way round.
	var angles []float64
	for angle := s.scale / radius / 4; angle < math.Pi; angle += max(s.scale/radius/2, min(angle/4, 0.2)) {
		angles = append(angles, angle, -angle)
	}
	slices.Sort(angles)
	ground := rough(physics.Shape{Geometry: physics.Chain, Depth: radius / 2})
	for _, angle := range angles {
		ground.Points = append(ground.Points, fmath.Rotate(vec{0, side * (radius + s.between(-relief, relief))}, side*angle))
	}
	corners := slices.Clone(ground.Points)
	ground.Points = append(ground.Points, corners[:3]...)
	s.bodies = append(s.bodies, physics.BodyDef{Key: 1, Kind: physics.Static, Shapes: []physics.Shape{ground}})
	s.height = func(point vec) float64 {
		next, _ := slices.BinarySearch(angles, side*math.Atan2(-side*point[0], side*point[1]))
		from, to := corners[(next+len(corners)-1)%len(corners)], corners[next%len(corners)]
		return fmath.Cross(point.Sub(from), to.Sub(from).Normalize())
	}
}

func (s *scenario) anyPlace() vec {
	return s.surface.Add(vec{s.between(-1, 1), s.between(0, 1)}.Mul(s.scale))
}

// solidReach returns the radius that holds a body's solid shapes.
func solidReach(def physics.BodyDef) (reach float64) {
	for _, shape := range def.Shapes {
		for _, point := range shape.Points {
			if !shape.Sensor && shape.Geometry != physics.Chain {
				reach = max(reach, point.Len()+shape.Radius)
			}
		}
	}
	return reach
}

// place adds a body where it is clear of the ground and of all others.
func (s *scenario) place(def physics.BodyDef) physics.Key {
	def.Key, def.Position = physics.Key(len(s.bodies)+1), s.anyPlace()
	reach := solidReach(def)
	overlaps := func(other physics.BodyDef) bool {
		return other.Position.Sub(def.Position).Len() < reach+solidReach(other)+0.05
	}
	for tries := 0; s.height != nil && s.height(def.Position) < 1.2*reach+0.1*s.scale || slices.ContainsFunc(s.bodies, overlaps); tries++ {
		def.Position = s.anyPlace().Add(vec{0, float64(tries) * 0.05 * s.scale})
	}
	s.bodies = append(s.bodies, def)
	return def.Key
}

func (s *scenario) sensor() physics.Shape {
	shape := physics.NewCircle(vec{}, s.sized(0.05, 0.7)*s.scale)
	shape.Sensor = true
	return shape
}

func (s *scenario) addPlatform() {
	def := physics.BodyDef{Kind: physics.Static, Shapes: []physics.Shape{box(s.between(0.1, 0.6)*s.scale, s.between(0.02, 0.1)*s.scale)}}
	def.Angle = s.between(-0.3, 0.3)
	if s.oneIn(2) {
		def.Kind, def.Velocity = physics.Kinematic, s.anyWay(4)
		if s.oneIn(3) {
			def.Spin = s.between(-4, 4) / s.scale
		}
	}
	s.place(def)
}

func (s *scenario) addShip() {
	def := physics.BodyDef{Mass: s.sized(2000, 50000), Shapes: []physics.Shape{
		rough(physics.NewBox(vec{-4, -2}, vec{4, -1})), rough(physics.NewBox(vec{-4, 1}, vec{1, 2})), rough(physics.NewBox(vec{3, -1}, vec{4, 2})),
	}}
	def.Angle, def.Velocity = s.between(-0.5, 0.5), s.anyWay(5)
	if s.oneIn(3) {
		def.Shapes = append(def.Shapes, s.sensor())
	}
	s.cabins[s.place(def)] = frames.FrameDef{Name: "cabin", Bounds: frames.Bounds{HalfSize: vec{4, 2}}, Gravity: down}
}

func (s *scenario) addProp(size float64) {
	shape := [...]physics.Shape{box(size, size), box(size, size/8), rough(physics.NewCircle(vec{}, size/2))}[s.random.IntN(3)]
	shape.Friction, shape.Density = [...]float64{0, 0.3, 0.8, 0.8}[s.random.IntN(4)], s.sized(10, 200)
	if s.oneIn(4) {
		shape.Restitution = s.between(0, 1)
	}
	def := physics.BodyDef{Shapes: []physics.Shape{shape}, FixedRotation: s.oneIn(12)}
	def.Angle = s.between(-3, 3)
	if s.oneIn(6) {
		def.Mass = s.sized(0.01, 1e5)
	}
	if s.oneIn(2) {
		def.Velocity = s.anyWay(20)
	}
	if s.oneIn(3) && !def.FixedRotation {
		def.Spin = s.between(-8, 8) / max(size/4, 1)
	}
	if s.oneIn(6) {
		def.Shapes = append(def.Shapes, s.sensor())
	}
	s.place(def)
}

func (s *scenario) addJoint() {
	a, b := s.bodies[s.random.IntN(len(s.bodies))], s.bodies[s.random.IntN(len(s.bodies))]
	if a.Key == b.Key || b.Kind != physics.Dynamic || solidReach(a) == 0 {
		s.addJoint()
		return
	}
	def := physics.JointDef{
		Key: physics.Key(len(s.joints) + 1), Kind: physics.JointKind(s.random.IntN(6)), A: a.Key, B: b.Key,
		Angle: b.Angle - a.Angle, Collide: s.oneIn(4),
	}
	// An anchor is at either centre, on the body, or far out on an arm.
	anchor := func(of physics.BodyDef) vec {
		return of.Position.Add(s.anyWay([...]float64{0, solidReach(of), s.scale}[s.random.IntN(3)]))
	}
	onA, onB := anchor(a), anchor(b)
	spans := def.Kind == physics.Rod || def.Kind == physics.Rope || def.Kind == physics.Spring
	switch {
	case spans:
		def.Length = onA.Sub(onB).Len()
	case s.oneIn(2):
		onA = onB
	default:
		onB = onA
	}
	if s.oneIn(10) {
		gap := s.anyWay(2)
		onB, s.misfit[def.Key] = onB.Add(gap), gap.Len()
	}
	def.AnchorA, def.AnchorB = fmath.Rotate(onA.Sub(a.Position), -a.Angle), fmath.Rotate(onB.Sub(b.Position), -b.Angle)
	s.fitOut(&def, b.MassData().Mass)
	s.joints = append(s.joints, def)
}

// fitOut gives a joint what its kind can have, to suit a mass or not.
func (s *scenario) fitOut(def *physics.JointDef, mass float64) {
	if s.oneIn(4) {
		def.BreakForce = mass * s.sized(1, 1e4)
	}
	switch def.Kind {
	case physics.Rod, physics.Weld:
		return
	case physics.Rope:
		def.Length *= s.between(1, 1.3)
	case physics.Slider:
		def.Axis = fmath.Rotate(vec{1, 0}, s.between(0, 2*math.Pi))
	}
	if def.Kind == physics.Spring || def.Kind != physics.Rope && s.oneIn(4) {
		def.Stiffness, def.Damping = mass*s.sized(1, 1e6), mass*s.sized(0.01, 100)*float64(s.random.IntN(2))
	}
	if def.Kind != physics.Rope && s.oneIn(2) {
		def.Limited, def.Min, def.Max = true, s.between(-1, 0), s.between(0, 1)
		if def.Kind == physics.Spring {
			def.Min, def.Max = def.Length*(1+def.Min), def.Length*(1+def.Max)
		}
	}
	if def.Kind != physics.Spring && s.oneIn(3) {
		def.MotorSpeed, def.MotorForce = s.between(-2, 2), mass*s.sized(0.1, 1000)
	}
}

// build makes the world, with its bodies and joints added in some order, and returns its site.
func (s *scenario) build(t testing.TB, order *rand.Rand) (*bench, *frames.Frame) {
	b := newBench(t, frames.Options{Workers: 1})
	site := b.frame(b.Root(), s.site)
	for _, i := range order.Perm(len(s.bodies)) {
		body := b.spawn(site, s.bodies[i])
		if cabin, isShip := s.cabins[body.Key()]; isShip {
			_, err := body.Carry(cabin)
			b.check(err)
		}
	}
	for _, i := range order.Perm(len(s.joints)) {
		_, err := b.Join(s.joints[i])
		b.check(err)
	}
	return b, site
}
