//go:build !js

package transport

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
)

func wantText(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}

func onEveryNetwork(t *testing.T, limits Limits, test func(t *testing.T, s server, kind string)) {
	for _, kind := range []string{"quic", "websocket"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(t, newServer(t, limits), kind)
		})
	}
}

func TestFullServerSaysSoAndFreesPlaces(t *testing.T) {
	onEveryNetwork(t, Limits{MaxConns: 2, Handshake: time.Minute}, func(t *testing.T, s server, kind string) {
		first, _, _, _ := s.dial(t, "quic"), s.accept(t), s.dial(t, "websocket"), s.accept(t)
		wantText(t, ending(t, s.dial(t, kind)), "the server is full")
		if _, ok := s.Accept(); ok {
			t.Fatal("a refused client was accepted")
		}
		first.Close("bye")
		eventually(t, "a free place", func() bool { s.mu.Lock(); defer s.mu.Unlock(); return s.players == 1 })
		must(t, s.dial(t, kind).Send(Control, []byte("in")))
		if m := next(t, s.accept(t)); string(m.Data) != "in" {
			t.Fatalf("got %q", m.Data)
		}
	})
}

func TestMoreClientsThanTheBoundComeAndGo(t *testing.T) {
	s := newServer(t, Limits{MaxConns: 8})
	for range 8 + spareConns + 10 {
		client := s.dial(t, "quic")
		s.accept(t).Close("next")
		wantText(t, ending(t, client), "next")
	}
}

func TestOversizedMessageClosesTheClient(t *testing.T) {
	onEveryNetwork(t, Limits{MaxMessage: 100}, func(t *testing.T, s server, kind string) {
		client, peer := s.dial(t, kind), s.accept(t)
		must(t, client.Send(Control, make([]byte, 100)))
		next(t, peer)
		must(t, client.Send(Control, make([]byte, 101)))
		if err := ending(t, peer); !errors.Is(err, ErrTooLarge) {
			t.Fatalf("the server saw %v", err)
		}
		wantText(t, ending(t, client), "101 bytes, and the limit is 100")
	})
}

func TestTooManyMessagesCloseTheClient(t *testing.T) {
	onEveryNetwork(t, Limits{MessageRate: 5}, func(t *testing.T, s server, kind string) {
		client, peer := s.dial(t, kind), s.accept(t)
		for range 5 * burstSeconds {
			must(t, client.Send(Control, nil))
			next(t, peer)
		}
		for range 200 {
			_ = client.Send(Control, nil)
		}
		wantText(t, ending(t, client), "the limit is 5 a second")
	})
}

func TestClientThatSaysNothingIsClosed(t *testing.T) {
	onEveryNetwork(t, Limits{Handshake: 2 * time.Second}, func(t *testing.T, s server, kind string) {
		talker := s.dial(t, kind)
		must(t, talker.Send(Control, nil))
		wantText(t, ending(t, s.dial(t, kind)), "handshake took too long")
		must(t, talker.Err())
	})
}

func TestStoppingTellsClientsAndFreesThePort(t *testing.T) {
	onEveryNetwork(t, Limits{}, func(t *testing.T, s server, kind string) {
		client := s.dial(t, kind)
		must(t, s.accept(t).Send(Control, []byte("last")))
		s.Close()
		if m := next(t, client); string(m.Data) != "last" {
			t.Fatalf("got %q", m.Data)
		}
		wantText(t, ending(t, client), "the server has stopped")
		again, err := Listen(s.Invite().Address, s.clock, Limits{})
		must(t, err)
		defer again.Close()
		_, err = Dial(t.Context(), s.Invite(), s.clock)
		wantText(t, err, "certificate is not the one in the invite")
		_, err = Listen(s.Invite().Address, s.clock, Limits{})
		wantText(t, err, "cannot listen on")
	})
}

func TestAnotherProtocolIsNamed(t *testing.T) {
	s := newServer(t, Limits{})
	_, err := quic.DialAddr(t.Context(), s.Invite().Address, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"orrery.0"}}, nil)
	wantText(t, dialCause(err), "different protocol versions")

	socket, _, err := websocket.Dial(t.Context(), s.url, nil) //nolint:bodyclose // Dial closes it.
	must(t, err)
	_, _, err = socket.Read(t.Context())
	wantText(t, err, "different protocol versions")
}

