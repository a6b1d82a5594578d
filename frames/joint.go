package frames

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/physics"
)

// Joint joins two bodies, whatever frames they are in. Joined bodies cross together, when the heaviest
// does. One crosses by itself only into a frame that the heaviest cannot enter, as a tethered pawn boards its ship.
type Joint struct {
	def    physics.JointDef
	a, b   *Body
	zone   *zone // whose scene has it; nil if it is broken, or spans two
	broken bool

	solved   physics.JointState // by a cluster, in the step numbered solvedIn
	solvedIn uint64
}

// Join adds a joint between the bodies with the keys A and B. Its key must be unique among the
// world's joints, and a zero key is given a free one. It goes when either body does.
func (w *World) Join(def physics.JointDef) (*Joint, error) {
	if err := w.root.ask(Membership, "World.Join"); err != nil {
		return nil, err
	}
	for def.Key == 0 {
		if key := w.freeKey(); w.joints[key] == nil {
			def.Key = key
		}
	}
	j := &Joint{def: def, a: w.bodies.Get(def.A), b: w.bodies.Get(def.B)}
	switch {
	case j.a == nil || j.b == nil:
		return nil, fmt.Errorf("joint %d: the world lacks body %d or %d", def.Key, def.A, def.B)
	case w.joints[def.Key] != nil:
		return nil, fmt.Errorf("joint %d: the key is in use", def.Key)
	}
	if err := j.check(def); err != nil {
		return nil, err
	}
	w.joints[def.Key] = j
	j.list()
	return j, nil
}

// check tries a definition on the engine, which may lack what it asks for.
func (j *Joint) check(def physics.JointDef) error {
	if err := def.Validate(); err != nil {
		return err
	}
	w := j.a.frame.world
	scene := w.takeScene()
	defer w.returnScene(scene)
	return j.model(scene, def)
}

// model puts the joint in an empty scene, between bodies that stand as its own do.
func (j *Joint) model(scene physics.Scene, def physics.JointDef) error {
	about := zone{origin: j.b.State().Position}
	for _, b := range [2]*Body{j.a, j.b} {
		state := about.toSimState(Convert(b.State(), b.frame, j.b.frame))
		if _, err := scene.Add(physics.BodyDef{Key: b.key, State: state, Mass: 1, Inertia: 1}); err != nil {
			return err
		}
	}
	return scene.AddJoint(def)
}

// Joint returns the joint with a key, or nil.
func (w *World) Joint(key physics.Key) *Joint { return w.joints[key] }

// AppendBroken appends the joints that broke in the last step, in order of keys.
func (w *World) AppendBroken(dst []*Joint) []*Joint { return append(dst, w.broken...) }

// AppendJoints appends the body's joints, and then those that are broken, each in order of keys.
func (b *Body) AppendJoints(dst []*Joint) []*Joint {
	return append(append(dst, b.joints...), b.broken...)
}

// Def returns the joint's definition.
func (j *Joint) Def() physics.JointDef { return j.def }

// Gone reports whether the joint, or one of its bodies, has been removed.
func (j *Joint) Gone() bool { return j.a == nil }

// Set changes the joint's numbers, as to drive its motor or wind in a rope. Its key, kind and bodies must stay.
func (j *Joint) Set(def physics.JointDef) error {
	switch {
	case j.Gone() || def.Key != j.def.Key || def.Kind != j.def.Kind || def.A != j.def.A || def.B != j.def.B:
		return fmt.Errorf("joint %d: it has gone, or is no %v from body %d to body %d", def.Key, def.Kind, def.A, def.B)
	case def == j.def:
		return nil
	}
	if err := j.b.ask(Membership, "Joint.Set"); err != nil {
		return err
	}
	var err error
	if j.zone != nil {
		err = j.zone.scene.SetJoint(def)
	} else {
		err = j.check(def)
	}
	if err == nil {
		j.def = def
		j.wake()
	}
	return err
}

