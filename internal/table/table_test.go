package table

import (
	"maps"
	"math/rand/v2"
	"testing"
)

func TestATableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	starts := []uint64{0, listedPages*pageSize - 100, 1 << 31, 1<<64 - 200}
	var table Table[uint64, int]
	want := map[uint64]int{}
	for round := range 20_000 {
		key := starts[random.IntN(len(starts))] + random.Uint64N(200)
		// It fills and empties by turns, so that pages come and go.
		if filling := round/4000%2 == 0; random.IntN(50) > 0 == filling {
			table.Set(key, round)
			want[key] = round
		} else {
			table.Delete(key)
			delete(want, key)
		}
		value, has := want[key]
		if table.Get(key) != value || table.Has(key) != has || (table.Find(key) != nil) != has || table.Len() != len(want) {
			t.Fatalf("round %d: key %d has %d among %d, and should have %d among %d", round, key, table.Get(key), table.Len(), value, len(want))
		}
		if round%500 == 0 && !maps.Equal(maps.Collect(table.All), want) {
			t.Fatalf("round %d: All differs from the map", round)
		}
	}
}
