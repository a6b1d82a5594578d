package frames

import "github.com/orrery/orrery/fmath"

// Base is the transform that a frame's content hangs from: it puts the point
// Pivot at At, and turns the rest about it by Angle.
type Base struct {
	Pivot Local
	At    Placed
	Angle float64 // rad
}

// Place returns where the base puts a point.
func (b Base) Place(point Local) Placed {
	return fmath.Add(b.At, fmath.Rotate(fmath.Sub(point, b.Pivot), b.Angle))
}

// Unplace returns the point that the base puts at a place.
func (b Base) Unplace(point Placed) Local {
	return fmath.Add(b.Pivot, b.fromPivot(point))
}

func (b Base) fromPivot(point Placed) Placed { return fmath.Rotate(fmath.Sub(point, b.At), -b.Angle) }

// Stance says which pose a frame's base is at, and why.
type Stance uint8

const (
	// Render is the render pose: the frame's place in the one drawn world.
	Render Stance = iota
	// Drawing is the render pose while a picture is being drawn.
	Drawing
	// Simulating is the simulation pose, during a step: unturned, less the floating origin.
	Simulating
	// Held is the simulation pose, kept between steps.
	Held
)

// String returns the stance's name in lower case.
func (s Stance) String() string { return [...]string{"render", "drawing", "simulating", "held"}[s] }

// Stance returns the frame's stance. In a world that does not render, it is
// always Simulating.
func (f *Frame) Stance() Stance {
	switch {
	case !f.world.options.Renders:
		return Simulating
	case f.stance == Render && f.world.drawing:
		return Drawing
	}
	return f.stance
}

// AtSimulationPose reports whether the frame is simulating or held. It is
// never true of the root, which has no pose in anything.
func (f *Frame) AtSimulationPose() bool { return f.parent != nil && f.Stance() >= Simulating }

// Base returns the frame's current base, which its stance decides.
func (f *Frame) Base() Base {
	if f.Stance() >= Simulating {
		return Base{Pivot: f.origin}
	}
	return f.renderBase
}

// SetRenderBase sets the frame's render pose. A frame that is simulating or
// held stays where it is, and takes the pose when it is released.
func (f *Frame) SetRenderBase(base Base) { f.renderBase = base }

// Show sets the pose in its parent at which the frame is drawn, until the next
// call or a change of parent. It does not touch the simulation.
func (f *Frame) Show(pose Pose) { f.shown, f.isShown = pose, true }

// Shown returns the pose given to Show, or else the simulated one.
func (f *Frame) Shown() Pose {
	if f.isShown {
		return f.shown
	}
	return f.state.Pose
}

// BeginSimulation ends any drawing, and puts the frame at its simulation pose.
func (f *Frame) BeginSimulation() {
	f.world.EndDrawing()
	f.setStance(Simulating)
}

// EndSimulation keeps a simulating frame at its simulation pose if hold is
// set, and otherwise returns it to its render pose.
func (f *Frame) EndSimulation(hold bool) {
	switch {
	case f.stance != Simulating:
	case hold:
		f.setStance(Held)
	default:
		f.setStance(Render)
	}
}

// Release returns a held frame to its render pose, and leaves any other alone.
func (f *Frame) Release() {
	if f.stance == Held {
		f.setStance(Render)
	}
}

// Moves returns how often the frame has changed between its render pose and
// its simulation pose.
func (f *Frame) Moves() int { return f.moves }

func (f *Frame) setStance(stance Stance) {
	if f.world.options.Renders && (stance == Render) != (f.stance == Render) {
		f.moves++
	}
	f.stance = stance
}

// BeginDrawing puts every frame that is at its render pose in the Drawing stance.
func (w *World) BeginDrawing() { w.drawing = true }

// EndDrawing ends what BeginDrawing began. Otherwise it does nothing.
func (w *World) EndDrawing() { w.drawing = false }
