package frames_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// nest is a random world: a walled planet with a moon, stations, ships, lifts and props.
type nest struct {
	*bench
	random *rand.Rand
	top    *frames.Frame
	frames []*frames.Frame
	bodies []*frames.Body // the dynamic ones
	key    physics.Key
}

type nestOptions struct {
	at      frames.State // of the whole
	driven  bool         // with gravity, lifts, turning stations and ships that carry frames
	joints  bool
	workers int
}

func newNest(t testing.TB, seed uint64, o nestOptions) *nest {
	n := &nest{bench: newBench(t, frames.Options{Workers: o.workers}), random: rand.New(rand.NewPCG(seed, 12))}
	gravity := physics.Gravity{}
	if o.driven {
		gravity = down
	}
	n.top = n.frame(n.Root(), frames.FrameDef{Name: "planet", Script: o.at.After, Bounds: frames.Bounds{Radius: 200}, Gravity: gravity})
	n.add(n.top, physics.Static, frames.Pose{}, walls(45, 25, 20, 4)...)
	n.frames = []*frames.Frame{n.top}
	for i := range 6 {
		// Frames hang from any other, whether that holds them or not.
		in, def := n.frames[n.random.IntN(len(n.frames))], frames.FrameDef{Name: fmt.Sprint(i), Bounds: frames.Bounds{HalfSize: vec{4, 3}}, Gravity: gravity}
		pose, hull := at(float64(i%3-1)*28, float64(i/3)*22-12, n.between(-3, 3)), walls(4, 3, 0.6, 3)
		switch kind := n.random.IntN(4); {
		case kind == 0: // a moon
			def.Bounds, hull = frames.Bounds{Radius: 7}, []physics.Shape{rough(physics.NewCircle(vec{}, 3))}
		case kind == 1 && o.driven: // a ship
			inside, err := n.add(n.top, physics.Dynamic, pose, hull...).Carry(def)
			n.check(err)
			n.crowd(inside, 3, 2)
			continue
		case kind == 2 && o.driven: // a lift or a turning station
			in, def.Script = n.top, frames.State{Pose: pose, Velocity: vec{0, n.between(-0.5, 0.5)}, Spin: n.between(-0.5, 0.5)}.After
		}
		def.Pose = frames.Convert(frames.State{Pose: pose}, n.top, in).Pose
		child := n.frame(in, def)
		n.add(child, physics.Static, frames.Pose{}, hull...)
		n.crowd(child, 3, 5)
		if def.Script == nil {
			n.frames = append(n.frames, child)
		}
	}
	n.crowd(n.top, 20, 22)
	for i := 1; o.joints && i < len(n.bodies); i += 5 {
		a, b := n.bodies[i-1], n.bodies[i]
		def := physics.JointDef{Key: physics.Key(i), Length: fmath.Len(n.place(a).From(n.place(b).Pose)), BreakForce: n.between(0, 3e5)}
		n.join(physics.Rope, a, b, def)
	}
	return n
}

// walls returns the first few sides of a room: floor, right, roof and left.
func walls(x, y, thick float64, sides int) []physics.Shape {
	return []physics.Shape{
		rough(physics.NewBox(vec{-x - thick, -y - thick}, vec{x + thick, -y})), physics.NewBox(vec{x, -y}, vec{x + thick, y}),
		physics.NewBox(vec{-x - thick, y}, vec{x + thick, y + thick}), physics.NewBox(vec{-x - thick, -y}, vec{-x, y}),
	}[:sides]
}

func (n *nest) between(low, high float64) float64 { return low + (high-low)*n.random.Float64() }

func (n *nest) place(b *frames.Body) frames.State { return frames.Convert(b.State(), b.Frame(), n.top) }

func (n *nest) add(in *frames.Frame, kind physics.Kind, pose frames.Pose, shapes ...physics.Shape) *frames.Body {
	n.key++
	for i := range shapes {
		shapes[i].Density, shapes[i].Restitution = 20, 0.7
	}
	b := n.spawn(in, physics.BodyDef{Key: n.key, Kind: kind, State: physics.State{Position: vec(pose.Point()), Angle: pose.Angle}, Shapes: shapes})
	if kind == physics.Dynamic {
		n.bodies = append(n.bodies, b)
	}
	return b
}

// crowd throws balls, crates and poles about.
func (n *nest) crowd(in *frames.Frame, count int, spread float64) {
	for range count {
		shapes := []physics.Shape{[]physics.Shape{rough(physics.NewCircle(vec{}, 0.5)), box(1, 1), box(5, 0.5)}[n.random.IntN(3)]}
		pose := at(n.between(-spread, spread), n.between(-spread, spread), n.between(-3, 3))
		velocity := vec{n.between(-25, 25), n.between(-25, 25)}
		if found, _ := in.AppendOverlapping(nil, shapes[0], pose, physics.All); len(found) == 0 {
			n.check(n.add(in, physics.Dynamic, pose, shapes...).SetState(frames.State{Pose: pose, Velocity: velocity}))
		}
	}
}

