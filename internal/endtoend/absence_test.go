package endtoend

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/rules"
)

func TestAMissionWaitsForItsOnlyPlayer(t *testing.T) {
	b := testbed.New(t, open(rules.Game), "delivery", "tick.rate=30")
	b.RestartAs(open(rules.Game))
	secondsLeft := func() float64 {
		w := faceOf(b.Server.World)
		return rules.Progress.Get(w).SecondsLeft(w)
	}
	for prop := range rules.PropKind.Each(faceOf(b.Server.World)) {
		prop.Despawn() // or the ball would roll to where she stands
	}
	ann := b.Play("Ann", "")
	pawn, place := ann.OnServer().ID, ann.OnServer().State().Pose
	ann.Leave()
	b.Until("she has left", 1, func() bool { return len(b.Server.World.Players) == 0 })
	left := secondsLeft()
	b.Run(75)
	if b.Server.World.Entity(pawn) != nil {
		t.Error("her pawn is still in the world")
	}
	b.RestartAs(open(rules.Game))
	ann = b.Join("Ann", "")
	b.Until("she is back", 1, func() bool { return len(b.Server.World.Players) == 1 })
	if math.Abs(secondsLeft()-left) > 0.1 {
		t.Errorf("%v s were left, and now %v s are", left, secondsLeft())
	}
	b.Run(2)
	if back := ann.OnServer(); back.ID != pawn || back.State().From(place).Len() > 0.01 {
		t.Errorf("she is entity %d, %v from where she was", back.ID, back.State().From(place))
	}
}
