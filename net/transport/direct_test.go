//go:build !js

package transport

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// path is one direction of a network, for packets. It shares no code with a Link, which is compared with it.
type path struct {
	delay time.Duration
	loss  float64
	rate  float64       // bytes a second through a bottleneck; zero is none
	queue time.Duration // that the bottleneck holds

	mu            sync.Mutex
	random        *rand.Rand
	freeAt        time.Time
	sent, dropped int // bytes: all, and those that the bottleneck had no room for
	to            *direct
}

func (p *path) write(packet []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent += len(packet)
	wait := max(time.Until(p.freeAt), 0)
	if wait > p.queue {
		p.dropped += len(packet)
		return
	}
	if p.rate > 0 {
		wait += time.Duration(float64(len(packet)) / p.rate * float64(time.Second))
		p.freeAt = time.Now().Add(wait)
	}
	if packet, to := bytes.Clone(packet), p.to; p.random.Float64() >= p.loss {
		time.AfterFunc(wait+p.delay, func() { to.handle(packet) })
	}
}

func (p *path) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
}

type bareCarrier struct{ *direct }

func (b bareCarrier) close(string) { b.end(ErrLost) }

func sealers() (client, server *sealer) {
	a, b := bytes.Repeat([]byte{1}, 32), bytes.Repeat([]byte{2}, 32)
	return newSealer(7, a, b), newSealer(7, b, a)
}

// across joins two ends by a path from the server, and one back with its delay and loss. Call it within synctest.
func across(t *testing.T, down *path, seed uint64) (client, server Conn) {
	up := &path{delay: down.delay, loss: down.loss, random: rand.New(rand.NewPCG(seed, 1))}
	down.random = rand.New(rand.NewPCG(seed, 2))
	clientSealer, serverSealer := sealers()
	down.to = newDirect(clientSealer, 2*down.delay, up.write, MaxChannels, clientRoom)
	up.to = newDirect(serverSealer, 2*down.delay, down.write, MaxChannels, serverRoom)
	clock := realClock()
	near, far := newNetConn(bareCarrier{down.to}, clock, nil), newNetConn(bareCarrier{up.to}, clock, nil)
	t.Cleanup(func() {
		down.to.end(ErrLost)
		up.to.end(ErrLost)
		<-near.finished
		<-far.finished
	})
	return near, far
}

// outcome is what a client got of a game's traffic.
type outcome struct {
	snapshots, effects []time.Duration // the delay of each, shortest first
	bytes, ground      int             // of snapshots, and of the download
}

// traffic is a server's: for some seconds, snapshots of a size 20 times a second and a small
// reliable message with each, and perhaps a download as fast as it goes. The client sends inputs.
type traffic struct {
	seconds, size int
	download      bool
	follows       bool // snapshots shrink to the Capacity
}

func (g traffic) play(client, server Conn) (got outcome) {
	stamped := func(size int) []byte {
		return binary.LittleEndian.AppendUint64(make([]byte, 0, size), uint64(time.Now().UnixNano()))[:size]
	}
	for tick := range g.seconds * 100 {
		if tick%5 == 0 {
			size := float64(g.size)
			if g.follows {
				size = min(size, Capacity(server)/20-40)
			}
			_, _ = server.Send(Datagram, stamped(int(size))), server.Send(Spawns, stamped(36))
		}
		if tick%2 == 0 {
			_ = client.Send(Datagram, stamped(40))
		}
		for g.download && server.Queued(Ground) < 200_000 {
			_ = server.Send(Ground, stamped(10_000))
		}
		time.Sleep(10 * ms)
		for _, ok := server.Receive(); ok; _, ok = server.Receive() {
			continue
		}
		for m, ok := client.Receive(); ok; m, ok = client.Receive() {
			delay := time.Since(time.Unix(0, int64(binary.LittleEndian.Uint64(m.Data))))
			switch m.Channel {
			case Datagram:
				got.snapshots = append(got.snapshots, delay)
				got.bytes += len(m.Data)
			case Spawns:
				got.effects = append(got.effects, delay)
			default:
				got.ground += len(m.Data)
			}
		}
	}
	slices.Sort(got.snapshots)
	slices.Sort(got.effects)
	return got
}

