package ui

import (
	"fmt"
	"strconv"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/settings"
)

// Arrivals shows streaming against its budget. The zero value is closed and empty.
type Arrivals struct {
	Open bool

	Backlog, Admitted, Time Series

	last journal.Gauges
	most int // awaited since the backlog was last empty
}

// Observe takes one drawn frame's gauges.
func (a *Arrivals) Observe(at time.Duration, g journal.Gauges) {
	a.Backlog.Add(at, float64(g.Awaited))
	a.Admitted.Add(at, float64(g.Arrivals.Last.Admitted))
	a.Time.Add(at, meter.Milliseconds(g.Arrivals.Last.Time))
	a.last, a.most = g, max(a.most, g.Awaited)
	if g.Awaited == 0 {
		a.most = 0
	}
}

// Progress returns how much of the present backlog has come in, from 0 to 1.
func (a *Arrivals) Progress() float64 { return 1 - float64(a.last.Awaited)/float64(max(a.most, 1)) }

// Draw shows the graphs if they are open, and reports whether the player flipped the budget's switch.
func (a *Arrivals) Draw(k *Kit, budget settings.Arrival) (flipped bool) {
	if !a.Open {
		return false
	}
	k.Panel("arrivals", Right, overlayWidth, func(p *Panel) {
		stats, limit := a.last.Arrivals, meter.Milliseconds(budget.Budget)
		p.Title("Arrivals", "last 10 s; dashes are the budget")
		p.Graphs(Graph{Series: &a.Backlog, Name: "Backlog", Value: strconv.Itoa(a.last.Awaited), Color: Sky, Least: 100})
		p.Graphs(
			Graph{Series: &a.Admitted, Name: "Admitted", Value: fmt.Sprintf("peak %.0f", a.Admitted.Peak()), Color: Green, Mark: float64(budget.MaxPerFrame)},
			Graph{Series: &a.Time, Name: "Time, ms", Value: "peak " + Figure(a.Time.Peak()), Color: Orange, Mark: limit})
		p.Text(Small(Faint), fmt.Sprintf("%d admitted · %d cancelled · %d failed · %d inline", stats.Admitted, stats.Cancelled, stats.Failed, stats.Inline))
		flipped = p.Toggle(fmt.Sprintf("Budget of %d or %.3g ms (%s)", budget.MaxPerFrame, limit, k.Input.Label("budget")), budget.Enabled)
	})
	return flipped
}
