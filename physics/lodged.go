package physics

import (
	"math"

	"github.com/orrery/orrery/physics/internal/geom"
)

const (
	// exits is how many directions are tried for a way out of a hull.
	exits = 16
	// maxHops bounds the search along one of them, and maxLodged the pieces of a body that it is made for.
	maxHops, maxLodged = 128, 256
)

func (t *touch) gap() float64 { return geom.Lesser(t.points[0].gap, t.points[t.count-1].gap) }

// isWall reports whether a's piece may be one of several that together hold b.
func (t *touch) isWall() bool {
	return (t.a.kind != Dynamic || len(t.a.pieces) > 1) && t.pieceA.Link == nil && !t.isOneWay()
}

// lodged reports whether b is deeper in a wall than pressing can have put it.
func (t *touch) lodged() bool {
	return t.gap() < -1.5*t.pieceB.sink && !t.swept && t.isWall() && len(t.b.pieces) <= maxLodged
}

// dislodge leads bodies out of hulls. Each piece of a hull would push a body
// out of itself alone, and so into the next, which would push it back.
func (w *worker) dislodge(touches []touch) {
	for i := range touches {
		t := &touches[i]
		if t.hidden || t.frees || !t.lodged() {
			continue
		}
		out, distance := t.normal, w.wayOut(t.b, t.a, t.normal, math.Inf(1))
		for exit := range exits {
			direction := t.a.rot.Apply(geom.NewRot(2 * math.Pi / exits * float64(exit)).Apply(geom.Vec{X: 1}))
			if other := w.wayOut(t.b, t.a, direction, distance); other < distance-sweepTolerance {
				out, distance = direction, other
			}
		}
		if math.IsInf(distance, 1) {
			continue
		}
		led := false
		for j := range touches {
			other := &touches[j]
			if other.b != t.b || !other.isWall() || other.a != t.a && (other.a.kind == Dynamic || t.a.kind == Dynamic) {
				continue
			}
			agrees, overlaps := other.normal.Dot(out), !other.swept && other.gap() < -other.pieceB.sink/2
			other.frees, other.hidden = true, agrees < -0.1 || overlaps && agrees < 0.9
			led = led || !other.hidden && other.lodged()
		}
		if !led {
			t.free(geom.Vec{}, out, distance)
		}
	}
}

// wayOut returns how far a body must go in a direction to be clear of a hull and of all that is
// not dynamic. It gives up beyond limit, and where the way leads into the ground.
func (w *worker) wayOut(b, hull *body, direction geom.Vec, limit float64) (distance float64) {
	placed := &w.pair.placed
	for range maxHops {
		var hop float64
		shift := direction.Scale(distance)
		// The ground is looked for along the whole way, or a long hop could pass it.
		w.found = w.scene.tree.AppendInBox(w.found[:0], b.path.Sweep(shift))
		for _, index := range w.found {
			other := w.scene.at(index)
			if other != hull && (other.kind == Dynamic || b.passes(other)) {
				continue
			}
			pose := geom.Pose{At: other.rot.Undo(b.position.Sub(other.position).Add(shift)), Rot: b.rot.Less(other.rot)}
			way := other.rot.Undo(direction)
			for i := range b.pieces {
				p := &b.pieces[i]
				placed.Place(&p.Hull, pose)
				box := placed.Bounds().Sweep(way.Scale(-distance))
				w.pieces = other.appendPiecesIn(w.pieces[:0], &box)
				for _, wall := range w.pieces {
					if p.sensor || wall.sensor || !wall.meets(p) || wall.oneWay != (geom.Vec{}) || p.oneWay != (geom.Vec{}) {
						continue
					}
					var axis geom.Axis
					axis.Find(&wall.Hull, placed, 0)
					overlaps := axis.Gap < -1.25*p.sink
					if wall.Link != nil {
						_, _, crosses := wall.Raycast(placed.Centre().AddScaled(way, -distance), way.Scale(distance))
						if crosses || overlaps && distance > 0 && way.Dot(wall.Corners[0].Normal) < 0 {
							return math.Inf(1)
						}
					} else if overlaps {
						hop = max(hop, wall.Clearing(placed, way))
					}
				}
			}
		}
		if hop == 0 {
			return distance
		}
		distance += hop
		if distance > limit {
			break
		}
	}
	return math.Inf(1)
}
