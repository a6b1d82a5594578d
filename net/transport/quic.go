//go:build !js

package transport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
)

// The TLS alert for a protocol that the server does not speak, as a QUIC error.
const alertNoProtocol = quic.TransportErrorCode(0x100 + 120)

var errOtherServer = errors.New("the server's certificate is not the one in the invite; if it was restarted, ask for a new invite")

// quicConfig gives the connection more window than its streams together, so that
// a stream which is not read holds up no other.
func quicConfig(window uint64, streams int, handshake time.Duration) *quic.Config {
	// The variable is quic-go's only switch. Its advice is for bulk transfer, not a game's few kB/s.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	all := uint64(streams+1) * window
	return &quic.Config{
		HandshakeIdleTimeout: handshake, MaxIdleTimeout: idleTimeout, KeepAlivePeriod: keepAlive,
		InitialStreamReceiveWindow: window, MaxStreamReceiveWindow: window,
		InitialConnectionReceiveWindow: all, MaxConnectionReceiveWindow: all,
		MaxIncomingStreams: -1, MaxIncomingUniStreams: MaxChannels,
		InitialPacketSize: 1200, // the default does not fit a path of MTU 1280, as on many VPNs
		EnableDatagrams:   true,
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
	conn, err := quic.DialAddr(ctx, invite.Address, pinned, quicConfig(streamWindow, MaxChannels, Limits{}.withDefaults().Handshake))
	if err != nil {
		return nil, fmt.Errorf("cannot join %s: %w", invite.Address, dialCause(err))
	}
	return newNetConn(quicCarrier{conn}, clock, nil), nil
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
	if end, ok := errors.AsType[*quic.ApplicationError](err); ok && end.Remote {
		return closed(end.ErrorMessage, true)
	}
	if _, ok := errors.AsType[*quic.IdleTimeoutError](err); ok {
		return errSilent
	}
	return ErrLost
}

// quicCarrier sends each channel on a one-way stream, whose first byte names it.
type quicCarrier struct{ conn *quic.Conn }

// sendDatagram ignores failure, which to the peer is one more loss.
func (q quicCarrier) sendDatagram(data []byte) { _ = q.conn.SendDatagram(data) }

func (q quicCarrier) receiveDatagram() ([]byte, error) {
	data, err := q.conn.ReceiveDatagram(context.Background())
	if err != nil {
		return nil, quicCause(err)
	}
	return data, nil
}

func (q quicCarrier) openStream(stream Channel) (io.Writer, error) {
	out, err := q.conn.OpenUniStream()
	if err == nil {
		_, err = out.Write([]byte{byte(stream)})
	}
	return out, err
}

func (q quicCarrier) acceptStream() (Channel, io.Reader, error) {
	var name [1]byte
	in, err := q.conn.AcceptUniStream(context.Background())
	if err == nil {
		_, err = io.ReadFull(in, name[:])
	}
	return Channel(name[0]), in, err
}

func (q quicCarrier) close(reason string) { _ = q.conn.CloseWithError(0, reason) }

// drop ends a socket without waiting for the peer.
func drop(socket *websocket.Conn) { _ = socket.CloseNow() }
