package art

import "math"

// Dice is a seed that gives a sequence of numbers.
type Dice uint64

// DiceAt returns the dice that belong to a cell of a grid.
func DiceAt(seed uint64, x, y int64) Dice {
	return Dice(scramble(seed*0xd1342543de82ef95 + uint64(x)*0x9e3779b97f4a7c15 + uint64(y)*0xc2b2ae3d27d4eb4f))
}

func scramble(h uint64) uint64 {
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

func (d Dice) share() float64 { return float64(int64(d>>11)) * 0x1p-53 }

// Roll returns the next number, from 0 up to 1.
func (d *Dice) Roll() float64 {
	*d += 0x9e3779b97f4a7c15
	return Dice(scramble(uint64(*d))).share()
}

// Between returns the next number, from low up to high.
func (d *Dice) Between(low, high float64) float64 { return low + (high-low)*d.Roll() }

// Pick returns the next number, from 0 up to but not including n.
func (d *Dice) Pick(n int) int { return int(d.Roll() * float64(n)) }

// Smoothstep rises smoothly from 0 to 1 as x goes from one value to another.
func Smoothstep(from, to, x float64) float64 {
	t := (x - from) / (to - from)
	switch {
	case t <= 0:
		return 0
	case t >= 1:
		return 1
	}
	return t * t * (3 - 2*t)
}

// Noise is smooth, from 0 to 1, with features one unit wide.
func Noise(seed uint64, x, y float64) float64 {
	left, bottom := math.Floor(x), math.Floor(y)
	u := x - left
	v := y - bottom
	i := int64(left)
	j := int64(bottom)
	u, v = u*u*(3-2*u), v*v*(3-2*v)
	a, b := DiceAt(seed, i, j).share(), DiceAt(seed, i+1, j).share()
	c, d := DiceAt(seed, i, j+1).share(), DiceAt(seed, i+1, j+1).share()
	low, high := a+(b-a)*u, c+(d-c)*u
	return low + (high-low)*v
}

// Fractal is Noise with finer octaves added, each turned so that the grid does not show.
func Fractal(seed uint64, x, y float64, octaves int) float64 {
	sum, weight := 0.5, 0.6
	for range octaves {
		sum += weight * (Noise(seed, x, y) - 0.5)
		x, y, weight, seed = 1.7*x-1.2*y, 1.2*x+1.7*y, weight/2, seed+1
	}
	return sum
}

// LoopNoise is smooth, from 0 to 1, with a whole number of features in each turn.
func LoopNoise(seed uint64, turns float64, features int64) float64 {
	at := (turns - math.Floor(turns)) * float64(features)
	i := int64(at)
	a, b := DiceAt(seed, i%features, 0).share(), DiceAt(seed, (i+1)%features, 0).share()
	return a + (b-a)*Smoothstep(0, 1, at-float64(i))
}
