package transport

import "time"

// maxUnreadDatagrams is about four seconds of snapshots.
const maxUnreadDatagrams = 256

// inbox holds what has arrived and not been read. Its owner locks it.
type inbox struct {
	queues   channels[queue]
	paused   [MaxChannels]bool
	arrivals uint64
	lent     []byte // the bytes of the last Message given out
	dropped  []byte
	ended    error
}

func (b *inbox) put(channel Channel, data []byte, at time.Duration) {
	q := b.queues.at(channel)
	if channel == Datagram && q.count == maxUnreadDatagrams {
		q.pop(&b.dropped) // after a stall, the newest are the useful ones
	}
	b.arrivals++
	q.push(data, at, b.arrivals)
}

func (b *inbox) take() (Message, bool) {
	var first *queue
	var channel Channel
	for c := range Channel(len(b.queues)) {
		q := &b.queues[c]
		if q.count == 0 || b.paused[c] && b.ended == nil {
			continue
		}
		if first == nil || q.at(0).order < first.at(0).order {
			first, channel = q, c
		}
	}
	if first == nil {
		return Message{}, false
	}
	p := first.pop(&b.lent)
	return Message{Channel: channel, Data: p.data, At: p.at}, true
}

func (b *inbox) pause(stream Channel, paused bool) { b.paused[stream] = paused && stream != Datagram }

func (b *inbox) discard() { b.queues = nil }

func (b *inbox) streamBytes() (total int) {
	for c := int(Control); c < len(b.queues); c++ {
		total += b.queues[c].bytes
	}
	return total
}

func (b *inbox) err() error {
	if b.streamBytes() > 0 || b.queues.at(Datagram).count > 0 {
		return nil
	}
	return b.ended
}
