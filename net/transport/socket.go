//go:build !js

package transport

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

// socket is a UDP socket that QUIC shares with sealed packets. QUIC does the reading, and never sees those.
// quic-go can hand foreign packets over itself, but queues only 32, and does not say which of a machine's addresses they came to.
type socket struct {
	*net.UDPConn
	packets packets

	mu     sync.RWMutex
	routes map[uint32]*quicCarrier // by their ids
}

func listenUDP(address string) (*socket, error) {
	local, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, err
	}
	conn, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, err
	}
	s := &socket{UDPConn: conn, routes: map[uint32]*quicCarrier{}}
	if err := s.packets.open(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return s, nil
}

// reserve returns an id that no other connection on the socket has.
func (s *socket) reserve() uint32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		id := rand.Uint32()
		if _, taken := s.routes[id]; !taken {
			s.routes[id] = nil
			return id
		}
	}
}

func (s *socket) route(id uint32, to *quicCarrier) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes[id] = to
}

func (s *socket) release(id uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.routes, id)
}

// divert gives a sealed packet to its connection, and reports whether it was one.
func (s *socket) divert(packet, control []byte) bool {
	id, sealed := sealedID(packet)
	if !sealed {
		return false
	}
	s.mu.RLock()
	to := s.routes[id]
	s.mu.RUnlock()
	return to != nil && to.take(packet, control)
}

// ReadBatch is how quic-go reads on Linux, macOS and FreeBSD.
func (s *socket) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	m := &messages[0]
	for {
		n, controlBytes, from, err := s.packets.read(m.Buffers[0], m.OOB)
		if err != nil {
			return 0, err
		}
		if !s.divert(m.Buffers[0][:n], m.OOB[:controlBytes]) {
			m.N, m.NN = n, controlBytes
			m.Addr = net.UDPAddrFromAddrPort(from)
			return 1, nil
		}
	}
}

// ReadFrom is how it reads elsewhere.
func (s *socket) ReadFrom(buffer []byte) (int, net.Addr, error) {
	for {
		n, from, err := s.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return 0, nil, err
		}
		if !s.divert(buffer[:n], nil) {
			return n, net.UDPAddrFromAddrPort(from), nil
		}
	}
}

// sendTo ignores failure, which to the peer is one more loss. Without a control message, or if the system
// refuses that, the system chooses the address to send from.
func (s *socket) sendTo(packet, control []byte, to netip.AddrPort) {
	to = netip.AddrPortFrom(to.Addr().Unmap(), to.Port())
	if s.packets.write(packet, control, to) != nil && len(control) > 0 {
		_ = s.packets.write(packet, nil, to)
	}
}

// sourceFor takes the control message that came with a packet, and returns the one that makes an answer leave from the
// address that it was sent to. On a machine with several, the system might choose another, which a NAT would drop.
func sourceFor(control []byte) []byte {
	var four ipv4.ControlMessage
	if four.Parse(control) == nil && four.Dst != nil {
		return (&ipv4.ControlMessage{Src: four.Dst}).Marshal()
	}
	var six ipv6.ControlMessage
	if six.Parse(control) != nil || six.Dst == nil {
		return nil
	}
	if six.Dst.To4() != nil {
		return (&ipv4.ControlMessage{Src: six.Dst}).Marshal()
	}
	return (&ipv6.ControlMessage{Src: six.Dst, IfIndex: six.IfIndex}).Marshal()
}