func inVirtualTime(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func mean(delays []time.Duration) (seconds float64) {
	for _, delay := range delays {
		seconds += delay.Seconds() / float64(len(delays))
	}
	return seconds
}

func TestALossyPathGivesWhatALinkGives(t *testing.T) {
	for _, loss := range []float64{0.1, 0.25} {
		synctest.Test(t, func(t *testing.T) {
			game := traffic{seconds: 60, size: MaxDatagram, follows: true}
			packets := game.play(across(t, &path{delay: 150 * ms, loss: loss}, 1))
			clock := realClock()
			client, server := Pair(clock)
			modelled := game.play(NewLink(client, clock, Conditions{RTT: 300 * ms, Loss: loss}, 1), server)
			near(t, "the share of snapshots that arrive", float64(len(packets.snapshots))/1200, 1-loss, 0.04)
			near(t, "their size", float64(packets.bytes/len(packets.snapshots)), MaxDatagram, 0.08*MaxDatagram)
			near(t, "the latest snapshot", slices.Max(packets.snapshots).Seconds(), 0.155, 0.0051) // it is polled every 10 ms
			near(t, "the mean delay of a stream", mean(packets.effects), mean(modelled.effects), mean(modelled.effects)/4)
		})
	}
}

func TestRandomLossDoesNotThrottleADownload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rate = 200_000
		down := &path{delay: 150 * ms, loss: 0.1, rate: rate, queue: 500 * ms}
		got := traffic{seconds: 15, size: 500, download: true}.play(across(t, down, 1))
		// Reno gets 1.22 packets a round trip, divided by the root of the loss: 15 kB/s.
		if speed := got.ground / 15; speed < rate/3 || mean(got.snapshots) > 0.3 || len(got.snapshots) < 240 {
			t.Errorf("%d bytes a second, beside %d of 300 snapshots that took %.2f s", speed, len(got.snapshots), mean(got.snapshots))
		}
	})
}

func TestASenderBacksOffFromABottleneckAndComesBack(t *testing.T) {
	for name, c := range map[string]struct {
		down *path
		game traffic
	}{
		"a deep queue":            {&path{rate: 10_000, queue: 5 * time.Second}, traffic{size: MaxDatagram}},
		"no queue":                {&path{rate: 10_000, queue: 50 * ms}, traffic{size: MaxDatagram, follows: true}},
		"no queue and loss":       {&path{rate: 10_000, queue: 50 * ms, loss: 0.1}, traffic{size: MaxDatagram, follows: true}},
		"a download":              {&path{rate: 50_000, queue: 5 * time.Second}, traffic{size: 500, download: true}},
		"a download and no queue": {&path{rate: 50_000, queue: 50 * ms}, traffic{size: 500, download: true}},
	} {
		inVirtualTime(t, name, func(t *testing.T) {
			down, game := c.down, c.game
			down.delay, game.seconds = 50*ms, 15
			client, server := across(t, down, 1)
			game.play(client, server)
			down.change(func() { down.sent, down.dropped = 0, 0 })
			game.seconds = 40
			got := game.play(client, server)
			down.change(func() {
				used, dropped := float64(got.bytes+got.ground)/40/down.rate, float64(down.dropped)/float64(down.sent)
				t.Logf("%.2f of the path is used, it drops %.2f, and a snapshot takes %.2f s", used, dropped, mean(got.snapshots))
				if used < 0.5 || dropped > 0.15 || mean(got.snapshots) > 0.5 {
					t.Fail()
				}
				down.rate = 0
			})
			traffic{seconds: 40, size: MaxDatagram}.play(client, server)
			if capacity := Capacity(server); capacity < 100_000 {
				t.Errorf("with the bottleneck gone, the capacity stays at %.0f", capacity)
			}
		})
	}
}

