package scenario

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

func TestGridHasYUpAndPadsRaggedRows(t *testing.T) {
	g := Ship{Tiles: "\n \n\t   #  \n\n\t  DS.o\n\t  #E\n\t\n"}.Grid()
	if g.Width != 4 || g.Height != 4 {
		t.Fatalf("size %d by %d", g.Width, g.Height)
	}
	for y, row := range []string{"      ", " #E   ", " DS.o ", "      ", "  #   ", "      "} {
		for x, want := range []Tile(row) {
			if got := g.At(x-1, y-1); got != want {
				t.Errorf("At(%d, %d) = %q, want %q", x-1, y-1, got, want)
			}
		}
	}
}

func TestScatteredThingsStayApartAndInside(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		length := rapid.Float64Range(0, 60)
		s := Scatter{rapid.IntRange(1, 120).Draw(t, "count"), mgl64.Vec2{length.Draw(t, "width"), length.Draw(t, "height")}}
		size, centre := rapid.Float64Range(0.1, 4).Draw(t, "size"), mgl64.Vec2{-300, 205_000}
		positions := s.Positions(centre, size, rapid.Int64().Draw(t, "seed"))
		if len(positions) != s.Count {
			t.Fatalf("%d positions", len(positions))
		}
		const slack = 1e-7
		width, height := max(s.Spread[0], size), max(s.Spread[1], size)
		fits := int(width/size)*int(height/size) >= s.Count
		for i, p := range positions {
			if d := p.Sub(centre); fits && max(2*math.Abs(d[0])-width, 2*math.Abs(d[1])-height)+size > slack {
				t.Fatalf("%v sticks out", d)
			}
			for _, q := range positions[:i] {
				if d := p.Sub(q); max(math.Abs(d[0]), math.Abs(d[1])) < size-slack {
					t.Fatalf("%v overlaps %v", p, q)
				}
			}
		}
	})
}

func TestScatterDependsOnlyOnItsSeed(t *testing.T) {
	s := Scatter{50, mgl64.Vec2{100, 30}}
	first := s.Positions(mgl64.Vec2{}, 1, 7)
	if !slices.Equal(first, s.Positions(mgl64.Vec2{}, 1, 7)) || slices.Equal(first, s.Positions(mgl64.Vec2{}, 1, 8)) {
		t.Error("the same seed must give the same places, and another seed others")
	}
}
