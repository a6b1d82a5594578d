//go:build !js

package transport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
)

// The TLS alert for a protocol that the server does not speak, as a QUIC error.
const alertNoProtocol = quic.TransportErrorCode(0x100 + 120)

// codeLost closes a connection that has failed, and not been ended on purpose.
const codeLost quic.ApplicationErrorCode = 1

var errOtherServer = errors.New("the server's certificate is not the one in the invite; if it was restarted, ask for a new invite")

func quicConfig(handshake time.Duration) *quic.Config {
	// The variable is quic-go's only switch. Its advice is for bulk transfer, not a game's few kB/s.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	return &quic.Config{
		HandshakeIdleTimeout: handshake, KeepAlivePeriod: keepAlive,
		MaxIdleTimeout:     12 * idleTimeout, // the carrier judges silence
		MaxIncomingStreams: -1, MaxIncomingUniStreams: -1,
		InitialPacketSize:       maxPacket, // the default does not fit a path of MTU 1280, as on many VPNs
		DisablePathMTUDiscovery: true,
		EnableDatagrams:         true,
	}
}

// Dial connects to the server of an invite over QUIC, and to no other: the
// certificate must have the invite's fingerprint. It blocks for up to a few
// seconds. A full server's reason comes through the Conn's Err.
func Dial(ctx context.Context, invite Invite, clock Clock) (Conn, error) {
	pinned := &tls.Config{
		NextProtos: []string{protocol}, MinVersion: tls.VersionTLS13,
		InsecureSkipVerify: true, // the fingerprint stands in for a chain of authorities
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || sha256.Sum256(state.PeerCertificates[0].Raw) != invite.Fingerprint {
				return errOtherServer
			}
			return nil
		},
	}
	carrier, err := dialQUIC(ctx, invite.Address, pinned)
	if err != nil {
		return nil, fmt.Errorf("cannot join %s: %w", invite.Address, dialCause(err))
	}
	return newNetConn(carrier, clock, nil), nil
}

func dialQUIC(ctx context.Context, address string, secure *tls.Config) (*quicCarrier, error) {
	server, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, err
	}
	socket, err := listenUDP(":0")
	if err != nil {
		return nil, err
	}
	endpoint := &quic.Transport{Conn: socket}
	stop := func() { _, _ = endpoint.Close(), socket.Close() }
	config := quicConfig(Limits{}.withDefaults().Handshake)
	config.MaxIncomingUniStreams = 1                     // for the id
	secure.ServerName, _, _ = net.SplitHostPort(address) // it has been resolved, so it splits
	conn, err := endpoint.Dial(ctx, server, secure, config)
	if err != nil {
		stop()
		return nil, err
	}
	carrier, err := dialCarrier(ctx, conn, socket, stop)
	if err != nil {
		_ = conn.CloseWithError(0, "")
		stop()
	}
	return carrier, err
}

func dialCause(err error) error {
	refusal, refused := errors.AsType[*quic.TransportError](err)
	_, idle := errors.AsType[*quic.IdleTimeoutError](err)
	_, slow := errors.AsType[*quic.HandshakeTimeoutError](err)
	switch {
	case errors.Is(err, errOtherServer):
		return errOtherServer
	case refused && refusal.ErrorCode == quic.ConnectionRefused:
		return closed(reasonFull, true)
	case refused && refusal.ErrorCode == alertNoProtocol:
		return errOtherProtocol
	case idle || slow:
		return errors.New("no answer; check that the server is running and that its UDP port can be reached")
	}
	return err
}

func quicCause(err error) error {
	if end, ok := errors.AsType[*quic.ApplicationError](err); ok && end.Remote && end.ErrorCode != codeLost {
		return closed(end.ErrorMessage, true)
	}
	if _, ok := errors.AsType[*quic.IdleTimeoutError](err); ok {
		return errSilent
	}
	return ErrLost
}

// drop ends a socket without waiting for the peer.
func drop(socket *websocket.Conn) { _ = socket.CloseNow() }
