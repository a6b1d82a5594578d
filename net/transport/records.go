package transport

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

// A stream is a run of records: a little-endian uint32 length, and that many
// bytes. With the top bit set, it is the stream's last, and holds a byte that
// counts the sender's streams, then the reason for closing. The end that has read
// them all closes the carrier, so closing never overtakes a message.
const (
	recordHeader = 4
	farewellBit  = 1 << 31

	writeStep = 16 << 10 // bytes written between updates of Queued
	keptBatch = 64 << 10 // larger buffers are let go after use
)

func (c *netConn) writeDatagrams() {
	var data []byte
	for {
		c.mu.Lock()
		for c.datagrams.count == 0 && c.inbox.ended == nil {
			c.sendable.Wait()
		}
		if c.inbox.ended != nil {
			c.mu.Unlock()
			return
		}
		c.datagrams.pop(&data)
		c.mu.Unlock()
		c.carrier.sendDatagram(data)
	}
}

// readDatagrams goes on until the carrier ends, and so is what notices that.
func (c *netConn) readDatagrams() {
	for {
		data, err := c.carrier.receiveDatagram()
		if err != nil {
			c.mu.Lock()
			c.end(err, 0)
			c.mu.Unlock()
			c.hangUp()
			return
		}
		c.deliverDatagram(data)
	}
}

func (c *netConn) deliverDatagram(data []byte) {
	if len(data) <= MaxDatagram {
		c.deliver(Datagram, data)
	}
}

func (c *netConn) writeStream(stream Channel, s *outgoing) {
	out, err := c.carrier.openStream(stream)
	if err != nil {
		c.streamBroke()
		return
	}
	var batch []byte
	for last := false; !last; {
		c.mu.Lock()
		for len(s.unsent) == 0 && c.inbox.ended == nil {
			s.sendable.Wait()
		}
		batch, s.unsent, last = s.unsent, batch[:0], c.inbox.ended != nil
		c.mu.Unlock()
		for step := range slices.Chunk(batch, writeStep) {
			if _, err := out.Write(step); err != nil {
				c.streamBroke()
				return
			}
			c.mu.Lock()
			s.queued -= len(step)
			c.mu.Unlock()
		}
		if cap(batch) > keptBatch {
			batch = nil
		}
	}
}

func (c *netConn) acceptStreams() {
	var seen [MaxChannels]bool
	for count := 1; ; count++ {
		stream, in, err := c.carrier.acceptStream()
		if err != nil || stream == Datagram || stream >= MaxChannels || seen[stream] {
			c.streamBroke()
			return
		}
		if count > c.maxStreams {
			c.mu.Lock()
			c.blame(closed(fmt.Sprintf("too many streams: the limit is %d", c.maxStreams), false))
			c.mu.Unlock()
			return
		}
		seen[stream] = true
		c.running.Go(func() { c.readStream(stream, bufio.NewReader(in)) })
	}
}

func (c *netConn) readStream(stream Channel, in io.Reader) {
	var header [recordHeader]byte
	var data []byte
	for {
		if _, err := io.ReadFull(in, header[:]); err != nil {
			c.streamBroke()
			return
		}
		word, limit := binary.LittleEndian.Uint32(header[:]), c.maxMessage
		size, farewell := int(word&^farewellBit), word&farewellBit != 0
		if farewell {
			limit = 1 + maxReason
		}
		if size > limit {
			c.mu.Lock()
			c.blame(fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, limit))
			c.mu.Unlock()
			return
		}
		data = slices.Grow(data[:0], size)[:size]
		if _, err := io.ReadFull(in, data); err != nil {
			c.streamBroke()
			return
		}
		if farewell {
			c.hearFarewell(data)
			return
		}
		c.deliver(stream, data)
		if cap(data) > keptBatch {
			data = nil
		}
	}
}

// streamBroke closes the carrier, if the peer broke only this stream of it.
// Otherwise the carrier has its own cause, which readDatagrams reports.
func (c *netConn) streamBroke() { c.carrier.close(ErrLost.Error()) }

func (c *netConn) hearFarewell(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.farewells++
	if len(data) == 0 {
		c.blame(errGarbled)
	} else if c.farewells >= int(data[0]) {
		c.end(closed(string(data[1:]), true), 0)
		c.hangUp()
	}
}

// deliver waits while a stream's unread messages fill its window, which pushes
// back on the peer.
func (c *netConn) deliver(channel Channel, data []byte) {
	allowed := c.limiter == nil || c.limiter.Allow()
	window := min(streamWindow, 2*c.maxMessage)
	now := c.clock()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !allowed && c.inbox.ended == nil {
		c.blame(closed(fmt.Sprintf("too many messages: the limit is %.0f a second", float64(c.limiter.Limit())), false))
	}
	if c.inbox.ended == nil {
		c.heard = true
		c.inbox.put(channel, data, now)
	}
	for channel != Datagram && c.inbox.ended == nil && c.inbox.queues.at(channel).bytes >= window {
		c.readable.Wait()
	}
}
