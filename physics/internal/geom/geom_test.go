package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func randomHull(random *rand.Rand) *Hull {
	count, radius := 1+random.IntN(MaxCorners), 0.0
	if count < 3 {
		radius = 0.1 + random.Float64()/2
	}
	x, y, start, squash := random.Float64()*3, random.Float64()*3, random.Float64()*7, 0.3+random.Float64()
	points := make([]mgl64.Vec2, count)
	for i := range points {
		sin, cos := math.Sincos(start + (float64(i)+random.Float64()/2)*2*math.Pi/float64(count))
		points[i] = mgl64.Vec2{x + cos, y + sin*squash}
	}
	hull := NewHull(points, radius)
	return &hull
}

func gapAlong(a, b *Hull, normal Vec) float64 { return -b.Support(normal.Neg()) - a.Support(normal) }

func TestAxisAgreesWithASearchOverDirections(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		a, b := randomHull(random), randomHull(random)
		widest := math.Inf(-1)
		for angle := 0.0; angle < 2*math.Pi; angle += 0.003 {
			widest = max(widest, gapAlong(a, b, Vec{math.Cos(angle), math.Sin(angle)}))
		}
		var axis Axis
		axis.Find(a, b, math.Inf(1))
		if actual := gapAlong(a, b, axis.Normal); math.Abs(actual-axis.Gap) > 1e-9 {
			t.Fatalf("case %d: the gap is given as %g, and is %g along the normal", i, axis.Gap, actual)
		}
		// Two sharp corners that are apart get a lower bound.
		bound := a.Radius+b.Radius == 0 && axis.Gap > 0
		if !bound && math.Abs(axis.Gap-widest) > 0.006 {
			t.Fatalf("case %d: the gap is %g, want %g\n%+v\n%+v", i, axis.Gap, widest, a, b)
		}
		var m Manifold
		if m.Build(a, b, &axis, false); m.Count == 0 && axis.Gap < 0 {
			t.Fatalf("case %d: an overlap of %g has no points", i, axis.Gap)
		}
	}
}

func TestRayEntersWhereMarchingDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 3000 {
		hull := randomHull(random)
		from, delta := Vec{random.Float64() * 3, random.Float64() * 3}, Vec{random.Float64()*6 - 3, random.Float64()*6 - 3}
		want := 0.0
		for want <= 1 && !hull.Holds(from.AddScaled(delta, want)) {
			want += 1.0 / 2048
		}
		got, _, hit := hull.Raycast(from, delta)
		if hit != (want > 0 && want <= 1) || hit && math.Abs(got-want) > 1.0/2048 {
			t.Fatalf("case %d: hit %v at %g, want %g", i, hit, got, want)
		}
	}
}
