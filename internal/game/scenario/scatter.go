package scenario

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// Positions returns where the copies stand: one to a cell of a grid, from the
// bottom left, each moved at random as far as keeps a square of that size in
// its cell. A single thing stands at the centre. A spread that is too small
// grows, so nothing ever overlaps. The result is the same on every processor.
func (s Scatter) Positions(centre mgl64.Vec2, size float64, seed int64) []mgl64.Vec2 {
	if s.Count <= 1 {
		return []mgl64.Vec2{centre}
	}
	columns := s.columns(size)
	rows := (s.Count + columns - 1) / columns
	random := rand.New(rand.NewPCG(uint64(seed), uint64(s.Count)))
	place := func(cell, cells int, spread float64) float64 {
		pitch := max(spread/float64(cells), size)
		middle := float64(2*cell+1-cells) / 2
		return float64(middle*pitch) + float64((float64(random.Float64())-0.5)*(pitch-size))
	}
	positions := make([]mgl64.Vec2, s.Count)
	for i := range positions {
		offset := mgl64.Vec2{place(i%columns, columns, s.Spread[0]), place(i/columns, rows, s.Spread[1])}
		positions[i] = fmath.Add(centre, offset)
	}
	return positions
}

// columns picks the squarest cells that still hold a thing each way.
func (s Scatter) columns(size float64) int {
	count := float64(s.Count)
	square := math.Round(math.Sqrt(count * max(s.Spread[0], size, tiny) / max(s.Spread[1], size, tiny)))
	fewest, most := math.Ceil(count/slots(s.Spread[1], size)), slots(s.Spread[0], size)
	if fewest <= most {
		square = fmath.Clamp(square, fewest, most)
	}
	return int(fmath.Clamp(square, 1, count))
}

// tiny keeps a length of zero out of divisions, and forgives the rounding in 2.4/0.8.
const tiny = 1e-9

// slots returns how many things fit along a length. A length of zero is one row.
func slots(length, size float64) float64 {
	return max(1, math.Floor(length/max(size, tiny)+tiny))
}
