package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// visit is the spawn point that a pawn last went to.
type visit struct{ Spawn int }

var visits = sim.NewComponent[visit](Game, "visit")

func join(p *sim.Player) error {
	w := p.World()
	pawn, err := PawnKind.Spawn(w, Figure{p.Name()}, startOf(p))
	if err != nil {
		return err
	}
	if len(Brief.Get(w).Tool) > 0 {
		Tools.Set(pawn, Tool{})
	}
	return p.Control(pawn)
}

// spawnPoint returns where the nth pawn stands at one of the scenario's spawn points.
func spawnPoint(w *sim.World, index, nth int) sim.Place {
	var spawn scenario.Spawn
	if brief := Brief.Get(w); len(brief.Spawns) > 0 {
		spawn = brief.Spawns[index]
	} else if brief.Camera != nil {
		spawn.Frame, spawn.Position = brief.Camera.Frame, brief.Camera.Position
	}
	frame := cmp.Or(w.FrameNamed(spawn.Frame), w.Root())
	// Steps of the golden ratio spread any number of pawns evenly, with the first in the middle.
	_, share := math.Modf(0.5 + float64(float64(nth)*(math.Phi-1)))
	pose := frames.Pose{Position: frames.Local(spawn.Position)}.Moved(mgl64.Vec2{float64((share - 0.5) * spawn.Spread), 0})
	pose = aboveGround(w, frame, pose, PawnHeight/2, 0) // nobody can tell from the file how high a hill is
	pose.Angle = UpAngle(Weight(w, frame, pose.Point()))
	shape := pawnShape(pawnRadius)
	shape.Ignores = GroupPawn // it passes through whoever stands there
	if free, err := frame.FreePlace([]physics.Shape{shape}, pose, scenario.MaxShipSide); err == nil {
		pose = aboveGround(w, frame, free, PawnHeight/2, 0)
	}
	return sim.Place{In: frame, State: frames.State{Pose: pose}}
}

func travel(w *sim.World) {
	nth := -1
	for pawn, last := range visits.Each(w) {
		nth++
		if !Controls.Of(pawn).Travel {
			continue
		}
		last.Spawn = (last.Spawn + 1) % max(len(Brief.Get(w).Spawns), 1)
		send(pawn, spawnPoint(w, last.Spawn, nth))
	}
}

func spawnNames(w *sim.World) (names []string) {
	for i, spawn := range Brief.Get(w).Spawns {
		names = append(names, cmp.Or(spawn.Name, spawn.Frame, fmt.Sprint("Spawn point ", i+1)))
	}
	if names == nil {
		return []string{"Start"}
	}
	return names
}

// bring is the host's way of sending a player to a spawn point.
func bring(p *sim.Player, index int) {
	w := p.World()
	visits.Set(p.Entity(), visit{index})
	send(p.Entity(), spawnPoint(w, index, slices.Index(slices.Collect(w.Players()), p)))
}

// send sets a pawn down somewhere, with empty hands.
func send(pawn *sim.Entity, to sim.Place) {
	setFree(pawn)
	must(pawn.Teleport(to.In, to.State))
}

func setFree(e *sim.Entity) {
	if pawn := Pawns.Get(e); pawn != nil {
		pawn.Passing = true // someone may stand where it is going
		shapePawn(e, pawn)
		Unseat(e)
		Drop(e)
		e.Unjoin(tetherKey)
	}
}
