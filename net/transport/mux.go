package transport

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"
)

// Each WebSocket message starts with its channel. A datagram or a piece of a stream
// follows; or, with receiptBit, a little-endian uint32 that counts the datagrams
// or stream bytes taken so far. Senders stay within a window of that count, so a
// stream that is not read stops alone, and little waits in TCP ahead of a datagram.
const (
	receiptBit = 0x80

	muxPiece          = 8 << 10
	muxStreamWindow   = 64 << 10
	muxDatagramWindow = 128
	maxCloseFrame     = 123 // bytes of reason that WebSocket allows
)

var errGarbled = fmt.Errorf("%w: the peer broke the protocol", ErrLost)

// mux is a carrier over one WebSocket.
type mux struct {
	socket    *websocket.Conn
	server    bool
	streams   [MaxChannels]atomic.Pointer[muxStream]
	begun     chan *muxStream // streams on which the peer has begun to send
	datagrams chan []byte
	nudge     chan struct{} // asks for a receipt for datagrams
	// Datagrams sent, those of them that the peer has had, and those received.
	sent, confirmed, received atomic.Uint32
	frame                     []byte      // sendDatagram's
	heard                     atomic.Bool // since watch last looked

	alive   context.Context // its cause is why the socket ended
	fail    context.CancelCauseFunc
	closing sync.Once
	running sync.WaitGroup
}

// newMux starts a mux. A server passes its limit on messages a second.
func newMux(socket *websocket.Conn, messageRate int) *mux {
	m := &mux{
		socket: socket, server: messageRate > 0, begun: make(chan *muxStream, MaxChannels),
		datagrams: make(chan []byte, muxDatagramWindow), nudge: make(chan struct{}, 1),
	}
	m.alive, m.fail = context.WithCancelCause(context.Background())
	limiter := rate.NewLimiter(rate.Inf, 0)
	if m.server {
		// Pieces and receipts come on top of the messages that the limit is for.
		frames := 2*messageRate + 20_000
		limiter = rate.NewLimiter(rate.Limit(frames), burstSeconds*frames)
	}
	socket.SetReadLimit(1 + muxPiece)
	m.running.Go(func() { m.read(limiter) })
	m.running.Go(m.confirmDatagrams)
	m.running.Go(m.watch)
	return m
}

func (m *mux) read(limiter *rate.Limiter) {
	for m.alive.Err() == nil {
		_, frame, err := m.socket.Read(m.alive)
		m.heard.Store(true)
		if end, ok := errors.AsType[websocket.CloseError](err); ok && end.Code == websocket.StatusNormalClosure {
			m.fail(closed(end.Reason, true))
		} else if err != nil {
			m.fail(ErrLost)
		} else if !limiter.Allow() || !m.handle(frame) {
			m.fail(errGarbled)
		}
	}
	close(m.datagrams)
	close(m.begun)
	for i := range m.streams {
		if s := m.streams[i].Load(); s != nil {
			s.wake()
		}
	}
}

// watch ends a connection that has fallen silent. It counts its own steps, so that
// a stall of this end, during which the peer's messages have waited, is only one.
func (m *mux) watch() {
	ticker := time.NewTicker(silenceStep)
	defer ticker.Stop()
	for silence := time.Duration(0); silence < idleTimeout; {
		select {
		case <-m.alive.Done():
			return
		case <-ticker.C:
		}
		silence += silenceStep
		if m.heard.Swap(false) {
			silence = 0
		}
		if m.server && silence == 2*keepAlive {
			m.running.Go(m.ping)
		}
	}
	m.fail(errSilent)
}

// ping is answered by the browser itself, even while the page is too busy to run.
func (m *mux) ping() {
	if m.socket.Ping(m.alive) == nil {
		m.heard.Store(true)
	}
}

// handle takes in a frame without blocking, and reports whether it was in order.
func (m *mux) handle(frame []byte) bool {
	if len(frame) == 0 {
		return false
	}
	channel := Channel(frame[0] &^ receiptBit)
	receipt := frame[0]&receiptBit != 0
	body := frame[1:]
	switch {
	case receipt && len(body) != 4:
		return false
	case receipt && channel != Datagram:
		return m.stream(channel).confirm(binary.LittleEndian.Uint32(body))
	case channel != Datagram:
		return m.stream(channel).arrive(body)
	case receipt:
		m.confirmed.Store(binary.LittleEndian.Uint32(body))
		// A hidden tab's timers are throttled, so the server's keep-alive drives the client's.
		if !m.server {
			offer(m.nudge, struct{}{})
		}
	default:
		offer(m.datagrams, body)
		if m.received.Add(1)%(muxDatagramWindow/8) == 0 {
			offer(m.nudge, struct{}{})
		}
	}
	return true
}

func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// confirmDatagrams sends receipts, which are the keep-alive too.
func (m *mux) confirmDatagrams() {
	ticker := time.NewTicker(keepAlive)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-m.nudge:
		case <-m.alive.Done():
			return
		}
		m.sendReceipt(Datagram, m.received.Load())
	}
}

func (m *mux) sendReceipt(channel Channel, count uint32) {
	m.write(binary.LittleEndian.AppendUint32([]byte{receiptBit | byte(channel)}, count))
}

// write leaves a failure for read to find, which also learns the peer's reason.
func (m *mux) write(frame []byte) {
	_ = m.socket.Write(context.Background(), websocket.MessageBinary, frame)
}

func (m *mux) sendDatagram(data []byte) {
	if m.sent.Load()-m.confirmed.Load() < muxDatagramWindow {
		m.sent.Add(1)
		m.frame = append(append(m.frame[:0], byte(Datagram)), data...)
		m.write(m.frame)
	}
}

func (m *mux) receiveDatagram() ([]byte, error) {
	if data, open := <-m.datagrams; open {
		return data, nil
	}
	return nil, context.Cause(m.alive)
}

func (m *mux) stream(channel Channel) *muxStream {
	if m.streams[channel].Load() == nil {
		s := &muxStream{mux: m, channel: channel}
		s.changed.L = &s.mu
		m.streams[channel].CompareAndSwap(nil, s)
	}
	return m.streams[channel].Load()
}

func (m *mux) openStream(stream Channel) (io.Writer, error) { return m.stream(stream), nil }

func (m *mux) acceptStream() (Channel, io.Reader, error) {
	if s, open := <-m.begun; open {
		return s.channel, s, nil
	}
	return 0, nil, context.Cause(m.alive)
}

func (m *mux) close(reason string) {
	m.closing.Do(func() {
		if m.alive.Err() != nil {
			drop(m.socket)
		} else {
			// Ending the read drops the socket, if the peer does not answer.
			impatience := time.AfterFunc(shortLinger, func() { m.fail(ErrLost) })
			_ = m.socket.Close(websocket.StatusNormalClosure, strings.ToValidUTF8(reason[:min(len(reason), maxCloseFrame)], ""))
			impatience.Stop()
		}
		m.fail(ErrLost)
		m.running.Wait()
	})
}
