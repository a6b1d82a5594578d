//go:build !js

package transport

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

// Listen serves QUIC on a UDP address such as "127.0.0.1:4000"; port 0 picks one.
// Each Listener has a new self-signed certificate and a new token.
func Listen(address string, clock Clock, limits Limits) (*Listener, error) {
	limits = limits.withDefaults()
	certificate, err := selfSigned()
	if err != nil {
		return nil, fmt.Errorf("cannot make a certificate: %w", err)
	}
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", address, err)
	}
	endpoint := guardedEndpoint(socket, limits)
	secure := &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{protocol}, MinVersion: tls.VersionTLS13}
	// quic-go allows a whole handshake twice its idle time.
	incoming, err := endpoint.Listen(secure, quicConfig(128<<10, limits.Handshake/2))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen on %q: %w", address, err), socket.Close())
	}
	var running sync.WaitGroup
	l := &Listener{
		clock: clock, limits: limits, conns: map[*netConn]struct{}{},
		invite: Invite{Address: reachable(socket.LocalAddr()), Fingerprint: sha256.Sum256(certificate.Certificate[0]), Token: NewToken()},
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
			running.Go(func() { l.serveQUIC(conn) })
		}
	})
	return l, nil
}

// guardedEndpoint bounds the connections that exist at all, and in a rush makes
// clients prove their address before anything is kept for them.
func guardedEndpoint(socket net.PacketConn, limits Limits) *quic.Transport {
	room := semaphore.NewWeighted(int64(limits.MaxConns + spareConns))
	unproven := rate.NewLimiter(spareConns/16, spareConns/2)
	return &quic.Transport{
		Conn:                socket,
		VerifySourceAddress: func(net.Addr) bool { return !unproven.Allow() },
		ConnContext: func(ctx context.Context, _ *quic.ClientInfo) (context.Context, error) {
			if !room.TryAcquire(1) {
				return nil, errors.New(reasonFull)
			}
			context.AfterFunc(ctx, func() { room.Release(1) })
			return ctx, nil
		},
	}
}

func (l *Listener) serveQUIC(conn *quic.Conn) {
	q := &quicCarrier{conn: conn}
	late := time.AfterFunc(l.limits.Handshake, func() { q.close(reasonLate) })
	var err error
	for stream := Control; stream < channelCount && err == nil; stream++ {
		if q.streams[stream], err = conn.AcceptStream(context.Background()); err == nil {
			_, err = io.CopyN(io.Discard, q.streams[stream], 1)
		}
	}
	if late.Stop(); err != nil {
		q.close(ErrLost.Error())
		return
	}
	l.serve(q)
}

func selfSigned() (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{NotBefore: time.Now(), NotAfter: time.Now().AddDate(10, 0, 0)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: private}, err
}

// reachable replaces "every interface" with an address that others can dial.
func reachable(local net.Addr) string {
	udp, ok := local.(*net.UDPAddr)
	if !ok || !udp.IP.IsUnspecified() {
		return local.String()
	}
	chosen := net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: udp.Port}
	own, _ := net.InterfaceAddrs() // with none, loopback is all there is
	for _, address := range own {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() && network.IP.To4() != nil {
			chosen.IP = network.IP
			break
		}
	}
	return chosen.String()
}
