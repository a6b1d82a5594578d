package transport

import (
	"sync"
	"sync/atomic"
	"time"
)

// Pair returns the two ends of a perfect in-memory connection. It starts no
// goroutine and no timer, so it runs on a virtual clock. Bytes count as Queued
// until the other end has received them.
func Pair(clock Clock) (client, server Conn) {
	mu := new(sync.Mutex)
	a, b := &pairEnd{mu: mu, clock: clock}, &pairEnd{mu: mu, clock: clock}
	a.peer, b.peer = b, a
	return a, b
}

type pairEnd struct {
	mu    *sync.Mutex // shared by both ends
	clock Clock
	peer  *pairEnd
	inbox inbox
	// link wraps this end. The peer flushes it, so that what is in flight arrives
	// on time even while this end's owner is not polling.
	link atomic.Pointer[Link]
}

func (e *pairEnd) Send(channel Channel, data []byte) error { return e.sendAgo(channel, data, 0) }

// sendAgo sends a message that should have arrived some time ago.
func (e *pairEnd) sendAgo(channel Channel, data []byte, ago time.Duration) error {
	if err := checkSize(channel, data); err != nil {
		return err
	}
	now := e.clock()
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.inbox.ended == nil && channel != Datagram && e.peer.inbox.streamBytes()+len(data) > MaxQueued {
		e.peer.inbox.discard()
		e.end(ErrSlowPeer)
	}
	if e.inbox.ended == nil {
		e.peer.inbox.put(channel, data, now-ago)
	}
	return e.inbox.ended
}

func (e *pairEnd) Queued(stream Channel) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.peer.inbox.queues.at(stream).bytes
}

func (e *pairEnd) Receive() (Message, bool) {
	if link := e.peer.link.Load(); link != nil && link.mu.TryLock() {
		// A link that is in use flushes itself, and may be waiting for a link at this end.
		link.flush(link.clock())
		link.mu.Unlock()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.inbox.take()
}

func (e *pairEnd) Pause(stream Channel, paused bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.inbox.pause(stream, paused)
}

func (e *pairEnd) Close(reason string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.end(closed(reason, false))
}

func (e *pairEnd) end(cause error) {
	e.inbox.discard()
	if e.inbox.ended == nil {
		e.inbox.ended, e.peer.inbox.ended = cause, closed(cause.Error(), true)
	}
}

func (e *pairEnd) Err() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.inbox.err()
}
