package physics_test

import (
	"fmt"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// tiledFloor returns a floor of 1 m tiles from -10 m to 10 m, with its top at zero.
func tiledFloor() (shapes []physics.Shape) {
	for x := -10.0; x < 10; x++ {
		shapes = append(shapes, slab(x, -1, x+1, 0))
	}
	return shapes
}

func TestCastsSlideWhereBodiesDo(t *testing.T) {
	ledge := slab(-10, -0.1, 10, 0)
	ledge.OneWay = vec{0, 1}
	floors := map[string][]physics.Shape{"tiles": tiledFloor(), "loose tiles": tiledFloor(), "chain": {terrain(11, flat)}, "ledge": {ledge}}
	walkers := map[string]physics.Shape{
		"box": slab(-0.3, -0.9, 0.3, 0.9), "capsule": rough(physics.NewCapsule(vec{0, -0.6}, vec{0, 0.6}, 0.3)), "disc": rough(physics.NewCircle(vec{}, 0.9)),
	}
	for floorName, floor := range floors {
		for name, walker := range walkers {
			for _, tilt := range []float64{0, 0.3, -0.01} {
				t.Run(fmt.Sprint(name, " on ", floorName, " at ", tilt), func(t *testing.T) {
					s := builtin(t, g)
					lay := func(shapes ...physics.Shape) {
						def := static(shapes...)
						def.Angle = tilt
						s.add(def)
					}
					if floorName == "loose tiles" {
						for _, tile := range floor {
							lay(tile)
						}
					} else {
						lay(floor...)
					}
					lay(slab(6, 0, 7, 2))
					start := physics.State{Position: fmath.Rotate(vec{0.7, 0.9}, tilt), Angle: tilt}
					id := s.add(physics.BodyDef{Mass: 70, FixedRotation: true, State: start, Shapes: []physics.Shape{walker}})
					s.run(60)
					from := s.State(id).Position
					s.Remove(id)
					cast := func(way vec) (physics.Hit, bool) {
						hit, found, err := s.CastShape(walker, from, from.Add(fmath.Rotate(way, tilt)), tilt, physics.All)
						s.must(err)
						hit.Normal = fmath.Rotate(hit.Normal, -tilt)
						return hit, found
					}
					for _, way := range []vec{{3, 0}, {-8, 0}, {0, 1}, {0.01, 0}} {
						if hit, found := cast(way); found {
							t.Errorf("by %v it hits %+v", way, hit)
						}
					}
					for _, way := range []vec{{0, -0.002}, {1, -0.1}} {
						if hit, _ := cast(way); hit.Fraction > 1e-3 || hit.Normal[1] < 0.999 {
							t.Errorf("by %v it hits %+v, want the floor at once", way, hit)
						}
					}
					hit, _ := cast(vec{10, 0})
					near(t, "the way to the wall", 10*hit.Fraction, 6-fmath.Rotate(from, -tilt)[0]-max(walker.Radius, 0.3), 1e-6)
				})
			}
		}
	}
}

func TestAStepStopsACastAsItDoesABody(t *testing.T) {
	for height, stops := range map[float64]bool{0.004: false, 0.03: true} {
		s := builtin(t, g)
		s.add(static(slab(-9, -1, 2, 0), slab(2, -1, 9, height)))
		def := crate(0, 0.5)
		def.FixedRotation, def.Shapes[0].Friction = true, 0
		id := s.add(def)
		s.run(30)
		from := s.State(id).Position
		s.Remove(id)
		_, hit, err := s.CastShape(def.Shapes[0], from, from.Add(vec{4, 0}), 0, physics.All)
		s.must(err)
		def.Key, def.Position, def.Velocity = 9, from, vec{4, 0}
		id = s.add(def)
		s.run(60)
		if stopped := s.State(id).Position[0] < 2; hit != stops || stopped != stops {
			t.Errorf("a step of %g m stops a cast: %v, and a body: %v", height, hit, stopped)
		}
	}
}
