package physics

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Structure is the part of a [BodyDef] that can change on a living body. Its
// fields mean what they mean there.
type Structure struct {
	Shapes  []Shape
	Mass    float64    // kg
	Inertia float64    // kg m²
	Centre  mgl64.Vec2 // of Mass
}

// Structure returns the body's shapes and mass settings.
func (d BodyDef) Structure() Structure {
	return Structure{Shapes: d.Shapes, Mass: d.Mass, Inertia: d.Inertia, Centre: d.Centre}
}

// With returns the body with other shapes and mass settings.
func (d BodyDef) With(structure Structure) BodyDef {
	d.Shapes, d.Centre = structure.Shapes, structure.Centre
	d.Mass, d.Inertia = structure.Mass, structure.Inertia
	return d
}

// Equal reports whether two structures have the same mass settings, and the same shapes in the same order.
func (s Structure) Equal(other Structure) bool {
	if s.Mass != other.Mass || s.Inertia != other.Inertia || s.Centre != other.Centre {
		return false
	}
	return len(s.Shapes) == len(other.Shapes) && samePrefix(s.Shapes, other.Shapes) == len(s.Shapes)
}

// Equal reports whether two definitions are the same in all things.
func (d *BodyDef) Equal(other *BodyDef) bool {
	return d.Structure().Equal(other.Structure()) && d.Key == other.Key && d.Kind == other.Kind && d.State == other.State &&
		d.FixedRotation == other.FixedRotation && d.NeverSleeps == other.NeverSleeps && d.Asleep == other.Asleep &&
		d.LinearDamping == other.LinearDamping && d.AngularDamping == other.AngularDamping &&
		d.GravityScale == other.GravityScale && d.Weightless == other.Weightless
}

// Equal reports whether two shapes have the same outline and the same surface.
func (s *Shape) Equal(other *Shape) bool {
	if len(s.Points) != len(other.Points) {
		return false
	}
	shared := len(s.Points) == 0 || &s.Points[0] == &other.Points[0]
	return (shared || slices.Equal(s.Points, other.Points)) &&
		s.Geometry == other.Geometry && s.Radius == other.Radius && s.Depth == other.Depth &&
		s.Friction == other.Friction && s.Restitution == other.Restitution && s.Density == other.Density &&
		s.Sensor == other.Sensor && s.Category == other.Category && s.Ignores == other.Ignores &&
		s.RollingResistance == other.RollingResistance && s.SurfaceSpeed == other.SurfaceSpeed && s.OneWay == other.OneWay
}

func samePrefix(a, b []Shape) int {
	count := 0
	for count < len(a) && count < len(b) && a[count].Equal(&b[count]) {
		count++
	}
	return count
}

// splice says that the shapes from start up to oldEnd of one list became those up to newEnd of another.
type splice struct{ oldStart, oldEnd, newStart, newEnd int }

// inPlace reports whether each shape took the place of one other, as a sliding door does.
func (s splice) inPlace() bool { return s.oldEnd-s.oldStart == s.newEnd-s.newStart }

// appendSplices appends, in order, the runs in which two lists of shapes differ.
func appendSplices(dst []splice, before, after []Shape) []splice {
	start := samePrefix(before, after)
	oldEnd, newEnd := len(before), len(after)
	for oldEnd > start && newEnd > start && before[oldEnd-1].Equal(&after[newEnd-1]) {
		oldEnd--
		newEnd--
	}
	if oldEnd == start && newEnd == start {
		return dst
	}
	open := splice{oldStart: start, newStart: start}
	if oldEnd-start > 1 && newEnd-start > 1 {
		// Several places may have changed, so the shapes between them are looked for.
		places := make(map[uint64]int, oldEnd-start)
		for i := oldEnd - 1; i >= start; i-- {
			places[before[i].fingerprint()] = i
		}
		for i := start; i < newEnd; i++ {
			old := open.oldStart
			if old == oldEnd || !before[old].Equal(&after[i]) {
				found, ok := places[after[i].fingerprint()]
				if !ok || found < old || !before[found].Equal(&after[i]) {
					continue
				}
				old = found
			}
			if old > open.oldStart || i > open.newStart {
				open.oldEnd, open.newEnd = old, i
				dst = append(dst, open)
			}
			open = splice{oldStart: old + 1, newStart: i + 1}
		}
	}
	if oldEnd > open.oldStart || newEnd > open.newStart {
		open.oldEnd, open.newEnd = oldEnd, newEnd
		dst = append(dst, open)
	}
	return dst
}

// Renumber returns a function that gives the index which a shape of one list has in another, as
// [Scene.SetStructure] matches them, and whether it is still there.
func Renumber(before, after []Shape) func(index int) (int, bool) {
	splices := appendSplices(nil, before, after)
	return func(index int) (int, bool) {
		shift := 0
		for _, run := range splices {
			switch {
			case index >= run.oldEnd:
				shift = run.newEnd - run.oldEnd
			case index >= run.oldStart && !run.inPlace():
				return 0, false
			}
		}
		return index + shift, index < len(before)
	}
}

// fingerprint tells most shapes apart by two of their points.
func (s *Shape) fingerprint() uint64 {
	if len(s.Points) == 0 {
		return 0
	}
	first, middle := s.Points[0], s.Points[len(s.Points)/2]
	var sum uint64
	for _, value := range [...]float64{first[0], first[1], middle[0], middle[1]} {
		sum = (sum ^ sum>>32 ^ math.Float64bits(value)) * 0x9e3779b97f4a7c15
	}
	return sum
}
