//go:build chipmunk && cgo

package chipmunk

// #cgo LDFLAGS: -lchipmunk -lm
// #include "glue.h"
import "C"

import (
	"fmt"
	"runtime"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// New returns the Chipmunk2D engine, or an error that says how to get a build with it.
func New() (physics.Engine, error) { return engine{}, nil }

type engine struct{}

func (engine) Name() string { return "chipmunk" }

func (engine) NewScene() physics.Scene {
	s := &scene{}
	s.open()
	return s
}

// scene owns C memory, which is freed once the scene is unreachable. So a
// method whose last use of it is in C keeps it alive until then.
type scene struct {
	c       *C.Scene
	cleanup runtime.Cleanup

	bodies []body
	free   []uint32
	issued uint32
	keys   map[physics.Key]*C.Body

	joints []*joint // by key
	broken []physics.Key

	// touching counts the segments by which each pair of shapes touches.
	touching map[physics.Contact]int
	events   []physics.Contact
}

func (s *scene) open() {
	*s = scene{c: C.orreryNewScene(), issued: s.issued, keys: map[physics.Key]*C.Body{}, touching: map[physics.Contact]int{}}
	s.cleanup = runtime.AddCleanup(s, func(c *C.Scene) { C.orreryFreeScene(c) }, s.c)
}

func (s *scene) Clear() {
	s.cleanup.Stop()
	C.orreryFreeScene(s.c)
	s.open()
}

func vect(v mgl64.Vec2) C.cpVect { return C.cpVect{x: C.cpFloat(v[0]), y: C.cpFloat(v[1])} }

func vec(v C.cpVect) mgl64.Vec2 { return mgl64.Vec2{float64(v.x), float64(v.y)} }

func valid(point mgl64.Vec2) bool { return physics.State{Position: point}.Validate() == nil }

func (s *scene) SetGravity(gravity physics.Gravity) error {
	defer runtime.KeepAlive(s)
	if err := gravity.Validate(); err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	C.orrerySetGravity(s.c, C.Gravity{
		uniform: vect(gravity.Uniform), centre: vect(gravity.Centre),
		surface: C.double(gravity.Surface), radius: C.double(gravity.Radius),
	})
	return nil
}

func (s *scene) Step(dt float64) {
	if !valid(mgl64.Vec2{dt}) || dt < 0 {
		panic(fmt.Sprintf("physics: a step must be finite and not negative, not %g s", dt))
	}
	s.c.impactCount, s.broken = 0, s.broken[:0]
	// Chipmunk divides by the step.
	if dt >= 1e-40 {
		C.orreryStep(s.c, C.double(dt))
		s.strainJoints(dt)
	}
	s.takeContacts()
}

func (s *scene) Shift(delta mgl64.Vec2) {
	defer runtime.KeepAlive(s)
	if !valid(delta) {
		panic(fmt.Sprintf("physics: a shift must be finite, not %v", delta))
	}
	C.orreryShift(s.c, vect(delta))
}
