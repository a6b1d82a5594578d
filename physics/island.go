package physics

import (
	"math"
	"math/bits"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// Contacts and joints are springs, whose stiffness goes with the lighter mass and
// with the square of the number of substeps. An island under a heavy load takes more.
const (
	// leastSubsteps is doubled for each level. A power of two converts an impulse exactly between a step and a substep.
	leastSubsteps = 4
	levels        = 8
	maxSubsteps   = leastSubsteps << (levels - 1)
	// substepBudget bounds an island's constraints times its substeps, though any may take the second level.
	substepBudget = 1 << 15
	// jointCost is how many ends of contacts cost as much to solve as a joint.
	jointCost = 16
	// maxGive, in metres, is how far a spring may give at the first level. At the dearer ones it is twice that.
	maxGive = 0.005
	// loadHold is how many steps a level outlasts its load. Following each swing of the load would drive that swing.
	loadHold = 120
)

// load is the level that a body asks of its island, and for how many more steps. The zero value asks nothing.
type load struct{ level, steps uint8 }

// bear notes how many metres the body's springs gave in a step at some level.
func (l *load) bear(give float64, level int) {
	force := float64(give * stiffness[level] * float64(int(1)<<(2*level)))
	needed := func(force float64) (level uint8) {
		for limit := maxGive; level < levels-1 && force > limit*stiffness[level]*float64(int(1)<<(2*level)); limit = 2 * maxGive {
			level++
		}
		return level
	}
	switch least := needed(force); {
	case least > l.level:
		*l = load{least, loadHold}
	case l.level == 0:
	// A load that is put on a softer spring swings up to twice as far.
	case needed(2*force) >= l.level:
		l.steps = loadHold
	case l.steps > 0:
		l.steps--
	default:
		l.level = needed(2 * force)
		if l.level > 0 {
			l.steps = loadHold
		}
	}
}

// substepsToStop returns how many it takes for a body that is backed by
// something to stop a much heavier one, which closes by so many metres a step.
func substepsToStop(invMassA, invMassB, closing float64) uint16 {
	light, heavy := geom.Greater(invMassA, invMassB), geom.Lesser(invMassA, invMassB)
	if light <= 4*leastSubsteps*heavy || closing <= 0 {
		return 0
	}
	// A spring stops it within closing × √ratio / substeps, and each substep of a strike stops at least four light masses.
	ratio := light / heavy
	return uint16(min(closing*math.Sqrt(ratio)/(2*maxGive), ratio/4, maxSubsteps))
}

// member is what a step knows about an active body.
type member struct {
	body        *body
	worker      *worker // which has its contacts
	first, last int32   // their range

	parent      int32 // the root of its island
	next        int32 // in its group
	local       int32 // the index of its motion in its group's solver
	constraints int32 // its own, and then for a root its island's
	touches     int32 // the same for contacts between dynamic bodies
	substeps    uint16
	dealtTo     uint16 // for a root: its worker, and which of that one's groups
	group       int32

	supports supports // its own, and then for a root its island's

	velocity geom.Vec // as solved, once it is
	spin     float64
	struck   float64 // the fraction of the step at which it first hit something, or zero

	dynamic   bool
	hasJoints bool // it owns one, and then for a root its island does
	changed   bool // it may touch other pieces than in the last step
	touching  bool
	skids     bool // it may leave the contacts that were foreseen
	carried   bool // it touches a moving kinematic body, or a motor drives it
	freed     bool // it is being brought out of solid matter
	jolted    bool
	restless  bool // for a root, its island cannot sleep
}

// isMechanism reports whether a root's whole island is solved at once.
// So is one that may be crushed, since springs would store the crusher's work without bound, and let it go at once.
func (m *member) isMechanism() bool { return m.touches <= maxTouches && m.isDelicate() }

// isDelicate reports whether a root's island would be a mechanism if it were small enough.
func (m *member) isDelicate() bool { return m.hasJoints || m.supports.crush() }

func (m *member) contacts() []contact { return m.worker.contacts[m.first:m.last] }

// supports tells of the bodies that are not dynamic and that a body or an island touches.
type supports struct {
	first   *body
	several bool
	driven  bool // one of them moves
}

func (s *supports) add(other supports) {
	if s.first == nil {
		s.first = other.first
	}
	s.several = s.several || other.several || other.first != nil && other.first != s.first
	s.driven = s.driven || other.driven
}

func (s *supports) crush() bool { return s.several && s.driven }

// edge is a contact or a joint between two members, of which b is dynamic.
type edge struct {
	a, b         int32
	substeps     uint16 // from substepsToStop
	joins, frees bool
	isJoint      bool
}

// fullGroup is the size at which a group takes no further island, so that it is solved within the cache.
const fullGroup = 1024

// group is the islands that one worker solves together, as a list of their members by key.
type group struct {
	first, last int32
	level       int
	size        int32 // bodies, and both ends of each constraint
}

// deal returns the index of a group with room for an island.
func (w *worker) deal(level int, size int32) int32 {
	if open := w.open[level]; open == 0 || w.groups[open-1].size >= fullGroup {
		w.groups = append(w.groups, group{level: level})
		w.open[level] = int32(len(w.groups))
	}
	w.groups[w.open[level]-1].size += size
	return w.open[level] - 1
}

func (w *workspace) root(i int32) int32 {
	parents := w.parents
	for parents[i] != i {
		parents[i] = parents[parents[i]]
		i = parents[i]
	}
	return i
}

// join makes one island of two. The lowest key stays the root.
func (w *workspace) join(a, b int32) {
	if w.parents[a] != w.parents[b] {
		a, b = w.root(a), w.root(b)
		w.parents[max(a, b)] = min(a, b)
	}
}

// part makes each member an island by itself.
func (w *workspace) part() {
	w.parents = slices.Grow(w.parents[:0], len(w.members))[:len(w.members)]
	for i := range w.parents {
		w.parents[i] = int32(i)
	}
}

// groupIslands deals the islands to the workers in even shares, and sorts each share by its substeps.
// No island's result depends on which others are in its group.
func (w *workspace) groupIslands(workers []*worker) {
	members, total := w.members, int64(len(w.members))
	var maxAsked uint16
	w.part()
	for _, worker := range workers {
		worker.groups, worker.open = worker.groups[:0], [levels]int32{}
		total += 2 * int64(len(worker.edges))
		for i := range worker.edges {
			e := &worker.edges[i]
			b := &members[e.b]
			b.constraints, b.freed = b.constraints+1, b.freed || e.frees
			maxAsked = max(maxAsked, e.substeps)
			if e.isJoint {
				b.hasJoints = true
				b.constraints += jointCost
				total += jointCost
			}
			if e.joins {
				b.touches += int32(geom.Bit(!e.isJoint))
				members[e.a].constraints++
				w.join(e.a, e.b)
			}
		}
	}
	for _, worker := range workers {
		for i := 0; i < len(worker.edges) && maxAsked > leastSubsteps; i++ {
			if e := &worker.edges[i]; e.substeps > leastSubsteps {
				light := &members[e.b]
				if members[e.a].body.invMass > light.body.invMass {
					light = &members[e.a]
				}
				if light.constraints > 1 {
					light.substeps = max(light.substeps, e.substeps)
				}
			}
		}
	}
	for i := int32(1); int(i) < len(members); i++ {
		m := &members[i]
		w.parents[i] = w.parents[w.parents[i]]
		m.parent = w.parents[i]
		if root := &members[m.parent]; root != m {
			root.constraints, root.substeps = root.constraints+m.constraints, max(root.substeps, m.substeps)
			root.touches, root.hasJoints = root.touches+m.touches, root.hasJoints || m.hasJoints
			root.supports.add(m.supports)
		}
	}
	var dealt int64
	for i := int32(1); int(i) < len(members); i++ {
		m := &members[i]
		root := &members[m.parent]
		if root == m {
			// Each constraint was counted at both its ends.
			level := bits.Len16((max(m.substeps, 1) - 1) / leastSubsteps)
			for level > 1 && int(m.constraints/2) > substepBudget/(leastSubsteps<<level) {
				level--
			}
			if m.isMechanism() {
				level = 0 // it has no springs
			}
			m.dealtTo = uint16(dealt * int64(len(workers)) / total)
			m.group = workers[m.dealtTo].deal(level, m.constraints+1)
			dealt += int64(m.constraints) + 1
		}
		if !m.dynamic {
			continue
		}
		g := &workers[root.dealtTo].groups[root.group]
		if g.first == 0 {
			g.first = i
		} else {
			members[g.last].next = i
		}
		g.last = i
	}
}
