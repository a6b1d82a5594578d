package physics

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
	"github.com/orrery/orrery/physics/internal/paged"
	"github.com/orrery/orrery/physics/internal/tree"
)

// Builtin is the pure Go engine. Its scenes are [Rewinder]s, and give the same
// bits on every processor.
type Builtin struct{}

// Name returns "builtin".
func (Builtin) Name() string { return "builtin" }

// NewScene returns an empty scene without gravity.
func (Builtin) NewScene() Scene { return &scene{} }

// scene is the built-in engine's. A step's result follows from the bodies'
// shapes and from what Memory holds. The tree and the lists of neighbours only
// narrow the search, so their history never shows.
type scene struct {
	slots   paged.List[slot]
	free    int32 // one more than the first free slot
	issued  uint32
	byKey   map[Key]int32
	joints  map[Key]*joint
	tree    tree.Tree
	gravity Gravity
	models  [8]*body // lately added, and each built unlike the others

	// active holds what the last step moved and what has woken since.
	active     []*body
	flights    flights // what moves, and is not active
	unsorted   bool
	dynamics   int  // bodies, awake or not
	hasSensors bool // or has had

	events  []Contact // of the last step
	impacts []Impact
	broken  []Key
	pending []Contact // ended by Remove, for the next step to report

	work *workspace
}

type slot struct {
	body     *body
	nextFree int32
}

// workspace is the memory that steps and queries reuse. It carries no state.
type workspace struct {
	*worker   // the pool's first, for all that is done on one thread
	pool      pool
	members   []member   // by body.listed
	parents   []int32    // likewise, as a union-find
	obstacles []obstacle // of a cast
	probe     geom.Hull
	jolted    []*body
	stops     []stop
	sensing   Sensing
	sensed    []sensedPair
	changes   []OverlapChange
}

func (s *scene) workspace() *workspace {
	if s.work == nil {
		s.work = &workspace{}
		s.work.worker = s.work.pool.hire(s, 0)[0]
	}
	return s.work
}

func (s *scene) at(index int32) *body { return s.slots.At(index).body }

// body returns one that is about to be changed.
func (s *scene) body(id BodyID) *body {
	b := s.peek(id)
	s.land(b)
	return b
}

// peek returns a body to read. If it flies, its pose is out of date.
func (s *scene) peek(id BodyID) *body {
	if id.Index < uint32(s.slots.Len()) {
		if b := s.at(int32(id.Index)); b != nil && b.id == id {
			return b
		}
	}
	panic(fmt.Sprintf("physics: body %+v is not in this scene", id))
}

// find returns the body with a key, or nil.
func (s *scene) find(key Key) *body {
	if index, ok := s.byKey[key]; ok {
		return s.at(index)
	}
	return nil
}

func (s *scene) Add(def BodyDef) (BodyID, error) {
	if err := def.Validate(); err != nil {
		return BodyID{}, fmt.Errorf("physics: %w", err)
	}
	if s.find(def.Key) != nil {
		return BodyID{}, fmt.Errorf("physics: body %d: the key is in use", def.Key)
	}
	index := s.free - 1
	if index < 0 {
		index = s.slots.Grow()
	} else {
		s.free = s.slots.At(index).nextFree
	}
	// Generations count through Clear and Restore, so an old id never names a new body.
	s.issued = max(s.issued+1, 1)
	var twin *body
	if i := slices.IndexFunc(s.models[:], func(b *body) bool { return b.isTwin(&def) }); i >= 0 {
		twin = s.models[i]
	}
	b := newBody(def, BodyID{uint32(index), s.issued}, twin)
	if twin == nil && len(b.pieces) == 1 {
		s.models[s.issued%uint32(len(s.models))] = b
	}
	s.enter(b)
	if b.moves() {
		s.activate(b)
	}
	if b.kind == Kinematic && !def.Asleep {
		s.wakeAround(b, everyShape)
	}
	return b.id, nil
}

// enter puts a body in its slot and in the broad phase.
func (s *scene) enter(b *body) {
	if s.byKey == nil {
		s.byKey = map[Key]int32{}
	}
	s.slots.At(int32(b.id.Index)).body = b
	s.byKey[b.key] = int32(b.id.Index)
	s.dynamics += int(geom.Bit(b.kind == Dynamic))
	s.place(b)
}

func (s *scene) Remove(id BodyID) {
	b := s.body(id)
	s.wakeAround(b, everyShape)
	s.endTouches(b, everyShape)
	for len(b.joints) > 0 {
		s.RemoveJoint(b.joints[len(b.joints)-1].Key)
	}
	s.deactivate(b)
	s.tree.Remove(int32(id.Index))
	b.inTree = false
	b.near, b.owned = nil, 0
	delete(s.byKey, b.key)
	s.dynamics -= int(geom.Bit(b.kind == Dynamic))
	*s.slots.At(int32(id.Index)) = slot{nextFree: s.free}
	s.free = int32(id.Index) + 1
}

func (s *scene) Clear() { *s = scene{issued: s.issued} }

func (s *scene) State(id BodyID) State { return s.stateOf(s.peek(id)) }

func (s *scene) Asleep(id BodyID) bool { return s.peek(id).asleep }

func (s *scene) SetState(id BodyID, state State) error {
	b := s.body(id)
	if err := state.Validate(); err != nil {
		return fmt.Errorf("physics: body %d: %w", b.key, err)
	}
	moved := geom.From(state.Position) != b.origin || state.Angle != b.angle
	if moved && b.kind != Static {
		s.wakeAround(b, everyShape)
	}
	b.setState(state)
	if moved {
		s.place(b)
		for _, j := range b.joints {
			s.wakeEnds(j)
		}
	}
	switch {
	case b.kind == Dynamic:
		s.wake(b)
	case b.kind == Kinematic && moved:
		s.activate(b)
		s.wakeAround(b, everyShape)
	case b.moves():
		s.activate(b)
	}
	return nil
}

func (s *scene) SetGravity(gravity Gravity) error {
	if err := gravity.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	if gravity == s.gravity {
		return nil
	}
	s.landAll()
	s.gravity = gravity
	for i := range s.slots.Len() {
		if b := s.at(i); b != nil && b.asleep && len(b.impulses)+len(b.joints) > 0 {
			s.wake(b)
		}
	}
	return nil
}

func (s *scene) Shift(delta mgl64.Vec2) {
	if !inRange(delta[0], delta[1]) {
		panic(fmt.Sprintf("physics: a shift must be finite, not %v", delta))
	}
	move := geom.From(delta).Neg()
	if move == (geom.Vec{}) {
		return
	}
	s.landAll()
	s.gravity.Centre = geom.From(s.gravity.Centre).Add(move).Array()
	s.tree.Move(move)
	for i := range s.slots.Len() {
		if b := s.at(i); b != nil {
			b.origin, b.fat = b.origin.Add(move), b.fat.Move(move)
			b.findCentre()
			s.place(b)
		}
	}
}
