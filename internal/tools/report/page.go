package report

import (
	"cmp"
	_ "embed" // for the page
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

//go:embed page.html
var pageTemplate string

// mostListed is how many moments a player's table has, and the table of all players'.
const mostListed = 8

type page struct {
	Players []section
	Worst   []row // nil with one player, whose own table says the same
}

type section struct {
	Player
	Anchor string
	Rows   []row
	Ticks  []tick
}

type row struct {
	Moment
	Rank         int // within its player's
	Name, Anchor string
	Command      string
}

type tick struct {
	At    time.Duration
	Label string
}

// WriteHTML writes one page that needs no other file, and no script.
func WriteHTML(w io.Writer, players []Player) error {
	var p page
	for i, player := range players {
		s := section{Player: player, Anchor: fmt.Sprint("player-", i+1), Ticks: ticks(player.Start, player.End)}
		for rank, m := range player.Moments[:min(len(player.Moments), mostListed)] {
			s.Rows = append(s.Rows, row{m, rank + 1, player.Name, s.Anchor, player.Command(m.At)})
		}
		if p.Players = append(p.Players, s); len(players) > 1 {
			p.Worst = append(p.Worst, s.Rows...)
		}
	}
	slices.SortStableFunc(p.Worst, func(a, b row) int { return cmp.Compare(b.Severity, a.Severity) })
	p.Worst = p.Worst[:min(len(p.Worst), mostListed)]
	t, err := template.New("page").Funcs(template.FuncMap{
		"clock": Clock, "figure": figure, "line": oneLine,
		"png": func(data []byte) template.URL {
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

func ticks(start, end time.Duration) (list []tick) {
	step := 100 * time.Hour
	for _, seconds := range []int{36000, 7200, 3600, 1800, 600, 300, 120, 60, 30, 15, 10, 5, 2, 1} {
		if shorter := time.Duration(seconds) * time.Second; end-start < 12*shorter {
			step = shorter
		}
	}
	for at := (start + step - 1).Truncate(step); at <= end; at += step {
		list = append(list, tick{at, Clock(at, 0)})
	}
	return list
}

// Length returns the game time that the recording covers.
func (p Player) Length() time.Duration { return p.End - p.Start }

// Percent returns how far through the recording a time is.
func (p Player) Percent(at time.Duration) float64 {
	return math.Round(1e4*float64(max(at-p.Start, 0))/float64(max(p.Length(), 1))) / 100
}

// Peak returns the highest value.
func (g Graph) Peak() float64 { return slices.Max(g.Values) }

// Top returns the round number at the top of the scale.
func (g Graph) Top() float64 {
	wanted := max(g.Peak(), g.Least)
	decade := math.Pow10(int(math.Floor(math.Log10(wanted))))
	for _, step := range []float64{1, 1.5, 2, 2.5, 3, 4, 5, 6, 8} {
		if step*decade >= wanted {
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
		if y := math.Round(1000-1000*value/top) / 10; y != last {
			if last = y; slot > 0 {
				fmt.Fprintf(&path, "H%d", slot)
			}
			fmt.Fprintf(&path, "V%g", y)
		}
	}
	fmt.Fprintf(&path, "H%dV101", len(values)+1)
	return path.String()
}

// WriteCSV writes every moment and note, one to a row.
func WriteCSV(w io.Writer, players []Player) error {
	rows := [][]string{{"player", "file", "at", "from", "to", "cause", "severity", "what", "command"}}
	seconds := func(at time.Duration) string { return fmt.Sprintf("%.2f", max(at, 0).Seconds()) }
	for _, p := range players {
		moments := p.Moments
		if b := p.Bug; b != nil {
			note := Moment{From: b.At, To: b.At, At: b.At, Cause: cmp.Or(b.Suspect, &Moment{}).Cause, What: b.Note}
			moments = append([]Moment{note}, moments...)
		}
		for _, m := range moments {
			rows = append(rows, []string{
				textCell(p.Name), textCell(oneLine(p.File)), seconds(m.At), seconds(m.From), seconds(m.To),
				string(m.Cause), fmt.Sprintf("%.0f", m.Severity), textCell(m.What), p.Command(m.At),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// textCell keeps a spreadsheet from taking text for a formula.
func textCell(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

// Pins returns the rows with the worst last, so that its pin lies on top.
func (s section) Pins() []row {
	pins := slices.Clone(s.Rows)
	slices.Reverse(pins)
	return pins
}
