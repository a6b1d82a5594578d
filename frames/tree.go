package frames

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/physics"
)

var (
	// ErrTooDeep says that frames would nest deeper than MaxDepth.
	ErrTooDeep = errors.New("frames nest at most 32 deep")
	// ErrInsideItself says that a frame was asked to enter one that it holds.
	ErrInsideItself = errors.New("a frame cannot enter a frame inside itself")
)

// NewFrame adds a fixed or scripted frame inside this one.
func (f *Frame) NewFrame(def FrameDef) (*Frame, error) {
	if err := f.ask(Membership, "Frame.NewFrame"); err != nil {
		return nil, err
	}
	if def.Deck {
		return nil, fmt.Errorf("frame %q: a deck needs a carrier", def.Name)
	}
	state := State{Pose: def.Pose}
	if def.Script != nil {
		state = def.Script(f.world.now)
	}
	child, err := f.newChild(def, state)
	if err != nil {
		return nil, err
	}
	child.script = def.Script
	f.world.created.fire(child)
	return child, nil
}

func (f *Frame) newChild(def FrameDef, state State) (*Frame, error) {
	f.liveScene()
	switch {
	case f.depth >= MaxDepth:
		return nil, fmt.Errorf("frame %q: %w", def.Name, ErrTooDeep)
	case !state.finite():
		return nil, fmt.Errorf("frame %q: its pose and velocity must be finite", def.Name)
	case !def.Bounds.valid():
		return nil, fmt.Errorf("frame %q: %w", def.Name, errBadBounds)
	case len(def.Interior) > 0 && !def.Deck:
		return nil, fmt.Errorf("frame %q: only a deck has an interior of its own", def.Name)
	}
	child := f.world.newFrame(def.Name)
	child.bounds, child.reach = def.Bounds, def.Bounds.Reach()
	child.extent, child.least = child.reach, child.reach
	if err := child.setGravity(def.Gravity); err != nil {
		f.world.returnScene(child.home.scene)
		return nil, err
	}
	child.attach(f, state)
	return child, nil
}

// MoveTo moves the frame, with all that it holds, into another one. Its pose
// and velocity carry over; a scripted frame goes on steadily from them.
func (f *Frame) MoveTo(parent *Frame) error {
	if f.carrier != nil {
		return f.carrier.MoveTo(parent)
	}
	if err := f.fits(parent); err != nil || parent == f.parent {
		return err
	}
	if err := f.ask(Membership, "Frame.MoveTo"); err != nil {
		return err
	}
	state, since := Convert(f.state, f.parent, parent), f.world.now
	f.script = func(seconds float64) State { return state.After(seconds - since) }
	f.attach(parent, state)
	return nil
}

// Dissolve removes the frame. What it holds moves to the enclosing frame with
// the same pose and velocity, and its carrier stays as a plain body.
func (f *Frame) Dissolve() {
	f.remove(func(b *Body) { must(b.MoveTo(f.parent)) }, func(child *Frame) { must(child.MoveTo(f.parent)) })
}

// Withdraw removes the frame with all that it holds. Its carrier stays as a plain body.
func (f *Frame) Withdraw() { f.remove((*Body).Withdraw, (*Frame).Withdraw) }

func (f *Frame) remove(evictBody func(*Body), evictFrame func(*Frame)) {
	if f.parent == nil {
		panic("frames: the root cannot be removed")
	}
	if f.Gone() || f.ask(Membership, "Frame.Dissolve") != nil {
		return
	}
	f.world.releasing.fire(f)
	riders := slices.SortedFunc(slices.Values(f.AppendBodies(nil)), byKey)
	for _, b := range riders {
		if b.frame == f {
			evictBody(b)
		}
	}
	for _, child := range slices.Clone(f.children) {
		evictFrame(child)
	}
	if f.carrier != nil {
		f.carrier.carried, f.carrier = nil, nil
	}
	f.detach()
	for _, z := range f.zones {
		f.world.returnScene(z.scene)
		z.scene, z.moving = nil, nil
	}
	f.zones = nil
}

// fits says why the frame could not stand in parent.
func (f *Frame) fits(parent *Frame) error {
	parent.liveScene()
	switch {
	case f.Contains(parent):
		return fmt.Errorf("frame %q into %q: %w", f.name, parent.name, ErrInsideItself)
	case parent.depth+f.height() > MaxDepth:
		return fmt.Errorf("frame %q into %q: %w", f.name, parent.name, ErrTooDeep)
	}
	return nil
}

func (f *Frame) height() int {
	below := 0
	for _, child := range f.children {
		below = max(below, child.height())
	}
	return below + 1
}

func (f *Frame) attach(parent *Frame, state State) {
	f.detach()
	f.parent, parent.children = parent, append(parent.children, f)
	f.state, f.before, f.isShown = state, state, false
	f.lastVelocity, f.lastSpin = state.Velocity, state.Spin
	f.setDepth(parent.depth + 1)
	f.unfiled = false
	f.unfile()
}

func (f *Frame) detach() {
	if f.parent != nil {
		f.parent.children = without(f.parent.children, f)
		f.parent.index.remove(&f.entry)
		f.parent.release()
	}
}

func (f *Frame) setDepth(depth int) {
	f.depth = depth
	for _, child := range f.children {
		child.setDepth(depth + 1)
	}
}

func (f *Frame) appendTree(dst []*Frame) []*Frame {
	dst = append(dst, f)
	for _, child := range f.children {
		dst = child.appendTree(dst)
	}
	return dst
}

func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

func byKey(a, b *Body) int { return cmp.Compare(a.key, b.key) }

// must is for moves of things that were checked when they were added.
func must(err error) {
	if err != nil {
		panic("frames: " + err.Error())
	}
}

// Check says why Redefine would refuse a definition, or returns nil.
func (f *Frame) Check(def FrameDef) error {
	switch {
	case !def.Bounds.valid():
		return fmt.Errorf("frame %q: %w", f.name, errBadBounds)
	case def.Deck != f.deck:
		return fmt.Errorf("frame %q cannot become a deck, or stop being one", f.name)
	case len(def.Interior) > 0 && !def.Deck:
		return fmt.Errorf("frame %q: only a deck has an interior of its own", f.name)
	}
	return def.Gravity.Validate()
}

// Redefine gives a living frame another definition's bounds, gravity, interior and, if it has a script, script.
func (f *Frame) Redefine(def FrameDef) error {
	if err := f.Check(def); err != nil {
		return err
	}
	if err := f.ask(Nature, "Frame.Redefine"); err != nil {
		return err
	}
	if f.deck {
		if err := f.liveScene().SetStructure(f.interior, physics.Structure{Shapes: def.Interior}); err != nil {
			return fmt.Errorf("frame %q: %w", f.name, err)
		}
		f.deckShapes, f.home.stirred = slices.Clone(def.Interior), true
		f.fitExtent()
	}
	if f.script != nil && def.Script != nil {
		f.script = def.Script
	}
	return errors.Join(f.SetBounds(def.Bounds), f.SetGravity(def.Gravity))
}
