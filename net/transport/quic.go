//go:build !js

package transport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/quic-go/quic-go"
)

// The TLS alert for a protocol that the server does not speak, as a QUIC error.
const alertNoProtocol = quic.TransportErrorCode(0x100 + 120)

var errOtherServer = errors.New("the server's certificate is not the one in the invite; if it was restarted, ask for a new invite")

// quicConfig gives the connection more window than its streams together, so that
// a stream which is not read holds up no other.
func quicConfig(window uint64, handshake time.Duration) *quic.Config {
	return &quic.Config{
		HandshakeIdleTimeout: handshake, MaxIdleTimeout: idleTimeout, KeepAlivePeriod: keepAlive,
		InitialStreamReceiveWindow: window, MaxStreamReceiveWindow: window,
		InitialConnectionReceiveWindow: 8 * window, MaxConnectionReceiveWindow: 8 * window,
		MaxIncomingStreams: channelCount - 1, MaxIncomingUniStreams: -1,
		EnableDatagrams: true,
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
	conn, err := quic.DialAddr(ctx, invite.Address, pinned, quicConfig(streamWindow, Limits{}.withDefaults().Handshake))
	if err != nil {
		return nil, fmt.Errorf("cannot join %s: %w", invite.Address, dialCause(err))
	}
	q := &quicCarrier{conn: conn}
	// The server learns of a stream only from its first byte.
	for stream := Control; stream < channelCount && err == nil; stream++ {
		if q.streams[stream], err = conn.OpenStream(); err == nil {
			_, err = q.streams[stream].Write([]byte{byte(stream)})
		}
	}
	if err != nil {
		q.close("")
		return nil, fmt.Errorf("cannot join %s: %w", invite.Address, quicCause(err))
	}
	return newNetConn(q, clock, nil), nil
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

type quicCarrier struct {
	conn    *quic.Conn
	streams [channelCount]*quic.Stream
}

// sendDatagram ignores failure, which to the peer is one more loss.
func (q *quicCarrier) sendDatagram(data []byte) { _ = q.conn.SendDatagram(data) }

func (q *quicCarrier) receiveDatagram() ([]byte, error) {
	data, err := q.conn.ReceiveDatagram(context.Background())
	if err != nil {
		return nil, quicCause(err)
	}
	return data, nil
}

func (q *quicCarrier) stream(stream Channel) io.ReadWriter { return q.streams[stream] }

func (q *quicCarrier) close(reason string) { _ = q.conn.CloseWithError(0, reason) }
