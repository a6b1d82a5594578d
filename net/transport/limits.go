package transport

import (
	"cmp"
	"time"
)

const (
	// protocol names this package's framing, to TLS and to WebSocket.
	protocol = "orrery.3"

	idleTimeout = 10 * time.Second
	keepAlive   = 2 * time.Second
	silenceStep = time.Second // how often silence is looked for
	// How long a closed connection goes on trying to deliver what was sent, and
	// how long if the peer is at fault.
	linger      = 5 * time.Second
	shortLinger = time.Second

	// A client may send this many seconds of messages at once, as after a stall.
	burstSeconds = 4
	// spareConns is how many connections beyond MaxConns may be shaking hands or
	// being told that the server is full.
	spareConns = 128

	reasonFull    = "the server is full"
	reasonStopped = "the server has stopped"
	reasonLate    = "the handshake took too long"
)

// Limits protect a Listener from its clients. A client that breaks one is closed
// with a plain reason. A zero field takes its default.
type Limits struct {
	MaxConns    int           // open connections, over QUIC and WebSocket together; 128
	MaxMessage  int           // bytes in a reliable message from a client; 64 KiB
	MessageRate int           // messages a second from one client, with bursts of 4 s; 1000
	Handshake   time.Duration // to connect, and then again to send a first message; 5 s
	MaxStreams  int           // reliable channels on which one client sends, Control among them; 8
	// MaxPerAddress bounds the open connections from one IPv4 address or IPv6 /64.
	// Loopback is exempt, since bots and reverse proxies come from there. The default is no bound.
	MaxPerAddress int
}

func (l Limits) withDefaults() Limits {
	return Limits{
		MaxConns:      cmp.Or(max(0, l.MaxConns), 128),
		MaxMessage:    min(cmp.Or(max(0, l.MaxMessage), 64<<10), MaxMessage),
		MessageRate:   cmp.Or(max(0, l.MessageRate), 1000),
		Handshake:     cmp.Or(max(0, l.Handshake), 5*time.Second),
		MaxStreams:    min(cmp.Or(max(0, l.MaxStreams), 8), MaxChannels),
		MaxPerAddress: max(0, l.MaxPerAddress),
	}
}
