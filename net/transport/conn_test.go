//go:build !js

package transport

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

const channelCount = 4 // those with names

func realClock() Clock {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}

// eventually polls; its deadline only keeps a broken build from hanging.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(40 * time.Second); !done(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func next(t testing.TB, c Conn) (m Message) {
	t.Helper()
	eventually(t, "a message", func() (ok bool) {
		if m, ok = c.Receive(); !ok {
			must(t, c.Err())
		}
		return ok
	})
	return m
}

// ending reads until the connection ends, and returns the cause.
func ending(t testing.TB, c Conn) error {
	t.Helper()
	eventually(t, "the end", func() bool {
		for _, ok := c.Receive(); ok; _, ok = c.Receive() {
			continue
		}
		return c.Err() != nil
	})
	return c.Err()
}

// server is a Listener on loopback, with both of its doors open.
type server struct {
	*Listener
	url string
}

func newServer(t testing.TB, limits Limits, origins ...string) server {
	t.Helper()
	l, err := Listen("127.0.0.1:0", realClock(), limits)
	must(t, err)
	web := httptest.NewServer(l.WebSocket(origins...))
	t.Cleanup(func() { l.Close(); web.Close() })
	return server{l, "ws" + strings.TrimPrefix(web.URL, "http")}
}

func (s server) dial(t testing.TB, kind string) (c Conn) {
	t.Helper()
	var err error
	if kind == "quic" {
		c, err = Dial(t.Context(), s.Invite(), s.clock)
	} else {
		c, err = DialWebSocket(t.Context(), s.url, s.clock)
	}
	must(t, err)
	t.Cleanup(func() { c.Close("") })
	return c
}

func (s server) accept(t testing.TB) (c Conn) {
	t.Helper()
	eventually(t, "a client", func() (ok bool) { c, ok = s.Accept(); return ok })
	return c
}

// onEveryTransport runs a test on each transport, bare and under a Link.
func onEveryTransport(t *testing.T, test func(t *testing.T, client, server Conn)) {
	for _, name := range []string{"pair", "quic", "websocket", "pair+link", "quic+link", "websocket+link"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kind, linked := strings.CutSuffix(name, "+link")
			clock := realClock()
			client, peer := Pair(clock)
			if kind != "pair" {
				s := newServer(t, Limits{MaxMessage: MaxMessage, MessageRate: 1e5, Handshake: time.Minute})
				client, peer, clock = s.dial(t, kind), s.accept(t), s.clock
			}
			if linked {
				client = NewLink(client, clock, Conditions{RTT: 4 * time.Millisecond, Jitter: 2 * time.Millisecond, Loss: 0.05}, 1)
			}
			test(t, client, peer)
		})
	}
}

// numbered returns a message whose size and bytes follow from its number.
func numbered(n int) []byte {
	return bytes.Repeat(binary.LittleEndian.AppendUint32(nil, uint32(n)), n*n%701)
}

func TestStreamsArriveInOrderAndThenTheReason(t *testing.T) {
	const count = 600
	check := func(t *testing.T, from, to Conn) {
		for n := range count {
			data := numbered(n)
			must(t, from.Send(Control+Channel(n%3), data))
			clear(data)
		}
		from.Close("time for bed")
		if err := from.Send(Control, nil); err == nil || from.Err() == nil {
			t.Fatal("a closed connection still sends")
		}
		var seen [channelCount]int
		for range count {
			m := next(t, to)
			if n := 3*seen[m.Channel] + int(m.Channel-Control); !bytes.Equal(m.Data, numbered(n)) {
				t.Fatalf("message %d is wrong", n)
			}
			seen[m.Channel]++
		}
		if end, _ := errors.AsType[*ClosedError](ending(t, to)); end == nil || *end != (ClosedError{"time for bed", true}) {
			t.Fatalf("ended with %v", to.Err())
		}
		Linger(t.Context(), from)
	}
	t.Run("up", func(t *testing.T) { onEveryTransport(t, check) })
	t.Run("down", func(t *testing.T) { onEveryTransport(t, func(t *testing.T, c, s Conn) { check(t, s, c) }) })
}

