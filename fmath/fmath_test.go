package fmath

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

const precision = 320

func exact(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

// exactSincos sums the series for a small part of the angle and doubles that
// back up, so it needs no value of π.
func exactSincos(angle float64) (sin, cos float64) {
	const halvings = 50
	x, s, c, term := exact(math.Ldexp(angle, -halvings)), exact(0), exact(0), exact(1)
	for n := range 40 {
		sum := [2]*big.Float{c, s}[n%2]
		if n%4 < 2 {
			sum.Add(sum, term)
		} else {
			sum.Sub(sum, term)
		}
		term.Mul(term, x).Quo(term, exact(float64(n+1)))
	}
	for range halvings {
		sc, ss := exact(0).Mul(s, c), exact(0).Mul(s, s)
		s.Add(sc, sc)
		c.Mul(c, c).Sub(c, ss)
	}
	sin, _ = s.Float64()
	cos, _ = c.Float64()
	return sin, cos
}

func angles() []float64 {
	random := rand.New(rand.NewPCG(1, 2))
	all := []float64{0, 1e-300, 1e12, -1e12}
	for i := -16.0; i <= 16; i++ {
		all = append(all, i*math.Pi/4, math.Nextafter(i*math.Pi/4, 99))
	}
	for range 3000 {
		all = append(all, (random.Float64()*2-1)*math.Pow(10, float64(random.IntN(15)-2)))
	}
	return all
}

func TestSincosAgainstExactArithmetic(t *testing.T) {
	for _, angle := range angles() {
		sin, cos := Sincos(angle)
		wantSin, wantCos := exactSincos(angle)
		if !(math.Abs(sin-wantSin) <= 3e-16 && math.Abs(cos-wantCos) <= 3e-16) {
			t.Fatalf("Sincos(%v) = %v, %v, want %v, %v", angle, sin, cos, wantSin, wantCos)
		}
	}
}

func TestHugeAnglesStillGiveADirection(t *testing.T) {
	for angle := 1e12; angle < 1e300; angle *= 1.7 {
		if sin, cos := Sincos(angle); !(math.Abs(math.Hypot(sin, cos)-1) < 1e-15 && math.Abs(Wrap(angle)) <= math.Pi) {
			t.Fatalf("at %v: sine %v, cosine %v, wrapped %v", angle, sin, cos, Wrap(angle))
		}
	}
}

func TestWrapKeepsTheDirection(t *testing.T) {
	for _, angle := range append(angles(), 3*math.Pi, -3*math.Pi, 100000000001*math.Pi, 100000000003*math.Pi, 300000000007*math.Pi) {
		sin, cos := exactSincos(angle)
		got := Wrap(angle)
		if !(math.Abs(got) <= math.Pi && math.Hypot(math.Sin(got)-sin, math.Cos(got)-cos) <= 1e-15) {
			t.Fatalf("Wrap(%v) = %v, want %v", angle, got, math.Atan2(sin, cos))
		}
	}
}

func TestAtan2AgainstTheStandardLibrary(t *testing.T) {
	for _, angle := range angles() {
		for _, length := range []float64{1e-200, 1, 1e200} {
			y, x := length*math.Sin(angle), length*math.Cos(angle)
			if got, want := Atan2(y, x), math.Atan2(y, x); !(math.Abs(got-want) <= 1e-15 && math.Abs(got) <= math.Pi) {
				t.Fatalf("Atan2(%v, %v) = %v, want %v", y, x, got, want)
			}
		}
	}
	if got := [...]float64{Atan2(0, 0), Atan2(0, 2), Atan2(2, 0), Atan2(0, -2)}; got != [...]float64{0, 0, math.Pi / 2, math.Pi} {
		t.Errorf("the axes are at %v", got)
	}
}

type pair = [2]float64

func TestProductsAreNotFused(t *testing.T) {
	// x² rounds to square, losing 2⁻⁶⁰, which a fused operation would keep.
	for _, x := range []float64{1 + 0x1p-30, -1 - 0x1p-30} {
		const square = 1 + 0x1p-29
		got := [...]float64{
			Dot(pair{x, x}, pair{x, -x}), Cross(pair{x, x}, pair{x, x}), Turn(pair{x, x}, x, x)[0],
			AddScaled(pair{-square, 0}, pair{x, 0}, x)[0], Sub(Scale(pair{x, 0}, x), pair{square, 0})[0],
		}
		if got != [len(got)]float64{} {
			t.Errorf("got %v, want zeros", got)
		}
	}
}

func TestVectors(t *testing.T) {
	for i, c := range [][2]pair{
		{Add(pair{1, 2}, pair{3, 5}), {4, 7}}, {Perp(pair{1, 2}), {-2, 1}},
		{Unit(pair{3, -4}), {0.6, -0.8}}, {Unit(pair{}), {}},
		{Limit(pair{6, 8}, 5), {3, 4}}, {Limit(pair{3, 4}, 9), {3, 4}},
		{Rotate(pair{2, 0}, math.Pi/6), {math.Sqrt(3), 1}}, {{Clamp(5, 0, 1), Clamp(-5, 0, 1)}, {1, 0}},
	} {
		if !(math.Hypot(c[0][0]-c[1][0], c[0][1]-c[1][1]) <= 1e-15) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
	if !Finite(0, math.MaxFloat64) || Finite(0, math.NaN()) || Finite(math.Inf(-1)) {
		t.Error("Finite is wrong about NaN, infinity or the largest number")
	}
}

func TestTwoSumLosesNothing(t *testing.T) {
	all := angles()[4:]
	for i, a := range all[1:] {
		sum, lost := TwoSum(a, all[i])
		got, want := exact(sum), exact(a)
		if got.Add(got, exact(lost)).Cmp(want.Add(want, exact(all[i]))) != 0 {
			t.Fatalf("TwoSum(%v, %v) = %v, %v", a, all[i], sum, lost)
		}
	}
}
