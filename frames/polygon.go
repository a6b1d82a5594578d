package frames

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// PolygonBounds returns the bounds with these corners, in either order round.
// The polygon need not be convex. Centre and HalfSize are set to the box that
// holds it, and are not to be changed. Radius may be set.
func PolygonBounds(corners ...mgl64.Vec2) Bounds {
	if len(corners) == 0 {
		return Bounds{}
	}
	var packed []byte
	low, high := corners[0], corners[0]
	for _, corner := range corners {
		for i, value := range corner {
			low[i], high[i] = min(low[i], value), max(high[i], value)
			packed = binary.LittleEndian.AppendUint64(packed, math.Float64bits(value))
		}
	}
	half := fmath.Scale(fmath.Sub(high, low), 0.5)
	return Bounds{Centre: Local(fmath.Add(low, half)), HalfSize: half, polygon: polygon(packed)}
}

// AppendCorners appends the corners given to PolygonBounds. A box has none.
func (b Bounds) AppendCorners(dst []Local) []Local {
	for i := range b.polygon.len() {
		dst = append(dst, b.polygon.corner(i))
	}
	return dst
}

// polygon is corners packed in a string, so that equal bounds compare equal.
type polygon string

const cornerBytes = 16

func (p polygon) len() int { return len(p) / cornerBytes }

func (p polygon) corner(i int) Local {
	packed := []byte(p[i*cornerBytes:][:cornerBytes])
	return Local{math.Float64frombits(binary.LittleEndian.Uint64(packed)), math.Float64frombits(binary.LittleEndian.Uint64(packed[8:]))}
}

func (p polygon) edge(i int) segment { return segment{p.corner(i), p.corner((i + 1) % p.len())} }

func (p polygon) reach() (radius float64) {
	for i := range p.len() {
		radius = max(radius, fmath.Len(p.corner(i)))
	}
	return radius
}

// holds counts the edges that lie to the right of a point.
func (p polygon) holds(point Local) (inside bool) {
	for i := range p.len() {
		e := p.edge(i)
		rises := e.z[1] > point[1]
		isLeft := fmath.Cross(fmath.Sub(e.z, e.a), fmath.Sub(point, e.a)) > 0
		if rises != (e.a[1] > point[1]) && rises == isLeft {
			inside = !inside
		}
	}
	return inside
}

func (p polygon) nearest(point Local) Local {
	if p.holds(point) {
		return point
	}
	on, _ := p.nearestOnEdge(point)
	return on
}

func (p polygon) nearestOnEdge(point Local) (on Local, distance float64) {
	distance = math.Inf(1)
	for i := range p.len() {
		candidate := p.edge(i).nearest(point)
		if d := fmath.Len(fmath.Sub(point, candidate)); d < distance {
			on, distance = candidate, d
		}
	}
	return on, distance
}

func (p polygon) entry(a, z Local, radius float64) (first float64, enters bool) {
	if p.holds(a) {
		return 0, true
	}
	for i := range p.len() {
		if at, comes := approach(a, z, radius, p.edge(i).nearest); comes && (!enters || at < first) {
			first, enters = at, true
		}
	}
	return first, enters
}

type segment struct{ a, z Local }

func (s segment) nearest(point Local) Local {
	way := fmath.Sub(s.z, s.a)
	along, whole := fmath.Dot(fmath.Sub(point, s.a), way), fmath.Dot(way, way)
	if along <= 0 {
		return s.a
	}
	return fmath.AddScaled(s.a, way, min(along/whole, 1))
}
