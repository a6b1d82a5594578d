//go:build !js && (!linux || 386)

package transport

import (
	"net"
	"net/netip"
)

// packets reads and writes a socket's.
type packets struct{ conn *net.UDPConn }

func (p *packets) open(conn *net.UDPConn) error {
	p.conn = conn
	return nil
}

func (p *packets) read(buffer, control []byte) (size, controlSize int, from netip.AddrPort, err error) {
	size, controlSize, _, from, err = p.conn.ReadMsgUDPAddrPort(buffer, control)
	return size, controlSize, from, err
}

func (p *packets) write(packet, control []byte, to netip.AddrPort) (err error) {
	if len(control) == 0 {
		_, err = p.conn.WriteToUDPAddrPort(packet, to)
	} else {
		_, _, err = p.conn.WriteMsgUDPAddrPort(packet, control, to)
	}
	return err
}
