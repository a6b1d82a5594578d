package ui

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/net/transport"
)

// overlayWidth is shared by the overlays, so that they stack in one column.
const overlayWidth = 310

// NetGraph gives each cause of a bad game its own graph. The zero value is closed and empty.
type NetGraph struct {
	Open bool
	// InputDelay is the setting, in ticks. Draw lets the player change it, if there is a link.
	InputDelay int

	RoundTrip, Loss, Bandwidth, Corrections, Mispredictions, VisibleError, MomentError, Lead, ServerTick, FrameTime Series

	last    journal.Gauges
	lastAt  time.Duration
	editing bool
}

// Observe takes one drawn frame's gauges.
func (n *NetGraph) Observe(at time.Duration, g journal.Gauges) {
	n.RoundTrip.Add(at, meter.Milliseconds(g.RoundTrip))
	n.Loss.Add(at, 100*g.Loss)
	n.Bandwidth.Add(at, g.BytesPerS/1000)
	n.Corrections.Add(at, float64(max(g.Corrections-n.last.Corrections, 0)))
	n.Mispredictions.Add(at, float64(max(g.Mispredictions-n.last.Mispredictions, 0)))
	n.VisibleError.Add(at, 1000*g.VisibleError)
	n.MomentError.Add(at, 1000*g.MomentError)
	n.Lead.Add(at, g.Lead)
	n.ServerTick.Add(at, meter.Milliseconds(g.ServerTick))
	// The time between drawn frames also shows a stall in the driver or the system, which the client's own time does not.
	if n.lastAt != 0 {
		n.FrameTime.Add(at, meter.Milliseconds(max(at-n.lastAt, g.FrameTime)))
	}
	n.last, n.lastAt = g, at
}

// Draw shows the graphs if they are open, and the link's conditions unless it is nil.
func (n *NetGraph) Draw(k *Kit, link *transport.Link, tick time.Duration) {
	if !n.Open {
		return
	}
	graph := func(s *Series, name, format string, color uint32, least float64) Graph {
		return Graph{Series: s, Name: name, Value: fmt.Sprintf(format, s.At(1)), Color: color, Least: least}
	}
	k.Panel("net", Right, overlayWidth, func(p *Panel) {
		p.Title("Net graph", "last 10 s")
		corrections := graph(&n.Corrections, "Corrections", "%.0f", Vermilion, 2)
		corrections.Value = strconv.Itoa(n.last.Corrections) + " in all"
		mispredictions := graph(&n.Mispredictions, "Mispredictions", "%.0f", Purple, 2)
		mispredictions.Value = strconv.Itoa(n.last.Mispredictions) + " in all"
		server := graph(&n.ServerTick, "Server tick", "%.1f ms", Yellow, 20)
		server.Mark = meter.Milliseconds(tick)
		p.Graphs(graph(&n.RoundTrip, "Round trip", "%.0f ms", Sky, 50), graph(&n.Loss, "Loss", "%.1f%%", Orange, 10))
		p.Graphs(corrections, mispredictions)
		p.Graphs(graph(&n.VisibleError, "Visible error", "%.0f mm", Vermilion, 100), graph(&n.MomentError, "Moment error", "%.0f mm", Orange, 100))
		p.Graphs(graph(&n.Bandwidth, "Bandwidth in", "%.1f kB/s", Green, 10), graph(&n.Lead, "Clock lead", "%.1f ticks", Purple, 10))
		p.Graphs(server, graph(&n.FrameTime, "Client frame", "%.1f ms", Green, 50))
		p.Text(Small(Faint), fmt.Sprintf("%d late inputs · %d resyncs · %d pose moves\n%d bodies predicted; the rest drawn %.0f ms behind\nThe client's own work takes %.1f ms of a frame",
			n.last.LateInputs, n.last.Resyncs, n.last.PoseMoves, n.last.Predicted, meter.Milliseconds(n.last.Delay), meter.Milliseconds(n.last.FrameTime)))
		if link != nil {
			n.drawLink(p, link)
			delay := fmt.Sprintf("%d ticks, %.0f ms", n.InputDelay, meter.Milliseconds(time.Duration(n.InputDelay)*tick))
			n.InputDelay = min(max(n.InputDelay+p.Stepper("Input delay", delay), 0), settings.MaxInputDelay)
		}
	})
}

func (n *NetGraph) drawLink(p *Panel, link *transport.Link) {
	const ms = time.Millisecond
	presets := []transport.Conditions{{}, {RTT: 60 * ms, Jitter: 5 * ms}, {RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.05}, {RTT: 300 * ms, Jitter: 50 * ms, Loss: 0.1}}
	c := link.Conditions()
	p.Row(4)
	if chosen := p.Choice(slices.Index(presets, c), "Perfect", "Good", "Poor", "Awful"); chosen >= 0 {
		c = presets[chosen]
	}
	n.editing = n.editing != p.Toggle("Set the link in detail", n.editing)
	if n.editing {
		editConditions(p, &c)
	}
	if c != link.Conditions() {
		link.SetConditions(c)
	}
}

func editConditions(p *Panel, c *transport.Conditions) {
	delay := func(name string, d *time.Duration, notches ...float64) {
		if step := p.Stepper(name, fmt.Sprintf("%.0f ms", meter.Milliseconds(*d))); step != 0 {
			*d = time.Duration(notch(meter.Milliseconds(*d), step, notches...)) * time.Millisecond
		}
	}
	share := func(name string, value *float64) {
		*value = notch(*value, p.Stepper(name, fmt.Sprintf("%.3g%%", 100**value)), 0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
	}
	delay("Added round trip", &c.RTT, 0, 25, 50, 100, 150, 200, 300, 500, 1000)
	delay("Jitter", &c.Jitter, 0, 5, 10, 20, 30, 50, 100)
	share("Loss", &c.Loss)
	if step := p.Stepper("Lost in a row", fmt.Sprintf("%.3g", max(c.Burst, 1))); step != 0 {
		c.Burst = notch(max(c.Burst, 1), step, 1, 2, 4, 8, 16)
	}
	share("Duplicated", &c.Duplicate)
	share("Reordered", &c.Reorder)
	limit, text := math.Inf(1), "none"
	if c.Bandwidth > 0 {
		limit, text = float64(c.Bandwidth), fmt.Sprintf("%.4g kB/s", float64(c.Bandwidth)/1000)
	}
	limit = notch(limit, p.Stepper("Bandwidth cap", text), 8e3, 16e3, 32e3, 64e3, 128e3, 256e3, 1e6, math.Inf(1))
	c.Bandwidth = 0
	if !math.IsInf(limit, 1) {
		c.Bandwidth = int(limit)
	}
}

// notch returns the nearest of some rising values that lies a step above or below a value, if there is one.
func notch(value float64, step int, notches ...float64) float64 {
	i, exact := slices.BinarySearch(notches, value)
	if step < 0 || exact {
		i += step
	}
	if step == 0 || i < 0 || i >= len(notches) {
		return value
	}
	return notches[i]
}
