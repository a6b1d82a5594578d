//go:build !js

package transport

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const ms = time.Millisecond

// bench is a pair on a manual clock, with a Link at the client's end.
type bench struct {
	now    time.Duration
	client *Link
	server Conn
}

func newBench(conditions Conditions, seed uint64) *bench {
	b := new(bench)
	clock := func() time.Duration { return b.now }
	client, server := Pair(clock)
	b.client, b.server = NewLink(client, clock, conditions, seed), server
	return b
}

type arrived struct {
	number int
	delay  time.Duration
}

// probe sends a numbered message every 10 ms, and returns what came of them.
func (b *bench) probe(from, to Conn, channel Channel, count int) (got []arrived) {
	start := b.now
	for n := range count + 1000 {
		if n < count {
			_ = from.Send(channel, binary.LittleEndian.AppendUint32(nil, uint32(n)))
		}
		for m, ok := to.Receive(); ok; m, ok = to.Receive() {
			number := int(binary.LittleEndian.Uint32(m.Data))
			got = append(got, arrived{number, m.At - start - time.Duration(number)*10*ms})
		}
		b.now += 10 * ms
	}
	return got
}

func bothWays(t *testing.T, conditions Conditions, channel Channel, count int, check func(t *testing.T, got []arrived)) {
	b := newBench(conditions, 1)
	t.Run("up", func(t *testing.T) { check(t, b.probe(b.client, b.server, channel, count)) })
	t.Run("down", func(t *testing.T) { check(t, b.probe(b.server, b.client, channel, count)) })
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}

func TestDelayIsHalfTheRoundTripWithinJitter(t *testing.T) {
	for _, jitter := range []time.Duration{0, 20 * ms} {
		bothWays(t, Conditions{RTT: 150 * ms, Jitter: jitter}, Datagram, 5000, func(t *testing.T, got []arrived) {
			least, most := time.Hour, time.Duration(0)
			for _, a := range got {
				least, most = min(least, a.delay), max(most, a.delay)
			}
			near(t, "the count", float64(len(got)), 5000, 0)
			near(t, "the least delay", least.Seconds(), (75*ms - jitter/2).Seconds(), jitter.Seconds()/200)
			near(t, "the most delay", most.Seconds(), (75*ms + jitter/2).Seconds(), jitter.Seconds()/200)
		})
	}
}

func TestLossKeepsItsMeanAndItsBurstLength(t *testing.T) {
	const count = 50_000
	for burst, wantRun := range map[float64]float64{0: 1 / 0.9, 5: 5} {
		bothWays(t, Conditions{Loss: 0.1, Burst: burst}, Datagram, count, func(t *testing.T, got []arrived) {
			runs := 0.0
			for i := 1; i < len(got); i++ {
				if got[i].number != got[i-1].number+1 {
					runs++
				}
			}
			lost := float64(count - len(got))
			near(t, "loss", lost/count, 0.1, 0.012)
			near(t, "the mean run", lost/runs, wantRun, wantRun/10)
		})
	}
}

func TestDuplicationAndReordering(t *testing.T) {
	bothWays(t, Conditions{Duplicate: 0.2}, Datagram, 10_000, func(t *testing.T, got []arrived) {
		near(t, "the count", float64(len(got)), 12_000, 150)
	})
	bothWays(t, Conditions{Reorder: 0.05}, Datagram, 10_000, func(t *testing.T, got []arrived) {
		overtaken, newest := 0.0, 0
		for _, a := range got {
			if newest = max(newest, a.number); a.number < newest {
				overtaken++
			}
		}
		near(t, "the count", float64(len(got)), 10_000, 0)
		near(t, "those overtaken", overtaken, 500, 80)
	})
}

func TestLossDelaysAStreamByARetransmission(t *testing.T) {
	bothWays(t, Conditions{RTT: 100 * ms, Loss: 0.01}, Control, 5000, func(t *testing.T, got []arrived) {
		resent := 0.0
		for i, a := range got {
			if a.number != i {
				t.Fatalf("message %d came in place %d", a.number, i)
			}
			if a.delay == 150*ms+lossDetection {
				resent++
			}
		}
		near(t, "the count", float64(len(got)), 5000, 0)
		near(t, "those sent twice", resent, 50, 25)
	})
}

