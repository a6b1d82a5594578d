package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/meter"
)

// Table is one of a report's CSV files. Times are in seconds of its recording, and a figure that was not measured is empty.
type Table struct {
	Name string
	Rows [][]string // the first names the columns
}

// Write writes the table as CSV.
func (t Table) Write(w io.Writer) error { return csv.NewWriter(w).WriteAll(t.Rows) }

func newTable(name, columns string) Table { return Table{name, [][]string{strings.Fields(columns)}} }

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// addIn adds a row that starts with the worldColumns.
func (t *Table) addIn(w *World, cells ...string) {
	t.add(append([]string{textCell(oneLine(w.Source.File)), textCell(w.Scenario), seconds(w.From)}, cells...)...)
}

const worldColumns = "file scenario world_from "

// Tables returns all that the page shows.
func (rep *Report) Tables() []Table {
	return []Table{rep.moments(), rep.players(), rep.events(), rep.goals(), rep.attempts(), rep.heat(), rep.tunings()}
}

// WriteCSV writes every moment and note, one to a row. A player to whom nothing happened has one row, with no cause.
func (rep *Report) WriteCSV(w io.Writer) error { return rep.moments().Write(w) }

func (rep *Report) moments() Table {
	t := newTable("moments", "player file at from to cause severity what command")
	for _, p := range rep.Players {
		// A player's first row after any note has the cause that the page gives.
		moments, blame := slices.Clone(p.Moments), health.Blame(p.Moments)
		slices.SortStableFunc(moments, func(a, b health.Moment) int {
			return cmp.Compare(slices.Index(blame, a.Cause), slices.Index(blame, b.Cause))
		})
		if b := p.Bug; b != nil {
			note := health.Moment{From: b.At, To: b.At, At: b.At, Cause: cmp.Or(b.Suspect, &health.Moment{}).Cause, What: b.Note}
			moments = slices.Insert(moments, 0, note)
		}
		if len(moments) == 0 {
			moments = []health.Moment{{From: p.Start, To: p.End, At: p.Start, What: p.Summary()}}
		}
		for _, m := range moments {
			t.add(textCell(p.Name), textCell(oneLine(p.File)), seconds(m.At), seconds(m.From), seconds(m.To),
				string(m.Cause), fmt.Sprintf("%.0f", m.Severity), textCell(m.What), textCell(p.Command(m.At)))
		}
	}
	return t
}

func (rep *Report) players() Table {
	t := newTable("players", "player file run platform bot played cause frames_per_s round_trip_ms loss corrections mispredictions visible_error_m moment_error_m hidden")
	for _, p := range rep.Players {
		if p.IsServer {
			continue
		}
		var run, roundTrip, corrections, mispredictions string
		if p.Run != nil {
			run = strconv.Itoa(p.Run.Number)
		}
		if p.RoundTrip != nil {
			roundTrip = number(meter.Milliseconds(*p.RoundTrip))
		}
		if p.Measured() {
			corrections, mispredictions = strconv.Itoa(p.Corrections), strconv.Itoa(p.Mispredictions)
		}
		t.add(textCell(p.Name), textCell(oneLine(p.File)), run, textCell(oneLine(p.Platform)), strconv.FormatBool(p.Bot), seconds(p.Played), string(p.Cause()),
			measured(p.FrameRate), roundTrip, measured(p.Loss), corrections, mispredictions, measured(p.VisibleError), measured(p.MomentError), seconds(p.Away))
	}
	return t
}

func (rep *Report) events() Table {
	t := newTable("events", worldColumns+"at event detail goal times player frame x y command")
	for _, w := range rep.Worlds {
		for _, e := range w.Events {
			cells := []string{
				seconds(e.At), textCell(e.Name), textCell(e.Detail), strconv.FormatBool(e.Goal), strconv.Itoa(e.Times), textCell(cmp.Or(e.Player, &Player{}).Name),
			}
			t.addIn(w, slices.Concat(cells, e.cells(), []string{textCell(w.Command(e.Player, e.At))})...)
		}
	}
	return t
}

func (rep *Report) goals() Table {
	t := newTable("goals", worldColumns+"number goal step players reached stopped median_took median_since_joining")
	for _, w := range rep.Worlds {
		for _, g := range w.Goals {
			var took, total string
			if g.Reached() > 0 {
				took, total = seconds(g.Took()), seconds(g.Total())
			}
			t.addIn(w, strconv.Itoa(g.Number), textCell(g.Name), textCell(g.Step),
				strconv.Itoa(g.Players), strconv.Itoa(g.Reached()), strconv.Itoa(len(g.Stopped())), took, total)
		}
	}
	return t
}

func (rep *Report) attempts() Table {
	t := newTable("attempts", worldColumns+"number goal step player reached from to took since_joining mostly_in x y")
	for _, w := range rep.Worlds {
		for _, g := range w.Goals {
			for _, a := range g.Attempts {
				cells := []string{
					strconv.Itoa(g.Number), textCell(g.Name), textCell(g.Step), textCell(a.Player.Name), strconv.FormatBool(a.Reached),
					seconds(a.From), seconds(a.To), seconds(a.Took), seconds(a.Total),
				}
				t.addIn(w, append(cells, a.Haunt.cells()...)...)
			}
		}
	}
	return t
}

func (rep *Report) heat() Table {
	t := newTable("heat", worldColumns+"frame_id frame aboard x y side event value")
	for _, w := range rep.Worlds {
		for _, a := range w.Areas {
			for _, heat := range append([]Heat{a.Stood}, a.Events...) {
				for _, c := range heat.Cells {
					t.addIn(w, fmt.Sprint(a.Frame.ID), textCell(a.Frame.Name), strconv.FormatBool(a.Aboard),
						number(c.X), number(c.Y), number(a.Side), textCell(heat.Name), strconv.Itoa(c.Value))
				}
			}
		}
	}
	return t
}

func (rep *Report) tunings() Table {
	t := newTable("tunables", worldColumns+"at tunable value unit")
	for _, w := range rep.Worlds {
		for _, tuning := range w.Tunings {
			t.addIn(w, seconds(tuning.At), textCell(tuning.Name), strconv.FormatFloat(tuning.Value, 'f', -1, 64), textCell(tuning.Unit))
		}
	}
	return t
}

// cells returns the frame, x and y.
func (p Position) cells() []string {
	if p.Frame == nil {
		return []string{"", "", ""}
	}
	return []string{textCell(p.Frame.Name), number(p.X), number(p.Y)}
}

func seconds(at time.Duration) string { return fmt.Sprintf("%.2f", max(at, 0).Seconds()) }

func number(value float64) string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.4f", value), "0"), ".")
}

func measured(value *float64) string {
	if value == nil {
		return ""
	}
	return number(*value)
}

// textCell keeps a spreadsheet from taking text for a formula.
func textCell(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
