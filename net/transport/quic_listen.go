//go:build !js

package transport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/quic-go/quic-go"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

// Listen serves QUIC on a UDP address such as "127.0.0.1:4000"; port 0 picks one.
// Each Listener has a new self-signed certificate and a new token.
func Listen(address string, clock Clock, limits Limits) (*Listener, error) {
	return ListenAs(NewCredentials(), address, clock, limits)
}

// ListenAs is Listen with credentials that were kept, so that on the same address the invite is the same.
func ListenAs(credentials Credentials, address string, clock Clock, limits Limits) (*Listener, error) {
	if credentials.key == nil {
		return nil, errNoCredentials
	}
	limits = limits.withDefaults()
	certificate := tls.Certificate{Certificate: [][]byte{credentials.certificate}, PrivateKey: credentials.key}
	socket, err := listenUDP(address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", address, err)
	}
	endpoint := guardedEndpoint(socket, limits)
	// With the key that it had before, a restarted server can tell old clients at once that their connection is gone.
	resetKey := quic.StatelessResetKey(sha256.Sum256(append([]byte("stateless reset"), credentials.key...)))
	endpoint.StatelessResetKey = &resetKey
	secure := &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{protocol}, MinVersion: tls.VersionTLS13}
	// quic-go allows a whole handshake twice its idle time.
	incoming, err := endpoint.Listen(secure, quicConfig(limits.Handshake/2))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen on %q: %w", address, err), socket.Close())
	}
	var running sync.WaitGroup
	addresses := reachable(socket.LocalAddr().(*net.UDPAddr).AddrPort(), ownAddresses())
	l := &Listener{
		clock: clock, limits: limits, conns: map[*netConn]struct{}{}, addresses: addresses, sources: sources{limit: limits.MaxPerAddress},
		invite: Invite{Address: addresses[0], Fingerprint: sha256.Sum256(certificate.Certificate[0]), Token: credentials.Token},
		stop: func() {
			_, _ = endpoint.Close(), socket.Close()
			running.Wait()
		},
	}
	running.Go(func() {
		for {
			conn, err := incoming.Accept(context.Background())
			if err != nil {
				return
			}
			running.Go(func() {
				carrier, err := acceptCarrier(conn, socket, limits.MaxStreams)
				if err != nil {
					_ = conn.CloseWithError(codeLost, "")
					return
				}
				l.serve(carrier, conn.RemoteAddr().String())
			})
		}
	})
	return l, nil
}

// guardedEndpoint bounds the connections that exist at all, and in a rush makes
// clients prove their address before anything is kept for them.
func guardedEndpoint(socket net.PacketConn, limits Limits) *quic.Transport {
	room := semaphore.NewWeighted(int64(limits.MaxConns + spareConns))
	unproven := rate.NewLimiter(spareConns/16, spareConns/2)
	crowd := &sources{limit: 2 * limits.MaxPerAddress} // those over the limit get far enough to be told why
	return &quic.Transport{
		Conn:                socket,
		VerifySourceAddress: func(net.Addr) bool { return !unproven.Allow() },
		ConnContext: func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
			if client.AddrVerified { // an unproven address may be someone else's
				leave, ok := crowd.enter(hostOf(client.RemoteAddr.String()))
				if !ok {
					return nil, errors.New(reasonFull)
				}
				context.AfterFunc(ctx, leave)
			}
			if !room.TryAcquire(1) {
				return nil, errors.New(reasonFull)
			}
			context.AfterFunc(ctx, func() { room.Release(1) })
			return ctx, nil
		},
	}
}
