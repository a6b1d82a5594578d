//go:build !386

package transport

import (
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"
	"syscall"
	"unsafe"
)

// packets reads and writes a socket's. The socket never blocks, so it makes raw system calls. Each of package net's would
// wake the runtime's monitor thread, which then polls every 20 µs and takes a tenth of a crowded server's processor time.
type packets struct {
	conn *net.UDPConn
	raw  syscall.RawConn
	six  bool // its addresses are all IPv6's, even those of IPv4 peers
}

func (p *packets) open(conn *net.UDPConn) (err error) {
	p.conn = conn
	p.six = conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Is6()
	p.raw, err = conn.SyscallConn()
	return err
}

// message is the arguments and the results of one call.
type message struct {
	header  syscall.Msghdr
	data    syscall.Iovec
	address syscall.RawSockaddrInet6 // or the shorter one of IPv4
	size    uintptr
	failure syscall.Errno
}

func newMessage(data, control []byte) *message {
	m := &message{}
	m.data.Base = unsafe.SliceData(data)
	m.data.SetLen(len(data))
	m.header.Iov, m.header.Iovlen = &m.data, 1
	m.header.Name, m.header.Namelen = (*byte)(unsafe.Pointer(&m.address)), syscall.SizeofSockaddrInet6
	m.header.Control = unsafe.SliceData(control)
	m.header.SetControllen(len(control))
	return m
}

func (m *message) four() *syscall.RawSockaddrInet4 {
	return (*syscall.RawSockaddrInet4)(unsafe.Pointer(&m.address))
}

// port returns the bytes of the port, which has the same place in both kinds of address.
func (m *message) port() []byte { return (*[2]byte)(unsafe.Pointer(&m.address.Port))[:] }

func (m *message) call(trap, fd uintptr) {
	m.size, _, m.failure = syscall.RawSyscall(trap, fd, uintptr(unsafe.Pointer(&m.header)), 0)
}

func (p *packets) read(buffer, control []byte) (size, controlSize int, from netip.AddrPort, err error) {
	m := newMessage(buffer, control)
	err = p.raw.Read(func(fd uintptr) (done bool) {
		m.call(syscall.SYS_RECVMSG, fd)
		return m.failure != syscall.EAGAIN
	})
	if err == nil && m.failure != 0 {
		err = m.failure
	}
	if err != nil {
		return 0, 0, from, err
	}
	address := netip.AddrFrom4(m.four().Addr)
	if m.address.Family == syscall.AF_INET6 {
		address = netip.AddrFrom16(m.address.Addr)
		if scope := m.address.Scope_id; scope != 0 {
			address = address.WithZone(strconv.Itoa(int(scope)))
		}
	}
	return int(m.size), int(m.header.Controllen), netip.AddrPortFrom(address, binary.BigEndian.Uint16(m.port())), nil
}

// write drops a packet that the socket has no room for.
func (p *packets) write(packet, control []byte, to netip.AddrPort) error {
	m := newMessage(packet, control)
	binary.BigEndian.PutUint16(m.port(), to.Port())
	switch address := to.Addr(); {
	case address.Zone() != "" || !p.six && !address.Is4(): // package net knows the zones' names, and how to refuse
		_, _, err := p.conn.WriteMsgUDPAddrPort(packet, control, to)
		return err
	case p.six:
		m.address.Family, m.address.Addr = syscall.AF_INET6, address.As16()
	default:
		m.four().Family, m.four().Addr = syscall.AF_INET, address.As4()
	}
	err := p.raw.Control(func(fd uintptr) { m.call(syscall.SYS_SENDMSG, fd) })
	if err == nil && m.failure != 0 {
		return m.failure
	}
	return err
}
