//go:build !js

package transport

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"sync"
	"time"
)

// A stream travels as numbered pieces. Each is answered with a receipt, and is sent again if that is late.
const (
	// A piece begins with its channel and its number.
	pieceHeader = 1 + 4
	maxPiece    = MaxDatagram - pieceHeader
	// firstRoom is how many pieces of a stream any peer has room for.
	firstRoom = 64

	// The bytes of all streams that may be in flight: at first, at least and at most.
	firstWindow, leastWindow, maxWindow = 16 * maxPiece, 2 * maxPiece, 2 << 20
	// streamQueue is the delay that streams may add to a round trip.
	streamQueue = 100 * time.Millisecond
	// maxBackOff is the longest between two tries while the peer is silent, or has no room.
	maxBackOff = time.Second
)

type piece struct {
	stream           *outStream
	number           uint32
	data             []byte
	sentAt           time.Duration
	flying, received bool
}

// outStream is a stream on which this end sends. Its direct's lock guards it.
type outStream struct {
	direct  *direct
	channel Channel
	sent    sync.Cond // all that was written has left once

	pieces     []*piece // from the first without a receipt on
	whole      uint32   // the number of that one
	next       uint32   // the first that has never been sent
	limit      uint32   // the first that the peer has no room for
	lost       []*piece
	flying     int // pieces
	launchedAt time.Duration
	// askAt is when to ask a peer without room again, since its word that it has some may be lost.
	askAt time.Duration
}

// senders is the sending half of a direct's streams.
type senders struct {
	outStreams []*outStream
	turn       int      // the stream that went last
	flight     []*piece // in order of sending
	inFlight   int      // bytes
	window     int      // bytes
	pacedUntil time.Duration
	timer      *time.Timer
}

func (d *direct) openStream(channel Channel) (io.Writer, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := &outStream{direct: d, channel: channel, sent: sync.Cond{L: &d.mu}, limit: firstRoom}
	d.outStreams = append(d.outStreams, s)
	return s, d.ended
}

// Write returns once all has been sent for the first time.
func (s *outStream) Write(data []byte) (int, error) {
	d := s.direct
	d.mu.Lock()
	defer d.mu.Unlock()
	for part := range slices.Chunk(bytes.Clone(data), maxPiece) {
		s.pieces = append(s.pieces, &piece{stream: s, number: s.written(), data: part})
	}
	d.pump(d.now())
	for s.next < s.written() && d.ended == nil {
		s.sent.Wait()
	}
	if d.ended != nil {
		return 0, d.ended
	}
	return len(data), nil
}

func (s *outStream) written() uint32 { return s.whole + uint32(len(s.pieces)) }

// due returns the piece that the stream would send next, or nil.
func (s *outStream) due() *piece {
	for len(s.lost) > 0 && s.lost[0].received {
		s.lost = s.lost[1:]
	}
	switch {
	case len(s.lost) > 0:
		return s.lost[0]
	case s.next < min(s.written(), s.limit):
		return s.pieces[s.next-s.whole]
	}
	return nil
}

func (d *direct) wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pump(d.now())
}

// pump sends every piece that may go now, and sets the timer for when more can be done.
func (d *direct) pump(now time.Duration) {
	if d.ended != nil {
		return
	}
	d.congestion.refill(now)
	d.expire(now)
	for p := d.nextPiece(now); p != nil; p = d.nextPiece(now) {
		d.launch(now, p)
	}
	wakeAt := never
	if len(d.flight) > 0 {
		wakeAt = d.flight[0].sentAt + d.patience(now)
	}
	for _, s := range d.outStreams {
		switch {
		case s.due() != nil:
			wakeAt = min(wakeAt, d.launchAt(now, s))
		case s.whole == s.limit && s.whole < s.written(): // the peer has all that it has room for
			d.askForRoom(now, s)
			wakeAt = min(wakeAt, s.askAt)
		}
	}
	if wakeAt == never {
		d.timer.Stop()
	} else {
		d.timer.Reset(wakeAt - now)
	}
}

// patience is how long a piece waits for its receipt. It grows while the peer is silent.
func (d *direct) patience(now time.Duration) time.Duration {
	silence := max(now-d.askedAt, 0)
	return max(d.congestion.timeout(), min(silence/4, maxBackOff))
}