// buried returns a body whose middle is in another. It converts to each frame in turn, and so shares no search with a step.
func (n *nest) buried() (body, in *frames.Body) {
	all := n.AppendFrames(nil)
	for _, b := range n.bodies {
		for _, f := range all {
			for _, other := range f.AppendAtPoint(nil, frames.ConvertPoint(b.State().Point(), b.Frame(), f), physics.All) {
				if other != b && b.Carried() == nil {
					return b, other
				}
			}
		}
	}
	return nil, nil
}

func (n *nest) energy() (sum float64) {
	for _, b := range n.bodies {
		mass, state := b.MassData(), n.place(b)
		sum += (mass.Mass*fmath.Dot(state.Velocity, state.Velocity) + mass.Inertia*state.Spin*state.Spin) / 2
	}
	return sum
}

const nests = 8

func TestNothingGetsIntoSolidMatterInARandomNest(t *testing.T) {
	for seed := range uint64(nests) {
		n := newNest(t, seed, nestOptions{driven: true})
		for range 300 {
			n.run(1)
			if body, in := n.buried(); body != nil {
				t.Errorf("seed %d, tick %d: body %d of %s is in body %d of %s", seed, n.ticks, body.Key(), body.Frame().Name(), in.Key(), in.Frame().Name())
				break
			}
		}
		if len(n.crossings) < 5 {
			t.Errorf("seed %d has only %d crossings", seed, len(n.crossings))
		}
	}
}

func TestARandomNestGainsNoEnergy(t *testing.T) {
	for seed := range uint64(nests) {
		n := newNest(t, seed, nestOptions{})
		least := n.energy()
		for range 300 {
			n.run(1)
			if n.energy() > 1.01*least {
				t.Errorf("seed %d, tick %d: the energy has risen from %g J to %g J", seed, n.ticks, least, n.energy())
				break
			}
			least = min(least, n.energy())
		}
	}
}

func TestARandomNestRunsAlikeWhereverItStands(t *testing.T) {
	far := frames.State{Pose: at(lightYear, -1.5e11, 2), Velocity: vec{3e4, 1e3}, Spin: 0.1}
	for seed := range uint64(nests) {
		here, there := newNest(t, seed, nestOptions{driven: true, joints: true}), newNest(t, seed, nestOptions{driven: true, joints: true, at: far})
		here.run(200)
		there.run(200)
		for i, b := range here.bodies {
			if got, want := there.place(there.bodies[i]), here.place(b); got != want {
				t.Fatalf("seed %d: body %d is at %v, and not %v", seed, b.Key(), got, want)
			}
		}
	}
}

// A second world takes only the bodies' memories, as a client does, at a time when its own are elsewhere.
func TestARandomNestRewindsToTheBit(t *testing.T) {
	for seed := range uint64(nests) {
		server, client := newNest(t, seed, nestOptions{driven: true, joints: true}), newNest(t, seed, nestOptions{driven: true, joints: true})
		client.run(7)
		for range 12 {
			server.run(11)
			client.copy(server)
			server.run(25)
			client.run(25)
			for i, b := range server.bodies {
				var want, got physics.Memory
				b.Remember(&want)
				if client.bodies[i].Remember(&got); !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, tick %d:\n%+v, and not\n%+v", seed, server.ticks, got, want)
				}
			}
		}
	}
}

func (n *nest) copy(from *nest) {
	named, memories := map[string]*frames.Frame{}, map[*frames.Frame][]physics.Memory{}
	for _, f := range n.AppendFrames(nil) {
		named[f.Name()] = f
	}
	for i, b := range from.bodies {
		var memory physics.Memory
		b.Remember(&memory)
		in := named[b.Frame().Name()]
		n.check(n.bodies[i].Put(in, b.State()))
		memories[in] = append(memories[in], memory)
	}
	for f, list := range memories {
		n.check(f.Recall(list))
	}
	n.ticks = from.ticks
	n.Seek(float64(n.ticks) * dt)
}

func TestAnyNumberOfWorkersGivesTheSameBits(t *testing.T) {
	var want []frames.State
	for _, workers := range []int{1, 4} {
		n := newNest(t, 3, nestOptions{driven: true, joints: true, workers: workers})
		for i := range 12 {
			room := n.frame(n.top, frames.FrameDef{Pose: at(300+float64(i)*50, 0, 0), Gravity: down})
			n.add(room, physics.Static, frames.Pose{}, walls(15, 15, 2, 4)...)
			n.crowd(room, 70, 12)
		}
		n.run(40)
		for i, b := range n.bodies {
			if workers == 1 {
				want = append(want, n.place(b))
			} else if n.place(b) != want[i] {
				t.Fatalf("body %d is at %v, and not %v", b.Key(), n.place(b), want[i])
			}
		}
	}
}
