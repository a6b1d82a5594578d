package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
)

// Area is a part of a frame that has a map. A frame in which players kept together has only one.
type Area struct {
	Frame    *Frame
	Aboard   bool // it shows where the things that players were aboard went
	Part, Of int  // which of the frame's it is, from 1, and how many that has
	Box      Box
	Side     float64 // of a cell, m
	Spent    time.Duration
	Stood    Heat   // in seconds
	Events   []Heat // in firings, for each event that happened here
	Lines    []journal.Line
	Edge     []journal.Line // the frame's bounds
}

// Box is a rectangle in a frame's own coordinates.
type Box struct{ Left, Bottom, Right, Top float64 }

// Heat is how much of something there was in each cell of an Area.
type Heat struct {
	Name  string // of the event; empty for where players stood
	Cells []HeatCell
	Total int
	Peak  int
}

// HeatCell is a square, by its middle.
type HeatCell struct {
	X, Y  float64
	Value int
}

// cell is a square of a frame, counted from its origin.
type cell struct {
	frame *Frame
	x, y  float64
}

func cellAt(p Position, side float64) cell {
	return cell{p.Frame, math.Floor(p.X / side), math.Floor(p.Y / side)}
}

// block returns the cell and the eight around it.
func (c cell) block() (cells [9]cell) {
	for i := range cells {
		cells[i] = cell{c.frame, c.x + float64(i%3-1), c.y + float64(i/3-1)}
	}
	return cells
}

// visit is a second that a player spent somewhere, or with a name an event there.
type visit struct {
	Position
	name  string
	times int
}

const (
	// oneMap is the widest, in metres, that a frame's visits can spread and still be drawn together.
	oneMap = 300.0
	// apart is the gap, in metres, between visits that puts them on different maps.
	apart = 40.0
)

func (w *World) findAreas() {
	stood, rode := map[*Frame][]visit{}, map[*Frame][]visit{}
	for _, track := range w.Tracks {
		for _, p := range track.Positions {
			stood[p.Frame] = append(stood[p.Frame], visit{p, "", 1})
		}
		for _, p := range track.Rides {
			rode[p.Frame] = append(rode[p.Frame], visit{p, "", 1})
		}
	}
	for _, e := range w.Events {
		if e.Frame != nil && !e.Goal {
			stood[e.Frame] = append(stood[e.Frame], visit{e.Position, e.Name, e.Times})
		}
	}
	w.Areas = append(areasOf(stood, false), areasOf(rode, true)...)
	slices.SortStableFunc(w.Areas, func(a, b *Area) int { return cmp.Compare(b.Spent, a.Spent) })
}

func areasOf(visits map[*Frame][]visit, aboard bool) (areas []*Area) {
	for _, frame := range slices.SortedFunc(maps.Keys(visits), func(a, b *Frame) int { return cmp.Compare(a.ID, b.ID) }) {
		groups := groupVisits(visits[frame])
		for i, group := range groups {
			area := newArea(frame, group)
			area.Aboard = aboard
			area.Part, area.Of = i+1, len(groups)
			areas = append(areas, area)
		}
	}
	return areas
}

