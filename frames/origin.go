package frames

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// Shift says that a frame's floating origin moved by Delta, so that every
// point of its scene moved by -Delta.
type Shift struct {
	Frame *Frame
	Delta mgl64.Vec2
}

// Origin returns the floating origin: the point at zero of the frame's scene.
func (f *Frame) Origin() Local { return f.origin }

// ToSim returns a point of the frame in its scene's coordinates.
func (f *Frame) ToSim(point Local) Sim { return Sim(fmath.Sub(point, f.origin)) }

// ToLocal returns a point of the frame's scene in the frame's own coordinates.
func (f *Frame) ToLocal(point Sim) Local { return fmath.Add(f.origin, point) }

func (f *Frame) toSim(pose Pose) Sim { return Sim(pose.From(Pose{Position: f.origin})) }

func (f *Frame) fromSim(point Sim) Pose { return Pose{Position: f.origin}.Moved(mgl64.Vec2(point)) }

// SetOrigin moves the floating origin, and the scene with it. No frame-local
// coordinate changes, so poses, render bases and interpolation buffers, which
// are all frame-local, stay right as they are.
func (f *Frame) SetOrigin(origin Local) {
	if !fmath.Finite(origin[0], origin[1]) {
		panic(fmt.Sprintf("frames: the origin of %q must be finite, not %v", f.name, origin))
	}
	home := &f.home
	f.origin = origin
	if origin == home.origin {
		return
	}
	// What is left behind goes first, or the shift would round its place.
	for _, b := range slices.Clone(home.bodies) {
		if pose := b.State().Pose; !atHome(mgl64.Vec2(f.toSim(pose)), b.reach) {
			b.shiftTo(f.farZone(pose))
		}
	}
	delta := mgl64.Vec2(fmath.Sub(origin, home.origin))
	home.origin = origin
	f.liveScene().Shift(delta)
	if len(home.bodies) == 0 {
		must(home.scene.SetGravity(home.gravity(f.gravity)))
	}
	for _, b := range home.bodies {
		b.sim = home.scene.State(b.id)
		if b.movedIn != 0 {
			b.start.Position = fmath.Sub(b.start.Position, delta)
		}
		b.spread()
	}
	for _, z := range f.zones[1:] {
		for _, b := range slices.Clone(z.bodies) {
			b.rezone()
		}
	}
	f.world.shifted.fire(Shift{f, delta})
}

// Recentre shifts the origin of each frame whose moving bodies have strayed from it. It keeps with those
// that are within 1,000 km, while any are. A client does not call it: it takes the server's origins.
func (w *World) Recentre() { w.root.recentre() }

func (f *Frame) recentre() {
	for _, z := range f.zones {
		var sum mgl64.Vec2
		count := 0.0
		for _, b := range z.moving {
			if b.zone == z {
				sum, count = fmath.Add(sum, b.sim.Position), count+1
			}
		}
		if count == 0 {
			continue
		}
		if mean := fmath.Scale(sum, 1/count); z != &f.home || fmath.Len(mean) >= f.world.options.ShiftThreshold {
			f.SetOrigin(f.world.SnapOrigin(fmath.Add(z.origin, mean)))
		}
		break
	}
	for _, child := range f.children {
		child.recentre()
	}
}

// SnapOrigin returns the point of the floating origins' grid that is nearest to point.
func (w *World) SnapOrigin(point Local) Local { return snap(point, w.options.ShiftStep) }

func snap(point Local, step float64) Local {
	nearest := func(x float64) float64 { return float64(math.Floor(float64(x/step)+0.5) * step) }
	return Local{nearest(point[0]), nearest(point[1])}
}
