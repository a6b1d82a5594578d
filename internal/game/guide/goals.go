package guide

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
)

// pursue advises towards a goal. It leaves the heading empty, unless something else must come first.
func (g *Guide) pursue(goal *rules.Goal) Advice {
	if g.goal != goal {
		g.goal, g.leg, g.bump = goal, 0, 0
	}
	switch {
	case goal.Prop != 0:
		return g.deliver(goal)
	case goal.Do.Worked():
		return g.work(goal)
	case goal.Ship == 0:
		return g.hinted(func() Advice { return g.goToArea(&goal.At) })
	case !present(g.world.Entity(goal.Ship)):
		return Advice{Now: "The ship is out of sight"}
	case goal.Do != scenario.Leave && !flyable(g.ship):
		return Advice{Now: "It has no seat: dock a ship to it"}
	case goal.Do == scenario.Leave && g.seated():
		return Advice{Now: "Press {use} to stand up"}
	case goal.Do == scenario.Leave:
		return g.hinted(func() Advice { return g.leave(g.ship, g.pawn.State().Point()) })
	case !g.aboard(g.ship):
		return titled("Board "+g.ship.Name(), g.goTo(g.markEntity(g.ship), g.ship.Frame()))
	case goal.Do == scenario.Sit:
		return g.hinted(g.sit)
	case !g.seated():
		return titled("Take the pilot's seat", g.sit())
	}
	return g.hinted(func() Advice { return g.fly(goal) })
}

// hinted returns the usual advice, but for what the first of the goal's own hints that applies says.
func (g *Guide) hinted(usual func() Advice) (advice Advice) {
	i := slices.IndexFunc(g.goal.Hints, func(hint rules.Hint) bool { return hint.In.Holds(g.pawn) })
	switch {
	case g.riding():
		return Advice{Now: "Stand still, and ride it to the end", Marks: usual().Marks}
	case i < 0:
		return usual()
	case g.goal.Hints[i].Arrow.Name == "":
		advice = usual()
	case g.seated() && g.ship != nil:
		advice = g.cruise(&g.goal.Hints[i].Arrow)
	default:
		advice = g.goToArea(&g.goal.Hints[i].Arrow)
	}
	advice.Now = cmp.Or(g.goal.Hints[i].Text, advice.Now)
	return advice
}

// riding reports whether the pawn stands on a lift that is under way.
func (g *Guide) riding() bool {
	for lift := range rules.Lifts.Each(g.world) {
		at, size := lift.State().Relative(g.pawn.State().Pose), rules.PlatformKind.Data(lift).Size
		if lift.In() == g.pawn.In() && lift.State().Velocity != (mgl64.Vec2{}) && math.Abs(at.Point()[0]) < size[0]/2 &&
			math.Abs(at.Point()[1]-size[1]/2-rules.PawnHeight/2) < 0.3 {
			return true
		}
	}
	return false
}

func (g *Guide) deliver(goal *rules.Goal) Advice {
	prop, carried := g.world.Entity(goal.Prop), rules.Carried(g.pawn)
	switch {
	case !present(prop):
		return Advice{Now: "It is out of sight"}
	case carried == prop && goal.At.Holds(prop):
		return Advice{Now: "Press {grab} to put it down", Marks: []Mark{}}
	case carried == prop:
		return g.hinted(func() Advice { return g.goToArea(&goal.At) })
	case carried != nil:
		return Advice{Now: "Press {grab} to free your hands"}
	case present(g.world.Entity(prop.Driver())):
		return Advice{Now: g.world.Entity(prop.Driver()).Name() + " has it", Marks: g.goToArea(&goal.At).Marks}
	case goal.At.Holds(prop):
		return Advice{Marks: []Mark{}}
	case rules.Grabbable(g.pawn) == prop:
		return Advice{Now: "Press {grab} to pick it up", Marks: []Mark{}}
	}
	mark := g.markEntity(prop)
	mark.Radius, mark.Goal = 0, true
	return g.goTo(mark, mark.In)
}

func (g *Guide) fly(goal *rules.Goal) Advice {
	_, state := g.ship.Drawn()
	falls := fmath.Len(frameOf(g.ship).Gravity().At(mgl64.Vec2(state.Point()))) > 0.05 && state.Velocity.Len() < 10
	switch {
	case falls && !rules.Ships.Get(g.ship).Flying:
		return Advice{Now: "Hold {up}"}
	case goal.Do == scenario.Speed:
		return Advice{Now: "Hold {boost} {up}"}
	case goal.Do == scenario.Spin:
		return Advice{Now: "Tap {roll_left}"}
	case goal.Do == scenario.Dock:
		return g.mate(goal)
	case goal.Do == scenario.Reach:
		return g.cruise(&goal.At)
	}
	return g.dock(goal)
}
