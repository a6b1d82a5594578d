package wire

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAPatchTurnsOneVersionIntoTheNext(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var old []uint64
	for range 2000 {
		at := random.IntN(len(old) + 1)
		inserted := []uint64{random.Uint64N(3), random.Uint64N(3), random.Uint64()}[:random.IntN(4)]
		now := slices.Concat(old[:at], inserted, old[min(at+random.IntN(3), len(old)):])
		patch := Patch{Length: len(now)}
		patch.Tail, patch.Runs = diff(old, now)
		words := 0
		for _, run := range patch.Runs {
			words += len(run.Words)
		}
		if got, err := patch.apply(old); err != nil || !slices.Equal(got, now) || words > len(inserted) {
			t.Fatalf("%+v made %v of %v, and not %v: %v", patch, got, old, now, err)
		}
		old = now
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(Items.Append(nil, &Item{Patch: &Patch{ID: 1, Section: 2, Length: 3, Runs: []Run{{1, []uint64{7}}}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var item Item
		if Items.Read(data, &item) != nil || item.Patch == nil {
			return
		}
		if words, err := item.Patch.apply([]uint64{1, 2, 3}); err == nil && len(words) != item.Patch.Length {
			t.Errorf("%+v made %d words", item.Patch, len(words))
		}
	})
}