func TestBandwidthIsSharedAndDatagramsGoFirst(t *testing.T) {
	b := newBench(Conditions{RTT: 100 * ms, Bandwidth: 100_000}, 1)
	var total [channelCount]float64
	var slowest time.Duration
	sent := 0
	for ; b.now < 20*time.Second; b.now += 10 * ms {
		for _, stream := range []Channel{Spawns, Ground} {
			for b.server.Queued(stream) < 8000 {
				must(t, b.server.Send(stream, make([]byte, 4000)))
				sent += 4000
			}
		}
		must(t, b.server.Send(Datagram, binary.LittleEndian.AppendUint64(make([]byte, 192), uint64(b.now))))
		for m, ok := b.client.Receive(); ok; m, ok = b.client.Receive() {
			total[m.Channel] += float64(len(m.Data))
			if m.Channel == Datagram {
				slowest = max(slowest, m.At-time.Duration(binary.LittleEndian.Uint64(m.Data[192:])))
			}
		}
	}
	for channel, want := range map[Channel]float64{Datagram: 20_000, Spawns: 40_000, Ground: 40_000} {
		near(t, "a channel's rate", total[channel]/20, want, want/50)
	}
	// Half the round trip, one piece ahead of it, and itself.
	near(t, "the slowest datagram", slowest.Seconds(), 0.05, (MaxDatagram+200)/100_000.0+1e-6)
	near(t, "what push-back let the server send", float64(sent), total[Spawns]+total[Ground], 100_000)
}

func TestDatagramsOverTheCapAreDroppedNotDelayed(t *testing.T) {
	bothWays(t, Conditions{Bandwidth: 200}, Datagram, 2000, func(t *testing.T, got []arrived) {
		near(t, "the count", float64(len(got)), 1000, 15)
		near(t, "the last delay", got[len(got)-1].delay.Seconds(), 0.26, 0.02)
	})
}

func TestSeedDecidesEverything(t *testing.T) {
	run := func(seed uint64) []arrived {
		b := newBench(Conditions{RTT: 80 * ms, Jitter: 30 * ms, Loss: 0.1, Duplicate: 0.1, Reorder: 0.1}, seed)
		return b.probe(b.server, b.client, Datagram, 500)
	}
	if first := run(1); !slices.Equal(first, run(1)) || slices.Equal(first, run(2)) {
		t.Fatal("runs should be alike exactly when their seeds are")
	}
}

func TestCutLinkHoldsStreamsUntilItIsMended(t *testing.T) {
	b := newBench(Conditions{Loss: 1}, 1)
	if got := append(b.probe(b.client, b.server, Control, 5), b.probe(b.client, b.server, Datagram, 5)...); len(got) > 0 {
		t.Fatalf("%v got through", got)
	}
	b.client.SetConditions(Conditions{RTT: 100 * ms})
	mended := b.now
	b.now += time.Second
	for range 5 {
		if m, ok := b.server.Receive(); !ok || m.Channel != Control || m.At != mended+50*ms {
			t.Fatalf("got %+v, %v", m, ok)
		}
	}
}

func TestUnreadDatagramsAreBoundedAndTheNewestKept(t *testing.T) {
	client, server := Pair(realClock())
	for n := range 10_000 {
		must(t, server.Send(Datagram, binary.LittleEndian.AppendUint32(nil, uint32(n))))
	}
	near(t, "the oldest kept", float64(binary.LittleEndian.Uint32(next(t, client).Data)), 10_000-maxUnreadDatagrams, 0)
}

