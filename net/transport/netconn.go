package transport

import (
	"context"
	"encoding/binary"
	"io"
	"math"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A late datagram is of little use. So few wait for a carrier that is held up, and one that has waited long gives way to a newer.
const (
	maxUnsentDatagrams = 32
	maxUnsentAge       = 100 * time.Millisecond
)

// carrier is a network connection whose calls block until it is closed. Its
// errors are ErrLost or a *ClosedError.
type carrier interface {
	sendDatagram(data []byte)
	receiveDatagram() ([]byte, error)
	openStream(stream Channel) (io.Writer, error)
	// acceptStream returns the next stream on which the peer has begun to send.
	acceptStream() (Channel, io.Reader, error)
	close(reason string)
}

// promptCarrier is a carrier whose datagrams need no goroutine: sendDatagram never blocks, and any goroutine may call it.
// Waking one for each would cost a crowded server more than the sending does.
type promptCarrier interface {
	// handDatagramsTo has a function called with each, in place of receiveDatagram. It must not block, or keep the bytes.
	handDatagramsTo(take func(data []byte))
}

// outgoing is a stream on which this end has sent.
type outgoing struct {
	unsent   []byte // records that the stream's writer has yet to take
	queued   int    // those, and what it is writing
	sendable sync.Cond
}

// netConn is a Conn over a carrier. A goroutine for each channel in use and direction
// does the blocking, and the Conn's methods only touch queues.
type netConn struct {
	carrier    carrier
	prompt     bool // it is a promptCarrier
	clock      Clock
	maxMessage int // bytes, from the peer
	maxStreams int // of the peer
	running    sync.WaitGroup
	limiter    *rate.Limiter // nil for a trusted peer
	remote     netip.Addr    // on a server
	finished   chan struct{} // closed once the carrier is, and the goroutines have ended

	mu        sync.Mutex
	inbox     inbox
	heard     bool
	farewells int // streams on which the peer has said goodbye
	datagrams queue
	sendable  sync.Cond // for datagrams
	streams   map[Channel]*outgoing
	readable  sync.Cond
	deadline  *time.Timer // for a first message, and later for lingering
	hangUp    context.CancelFunc
}

// newNetConn starts a connection. A client passes no limits.
func newNetConn(carrier carrier, clock Clock, limits *Limits) *netConn {
	over, hangUp := context.WithCancel(context.Background())
	c := &netConn{
		carrier: carrier, clock: clock, maxMessage: MaxMessage, maxStreams: MaxChannels,
		streams: map[Channel]*outgoing{}, finished: make(chan struct{}), hangUp: hangUp,
	}
	c.sendable.L, c.readable.L = &c.mu, &c.mu
	prompt, isPrompt := carrier.(promptCarrier)
	c.prompt = isPrompt
	c.start(over, limits)
	if isPrompt {
		prompt.handDatagramsTo(c.deliverDatagram)
	}
	return c
}

func (c *netConn) start(over context.Context, limits *Limits) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if limits != nil {
		c.maxMessage, c.maxStreams = limits.MaxMessage, limits.MaxStreams
		c.limiter = rate.NewLimiter(rate.Limit(limits.MessageRate), burstSeconds*limits.MessageRate)
		c.deadline = time.AfterFunc(limits.Handshake, c.expectGreeting)
	}
	c.stream(Control) // a goodbye needs a stream
	if !c.prompt {
		c.running.Go(c.writeDatagrams)
	}
	c.running.Go(c.readDatagrams)
	c.running.Go(c.acceptStreams)
	go c.run(over)
}

func (c *netConn) run(over context.Context) {
	<-over.Done()
	c.mu.Lock()
	c.deadline.Stop()
	reason := c.inbox.ended.Error()
	c.mu.Unlock()
	c.carrier.close(reason)
	c.running.Wait()
	close(c.finished)
}

func (c *netConn) expectGreeting() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.heard {
		c.blame(closed(reasonLate, false))
	}
}

