package endtoend

import (
	"testing"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
)

// Whatever one client sends, on any channel, the server runs and another player plays on.
func FuzzAClientsMessages(f *testing.F) {
	f.Add(uint8(transport.Control), wire.Requests.Append(nil, &wire.Request{Say: new("hello")}))
	f.Add(uint8(transport.Control), wire.Requests.Append(nil, &wire.Request{Message: &wire.Value{Data: []byte{1, 'a', 0}}}))
	f.Add(uint8(transport.Datagram), wire.InputPackets.Append(nil, &wire.Inputs{Tick: 40, SpawnLimit: 9}))
	f.Add(uint8(wire.Reports), wire.Parts.Append(nil, &wire.Part{Size: 2, Data: []byte{1}}))
	f.Fuzz(func(t *testing.T, channel uint8, data []byte) {
		b := start(t, spawn("", 0, 0))
		players := []*testbed.Player{b.Join("sender", ""), b.Join("other", "")}
		b.Run(0.3)
		_ = players[0].Link.Send(transport.Channel(channel%transport.MaxChannels), data) // it may be refused here already
		before := players[1].Stats().Snapshots
		if b.Run(0.3); players[1].Err() != nil || players[1].Stats().Snapshots == before {
			t.Errorf("the other player has stopped: %v", players[1].Err())
		}
	})
}
