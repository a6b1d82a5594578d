package bots

import (
	"errors"
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/autopilot"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/prediction"
)

// The credit that a bot keeps open, like a client with an empty queue.
const (
	spawnCredit = 2048
	chunkCredit = 64
)

// bot plays over the wire as a client does, but keeps no world and predicts
// nothing, so that one machine can run many.
type bot struct {
	conn    transport.Conn
	phase   float64 // seconds by which its wandering is ahead of the others'
	helloAt time.Duration
	err     error

	rate     int
	clock    *prediction.Clock
	receiver replica.Receiver
	header   wire.Header
	inputs   [wire.RepeatedInputs]game.Input // the newest first
	recent   int
	packet   []byte

	spawns, chunks uint32
	snapshots      int
	bytes          meter.Rate
}

func (b *bot) poll(now time.Duration) {
	for b.err == nil {
		message, ok := b.conn.Receive()
		if !ok {
			b.err = b.conn.Err()
			break
		}
		b.bytes.Add(now, float64(len(message.Data)))
		b.err = b.read(message, now)
	}
	if b.clock == nil || b.err != nil {
		return
	}
	steps := b.clock.Advance(now)
	if steps.Resync {
		b.recent = 0
	}
	for i := range steps.Count {
		b.sendInput(steps.First+uint64(i), now)
	}
}

func (b *bot) sendInput(tick uint64, now time.Duration) {
	delta := 1 / float64(b.rate)
	input := autopilot.Wander(float64(tick)*delta+b.phase, delta).Apply(b.inputs[0])
	copy(b.inputs[1:], b.inputs[:])
	b.inputs[0], b.recent = input, min(b.recent+1, len(b.inputs))
	b.packet = wire.Inputs{
		Tick: tick, Inputs: b.inputs[:b.recent], Ack: b.receiver.Ack(), Stamp: wire.StampAt(now), Lapses: b.header.Lapses,
		Spawns: b.spawns, SpawnLimit: b.spawns + spawnCredit, ChunkLimit: b.chunks + chunkCredit,
	}.Append(b.packet[:0])
	_ = b.conn.Send(transport.Datagram, b.packet) // the next poll finds an ended connection
}

func (b *bot) read(message transport.Message, now time.Duration) error {
	switch message.Channel {
	case transport.Control:
		notice, err := wire.ReadNotice(message.Data)
		if welcome := notice.Welcome; welcome != nil {
			b.rate, b.clock = welcome.Rate, prediction.NewClock(welcome.Rate, welcome.Tick, b.helloAt, now)
		}
		return err
	case transport.Spawns:
		return b.readSpawns(message.Data)
	case transport.Ground:
		chunk, err := wire.ReadChunk(message.Data)
		if len(chunk.Data) > 0 {
			b.chunks++
		}
		return err
	case transport.Datagram:
	}
	return b.readSnapshot(message.Data, now)
}

func (b *bot) readSpawns(data []byte) error {
	for len(data) > 0 {
		spawn, rest, err := wire.ReadSpawn(data)
		if err != nil {
			return err
		}
		if data = rest; !spawn.Gone {
			b.spawns++
		}
	}
	return nil
}

func (b *bot) readSnapshot(data []byte, now time.Duration) error {
	header, body, err := wire.ReadHeader(data)
	if err != nil || b.clock == nil {
		return err
	}
	if _, err := b.receiver.Read(body); errors.Is(err, replica.ErrStale) {
		return nil
	} else if err != nil {
		return err
	}
	if header.Lapses != b.header.Lapses {
		b.clock, b.recent = prediction.NewClock(b.rate, header.Tick, now, now), 0
	}
	b.header = header
	b.snapshots++
	if header.WorstInput != 0 {
		b.clock.Observe(header.WorstInput, header.Early)
	}
	return nil
}
