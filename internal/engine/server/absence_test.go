package server_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

// harbour is a game that gives each player a raft and a house, and clears away a raft whose sailor has gone.
// Its purses are of some type, so that it can stand for several builds.
type harbour[Purse any] struct {
	*world.Game
	purses  *sim.Component[Purse]
	sailors *sim.Kind[sim.ID] // of their rafts
	things  *sim.Kind[string]
}

func faceOf(w *world.World) *sim.World { return (*sim.World)(opaque.Hide(w)) }

func placeAt(in *frames.Frame, x, y float64) sim.Place {
	return sim.Place{In: in, State: frames.State{Pose: frames.Pose{Position: frames.Local{x, y}}}}
}

func newHarbour[Purse any](first Purse) harbour[Purse] {
	g := sim.NewGame("harbour", "1")
	ball := func(kind physics.Kind, radius float64) *physics.BodyDef {
		return &physics.BodyDef{Kind: kind, Mass: 10, Shapes: []physics.Shape{physics.NewCircle([2]float64{}, radius)}}
	}
	h := harbour[Purse]{Game: opaque.Open((*opaque.Of[world.Game])(g)), purses: sim.NewComponent[Purse](g, "purse")}
	h.sailors = sim.NewKind(g, "sailor", func(*sim.Entity, *sim.ID) sim.Parts {
		return sim.Parts{Name: "sailor", Body: ball(physics.Dynamic, 0.5)}
	})
	h.things = sim.NewKind(g, "thing", func(_ *sim.Entity, name *string) sim.Parts {
		if *name != "raft" {
			return sim.Parts{Name: *name, Body: ball(physics.Static, 1)}
		}
		deck := frames.FrameDef{Deck: true, Bounds: frames.PolygonBounds([]mgl64.Vec2{{-4, -4}, {4, -4}, {4, 4}, {-4, 4}}...)}
		return sim.Parts{Name: *name, Body: ball(physics.Dynamic, 4), Frame: &deck}
	})
	g.OnJoin(func(p *sim.Player) error {
		w := p.World()
		_, _ = h.things.Spawn(w, "house", placeAt(nil, 0, 50)) // the test looks for each
		raft, _ := h.things.Spawn(w, "raft", placeAt(nil, 20, 0))
		sailor, _ := h.sailors.Spawn(w, raft.ID(), placeAt(raft.Frame(), 1, 2))
		h.purses.Set(sailor, first)
		return p.Control(sailor)
	})
	g.Authority(systems.PostTick, "clear", "clears away rafts without sailors", func(w *sim.World) {
		sailors := slices.Collect(h.sailors.Each(w))
		for e := range h.things.Each(w) {
			if e.Name() == "raft" && !slices.ContainsFunc(sailors, func(s *sim.Entity) bool { return *h.sailors.Data(s) == e.ID() }) {
				e.Despawn()
			}
		}
	})
	return h
}

func namesIn(w *world.World) string {
	var names []string
	for e := range w.All() {
		names = append(names, e.Name)
	}
	return strings.Join(names, " ")
}

// awayFromHarbour returns a lasting server from which Ann has been away for over a minute, and her pawn's id.
func awayFromHarbour(t *testing.T, game *world.Game) (*testbed.Bed, world.ID) {
	t.Helper()
	b := testbed.New(t, game, "", "tick.rate=20")
	b.RestartAs(game)
	ann := b.Play("Ann", "")
	pawn := ann.OnServer().ID
	ann.Leave()
	b.Run(59)
	b.RestartAs(game)
	b.Run(59)
	if got := namesIn(b.Server.World); got != "house raft sailor" {
		t.Fatalf("within a minute of a restart the world holds %q", got)
	}
	b.Run(2)
	if got := namesIn(b.Server.World); got != "house" {
		t.Fatalf("after a minute the world holds %q", got)
	}
	return b, pawn
}

func TestAnAbsentPlayerComesBackWithAllThatTheyHad(t *testing.T) {
	type later struct {
		Coins float64 `was:"Gold"`
	}
	b, pawn := awayFromHarbour(t, newHarbour(struct{ Gold, Hats int }{1000, 2}).Game)
	next := newHarbour(later{})
	b.RestartAs(next.Game)
	b.RestartAs(next.Game) // what is stowed keeps its own layout
	back := b.Play("Ann", "").OnServer()
	w := b.Server.World
	if back.ID != pawn || namesIn(w) != "house raft sailor" || back.State().Point() != (frames.Local{1, 2}) || w.Owner(back.In()).State().Point() != (frames.Local{20, 0}) {
		t.Errorf("she is entity %d at %v, among %q", back.ID, back.State().Point(), namesIn(w))
	}
	purse := next.purses.Get(faceOf(w).Entity(sim.ID(pawn)))
	if purse.Coins != 1000 || !slices.Equal(b.Server.Unplaced, []string{`the field Hats of the component "purse"`}) {
		t.Errorf("she has %+v, without %q", purse, b.Server.Unplaced)
	}
}

func TestWhatComesBackTakesTheNearestFreePlace(t *testing.T) {
	h := newHarbour(0)
	b, _ := awayFromHarbour(t, h.Game)
	_, err := h.things.Spawn(faceOf(b.Server.World), "rock", placeAt(nil, 19, 0))
	b.Check(err)
	back := b.Play("Ann", "").OnServer()
	// The rock and the raft have radii of 1 m and 4 m.
	raft := b.Server.World.Owner(back.In()).State()
	if gap := raft.From(placeAt(nil, 19, 0).State.Pose).Len() - 5; gap < -0.01 || gap > 0.5 || raft.Velocity.Len() > 0 || back.State().Point() != (frames.Local{1, 2}) {
		t.Errorf("the raft is at %+v, and she at %v on it", raft, back.State().Point())
	}
}

func TestABuildThatCannotTakeWhatAPlayerHadKeepsIt(t *testing.T) {
	first := newHarbour(1000)
	b, pawn := awayFromHarbour(t, first.Game)
	b.RestartAs(newHarbour(uint8(0)).Game)
	refused := b.Join("Ann", "")
	b.Until("she is turned away", 5, func() bool { return refused.Err() != nil })
	if says := refused.Err().Error(); !strings.Contains(says, "1000") || !strings.Contains(says, "purse") || namesIn(b.Server.World) != "house" {
		t.Errorf("she is told %q, and the world holds %q", says, namesIn(b.Server.World))
	}
	b.RestartAs(first.Game)
	if back := b.Play("Ann", "").OnServer(); back.ID != pawn || *first.purses.Get(faceOf(b.Server.World).Entity(sim.ID(pawn))) != 1000 {
		t.Errorf("she is entity %d, and was %d", back.ID, pawn)
	}
}

func TestWhatRodeInAKindThatHasGoneStaysWhereItWas(t *testing.T) {
	b := testbed.New(t, newHarbour(0).Game, "")
	pawn := b.Play("Ann", "").OnServer().ID
	g := sim.NewGame("harbour", "2")
	sim.NewKind(g, "sailor", func(*sim.Entity, *sim.ID) sim.Parts { return sim.Parts{Body: &physics.BodyDef{Mass: 10}} })
	b.RestartAs(opaque.Open((*opaque.Of[world.Game])(g)))
	at := b.Server.World.Entity(pawn).State().Point()
	if at != (frames.Local{21, 2}) || !slices.Equal(b.Server.Unplaced, []string{`the component "purse"`, `the kind "thing"`}) {
		t.Errorf("she is at %v, without %q", at, b.Server.Unplaced)
	}
}
