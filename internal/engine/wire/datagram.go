package wire

import (
	"math"
	"math/bits"
	"time"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/prediction"
)

// RepeatedInputs is how many ticks of input each packet carries, if they fit.
const RepeatedInputs = 20

// Inputs is the datagram that a client sends every tick, or as an InputPace has it.
type Inputs struct {
	Round  Round
	Tick   uint64 // of the newest input
	Ack    replica.Ack
	Stamp  Stamp
	Lapses uint32 // the server's, as of when the client last set its clock
	// Spawns is how many the client has read. The limits are its credit: the
	// totals, since joining, that the server may send up to.
	Spawns, SpawnLimit, BlobLimit uint32
	// Delay is how far before Tick the client last drew what it does not predict, in DelaySteps of a tick.
	Delay uint16
	// Age is the same for what it predicts and what follows a script, in AgeSteps. It is zero unless the game compensates for lag.
	Age uint16
	// View is the metres from the player to the farthest thing that could be on the screen. Zero is no limit.
	View uint32
	// Written lists the entities that its rules have changed, though it does not simulate them.
	Written []world.ID
	// Received is the bytes that have arrived since joining, and Streamed is those of the streams among them.
	Received, Streamed uint32
	RoundTrip          Micros
	// Diverged asks for all exact records at once: the prediction differs, and a snapshot held only some.
	Diverged bool
	// Changes has, for each tick from the newest back, a mask of the words that differ from the newer tick's, and those.
	Changes []uint64
}

// DelaySteps and AgeSteps are how finely those travel.
const (
	DelaySteps = 16
	AgeSteps   = 256
)

// UsualView is about what a window shows of a pawn on foot, in metres.
const UsualView = 20

// MaxRest is the longest that a changing entity out of view goes without news, in snapshots.
const MaxRest = 20

// MaxWritten is how many entities a client predicts writes to, beside those that it simulates.
const MaxWritten = 32

// Stamp is a client's clock in microseconds. It wraps.
type Stamp uint32

// StampAt returns the stamp of a time.
func StampAt(now time.Duration) Stamp { return Stamp(now.Microseconds()) }

// Fill sets Changes from the inputs up to Tick, as far back as there are any and they fit in a datagram.
func (in *Inputs) Fill(history *prediction.History[[]uint64]) {
	const room = transport.MaxDatagram - 100 - 5*MaxWritten // the rest takes less than that
	var zero [world.MaxInputWords]uint64
	newer, size := zero[:], 0
	in.Changes = in.Changes[:0]
	for age := range min(RepeatedInputs, in.Tick) {
		input := history.At(in.Tick - age)
		if input == nil {
			return
		}
		mask := len(in.Changes)
		in.Changes = append(in.Changes, 0)
		for i, word := range *input {
			if word != newer[i] {
				in.Changes[mask] |= 1 << i
				in.Changes = append(in.Changes, word)
			}
		}
		for _, word := range in.Changes[mask:] {
			size += (bits.Len64(word|1) + 6) / 7
		}
		if size > room {
			in.Changes = in.Changes[:mask]
			return
		}
		newer = *input
	}
}

// AppendWords undoes Fill, for inputs of a length. It appends them one after another, the newest first.
func (in *Inputs) AppendWords(dst []uint64, length int) (_ []uint64, count int, err error) {
	var input [world.MaxInputWords]uint64
	for rest := in.Changes; len(rest) > 0; count++ {
		mask := rest[0]
		if bits.Len64(mask) > length || bits.OnesCount64(mask) >= len(rest) || uint64(count) >= min(RepeatedInputs, in.Tick) {
			return dst, 0, codec.ErrMalformed
		}
		for rest = rest[1:]; mask != 0; mask &= mask - 1 {
			input[bits.TrailingZeros64(mask)], rest = rest[0], rest[1:]
		}
		dst = append(dst, input[:length]...)
	}
	return dst, count, nil
}

