//go:build !js

package transport

import (
	"bytes"
	"encoding/binary"
	"math"
	"sync"
	"time"
)

// The flags of a sealed packet say what its body is. With hasReport, a report comes first.
const (
	emptyPacket    = 0
	datagramPacket = 1
	piecePacket    = 2 // a part of a stream
	receiptPacket  = 3 // for pieces
	packetKindMask = 3
	hasReport      = 4

	// A report is little-endian: the newest packet, the count of packets, that of bytes, and how long the newest has waited for this.
	reportSize = 4 + 2 + 4 + 2
	heldStep   = 100 * time.Microsecond
	// maxPacket is 1,200 bytes, which any path that QUIC works on carries.
	maxPacket = sealedOverhead + reportSize + MaxDatagram

	// A report rides on another packet this often, and after twice as long goes alone.
	reportEvery = 50 * time.Millisecond
	// timedPackets is how many of the last packets have their time kept.
	timedPackets = 1024
	// doubtAfter is how long beyond a round trip the peer may say nothing, before the path is checked.
	doubtAfter = 300 * time.Millisecond
)

// direct is a carrier over sealed UDP packets. QUIC's own datagrams and streams share one Reno window, which takes
// all loss for congestion: at 300 ms and 10% loss they carry about 10 kB/s, and the rest waits. Here a datagram
// leaves at once or never, and a lost piece of a stream is sent again a round trip later, as a Link has it.
type direct struct {
	write     func(packet []byte) // does not keep the packet
	start     time.Time
	datagrams chan []byte
	begun     chan *inStream
	doubts    chan struct{} // signalled while the peer does not answer

	mu           sync.Mutex
	ended        error
	takeDatagram func([]byte) // until it is set, they wait in datagrams
	sealer       *sealer
	congestion   congestion
	sentAt       [timedPackets]time.Duration
	reported     uint32 // the newest packet that the peer has had

	received           report
	newestAt, reportAt time.Duration
	askedAt, doubtedAt time.Duration // askedAt is since when an answer has been due, or never

	senders
	receivers

	body, packet, opened []byte // reused
}

// newDirect takes how many streams the peer may open, and how many pieces of each may wait here.
func newDirect(sealer *sealer, roundTrip time.Duration, write func([]byte), streams int, window uint32) *direct {
	d := &direct{
		write: write, start: time.Now(), sealer: sealer, congestion: newCongestion(roundTrip), askedAt: never,
		datagrams: make(chan []byte, maxUnreadDatagrams), begun: make(chan *inStream, MaxChannels), doubts: make(chan struct{}, 1),
		senders:   senders{window: firstWindow, pacedUntil: -never},
		receivers: receivers{maxStreams: streams, room: window},
		opened:    make([]byte, 0, maxPacket),
	}
	d.timer = time.AfterFunc(time.Hour, d.wake)
	return d
}

func (d *direct) now() time.Duration { return time.Since(d.start) }

// send seals a packet whose body is a head and then some data. The lock is held.
func (d *direct) send(now time.Duration, kind byte, head, data []byte) {
	if d.sealer.sent == math.MaxUint32 {
		d.fail(ErrLost)
	}
	if d.ended != nil {
		return
	}
	flags, body := kind, d.body[:0]
	if held := (now - d.newestAt) / heldStep; held <= math.MaxUint16 && (kind == receiptPacket || now-d.reportAt >= reportEvery) {
		body = binary.LittleEndian.AppendUint32(body, d.received.newest)
		body = binary.LittleEndian.AppendUint16(body, d.received.packets)
		body = binary.LittleEndian.AppendUint32(body, d.received.bytes)
		body = binary.LittleEndian.AppendUint16(body, uint16(held))
		flags |= hasReport
		d.reportAt = now
	}
	d.body = append(append(body, head...), data...)
	d.packet = d.sealer.seal(d.packet, flags, d.body)
	d.sentAt[d.sealer.sent%timedPackets] = now
	d.congestion.credit -= float64(len(data))
	d.write(d.packet)
	if kind == datagramPacket || kind == piecePacket {
		d.expectAnswer(now)
	}
}

func (d *direct) expectAnswer(now time.Duration) {
	d.askedAt = min(d.askedAt, now)
	if now-max(d.askedAt, d.doubtedAt) > d.congestion.smooth+doubtAfter {
		d.doubtedAt = now
		offer(d.doubts, struct{}{})
	}
}

// handle takes a packet from the socket, and reports whether it was the peer's, and new.
func (d *direct) handle(packet []byte) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ended != nil || len(packet) > maxPacket {
		return false
	}
	body, ok := d.sealer.open(d.opened, packet)
	if ok {
		d.read(d.now(), packet[0], body)
	}
	return ok
}

// read ignores a body that is cut short, which only a peer with the keys can send.
func (d *direct) read(now time.Duration, flags byte, body []byte) {
	d.askedAt = never
	d.received.packets++
	if d.sealer.newest != d.received.newest {
		d.received.newest, d.newestAt = d.sealer.newest, now
	}
	if flags&hasReport != 0 {
		if len(body) < reportSize {
			return
		}
		d.readReport(now, body)
		body = body[reportSize:]
	}
	switch flags & packetKindMask {
	case datagramPacket:
		d.received.bytes += uint32(len(body))
		if d.takeDatagram != nil {
			d.takeDatagram(body)
		} else {
			offer(d.datagrams, bytes.Clone(body))
		}
		if now-d.reportAt >= 2*reportEvery {
			d.send(now, emptyPacket, nil, nil)
		}
	case piecePacket:
		d.readPiece(now, body)
	case receiptPacket:
		d.readReceipt(now, body)
	}
}

func (d *direct) readReport(now time.Duration, body []byte) {
	r := report{newest: binary.LittleEndian.Uint32(body), packets: binary.LittleEndian.Uint16(body[4:]), bytes: binary.LittleEndian.Uint32(body[6:])}
	held := time.Duration(binary.LittleEndian.Uint16(body[10:])) * heldStep
	if r.newest <= d.reported || r.newest > d.sealer.sent {
		return
	}
	d.reported = r.newest
	if d.sealer.sent-r.newest < timedPackets {
		d.congestion.add(now, max(now-d.sentAt[r.newest%timedPackets]-held, 0))
	}
	d.congestion.observe(now, r, d.sealer.sent)
}

func (d *direct) sendDatagram(data []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := d.now()
	d.congestion.refill(now)
	if d.congestion.takesDatagram() {
		d.send(now, datagramPacket, nil, data)
	}
}

func (d *direct) handDatagramsTo(take func([]byte)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.takeDatagram = take
}

func (d *direct) receiveDatagram() ([]byte, error) {
	if data, open := <-d.datagrams; open {
		return data, nil
	}
	return nil, d.ended // which was set before the channel closed
}

func (d *direct) newestReceived() uint32 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.received.newest
}

func (d *direct) capacity() float64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.congestion.rate()
}

// end makes every call that waits, or comes later, give a cause.
func (d *direct) end(cause error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fail(cause)
}

// fail is end with the lock held.
func (d *direct) fail(cause error) {
	if d.ended != nil {
		return
	}
	d.ended = cause
	d.timer.Stop()
	close(d.datagrams)
	close(d.begun)
	for _, s := range d.outStreams {
		s.sent.Broadcast()
	}
	for _, s := range d.inStreams {
		s.arrived.Broadcast()
	}
}
