package physics

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
)

// probe returns a query's shape as a hull, turned but not moved. It is good until the next call.
func (s *scene) probe(shape Shape, from, to mgl64.Vec2, angle float64) (*geom.Hull, error) {
	if shape.Geometry == Chain {
		return nil, errors.New("physics: a query's shape cannot be a chain")
	}
	if err := errors.Join(shape.Validate(Dynamic), finite("place", from[0], from[1], to[0], to[1], angle)); err != nil {
		return nil, fmt.Errorf("physics: a query's shape: %w", err)
	}
	hull := &s.workspace().probe
	hull.Set(shape.Points, shape.Radius)
	hull.Place(hull, geom.Pose{Rot: geom.NewRot(angle)})
	return hull, nil
}

// placeIn returns a probe at a point, in a body's coordinates. It is good until the next call.
func (s *scene) placeIn(b *body, probe *geom.Hull, at geom.Vec) *geom.Hull {
	placed := &s.work.pair.placed
	placed.Place(probe, geom.Pose{At: b.local(at), Rot: b.rot.Inverse()})
	return placed
}

func (s *scene) CastShape(shape Shape, from, to mgl64.Vec2, angle float64, mask Category) (Hit, bool, error) {
	probe, err := s.probe(shape, from, to, angle)
	if err != nil {
		return Hit{}, false, err
	}
	start := geom.From(from)
	delta := geom.From(to).Sub(start)
	w := s.work
	w.obstacles = w.obstacles[:0]
	for _, index := range s.inBox(probe.Bounds().Move(start).Sweep(delta).Grow(touchDistance)) {
		b := s.at(index)
		for _, p := range s.piecesIn(b, s.placeIn(b, probe, start).Bounds().Sweep(b.rot.Undo(delta)).Grow(touchDistance)) {
			if !p.sensor && p.category&mask != 0 {
				w.obstacles = append(w.obstacles, obstacle{b, p})
			}
		}
	}
	var best Hit
	for _, o := range w.obstacles {
		b, p := o.body, o.piece
		fraction, point, normal, hit := p.Cast(s.placeIn(b, probe, start), b.rot.Undo(delta))
		if !hit || !p.stops(normal) || fraction == 0 && p.oneWay != (geom.Vec{}) && s.gapTo(o, probe, start).Gap < -deepest {
			continue
		}
		if best.Body != 0 && (fraction > best.Fraction || fraction == best.Fraction && b.key >= best.Body) {
			continue
		}
		normal = b.rot.Apply(normal)
		if !grazes(delta, normal) && !s.isSeam(o, probe, start.AddScaled(delta, fraction), delta, normal) {
			best = Hit{b.key, int(p.shape), b.position.Add(b.rot.Apply(point)).Array(), normal.Array(), fraction}
		}
	}
	return best, best.Body != 0, nil
}

// obstacle is a piece that a cast may meet.
type obstacle struct {
	body  *body
	piece *piece
}

// height returns how far the piece reaches in a direction, from a point.
func (o obstacle) height(from, direction geom.Vec) float64 {
	return o.body.position.Sub(from).Dot(direction) + o.piece.Support(o.body.rot.Undo(direction))
}

// gapTo returns the axis from an obstacle to a probe at a point, in the obstacle's coordinates.
func (s *scene) gapTo(o obstacle, probe *geom.Hull, at geom.Vec) (axis geom.Axis) {
	axis.Find(&o.piece.Hull, s.placeIn(o.body, probe, at), math.Inf(1))
	return axis
}

// grazes reports whether a way runs along a surface or away from it. What rests is never quite level
// with its floor, so a way may lean into one by a thousandth, and by no more than a seam's height in all.
func grazes(way, normal geom.Vec) bool {
	const lean = 1e-3
	return -way.Dot(normal) <= min(float64(lean*way.Len()), seamHeight)
}

// isSeam reports whether a probe at a point meets an obstacle only where that lies flush with, or under,
// a floor that the probe is on. The solver lets a body slide over those: see [touch.covers].
func (s *scene) isSeam(met obstacle, probe *geom.Hull, at, way, normal geom.Vec) bool {
	for _, floor := range s.work.obstacles {
		if floor == met || floor.body != met.body && (floor.body.kind == Dynamic || met.body.kind == Dynamic) {
			continue
		}
		if floor.piece.Link != nil && !floor.piece.Faces(s.placeIn(floor.body, probe, at)) {
			continue
		}
		axis := s.gapTo(floor, probe, at)
		if axis.Gap > touchDistance || axis.Side == geom.Corners || !floor.piece.stops(axis.Normal) {
			continue
		}
		up := floor.body.rot.Apply(axis.Normal)
		// A way into the floor is stopped by that, and by a face that is more of it.
		if !grazes(way, up) && (axis.Gap > sweepTolerance || normal.Dot(up) > math.Sqrt2/2) {
			continue
		}
		level := floor.height(at, up)
		if met.height(at, up) <= level+seamHeight && -probe.Support(up.Neg()) >= level-2*touchDistance {
			return true
		}
	}
	return false
}

func (s *scene) AppendOverlapping(dst []Key, shape Shape, at mgl64.Vec2, angle float64, mask Category) ([]Key, error) {
	probe, err := s.probe(shape, at, at, angle)
	if err != nil {
		return dst, err
	}
	start := len(dst)
	for _, index := range s.inBox(probe.Bounds().Move(geom.From(at))) {
		b := s.at(index)
		if b.categories&mask == 0 {
			continue
		}
		placed := s.placeIn(b, probe, geom.From(at))
		overlaps := func(p *piece) bool {
			if p.category&mask == 0 {
				return false
			}
			var axis geom.Axis
			axis.Find(&p.Hull, placed, math.Inf(1))
			return axis.Gap < 0
		}
		if slices.ContainsFunc(s.piecesIn(b, placed.Bounds()), overlaps) {
			dst = append(dst, b.key)
		}
	}
	slices.Sort(dst[start:])
	return dst, nil
}
