//go:build !js

package transport

import (
	"bytes"
	"encoding/binary"
	"io"
	"sync"
	"time"
)

// receipt answers a piece. It repeats what the last ones said, so that a lost one costs nothing.
type receipt struct {
	channel Channel
	number  uint32
	recent  uint64 // bit n says that the piece n before that one has arrived
	whole   uint32 // all before this one have
	limit   uint32 // the first that there is no room for
}

const (
	receiptSize = 1 + 4 + 8 + 4 + 4
	receiptBits = 64
)

func (r receipt) append(to []byte) []byte {
	to = append(to, byte(r.channel))
	to = binary.LittleEndian.AppendUint32(to, r.number)
	to = binary.LittleEndian.AppendUint64(to, r.recent)
	to = binary.LittleEndian.AppendUint32(to, r.whole)
	return binary.LittleEndian.AppendUint32(to, r.limit)
}

func parseReceipt(body []byte) (receipt, bool) {
	if len(body) != receiptSize {
		return receipt{}, false
	}
	order := binary.LittleEndian
	return receipt{
		channel: Channel(body[0]), number: order.Uint32(body[1:]), recent: order.Uint64(body[5:]),
		whole: order.Uint32(body[13:]), limit: order.Uint32(body[17:]),
	}, true
}

// inStream is a stream on which the peer sends. Its direct's lock guards it.
type inStream struct {
	direct  *direct
	channel Channel
	arrived sync.Cond

	pieces  map[uint32][]byte // that are unread
	read    uint32            // the first of those
	whole   uint32            // the first that is missing
	offered uint32            // the limit that the peer was last given
}

// receivers is the receiving half of a direct's streams.
type receivers struct {
	inStreams  map[Channel]*inStream
	maxStreams int
	room       uint32 // pieces of each
}

func (d *direct) acceptStream() (Channel, io.Reader, error) {
	if s, open := <-d.begun; open {
		return s.channel, s, nil
	}
	return 0, nil, d.ended // which was set before the channel closed
}

// inStream returns nil for a stream that the peer may not have. The first too many is let in, so that the peer is told why it is closed.
func (d *direct) inStream(channel Channel) *inStream {
	if s := d.inStreams[channel]; s != nil || channel >= MaxChannels || len(d.inStreams) > d.maxStreams {
		return s
	}
	if d.inStreams == nil {
		d.inStreams = map[Channel]*inStream{}
	}
	s := &inStream{direct: d, channel: channel, arrived: sync.Cond{L: &d.mu}, pieces: map[uint32][]byte{}}
	d.inStreams[channel] = s
	d.begun <- s
	return s
}

func (d *direct) readPiece(now time.Duration, body []byte) {
	if len(body) < pieceHeader {
		return
	}
	number, data := binary.LittleEndian.Uint32(body[1:]), body[pieceHeader:]
	d.received.bytes += uint32(len(data))
	s := d.inStream(Channel(body[0]))
	if s == nil || number >= s.read+d.room {
		return
	}
	if !s.has(number) && len(data) > 0 {
		s.pieces[number] = bytes.Clone(data)
		for s.has(s.whole) {
			s.whole++
		}
		s.arrived.Signal()
	}
	s.answer(now, number)
}

func (s *inStream) has(number uint32) bool { return number < s.whole || s.pieces[number] != nil }

func (s *inStream) answer(now time.Duration, number uint32) {
	s.offered = s.read + s.direct.room
	r := receipt{channel: s.channel, number: number, whole: s.whole, limit: s.offered}
	for back := uint32(0); back < receiptBits && number >= s.whole+back; back++ {
		if s.has(number - back) {
			r.recent |= 1 << back
		}
	}
	var buffer [receiptSize]byte
	s.direct.send(now, receiptPacket, r.append(buffer[:0]), nil)
}

// Read gives all that came in order before the connection's end.
func (s *inStream) Read(into []byte) (n int, _ error) {
	d := s.direct
	d.mu.Lock()
	defer d.mu.Unlock()
	for s.read == s.whole && d.ended == nil {
		s.arrived.Wait()
	}
	if s.read == s.whole {
		return 0, d.ended
	}
	for s.read < s.whole && n < len(into) {
		data := s.pieces[s.read]
		copied := copy(into[n:], data)
		n += copied
		if copied < len(data) {
			s.pieces[s.read] = data[copied:]
			break
		}
		delete(s.pieces, s.read)
		s.read++
	}
	if s.read+d.room-s.offered >= d.room/4 {
		s.answer(d.now(), s.whole-1)
	}
	return n, nil
}
