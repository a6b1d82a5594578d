package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/journal"
)

// mapWidth is that of a map's own coordinates, in which y is down. A browser draws with float32, so a frame's would not do.
const mapWidth = 1000.0

// worldView is a World as the page draws it.
type worldView struct {
	*World
	Anchor  string
	Ticks   []tick
	Snags   []snagView
	Lanes   []lane
	Legend  []shade
	Maps    []mapView
	Omitted int // maps
}

type snagView struct {
	Snag
	Letter string
	// These are the anchors of the maps that show its Haunt and its Berth, or empty.
	Map, BerthMap string
}

// lane is one player's timeline.
type lane struct {
	Name  string
	Bands []band
	Goals []pin
	Stuck *band
	// Haunt is the one spot at which they spent most time.
	Haunt     Position
	HauntTime time.Duration
}

// band is a stretch of a lane, in per cent.
type band struct {
	Left, Width float64
	Shade       int
	Title       string
}

type pin struct {
	Left, Top    float64 // per cent
	Label, Title string
}

// shade is the colour of a frame in the lanes. Those past the last share one.
type shade struct {
	Number int
	Name   string
}

const shades = 6

type mapView struct {
	*Area
	Anchor string
	Pins   []pin
}

func viewOf(w *World, anchor string) worldView {
	const maxMaps = 10
	view := worldView{World: w, Anchor: anchor, Ticks: ticks(w.From, w.To)}
	for i, snag := range w.Snags() {
		view.Snags = append(view.Snags, snagView{Snag: snag, Letter: string(rune('A' + i))})
	}
	for i, area := range w.Areas {
		m := mapView{Area: area, Anchor: fmt.Sprint(anchor, "-map-", i+1)}
		view.pinSnags(&m)
		if i < maxMaps || m.Pins != nil {
			view.Maps = append(view.Maps, m)
		}
	}
	view.Omitted = len(w.Areas) - len(view.Maps)
	shadeOf := view.shadeFrames()
	for _, track := range w.Tracks {
		view.Lanes = append(view.Lanes, view.laneOf(track, shadeOf))
	}
	return view
}

func (v *worldView) pinSnags(m *mapView) {
	const crowded = 5 // per cent of the map
	for i := range v.Snags {
		snag := &v.Snags[i]
		spot, shownOn := snag.Haunt, &snag.Map
		if m.Aboard {
			spot, shownOn = snag.Berth, &snag.BerthMap
		}
		if *shownOn != "" || spot.Frame != m.Frame || !m.Box.holds(spot) {
			continue
		}
		*shownOn = m.Anchor
		x, y := m.place(spot.X, spot.Y)
		added := pin{Left: math.Round(1000*x/mapWidth) / 10, Top: math.Round(1000*y/m.Height()) / 10, Label: snag.Letter, Title: snag.Label()}
		under := slices.IndexFunc(m.Pins, func(p pin) bool { return math.Hypot(p.Left-added.Left, p.Top-added.Top) < crowded })
		if under < 0 {
			m.Pins = append(m.Pins, added)
		} else {
			m.Pins[under].Label += " " + added.Label
		}
	}
}

// shadeFrames gives the frames in which most time was spent a colour each.
func (v *worldView) shadeFrames() map[*Frame]int {
	shadeOf := map[*Frame]int{}
	for _, area := range v.Areas {
		if shadeOf[area.Frame] != 0 || area.Spent == 0 || area.Aboard {
			continue
		}
		if len(shadeOf) == shades {
			v.Legend = append(v.Legend, shade{0, "elsewhere"})
			break
		}
		shadeOf[area.Frame] = len(shadeOf) + 1
		v.Legend = append(v.Legend, shade{len(shadeOf), area.Frame.Name})
	}
	return shadeOf
}

func (v *worldView) laneOf(track *Track, shadeOf map[*Frame]int) lane {
	l := lane{Name: track.Player.Name}
	l.Haunt, l.HauntTime = hauntOf(track.Positions)
	// A long evening has many positions to a pixel.
	step := max(len(track.Positions)/maxSlots, 1)
	gap := time.Duration(step+1) * time.Second
	for i := 0; i < len(track.Positions); {
		first := track.Positions[i]
		last := first
		for i += step; i < len(track.Positions); i += step {
			next := track.Positions[i]
			if next.Frame != first.Frame || next.At-last.At > gap {
				break
			}
			last = next
		}
		span := Span{first.At, last.At + time.Duration(step)*time.Second}
		l.Bands = append(l.Bands, v.band(span, shadeOf[first.Frame], first.Frame.Name))
	}
	for _, goal := range v.Goals {
		for _, a := range goal.Attempts {
			switch {
			case a.Player != track.Player:
			case a.Reached:
				l.Goals = append(l.Goals, pin{Left: v.Percent(a.To), Label: fmt.Sprint(goal.Number), Title: goal.Label() + ", at " + Clock(a.To, 0)})
			case l.Stuck == nil:
				l.Stuck = new(v.band(a.Span, 0, "Still trying: "+goal.Label()))
			}
		}
	}
	slices.SortStableFunc(l.Goals, func(a, b pin) int { return cmp.Compare(a.Left, b.Left) })
	return l
}

