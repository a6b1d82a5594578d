package transport

import (
	"sync"
	"time"
)

// cappedBacklog is how many bytes of a stream wait at a bandwidth cap. The rest
// stay with the sender, which so feels the cap in Queued.
const cappedBacklog = 16 << 10

// Link is a Conn under Conditions, in both directions. It starts no goroutine
// and no timer: messages move on when it is used.
type Link struct {
	mu       sync.Mutex
	conn     Conn
	clock    Clock
	up, down wire
	streams  channels[pushBack]
	lent     []byte
	spare    []byte
	ended    error
	endsAt   time.Duration // when the caller learns of it
}

// pushBack is whether a Link has paused a stream of its conn, and when that last changed.
type pushBack struct {
	stopped bool
	since   time.Duration
}

// NewLink wraps either end of a connection, new or in use, and takes it over. The
// same seed and traffic give the same losses and delays.
func NewLink(conn Conn, clock Clock, conditions Conditions, seed uint64) *Link {
	l := &Link{
		conn: conn, clock: clock,
		up:   wire{Conditions: conditions, seed: seed, direction: 1},
		down: wire{Conditions: conditions, seed: seed, direction: 2},
	}
	if end, ok := conn.(*pairEnd); ok {
		end.link.Store(l)
	}
	return l
}

// Conditions returns the conditions in force.
func (l *Link) Conditions() Conditions {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.up.Conditions
}

// SetConditions changes the conditions for what is sent from now on.
func (l *Link) SetConditions(conditions Conditions) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.clock()
	l.flush(now)
	l.pull(now)
	l.up.Conditions, l.down.Conditions = conditions, conditions
}

// Flush passes on outgoing messages whose delay is over. Send and Receive do so
// too. Over a network, calling it more often makes the delay more exact.
func (l *Link) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flush(l.clock())
}

func (l *Link) flush(now time.Duration) {
	l.up.advance(now)
	for {
		m, ok := l.up.take(now, &l.spare)
		if !ok {
			return
		}
		// A failure here means that conn has ended, which pull finds out.
		if end, ok := l.conn.(*pairEnd); ok {
			_ = end.sendAgo(m.Channel, m.Data, now-m.At)
		} else {
			_ = l.conn.Send(m.Channel, m.Data)
		}
	}
}

// pull moves what conn has received onto the incoming wire.
func (l *Link) pull(now time.Duration) {
	l.down.advance(now)
	for stream := Control; int(stream) < len(l.streams); stream++ {
		l.pushBack(stream, now)
	}
	for l.ended == nil {
		m, ok := l.conn.Receive()
		if !ok {
			l.ended, l.endsAt = l.conn.Err(), now+l.down.RTT/2
			break
		}
		l.down.put(m.Channel, m.Data, max(m.At, l.streams.at(m.Channel).since))
		if l.down.Bandwidth == 0 {
			l.down.advance(now)
		}
		if m.Channel != Datagram {
			l.pushBack(m.Channel, now)
		}
	}
	l.down.advance(now)
	if l.ended != nil && l.down.cut() && now >= l.endsAt+idleTimeout {
		l.down.discard()
	}
}

func (l *Link) pushBack(stream Channel, now time.Duration) {
	backlog := max(cappedBacklog, l.down.Bandwidth/4)
	stop := l.down.held(stream) >= streamWindow || l.down.lanes[stream].waiting.bytes >= backlog
	if s := l.streams.at(stream); stop != s.stopped {
		*s = pushBack{stop, now}
		l.conn.Pause(stream, stop)
	}
}

// Send implements Conn.
func (l *Link) Send(channel Channel, data []byte) error {
	if err := checkSize(channel, data); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.clock()
	if l.ended == nil && channel != Datagram && l.up.streamBytes()+len(data) > MaxQueued {
		l.end(ErrSlowPeer)
	}
	if l.ended == nil {
		l.up.put(channel, data, now)
		l.flush(now)
	}
	return l.ended
}

// Queued implements Conn.
func (l *Link) Queued(stream Channel) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flush(l.clock())
	return l.up.held(stream) + l.conn.Queued(stream)
}

// Receive implements Conn.
func (l *Link) Receive() (Message, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.clock()
	l.flush(now)
	l.pull(now)
	if l.ended != nil {
		for i := range l.down.lanes {
			l.down.lanes[i].paused = false
		}
	}
	return l.down.take(now, &l.lent)
}

// Pause implements Conn.
func (l *Link) Pause(stream Channel, paused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.down.lanes.at(stream).paused = paused && stream != Datagram
}

// Close implements Conn. Reliable messages that are still held leave at once,
// since nobody polls a closed connection.
func (l *Link) Close(reason string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for stream := Control; int(stream) < len(l.up.lanes); stream++ {
		for _, q := range []*queue{&l.up.lanes[stream].flying, &l.up.lanes[stream].waiting} {
			for q.count > 0 {
				_ = l.conn.Send(stream, q.pop(&l.spare).data)
			}
		}
	}
	l.end(closed(reason, false))
}

func (l *Link) end(cause error) {
	l.conn.Close(cause.Error())
	l.up.discard()
	l.down.discard()
	if l.ended == nil {
		l.ended = cause
	}
	l.endsAt = l.clock()
}

// Err implements Conn.
func (l *Link) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.clock() < l.endsAt || l.down.streamBytes()+l.down.held(Datagram) > 0 {
		return nil
	}
	return l.ended
}
