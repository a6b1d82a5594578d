package prediction_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
)

// turnedShip is a moving frame at (1000, 0), turned a quarter, with a wall 4 m along its x.
func turnedShip(t *testing.T) *frames.Frame {
	t.Helper()
	pose := frames.Pose{Position: frames.Local{1000, 0}, Angle: math.Pi / 2}
	ship, err := frames.NewWorld(frames.Options{Renders: true}).Root().NewFrame(frames.FrameDef{Script: frames.State{Pose: pose, Velocity: mgl64.Vec2{900, 0}}.After})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := ship.Spawn(physics.BodyDef{Kind: physics.Static, Shapes: []physics.Shape{physics.NewBox(mgl64.Vec2{4, -9}, mgl64.Vec2{5, 9})}}); err != nil {
		t.Fatal(err)
	}
	ship.SetRenderBase(frames.Base{At: frames.Placed{0, 2}, Angle: math.Pi / 2})
	return ship
}

func TestACastGivesTheSimulationsAnswerAndThenThePictures(t *testing.T) {
	ship, hold := turnedShip(t), prediction.Hold{Keep: true}
	cast := func() frames.Placed {
		hit, _ := ship.Cast(frames.Placed{}, frames.Placed{8, 8}, physics.All)
		return hit.Point
	}
	ship.World().BeginDrawing()
	hold.Begin(ship, frames.Local{1, 0})
	hold.End()
	if got := cast(); ship.Stance() != frames.Held || !ship.AtSimulationPose() || mgl64.Vec2(got).Sub(mgl64.Vec2{3, 3}).Len() > 1e-9 {
		t.Errorf("%v, the cast hits at %v", ship.Stance(), got)
	}
	hold.Release()
	if got := cast(); ship.Stance() != frames.Render || mgl64.Vec2(got).Sub(mgl64.Vec2{6, 6}).Len() > 1e-9 {
		t.Errorf("at %v, the cast hits at %v", ship.Stance(), got)
	}
}

func TestHoldingMakesOneMoveInAndOneOut(t *testing.T) {
	for keep, want := range map[bool]int{true: 2, false: 10} {
		ship, hold := turnedShip(t), prediction.Hold{Keep: keep}
		for range 5 {
			for range 3 { // a step and two replayed ticks
				hold.Begin(ship, frames.Local{})
				hold.Begin(ship.Parent(), frames.Local{})
			}
			if ship.Parent().AtSimulationPose() {
				t.Error("the root is at a simulation pose")
			}
			hold.End()
		}
		if got := hold.Release(); got != want {
			t.Errorf("with Keep %v, %d moves, want %d", keep, got, want)
		}
		if hold.Release() != 0 || ship.Moves() != want {
			t.Error("a release with nothing held moved the frame")
		}
	}
}
