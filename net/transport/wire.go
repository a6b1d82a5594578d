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

// wire is one direction of a Link. Messages wait for their turn, cross in
// pieces the size of a datagram, and are then in flight until they are due.
// Datagrams go first, and streams take turns.
type wire struct {
	Conditions
	random  *rand.Rand
	waiting [channelCount]queue // by when they were sent
	flying  [channelCount]queue // by when they are due
	crossed [channelCount]int   // bytes of the first waiting message
	last    [channelCount]streamPacket
	free    time.Duration // when the next piece may start
	turn    Channel       // the stream that went last
	losing  bool          // the last piece was lost
	spare   []byte
}

func (w *wire) put(channel Channel, data []byte, at time.Duration) {
	full := max(w.waiting[Datagram].count, w.flying[Datagram].count) >= maxWireDatagrams
	if channel != Datagram || !full && !w.cut() {
		w.waiting[channel].push(data, at, 0)
	}
}

func (w *wire) held(channel Channel) int { return w.waiting[channel].bytes + w.flying[channel].bytes }

func (w *wire) streamBytes() int { return w.held(Control) + w.held(Spawns) + w.held(Ground) }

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
	for i := range Channel(channelCount) {
		c := Datagram
		if i > 0 {
			c = Control + (w.turn+i-1)%(channelCount-1)
		}
		if q := &w.waiting[c]; q.count > 0 && max(w.free, q.at(0).at) < start {
			channel, start = c, max(w.free, q.at(0).at)
		}
	}
	return channel, start
}

func (w *wire) sendDatagram() {
	p := w.waiting[Datagram].pop(&w.spare)
	if w.Bandwidth > 0 && w.free-p.at > maxDatagramWait {
		return
	}
	w.occupy(len(p.data))
	if w.lose() {
		return
	}
	due := w.free + w.delay()
	if w.random.Float64() < w.Reorder {
		due += maxReorderDelay/3 + w.upTo(maxReorderDelay*2/3)
	}
	w.flying[Datagram].insert(p.data, due)
	if w.random.Float64() < w.Duplicate {
		w.flying[Datagram].insert(p.data, w.free+w.delay())
	}
}

func (w *wire) sendPiece(stream Channel) {
	w.turn = stream
	left := len(w.waiting[stream].at(0).data) - w.crossed[stream]
	size := min(left, MaxDatagram)
	w.occupy(size)
	// Small messages sent together share a packet, and so its fate.
	packet, sent := &w.last[stream], w.waiting[stream].at(0).at
	if size >= packet.room || sent-packet.sent > coalescing {
		packet.room, packet.sent, packet.delay = MaxDatagram, sent, w.delay()
		// A round trip later the burst is over, so each further try stands alone.
		for lost := w.lose(); lost; lost = w.random.Float64() < min(w.Loss, 0.99) {
			packet.delay += w.RTT + lossDetection
		}
	}
	packet.room -= size
	packet.due = max(packet.due, w.free+packet.delay)
	w.crossed[stream] += size
	if size == left {
		w.crossed[stream] = 0
		w.flying[stream].push(w.waiting[stream].pop(&w.spare).data, packet.due, 0)
	}
}

func (w *wire) occupy(bytes int) {
	if w.Bandwidth > 0 {
		w.free += time.Duration(bytes) * time.Second / time.Duration(w.Bandwidth)
	}
}

func (w *wire) upTo(limit time.Duration) time.Duration {
	return time.Duration(w.random.Int64N(int64(max(0, limit)) + 1))
}

func (w *wire) delay() time.Duration { return max(0, w.RTT/2-w.Jitter/2+w.upTo(w.Jitter)) }

// lose is a two-state chain that keeps the mean loss whatever the burst length.
func (w *wire) lose() bool {
	chance := w.Loss
	if w.Burst > 1 && w.Loss > 0 {
		recovery := min(1/w.Burst, (1-w.Loss)/w.Loss)
		chance = recovery * w.Loss / (1 - w.Loss)
		if w.losing {
			chance = 1 - recovery
		}
	}
	w.losing = w.random.Float64() < chance
	return w.losing
}

// take removes the message that fell due first, if one has by now.
func (w *wire) take(now time.Duration, skip [channelCount]bool, spare *[]byte) (Message, bool) {
	first := Message{At: never}
	for c := range Channel(channelCount) {
		if q := &w.flying[c]; q.count > 0 && !skip[c] && q.at(0).at < first.At {
			first.Channel, first.At = c, q.at(0).at
		}
	}
	if first.At > now {
		return Message{}, false
	}
	first.Data = w.flying[first.Channel].pop(spare).data
	return first, true
}

func (w *wire) discard() { *w = wire{Conditions: w.Conditions, random: w.random} }
