// Package precision measures where the renderer draws things against where they are.
//
// [Run] is the `client precision` command. [Exact] and [ExactScreen] are the
// reference, in 256-bit arithmetic, and share no code with the renderer.
package precision

import (
	"math/big"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

const (
	bits = 256
	tau  = "6.2831853071795864769252867665590057683943387987502116419498891846156328125724180"
)

func zero() *big.Float                { return new(big.Float).SetPrec(bits) }
func number(v float64) *big.Float     { return zero().SetFloat64(v) }
func sum(a, b *big.Float) *big.Float  { return zero().Add(a, b) }
func diff(a, b *big.Float) *big.Float { return zero().Sub(a, b) }
func mul(a, b *big.Float) *big.Float  { return zero().Mul(a, b) }

func rounded(v *big.Float) float64 {
	f, _ := v.Float64()
	return f
}

// sincos sums the Taylor series, after taking off whole turns.
func sincos(angle *big.Float) (sin, cos *big.Float) {
	turn, _ := zero().SetString(tau)
	turns, _ := zero().Quo(angle, turn).Int(nil)
	angle = diff(angle, mul(zero().SetInt(turns), turn))
	series, term := [4]*big.Float{zero(), zero(), zero(), zero()}, number(1)
	for k := 0; term.Sign() != 0 && term.MantExp(nil) > -200; k++ {
		series[k%4].Add(series[k%4], term)
		term.Quo(term.Mul(term, angle), big.NewFloat(float64(k+1)))
	}
	return diff(series[1], series[3]), diff(series[0], series[2])
}

// Exact is a pose held to 60 digits. Its methods leave it unchanged.
type Exact struct{ x, y, sin, cos *big.Float }

func newExact(x, y, angle *big.Float) Exact {
	sin, cos := sincos(angle)
	return Exact{x, y, sin, cos}
}

// Exactly takes a finite pose's numbers as they stand.
func Exactly(p frames.Pose) Exact {
	return newExact(sum(number(p.Position[0]), number(p.Fine[0])), sum(number(p.Position[1]), number(p.Fine[1])), number(p.Angle))
}

// Compose takes a pose relative to e, and returns it in e's own frame.
func (e Exact) Compose(inner Exact) Exact {
	return Exact{
		sum(e.x, diff(mul(e.cos, inner.x), mul(e.sin, inner.y))),
		sum(e.y, sum(mul(e.sin, inner.x), mul(e.cos, inner.y))),
		sum(mul(e.sin, inner.cos), mul(e.cos, inner.sin)),
		diff(mul(e.cos, inner.cos), mul(e.sin, inner.sin)),
	}
}

// Relative takes a pose in the same frame as e, and returns it relative to e.
func (e Exact) Relative(outer Exact) Exact {
	back := Exact{zero(), zero(), zero().Neg(e.sin), e.cos}
	return back.Compose(Exact{diff(outer.x, e.x), diff(outer.y, e.y), outer.sin, outer.cos})
}

// Pose returns e, rounded to two float64 values a coordinate and with no angle.
func (e Exact) Pose() frames.Pose {
	x, y := rounded(e.x), rounded(e.y)
	return frames.Pose{Position: frames.Local{x, y}, Fine: [2]float64{rounded(diff(e.x, number(x))), rounded(diff(e.y, number(y)))}}
}

// OnScreen returns where a camera at eye shows e. Both are in one frame.
func (e Exact) OnScreen(eye Exact, camera render.Camera) render.Point {
	seen, centre := eye.Relative(e), camera.Viewport.Centre()
	return render.Point{centre[0] + camera.Zoom*rounded(seen.x), centre[1] - camera.Zoom*rounded(seen.y)}
}

// InRoot takes a pose in a frame out to the root, through the frames' shown poses.
func InRoot(f *frames.Frame, pose frames.Pose) Exact {
	e := Exactly(pose)
	for ; f.Parent() != nil; f = f.Parent() {
		e = Exactly(f.Shown()).Compose(e)
	}
	return e
}

// ExactScreen returns where a pose in a frame belongs on the screen.
func ExactScreen(a anchor.Anchor, camera render.Camera, f *frames.Frame, pose frames.Pose) render.Point {
	return InRoot(f, pose).OnScreen(InRoot(a.Frame, a.Pose), camera)
}
