package physics_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// spread returns a number from -limit to limit, the same on every processor.
func spread(random *rand.Rand, limit float64) float64 {
	return float64(float64(random.IntN(2001)-1000) / 1000 * limit)
}

func randomBody(random *rand.Rand) physics.BodyDef {
	wedge := rough(physics.Shape{Geometry: physics.Polygon, Points: []vec{{-0.6, -0.3}, {0.6, -0.3}, {0, 0.6}}})
	bar := rough(physics.NewCapsule(vec{-0.5, 0}, vec{0.5, 0}, 0.2))
	choices := [][]physics.Shape{crate(0, 0).Shapes, ball(0, 0, 0.4).Shapes, {wedge}, {bar}, {wedge, bar}}
	def := physics.BodyDef{Mass: 30 + spread(random, 25), Shapes: choices[random.IntN(len(choices))]}
	def.Angle, def.FixedRotation = spread(random, 3), random.IntN(5) == 0
	def.Shapes[0].Restitution = 0.2 + spread(random, 0.2)
	return def
}

// yard is a walled pit with uneven ground and a turning paddle, which has the
// lowest keys, and loose bodies. It has something of all that the solver does.
func yard(t fataler, seed uint64, loose int) *stage {
	random, s := rand.New(rand.NewPCG(seed, 7)), builtin(t, g)
	s.must(s.SetGravity(physics.Gravity{Centre: vec{0, -4096}, Surface: g, Radius: 4096}))
	ground := static(terrain(16, func(float64) float64 { return spread(random, 0.15) }), slab(-14, -1, -13, 60), slab(13, -1, 14, 60), slab(-14, 40, 14, 41))
	ground.Shapes[0].Restitution = 1
	s.add(ground)
	s.add(physics.BodyDef{Kind: physics.Kinematic, State: physics.State{Position: vec{11, 1.5}, Spin: 0.7}, Shapes: []physics.Shape{slab(-1, -0.1, 1, 0.1)}})
	for i := range loose {
		def := randomBody(random)
		def.Key = physics.Key(random.Uint32())<<16 + physics.Key(i) + 3
		def.Position, def.Asleep = vec{spread(random, 11), 4 + spread(random, 3)}, random.IntN(6) == 0
		s.add(def)
	}
	return s
}

const fixtures = 2

// kicks returns a script that now and then throws a loose body, some very fast.
func kicks(seed uint64, loose int) func(step int) (index int, velocity vec, due bool) {
	return func(step int) (int, vec, bool) {
		random := rand.New(rand.NewPCG(seed, uint64(step)))
		speed := []float64{1, 8, 8, 900}[random.IntN(4)]
		return fixtures + random.IntN(loose), vec{spread(random, speed), spread(random, speed)}, random.IntN(70) == 0
	}
}

// printed shows every bit of a memory: %v tells -0 from 0, which == does not.
func printed(memory physics.Memory) string { return fmt.Sprint(memory) }

func sameMemory(a, b physics.Memory) bool {
	bits := func(s physics.State) (all [6]uint64) {
		for i, v := range [6]float64{s.Position[0], s.Position[1], s.Angle, s.Velocity[0], s.Velocity[1], s.Spin} {
			all[i] = math.Float64bits(v)
		}
		return all
	}
	return a.Body == b.Body && bits(a.State) == bits(b.State) && a.Asleep == b.Asleep &&
		a.QuietSteps == b.QuietSteps && slices.Equal(a.Impulses, b.Impulses)
}

// islandOf returns the keys of the bodies that impulses join to one.
func islandOf(key physics.Key, memories []physics.Memory) map[physics.Key]bool {
	island := map[physics.Key]bool{key: true}
	for size := 0; size != len(island); {
		size = len(island)
		for _, memory := range memories {
			for _, impulse := range memory.Impulses {
				if impulse.Other > fixtures && island[impulse.Other] != island[memory.Body] {
					island[impulse.Other], island[memory.Body] = true, true
				}
			}
		}
	}
	return island
}

func (s *stage) memories() (all []physics.Memory) {
	for _, id := range s.ids[fixtures:] {
		all = append(all, s.remember(id))
	}
	return all
}