// end records the first cause, says goodbye on every stream, and closes the
// carrier after a while if the peer has not. The lock is held.
func (c *netConn) end(cause error, after time.Duration) {
	if c.inbox.ended != nil {
		return
	}
	c.inbox.ended = cause
	if c.deadline != nil {
		c.deadline.Stop()
	}
	c.deadline = time.AfterFunc(after, c.hangUp)
	for _, s := range c.streams {
		if after > 0 {
			s.append(farewellBit, append([]byte{byte(len(c.streams))}, cause.Error()...))
		}
		s.sendable.Signal()
	}
	c.sendable.Signal()
	c.readable.Broadcast()
}

// blame ends the connection for something that the peer did. The lock is held.
func (c *netConn) blame(cause error) {
	if c.inbox.ended == nil {
		c.inbox.discard()
		for _, s := range c.streams {
			s.unsent = nil
		}
		c.end(cause, shortLinger)
	}
}

// stream opens a stream at its first use. The lock is held.
func (c *netConn) stream(stream Channel) *outgoing {
	s := c.streams[stream]
	if s == nil {
		s = &outgoing{sendable: sync.Cond{L: &c.mu}}
		c.streams[stream] = s
		c.running.Go(func() { c.writeStream(stream, s) })
	}
	return s
}

func (s *outgoing) append(flags uint32, data []byte) {
	s.unsent = append(binary.LittleEndian.AppendUint32(s.unsent, flags|uint32(len(data))), data...)
	s.queued += recordHeader + len(data)
	s.sendable.Signal()
}

func (c *netConn) queued() (total int) {
	for _, s := range c.streams {
		total += s.queued
	}
	return total
}

func (c *netConn) Send(channel Channel, data []byte) error {
	if err := checkSize(channel, data); err != nil {
		return err
	}
	if channel == Datagram && c.prompt {
		return c.sendAtOnce(data)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.inbox.ended != nil:
	case channel == Datagram:
		now := c.clock()
		for q := &c.datagrams; q.count == maxUnsentDatagrams || q.count > 0 && now-q.at(0).at > maxUnsentAge; {
			q.pop(&c.inbox.dropped)
		}
		c.datagrams.push(data, now, 0)
		c.sendable.Signal()
	case c.queued()+len(data) > MaxQueued:
		c.blame(ErrSlowPeer)
	default:
		c.stream(channel).append(0, data)
	}
	return c.inbox.ended
}

func (c *netConn) sendAtOnce(datagram []byte) error {
	c.mu.Lock()
	ended := c.inbox.ended
	c.mu.Unlock()
	if ended == nil {
		c.carrier.sendDatagram(datagram)
	}
	return ended
}

func (c *netConn) Queued(stream Channel) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.streams[stream]; s != nil {
		return s.queued
	}
	return 0
}

func (c *netConn) Receive() (Message, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	m, ok := c.inbox.take()
	if ok && m.Channel != Datagram {
		c.readable.Broadcast()
	}
	return m, ok
}

func (c *netConn) Pause(stream Channel, paused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inbox.pause(stream, paused)
}

func (c *netConn) Close(reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inbox.discard()
	c.end(closed(reason, false), linger)
}

func (c *netConn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inbox.err()
}

// Linger blocks until a closed connection has delivered its last messages and
// its reason, or has given up, or ctx ends. Call it before the process exits.
func Linger(ctx context.Context, conn Conn) {
	switch c := conn.(type) {
	case *Link:
		Linger(ctx, c.conn)
	case *netConn:
		select {
		case <-c.finished:
		case <-ctx.Done():
		}
	}
}

// RemoteAddr returns where a connection that a Listener accepted comes from. For any other it is not valid.
func RemoteAddr(conn Conn) netip.Addr {
	switch c := conn.(type) {
	case *Link:
		return RemoteAddr(c.conn)
	case *netConn:
		return c.remote
	}
	return netip.Addr{}
}

// Capacity returns the bytes a second, of all channels together, that a connection lets out since it met a bottleneck.
// Past that, streams wait and datagrams are dropped. It is infinite if there has been none, and over WebSocket and in memory.
func Capacity(conn Conn) float64 {
	switch c := conn.(type) {
	case *Link:
		return Capacity(c.conn)
	case *netConn:
		if limited, ok := c.carrier.(interface{ capacity() float64 }); ok {
			return limited.capacity()
		}
	}
	return math.Inf(1)
}
