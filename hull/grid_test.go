package hull

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/physics"
)

// even has a tile for each form, by its number. All weigh 100 kg a square metre.
var even = &Style{Parts: [256]Part{
	Full: {Form: Full, Mass: 100}, '.': {Room: true},
	LowLeft: {Form: LowLeft, Mass: 50}, LowRight: {Form: LowRight, Mass: 50},
	HighRight: {Form: HighRight, Mass: 50}, HighLeft: {Form: HighLeft, Mass: 50},
}}

func randomChanges(random *rand.Rand, count, spread int) (changes []Change) {
	tiles := []Tile{Empty, Empty, Empty, 1, 1, 1, 1, 2, 3, 4, 5, '.'}
	for range count {
		changes = append(changes, Change{Cell{random.IntN(2*spread) - spread, random.IntN(2*spread) - spread}, tiles[random.IntN(len(tiles))]})
	}
	return changes
}

func oneTile(t *testing.T) *Grid {
	g, err := NewGrid(even, Draw("\x01"))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestMassIsThatOfTheColliders(t *testing.T) {
	random, g := rand.New(rand.NewPCG(1, 1)), oneTile(t)
	for range 20 {
		g = g.With(randomChanges(random, 300, 20)...)
		shapes := g.Structure().Shapes
		for i := range shapes {
			shapes[i].Density = 100
		}
		got, want := g.Mass(), physics.BodyDef{Shapes: shapes}.MassData()
		if math.Abs(got.Mass-want.Mass) > 1e-6 || got.Centre.Sub(want.Centre).Len() > 1e-9 || math.Abs(got.Inertia/want.Inertia-1) > 1e-9 {
			t.Fatalf("the tiles give %+v, and their polygons %+v", got, want)
		}
	}
}

func TestAGridDependsOnItsTilesAlone(t *testing.T) {
	random, first := rand.New(rand.NewPCG(2, 1)), oneTile(t)
	edited := first.With(Change{Cell{-400, 300}, 1}).With(Change{Cell{-400, 300}, Empty})
	for _, change := range randomChanges(random, 1500, 20) {
		edited = edited.With(change)
	}
	atOnce := first.With(edited.Changes(first)...)
	if !edited.Structure().Equal(atOnce.Structure()) || edited.Bounds() != atOnce.Bounds() || edited.Count() != atOnce.Count() || edited.Count() < 500 {
		t.Errorf("%d tiles that were set one by one differ from %d that were set at once", edited.Count(), atOnce.Count())
	}
	if first.Count() != 1 {
		t.Errorf("the first grid now has %d tiles", first.Count())
	}
}

// groups counts the pieces that lie beside a cell, by spreading the least label until none changes.
func groups(g *Grid, beside Cell) int {
	labels := map[Cell]int{}
	for c := range g.Tiles {
		labels[c] = len(labels) + 1
	}
	for changed := true; changed; {
		changed = false
		for c, label := range labels {
			for _, next := range c.Neighbours() {
				if labels[next] > label {
					labels[next], changed = label, true
				}
			}
		}
	}
	var found []int
	for _, c := range beside.Neighbours() {
		if label := labels[c]; label != 0 && !slices.Contains(found, label) {
			found = append(found, label)
		}
	}
	return len(found)
}

func TestLoosePiecesAreThoseThatACutParts(t *testing.T) {
	random, parted := rand.New(rand.NewPCG(3, 1)), 0
	for range 300 {
		cut := Cell{random.IntN(3) - 1, random.IntN(3) - 1}
		g := oneTile(t).With(randomChanges(random, 100, 4)...).With(Change{cut, Empty})
		loose := g.loosePieces([]Cell{cut})
		if want := max(groups(g, cut)-1, 0); len(loose) != want {
			t.Fatalf("%d pieces came loose at %v, want %d, of %v", len(loose), cut, want, g.Plan())
		}
		parted += len(loose)
	}
	if parted < 30 {
		t.Errorf("only %d pieces came loose", parted)
	}
}

func TestBadPlansAreRefused(t *testing.T) {
	for name, plan := range map[string]Plan{
		"empty": {}, "weightless": Draw("..."), "short": {Box{High: Cell{2, 2}}, []Tile{1}},
		"far": {Box{Cell{600, 0}, Cell{601, 1}}, []Tile{1}}, "huge": {Box{Cell{math.MinInt, 0}, Cell{math.MaxInt, 1}}, nil},
	} {
		if _, err := NewGrid(even, plan); err == nil {
			t.Errorf("the %s plan was taken", name)
		}
	}
}
