package frames_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func TestLeavingASpinningShipAddsItsVelocity(t *testing.T) {
	b := newBench(t, frames.Options{})
	ship := b.frame(b.Root(), frames.FrameDef{Script: frames.State{Velocity: vec{100, 0}, Spin: 0.5}.After})
	outside := frames.Convert(frames.State{Pose: at(10, 0, 0), Velocity: vec{0, 2}}, ship, b.Root())
	near(t, "the velocity outside", outside.Velocity, 100, 7, 1e-9)
	near(t, "the velocity converted back", frames.Convert(outside, b.Root(), ship).Velocity, 0, 2, 1e-9)
}

func TestLeavingASlowPlanetKeepsItsSurfaceSpeed(t *testing.T) {
	b := newBench(t, frames.Options{})
	planet := b.frame(b.Root(), frames.FrameDef{Script: frames.State{Spin: 1e-6}.After, Bounds: frames.Bounds{Radius: 204e3}})
	body := b.ball(planet, vec{205e3, 0}, vec{})
	b.run(1)
	if body.Frame() != b.Root() {
		t.Fatal("the body did not leave")
	}
	near(t, "its velocity", body.State().Velocity, 0, 0.205, 0.205e-3)
}

// exact is a state in 300-bit arithmetic.
type exact struct{ x, y, vx, vy, angle, spin *big.Float }

func num(v float64) *big.Float       { return big.NewFloat(v).SetPrec(300) }
func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func off(a *big.Float, b ...float64) float64 {
	for _, part := range b {
		a = sub(a, num(part))
	}
	v, _ := a.Float64()
	return math.Abs(v)
}

func exactOf(s frames.State) exact {
	return exact{
		add(num(s.Position[0]), num(s.Fine[0])), add(num(s.Position[1]), num(s.Fine[1])),
		num(s.Velocity[0]), num(s.Velocity[1]), num(s.Angle), num(s.Spin),
	}
}

func turn(angle, x, y *big.Float) (*big.Float, *big.Float) {
	sums, term := [4]*big.Float{num(0), num(0), num(0), num(0)}, num(1)
	for k := range 90 {
		sums[k%4] = add(sums[k%4], term)
		term = new(big.Float).Quo(mul(term, angle), num(float64(k+1)))
	}
	cos, sin := sub(sums[0], sums[2]), sub(sums[1], sums[3])
	return sub(mul(cos, x), mul(sin, y)), add(mul(sin, x), mul(cos, y))
}

// convertExactly goes the long way, through the root.
func convertExactly(state frames.State, from, to *frames.Frame) exact {
	s := exactOf(state)
	for ; from.Parent() != nil; from = from.Parent() {
		f := exactOf(from.State())
		x, y := turn(f.angle, s.x, s.y)
		vx, vy := turn(f.angle, s.vx, s.vy)
		s = exact{add(x, f.x), add(y, f.y), sub(add(vx, f.vx), mul(f.spin, y)), add(add(vy, f.vy), mul(f.spin, x)), add(s.angle, f.angle), add(s.spin, f.spin)}
	}
	var enter func(frame *frames.Frame)
	enter = func(frame *frames.Frame) {
		if frame.Parent() == nil {
			return
		}
		enter(frame.Parent())
		f := exactOf(frame.State())
		x, y := sub(s.x, f.x), sub(s.y, f.y)
		back := sub(num(0), f.angle)
		s.vx, s.vy = turn(back, add(sub(s.vx, f.vx), mul(f.spin, y)), sub(sub(s.vy, f.vy), mul(f.spin, x)))
		s.x, s.y = turn(back, x, y)
		s.angle, s.spin = sub(s.angle, f.angle), sub(s.spin, f.spin)
	}
	enter(to)
	return s
}

func TestConversionMatchesExactArithmeticOnRandomTrees(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	signed := func(size float64) float64 { return size * (2*random.Float64() - 1) }
	state := func(size float64) frames.State {
		return frames.State{Pose: at(signed(size), signed(size), signed(math.Pi)), Velocity: vec{signed(1e3), signed(1e3)}, Spin: signed(0.01)}
	}
	for range 150 {
		b := newBench(t, frames.Options{})
		all, sizes := []*frames.Frame{b.Root()}, map[*frames.Frame]float64{b.Root(): 1e16}
		for range 8 {
			parent := all[random.IntN(len(all))]
			child := b.frame(parent, frames.FrameDef{Script: state(sizes[parent]).After})
			all, sizes[child] = append(all, child), max(sizes[parent]/math.Pow(10, 6*random.Float64()), 10)
		}
		from, to := all[random.IntN(len(all))], all[random.IntN(len(all))]
		start := state(sizes[from])
		got, want := frames.Convert(start, from, to), convertExactly(start, from, to)

		// The error follows the size of the shared frame, and nothing outside it.
		within := 1e-14 * sizes[frames.Shared(from, to)]
		point, direction := frames.ConvertPoint(start.Position, from, to), frames.ConvertDirection(vec{1, 0}, from, to)
		dx, dy := turn(sub(want.angle, num(start.Angle)), num(1), num(0))
		for what, ratio := range map[string]float64{
			"position":  max(off(want.x, got.Position[0], got.Fine[0]), off(want.y, got.Position[1], got.Fine[1])) / within,
			"point":     max(off(want.x, point[0]), off(want.y, point[1])) / within,
			"velocity":  max(off(want.vx, got.Velocity[0]), off(want.vy, got.Velocity[1])) / (1e-10 + within),
			"angle":     max(off(want.angle, got.Angle), off(want.angle, frames.ConvertAngle(start.Angle, from, to)), off(want.spin, got.Spin)) / 1e-13,
			"direction": max(off(dx, direction[0]), off(dy, direction[1])) / 1e-13,
		} {
			if ratio > 1 {
				t.Fatalf("from depth %d to depth %d, the %s is off by %.3g times its bound", from.Depth(), to.Depth(), what, ratio)
			}
		}
	}
}

func TestTwoShipsALightYearOutConvertWithinANanometre(t *testing.T) {
	b := newBench(t, frames.Options{})
	system := b.frame(b.Root(), frames.FrameDef{Pose: at(5.7e15, 7.6e15, 0.3)})
	planet := b.frame(system, frames.FrameDef{Pose: at(1.496e11, 0, 0.7)})
	one := b.ship(planet, "one", 10, physics.State{Position: vec{92987.205, 182697.509}, Angle: 0.2}).Carried()
	two := b.ship(planet, "two", 10, physics.State{Position: vec{-192087.1, 72097.3}, Angle: -2.1}).Carried()
	if frames.Shared(one, two) != planet {
		t.Error("the ships do not share the planet")
	}
	got, want := frames.ConvertPoint(frames.Local{2, 1}, one, two), convertExactly(frames.State{Pose: at(2, 1, 0)}, one, two)
	if e := math.Hypot(off(want.x, got[0]), off(want.y, got[1])); e > 1e-9 {
		t.Errorf("off by %g m", e)
	}
}

func TestSimCoordinatesConvertThroughBothOrigins(t *testing.T) {
	b := newBench(t, frames.Options{})
	inner := b.frame(b.Root(), frames.FrameDef{Pose: at(1e16, 0, math.Pi/2)})
	b.Root().SetOrigin(frames.Local{1e16, 0})
	inner.SetOrigin(frames.Local{1024, 0})
	// Frame-local coordinates of the root step by 2 m here, and its scene's do not.
	near(t, "the point", frames.ConvertSim(frames.Sim{0.5, 0.125}, inner, b.Root()), -0.125, 1024.5, 1e-9)
}
