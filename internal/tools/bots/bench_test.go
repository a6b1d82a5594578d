package bots

import (
	"cmp"
	"flag"
	"fmt"
	"testing"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
)

// counter counts the bytes that a bot is sent, by channel.
type counter struct {
	transport.Conn
	bytes *[transport.Ground + 2]int
}

func (c counter) Receive() (transport.Message, bool) {
	message, ok := c.Conn.Receive()
	if ok {
		c.bytes[message.Channel] += len(message.Data)
	}
	return message, ok
}

// BenchmarkCrowd times the server's tick alone, without a network, so that it can be profiled and repeats exactly.
func BenchmarkCrowd(b *testing.B) {
	for _, players := range []int{16, 64, 256} {
		b.Run(fmt.Sprint(players), func(b *testing.B) { crowd(b, cmp.Or(*benchScenario, "crowd"), players) })
	}
}

var benchScenario = flag.String("scenario", "", "for BenchmarkCrowd, in place of crowd")

func crowd(b *testing.B, scenario string, players int) {
	game := opaque.Open((*opaque.Of[world.Game])(rules.Game))
	bed := testbed.New(b, game, scenario, "server.max_players=512")
	var (
		flock []*bot
		sent  [transport.Ground + 2]int
	)
	options := Options{Game: game}
	bed.Server.SetToken(options.Invite.Token.String())
	for i := range players {
		near, far := transport.Pair(bed.Clock.Now)
		bed.Server.Accept(far)
		flock = append(flock, newBot(options, i, counter{near, &sent}, bed.Clock.Now()))
	}
	poll := func() {
		for _, bot := range flock {
			bot.poll(bed.Clock.Now())
			bed.Check(bot.err)
		}
	}
	const settling = 8 * 60 // ticks
	for range settling {
		bed.Step()
		poll()
	}
	clear(sent[:])
	for b.Loop() {
		bed.Step()
		b.StopTimer()
		poll()
		b.StartTimer()
	}
	each := float64(players*b.N) * bed.Server.Period().Seconds()
	b.ReportMetric(float64(sent[transport.Datagram])/each, "snapshot-B/s")
	b.ReportMetric(float64(sent[transport.Spawns])/each, "spawn-B/s")
	b.ReportMetric(float64(sent[transport.Ground])/each, "ground-B/s")
}