// State returns how the joint stands, with the force in the axes of B's frame. One that has gone is broken.
func (j *Joint) State() physics.JointState {
	if j.Gone() || j.broken {
		return physics.JointState{Broken: true}
	}
	if j.zone != nil {
		state, _ := j.zone.scene.Joint(j.def.Key)
		state.Force = ConvertDirection(state.Force, j.zone.frame, j.b.frame)
		return state
	}
	scene := physics.Builtin{}.NewScene()
	_ = j.model(scene, j.def) // if it fails, the state is zero
	state, _ := scene.Joint(j.def.Key)
	state.Force, state.Torque = j.solved.Force, j.solved.Torque
	return state
}

// Remove takes the joint away. One that has gone already is left so.
func (j *Joint) Remove() {
	if !j.Gone() && j.b.ask(Membership, "Joint.Remove") == nil {
		j.unlist()
		delete(j.a.frame.world.joints, j.def.Key)
		j.a, j.b = nil, nil
	}
}

func (j *Joint) other(b *Body) *Body {
	if j.a == b {
		return j.b
	}
	return j.a
}

func (j *Joint) setBroken(broken bool) {
	if broken != j.broken {
		j.unlist()
		j.broken = broken
		j.list()
	}
}

func (j *Joint) list() {
	for _, b := range [2]*Body{j.a, j.b} {
		list := &b.own().joints
		if j.broken {
			list = &b.broken
		}
		at, _ := slices.BinarySearchFunc(*list, j, byJointKey)
		*list = slices.Insert(*list, at, j)
	}
	if !j.broken {
		j.seat()
		j.wake()
	}
}

func (j *Joint) unlist() {
	if !j.broken {
		j.unseat()
		j.wake()
	}
	for _, b := range [2]*Body{j.a, j.b} {
		b.own()
		b.joints, b.broken = without(b.joints, j), without(b.broken, j)
		b.recheck()
	}
}

// seat gives the joint to the scene that has both its bodies, or else to the clusters.
func (j *Joint) seat() {
	w := j.a.frame.world
	j.zone = j.a.sharedZone(j.b)
	if j.zone == nil || j.zone.scene.AddJoint(j.def) != nil {
		j.zone, w.spanning = nil, append(w.spanning, j)
		return
	}
	j.zone.stirred = true
}

func (j *Joint) unseat() {
	if j.zone != nil {
		j.zone.scene.RemoveJoint(j.def.Key)
		j.zone.stirred, j.zone = true, nil
		return
	}
	w := j.a.frame.world
	w.spanning = without(w.spanning, j)
	for _, b := range [2]*Body{j.a, j.b} {
		b.own().spanned = slices.DeleteFunc(b.spanned, func(i physics.Impulse) bool { return jointKey(i) == j.def.Key })
	}
}

func (j *Joint) wake() {
	for _, b := range [2]*Body{j.a, j.b} {
		if b.kind == physics.Dynamic && !b.carries(j.other(b).frame) {
			must(b.setSim(b.zone, b.sim))
		}
	}
}

// breakJoints takes out of the scenes what the step has broken.
func (w *World) breakJoints() {
	w.broken = emptied(w.broken)
	if len(w.joints) == 0 {
		return
	}
	for _, z := range w.stepped {
		for _, b := range z.moving {
			for _, j := range b.joints {
				state := j.solved
				if j.solvedIn != w.steps && j.zone != nil {
					state = j.State()
				}
				if state.Broken {
					w.broken = append(w.broken, j)
				}
			}
		}
	}
	slices.SortFunc(w.broken, byJointKey)
	w.broken = slices.Compact(w.broken)
	for _, j := range w.broken {
		j.solved = physics.JointState{}
		j.setBroken(true)
	}
}

// appendJoined appends the body, and the dynamic ones of its frame that joints tie to it.
func (b *Body) appendJoined(dst []*Body) []*Body {
	w := b.frame.world
	w.cluster.number++
	b.own().cluster, dst = w.cluster.number, append(dst, b)
	for i := len(dst) - 1; i < len(dst) && b.kind == physics.Dynamic; i++ {
		for _, j := range dst[i].joints {
			if other := j.other(dst[i]); other.cluster != b.cluster && other.frame == b.frame && other.kind == physics.Dynamic {
				other.own().cluster, dst = b.cluster, append(dst, other)
			}
		}
	}
	return dst
}

func byJointKey(a, b *Joint) int { return cmp.Compare(a.def.Key, b.def.Key) }