// follower returns a scene with another history, into which some of a server's
// bodies are recalled, and their ids in the server's order.
func follower(server *stage, random *rand.Rand, wanted func(physics.Key) bool, origin vec) (*stage, []physics.BodyID) {
	client, ids := builtin(server.t, 0), make([]physics.BodyID, len(server.ids))
	client.Remove(client.add(crate(0, 0)))
	var memories []physics.Memory
	for _, i := range random.Perm(len(server.ids)) {
		def := server.defs[i]
		if i >= fixtures && !wanted(def.Key) {
			continue
		}
		if ids[i] = client.add(def); i >= fixtures {
			memories = append(memories, server.remember(server.ids[i]))
		}
		client.run(random.IntN(3))
	}
	client.must(client.SetGravity(physics.Gravity{Centre: vec{0, -4096}, Surface: g, Radius: 4096}))
	client.Shift(origin)
	client.must(client.SetState(ids[1], server.State(server.ids[1])))
	client.must(client.rewinder().Recall(memories))
	return client, ids
}

func TestRecalledBodiesGoOnBitForBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, loose := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 14).Draw(t, "loose")
		server, kick := yard(t, seed, loose), kicks(seed, loose)
		server.run(rapid.IntRange(0, 250).Draw(t, "start"))
		origin := vec{1024 * float64(rapid.IntRange(-2, 2).Draw(t, "shift")), 0}
		server.Shift(origin)
		client, ids := follower(server, rand.New(rand.NewPCG(seed, 8)), func(physics.Key) bool { return true }, origin)
		for step := range 200 {
			for i := fixtures; i < len(ids); i++ {
				want, got := server.remember(server.ids[i]), client.remember(ids[i])
				if !sameMemory(got, want) {
					t.Fatalf("step %d:\n got %v\nwant %v", step, got, want)
				}
				// A client is corrected all the time, mostly to what it already has.
				if (step+i)%17 == 0 {
					client.must(client.rewinder().Recall([]physics.Memory{want}))
				}
			}
			if i, velocity, due := kick(step); due {
				server.setVelocity(server.ids[i], velocity)
				client.setVelocity(ids[i], velocity)
			}
			server.Step(tick)
			client.Step(tick)
			if got, want := client.AppendContacts(nil), server.AppendContacts(nil); !slices.Equal(got, want) {
				t.Fatalf("step %d: contacts %v, want %v", step, got, want)
			}
		}
	})
}

func TestIslandNeedsNothingOutsideIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const loose = 12
		seed := rapid.Uint64().Draw(t, "seed")
		server := yard(t, seed, loose)
		server.run(rapid.IntRange(60, 250).Draw(t, "start"))
		key := server.defs[fixtures].Key
		island := islandOf(key, server.memories())
		client, ids := follower(server, rand.New(rand.NewPCG(seed, 9)), func(k physics.Key) bool { return island[k] }, vec{})
		// Some of the rest stand in as static bodies.
		for i, def := range server.defs[fixtures:] {
			if !island[def.Key] && i%2 == 0 {
				def.Kind, def.State = physics.Static, server.State(server.ids[fixtures+i])
				client.add(def)
			}
		}
		for step := range 120 {
			server.Step(tick)
			client.Step(tick)
			for _, contact := range client.AppendContacts(server.AppendContacts(nil)) {
				if contact.Began && contact.A > fixtures && island[contact.A] != island[contact.B] {
					return
				}
			}
			for i := fixtures; i < len(ids); i++ {
				if want := server.remember(server.ids[i]); island[want.Body] && !sameMemory(client.remember(ids[i]), want) {
					t.Fatalf("step %d:\n got %v\nwant %v", step, client.remember(ids[i]), want)
				}
			}
		}
	})
}

func TestBadMemoriesChangeNothing(t *testing.T) {
	s := yard(t, 1, 2)
	s.run(5)
	good := s.memories()
	s.run(5)
	before := s.remember(s.ids[fixtures])
	for i, spoil := range []func(m *physics.Memory){
		func(m *physics.Memory) { m.Body = 1 },
		func(m *physics.Memory) { m.Body = 999 },
		func(m *physics.Memory) { m.Spin = math.NaN() },
		func(m *physics.Memory) { m.Impulses = []physics.Impulse{{Other: 1, Normal: math.Inf(1)}} },
		func(m *physics.Memory) { m.Impulses = []physics.Impulse{{Other: 2}, {Other: 1}} },
	} {
		memories := slices.Clone(good)
		spoil(&memories[1])
		if s.rewinder().Recall(memories) == nil || !sameMemory(s.remember(s.ids[fixtures]), before) {
			t.Errorf("bad memory %d was accepted, or its companion was", i)
		}
	}
	good[0].Asleep = false
	good[0].Impulses = []physics.Impulse{{Other: 1, Piece: 77, OtherPiece: 9999, Normal: 5}, {Other: 999, Normal: 5}}
	s.must(s.rewinder().Recall(good))
	s.Step(tick)
	if slices.ContainsFunc(s.remember(s.ids[fixtures]).Impulses, func(i physics.Impulse) bool { return i.Other == 999 || i.Piece == 77 }) {
		t.Error("an impulse against something missing was kept")
	}
}

