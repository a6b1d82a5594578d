package report

import (
	"cmp"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/health"
)

//go:embed page
var pageFiles embed.FS

// maxListed is how many moments a player's table has, and the table of all players'.
const maxListed = 8

// dash stands for a figure that was not measured.
const dash = "–"

type page struct {
	Groups   []group
	Sections []section
	Worst    []row // nil with one player, whose own table says the same
	Worlds   []worldView
}

// group is the summary's rows for one run of a server, or for the players' own recordings.
type group struct {
	Run      *Run
	Sections []section
}

type section struct {
	*Player
	Anchor string
	Open   bool // or else its graphs are folded away
	Rows   []row
	Ticks  []tick
}

type row struct {
	health.Moment
	Rank         int // within its player's
	Name, Anchor string
	Command      string
}

type tick struct {
	At    time.Duration
	Label string
}

// WriteHTML writes one page that needs no other file, and no script.
func (rep *Report) WriteHTML(w io.Writer) error {
	var p page
	for i, player := range rep.Players {
		s := sectionOf(player, fmt.Sprint("player-", i+1))
		s.Open = len(rep.Players) == 1 || player.Bug != nil || len(player.Sightings) > 0
		p.Sections = append(p.Sections, s)
		if len(p.Groups) == 0 || p.Groups[len(p.Groups)-1].Run != player.Run {
			p.Groups = append(p.Groups, group{Run: player.Run})
		}
		last := &p.Groups[len(p.Groups)-1]
		last.Sections = append(last.Sections, s)
	}
	if len(rep.Players) > 1 {
		p.Worst = worstOf(p.Sections)
	}
	for i, world := range rep.Worlds {
		p.Worlds = append(p.Worlds, viewOf(world, fmt.Sprint("world-", i+1)))
	}
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"clock": Clock, "when": when, "figure": health.Figure, "length": health.Length, "count": health.Count, "line": oneLine,
		"times":   times,
		"seconds": func(n int) string { return Clock(time.Duration(n)*time.Second, 0) },
		"png": func(data []byte) template.URL {
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

func sectionOf(p *Player, anchor string) section {
	s := section{Player: p, Anchor: anchor, Ticks: ticks(p.Start, p.End)}
	for i, m := range p.Moments[:min(len(p.Moments), maxListed)] {
		s.Rows = append(s.Rows, row{m, i + 1, p.Name, anchor, p.Command(m.At)})
	}
	return s
}

func worstOf(sections []section) (worst []row) {
	for _, s := range sections {
		for _, r := range s.Rows {
			// A stall of the server is listed once, and not for each who felt it.
			if s.IsServer || s.Run == nil || r.Cause != health.Server || !r.Spike {
				worst = append(worst, r)
			}
		}
	}
	slices.SortStableFunc(worst, func(a, b row) int { return cmp.Compare(b.Severity, a.Severity) })
	return worst[:min(len(worst), maxListed)]
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return health.Count(n, "time")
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

// Percent returns how far through the recording a time is.
func (p *Player) Percent(at time.Duration) float64 { return percentOf(at, p.Start, p.End) }

// InBrowser reports whether the player's client was the browser's.
func (p *Player) InBrowser() bool { return p.Platform == "js/wasm" }

// figure is one of the summary's.
type figure struct{ Name, Value string }

// Figures returns those of the summary, in the order of its columns.
func (s section) Figures() []figure {
	list := []figure{{"Frames a second", dash}, {"Round trip", dash}, {"Loss", dash}, {"Corrections", dash}, {"Visible error", dash}, {"Moment error", dash}}
	if s.FrameRate != nil {
		list[0].Value = health.Figure(*s.FrameRate)
		list[3].Value = fmt.Sprint(s.Corrections)
		list[4].Value = health.Length(*s.VisibleError)
	}
	if s.MomentError != nil {
		list[5].Value = health.Length(*s.MomentError)
	}
	if s.RoundTrip != nil {
		list[1].Value = health.Time(*s.RoundTrip)
	}
	if s.Loss != nil {
		list[2].Value = health.Figure(100**s.Loss) + "%"
	}
	return list
}

// SlowFrame returns the time that one drawn frame in a hundred took, if that is known.
func (s section) SlowFrame() string {
	if s.FrameP99 == 0 {
		return ""
	}
	return health.Time(s.FrameP99)
}

// Pins returns the rows with the worst last, so that its pin lies on top.
func (s section) Pins() []row {
	pins := slices.Clone(s.Rows)
	slices.Reverse(pins)
	return pins
}
