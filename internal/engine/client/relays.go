package client

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// relayKey names another player's input for one tick.
type relayKey struct {
	pawn world.ID
	tick uint64
}

// takeRelays keeps other players' changes of input, for their ticks and for any replay of those.
func (p *predictor) takeRelays(relays []wire.Relay) error {
	maps.DeleteFunc(p.relays, func(key relayKey, _ []uint64) bool { return key.tick+prediction.HistoryTicks < p.World.Step.Tick })
	for _, relay := range relays {
		if !p.World.Game.Input.Valid(relay.Input) {
			return errors.New("another player's input is out of range")
		}
		p.relays[relayKey{relay.Pawn, relay.Tick}] = relay.Input
	}
	return nil
}

// relaysSince returns those from a tick on, in a fixed order.
func (p *predictor) relaysSince(tick uint64) (relays []wire.Relay) {
	for key, input := range p.relays {
		if key.tick >= tick {
			relays = append(relays, wire.Relay{Pawn: key.pawn, Tick: key.tick, Input: input})
		}
	}
	slices.SortFunc(relays, func(a, b wire.Relay) int { return cmp.Or(cmp.Compare(a.Tick, b.Tick), cmp.Compare(a.Pawn, b.Pawn)) })
	return relays
}

// readRelays takes those that are new. One for a tick that has run makes the prediction go back.
func (k *checker) readRelays(relays []wire.Relay) {
	const maxKept = 16 * prediction.HistoryTicks
	now := k.World.Step.Tick
	for i := range relays {
		relays[i].Pad(k.World.Game.Input.Len())
	}
	relays = slices.DeleteFunc(relays, func(r wire.Relay) bool {
		stale := r.Tick <= k.newest.tick || r.Tick > now+prediction.HistoryTicks || len(k.predictor.relays) >= maxKept
		return stale || slices.Equal(k.predictor.relays[relayKey{r.Pawn, r.Tick}], r.Input)
	})
	if len(relays) == 0 {
		return
	}
	k.emit(journal.Event{Relays: relays})
	for _, relay := range relays {
		if e := k.shown(relay.Pawn); e != nil && e.Simulated && relay.Tick < now {
			k.steeredAt = min(cmp.Or(k.steeredAt, relay.Tick), relay.Tick)
		}
	}
}

// replaySteered has the prediction go back for an input that it ran without, unless a snapshot has it do so anyway.
func (k *checker) replaySteered() {
	at := k.steeredAt
	k.steeredAt = 0
	if at == 0 || k.pending != nil {
		return
	}
	tick := min(at-1, k.newest.tick)
	if records := k.predictedAt(tick); len(records) > 0 {
		for i := range records {
			records[i].Words = slices.Clone(records[i].Words)
		}
		k.pending = &journal.Rewind{Tick: tick, Records: records}
		k.traffic.countMisprediction(causeSteered, false)
	}
}