// groupVisits splits a frame's visits into those that hang together, the most first. What is left over, such as a flight, makes a last group.
func groupVisits(visits []visit) (groups [][]visit) {
	const (
		most  = 4
		least = 10 // visits
	)
	if boxOf(visits).size() <= oneMap {
		return [][]visit{visits}
	}
	cells := map[cell][]visit{}
	for _, v := range visits {
		here := cellAt(v.Position, apart)
		cells[here] = append(cells[here], v)
	}
	for _, v := range visits {
		var group []visit
		for queue := []cell{cellAt(v.Position, apart)}; len(queue) > 0; queue = queue[1:] {
			if found := cells[queue[0]]; found != nil {
				group = append(group, found...)
				delete(cells, queue[0])
				around := queue[0].block()
				queue = append(queue, around[:]...)
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	slices.SortStableFunc(groups, func(a, b []visit) int { return cmp.Compare(len(b), len(a)) })
	kept := 0
	for kept < min(len(groups), most) && len(groups[kept]) >= least {
		kept++
	}
	if kept == len(groups) {
		return groups
	}
	return append(groups[:kept:kept], slices.Concat(groups[kept:]...))
}

func newArea(frame *Frame, visits []visit) *Area {
	const cellsAcross = 64
	a := &Area{Frame: frame, Box: boxOf(visits), Edge: frame.parts[0]}
	// A frame that is small enough, such as a ship, is shown whole.
	const small = 80.0 // m
	if whole := a.Box.withLines(a.Edge); len(a.Edge) > 0 && whole.size() <= max(small, 2*a.Box.size()) {
		a.Box = whole
	} else {
		const surroundings = 12 // m, to know the place by
		a.Box.Left -= surroundings
		a.Box.Right += surroundings
	}
	a.Box = a.Box.framed()
	a.Side = roundUp(max(a.Box.Width()/cellsAcross, 0.5), 1, 2, 5)
	byName := map[string][]visit{}
	for _, v := range visits {
		byName[v.name] = append(byName[v.name], v)
	}
	a.Stood = heatOf("", byName[""], a.Side)
	a.Spent = time.Duration(a.Stood.Total) * time.Second
	delete(byName, "")
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		a.Events = append(a.Events, heatOf(name, byName[name], a.Side))
	}
	for _, key := range slices.Sorted(maps.Keys(frame.parts)) {
		for _, line := range frame.parts[key] {
			if key != 0 && len(line.Points) > 0 && a.Box.meets(boxOfLine(line)) {
				a.Lines = append(a.Lines, line)
			}
		}
	}
	return a
}

func heatOf(name string, visits []visit, side float64) Heat {
	heat, index := Heat{Name: name}, map[cell]int{}
	for _, v := range visits {
		here := cellAt(v.Position, side)
		i, found := index[here]
		if !found {
			i = len(heat.Cells)
			index[here] = i
			heat.Cells = append(heat.Cells, HeatCell{X: (here.x + 0.5) * side, Y: (here.y + 0.5) * side})
		}
		heat.Cells[i].Value += v.times
		heat.Total += v.times
		heat.Peak = max(heat.Peak, heat.Cells[i].Value)
	}
	return heat
}

func noBox() Box { return Box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)} }

func boxOf(visits []visit) Box {
	box := noBox()
	for _, v := range visits {
		box = box.with(v.X, v.Y, 0)
	}
	return box
}

func boxOfLine(line journal.Line) Box { return noBox().withLines([]journal.Line{line}) }

func (b Box) with(x, y, radius float64) Box {
	return Box{min(b.Left, x-radius), min(b.Bottom, y-radius), max(b.Right, x+radius), max(b.Top, y+radius)}
}

func (b Box) withLines(lines []journal.Line) Box {
	for _, line := range lines {
		for _, point := range line.Points {
			b = b.with(point[0], point[1], line.Radius)
		}
	}
	return b
}

// Width is in metres.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is in metres.
func (b Box) Height() float64 { return b.Top - b.Bottom }

func (b Box) size() float64 { return max(b.Width(), b.Height()) }

func (b Box) meets(other Box) bool {
	return b.Left <= other.Right && other.Left <= b.Right && b.Bottom <= other.Top && other.Bottom <= b.Top
}

func (b Box) holds(p Position) bool { return b.meets(Box{p.X, p.Y, p.X, p.Y}) }

// framed returns the box with a margin, and grown to a shape that suits a page.
func (b Box) framed() Box {
	const (
		leastWidth        = 16.0 // m
		flattest, tallest = 0.36, 0.7
	)
	margin := 1 + 0.06*b.size()
	// Far from a frame's origin, a few metres are lost in the rounding.
	finest := 1e-9 * max(math.Abs(b.Left), math.Abs(b.Bottom))
	width := max(b.Width()+2*margin, (b.Height()+2*margin)/tallest, leastWidth, finest)
	height := max(b.Height()+2*margin, width*flattest)
	x, y := (b.Left+b.Right)/2, (b.Bottom+b.Top)/2
	return Box{x - width/2, y - height/2, x + width/2, y + height/2}
}
