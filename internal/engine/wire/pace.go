package wire

import (
	"slices"

	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// InputPace thins out a client's datagrams in a crowd, where taking them in would be a fifth of the server's work.
// A server holds on to the last input, so one that has not changed need not come in time. The zero value is ready to use.
type InputPace struct {
	sentAt uint64 // the tick of the last datagram
	acked  uint32
}

// Due reports whether a datagram is to be sent: for some ticks after a change, in case of loss, and else once for each snapshot.
func (p *InputPace) Due(in *Inputs, history *prediction.History[[]uint64], crowd bool) bool {
	const repeats = 3
	due := !crowd || in.Ack.Latest != p.acked || in.Tick-p.sentAt > world.SnapshotInterval
	newest := history.At(in.Tick)
	for age := uint64(1); age <= repeats && !due; age++ {
		older := history.At(in.Tick - age)
		due = newest == nil || older == nil || !slices.Equal(*newest, *older)
	}
	if due {
		p.sentAt, p.acked = in.Tick, in.Ack.Latest
	}
	return due
}
