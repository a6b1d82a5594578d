package transport

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Listener takes clients over QUIC and, once its handler is mounted, over
// WebSocket. Its methods may be called from any goroutine.
type Listener struct {
	clock     Clock
	limits    Limits
	invite    Invite
	addresses []string
	sources   sources
	stop      func() // closes the socket

	mu       sync.Mutex
	conns    map[*netConn]struct{} // until they have finished, refused ones too
	players  int                   // those that were not refused
	accepted []*netConn            // waiting for Accept
	stopped  bool
	closing  sync.Once
}

// Invite returns what a client needs to join. If the Listener is on every
// interface, the address is one of this machine's own; behind NAT, replace it.
func (l *Listener) Invite() Invite { return l.invite }

// Addresses returns every HOST:PORT of this machine at which the Listener can be
// reached, the likeliest first. The invite has the first, and works with any.
func (l *Listener) Addresses() []string { return slices.Clone(l.addresses) }

// Accept returns a new connection, if there is one. It never blocks.
func (l *Listener) Accept() (Conn, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.accepted) == 0 {
		return nil, false
	}
	c := l.accepted[0]
	l.accepted = slices.Delete(l.accepted, 0, 1)
	return c, true
}

// Close tells each open connection that the server has stopped, and frees the
// port. It blocks while last messages are delivered, for a few seconds at most.
func (l *Listener) Close() {
	l.closing.Do(func() {
		l.mu.Lock()
		l.stopped, l.accepted = true, nil
		conns := slices.Collect(maps.Keys(l.conns))
		l.mu.Unlock()
		for _, c := range conns {
			c.Close(reasonStopped)
		}
		for _, c := range conns {
			<-c.finished
		}
		l.stop()
	})
}

// serve runs a client's connection, and returns when it has finished.
func (l *Listener) serve(carrier carrier, from string) {
	remote := hostOf(from)
	leave, ok := l.sources.enter(remote)
	if !ok {
		carrier.close(fmt.Sprintf("too many connections from your address: the limit is %d", l.limits.MaxPerAddress))
		return
	}
	defer leave()
	l.mu.Lock()
	if stopped := l.stopped; stopped || len(l.conns) >= l.limits.MaxConns+spareConns {
		l.mu.Unlock()
		if stopped {
			carrier.close(reasonStopped)
		} else {
			carrier.close(reasonFull)
		}
		return
	}
	c := newNetConn(carrier, l.clock, &l.limits)
	c.remote = remote
	l.conns[c] = struct{}{}
	// Connections that ended before they were accepted still wait in line.
	welcome := max(l.players, len(l.accepted)) < l.limits.MaxConns
	if welcome {
		l.players++
		l.accepted = append(l.accepted, c)
	} else {
		c.Close(reasonFull)
	}
	l.mu.Unlock()

	<-c.finished
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.conns, c)
	if welcome {
		l.players--
	}
}