func TestStreamsSurviveAnyConditions(t *testing.T) {
	conditions := rapid.Custom(func(t *rapid.T) Conditions {
		return Conditions{
			RTT: time.Duration(rapid.IntRange(0, 500).Draw(t, "rtt")) * ms, Jitter: time.Duration(rapid.IntRange(0, 500).Draw(t, "jitter")) * ms,
			Loss: rapid.SampledFrom([]float64{0, 0.1, 0.6, 1}).Draw(t, "loss"), Burst: rapid.Float64Range(0, 9).Draw(t, "burst"),
			Duplicate: 0.3, Reorder: 0.3, Bandwidth: rapid.SampledFrom([]int{0, 5000, 1e6}).Draw(t, "bandwidth"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		b := newBench(conditions.Draw(t, "first"), rapid.Uint64().Draw(t, "seed"))
		var sent, got [channelCount]int
		read := func() {
			for m, ok := b.client.Receive(); ok; m, ok = b.client.Receive() {
				if m.At > b.now || !bytes.Equal(m.Data, numbered(got[m.Channel])) {
					t.Fatalf("message %d of stream %d is wrong", got[m.Channel], m.Channel)
				}
				got[m.Channel]++
			}
		}
		stream := rapid.SampledFrom([]Channel{Control, Spawns, Ground})
		t.Repeat(map[string]func(*rapid.T){
			"send": func(t *rapid.T) {
				s := stream.Draw(t, "stream")
				for range rapid.IntRange(1, 30).Draw(t, "count") {
					_ = b.server.Send(s, numbered(sent[s]))
					sent[s]++
				}
			},
			"wait":   func(t *rapid.T) { b.now += time.Duration(rapid.IntRange(0, 900).Draw(t, "ms")) * ms; read() },
			"pause":  func(t *rapid.T) { b.client.Pause(stream.Draw(t, "stream"), rapid.Bool().Draw(t, "paused")) },
			"change": func(t *rapid.T) { b.client.SetConditions(conditions.Draw(t, "conditions")) },
		})
		b.client.SetConditions(Conditions{RTT: time.Second})
		b.server.Close("done")
		for end := b.now + time.Hour; b.client.Err() == nil && b.now < end; b.now += 100 * ms {
			read()
		}
		if got != sent || b.client.Err() == nil {
			t.Fatalf("sent %v, got %v and %v", sent, got, b.client.Err())
		}
	})
}

func TestEndsOnDifferentGoroutines(t *testing.T) {
	clock := realClock()
	client, server := Pair(clock)
	var both sync.WaitGroup
	for _, end := range []Conn{NewLink(client, clock, Conditions{RTT: ms, Loss: 0.01}, 1), server} {
		both.Go(func() {
			for sent, got := 0, 0; got < 2000 || sent < 2000; sent++ {
				if sent < 2000 {
					_ = end.Send(Spawns, numbered(sent))
				}
				if m, ok := end.Receive(); ok {
					if !bytes.Equal(m.Data, numbered(got)) {
						t.Errorf("message %d is wrong", got)
					}
					got++
				}
			}
		})
	}
	both.Wait()
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	b, data := newBench(Conditions{RTT: 150 * ms, Jitter: 20 * ms}, 1), make([]byte, 500)
	step := func() {
		b.now += 16 * ms
		for _, end := range [...]Conn{b.client, b.server} {
			_, _ = end.Send(Datagram, data), end.Send(Control, data)
			for _, ok := end.Receive(); ok; _, ok = end.Receive() {
				continue
			}
		}
	}
	for range 1000 {
		step()
	}
	near(t, "allocations a tick", testing.AllocsPerRun(100, step), 0, 0)
}

// How often the ends are polled, and what the streams carry, depend on the machine's load.
func TestOneSeedGivesDatagramsOneFate(t *testing.T) {
	run := func(seed uint64, pollEvery, streamEvery int) (got []string) {
		var now time.Duration
		clock := func() time.Duration { return now }
		near, far := Pair(clock)
		ends := []Conn{NewLink(near, clock, Conditions{RTT: 150 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.2, Burst: 3, Duplicate: 0.1, Reorder: 0.1}, seed), far}
		for tick := range 631 {
			now += time.Second / 60
			for i, end := range ends {
				if tick < 500 {
					must(t, end.Send(Datagram, fmt.Append(nil, i, tick)))
				}
				if tick%streamEvery == 0 {
					must(t, end.Send(Ground, make([]byte, 3000)))
				}
			}
			for _, end := range ends {
				for tick%pollEvery == 0 {
					m, ok := end.Receive()
					if !ok {
						break
					}
					if m.Channel == Datagram {
						got = append(got, fmt.Sprint(string(m.Data), " at ", m.At))
					}
				}
			}
		}
		slices.Sort(got)
		return got
	}
	want := run(7, 1, 1000)
	if len(want) < 700 || !slices.Equal(run(7, 9, 2), want) || slices.Equal(run(8, 1, 1000), want) {
		t.Fatal("the fate of datagrams does not follow from the seed alone")
	}
}
