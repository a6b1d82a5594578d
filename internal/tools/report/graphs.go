package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/wire"
)

// Graph is one measure over a recording's time, in equal slots.
type Graph struct {
	Name, Unit, About string
	Cause             health.Cause // that it points to, if one
	Values            []float64
	Under             []float64 // a second series, or nil
	Least             float64   // the top of the scale, unless the values outgrow it
}

// maxSlots is about one for each pixel and a half.
const maxSlots = 600

// axis cuts a span of time into equal slots.
type axis struct {
	start, span time.Duration
	slots       int
}

func newAxis(start, end, finest time.Duration, most int) axis {
	span := max(end-start, 1)
	return axis{start, span, int(min(span/finest+1, time.Duration(most)))}
}

func (a axis) slotOf(at time.Duration) int {
	return min(max(int(float64(at-a.start)/float64(a.span)*float64(a.slots)), 0), a.slots-1)
}

// peaks has a sample stand for all of its span, so that a stall is as wide as it was long.
func (a axis) peaks(samples []health.Sample, value func(*health.Sample) float64) []float64 {
	values := make([]float64, a.slots)
	for i := range samples {
		s := &samples[i]
		for slot := a.slotOf(s.At - s.Span); slot <= a.slotOf(s.At) && !s.Loading; slot++ {
			values[slot] = max(values[slot], value(s))
		}
	}
	return values
}

func (a axis) sums(samples []health.Sample, value func(*health.Sample) uint16) []float64 {
	values := make([]float64, a.slots)
	for i := range samples {
		values[a.slotOf(samples[i].At)] += float64(value(&samples[i]))
	}
	return values
}

// loss is in per cent. Snapshots are few, so it is a share of those within a second either way.
func (a axis) loss(samples []health.Sample) []float64 {
	lost := a.sums(samples, func(s *health.Sample) uint16 { return s.Lost })
	got := a.sums(samples, func(s *health.Sample) uint16 { return s.Snapshots })
	reach := int(float64(time.Second) / float64(a.span) * float64(a.slots))
	loss := make([]float64, a.slots)
	for slot := range loss {
		part, whole := 0.0, 0.0
		for near := max(slot-reach, 0); near <= min(slot+reach, a.slots-1); near++ {
			part += lost[near]
			whole += lost[near] + got[near]
		}
		loss[slot] = 100 * part / max(whole, 1)
	}
	return loss
}

// The names of the graphs that only some recordings can have.
const (
	shakeGraph = "Jitter"
	tickGraph  = "Server tick"
)

func graphs(samples []health.Sample, start, end time.Duration) []Graph {
	a := newAxis(start, end, 100*time.Millisecond, maxSlots)
	times := func(value func(*health.Sample) wire.Micros) []float64 {
		return a.peaks(samples, func(s *health.Sample) float64 { return meter.Milliseconds(value(s).Duration()) })
	}
	return []Graph{
		{
			Name: "Frame time", Unit: "ms", About: "darker: the client's own work", Cause: health.Client, Least: 50,
			Values: times(func(s *health.Sample) wire.Micros { return wire.InMicros(s.FrameTime()) }),
			Under:  times(func(s *health.Sample) wire.Micros { return s.Cost }),
		},
		{
			Name: shakeGraph, Unit: "px", About: "of the picture", Cause: health.Client, Least: health.VisibleShake,
			Values: a.peaks(samples, func(s *health.Sample) float64 { return float64(s.Shake) / 1e6 }),
		},
		{
			Name: "Mispredictions", About: "darker: corrections", Least: 5,
			// Format 1 has only the corrections.
			Values: a.sums(samples, func(s *health.Sample) uint16 { return max(s.Mispredictions, s.Corrections) }),
			Under:  a.sums(samples, func(s *health.Sample) uint16 { return s.Corrections }),
		},
		{
			Name: "Visible error", Unit: "mm", About: "faded from the picture", Least: 10,
			Values: a.peaks(samples, func(s *health.Sample) float64 { return float64(s.VisibleError) / 1000 }),
		},
		{
			Name: "Moment error", Unit: "mm", About: "of what is drawn, from the server's", Least: 10,
			Values: a.peaks(samples, func(s *health.Sample) float64 { return float64(s.MomentError) / 1000 }),
		},
		{
			Name: "Round trip", Unit: "ms", About: "to the server and back", Cause: health.Network, Least: 100,
			Values: times(func(s *health.Sample) wire.Micros { return s.RoundTrip }),
		},
		{Name: "Loss", Unit: "%", About: "of snapshots, over two seconds", Cause: health.Network, Least: 10, Values: a.loss(samples)},
		{
			Name: "Arrival jitter", Unit: "ms", About: "of snapshots", Cause: health.Network, Least: 50,
			Values: times(func(s *health.Sample) wire.Micros { return s.Jitter }),
		},
		{
			Name: tickGraph, Unit: "ms", About: "its length, or its delay", Cause: health.Server, Least: 50,
			Values: times(func(s *health.Sample) wire.Micros { return s.ServerTick }),
		},
		{
			Name: "Backlog", About: "entities and chunks to come", Cause: health.Streaming, Least: 100,
			Values: a.peaks(samples, func(s *health.Sample) float64 { return float64(s.Backlog) }),
		},
	}
}

// Peak returns the highest value.
func (g Graph) Peak() float64 { return slices.Max(g.Values) }

// Top returns the round number at the top of the scale.
func (g Graph) Top() float64 { return roundUp(max(g.Peak(), g.Least), 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8) }

// roundUp returns the least of some steps, times a power of ten, that reaches a positive value.
func roundUp(value float64, steps ...float64) float64 {
	decade := math.Pow10(int(math.Floor(math.Log10(value))))
	for _, step := range steps {
		if step*decade >= value {
			return step * decade
		}
	}
	return 10 * decade
}

// Path returns the outline of some values as steps, in a box of a unit for each slot by 100.
func (g Graph) Path(values []float64) string {
	var path strings.Builder
	path.WriteString("M-1 101")
	top, last := g.Top(), -1.0
	for slot, value := range values {
		y := math.Round(1000-1000*value/top) / 10
		if y == last {
			continue
		}
		if slot > 0 {
			fmt.Fprintf(&path, "H%d", slot)
		}
		fmt.Fprintf(&path, "V%g", y)
		last = y
	}
	fmt.Fprintf(&path, "H%dV101", len(values)+1)
	return path.String()
}