func TestAnOutageOrALongerRouteSetsNoLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down, game := &path{delay: 20 * ms}, traffic{seconds: 3, size: MaxDatagram}
		client, server := across(t, down, 1)
		effects := 0
		for _, edit := range []func(){func() {}, func() { down.loss = 1 }, func() { down.loss = 0 }, func() { down.delay = 400 * ms }, func() {}} {
			down.change(edit)
			effects += len(game.play(client, server).effects)
		}
		if capacity := Capacity(server); !math.IsInf(capacity, 1) || effects < 290 {
			t.Errorf("the capacity is %v, and %d of 300 reliable messages came", capacity, effects)
		}
	})
}

func TestAPausedStreamGoesOnThoughWordOfItsRoomIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down := &path{delay: 10 * ms}
		server, client := across(t, down, 1) // the other way round, so that the receipts take the path that is cut
		client.Pause(Ground, true)
		const count = 1200
		for n := range count {
			must(t, server.Send(Ground, numbered(n)))
		}
		time.Sleep(5 * time.Second)
		down.change(func() { down.loss = 1 })
		client.Pause(Ground, false)
		time.AfterFunc(time.Second, func() { down.change(func() { down.loss = 0.2 }) })
		for n := range count {
			if !bytes.Equal(next(t, client).Data, numbered(n)) {
				t.Fatalf("message %d is wrong", n)
			}
		}
	})
}

func TestASealedPacketIsSecretAndOpensOnceAndUnaltered(t *testing.T) {
	client, server := sealers()
	secret := []byte("the token is swordfish")
	first, second := client.seal(nil, datagramPacket, secret), client.seal(nil, datagramPacket, secret)
	if bytes.Contains(first, []byte("sword")) || bytes.Equal(first[sealedHeader:], second[sealedHeader:]) {
		t.Error("the text shows")
	}
	opens := func(s *sealer, packet []byte) bool {
		body, ok := s.open(nil, packet)
		return ok && bytes.Equal(body, secret)
	}
	for bit := range 8 * len(first) {
		altered := bytes.Clone(first)
		altered[bit/8] ^= 1 << (bit % 8)
		if _, ok := server.open(nil, altered); ok {
			t.Fatalf("it opens with bit %d flipped", bit)
		}
	}
	if opens(client, first) || !opens(server, second) || !opens(server, first) || opens(server, first) {
		t.Error("a packet must open once, in any order, and not for its sender")
	}
	late := client.seal(nil, datagramPacket, secret)
	client.sent += replayWindow
	if !opens(server, client.seal(nil, datagramPacket, secret)) || opens(server, late) {
		t.Error("a packet that is too late to be told from a repeat opens")
	}
}

// FuzzSealedBody is what a peer with the keys can do.
func FuzzSealedBody(f *testing.F) {
	f.Add(byte(piecePacket), []byte("\x01\x00\x00\x00\x00hello"))
	f.Add(byte(receiptPacket), receipt{channel: Control, number: 2, recent: math.MaxUint64, whole: 9, limit: math.MaxUint32}.append(nil))
	f.Add(byte(hasReport), []byte("\x01\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, flags byte, body []byte) {
		client, server := sealers()
		d := newDirect(server, time.Hour, func([]byte) {}, 2, serverRoom)
		defer d.end(ErrLost)
		out, _ := d.openStream(Control)
		_, _ = out.Write(make([]byte, 3*maxPiece))
		for range 3 {
			d.handle(client.seal(nil, flags&^sealedFormMask, body))
		}
		if s := d.outStreams[0]; s.whole > s.next || s.flying < 0 || d.inFlight != s.flying*maxPiece || len(d.inStreams) > 1 {
			t.Fatalf("%d of %d pieces are confirmed, with %d in flight as %d bytes", s.whole, s.next, s.flying, d.inFlight)
		}
	})
}