func TestOriginIsChecked(t *testing.T) {
	s := newServer(t, Limits{}, "*.friends.example", "one.example:8443", "HTTPS://Two.example:443/", "[::1]:81")
	for origin, want := range map[string]int{
		"http" + strings.TrimPrefix(s.url, "ws"): http.StatusSwitchingProtocols,
		"https://play.friends.example":           http.StatusSwitchingProtocols,
		"https://strangers.example":              http.StatusForbidden,
		"http://play.friends.example:8080":       http.StatusSwitchingProtocols,
		"https://one.example:8443":               http.StatusSwitchingProtocols,
		"https://two.example":                    http.StatusSwitchingProtocols,
		"http://[::1]:81":                        http.StatusSwitchingProtocols,
		"https://one.example":                    http.StatusForbidden,
		"http://two.example":                     http.StatusForbidden,
		"https://a.friends.example.org:8080":     http.StatusForbidden,
		"null":                                   http.StatusForbidden,
	} {
		options := &websocket.DialOptions{Subprotocols: []string{protocol}, HTTPHeader: http.Header{"Origin": {origin}}}
		socket, response, err := websocket.Dial(t.Context(), s.url, options) //nolint:bodyclose // Dial closes it.
		if response == nil || response.StatusCode != want {
			t.Fatalf("origin %s: %v", origin, err)
		}
		if err == nil {
			_ = socket.CloseNow()
		}
	}
}

// silentSocket joins over WebSocket, and then answers nothing.
func silentSocket(t *testing.T, s server) *websocket.Conn {
	socket, _, err := websocket.Dial(t.Context(), s.url, &websocket.DialOptions{Subprotocols: []string{protocol}}) //nolint:bodyclose // Dial closes it.
	must(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	return socket
}

func TestWebSocketDropsDatagramsWhenBackedUp(t *testing.T) {
	s := newServer(t, Limits{Handshake: time.Minute})
	socket, peer := silentSocket(t, s), s.accept(t).(*netConn)
	for range 3 * muxDatagramWindow {
		must(t, peer.Send(Datagram, []byte("snapshot")))
		eventually(t, "the writer", func() bool { peer.mu.Lock(); defer peer.mu.Unlock(); return peer.datagrams.count == 0 })
	}
	must(t, peer.Send(Control, nil))
	got := 0
	for {
		_, frame, err := socket.Read(t.Context())
		must(t, err)
		if frame[0] == byte(Control) {
			break
		} else if frame[0] == byte(Datagram) {
			got++
		}
	}
	if got != muxDatagramWindow {
		t.Fatalf("%d datagrams were sent without a receipt", got)
	}
}

// relay passes UDP between one client and a server, until it is cut. Its MTU is 1280.
func relay(t *testing.T, to string, cut *atomic.Bool) string {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { socket.Close() })
	target, err := net.ResolveUDPAddr("udp", to)
	must(t, err)
	go func() {
		var client net.Addr
		for buffer := make([]byte, 2048); ; {
			n, from, err := socket.ReadFrom(buffer)
			switch {
			case err != nil:
				return
			case cut.Load() || n > 1280-48: // less the headers of IPv6 and UDP
			case from.String() == to:
				_, _ = socket.WriteTo(buffer[:n], client)
			default:
				client = from
				_, _ = socket.WriteTo(buffer[:n], target)
			}
		}
	}()
	return socket.LocalAddr().String()
}

func TestSilenceEndsAConnectionAndIdlenessDoesNot(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the idle time-out")
	}
	t.Parallel()
	s := newServer(t, Limits{Handshake: time.Minute})
	idle := []Conn{s.dial(t, "quic"), s.accept(t), s.dial(t, "websocket"), s.accept(t)}
	// A busy page sends nothing, but its browser answers pings.
	busy := silentSocket(t, s)
	idle = append(idle, s.accept(t))
	go func() {
		for err := error(nil); err == nil; {
			_, _, err = busy.Read(t.Context())
		}
	}()

	var cut atomic.Bool
	invite := s.Invite()
	invite.Address = relay(t, invite.Address, &cut)
	client, err := Dial(t.Context(), invite, s.clock)
	must(t, err)
	doomed := []Conn{client, s.accept(t)}
	cut.Store(true)
	_, err = Dial(t.Context(), invite, s.clock)
	wantText(t, err, "no answer")
	silentSocket(t, s)

	for _, c := range append(doomed, s.accept(t)) {
		if err := ending(t, c); !errors.Is(err, ErrLost) {
			t.Errorf("silence gave %v", err)
		}
	}
	for _, c := range idle {
		must(t, c.Err())
	}
}

func TestASmallMTUCarriesTheLargestDatagram(t *testing.T) {
	s := newServer(t, Limits{})
	invite := s.Invite()
	invite.Address = relay(t, invite.Address, new(atomic.Bool))
	client, err := Dial(t.Context(), invite, s.clock)
	must(t, err)
	defer client.Close("")
	peer := s.accept(t)
	for _, ends := range [][2]Conn{{client, peer}, {peer, client}} {
		for channel, size := range []int{Datagram: MaxDatagram, Control: 50_000} {
			must(t, ends[0].Send(Channel(channel), make([]byte, size)))
			if m := next(t, ends[1]); len(m.Data) != size {
				t.Fatalf("got %d bytes of %d", len(m.Data), size)
			}
		}
	}
}

func TestTooManyStreamsCloseTheClient(t *testing.T) {
	onEveryNetwork(t, Limits{MaxStreams: 2}, func(t *testing.T, s server, kind string) {
		client, peer := s.dial(t, kind), s.accept(t)
		for _, channel := range []Channel{Control, 100} {
			must(t, client.Send(channel, nil))
			next(t, peer)
		}
		must(t, client.Send(Ground, nil))
		wantText(t, ending(t, client), "too many streams: the limit is 2")
	})
}

