package physics

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
)

func (s *scene) AppendMoving(dst []Key) []Key {
	start := len(dst)
	dst = s.AppendSolved(dst)
	if s.flights.count == 0 {
		return dst
	}
	for i := range s.flights.list {
		if f := &s.flights.list[i]; f.body != nil {
			dst = append(dst, f.key)
		}
	}
	slices.Sort(dst[start:])
	return dst
}

// piecesIn returns a body's pieces near a box in its own coordinates. The
// result is good until the next call.
func (s *scene) piecesIn(b *body, box geom.Box) []*piece {
	w := s.workspace()
	box = box.Grow(sweepTolerance)
	w.pieces = b.appendPiecesIn(w.pieces[:0], &box)
	return w.pieces
}

func (s *scene) Raycast(from, to mgl64.Vec2, mask Category) (Hit, bool) {
	if !inRange(from[0], from[1], to[0], to[1]) {
		return Hit{}, false
	}
	start := geom.From(from)
	delta := geom.From(to).Sub(start)
	best := Hit{Fraction: 1}
	s.tree.Raycast(start, delta, func(index int32) float64 {
		b := s.at(index)
		s.catchUp(b)
		origin, way := b.local(start), b.rot.Undo(delta)
		for _, p := range s.piecesIn(b, geom.Around(origin, 0).Sweep(way.Scale(best.Fraction))) {
			if p.sensor || p.category&mask == 0 {
				continue
			}
			// A tie goes to the lower key, whatever order the tree is in.
			fraction, normal, hit := p.Raycast(origin, way)
			if hit && p.stops(normal) && (best.Body == 0 || fraction < best.Fraction || fraction == best.Fraction && b.key < best.Body) {
				best = Hit{Body: b.key, Shape: int(p.shape), Normal: b.rot.Apply(normal).Array(), Fraction: fraction}
			}
		}
		return best.Fraction
	})
	if best.Body == 0 {
		return Hit{}, false
	}
	best.Point = start.AddScaled(delta, best.Fraction).Array()
	return best, true
}

func (s *scene) AppendAtPoint(dst []Key, point mgl64.Vec2, mask Category) []Key {
	start := len(dst)
	for _, index := range s.inBox(geom.Around(geom.From(point), 0)) {
		b := s.at(index)
		local := b.local(geom.From(point))
		holds := func(p *piece) bool { return p.category&mask != 0 && p.Holds(local) }
		if slices.ContainsFunc(s.piecesIn(b, geom.Around(local, 0)), holds) {
			dst = append(dst, b.key)
		}
	}
	slices.Sort(dst[start:])
	return dst
}

func (s *scene) AppendInBox(dst []Key, low, high mgl64.Vec2, mask Category) []Key {
	start, box := len(dst), geom.Box{Low: geom.From(low), High: geom.From(high)}
	placed := &s.workspace().pair.placed
	for _, index := range s.inBox(box) {
		b := s.at(index)
		if !b.path.Overlaps(&box) {
			continue
		}
		if box.Holds(&b.path) {
			if b.categories&mask != 0 {
				dst = append(dst, b.key)
			}
			continue
		}
		overlaps := func(p *piece) bool {
			placed.Place(&p.Hull, geom.Pose{At: b.position, Rot: b.rot})
			bounds := placed.Bounds()
			return p.category&mask != 0 && bounds.Overlaps(&box)
		}
		// A turned piece's bounding box reaches beyond the piece, though by less than its girth.
		local := b.within(box.Move(b.position.Neg())).Turn(b.rot.Inverse())
		if slices.ContainsFunc(s.piecesIn(b, local.Grow(b.widest)), overlaps) {
			dst = append(dst, b.key)
		}
	}
	slices.Sort(dst[start:])
	return dst
}