// film hashes all that a yard does in some steps.
func film(s *stage, steps int) string {
	hash, kick := sha256.New(), kicks(1, len(s.ids)-fixtures)
	for step := range steps {
		if i, velocity, due := kick(step); due {
			s.setVelocity(s.ids[i], velocity)
		}
		s.Step(tick)
		hit, _ := s.Raycast(vec{-12, 6}, vec{12, -1}, physics.All)
		fmt.Fprint(hash, s.AppendMoving(nil), s.AppendContacts(nil), hit, fmath.Atan2(hit.Normal[1], hit.Normal[0]))
		for _, memory := range s.memories() {
			fmt.Fprint(hash, printed(memory))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

func TestRestoreRepeatsTheRun(t *testing.T) {
	s := yard(t, 2, 20)
	s.run(90)
	saved := s.rewinder().Save()
	want := film(s, 200)
	for range 2 {
		s.Remove(s.ids[5])
		s.must(s.SetShape(s.ids[0], 0, terrain(3, flat)))
		s.rewinder().Restore(saved)
		if got := film(s, 200); got != want || saved.Bodies() != 22 {
			t.Errorf("the run hashes to %s with %d bodies, want %s with 22", got, saved.Bodies(), want)
		}
	}
}

// TestPinnedHash runs on every processor in CI. The hash changes with any change
// to the solver's arithmetic, and so do recordings.
func TestPinnedHash(t *testing.T) {
	const want = "1af7a654de5106f6091eedad ab5b7e5a7b9da40fd2cd880a"
	if got := film(yard(t, 3, 40), 900) + " " + film(workshop(t), 400); got != want {
		t.Errorf("the runs hash to %s, want %s", got, want)
	}
}

// workshop is a yard with a sensor, and joints of every kind and fitting.
func workshop(t fataler) *stage {
	s := yard(t, 4, 14)
	s.must(s.AddShape(s.ids[0], sensor(slab(-4, 0, 4, 2))))
	for i := range 12 {
		a, b := s.defs[1+i-i%3/2], s.defs[fixtures+i]
		def := physics.JointDef{Kind: physics.JointKind(i % 6), A: a.Key, B: b.Key, AnchorA: vec{1, 0.5}, Axis: vec{1, 2}, Length: 2}
		if def.Kind != physics.Rod && def.Kind != physics.Weld && i < 6 {
			def.Limited, def.Max, def.MotorSpeed, def.MotorForce = true, 3, -1, 200
		}
		if def.Kind == physics.Spring || def.Kind < physics.Rod && i >= 6 {
			def.Stiffness, def.Damping = float64(100*i*i*i*i), 20
		}
		def.BreakForce = float64(i%4) * 1e5
		s.join(def)
	}
	return s
}

func TestAnyNumberOfThreadsGivesTheSameBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	run := func(threads int) string {
		runtime.GOMAXPROCS(threads)
		s := builtin(t, g)
		s.add(floor())
		for i := range 20 {
			s.setVelocity(s.pyramid(float64(12*i-120), 10), vec{float64(i), -5})
		}
		s.run(60)
		hash := sha256.New()
		fmt.Fprint(hash, s.AppendContacts(nil), s.AppendImpacts(nil))
		for _, id := range s.ids[1:] {
			fmt.Fprint(hash, printed(s.remember(id)))
		}
		return fmt.Sprintf("%x", hash.Sum(nil))
	}
	if one, two, five := run(1), run(2), run(5); one != two || one != five {
		t.Errorf("1, 2 and 5 threads hash to %.8s, %.8s and %.8s", one, two, five)
	}
}

func TestVectorsOfAnyWidthGiveTheSameBits(t *testing.T) {
	run := func(width int) string {
		defer physics.UseVectors(width)()
		s := builtin(t, g)
		s.pile(200)
		s.run(150)
		hash := sha256.New()
		for _, id := range s.ids[1:] {
			fmt.Fprint(hash, printed(s.remember(id)))
		}
		return fmt.Sprintf("%x", hash.Sum(nil))
	}
	if none, four, eight := run(0), run(4), run(8); none != four || none != eight {
		t.Errorf("widths of 0, 4 and 8 hash to %.8s, %.8s and %.8s", none, four, eight)
	}
}