// Relay is a change of another player's input, from a tick on.
type Relay struct {
	Pawn  world.ID
	Tick  uint64
	Input []uint64
}

// Trim drops the zeros at the end of the input, which are most of it unless plugins have actions.
func (r *Relay) Trim() {
	for len(r.Input) > 0 && r.Input[len(r.Input)-1] == 0 {
		r.Input = r.Input[:len(r.Input)-1]
	}
}

// Pad undoes Trim, for a game whose input has some words.
func (r *Relay) Pad(words int) {
	r.Input = append(r.Input, make([]uint64, max(words-len(r.Input), 0))...)
}

// Header comes before the records in a snapshot datagram. With a Tick of zero it has only Relays, and no records follow.
type Header struct {
	Round Round
	Tick  uint64
	Pawn  world.ID // what the player controls
	// WorstInput is the tick whose input came latest since the last snapshot, or
	// zero, and Early is by how many ticks it beat its deadline.
	WorstInput uint64
	Early      int32
	LateInputs uint32 // since joining
	// Lapses counts the stalls, since joining, whose time the server has let go.
	// Each leaves the client's clock too far ahead to steer back, so it is set afresh.
	Lapses uint32

	Echo     Stamp    // of the newest input datagram
	Held     Micros   // since that arrived
	TickTime Measured // the longest that one tick took, or started late, since the last snapshot

	// The totals, since joining, that have been sent or wait to be.
	Spawns, Blobs uint32

	Relays []Relay
	// Crowd says that the server has many players. Effects then come in Fired, and a client sends fewer datagrams.
	Crowd bool
	Fired []Fired
}

// Micros is a short time, in microseconds.
type Micros uint32

// InMicros converts a time.
func InMicros(d time.Duration) Micros { return Micros(min(max(d.Microseconds(), 0), math.MaxUint32)) }

// Duration converts back.
func (m Micros) Duration() time.Duration { return time.Duration(m) * time.Microsecond }

// Measured is a real time of up to two seconds. It always takes three bytes, so that a run's traffic repeats.
type Measured uint32

const leastMeasured, maxMeasured = 1 << 14, 1<<21 - 1

// Measure converts a time.
func Measure(d time.Duration) Measured {
	return Measured(min(InMicros(d), maxMeasured-leastMeasured) + leastMeasured)
}

// Duration converts back.
func (m Measured) Duration() time.Duration {
	return Micros(max(m, leastMeasured) - leastMeasured).Duration()
}

// The codecs of the datagrams.
var (
	InputPackets = codec.Of[Inputs]()
	Headers      = codec.Of[Header]()
)

// ReadHeader returns a snapshot datagram's header, and the rest.
func ReadHeader(data []byte) (h Header, rest []byte, err error) {
	rest, err = Headers.Take(data, &h)
	if h.Tick > maxTick || h.WorstInput > maxTick {
		return Header{}, nil, codec.ErrMalformed
	}
	return h, rest, err
}

// MembersRecord is the id of the exact record that lists what a client should predict, a [Member] a word.
// It comes first in the first datagram of a tick. A large set has further datagrams, or takes turns.
const MembersRecord = 0

// Member is an entity that a client should predict.
type Member uint64

// NewMember returns an entity's word in the list.
func NewMember(id world.ID, role world.Role) Member { return Member(id)<<5 | Member(role) }

// Rough marks a member that is sent only as coarse records, and Asleep one of those that is still as its last one had it.
const (
	Rough  Member = 1 << 3
	Asleep Member = 1 << 4
)

// ID returns the entity's.
func (m Member) ID() world.ID { return world.ID(m >> 5) }

// Role says why it is predicted.
func (m Member) Role() world.Role { return min(world.Role(m&7), world.Missing) }

// Warp is the most by which a thing's drawn time runs fast or slow, as it passes between being interpolated and predicted.
const Warp = 0.2
