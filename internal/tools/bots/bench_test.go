package bots

import (
	"cmp"
	"flag"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/wire"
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
		b.Run(fmt.Sprint(players), func(b *testing.B) { crowd(b, players) })
	}
}

var benchScenario = flag.String("scenario", "", "for the benchmarks, in place of crowd")

// gathering is a server and its bots, on virtual time.
type gathering struct {
	*testbed.Bed
	bots []*bot
	sent [transport.Ground + 2]int
}

func gather(t testing.TB, bots int) *gathering {
	game := opaque.Open((*opaque.Of[world.Game])(rules.Game))
	g := &gathering{Bed: testbed.New(t, game, cmp.Or(*benchScenario, "crowd"), "server.max_players=512")}
	options := Options{Game: game}
	g.Server.SetToken(options.Invite.Token.String())
	for i := range bots {
		near, far := transport.Pair(g.Clock.Now)
		g.Server.Accept(far)
		g.bots = append(g.bots, newBot(options, i, counter{near, &g.sent}, g.Clock.Now()))
	}
	return g
}

func (g *gathering) poll() {
	for _, bot := range g.bots {
		bot.poll(g.Clock.Now())
		g.Check(bot.err)
	}
}

func (g *gathering) run(length time.Duration) {
	for end := g.Clock.Now() + length; g.Clock.Now() < end; {
		g.Step()
		g.poll()
	}
}

func crowd(b *testing.B, players int) {
	g := gather(b, players)
	g.run(8 * time.Second)
	clear(g.sent[:])
	for b.Loop() {
		g.Step()
		b.StopTimer()
		g.poll()
		b.StartTimer()
	}
	each := float64(players*b.N) * g.Server.Period().Seconds()
	b.ReportMetric(float64(g.sent[transport.Datagram])/each, "snapshot-B/s")
	b.ReportMetric(float64(g.sent[transport.Spawns])/each, "spawn-B/s")
	b.ReportMetric(float64(g.sent[transport.Ground])/each, "ground-B/s")
}

// BenchmarkAmongBots gives the means of what four whole clients see in 20 s among 60 bots, walking as those do.
func BenchmarkAmongBots(b *testing.B) {
	const clients, bots = 4, 60
	for _, link := range []string{"rtt=0ms", "rtt=150ms"} {
		b.Run(link, func(b *testing.B) {
			for b.Loop() {
				g := gather(b, bots)
				for i := range clients {
					p := g.Join(fmt.Sprint("Client ", i), link, func(o *testbed.Options) { o.Token = g.bots[0].hello.Token })
					p.View = wire.UsualView
					p.Pilot = func() reflect.Value {
						return p.World.Game.Input.Bot(p.World.Time(p.World.Step.Tick)+phaseOf(bots+i), p.World.Step.Delta)
					}
				}
				g.run(20 * time.Second)
				means := map[string]float64{}
				for _, p := range g.Players {
					stats := p.Stats()
					means["visible-p50-mm"] += stats.VisibleErrorMm.P50 / clients
					means["visible-p99-mm"] += stats.VisibleErrorMm.P99 / clients
					means["moment-p99-mm"] += stats.MomentErrorMm.P99 / clients
					means["corrections"] += float64(stats.Corrections) / clients
					means["replays"] += float64(stats.Replays) / clients
					means["client-B/s"] += stats.BytesInPerS / clients
				}
				for _, bot := range g.bots {
					means["bot-B/s"] += bot.bytes.PerSecond(g.Clock.Now(), 5*time.Second) / bots
				}
				for unit, mean := range means {
					b.ReportMetric(mean, unit)
				}
			}
		})
	}
}