// expire counts the pieces whose receipts are overdue as lost.
func (d *direct) expire(now time.Duration) {
	patience := d.patience(now)
	for len(d.flight) > 0 && (!d.flight[0].flying || now-d.flight[0].sentAt >= patience) {
		if p := d.flight[0]; p.flying {
			d.land(p)
			p.stream.lost = append(p.stream.lost, p)
			// A receipt adds a piece to the window, so it shrinks only if more than a third are lost.
			d.window = max(d.window-2*len(p.data), leastWindow)
		}
		d.flight[0] = nil
		d.flight = d.flight[1:]
	}
}

// nextPiece has the streams take turns.
func (d *direct) nextPiece(now time.Duration) *piece {
	for range d.outStreams {
		d.turn = (d.turn + 1) % len(d.outStreams)
		s := d.outStreams[d.turn]
		if p := s.due(); p != nil && d.launchAt(now, s) <= now {
			return p
		}
	}
	return nil
}

// launchAt returns when a stream may send a piece, unless a receipt comes first. So that none starves,
// one with nothing in flight does not wait for the window, and not long for credit.
func (d *direct) launchAt(now time.Duration, s *outStream) time.Duration {
	creditAt := now + d.congestion.creditIn()
	switch {
	case s.flying == 0:
		return min(creditAt, s.launchedAt+leastSpell)
	case d.inFlight < d.window:
		return max(creditAt, d.pacedUntil)
	}
	return never
}

func (d *direct) launch(now time.Duration, p *piece) {
	s := p.stream
	if p.number == s.next {
		s.next++
	} else {
		s.lost = s.lost[1:]
	}
	if s.next == s.written() {
		s.sent.Signal()
	}
	p.sentAt, p.flying = now, true
	s.launchedAt = now
	s.flying++
	d.flight = append(d.flight, p)
	d.inFlight += len(p.data)
	// A window leaves over half a round trip, in bursts no larger than the first window.
	perByte := float64(d.congestion.smooth) / float64(2*d.window)
	burst := max(time.Duration(firstWindow*perByte), time.Millisecond)
	d.pacedUntil = max(d.pacedUntil, now-burst) + time.Duration(float64(len(p.data))*perByte)
	d.sendPiece(now, s.channel, p.number, p.data)
}

func (d *direct) sendPiece(now time.Duration, channel Channel, number uint32, data []byte) {
	head := [pieceHeader]byte{byte(channel)}
	binary.LittleEndian.PutUint32(head[1:], number)
	d.send(now, piecePacket, head[:], data)
}

// askForRoom sends a piece that the peer has had, which it answers with a receipt.
func (d *direct) askForRoom(now time.Duration, s *outStream) {
	if now >= s.askAt {
		s.askAt = now + max(d.congestion.timeout(), maxBackOff/4)
		d.sendPiece(now, s.channel, s.whole-1, nil)
	}
}

// land takes a piece out of the count of those in flight.
func (d *direct) land(p *piece) {
	p.flying = false
	p.stream.flying--
	d.inFlight -= len(p.data)
}

func (d *direct) readReceipt(now time.Duration, body []byte) {
	r, ok := parseReceipt(body)
	i := slices.IndexFunc(d.outStreams, func(s *outStream) bool { return s.channel == r.channel })
	if !ok || i < 0 {
		return
	}
	s := d.outStreams[i]
	for number := s.whole; number < min(r.whole, s.next); number++ {
		d.confirm(s, number)
	}
	for back := range uint32(receiptBits) {
		if r.recent>>back&1 != 0 {
			d.confirm(s, r.number-back)
		}
	}
	for len(s.pieces) > 0 && s.pieces[0].received {
		s.pieces[0] = nil
		s.pieces = s.pieces[1:]
		s.whole++
	}
	s.limit = max(s.limit, r.limit)
	d.pump(now)
}

// confirm notes that the peer has a piece. The window doubles each round trip while
// it is in use and adds no queue, and halves each round trip while it does.
func (d *direct) confirm(s *outStream, number uint32) {
	if number < s.whole || number >= s.next {
		return
	}
	p := s.pieces[number-s.whole]
	p.received = true
	if !p.flying {
		return
	}
	switch c := &d.congestion; {
	case c.latest > c.base()+streamQueue:
		d.window = max(d.window-len(p.data)/2, leastWindow)
	case 2*d.inFlight > d.window:
		d.window = min(d.window+len(p.data), maxWindow)
	}
	d.land(p)
}
