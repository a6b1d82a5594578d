package replica_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
)

func disc(t *testing.T, in *frames.Frame, x, radius float64) *frames.Body {
	t.Helper()
	body, err := in.Spawn(physics.BodyDef{Mass: 1, State: physics.State{Position: mgl64.Vec2{x, 0}}, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, radius)}})
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestInterestWithoutAMaskSeesAllUntilItsEyeGoes(t *testing.T) {
	root := frames.NewWorld(frames.Options{}).Root()
	eye, crate := disc(t, root, 0, 1), disc(t, root, 5, 1)
	interest := replica.Interest{Radius: 10}
	if entered, _ := interest.Update(eye); !slices.Equal(entered, []*frames.Body{eye, crate}) {
		t.Errorf("%d bodies entered, want the eye and the crate", len(entered))
	}
	eye.Despawn()
	if _, left := interest.Update(eye); len(left) != 2 {
		t.Errorf("%d bodies left, want both", len(left))
	}
}
