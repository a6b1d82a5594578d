package endtoend

import (
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
)

// court is a floor with one spawn point, and room for more.
const court = "[[frame]]\nname = 'Court'\ngravity = [0, -9]\nradius = 200\n[[platform]]\nframe = 'Court'\nsize = [100, 1]\nposition = [0, -0.5]\n" +
	"[[spawn]]\nframe = 'Court'\nposition = [0, 1]\nspread = 0\n"

func xOf(p *testbed.Player) float64 { return p.OnServer().State().Point()[0] }

// standAt puts players down along their frame, and waits until they are solid.
func standAt(b *testbed.Bed, places ...frames.Local) {
	for i, place := range places {
		pawn := b.Players[i].OnServer()
		b.Check(pawn.Teleport(pawn.In(), frames.State{Pose: frames.Pose{Position: place}}))
	}
	b.Run(1)
}

func twoPlayers(t *testing.T, scenario string) (b *testbed.Bed, ann, bob *testbed.Player) {
	b = start(t, scenario)
	ann = b.Join("ann", "rtt=150ms")
	return b, ann, b.Play("bob", "rtt=150ms")
}

func TestPawnsLeaveOneSpawnPointFreelyAndThenPushEachOther(t *testing.T) {
	b, ann, bob := twoPlayers(t, court)
	keys(ann).X = -full
	b.Run(1)
	if xOf(ann) > -3 || math.Abs(xOf(bob)) > 1e-3 {
		t.Fatalf("from one spawn point they went to %g and %g", xOf(ann), xOf(bob))
	}
	keys(ann).X = full
	b.Run(2)
	before := ann.Gauges().Corrections + bob.Gauges().Corrections
	b.Run(2)
	wrong := ann.Gauges().Corrections + bob.Gauges().Corrections - before
	if gap := xOf(bob) - xOf(ann); xOf(bob) < 8 || math.Abs(gap-0.6) > 0.02 || wrong != 0 {
		t.Errorf("one was pushed to %g m, %g m ahead of the other, with %d corrections", xOf(bob), gap, wrong)
	}
}

func TestAPawnStandsOnAnotherAndRidesAlong(t *testing.T) {
	b, ann, bob := twoPlayers(t, court)
	standAt(b, frames.Local{0, 0.86}, frames.Local{0.05, 3})
	keys(ann).X = full / 2
	b.Run(2)
	above := bob.OnServer().State().From(ann.OnServer().State().Pose)
	if xOf(ann) < 3 || math.Abs(above[1]-rules.PawnHeight) > 0.1 || !rules.Pawns.Get(face(bob.OnServer())).Grounded {
		t.Errorf("the bearer is at %g m, and the other %v from them", xOf(ann), above)
	}
}

func TestAWaitingPawnIsInNobodysWay(t *testing.T) {
	b, ann, bob := twoPlayers(t, court)
	standAt(b, frames.Local{0, 0.86}, frames.Local{3, 0.86})
	waiting := bob.OnServer()
	bob.Leave()
	b.Run(0.5)
	keys(ann).X = full
	b.Run(2)
	if x := waiting.State().Point()[0]; xOf(ann) < 8 || math.Abs(x-3) > 1e-3 {
		t.Errorf("the walker got to %g m, and the waiting pawn to %g m", xOf(ann), x)
	}
}

func TestNobodyCanBlockAPassage(t *testing.T) {
	b, ann, bob := twoPlayers(t, court+"[[platform]]\nframe = 'Court'\nsize = [8, 1]\nposition = [5, 2.5]\n")
	standAt(b, frames.Local{3, 0.86}, frames.Local{6, 0.86})
	keys(ann).X, keys(bob).X = full, -full
	b.Run(2.5)
	if xOf(ann) < 7 || xOf(bob) > 2 {
		t.Errorf("head on under a low roof, they got to %g and %g m", xOf(ann), xOf(bob))
	}
}

func TestTwoShiftACrateThatOneCannot(t *testing.T) {
	b, ann, bob := twoPlayers(t, court+"[[prop]]\nframe = 'Court'\nsize = 4.2\nposition = [6, 2.1]\n")
	standAt(b, frames.Local{3, 0.86}, frames.Local{1, 0.86})
	crate := b.Server.World.Entity(props(ann)[0].ID)
	keys(ann).X = full
	b.Run(3)
	alone := crate.State().Point()[0] - 6
	keys(bob).X = full
	b.Run(3)
	if together := crate.State().Point()[0] - 6; alone > 0.2 || together < 2 {
		t.Errorf("%g kg went %g m for one, and %g m for two", crate.Body.MassData().Mass, alone, together)
	}
}

func TestOfTwoHandsOnACrateOneHasItOnBothScreens(t *testing.T) {
	b, ann, bob := twoPlayers(t, court+"[[prop]]\nframe = 'Court'\nposition = [2, 0.4]\n")
	standAt(b, frames.Local{1, 0.86}, frames.Local{3, 0.86})
	crate := props(ann)[0].ID
	keys(ann).Grab, keys(bob).Grab = true, true
	b.Run(0.3)
	holders := func(w *world.World) (ids []world.ID) {
		for _, p := range b.Players {
			if rules.Carried(face(w.Entity(p.OnServer().ID))) != nil {
				ids = append(ids, p.OnServer().ID)
			}
		}
		return ids
	}
	won := holders(b.Server.World)
	if len(won) != 1 || !slices.Equal(holders(ann.World), won) || !slices.Equal(holders(bob.World), won) {
		t.Fatalf("the crate is held by %v, %v and %v", won, holders(ann.World), holders(bob.World))
	}
	keys(ann).X, keys(bob).X = -full, full
	b.Run(1.5)
	for _, p := range b.Players {
		if gap := shown(p.World, crate).Replica.State.From(shown(p.World, won[0]).Replica.State.Pose).Len(); gap > 1 {
			t.Errorf("%s sees the crate %g m from its carrier", p.Welcome.Name, gap)
		}
	}
}

func TestOfTwoAtOneSeatOneSitsOnBothScreens(t *testing.T) {
	b, ann, bob := twoPlayers(t, "rider")
	ship := shipOf(b, "Kestrel")
	seat := *rules.HullOf(face(ship)).Seat
	standAt(b, fmath.Add(seat, frames.Local{-0.35, 0}), fmath.Add(seat, frames.Local{0.35, 0}))
	keys(ann).Use, keys(bob).Use = true, true
	b.Run(0.3)
	pilot := rules.Ships.Get(face(ship)).Pilot
	for _, p := range b.Players {
		sits := rules.Piloted(face(p.Pawn())) != nil
		if seen := rules.Ships.Get(face(p.World.Entity(ship.ID))).Pilot; pilot == 0 || seen != pilot || sits != (face(p.Pawn()).ID() == pilot) {
			t.Errorf("the pilot is %d, and for %s, who sits (%v), it is %d", pilot, p.Welcome.Name, sits, seen)
		}
	}
}
