package bots

import (
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/prediction"
)

// The credit that a bot keeps open, like a client with an empty queue.
const (
	spawnCredit = 2048
	blobCredit  = 64
)

// bot plays over the wire as a client does, but keeps no world and predicts
// nothing, so that one machine can run many.
type bot struct {
	game    *world.Game
	conn    transport.Conn
	phase   float64 // seconds by which its script is ahead of the others'
	hello   wire.Hello
	helloAt time.Duration
	lasting bool // the server has said that it outlasts a restart
	err     error

	stay
	snapshots int
	bytes     meter.Rate
}

// stay is what a bot knows of one world.
type stay struct {
	streamsEnded       int
	received, streamed uint32 // bytes
	rate               int
	clock              *prediction.Clock
	receiver           replica.Receiver
	header             wire.Header
	input              []uint64
	inputs             prediction.History[[]uint64]
	pace               wire.InputPace
	packet             []byte

	spawns, blobs uint32
}

func newBot(options Options, index int, conn transport.Conn, now time.Duration) *bot {
	b := &bot{game: options.Game, conn: conn, phase: phaseOf(index), hello: wire.Hello{
		Protocol: wire.Protocol, Token: options.Invite.Token.String(), Name: nameOf(index), Game: wire.Sum(options.Game.Signature()), Bot: true,
		Secret: rand.Text(),
	}}
	b.greet(now)
	return b
}

func (b *bot) greet(now time.Duration) {
	b.stay, b.helloAt = stay{input: make([]uint64, b.game.Input.Len())}, now
	_ = b.conn.Send(transport.Control, b.hello.Encode()) // the next poll finds an ended connection
}

func (b *bot) rejoin(conn transport.Conn, now time.Duration) {
	b.conn, b.err = conn, nil
	b.hello.Round, b.hello.Resuming = 0, true
	b.greet(now)
}

func (b *bot) expectsServerBack() bool { return b.lasting }

func (b *bot) failure() error { return b.err }

func (b *bot) finish(now time.Duration) (tally, error) {
	return tally{b.snapshots, int(b.header.LateInputs), b.bytes.PerSecond(now, 5*time.Second)}, nil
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
		b.inputs.Clear()
	}
	for i := range steps.Count {
		b.sendInput(steps.First+uint64(i), now)
	}
}

func (b *bot) sendInput(tick uint64, now time.Duration) {
	if in, delta := b.game.Input, 1/float64(b.rate); in != nil && in.Bot != nil {
		in.Apply(b.input, in.Bot(float64(tick)*delta+b.phase, delta), false)
	}
	*b.inputs.Put(tick) = slices.Clone(b.input)
	inputs := wire.Inputs{
		Round: b.hello.Round, Received: b.received, Streamed: b.streamed,
		Tick: tick, Ack: b.receiver.Ack(), Stamp: wire.StampAt(now), Lapses: b.header.Lapses, View: wire.UsualView,
		Spawns: b.spawns, SpawnLimit: b.spawns + spawnCredit, BlobLimit: b.blobs + blobCredit,
	}
	// A client draws what it does not predict about two snapshots behind the newest, and is sent more to predict the longer that is.
	if b.header.Tick != 0 {
		behind := min(tick-min(b.header.Tick, tick)+2*world.SnapshotInterval, prediction.HistoryTicks)
		inputs.Delay = uint16(behind * wire.DelaySteps)
	}
	if !b.pace.Due(&inputs, &b.inputs, b.header.Crowd && b.game.Rewind == 0) {
		return
	}
	inputs.Fill(&b.inputs)
	b.packet = wire.InputPackets.Append(b.packet[:0], &inputs)
	_ = b.conn.Send(transport.Datagram, b.packet) // the next poll finds an ended connection
}

func (b *bot) read(message transport.Message, now time.Duration) error {
	b.received += uint32(len(message.Data))
	if message.Channel != transport.Datagram {
		b.streamed += uint32(len(message.Data))
	}
	if len(message.Data) == 0 {
		b.streamsEnded++
		if b.streamsEnded == len(wire.WorldStreams) {
			b.hello.Round++
			b.greet(now)
		}
		return nil
	}
	switch message.Channel {
	case transport.Control:
		var notice wire.Notice
		err := wire.Notices.Read(message.Data, &notice)
		if notice.Signature != nil {
			return world.Differs(*notice.Signature, b.game.Signature())
		}
		if notice.Offer != nil {
			b.lasting = notice.Offer.Lasting
		}
		if welcome := notice.Welcome; welcome != nil {
			if err := welcome.Check(); err != nil {
				return err
			}
			b.rate, b.clock = welcome.Rate, prediction.NewClock(welcome.Rate, welcome.Tick, b.helloAt, now)
		}
		return err
	case transport.Spawns:
		return b.readSpawns(message.Data)
	case transport.Ground:
		var blob wire.Blob
		err := wire.Blobs.Read(message.Data, &blob)
		if len(blob.Data) > 0 {
			b.blobs++
		}
		return err
	case transport.Datagram:
	}
	return b.readSnapshot(message.Data, now)
}

func (b *bot) readSpawns(data []byte) error {
	for len(data) > 0 {
		var item wire.Item
		rest, err := wire.Items.Take(data, &item)
		if err != nil {
			return err
		}
		data = rest
		if item.Spawn != nil {
			b.spawns++
		}
	}
	return nil
}

func (b *bot) readSnapshot(data []byte, now time.Duration) error {
	header, body, err := wire.ReadHeader(data)
	if err != nil || b.clock == nil || header.Tick == 0 || header.Round != b.hello.Round {
		return err
	}
	if _, err := b.receiver.Read(body); errors.Is(err, replica.ErrStale) {
		return nil
	} else if err != nil {
		return err
	}
	if header.Lapses != b.header.Lapses {
		b.clock = prediction.NewClock(b.rate, header.Tick, now, now)
		b.inputs.Clear()
	}
	b.header = header
	b.snapshots++
	if header.WorstInput != 0 {
		b.clock.Observe(header.WorstInput, int(header.Early))
	}
	return nil
}
