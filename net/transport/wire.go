package transport

import (
	"math"
	"math/rand/v2"
	"time"
)

const (
	never = time.Duration(math.MaxInt64)
	// A datagram that has waited this long for a capped wire is dropped.
	maxDatagramWait = 250 * time.Millisecond
	// The most datagrams that wait, and the most in flight, in one direction.
	maxWireDatagrams = 4096
	// The longest that a reordered datagram is held, on top of its jitter.
	maxReorderDelay = 60 * time.Millisecond
	// A lost piece of a stream is sent again after a round trip and this long.
	lossDetection = 20 * time.Millisecond
	// Messages sent within this time of each other may share a packet.
	coalescing = time.Millisecond
)

// streamPacket is the packet that a stream is filling.
type streamPacket struct {
	room             int // bytes
	sent, delay, due time.Duration
}

// lane is one channel of a wire.
type lane struct {
	waiting queue // by when they were sent
	flying  queue // by when they are due
	crossed int   // bytes of the first waiting message
	last    streamPacket
	paused  bool
	// Each lane has its own luck, so that one channel's traffic does not change another's losses.
	random *rand.Rand
	losing bool // the last piece was lost
}

// wire is one direction of a Link. Messages wait for their turn, cross in
// pieces the size of a datagram, and are then in flight until they are due.
// Datagrams go first, and streams take turns.
type wire struct {
	Conditions
	seed, direction uint64
	lanes           channels[lane]
	free            time.Duration // when the next piece may start
	turn            int           // the stream that went last
	spare           []byte
}

func (w *wire) put(channel Channel, data []byte, at time.Duration) {
	l := w.lanes.at(channel)
	if l.random == nil {
		l.random = rand.New(rand.NewPCG(w.seed, 2*uint64(channel)+w.direction))
	}
	if channel != Datagram || max(l.waiting.count, l.flying.count) < maxWireDatagrams && !w.cut() {
		l.waiting.push(data, at, 0)
	}
}

func (w *wire) held(channel Channel) int {
	l := w.lanes.at(channel)
	return l.waiting.bytes + l.flying.bytes
}

func (w *wire) streamBytes() (total int) {
	for c := Control; int(c) < len(w.lanes); c++ {
		total += w.held(c)
	}
	return total
}

// cut reports whether nothing gets through. Streams then wait for a change.
func (w *wire) cut() bool { return w.Loss >= 1 }

// advance sends every piece whose turn comes by now.
func (w *wire) advance(now time.Duration) {
	if w.cut() {
		w.free = max(w.free, now)
		return
	}
	for {
		channel, start := w.next()
		if start > now {
			return
		}
		w.free = start
		if channel == Datagram {
			w.sendDatagram()
		} else {
			w.sendPiece(channel)
		}
	}
}

func (w *wire) next() (channel Channel, start time.Duration) {
	start = never
	for i := range w.lanes {
		c := Datagram
		if i > 0 {
			c = Control + Channel((w.turn+i-1)%(len(w.lanes)-1))
		}
		if q := &w.lanes[c].waiting; q.count > 0 && max(w.free, q.at(0).at) < start {
			channel, start = c, max(w.free, q.at(0).at)
		}
	}
	return channel, start
}

func (w *wire) sendDatagram() {
	l := &w.lanes[Datagram]
	p := l.waiting.pop(&w.spare)
	if w.Bandwidth > 0 && w.free-p.at > maxDatagramWait {
		return
	}
	w.occupy(len(p.data))
	if w.lose(l) {
		return
	}
	due := w.free + w.delay(l)
	if l.random.Float64() < w.Reorder {
		due += maxReorderDelay/3 + l.upTo(maxReorderDelay*2/3)
	}
	l.flying.insert(p.data, due)
	if l.random.Float64() < w.Duplicate {
		l.flying.insert(p.data, w.free+w.delay(l))
	}
}

func (w *wire) sendPiece(stream Channel) {
	l := &w.lanes[stream]
	w.turn = int(stream)
	left := len(l.waiting.at(0).data) - l.crossed
	size := min(left, MaxDatagram)
	w.occupy(size)
	// Small messages sent together share a packet, and so its fate.
	packet, sent := &l.last, l.waiting.at(0).at
	if size >= packet.room || sent-packet.sent > coalescing {
		packet.room = MaxDatagram
		packet.sent = sent
		packet.delay = w.delay(l)
		// A round trip later the burst is over, so each further try stands alone.
		for lost := w.lose(l); lost; lost = l.random.Float64() < min(w.Loss, 0.99) {
			packet.delay += w.RTT + lossDetection
		}
	}
	packet.room -= size
	packet.due = max(packet.due, w.free+packet.delay)
	l.crossed += size
	if size == left {
		l.crossed = 0
		l.flying.push(l.waiting.pop(&w.spare).data, packet.due, 0)
	}
}

func (w *wire) occupy(bytes int) {
	if w.Bandwidth > 0 {
		w.free += time.Duration(bytes) * time.Second / time.Duration(w.Bandwidth)
	}
}

func (l *lane) upTo(limit time.Duration) time.Duration {
	return time.Duration(l.random.Int64N(int64(max(0, limit)) + 1))
}

func (w *wire) delay(l *lane) time.Duration { return max(0, w.RTT/2-w.Jitter/2+l.upTo(w.Jitter)) }

// lose is a two-state chain that keeps the mean loss whatever the burst length.
func (w *wire) lose(l *lane) bool {
	chance := w.Loss
	if w.Burst > 1 && w.Loss > 0 {
		recovery := min(1/w.Burst, (1-w.Loss)/w.Loss)
		chance = recovery * w.Loss / (1 - w.Loss)
		if l.losing {
			chance = 1 - recovery
		}
	}
	l.losing = l.random.Float64() < chance
	return l.losing
}

// take removes the message that fell due first, if one has by now.
func (w *wire) take(now time.Duration, spare *[]byte) (Message, bool) {
	first := Message{At: never}
	for c := range Channel(len(w.lanes)) {
		if q := &w.lanes[c].flying; q.count > 0 && !w.lanes[c].paused && q.at(0).at < first.At {
			first.Channel, first.At = c, q.at(0).at
		}
	}
	if first.At > now {
		return Message{}, false
	}
	first.Data = w.lanes[first.Channel].flying.pop(spare).data
	return first, true
}

func (w *wire) discard() { w.lanes = nil }
