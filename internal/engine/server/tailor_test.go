package server_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/discs"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

type vec = discs.Vec

// tap keeps all that a client is sent.
type tap struct {
	transport.Conn
	messages []transport.Message
}

func (t *tap) Receive() (transport.Message, bool) {
	message, ok := t.Conn.Receive()
	if ok {
		kept := message
		kept.Data = slices.Clone(message.Data)
		t.messages = append(t.messages, kept)
	}
	return message, ok
}

func (t *tap) install(options *testbed.Options) {
	t.Conn = options.Conn
	options.Conn = t
}

// holds reports whether a number is anywhere in what was sent: on a stream as a varint, or as a word of a snapshot.
func (t *tap) holds(number uint64) bool {
	var receiver replica.Receiver
	for _, message := range t.messages {
		if bytes.Contains(message.Data, binary.AppendUvarint(nil, number)) {
			return true
		}
		_, body, err := wire.ReadHeader(message.Data)
		if message.Channel != transport.Datagram || err != nil {
			continue
		}
		records, _ := receiver.Read(body) // a datagram of relays has none
		if slices.ContainsFunc(records, func(r replica.Record) bool { return slices.Contains(r.Words, number) }) {
			return true
		}
	}
	return false
}

func (t *tap) bytesOn(channel transport.Channel) (size int) {
	for _, message := range t.messages {
		if message.Channel == channel {
			size += len(message.Data)
		}
	}
	return size
}

func TestAPlayerIsSentNothingOfAnothersSecrets(t *testing.T) {
	const (
		firstCard, secondCard, trap, whisper, plan = 0x5ec2e7a001, 0x5ec2e7a002, 0x5ec2e7a003, 0x5ec2e7a004, 0x5ec2e7a005
		loot, target                               = 0x5ec2e7a006, 0x5ec2e7a7
	)
	g := discs.New(t)
	team := map[string]bool{"ann": true, "ally": true}
	inTeam := func(viewer *sim.Player, _ *sim.Entity) bool { return team[viewer.Name()] }
	cards := sim.NewComponent[uint64](g.Game, "card").Predicted().SeenBy(inTeam)
	loots := sim.NewComponent[uint64](g.Game, "loot").Interpolated()
	whispers := sim.NewEffect[uint64](g.Game, "whisper").SeenBy(inTeam)
	plans := sim.NewGlobal[uint64](g.Game, "plan").ServerOnly()
	traps := sim.NewKind(g.Game, "trap", func(*sim.Entity, *uint64) sim.Parts {
		body := physics.BodyDef{Mass: 5, Shapes: []physics.Shape{physics.NewCircle(vec{}, 0.3)}}
		return sim.Parts{Body: &body, Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: 2}, Deck: true}}
	}).SeenBy(inTeam)
	g.Input.SeenBy("Target", inTeam)
	g.StartAt("ally", discs.At(vec{2, 0}, vec{}))
	g.StartAt("foe", discs.At(vec{-2, 0}, vec{}))
	bed := g.Start()
	var ally, foe tap
	ann := bed.Play("ann", "")
	w := discs.Face(bed.Server.World)
	pawn := w.Entity(discs.IDOf(ann))
	cards.Set(pawn, firstCard)
	bed.Play("ally", "", ally.install)
	opponent := bed.Play("foe", "", foe.install)
	cards.Set(pawn, secondCard)
	plans.Set(w, plan)
	whispers.Fire(pawn, whisper)
	hidden, err := traps.Spawn(w, trap, discs.At(vec{0, 4}, vec{}))
	g.Check(err)
	loots.Set(g.Spawn(w, discs.Pawn(), sim.Place{In: hidden.Frame()}), loot)
	discs.Keys(ann).Target = target
	bed.Run(2)
	secrets := []uint64{firstCard, secondCard, trap, loot, whisper, target}
	for _, secret := range secrets {
		if !ally.holds(secret) || foe.holds(secret) {
			t.Errorf("%x was sent to the ally: %v, and to the foe: %v", secret, ally.holds(secret), foe.holds(secret))
		}
	}
	if ally.holds(plan) || cards.Get(discs.In(opponent.World, pawn.ID())) != nil {
		t.Error("the server's own global was sent, or the foe's copy of the pawn has a card")
	}

	for _, joins := range []bool{true, false} {
		team["foe"] = joins
		bed.Run(1)
		hasCard, entities := cards.Get(discs.In(opponent.World, pawn.ID())) != nil, opponent.World.Len()
		if hasCard != joins || (entities == 5) != joins || (entities == 3) == joins {
			t.Errorf("in the team: %v; has the card: %v, and %d entities", joins, hasCard, entities)
		}
	}
}

func TestAnEditToALargeSectionTravelsAsTheEdit(t *testing.T) {
	for _, distance := range []float64{2, 100} { // predicted, and only drawn
		g := discs.New(t)
		tiles := sim.NewComponent[[]byte](g.Game, "tiles").Predicted()
		var ship *sim.Entity
		g.Fill(func(w *sim.World) {
			ship = g.Spawn(w, discs.Pawn(), discs.At(vec{distance, 0}, vec{0, 0.1}))
			tiles.Set(ship, bytes.Repeat([]byte("#.D=S"), 1000))
		})
		bed := g.Start()
		var sent tap
		a := bed.Play("a", "rtt=100ms", sent.install)
		sent.messages = nil
		(*tiles.Get(ship))[2500] = 'X'
		bed.Run(1)
		stream, datagrams := sent.bytesOn(transport.Spawns), sent.bytesOn(transport.Datagram)
		if !bytes.Equal(*tiles.Get(discs.In(a.World, ship.ID())), *tiles.Get(ship)) || stream > 40 || datagrams > 2500 {
			t.Errorf("from %g m, one tile took %d bytes of the stream, and a second of snapshots %d", distance, stream, datagrams)
		}
	}
}

func TestARestartGivesEveryoneTheWorldAsItBegan(t *testing.T) {
	g := discs.New(t)
	score := sim.NewGlobal[int](g.Game, "score")
	g.Fill(func(w *sim.World) { g.Spawn(w, discs.Thing{Radius: 1, Mass: 9, Room: 3}, discs.At(vec{9, 0}, vec{})) })
	g.Running(20)
	g.OnFire(func(e *sim.Entity) { e.World().Restart() })
	bed := g.Start()
	a := bed.Play("a", "rtt=150ms")
	first := discs.IDOf(a)
	score.Set(discs.Face(bed.Server.World), 5)
	discs.Keys(a).Run = vec{5, 0}
	bed.Run(2)
	*discs.Keys(a) = discs.Controls{Fire: true}
	bed.Run(2)
	pawn := discs.In(a.World, discs.IDOf(a))
	if pawn.ID() == first || !pawn.Simulated() || discs.Drawn(pawn).Len() > 1e-9 || a.World.Len() != 2 || *score.Get(pawn.World()) != 0 {
		t.Errorf("the player has pawn %d at %v, among %d entities", pawn.ID(), discs.Drawn(pawn), a.World.Len())
	}
}