func (v *worldView) band(span Span, shade int, title string) band {
	left := v.Percent(span.From)
	width := math.Round(100*(v.Percent(span.To)-left)) / 100
	return band{Left: left, Width: width, Shade: shade, Title: title + ", " + Clock(span.From, 0) + "–" + Clock(span.To, 0)}
}

// Percent returns how far through the world's time a time is.
func (w *World) Percent(at time.Duration) float64 { return percentOf(at, w.From, w.To) }

func percentOf(at, start, end time.Duration) float64 {
	return math.Round(1e4*float64(min(max(at, start), end)-start)/float64(max(end-start, 1))) / 100
}

// Share returns the part of the players who got to the goal, in per cent.
func (g Goal) Share() int { return 100 * g.Reached() / max(g.Players, 1) }

func (a *Area) scale() float64 { return mapWidth / a.Box.Width() }

// place is to a tenth of the map's unit, which keeps the page short.
func (a *Area) place(x, y float64) (float64, float64) {
	return math.Round(10*(x-a.Box.Left)*a.scale()) / 10, math.Round(10*(a.Box.Top-y)*a.scale()) / 10
}

// Height is in the map's own coordinates.
func (a *Area) Height() float64 { return math.Round(a.Box.Height() * a.scale()) }

// Stroke is some of an outline's lines that are drawn alike.
type Stroke struct {
	Path   string
	Width  float64 // zero for a hairline
	Closed bool
}

// Strokes joins lines into as few paths as can be.
func (a *Area) Strokes(lines []journal.Line) (strokes []Stroke) {
	const widest = 100 * mapWidth // a planet's edge is not in the picture
	paths := map[Stroke]*strings.Builder{}
	for _, line := range lines {
		style := Stroke{Width: math.Round(20*line.Radius*a.scale()) / 10, Closed: line.Closed}
		if !(style.Width >= 0 && style.Width < widest) || len(line.Points) == 0 {
			continue
		}
		if paths[style] == nil {
			paths[style] = &strings.Builder{}
			strokes = append(strokes, style)
		}
		for i, point := range line.Points {
			x, y := a.place(point[0], point[1])
			fmt.Fprintf(paths[style], "%c%g %g", "ML"[min(i, 1)], x, y)
		}
		if line.Closed {
			paths[style].WriteByte('Z')
		}
	}
	for i, style := range strokes {
		strokes[i].Path = paths[style].String()
	}
	return strokes
}

// heatLevels is how many colours a heat map has.
const heatLevels = 5

// Levels returns a path for each colour, the coolest first. They go by the square root, or one hot cell would hide the rest.
func (a *Area) Levels(heat Heat) []string {
	var paths [heatLevels]strings.Builder
	side := a.Side * a.scale()
	if heat.Name != "" { // an event's map is drawn small
		side = max(side, mapWidth/45)
	}
	for _, c := range heat.Cells {
		level := int(math.Ceil(heatLevels*math.Sqrt(float64(c.Value)/float64(heat.Peak)))) - 1
		x, y := a.place(c.X, c.Y)
		fmt.Fprintf(&paths[min(max(level, 0), heatLevels-1)], "M%.1f %.1fh%.1fv%.1[3]fh-%.1[3]fz", x-side/2, y-side/2, side)
	}
	levels := make([]string, heatLevels)
	for i := range paths {
		levels[i] = paths[i].String()
	}
	return levels
}

// Extent says in words what part of its frame the map shows.
func (a *Area) Extent() string {
	middle := Position{X: (a.Box.Left + a.Box.Right) / 2, Y: (a.Box.Bottom + a.Box.Top) / 2}
	return fmt.Sprintf("%s wide, around %s", health.Length(a.Box.Width()), middle.Point())
}

// Point writes the coordinates, to the metre.
func (p Position) Point() string {
	return fmt.Sprintf("(%.0f, %.0f)", math.Round(p.X)+0, math.Round(p.Y)+0)
}