func TestOneAddressCannotTakeEveryConnection(t *testing.T) {
	onEveryNetwork(t, Limits{MaxPerAddress: 2, Handshake: time.Minute}, func(t *testing.T, s server, kind string) {
		_, _, _, _, _, _ = s.dial(t, kind), s.accept(t), s.dial(t, kind), s.accept(t), s.dial(t, kind), s.accept(t)
		s.sources.mu.Lock()
		s.sources.loopback = true
		s.sources.mu.Unlock()
		first, peer, _, _ := s.dial(t, "quic"), s.accept(t), s.dial(t, "websocket"), s.accept(t)
		if from := RemoteAddr(NewLink(peer, s.clock, Conditions{}, 0)); from.String() != "127.0.0.1" {
			t.Errorf("the client is at %v", from)
		}
		wantText(t, ending(t, s.dial(t, kind)), "from your address: the limit is 2")
		first.Close("bye")
		eventually(t, "a free place", func() bool { s.mu.Lock(); defer s.mu.Unlock(); return s.players == 4 })
		eventually(t, "the address's place", func() bool {
			leave, ok := s.sources.enter(hostOf("127.0.0.1:1"))
			if ok {
				leave()
			}
			return ok
		})
	})
}

func TestAnIPv6NetworkIsOneAddress(t *testing.T) {
	s := sources{limit: 1}
	for i, from := range []string{"[2001:db8::1]:1", "[2001:db8::2]:2", "[2001:db8:0:1::1]:1", "[2001:db8:0:1::1]:2", "192.0.2.1:1", "[::ffff:192.0.2.1]:2", "192.0.2.2:1"} {
		if _, ok := s.enter(hostOf(from)); ok != (i%2 == 0) {
			t.Errorf("%s: let in is %v", from, ok)
		}
	}
}

func TestVirtualNetworksAreListedLast(t *testing.T) {
	ip := netip.MustParseAddr
	own := []ownAddress{{"lo", ip("127.0.0.1")}, {"docker0", ip("172.17.0.1")}, {"eth0", ip("fe80::1")}, {"eth0", ip("2001:db8::5")}, {"vEthernet (WSL)", ip("172.20.0.1")}, {"wlan0", ip("192.168.1.5")}}
	for listen, want := range map[string]string{
		"[::]:7":      "192.168.1.5:7 [2001:db8::5]:7 172.17.0.1:7 172.20.0.1:7",
		"0.0.0.0:7":   "192.168.1.5:7 172.17.0.1:7 172.20.0.1:7",
		"127.0.0.1:7": "127.0.0.1:7",
	} {
		if got := strings.Join(reachable(netip.MustParseAddrPort(listen), own), " "); got != want {
			t.Errorf("on %s: %s, want %s", listen, got, want)
		}
	}
	if got := reachable(netip.MustParseAddrPort("[::]:7"), own[:1]); len(got) != 1 || got[0] != "127.0.0.1:7" {
		t.Errorf("with no network: %s", got)
	}
}

func TestKeptCredentialsKeepTheInvite(t *testing.T) {
	credentials, clock := NewCredentials(), realClock()
	before, err := ListenAs(credentials, "127.0.0.1:0", clock, Limits{})
	must(t, err)
	old, err := Dial(t.Context(), before.Invite(), clock)
	must(t, err)
	must(t, old.Send(Control, nil))
	next(t, server{Listener: before}.accept(t))
	before.stop() // with no goodbye, as after a kill

	text, err := credentials.MarshalText()
	must(t, err)
	var kept Credentials
	must(t, kept.UnmarshalText([]byte(strings.ReplaceAll(string(text), "\n", "\r\n"))))
	after, err := ListenAs(kept, before.Invite().Address, clock, Limits{})
	must(t, err)
	defer after.Close()
	if after.Invite() != before.Invite() {
		t.Fatal("the invite changed")
	}
	must(t, old.Send(Control, make([]byte, 100)))
	if err := ending(t, old); !errors.Is(err, ErrLost) || errors.Is(err, errSilent) {
		t.Errorf("the old connection was not reset: %v", err)
	}
	again, err := Dial(t.Context(), before.Invite(), clock)
	must(t, err)
	again.Close("")

	other, _ := NewCredentials().MarshalText()
	key := strings.Index(string(text), "-----BEGIN PRIVATE")
	for _, bad := range []string{"", string(text[:len(text)-40]), string(text[:key]) + string(other[strings.Index(string(other), "-----BEGIN PRIVATE"):])} {
		wantText(t, kept.UnmarshalText([]byte(bad)), "credentials are damaged")
	}
	_, err = ListenAs(Credentials{}, "127.0.0.1:0", clock, Limits{})
	wantText(t, err, "credentials are empty")
}
