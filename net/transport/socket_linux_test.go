package transport

import (
	"net"
	"sync/atomic"
	"testing"
)

// On Linux all of 127.0.0.0/8 is this machine, and an answer leaves from 127.0.0.1 unless it is told otherwise.
func TestAServerWithSeveralAddressesAnswersFromTheOneThatWasDialled(t *testing.T) {
	l, err := Listen(":0", realClock(), Limits{})
	must(t, err)
	defer l.Close()
	invite := l.Invite()
	_, port, err := net.SplitHostPort(invite.Address)
	must(t, err)
	invite.Address = relay(t, "127.0.0.2:"+port, new(atomic.Bool)) // which, as a NAT does, knows the server by its address
	client, err := Dial(t.Context(), invite, l.clock)
	must(t, err)
	defer client.Close("")
	peer := server{Listener: l}.accept(t)
	must(t, client.Send(Control, []byte("hello")))
	next(t, peer)
	must(t, peer.Send(Datagram, []byte("snapshot")))
	next(t, client)
}
