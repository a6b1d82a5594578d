package fmath

import "math"

// A quarter turn as the sum of two float64 values, good to 32 digits.
const (
	quarterHigh = 0x1.921fb54442d18p0
	quarterLow  = math.Pi/2 - quarterHigh
)

// countable brings down an angle whose quarter turns a float64 cannot count.
// Its direction means little by then, but its sine must still be a sine.
func countable(angle float64) float64 {
	if math.Abs(angle) > 1e14 {
		return math.Mod(angle, 2*math.Pi)
	}
	return angle
}

// Sincos returns the sine and cosine of an angle, within 3e-16 up to 1e12 rad.
func Sincos(angle float64) (sin, cos float64) {
	x, quarters := angle, 0.0
	if math.Abs(angle) > math.Pi/4 {
		angle = countable(angle)
		quarters = math.Floor(float64(angle*(2/math.Pi)) + 0.5)
		x = math.FMA(-quarters, quarterLow, math.FMA(-quarters, quarterHigh, angle))
	}
	// Taylor series, whose next terms are below 1e-17 within an eighth of a turn.
	z := float64(x * x)
	s := -1.0/1307674368000 + float64(z*(1.0/355687428096000))
	s = 1.0/6227020800 + float64(z*s)
	s = -1.0/39916800 + float64(z*s)
	s = 1.0/362880 + float64(z*s)
	s = -1.0/5040 + float64(z*s)
	s = 1.0/120 + float64(z*s)
	s = -1.0/6 + float64(z*s)
	s = x + float64(float64(x*z)*s)
	c := -1.0/87178291200 + float64(z*(1.0/20922789888000))
	c = 1.0/479001600 + float64(z*c)
	c = -1.0/3628800 + float64(z*c)
	c = 1.0/40320 + float64(z*c)
	c = -1.0/720 + float64(z*c)
	c = 1.0/24 + float64(z*c)
	c = -0.5 + float64(z*c)
	c = 1 + float64(z*c)
	switch int64(quarters) & 3 {
	case 1:
		return c, -s
	case 2:
		return -s, -c
	case 3:
		return -c, s
	}
	return s, c
}

// Atan2 returns the angle of the vector (x, y), from -π to π, and zero for zero.
func Atan2(y, x float64) float64 {
	if x == 0 && y == 0 {
		return 0
	}
	// A guess within 0.08 rad, then steps that each cube the error.
	var angle float64
	if math.Abs(x) >= math.Abs(y) {
		angle = float64(math.Pi / 4 * (y / x))
		if x < 0 {
			angle += math.Copysign(math.Pi, y)
		}
	} else {
		angle = math.Copysign(math.Pi/2, y) - float64(math.Pi/4*(x/y))
	}
	for range 3 {
		sin, cos := Sincos(angle)
		angle += (float64(y*cos) - float64(x*sin)) / (float64(x*cos) + float64(y*sin))
	}
	return angle
}

// Wrap returns the same direction as an angle from -π to π.
func Wrap(angle float64) float64 {
	if math.Abs(angle) <= math.Pi {
		return angle
	}
	angle = countable(angle)
	quarters := 4 * math.Floor(float64(angle*(0.5/math.Pi))+0.5)
	wrapped := math.FMA(-quarters, quarterLow, math.FMA(-quarters, quarterHigh, angle))
	// Rounding can miscount the turns of an angle near half a turn.
	if math.Abs(wrapped) > math.Pi {
		wrapped -= math.Copysign(2*math.Pi, wrapped)
	}
	return wrapped
}
