package sparse_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery/physics/internal/sparse"
)

// normal is the normal equations in exact arithmetic. The last column is the right-hand side.
type normal [][]big.Rat

func (n normal) add(coefficients []float64, weight float64) {
	for i := range n {
		for j, other := range coefficients {
			term := new(big.Rat).SetFloat64(weight)
			term.Mul(term, new(big.Rat).SetFloat64(coefficients[i])).Mul(term, new(big.Rat).SetFloat64(other))
			n[i][j].Add(&n[i][j], term)
		}
	}
}

func (n normal) solve() (solution []float64) {
	for pivot := range n {
		for i := range n {
			factor := new(big.Rat).Quo(&n[i][pivot], &n[pivot][pivot])
			for j := 0; j <= len(n) && i != pivot; j++ {
				n[i][j].Sub(&n[i][j], new(big.Rat).Mul(factor, &n[pivot][j]))
			}
		}
	}
	for i := range n {
		value, _ := new(big.Rat).Quo(&n[i][len(n)], &n[i][i]).Float64()
		solution = append(solution, value)
	}
	return solution
}

func TestWeightsOfAnySizeAgreeWithExactArithmetic(t *testing.T) {
	const nodes = 4
	var system sparse.System
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		number := func() float64 { return float64(random.IntN(2001)-1000) / 256 }
		triple := func() sparse.Triple { return sparse.Triple{number(), number(), number()} }
		exact := make(normal, 3*nodes)
		for i := range exact {
			exact[i] = make([]big.Rat, 3*nodes+1)
		}
		var edges [][2]int32
		system.Reset(nodes)
		for range 2 + random.IntN(8) {
			a := random.Int32N(nodes)
			edges = append(edges, [2]int32{a, (a+2+random.Int32N(nodes))%(nodes+1) - 1})
			system.Connect(a, edges[len(edges)-1][1])
		}
		system.Order(nodes)
		system.Clear()
		for node := range nodes {
			weight, value := math.Ldexp(1, random.IntN(40)-20), triple()
			system.Start(int32(node), sparse.Triple{weight, weight, weight}, value)
			for axis := range value {
				row := make([]float64, 3*nodes+1)
				row[3*node+axis], row[3*nodes] = 1, value[axis]
				exact.add(row, weight)
			}
		}
		for _, edge := range edges {
			ofA, ofB, row := triple(), triple(), make([]float64, 3*nodes+1)
			copy(row[3*edge[0]:], ofA[:])
			if edge[1] != sparse.None {
				copy(row[3*edge[1]:], ofB[:])
			}
			row[3*nodes] = number()
			weight := math.Ldexp(1, 30+random.IntN(30))
			system.Add(edge[0], edge[1], ofA, ofB, row[3*nodes], weight)
			exact.add(row, weight)
		}
		system.Solve()
		for i, want := range exact.solve() {
			if got := system.Value(int32(i / 3))[i%3]; !(math.Abs(got-want) <= 1e-6*(1+math.Abs(want))) {
				t.Errorf("seed %d: unknown %d is %g, want %g", seed, i, got, want)
			}
		}
	}
}