func TestLargestMessagesPassAndLargerAreRefused(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, client, server Conn) {
		for channel, limit := range map[Channel]int{Datagram: MaxDatagram, Spawns: MaxMessage} {
			data := bytes.Repeat([]byte{1, 2, 3}, limit)
			if err := client.Send(channel, data[:limit+1]); !errors.Is(err, ErrTooLarge) {
				t.Fatalf("one byte too many gave %v", err)
			}
			must(t, client.Send(channel, data[:limit]))
			eventually(t, "the message", func() bool {
				must(t, client.Send(Datagram, data[:MaxDatagram]))
				m, ok := server.Receive()
				for ok && m.Channel != channel {
					m, ok = server.Receive()
				}
				return ok && bytes.Equal(m.Data, data[:limit])
			})
		}
	})
}

func TestPausedStreamPushesBackAndHoldsUpNoOther(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, client, server Conn) {
		const count = 96
		client.Pause(Ground, true)
		for range count {
			must(t, server.Send(Ground, make([]byte, 64<<10)))
		}
		for _, channel := range []Channel{Control, Spawns, Datagram} {
			for range 20 {
				eventually(t, "another channel", func() bool {
					must(t, server.Send(channel, []byte("hello")))
					for m, ok := client.Receive(); ok; m, ok = client.Receive() {
						switch m.Channel {
						case Ground:
							t.Fatal("a paused stream was read")
						case channel:
							return true
						}
					}
					return false
				})
			}
		}
		if queued := server.Queued(Ground); queued < 2<<20 {
			t.Fatalf("only %d of 6 MiB are held back", queued)
		}
		client.Pause(Ground, false)
		for got := 0; got < count; {
			if next(t, client).Channel == Ground {
				got++
			}
		}
		eventually(t, "an empty queue", func() bool { return server.Queued(Ground) == 0 })
	})
}

func TestPeerThatNeverReadsIsClosed(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, client, server Conn) {
		var err error
		sent := 0
		for block := make([]byte, 256<<10); err == nil && sent < 2*MaxQueued; sent += len(block) {
			err = server.Send(Spawns, block)
		}
		if !errors.Is(err, ErrSlowPeer) || sent < MaxQueued {
			t.Fatalf("after %d bytes: %v", sent, err)
		}
		if err := ending(t, client); err.Error() != ErrSlowPeer.Error() {
			t.Fatalf("the slow peer was told %q", err)
		}
	})
}

func TestEveryChannelIsAStreamOfItsOwn(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, client, server Conn) {
		const paused = 77
		client.Pause(paused, true)
		for channel := Control; channel < MaxChannels; channel++ {
			must(t, server.Send(channel, []byte{byte(channel)}))
		}
		for range MaxChannels - 2 {
			if m := next(t, client); m.Channel == paused || !bytes.Equal(m.Data, []byte{byte(m.Channel)}) {
				t.Fatalf("got %+v", m)
			}
		}
		must(t, server.Send(MaxChannels-1, make([]byte, 300_000)))
		server.Close("done")
		client.Pause(paused, false)
		if got := len(next(t, client).Data) + len(next(t, client).Data); got != 300_001 {
			t.Fatalf("%d bytes came before the goodbye", got)
		}
		wantText(t, ending(t, client), "done")
	})
}

func TestAServerPutsALiveConnectionUnderConditions(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, client, server Conn) {
		must(t, client.Send(Control, []byte("before")))
		clock := realClock()
		link := NewLink(server, clock, Conditions{Loss: 1}, 1)
		must(t, link.Send(Control, []byte("held")))
		polled := make(chan bool)
		go func() { // both ends at once, with a link on each
			got := false
			for range 5000 {
				_, ok := client.Receive()
				got = got || ok
			}
			polled <- got
		}()
		for range 5000 {
			if m, ok := link.Receive(); ok {
				t.Errorf("%q crossed a cut link", m.Data)
			}
		}
		if <-polled {
			t.Fatal("the client heard through a cut link")
		}
		link.SetConditions(Conditions{})
		eventually(t, "the held message", func() bool { link.Flush(); m, _ := client.Receive(); return string(m.Data) == "held" })
		eventually(t, "the first message", func() bool { client.Receive(); m, _ := link.Receive(); return string(m.Data) == "before" })
	})
}
