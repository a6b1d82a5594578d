package frames

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// noEngine makes scenes for worlds that hold frames and no bodies.
type noEngine struct{}

func (noEngine) Name() string            { return "none" }
func (noEngine) NewScene() physics.Scene { return emptyScene{} }

type emptyScene struct{ physics.Scene }

func (emptyScene) Clear()                                       {}
func (emptyScene) Step(float64)                                 {}
func (emptyScene) Shift(mgl64.Vec2)                             {}
func (emptyScene) SetGravity(physics.Gravity) error             { return nil }
func (emptyScene) AppendMoving(dst []physics.Key) []physics.Key { return dst }
