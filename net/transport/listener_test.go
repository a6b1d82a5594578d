//go:build !js

package transport

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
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
	s := newServer(t, Limits{}, "*.friends.example")
	for origin, want := range map[string]int{
		"http" + strings.TrimPrefix(s.url, "ws"): http.StatusSwitchingProtocols,
		"https://play.friends.example":           http.StatusSwitchingProtocols,
		"https://strangers.example":              http.StatusForbidden,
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

// relay passes UDP between one client and a server, until it is cut.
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
			case cut.Load():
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
