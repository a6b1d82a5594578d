package rules

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// RimThickness is in metres, and so is RailHeight, of the posts on each side of a gap.
const (
	RimThickness = 2.0
	RailHeight   = 2.5
)

// Ring is a rim about a spinning frame.
type Ring struct {
	Name   string
	Script Script
	Radius float64   // of its floor
	Gaps   []float64 // rad from its lowest point
	Gap    float64   // m
}

// RingKind is the kind of rings.
var RingKind = sim.NewKind(Game, "ring", buildRing)

// Prepare refuses a ring that no scenario could give.
func (r *Ring) Prepare() error {
	if !(r.Radius > 1 && r.Radius < 1e4) || len(r.Gaps) > 64 {
		return fmt.Errorf("the ring %q has a radius of %g m and %d gaps", r.Name, r.Radius, len(r.Gaps))
	}
	return nil
}

// Arcs returns the solid stretches of the rim, as angles counter-clockwise from its lowest point.
func (r *Ring) Arcs() (arcs [][2]float64) {
	if len(r.Gaps) == 0 {
		return [][2]float64{{0, 2 * math.Pi}}
	}
	gaps := make([]float64, len(r.Gaps))
	for i, gap := range r.Gaps {
		gaps[i] = fmath.Wrap(gap)
	}
	slices.Sort(gaps)
	gaps = append(gaps, gaps[0]+2*math.Pi)
	for i, half := 1, r.Gap/2/r.Radius; i < len(gaps); i++ {
		if from, to := gaps[i-1]+half, gaps[i]-half; (to-from)*r.Radius > 1 {
			arcs = append(arcs, [2]float64{from, to})
		}
	}
	return arcs
}

// Plates yields the angles between which each flat plate of an arc lies. They bend by too little to trip on.
func (r *Ring) Plates(arc [2]float64) iter.Seq2[float64, float64] {
	count := math.Ceil((arc[1] - arc[0]) / fmath.Clamp(2/r.Radius, 0.01, 0.1))
	at := func(i float64) float64 { return arc[0] + (arc[1]-arc[0])*i/count }
	return func(yield func(from, to float64) bool) {
		for i := 0.0; i < count; i++ {
			if !yield(at(i), at(i+1)) {
				return
			}
		}
	}
}

// At returns the point at an angle from the lowest, and a height over the floor.
func (r *Ring) At(angle, height float64) mgl64.Vec2 {
	return fmath.Rotate(mgl64.Vec2{0, height - r.Radius}, angle)
}

func buildRing(_ *sim.Entity, r *Ring) sim.Parts {
	const (
		railWidth = 0.4 // m
		approach  = 50  // m beyond the rim, in which a ship can turn with the ring and line up
	)
	var body physics.BodyDef
	add := func(from, to, low, high float64) {
		corners := []mgl64.Vec2{r.At(from, low), r.At(to, low), r.At(to, high), r.At(from, high)}
		body.Shapes = append(body.Shapes, hullShape(physics.Shape{Geometry: physics.Polygon, Points: corners}))
	}
	for _, arc := range r.Arcs() {
		for from, to := range r.Plates(arc) {
			add(from, to, -RimThickness, 0)
		}
		if len(r.Gaps) > 0 {
			add(arc[0], arc[0]+railWidth/r.Radius, 0, RailHeight)
			add(arc[1]-railWidth/r.Radius, arc[1], 0, RailHeight)
		}
	}
	frame := frames.FrameDef{Bounds: frames.Bounds{Radius: r.Radius + approach}}
	return sim.Parts{Name: r.Name, Script: r.Script.At, Body: &body, Frame: &frame, Reach: r.Radius + RimThickness}
}

// Weight returns the pull that something at rest feels at a point of a frame: its gravity, or in a ring the spin's.
func Weight(w *sim.World, in *frames.Frame, at frames.Local) mgl64.Vec2 {
	gravity := in.Gravity().At(mgl64.Vec2(at))
	if ring := RingKind.Data(w.Owner(in)); ring != nil {
		return fmath.AddScaled(gravity, at, ring.Script.Spin*ring.Script.Spin)
	}
	return gravity
}

// spun marks what feels its frame's turning because it is in a ring.
var spun = sim.NewComponent[bool](Game, "spun").Predicted()

// spinRings has all that is in a ring feel its turning, but for a ship whose engines keep pace with it.
func spinRings(w *sim.World) {
	for e := range spun.Each(w) {
		if !feelsRing(e) {
			prop := PropKind.Data(e)
			e.Body().FeelFictitious(prop != nil && prop.Inertial)
			spun.Remove(e)
		}
	}
	var bodies []*frames.Body
	for ring := range RingKind.Each(w) {
		bodies = ring.Frame().AppendBodies(bodies[:0])
		for _, body := range bodies {
			if body.Fictitious() || body.Kind() != physics.Dynamic {
				continue
			}
			if e := w.Of(body.Key()); feelsRing(e) {
				body.FeelFictitious(true)
				spun.Set(e, true)
			}
		}
	}
}

func feelsRing(e *sim.Entity) bool {
	ship := Ships.Get(e)
	keepsPace := ship != nil && ship.Flying && ship.Matched
	return RingKind.Data(e.World().Owner(e.In())) != nil && !keepsPace
}
