package render

import (
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

const (
	longestChord = 128 // device pixels between two spokes of a smooth ring
	roughChord   = 8   // and of one with a height function
	// Where such a ring's colour changes only over smoothDepth device pixels, it uses every so many spokes.
	// Thin triangles are dear without a GPU.
	coarseEvery = 4
	smoothDepth = 24
)

// Ring is a disc or ring of any size, whose colour changes with the distance from
// its centre: a planet, an atmosphere, a glow. Only the arc in view is built.
type Ring struct {
	// Stops run outwards, and colours blend between them. Start at radius zero for a disc.
	Stops []Stop
	// Height, if set, gives the metres by which the surface rises at an angle,
	// counter-clockwise from the x axis of the ring's pose. The angle may lie
	// outside -π to π. Spacing is the angle between samples: finer detail is best left out.
	Height func(angle, spacing float64) float64
	// Relief is the most that Height rises or falls.
	Relief float64
}

// Stop is the colour of a Ring at one radius.
type Stop struct {
	Radius float64 // m
	Color  Color
	Follow float64 // how much of the ring's Height moves this stop, from 0 to 1
}

// Ring draws a ring about a pose, with smooth edges.
func (p Pen) Ring(centre frames.Pose, ring Ring) {
	if len(ring.Stops) < 2 || slices.ContainsFunc(ring.Stops, func(s Stop) bool { return math.IsNaN(s.Radius + s.Follow) }) {
		return
	}
	v, a := p.view, p.axes(centre, 1/p.view.perMetre) // in device pixels throughout
	toView := v.centre.Sub(a.at)
	distance, reach := fmath.Len(toView), fmath.Len(v.shape.visible.max.Sub(v.centre))+2
	inner := (ring.Stops[0].Radius - ring.Relief) * v.perMetre
	outer := (ring.Stops[len(ring.Stops)-1].Radius + ring.Relief) * v.perMetre
	if !(outer > 0 && inner < distance+reach && v.sees(a.at, outer+1) && outer+1 > distance-reach) {
		return
	}
	spokes := spokesFor(min(outer, distance+reach), ring.Height != nil)
	first, count := 0.0, math.Round(2*math.Pi/spokes.step)
	if distance > reach {
		middle, half := math.Atan2(toView.Dot(a.up), toView.Dot(a.right)), math.Asin(reach/distance)
		first = math.Floor((middle - half) / spokes.step)
		count = min(count, math.Ceil((middle+half)/spokes.step)-first)
	}
	section := ringSection{ring.Stops, v.perMetre, max(distance-reach, 0), distance + reach, p.heated(White(), centre)}
	inward := section.smoothPoints(ring)
	if inward > 0 { // whole cells, which stand still as the view moves
		end := first + count
		first = math.Floor(first/coarseEvery) * coarseEvery
		count = math.Ceil((end-first)/coarseEvery) * coarseEvery
	}
	var sin, cos float64
	stepSin, stepCos := fmath.Sincos(spokes.step)
	for i := range int(count) + 1 {
		spoke := first + float64(i)
		// Turning by steps adds up to under a millionth of a pixel, on all but a huge ring.
		sin, cos = sin*stepCos+cos*stepSin, cos*stepCos-sin*stepSin
		if i%32 == 0 || i == int(count) || outer > 1e8 {
			sin, cos = fmath.Sincos(spoke * spokes.step)
		}
		if i == 0 || ring.Height != nil {
			v.section = section.appendPoints(v.section[:0], spokes.height(ring.Height, spoke))
		}
		x := a.right[0]*cos + a.up[0]*sin
		y := a.right[1]*cos + a.up[1]*sin
		n := len(v.shape.points)
		v.shape.points = slices.Grow(v.shape.points, len(v.section))[:n+len(v.section)]
		for j, point := range v.section {
			to := &v.shape.points[n+j]
			to.at[0] = a.at[0] + x*point.radius
			to.at[1] = a.at[1] + y*point.radius
			to.src[0] = whiteTexel
			to.src[1] = whiteTexel
			to.color = point.color
		}
	}
	v.shape.joinSpokes(int(count), inward)
	// The rest of a spoke lies between its ends.
	bounds := boundsOfEvery(v.shape.points, len(v.section))
	tips := boundsOfEvery(v.shape.points[len(v.section)-1:], len(v.section))
	bounds.add(tips.min, 0)
	bounds.add(tips.max, 0)
	v.shape.flushPlainWithin(bounds, p.batch())
}

// spokes divide a circle by a power of two, so that they stand still as the view moves.
type spokes struct {
	step  float64 // rad
	fresh float64 // 0 just after their number has doubled, and 1 just before it does again

	// The last even spoke that was sampled, which both of its neighbours need too.
	even, evenHeight float64
}

func spokesFor(radius float64, rough bool) spokes {
	chord := min(math.Sqrt(8*sag*radius), longestChord)
	if rough {
		chord = min(chord, roughChord)
	}
	fraction, doublings := math.Frexp(min(max(2*math.Pi*radius/chord, 4), 0x1p51))
	return spokes{step: math.Ldexp(2*math.Pi, -doublings), fresh: 2*fraction - 1, even: math.NaN()}
}

// height lets new spokes grow out of the chord between their neighbours, so that zooming never pops.
func (s *spokes) height(height func(angle, spacing float64) float64, spoke float64) float64 {
	if height == nil {
		return 0
	}
	spacing := s.step * (2 - s.fresh)
	atEven := func(even float64) float64 {
		if even != s.even {
			s.even, s.evenHeight = even, height(even*s.step, spacing)
		}
		return s.evenHeight
	}
	if int64(spoke)%2 == 0 {
		return atEven(spoke)
	}
	before := atEven(spoke - 1)
	between := (before + atEven(spoke+1)) / 2
	return between + (height(spoke*s.step, spacing)-between)*s.fresh
}

// ringSection is a ring along one spoke, cut to the radii that can be in view.
type ringSection struct {
	stops     []Stop
	perMetre  float64
	near, far float64 // device pixels from the centre
	tint      Color
}

type ringPoint struct {
	radius float64 // device pixels
	color  Color
}

// smoothPoints returns how many of a spoke's points, from the innermost, have no sharp change of colour near them.
func (r *ringSection) smoothPoints(ring Ring) (count int) {
	const chord = coarseEvery * roughChord
	for i := 0; ring.Height != nil && i+1 < len(r.stops); i++ {
		below, above := r.stops[i], r.stops[i+1]
		switch deep := (above.Radius-below.Radius)*r.perMetre >= smoothDepth; {
		case i == 0 && below.Radius > 0 && (below.Follow != 0 || 8*sag*below.Radius*r.perMetre < chord*chord): // its inner edge would show it
			return 0
		case deep:
			count = i + 2
		case below.Color != above.Color:
			return count
		}
	}
	return count
}

// appendPoints appends a point for each stop, and a clear one at each end for the smooth edge.
func (r *ringSection) appendPoints(dst []ringPoint, height float64) []ringPoint {
	last := len(r.stops) - 1
	radius := func(i int) float64 { return (r.stops[i].Radius + r.stops[i].Follow*height) * r.perMetre }
	inner, outer := radius(0), radius(last)
	// A ring thinner than a pixel keeps its weight by growing fainter.
	inset, tint := min(feather, (outer-inner)/2), r.tint.Fade(outer-inner)
	low, high := inner+inset, outer-inset
	if inner <= 0 {
		low = 0
	}
	if low-2*feather >= r.near && high+2*feather <= r.far { // as for most spokes of a rough ring
		dst = append(dst, ringPoint{radius: low - 2*feather})
		for i := range r.stops {
			point := ringPoint{radius(i), r.stops[i].Color.Times(tint)}
			if point.radius < low {
				point.radius = low
			}
			if point.radius > high {
				point.radius = high
			}
			dst = append(dst, point)
		}
		return append(dst, ringPoint{radius: high + 2*feather})
	}
	at := func(i int) (float64, Color) {
		switch {
		case i < 0:
			return low - 2*feather, Color{}
		case i > last:
			return high + 2*feather, Color{}
		}
		return min(max(radius(i), low), high), r.stops[i].Color
	}
	for i := -1; i <= last+1; i++ {
		from, color := at(i)
		cut := min(max(from, r.near), r.far)
		if cut != from { // take the colour from where the cut falls, on the way to the next stop
			next := i + 1
			if cut < from {
				next = i - 1
			}
			if to, other := at(next); to != from {
				color = color.Mix(other, (cut-from)/(to-from))
			}
		}
		dst = append(dst, ringPoint{cut, color.Times(tint)})
	}
	return dst
}

// joinSpokes fills the gaps between spokes of equally many points, but for cells that show nothing.
// Of the first few points of a spoke, it uses only those of every coarseEvery spokes.
func (s *shape) joinSpokes(gaps, coarse int) {
	stride := len(s.points) / (gaps + 1)
	cell := func(i, next int) {
		a := &s.points[i]
		b := &s.points[i+1]
		c := &s.points[next]
		d := &s.points[next+1]
		if (a.at != b.at || c.at != d.at) && (a.color != Color{} || b.color != Color{} || c.color != Color{} || d.color != Color{}) {
			s.quad(i, i+1, next, next+1)
		}
	}
	for gap := range gaps {
		first, along := gap*stride, gap%coarseEvery
		if coarse > 0 {
			// A fan from the nearer coarse point, and one triangle between two fans.
			left, right := first-along*stride+coarse-1, first+(coarseEvery-along)*stride+coarse-1
			for i := 0; along == 0 && i < coarse-1; i++ {
				cell(first+i, first+i+coarseEvery*stride)
			}
			if along == coarseEvery/2 {
				s.indices = append(s.indices, uint32(left), uint32(first+coarse), uint32(right))
			}
			if along >= coarseEvery/2 {
				left = right
			}
			s.indices = append(s.indices, uint32(left), uint32(first+coarse), uint32(first+stride+coarse))
		}
		for i := first + coarse; i < first+stride-1; i++ {
			cell(i, i+stride)
		}
	}
}
