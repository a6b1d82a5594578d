// Package sparse solves weighted least squares over a graph, whose nodes have three unknowns each.
//
// It takes in one equation at a time by Givens rotations without square roots. That only ever adds
// to a pivot, so weights may differ by any factor, where forming the normal equations would round the
// small ones away. A tree costs in proportion to its size.
package sparse

import "slices"

// Triple is the unknowns of one node, or their coefficients.
type Triple [3]float64

// None is the node of an equation that has only one.
const None = -1

// System is a graph and the equations on it. It reuses its memory.
type System struct {
	nodes  []node
	order  []int32 // in which the nodes are eliminated
	factor []float64
}

// node is three rows of the triangular factor, whose diagonal is one.
type node struct {
	// later is its neighbours, and once ordered those that are eliminated after it, soonest first.
	later  []int32
	rank   int32
	start  int // of its rows in factor, each with three columns of its own and three for each of later
	weight Triple
	value  Triple // the right-hand side, and then the solution
	work   Triple // what is left of the equation that is being taken in
}

// Reset starts a graph of so many nodes, with no edges.
func (s *System) Reset(nodes int) {
	s.nodes = slices.Grow(s.nodes[:0], nodes)[:nodes]
	for i := range s.nodes {
		s.nodes[i] = node{later: s.nodes[i].later[:0], rank: None}
	}
}

// Connect allows equations between two nodes.
func (s *System) Connect(a, b int32) {
	if a != None && b != None && !slices.Contains(s.nodes[a].later, b) {
		s.nodes[a].later = append(s.nodes[a].later, b)
		s.nodes[b].later = append(s.nodes[b].later, a)
	}
}

// Order ends the graph, and chooses the order of elimination: fewest neighbours first. It gives up,
// and reports false, if a node would be left with more than most.
func (s *System) Order(most int) bool {
	s.order = s.order[:0]
	for limit := 2; len(s.order) < len(s.nodes); {
		if limit > most {
			return false
		}
		done := len(s.order)
		for i := range s.nodes {
			if n := &s.nodes[i]; n.rank == None && len(n.later) <= limit {
				s.eliminate(int32(i))
			}
		}
		if len(s.order) == done {
			limit++
		}
	}
	size := 0
	for i := range s.nodes {
		n := &s.nodes[i]
		slices.SortFunc(n.later, func(a, b int32) int { return int(s.nodes[a].rank - s.nodes[b].rank) })
		n.start = size
		size += 3 * n.width()
	}
	s.factor = slices.Grow(s.factor[:0], size)[:size]
	return true
}

func (s *System) eliminate(index int32) {
	n := &s.nodes[index]
	n.rank = int32(len(s.order))
	s.order = append(s.order, index)
	for i, a := range n.later {
		other := &s.nodes[a]
		at := slices.Index(other.later, index)
		other.later = slices.Delete(other.later, at, at+1)
		for _, b := range n.later[:i] {
			s.Connect(a, b)
		}
	}
}

func (n *node) width() int { return 3 + 3*len(n.later) }

// First returns whichever of two nodes is eliminated sooner.
func (s *System) First(a, b int32) int32 {
	if a == None || b != None && s.nodes[b].rank < s.nodes[a].rank {
		return b
	}
	return a
}

// Rank returns a node's place in the order. Equations are cheapest when added in the order of their first nodes.
func (s *System) Rank(index int32) int { return int(s.nodes[index].rank) }

// Clear drops all equations. Each node then needs a call of Start.
func (s *System) Clear() { clear(s.factor) }

// Start gives a node its first three equations: each unknown has a value, with a positive weight.
func (s *System) Start(index int32, weight, value Triple) {
	s.nodes[index].weight, s.nodes[index].value = weight, value
}

// Add takes in the equation ofA·a + ofB·b = value, whose squared error counts by weight.
func (s *System) Add(a, b int32, ofA, ofB Triple, value, weight float64) {
	if a != None {
		s.nodes[a].work = ofA
	}
	if b != None {
		s.nodes[b].work = ofB
	}
	for next := s.First(a, b); next != None; {
		n := &s.nodes[next]
		width := n.width()
		for column := range 3 {
			x := n.work[column]
			if x == 0 {
				continue
			}
			pivot := n.weight[column] + float64(weight*x*x)
			inverse := 1 / pivot
			kept, taken := float64(n.weight[column]*inverse), float64(weight*x*inverse)
			n.weight[column], n.work[column] = pivot, 0
			weight = float64(weight * kept)
			rotate := func(own, other float64) (float64, float64) {
				return float64(kept*own) + float64(taken*other), other - float64(x*own)
			}
			n.value[column], value = rotate(n.value[column], value)
			row := s.factor[n.start+column*width:][:width]
			for i := column + 1; i < 3; i++ {
				row[i], n.work[i] = rotate(row[i], n.work[i])
			}
			for i, later := range n.later {
				own, work := (*Triple)(row[3+3*i:]), &s.nodes[later].work
				own[0], work[0] = rotate(own[0], work[0])
				own[1], work[1] = rotate(own[1], work[1])
				own[2], work[2] = rotate(own[2], work[2])
			}
		}
		next = None
		for _, later := range n.later {
			if s.nodes[later].work != (Triple{}) {
				next = later
				break
			}
		}
	}
}

// Solve finds the unknowns with the least sum of weighted squared errors.
func (s *System) Solve() {
	for _, index := range slices.Backward(s.order) {
		n := &s.nodes[index]
		width := n.width()
		for column := 2; column >= 0; column-- {
			row, value := s.factor[n.start+column*width:][:width], n.value[column]
			for i := column + 1; i < 3; i++ {
				value -= float64(row[i] * n.value[i])
			}
			for i, later := range n.later {
				value -= (*Triple)(row[3+3*i:]).Dot(&s.nodes[later].value)
			}
			n.value[column] = value
		}
	}
}

// Value returns a node's unknowns, as solved.
func (s *System) Value(index int32) *Triple { return &s.nodes[index].value }

// Dot returns the dot product.
func (t *Triple) Dot(other *Triple) float64 {
	return float64(t[0]*other[0]) + float64(t[1]*other[1]) + float64(t[2]*other[2])
}

// AddScaled adds other × factor.
func (t *Triple) AddScaled(other *Triple, factor float64) {
	t[0] += float64(other[0] * factor)
	t[1] += float64(other[1] * factor)
	t[2] += float64(other[2] * factor)
}
