package physics

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// A joint's entries among a body's impulses have these features.
const (
	featureHeld   = 4 + iota // the two forces that hold it together
	featureDriven            // those of its stops and its motor
	featureSprung            // that of its spring, and its slip
	featureBroken
	// featureLoaded is no joint's. It holds the body's load, as Normal and Tangent.
	featureLoaded
)

// joint is a joint of the built-in engine.
type joint struct {
	JointDef
	a, b *body
	jointMemory
}

// jointMemory is what a joint carries from step to step.
type jointMemory struct {
	jointLoads // N or N m
	// slip, in m or rad, is the part of a stiff spring's stretch that no force has made, but the solver's own errors.
	// It is mended as a rod's error is. As a stretch it would be any amount of energy from nowhere.
	slip   float64
	broken bool
}

// jointLoads are what a joint's parts push with. The last three act on its position.
type jointLoads struct {
	held                [2]float64
	stop, motor, spring float64
}

func (l *jointLoads) along() float64 { return l.stop + l.motor + l.spring }

func (l *jointLoads) times(factor float64) jointLoads {
	scale := func(load float64) float64 { return shorten(float64(load * factor)) }
	return jointLoads{[2]float64{scale(l.held[0]), scale(l.held[1])}, scale(l.stop), scale(l.motor), scale(l.spring)}
}

// stretch returns that of the spring at a position.
func (j *joint) stretch(position float64) float64 {
	if j.spans() {
		return position - j.Length
	}
	return position
}

// woundSpring is a stiff spring, with the stretch that its forces have given it by the end of a step.
type woundSpring struct {
	*joint
	wound float64
}

// findSlip compares that with where its bodies have ended up.
func (s woundSpring) findSlip() {
	rows, _ := s.rows(&motion{}, &motion{})
	s.slip = shorten(s.stretch(rows[2].position) - s.wound)
}

func (j *joint) other(b *body) *body {
	if j.a == b {
		return j.b
	}
	return j.a
}

// isJoined reports whether the body has a joint that holds.
func (b *body) isJoined() bool {
	return slices.ContainsFunc(b.joints, func(j *joint) bool { return !j.broken })
}

// passes reports whether a joint lets two bodies pass through each other.
func (b *body) passes(other *body) bool {
	for _, j := range b.joints {
		if j.other(b) == other && !j.Collide && !j.broken {
			return true
		}
	}
	return false
}

func (s *scene) AddJoint(def JointDef) error {
	if err := def.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	if s.joints[def.Key] != nil {
		return fmt.Errorf("physics: joint %d: the key is in use", def.Key)
	}
	for _, key := range [2]Key{def.A, def.B} {
		if s.find(key) == nil {
			return fmt.Errorf("physics: joint %d: the scene has no body %d", def.Key, key)
		}
	}
	s.wakeEnds(s.attach(def))
	return nil
}

// attach lists a joint in the scene and, by key, on its bodies.
func (s *scene) attach(def JointDef) *joint {
	if s.joints == nil {
		s.joints = map[Key]*joint{}
	}
	j := &joint{JointDef: def, a: s.find(def.A), b: s.find(def.B)}
	s.land(j.a)
	s.land(j.b)
	s.joints[def.Key] = j
	for _, b := range [2]*body{j.a, j.b} {
		at, _ := slices.BinarySearchFunc(b.joints, def.Key, func(j *joint, key Key) int { return cmp.Compare(j.Key, key) })
		b.joints = slices.Insert(b.joints, at, j)
	}
	return j
}

func (s *scene) wakeEnds(j *joint) {
	for _, b := range [2]*body{j.a, j.b} {
		if b.kind == Dynamic && !j.broken {
			s.wake(b)
		}
	}
}

func (s *scene) SetJoint(def JointDef) error {
	if err := def.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	j := s.joints[def.Key]
	if j == nil || j.Kind != def.Kind || j.A != def.A || j.B != def.B {
		return fmt.Errorf("physics: joint %d: the scene has no such %v from body %d to body %d", def.Key, def.Kind, def.A, def.B)
	}
	if j.JointDef != def {
		j.JointDef = def
		s.wakeEnds(j)
	}
	return nil
}

func (s *scene) RemoveJoint(key Key) {
	j := s.joints[key]
	if j == nil {
		return
	}
	delete(s.joints, key)
	for _, b := range [2]*body{j.a, j.b} {
		at := slices.Index(b.joints, j)
		b.joints = slices.Delete(b.joints, at, at+1)
	}
	s.wakeEnds(j)
}

func (s *scene) Joint(key Key) (JointState, bool) {
	j := s.joints[key]
	if j == nil {
		return JointState{}, false
	}
	a, b := j.a.motion(), j.b.motion()
	rows, _ := j.rows(&a, &b)
	state := JointState{Position: rows[2].position, Speed: rows[2].speed(&a, &b), Broken: j.broken}
	force, torque := j.reaction(j.Kind, &rows)
	state.Force, state.Torque = force.Array(), torque
	return state, true
}

// reaction returns the force and the torque on b.
func (l *jointLoads) reaction(kind JointKind, rows *[3]jointRow) (force geom.Vec, torque float64) {
	force = rows[0].direction.Scale(l.held[0]).AddScaled(rows[1].direction, l.held[1]).AddScaled(rows[2].direction, l.along())
	switch kind {
	case Hinge, Weld:
		return force, l.along()
	case Slider:
		return force, l.held[1]
	}
	return force, 0
}

func (s *scene) AppendBroken(dst []Key) []Key { return append(dst, s.broken...) }

// appendJoints appends the memory of the joints that a body owns.
func (b *body) appendJoints(dst []Impulse) []Impulse {
	for _, j := range b.joints {
		if !b.owns(j.other(b)) {
			continue
		}
		add := func(other Key, feature uint16, first, second float64) {
			dst = append(dst, Impulse{other, uint32(j.Key), uint32(j.Key >> 32), feature, first, second})
		}
		if j.broken {
			add(b.key, featureBroken, 0, 0)
			continue
		}
		// Even an idle joint has an entry, which shows that its bodies are one island.
		other, driven := j.other(b).key, j.stop != 0 || j.motor != 0
		sprung := j.spring != 0 || j.slip != 0
		if j.held != [2]float64{} || !driven && !sprung {
			add(other, featureHeld, j.held[0], j.held[1])
		}
		if driven {
			add(other, featureDriven, j.stop, j.motor)
		}
		if sprung {
			add(other, featureSprung, j.spring, j.slip)
		}
	}
	return dst
}

// recallJoints undoes appendJoints.
func (s *scene) recallJoints(b *body, entries []Impulse) {
	for _, j := range b.joints {
		if b.owns(j.other(b)) {
			j.jointMemory = jointMemory{}
		}
	}
	for _, e := range entries {
		j := s.joints[Key(e.Piece)|Key(e.OtherPiece)<<32]
		if j == nil || j.a != b && j.b != b {
			continue
		}
		switch e.Feature {
		case featureHeld:
			j.held = [2]float64{e.Normal, e.Tangent}
		case featureDriven:
			j.stop, j.motor = e.Normal, e.Tangent
		case featureSprung:
			j.spring, j.slip = e.Normal, e.Tangent
		case featureBroken:
			j.broken = true
		}
	}
}
