package terrain

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// somewhere returns a planet of any size, and a point on its surface.
func somewhere(t *rapid.T) (Planet, mgl64.Vec2) {
	p := Planet{
		Radius: rapid.SampledFrom([]float64{30, 300, 2000.5, 205e3, 6.371e6, MaxRadius}).Draw(t, "radius"),
		Seed:   rapid.Uint64().Draw(t, "seed"),
		Relief: rapid.SampledFrom([]float64{0, 3, 40, 800, 9000}).Draw(t, "relief"),
		Plain:  rapid.SampledFrom([]float64{0, 60, 1000}).Draw(t, "plain"),
	}
	// The eighths of a turn are where bearings change their formula, or wrap.
	angle := float64(rapid.IntRange(0, 7).Draw(t, "eighth"))*math.Pi/4 + float64(rapid.IntRange(-1500, 1500).Draw(t, "along"))/p.Radius
	return p, mgl64.Vec2{math.Cos(angle), math.Sin(angle)}.Mul(p.Height(angle, 0))
}

func TestListingMissesNoGroundAndHeightIsTheSameSurface(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, at := somewhere(t)
		f, _ := NewField(p, nil)
		listed := f.AppendChunks(nil, at.Sub(mgl64.Vec2{64, 64}), at.Add(mgl64.Vec2{64, 64}))
		points := 0
		for i := range int64(9) {
			key := Key{KeyAt(at).X - 1 + i%3, KeyAt(at).Y - 1 + i/3}
			c := f.Generate(key)
			ground := Build(c)
			if len(ground.Mesh.Indices) > 0 && !slices.Contains(listed, key) || len(ground.Shapes) > 0 && !f.HasSurface(key) {
				t.Fatalf("chunk %v was passed over", key)
			}
			if slices.Max(c.density[:]) < -2*densityPerMetre && slices.Contains(listed, key) || slices.Min(c.density[:]) > 2*densityPerMetre && f.HasSurface(key) {
				t.Fatalf("chunk %v was listed for nothing", key)
			}
			for _, q := range slices.Concat(ground.Outlines...) {
				q, points = q.Add(key.Corner()), points+1
				// Voxels round off the foot of a boulder.
				if miss := q.Len() - p.Height(math.Atan2(q[1], q[0]), 0); math.Abs(miss) > 0.25 {
					t.Fatalf("the outline at %v is %g m from Height", q, miss)
				}
			}
		}
		if points == 0 {
			t.Fatal("no surface where Height says")
		}
	})
}

func TestSmoothPlanetIsACircle(t *testing.T) {
	f := mustField(t, Planet{Radius: 205e3})
	key := KeyAt(mgl64.Vec2{0.6, -0.8}.Mul(205e3))
	for _, p := range Build(f.Generate(key)).Outlines[0] {
		if miss := p.Add(key.Corner()).Len() - 205e3; math.Abs(miss) > 0.001 {
			t.Fatalf("%v is %g m off", p, miss)
		}
	}
}

func TestHillsAreWalkableAndSmoothingCalmsThem(t *testing.T) {
	const metres = 50_000
	p := hilly()
	survey := func(smoothing float64) (steep int, roughness, highest float64) {
		height := func(x int) float64 { return p.Height(float64(x)/p.Radius, smoothing) - p.Radius }
		for x := range metres {
			before, here, after := height(x-1), height(x), height(x+1)
			if math.Abs(after-here) > math.Tan(40*math.Pi/180) {
				steep++
			}
			roughness, highest = roughness+math.Abs(after-2*here+before), max(highest, math.Abs(here))
		}
		return steep, roughness, highest
	}
	steep, rough, highest := survey(0)
	_, calm, calmHighest := survey(32)
	t.Logf("%d of %d m are steeper than 40 degrees; the highest is %.1f m", steep, metres, highest)
	if steep > metres/50 || highest > p.Relief+maxBoulder || calmHighest < p.Relief/2 || calm > rough/5 {
		t.Fatalf("roughness %g, and smoothed %g with a height of %g", rough, calm, calmHighest)
	}
}

func TestIndexFindsWhatEachAsteroidAloneWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	low, high := mgl64.Vec2{-2000, -500}, mgl64.Vec2{1000, 1500}
	var asteroids []Asteroid
	want := map[Key]bool{}
	for seed := range uint64(5000) {
		a := Asteroid{mgl64.Vec2{random.NormFloat64(), random.NormFloat64()}.Mul(8000), 2 + 20*random.ExpFloat64(), seed}
		asteroids = append(asteroids, a)
		for _, key := range mustField(t, Planet{}, a).AppendChunks(nil, low, high) {
			want[key] = true
		}
	}
	got := mustField(t, Planet{}, asteroids...).AppendChunks([]Key{{99, 99}}, low, high)[1:]
	if len(got) != len(want) || len(got) < 100 || slices.ContainsFunc(got, func(k Key) bool { return !want[k] }) {
		t.Fatalf("found %d chunks, want %d", len(got), len(want))
	}
}

func TestAsteroidHasTheSameShapeALightYearOut(t *testing.T) {
	shape := func(x float64) []mgl64.Vec2 {
		centre := mgl64.Vec2{x + 32, 32}
		return Build(mustField(t, Planet{}, Asteroid{centre, 15, 4}).Generate(KeyAt(centre))).Outlines[0]
	}
	if here := shape(0); !slices.Equal(here, shape(64*147823913634075)) || here[0] != here[len(here)-1] {
		t.Fatal("the outlines differ, or are not closed")
	}
}

func TestBadFieldsAreRefused(t *testing.T) {
	for _, p := range []Planet{{Radius: -1}, {Radius: math.NaN()}, {Radius: 1e13}, {Radius: 1, Relief: math.Inf(1)}} {
		if _, err := NewField(p, nil); err == nil {
			t.Errorf("%+v was taken", p)
		}
	}
	for _, a := range []Asteroid{{}, {Radius: 1, Centre: mgl64.Vec2{math.NaN(), 0}}, {Radius: 1, Centre: mgl64.Vec2{0, 1e19}}} {
		if _, err := NewField(Planet{}, []Asteroid{a}); err == nil {
			t.Errorf("%+v was taken", a)
		}
	}
}
