package transport

import (
	"context"
	"encoding/binary"
	"io"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxUnsentDatagrams is small, since a late datagram is of little use.
const maxUnsentDatagrams = 32

// carrier is a network connection whose calls block until it is closed. Its
// errors are ErrLost or a *ClosedError.
type carrier interface {
	sendDatagram(data []byte)
	receiveDatagram() ([]byte, error)
	stream(stream Channel) io.ReadWriter
	close(reason string)
}

// netConn is a Conn over a carrier. A goroutine for each channel and direction
// does the blocking, and the Conn's methods only touch queues.
type netConn struct {
	carrier    carrier
	clock      Clock
	maxMessage int           // bytes, from the peer
	limiter    *rate.Limiter // nil for a trusted peer
	finished   chan struct{} // closed once the carrier is, and the goroutines have ended

	mu        sync.Mutex
	inbox     inbox
	heard     bool
	farewells int // streams on which the peer has said goodbye
	datagrams queue
	unsent    [channelCount][]byte // records that the stream's writer has yet to take
	queued    [channelCount]int    // those, and what it is writing
	sendable  [channelCount]sync.Cond
	readable  [channelCount]sync.Cond
	deadline  *time.Timer // for a first message, and later for lingering
	hangUp    context.CancelFunc
}

// newNetConn starts a connection. A client passes no limits.
func newNetConn(carrier carrier, clock Clock, limits *Limits) *netConn {
	over, hangUp := context.WithCancel(context.Background())
	c := &netConn{carrier: carrier, clock: clock, maxMessage: MaxMessage, finished: make(chan struct{}), hangUp: hangUp}
	for channel := range channelCount {
		c.sendable[channel].L, c.readable[channel].L = &c.mu, &c.mu
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if limits != nil {
		c.maxMessage = limits.MaxMessage
		c.limiter = rate.NewLimiter(rate.Limit(limits.MessageRate), burstSeconds*limits.MessageRate)
		c.deadline = time.AfterFunc(limits.Handshake, c.expectGreeting)
	}
	go c.run(over)
	return c
}

func (c *netConn) run(over context.Context) {
	var running sync.WaitGroup
	running.Go(c.writeDatagrams)
	running.Go(c.readDatagrams)
	for stream := Control; stream < channelCount; stream++ {
		running.Go(func() { c.writeStream(stream) })
		running.Go(func() { c.readStream(stream) })
	}
	<-over.Done()
	c.mu.Lock()
	c.deadline.Stop()
	reason := c.inbox.ended.Error()
	c.mu.Unlock()
	c.carrier.close(reason)
	running.Wait()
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
	for channel := range Channel(channelCount) {
		if channel != Datagram && after > 0 {
			c.appendRecord(channel, farewellBit, []byte(cause.Error()))
		}
		c.sendable[channel].Signal()
		c.readable[channel].Signal()
	}
}

// blame ends the connection for something that the peer did. The lock is held.
func (c *netConn) blame(cause error) {
	if c.inbox.ended == nil {
		c.inbox.discard()
		c.unsent = [channelCount][]byte{}
		c.end(cause, shortLinger)
	}
}

func (c *netConn) appendRecord(stream Channel, flags uint32, data []byte) {
	c.unsent[stream] = append(binary.LittleEndian.AppendUint32(c.unsent[stream], flags|uint32(len(data))), data...)
	c.queued[stream] += recordHeader + len(data)
}

func (c *netConn) Send(channel Channel, data []byte) error {
	if err := checkSize(channel, data); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.inbox.ended != nil:
	case channel == Datagram:
		if c.datagrams.count == maxUnsentDatagrams {
			c.datagrams.pop(&c.inbox.dropped)
		}
		c.datagrams.push(data, 0, 0)
	case c.queued[Control]+c.queued[Spawns]+c.queued[Ground]+len(data) > MaxQueued:
		c.blame(ErrSlowPeer)
	default:
		c.appendRecord(channel, 0, data)
	}
	c.sendable[channel].Signal()
	return c.inbox.ended
}

func (c *netConn) Queued(stream Channel) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.queued[stream]
}

func (c *netConn) Receive() (Message, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	m, ok := c.inbox.take()
	if ok {
		c.readable[m.Channel].Signal()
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
