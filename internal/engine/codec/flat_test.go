package codec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func byReflection(n node) node {
	n.leaves, n.inner = nil, slices.Clone(n.inner)
	for i := range n.inner {
		n.inner[i] = byReflection(n.inner[i])
	}
	return n
}

func TestTheShortCutReadsAndWritesAsReflectionDoes(t *testing.T) {
	type value struct {
		Flag   bool
		Small  [2]int8
		hidden int `sim:"-"`
		Mixed  struct {
			A uint8
			B int16
			C uint16
			D float32
			E int32
			F uint32
			G int
			H float64
			I uint64
		}
		List []int16
	}
	quick := Of[value]().Codec
	slow := *quick
	slow.root = byReflection(quick.root)
	random := rand.New(rand.NewPCG(1, 1))
	odd := []uint64{2, 255, 256, 1 << 16, 1 << 32, 1 << 63, math.Float64bits(0.1), math.Float64bits(1e300), math.Float64bits(math.NaN())}
	taken := 0
	for range 5000 {
		words := make([]uint64, 14)
		for i := range words {
			words[i] = random.Uint64N(2)
			if random.IntN(10) == 0 {
				words[i] = odd[random.IntN(len(odd))]
			}
		}
		got, want := value{hidden: 7}, value{hidden: 7}
		gotErr, wantErr := quick.ReadWords(words, reflect.ValueOf(&got)), slow.ReadWords(words, reflect.ValueOf(&want))
		if fmt.Sprint(gotErr) != fmt.Sprint(wantErr) || wantErr == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("%v reads as %+v, %v, and should as %+v, %v", words, got, gotErr, want, wantErr)
		}
		if wantErr == nil {
			taken++
		}
		if !slices.Equal(quick.Append(nil, reflect.ValueOf(&want)), slow.Append(nil, reflect.ValueOf(&want))) {
			t.Fatalf("%+v is written otherwise", want)
		}
	}
	if taken < 500 {
		t.Errorf("only %d values were read", taken)
	}
}
