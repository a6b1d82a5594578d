package serve_test

import (
	"bytes"
	"math/rand/v2"
	"net"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// relay passes UDP on loopback between one client and a server, late and with losses.
type relay struct {
	invite transport.Invite
	moved  atomic.Bool // the server now sees the client on another port, as when a NAT has forgotten it

	mutex   sync.Mutex
	carried bytes.Buffer
}

func (r *rig) openRelay(roundTrip time.Duration, loss float64) *relay {
	target, err := net.ResolveUDPAddr("udp", r.Invite.Address)
	r.must(err)
	var sockets [3]net.PacketConn // the client's side, and the server's before and after a move
	for i := range sockets {
		sockets[i], err = net.ListenPacket("udp", "127.0.0.1:0")
		r.must(err)
		r.t.Cleanup(func() { sockets[i].Close() })
	}
	y := &relay{invite: r.Invite}
	y.invite.Address = sockets[0].LocalAddr().String()
	seed := uint64(len(r.players))
	var player atomic.Pointer[net.Addr]
	outer := func() net.PacketConn {
		return map[bool]net.PacketConn{false: sockets[1], true: sockets[2]}[y.moved.Load()]
	}
	for i, socket := range sockets {
		// One goroutine passes them on, so that a busy machine does not reorder them.
		delayed := make(chan func(), 4096)
		go func() {
			for pass := range delayed {
				pass()
			}
		}()
		go func() {
			defer close(delayed)
			random, buffer := rand.New(rand.NewPCG(seed, uint64(i))), make([]byte, 2048)
			for {
				n, from, err := socket.ReadFrom(buffer)
				if err != nil {
					return
				}
				by, to := outer(), net.Addr(target)
				if i == 0 {
					player.Store(&from)
				} else {
					by, to = sockets[0], *player.Load()
				}
				packet := bytes.Clone(buffer[:n])
				y.mutex.Lock()
				y.carried.Write(packet)
				y.mutex.Unlock()
				if random.Float64() >= loss && (i == 0 || socket == outer()) {
					due := time.Now().Add(roundTrip / 2)
					delayed <- func() {
						time.Sleep(time.Until(due))
						_, _ = by.WriteTo(packet, to)
					}
				}
			}
		}()
	}
	r.t.Cleanup(r.leave) // while the relay still carries the goodbye
	return y
}

// wander has a client play as a bot does.
func wander(c *client.Client) {
	c.Pilot = func() reflect.Value {
		return c.World.Game.Input.Bot(c.World.Time(c.World.Step.Tick), c.World.Step.Delta)
	}
}

// snapshotShare plays for some of the server's ticks, and returns the share of their snapshots that came.
func (r *rig) snapshotShare(c *client.Client, ticks uint64) float64 {
	from, before := ask(r, (*server.Server).Ticks), c.Stats().Snapshots
	now := from
	r.until("the ticks to pass", func() bool {
		now = ask(r, (*server.Server).Ticks)
		return now >= from+ticks
	})
	return float64(c.Stats().Snapshots-before) * world.SnapshotInterval / float64(now-from)
}

func withScenario(t testing.TB, source string) serve.Options {
	options := sandbox(t)
	scenario, err := options.Server.Game.Scenario(source)
	if err != nil {
		t.Fatal(err)
	}
	options.Server.Scenario, options.Source = scenario, source
	return options
}

func TestAGameThroughALossyRelayIsFreshEncryptedAndSurvivesANewPort(t *testing.T) {
	t.Parallel()
	r := start(t, withScenario(t, "testdata/belts.toml"))
	relay := r.openRelay(300*time.Millisecond, 0.1)
	ann := r.join("Annabel Lee", session.DialInvite(relay.invite))
	r.until("the world", func() bool { return !ann.Loading() || ann.Err() != nil })
	wander(ann)
	if share := r.snapshotShare(ann, 240); share < 0.75 || ann.Err() != nil {
		t.Errorf("%.2f of the snapshots came, where the relay lets 0.9 through: %v", share, ann.Err())
	}

	relay.moved.Store(true)
	ann.Say("in a kingdom by the sea")
	r.until("the chat, on the new port", func() bool { return len(ann.TakeChat()) > 0 || ann.Err() != nil })
	r.must(ann.Err())

	relay.mutex.Lock()
	defer relay.mutex.Unlock()
	for _, secret := range []string{"Annabel", "kingdom", r.Invite.Token.String()} {
		if bytes.Contains(relay.carried.Bytes(), []byte(secret)) {
			t.Errorf("the relay can read %q", secret)
		}
	}
}

// BenchmarkRealLoss has two players behind relays and two under --link, all at 300 ms and 10% loss, in one world for 30 s.
func BenchmarkRealLoss(b *testing.B) {
	const roundTrip, loss = 300 * time.Millisecond, 0.1
	ways := []string{"relay", "link", "relay", "link"}
	for _, scenario := range []string{"crowd", "testdata/belts.toml"} {
		b.Run(scenario, func(b *testing.B) {
			for b.Loop() {
				r := start(b, withScenario(b, scenario))
				for i, way := range ways {
					options := session.Options{Game: r.game, Settings: settings.Default(), Dial: r.overQUIC(), Seed: uint64(i)}
					if way == "relay" {
						options.Dial = session.DialInvite(r.openRelay(roundTrip, loss).invite)
					} else {
						options.Link = transport.Conditions{RTT: roundTrip, Loss: loss}
					}
					player, err := session.Start(b.Context(), options)
					r.must(err)
					r.players = append(r.players, player)
					r.until("the world", func() bool { return !player.Client.Loading() })
					wander(player.Client)
				}
				var before []int
				for _, player := range r.players {
					before = append(before, player.Client.Stats().Snapshots)
				}
				r.letTimePass(30)
				means := map[string]float64{}
				for i, player := range r.players {
					stats := player.Client.Stats()
					means[ways[i]+"-snapshots/s"] += float64(stats.Snapshots-before[i]) / 30 / 2
					means[ways[i]+"-p50-mm"] += stats.VisibleErrorMm.P50 / 2
					means[ways[i]+"-p99-mm"] += stats.VisibleErrorMm.P99 / 2
				}
				for unit, mean := range means {
					b.ReportMetric(mean, unit)
				}
				r.leave()
				r.stop()
			}
		})
	}
}
