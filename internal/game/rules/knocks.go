package rules

import (
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// Material is what a struck thing sounds like. Of two that meet, the one that is later in this list is heard.
type Material uint8

// The materials.
const (
	Silent Material = iota
	Metal
	Suit
	Stone
	Wood
	Rubber
)

// Knock is an impact that a player can hear.
type Knock struct {
	Material Material
	Energy   float32 // J
	Size     float32 // m
}

// Knocked fires on the thing that is heard.
var Knocked = sim.NewEffect[Knock](Game, "knock").Within(earshot)

// knockPauses has the tick until which the server sends no more knocks for each pawn. Nothing else follows from it.
var knockPauses = sim.NewLocal[map[sim.ID]uint64](Game)

const (
	earshot = 30.0 // m
	// softestKnock is in J: a crate that falls 3 cm. A suit is softer, or each bump in the ground would be heard.
	softestKnock     = 10.0
	softestSuitKnock = 300.0
	// knockPause is in seconds. It keeps a storm's knocks to a few hundred bytes a second for each player.
	knockPause = 0.1
)

// hearImpacts fires the hardest impact near each pawn.
func hearImpacts(w *sim.World) {
	impacts := w.Impacts()
	if len(impacts) == 0 {
		return
	}
	before := *knockPauses.Of(w)
	pauses := map[sim.ID]uint64{}
	fired := map[*sim.Entity]bool{}
	for pawn := range PawnKind.Each(w) {
		// A client pays nothing for its own, and must fire the same ones each time that it replays a tick.
		if until := before[pawn.ID()]; w.Server() && until > w.Tick() {
			pauses[pawn.ID()] = until
			continue
		}
		struck, knock := hardestKnock(pawn, impacts)
		if struck == nil {
			continue
		}
		pauses[pawn.ID()] = w.Tick() + uint64(knockPause/w.Delta())
		if !fired[struck] {
			fired[struck] = true
			Knocked.Fire(struck, knock)
		}
	}
	*knockPauses.Of(w) = pauses
}

func hardestKnock(pawn *sim.Entity, impacts []frames.Impact) (struck *sim.Entity, hardest Knock) {
	var in *frames.Frame
	var ear frames.Local
	for i := range impacts {
		impact := &impacts[i]
		energy := float32(impact.Impulse * impact.Speed / 2)
		if energy <= max(hardest.Energy, softestKnock) || pawn.In() == nil {
			continue
		}
		if impact.In != in {
			in, ear = impact.In, frames.ConvertPoint(pawn.State().Point(), pawn.In(), impact.In)
		}
		if fmath.Len(fmath.Sub(impact.Point, ear)) > earshot {
			continue
		}
		e, other := pawn.World().Of(impact.A.Key()), pawn.World().Of(impact.B.Key())
		if materialOf(other) > materialOf(e) {
			e = other
		}
		material := materialOf(e)
		if material == Silent || material == Suit && energy < softestSuitKnock {
			continue
		}
		struck, hardest = e, Knock{material, energy, float32(e.Reach())}
	}
	return struck, hardest
}

func materialOf(e *sim.Entity) Material {
	prop := PropKind.Data(e)
	switch {
	case prop != nil && prop.Kind == scenario.Ball:
		return Rubber
	case prop != nil && prop.Kind == scenario.Rock:
		return Stone
	case prop != nil:
		return Wood
	case PawnKind.Data(e) != nil:
		return Suit
	case ShipKind.Data(e) != nil:
		return Metal
	}
	return Silent
}
