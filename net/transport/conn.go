package transport

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Sizes in bytes.
const (
	// MaxDatagram is the most that one datagram carries on any transport.
	MaxDatagram = 1163
	// MaxMessage is the most that one reliable message carries.
	MaxMessage = 4 << 20
	// MaxQueued is the most that may wait to be sent, over all streams. Past it
	// the connection ends with ErrSlowPeer.
	MaxQueued = 8 << 20

	maxReason = 512
	// streamWindow is how much of a stream waits unread before its sender is held back.
	streamWindow = 1 << 20
)

// Clock tells the time since any fixed moment, and never runs backwards.
// Network connections call it from their own goroutines.
type Clock func() time.Duration

// Channel says how a message travels. Channels do not wait for each other.
type Channel uint8

const (
	// Datagram messages may be lost, repeated or reordered.
	Datagram Channel = iota
	// Control is a reliable, ordered stream for small, urgent messages.
	Control
	// Spawns is a reliable, ordered stream for entities.
	Spawns
	// Ground is a reliable, ordered stream for terrain.
	Ground
)

// MaxChannels bounds a Channel. Every Channel after Ground is one more reliable,
// ordered stream, which costs nothing until it is used. See also [Limits].
const MaxChannels = 128

// channels holds something for each channel up to the highest in use.
type channels[T any] []T

// at grows the list as needed, which makes earlier results stale.
func (s *channels[T]) at(c Channel) *T {
	if missing := int(c) + 1 - len(*s); missing > 0 {
		*s = append(*s, make([]T, missing)...)
	}
	return &(*s)[c]
}

// Message is what Receive gives.
type Message struct {
	Channel Channel
	Data    []byte        // valid only until the next Receive
	At      time.Duration // when it arrived, on the connection's Clock
}

// Conn is one end of a connection. No method blocks. Receive belongs to one
// goroutine at a time; the other methods may be called from any.
type Conn interface {
	// Send copies data and sends it. A datagram that cannot leave soon is
	// dropped. A message over its size limit gives ErrTooLarge and harms nothing.
	// Once the connection has ended, Send gives the cause.
	Send(channel Channel, data []byte) error
	// Queued returns how many bytes of a stream are still waiting to leave.
	// Bulk senders stop while it is high.
	Queued(stream Channel) int
	// Receive returns the next message, if there is one.
	Receive() (Message, bool)
	// Pause makes Receive pass over a stream, or stop doing so. What is held back
	// shows in the peer's Queued. It lapses when the connection ends.
	Pause(stream Channel, paused bool)
	// Close ends the connection. The peer gets the reliable messages sent so far,
	// and then the reason as a *ClosedError. On a network, what it has not taken
	// after five seconds is dropped. Closing again does nothing.
	Close(reason string)
	// Err is nil until the connection has ended and Receive has given all that
	// came before the end.
	Err() error
}

var (
	// ErrTooLarge is a message over its size limit.
	ErrTooLarge = errors.New("the message is too large")
	// ErrSlowPeer ends a connection on which more than MaxQueued bytes wait.
	ErrSlowPeer = errors.New("the connection is too slow to keep up")
	// ErrLost ends a connection that broke or fell silent.
	ErrLost = errors.New("the connection was lost")

	errSilent        = fmt.Errorf("%w: nothing was heard for %v", ErrLost, idleTimeout)
	errOtherProtocol = errors.New("the client and the server speak different protocol versions; use the same build for both")
)

// ClosedError ends a connection that one end closed on purpose.
type ClosedError struct {
	Reason string // one printable line of at most 512 bytes
	Remote bool   // the peer closed it
}

// Error returns the reason, fit to show to a player.
func (e *ClosedError) Error() string {
	if e.Reason == "" {
		return "the connection was closed"
	}
	return e.Reason
}

// closed makes the reason safe to print, since a stranger may have written it.
func closed(reason string, remote bool) *ClosedError {
	reason = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, strings.ToValidUTF8(reason, ""))
	return &ClosedError{Reason: strings.ToValidUTF8(reason[:min(len(reason), maxReason)], ""), Remote: remote}
}

func checkSize(channel Channel, data []byte) error {
	limit := MaxMessage
	switch {
	case channel >= MaxChannels:
		panic(fmt.Sprintf("transport: there is no channel %d", channel))
	case channel == Datagram:
		limit = MaxDatagram
	}
	if len(data) > limit {
		return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, len(data), limit)
	}
	return nil
}
