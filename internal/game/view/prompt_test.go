package view

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/game/rules"
)

func TestAPromptClearsTheHeadOfAPawnOnTheProp(t *testing.T) {
	// The pawn's up is -x, and the prop lies at some other angle.
	at := overBoth(poseAt(mgl64.Vec2{10, 5}, 1), poseAt(mgl64.Vec2{8.75, 5.2}, math.Pi/2))
	if head := 8.75 - rules.PawnHeight/2; at[0] > head || at[0] < head-0.5 || math.Abs(at[1]-5) > 1e-9 {
		t.Errorf("the prompt is at %v, and the head at x = %g", at, head)
	}
}
