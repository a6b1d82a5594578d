package precision

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// Visible is the least jitter that shows, in pixels. Less changes no pixel by more than a twentieth.
const Visible = 0.05

// ModeColors returns the colours of the modes as 0xRRGGBB, in the order of anchor.Modes, for the lab and the report alike.
func ModeColors() [4]uint32 { return [...]uint32{ui.Purple, ui.Orange, ui.Sky, ui.Green} }

// shake is the worst that was seen of a marker while it belonged on the screen, in pixels.
type shake struct {
	error  float64
	jitter float64 // the change of the error from one drawn frame to the next
	pairs  int     // of consecutive drawn frames in which it was seen
}

func (s shake) worst(other shake) shake {
	return shake{max(s.error, other.error), max(s.jitter, other.jitter), s.pairs + other.pairs}
}

// result is one case in one mode.
type result struct {
	mode    anchor.Mode
	markers []shake
	snaps   int
}

func (r result) worst() (all shake) {
	for _, s := range r.markers {
		all = all.worst(s)
	}
	return all
}

// tracer is told of each marker that is drawn.
type tracer func(drawn int, marker string, at render.Point)

// meter follows the markers through one view.
type meter struct {
	result
	view     *render.View
	vertices []ebiten.Vertex
	centres  []sighting
	errors   []sighting // in the last drawn frame
}

type sighting struct {
	at   render.Point
	seen bool
}

// measure draws a case in each mode, and compares the vertices with exact arithmetic.
func measure(s *testCase, modes []anchor.Mode, count int, trace tracer) ([]result, error) {
	st, err := newStage(s)
	if err != nil {
		return nil, err
	}
	atlas := render.NewAtlas()
	meters := make([]meter, len(modes))
	n := len(st.markers)
	for i, mode := range modes {
		meters[i] = meter{
			result:  result{mode: mode, markers: make([]shake, n)},
			view:    render.NewView(atlas, anchor.New(st.world, anchor.Settings{Mode: mode})),
			centres: make([]sighting, n), errors: make([]sighting, n),
		}
	}
	var truth []render.Point
	for drawn := range count {
		st.seek(drawn)
		truth = st.appendTruth(truth[:0])
		for i := range meters {
			st.draw(meters[i].view)
			meters[i].read()
			meters[i].compare(st, truth, trace)
		}
	}
	results := make([]result, len(modes))
	for i, m := range meters {
		results[i] = m.result
		results[i].snaps = m.view.Rig().Snaps()
	}
	return results, nil
}

// read finds each marker's centre: the mean of the corners of its two triangles.
func (m *meter) read() {
	clear(m.centres)
	m.vertices = m.view.AppendTriangles(m.vertices[:0], 0)
	for quad := range slices.Chunk(m.vertices, 6) {
		var total render.Point
		for _, v := range quad {
			total = render.Point{total[0] + float64(v.DstX), total[1] + float64(v.DstY)}
		}
		m.centres[int(quad[0].ColorR)] = sighting{render.Point{total[0] / 6, total[1] / 6}, true}
	}
}

func (m *meter) compare(st *stage, truth []render.Point, trace tracer) {
	for i, marker := range st.markers {
		centre, belongs := m.centres[i], st.camera.Viewport.Contains(truth[i])
		if belongs && !centre.seen && m.mode != anchor.Shifted {
			// A crude mode can throw a marker off the screen, which is the error to be measured.
			centre = sighting{m.view.Probe(marker.frame, marker.pose(st.drawn), marker.still()), true}
		}
		if centre.seen && trace != nil {
			trace(st.drawn, marker.name, centre.at)
		}
		now := sighting{fmath.Sub(centre.at, truth[i]), belongs}
		if belongs {
			found := shake{error: fmath.Len(now.at)} // of a marker that was lost, from the screen's corner
			if m.errors[i].seen {
				found.jitter, found.pairs = fmath.Len(fmath.Sub(now.at, m.errors[i].at)), 1
			}
			m.markers[i] = m.markers[i].worst(found)
		}
		m.errors[i] = now
	}
}
