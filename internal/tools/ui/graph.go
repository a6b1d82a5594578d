package ui

import (
	"math"
	"strconv"
	"time"

	"github.com/orrery/orrery/render"
)

// A Series has this many slots of this length.
const (
	seriesSlots = 100
	seriesSlot  = 100 * time.Millisecond
)

// Series is the last ten seconds of a value. Each tenth of a second keeps its
// highest sample, so no spike is lost. The zero value is empty.
type Series struct {
	Last float64

	values [seriesSlots]float64
	newest int64
	used   int
}

// Add takes a sample at a time. The time since the last one takes the same value.
func (s *Series) Add(at time.Duration, value float64) {
	slot := int64(at / seriesSlot)
	if s.used == 0 || slot < s.newest {
		s.newest, s.used = slot-1, 0
	}
	for s.newest = max(s.newest, slot-seriesSlots); s.newest < slot; {
		s.newest++
		s.values[s.newest%seriesSlots], s.used = value, min(s.used+1, seriesSlots)
	}
	s.values[slot%seriesSlots], s.Last = max(s.values[slot%seriesSlots], value), value
}

// At returns the value of a number of slots ago.
func (s *Series) At(age int) float64 {
	if age >= s.used {
		return 0
	}
	return s.values[(s.newest-int64(age))%seriesSlots]
}

// Peak returns the highest value.
func (s *Series) Peak() (peak float64) {
	for age := range s.used {
		peak = max(peak, s.At(age))
	}
	return peak
}

// Graph is how to draw a Series.
type Graph struct {
	Series      *Series
	Name, Value string
	Color       uint32
	Least       float64 // the top of the scale, until the series outgrows it
	Mark        float64 // a line across, such as a budget; zero is none
}

// Graphs adds a row of graphs side by side.
func (p *Panel) Graphs(graphs ...Graph) {
	row := p.Row(54)
	width := (row.W + margin) / float64(len(graphs))
	for i, g := range graphs {
		p.Kit.Graph(render.Rect{X: row.X + float64(i)*width, Y: row.Y, W: width - margin, H: row.H - 4}, g)
	}
}

// Graph draws a graph, under its name and value, with the top of its scale in the corner.
func (k *Kit) Graph(box render.Rect, g Graph) {
	head := render.Rect{X: box.X, Y: box.Y, W: box.W, H: 16}
	head.W -= k.Label(head, Aligned(Small(Ink), render.Right), g.Value) + 4
	k.Label(head, Small(Faint), g.Name)
	box.Y, box.H = box.Y+head.H, box.H-head.H
	k.Fill(box, wash(0.07))
	top := roundUp(max(g.Least, g.Mark*1.2, g.Series.Peak()))
	height := func(value float64) float64 { return box.Y + box.H - 1 - (box.H-2)*max(value, 0)/top }
	var points [seriesSlots]render.Point
	for age := range g.Series.used {
		x, y := box.X+box.W*(1-(float64(age)+0.5)/seriesSlots), height(g.Series.At(age))
		points[age] = render.Point{x, y}
	}
	if g.Mark > 0 {
		for x := box.X; x < box.X+box.W-4; x += 8 {
			k.Fill(render.Rect{X: x, Y: height(g.Mark), W: 4, H: 1}, wash(0.6))
		}
	}
	if g.Series.used > 1 {
		k.Line(1.5, render.RGB(g.Color), points[:g.Series.used]...)
	}
	scale := Small(Faint)
	scale.Size = 9
	k.Text(render.Point{box.X + 3, box.Y}, scale, strconv.FormatFloat(top, 'g', 6, 64))
}

// roundUp returns the next of 1, 2, 5, 10, 20 and so on.
func roundUp(value float64) float64 {
	if !(value > 0) {
		return 1
	}
	unit := math.Pow(10, math.Floor(math.Log10(value)))
	for _, step := range [...]float64{1, 2, 5} {
		if value <= step*unit {
			return step * unit
		}
	}
	return 10 * unit
}
