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
	var best Hit
	for _, index := range s.inBox(probe.Bounds().Move(start).Sweep(delta)) {
		b := s.at(index)
		way := b.rot.Undo(delta)
		for _, p := range s.piecesIn(b, s.placeIn(b, probe, start).Bounds().Sweep(way)) {
			if p.sensor || p.category&mask == 0 {
				continue
			}
			fraction, point, normal, hit := p.Cast(s.placeIn(b, probe, start), way)
			if !hit || !p.stops(normal) || fraction == 0 && p.oneWay != (geom.Vec{}) {
				continue
			}
			if best.Body == 0 || fraction < best.Fraction || fraction == best.Fraction && b.key < best.Body {
				best = Hit{b.key, int(p.shape), b.position.Add(b.rot.Apply(point)).Array(), b.rot.Apply(normal).Array(), fraction}
			}
		}
	}
	return best, best.Body != 0, nil
}

func (s *scene) AppendOverlapping(dst []Key, shape Shape, at mgl64.Vec2, angle float64, mask Category) ([]Key, error) {
	probe, err := s.probe(shape, at, at, angle)
	if err != nil {
		return dst, err
	}
	start := len(dst)
	for _, index := range s.inBox(probe.Bounds().Move(geom.From(at))) {
		b := s.at(index)
		placed := s.placeIn(b, probe, geom.From(at))
		overlaps := func(p *piece) bool {
			var axis geom.Axis
			axis.Find(&p.Hull, placed, math.Inf(1))
			return p.category&mask != 0 && axis.Gap < 0
		}
		if slices.ContainsFunc(s.piecesIn(b, placed.Bounds()), overlaps) {
			dst = append(dst, b.key)
		}
	}
	slices.Sort(dst[start:])
	return dst, nil
}
