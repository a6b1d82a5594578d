package wire

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/net/replica"
)

// RepeatedInputs is how many ticks of input each packet carries.
const RepeatedInputs = 20

// Inputs is the datagram that a client sends every tick.
type Inputs struct {
	Tick   uint64       // of the last input
	Inputs []game.Input // of consecutive ticks, the newest first
	Ack    replica.Ack
	Stamp  Stamp
	Lapses uint32 // the server's, as of when the client last set its clock

	// Spawns is how many the client has read. The limits are its credit: the
	// totals, since joining, that the server may send up to.
	Spawns, SpawnLimit, ChunkLimit uint32
}

// Stamp is a client's clock in microseconds. It wraps.
type Stamp uint32

// StampAt returns the stamp of a time.
func StampAt(now time.Duration) Stamp { return Stamp(now.Microseconds()) }

// Append appends the datagram.
func (in Inputs) Append(dst []byte) []byte {
	dst = appendNumbers(dst, in.Tick, uint64(in.Ack.Latest), uint64(^in.Ack.Before), uint64(in.Stamp), uint64(in.Lapses),
		uint64(in.Spawns), uint64(in.SpawnLimit), uint64(in.ChunkLimit), uint64(len(in.Inputs)))
	var newer uint64
	for _, input := range in.Inputs {
		dst, newer = binary.AppendUvarint(dst, input.Pack()^newer), input.Pack()
	}
	return dst
}

// ReadInputs undoes Append, and puts the inputs in buffer.
func ReadInputs(data []byte, buffer *[RepeatedInputs]game.Input) (Inputs, error) {
	r := reader{data: data}
	in := Inputs{
		Tick: r.upTo(maxTick), Ack: replica.Ack{Latest: r.uint32(), Before: ^r.uint32()}, Stamp: Stamp(r.uint32()), Lapses: r.uint32(),
		Spawns: r.uint32(), SpawnLimit: r.uint32(), ChunkLimit: r.uint32(),
	}
	in.Inputs = buffer[:r.upTo(min(RepeatedInputs, in.Tick))]
	var packed uint64
	for i := range in.Inputs {
		packed ^= r.upTo(1<<game.InputBits - 1)
		in.Inputs[i] = game.UnpackInput(packed)
	}
	return in, r.err()
}

// Header comes before the records in a snapshot datagram.
type Header struct {
	Tick uint64
	// WorstInput is the tick whose input came latest since the last snapshot, or
	// zero, and Early is by how many ticks it beat its deadline.
	WorstInput uint64
	Early      int
	LateInputs uint32 // since joining
	// Lapses counts the stalls, since joining, whose time the server has let go.
	// Each leaves the client's clock too far ahead to steer back, so it is set afresh.
	Lapses uint32

	Echo     Stamp         // of the newest input datagram
	Held     time.Duration // since that arrived
	TickTime time.Duration // the longest that one tick took, or started late, since the last snapshot

	// The totals, since joining, that have been sent or wait to be.
	Spawns, Chunks uint32
}

// Append appends the header.
func (h Header) Append(dst []byte) []byte {
	micros := func(d time.Duration) uint64 { return uint64(min(max(d.Microseconds(), 0), math.MaxUint32)) }
	dst = appendNumbers(dst, h.Tick, h.WorstInput, uint64(h.LateInputs), uint64(h.Lapses), uint64(h.Echo),
		micros(h.Held), micros(h.TickTime), uint64(h.Spawns), uint64(h.Chunks))
	return binary.AppendVarint(dst, int64(h.Early))
}

// ReadHeader undoes Append, and returns the rest of the datagram.
func ReadHeader(data []byte) (Header, []byte, error) {
	r := reader{data: data}
	h := Header{
		Tick: r.upTo(maxTick), WorstInput: r.upTo(maxTick), LateInputs: r.uint32(), Lapses: r.uint32(), Echo: Stamp(r.uint32()),
		Held: time.Duration(r.uint32()) * time.Microsecond, TickTime: time.Duration(r.uint32()) * time.Microsecond,
		Spawns: r.uint32(), Chunks: r.uint32(), Early: int(min(max(r.signed(), -1<<20), 1<<20)),
	}
	return h, r.data, r.err()
}
