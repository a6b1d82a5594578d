package physics

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

func (s *scene) AppendImpacts(dst []Impact) []Impact { return append(dst, s.impacts...) }

// appendImpact appends what a solved strike did, if it was fast enough.
func (s *strike) appendImpact(dst []Impact) []Impact {
	t := &s.touch
	speed, impulse := max(s.speeds[0], s.speeds[1]), s.total[0]+s.total[1]
	if speed <= impactSpeed || impulse <= 0 {
		return dst
	}
	arm := t.points[0].armA.Scale(s.total[0] / impulse)
	if t.count == 2 {
		arm = arm.AddScaled(t.points[1].armA, s.total[1]/impulse)
	}
	impact := Impact{
		A: t.a.key, B: t.b.key, ShapeA: int(t.pieceA.shape), ShapeB: int(t.pieceB.shape),
		Point: t.a.position.AddScaled(t.a.move, t.fraction).Add(arm).Array(), Normal: t.normal.Array(), Speed: speed, Impulse: impulse, Fraction: t.fraction,
	}
	if impact.A > impact.B {
		impact.A, impact.B, impact.ShapeA, impact.ShapeB = impact.B, impact.A, impact.ShapeB, impact.ShapeA
		impact.Normal = t.normal.Neg().Array()
	}
	return append(dst, impact)
}

func compareImpacts(a, b Impact) int {
	return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B), a.ShapeA-b.ShapeA, a.ShapeB-b.ShapeB)
}

// mergeImpacts orders impacts, and makes one of those on several segments of a chain.
func mergeImpacts(impacts []Impact) []Impact {
	slices.SortStableFunc(impacts, compareImpacts)
	merged := impacts[:0]
	for _, next := range impacts {
		if len(merged) == 0 || compareImpacts(merged[len(merged)-1], next) != 0 {
			merged = append(merged, next)
			continue
		}
		sum := &merged[len(merged)-1]
		point := geom.From(sum.Point)
		sum.Point = point.AddScaled(geom.From(next.Point).Sub(point), next.Impulse/(sum.Impulse+next.Impulse)).Array()
		if next.Impulse > sum.Impulse {
			sum.Normal = next.Normal
		}
		sum.Fraction = min(sum.Fraction, next.Fraction)
		sum.Speed, sum.Impulse = max(sum.Speed, next.Speed), sum.Impulse+next.Impulse
	}
	return merged
}
