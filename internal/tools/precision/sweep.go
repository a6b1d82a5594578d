//go:build !js

package precision

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
)

const (
	sweepFrames  = 120
	planetRadius = 205e3    // m
	oneAU        = 1.496e11 // m
)

// walk is a case that looks the same at any zoom: a walker with a lantern passes a
// boulder on a turning planet. Near the origin the planet shrinks to fit its distance.
func walk(distance, zoom float64) *testCase {
	ground := mgl64.Vec2{-0.6017, 0.7987}.Mul(min(distance/2, planetRadius))
	at := func(x, y float64, pxPerSecond float64) Motion {
		return Motion{Position: ground.Add(mgl64.Vec2{x, y}.Mul(1 / zoom)), Velocity: mgl64.Vec2{0.8, 0.6}.Mul(pxPerSecond / zoom)}
	}
	return &testCase{
		Frames: []place{{Name: "planet", Motion: Motion{
			Position: mgl64.Vec2{-0.96, 0.28}.Mul(distance), Velocity: mgl64.Vec2{-0.28, -0.96}.Mul(min(distance/1e3, 3e4)),
			Angle: -1.1, Spin: 0.0007,
		}}},
		Markers: []marker{
			{Name: "boulder", Frame: "planet", Motion: at(211.3, 97.1, 0)},
			{Name: "lantern", Frame: "planet", Motion: at(37.7, 21.9, 89.3)},
		},
		Camera: &camera{Frame: "planet", Motion: at(0, 0, 89.3), Zoom: zoom},
	}
}

// sample is the worst jitter of each mode, in the order of anchor.Modes, at one point of a sweep.
type sample struct {
	at     float64
	jitter [4]float64 // px
}

// sweep measures a case at each power of ten from 10^first to 10^last.
func sweep(first, last int, build func(at float64) *testCase) ([]sample, error) {
	var samples []sample
	modes := anchor.Modes()
	for power := first; power <= last; power++ {
		s := sample{at: math.Pow10(power)}
		results, err := measure(build(s.at), modes[:], sweepFrames, nil)
		if err != nil {
			return nil, err
		}
		for i, r := range results {
			s.jitter[i] = r.worst().jitter
		}
		samples = append(samples, s)
	}
	return samples, nil
}

func sweepDistance() ([]sample, error) {
	return sweep(0, 18, func(distance float64) *testCase { return walk(distance, 64) })
}

func sweepZoom() ([]sample, error) {
	return sweep(-10, 6, func(zoom float64) *testCase { return walk(oneAU, zoom) })
}
