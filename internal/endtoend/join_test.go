package endtoend

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
)

func wantReason(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a reason with %q", err, words)
	}
}

func TestRefusalsAreInPlainWords(t *testing.T) {
	b := start(t, "rider", "server.max_players=1")
	raw := func(channel transport.Channel, data []byte) transport.Conn {
		conn := b.Connect("")
		b.Check(conn.Send(channel, data))
		return conn
	}
	conns := map[string]transport.Conn{
		"protocol version": raw(transport.Control, wire.Hello{Protocol: wire.Protocol + 1, Token: testbed.Token}.Encode()),
		"with a hello":     raw(transport.Control, []byte("hello")),
		"begin with":       raw(transport.Control, []byte("{}")),
		"the server's":     raw(transport.Spawns, []byte{1}),
		"in time":          raw(transport.Datagram, []byte{1}),
	}
	stranger := b.Join("stranger", "", func(o *testbed.Options) { o.Token = "guess" })
	first, second := b.Play("first", ""), b.Join("second", "rtt=100ms")
	b.Run(4)
	for words, conn := range conns {
		conn.Receive()
		wantReason(t, conn.Err(), words)
	}
	wantReason(t, stranger.Err(), "token is wrong")
	wantReason(t, second.Err(), "is full")
	b.Check(first.Err())
	b.Server.Close("the server has stopped")
	b.Clock.Add(b.Server.Period() * 2)
	first.Frame(reflect.Value{})
	wantReason(t, first.Err(), "has stopped")
}

func TestAPawnWaitsAMinuteForItsPlayer(t *testing.T) {
	b := start(t, "rider")
	watcher, first := b.Play("watcher", ""), b.Play("Zoë", "")
	keys(first).Jump, keys(first).Travel = true, true
	b.Run(2)
	pawn := first.OnServer()
	first.Leave()
	b.Run(58)
	second := b.Play("Zoë", "")
	if second.OnServer() != pawn || pawn.Teleports != 1 || len(watcher.World.Players) != 2 {
		t.Fatalf("pawn %d of %d, after %d teleports, among %v", second.World.Scene.Self.Pawn, pawn.ID, pawn.Teleports, watcher.World.Players)
	}
	if twin := b.Play("Zoë", "", func(o *testbed.Options) { o.Secret = "another" }); twin.Welcome.Name != "Zoë 2" {
		t.Errorf("a second player of the name is called %q", twin.Welcome.Name)
	}
	second.Leave()
	if b.Run(61); pawn.In() != nil || shown(watcher.World, pawn.ID) != nil {
		t.Error("the pawn outstayed its minute")
	}
}

func TestAPlayerReplacesTheirOwnDeadConnection(t *testing.T) {
	b := start(t, "rider", "server.max_players=1")
	crashed := b.Play("Ada", "")
	crashed.Stalled = true
	if b.Run(2); b.Play("Ada", "").World.Scene.Self.Pawn != crashed.World.Scene.Self.Pawn {
		t.Error("the player got another pawn")
	}
}

func TestWatchingMovesTheAnchorAndTheInterest(t *testing.T) {
	b := start(t, "storm")
	watcher, traveller := b.Play("watcher", ""), b.Play("traveller", "")
	keys(traveller).Travel = true
	b.Run(1)
	pawn := traveller.World.Scene.Self.Pawn
	if traveller.Leave(); shown(watcher.World, pawn) != nil {
		t.Fatal("a far pawn is still known")
	}
	watcher.Watch(pawn)
	if b.Run(1); watcher.World.Scene.Focus.ID != pawn || watcher.World.Scene.Focus.In().Name() != "Sector" || watcher.World.Scene.Len < 100 {
		t.Errorf("the anchor is on %s, among %d things", watcher.World.Scene.Focus.Name, watcher.World.Scene.Len)
	}
	watcher.Watch(0)
	if b.Run(1); watcher.World.Scene.Focus != watcher.Pawn() || watcher.World.Scene.Len > 10 {
		t.Errorf("the anchor is on %s, among %d things", watcher.World.Scene.Focus.Name, watcher.World.Scene.Len)
	}
}

func TestRidersOfADespawnedShipFlyOn(t *testing.T) {
	b := start(t, "rider")
	one, two := b.Play("one", "rtt=100ms"), b.Play("two", "rtt=200ms")
	b.Server.World.DespawnLater(b.Server.World.Owner(one.OnServer().In()))
	b.Run(2)
	for _, p := range []*testbed.Player{one, two} {
		b.Check(p.Err())
		if pawn := drawn(p); pawn.In.Name() != "Tern" || math.Abs(pawn.State.Velocity[0]-1000) > 100 || p.World.FrameNamed("Kestrel") != nil {
			t.Errorf("%s is in %s at %v m/s", p.Welcome.Name, pawn.In.Name(), pawn.State.Velocity)
		}
		if crates := props(p); len(crates) != 3 {
			t.Errorf("%d crates are left", len(crates))
		}
	}
}

func TestTheLeastBandwidthStillPlays(t *testing.T) {
	b := start(t, "rider", "server.bandwidth=1000")
	p := b.Play("one", "rtt=50ms")
	keys(p).X = full
	if b.Run(6); p.Stats().BytesInPerS > 1100 || p.Stats().Corrections != 0 || p.Gauges().Loss != 0 {
		t.Errorf("%+v", p.Gauges())
	}
}

func TestSnapshotsKeepUnderTheBandwidthCap(t *testing.T) {
	b := start(t, restless, "server.bandwidth=12000")
	p := b.Play("one", "rtt=50ms")
	stir(b, p)
	if b.Run(6); p.Stats().BytesInPerS > 12000*1.02 || p.Stats().BytesInPerS < 10000 {
		t.Errorf("%v bytes a second", p.Stats().BytesInPerS)
	}
}

func TestASpawnPointUnderTheGroundIsLiftedOntoIt(t *testing.T) {
	for _, position := range []string{"[0, 30]", "[0, 0]", "[-150, -140]"} {
		b := start(t, "[[planet]]\nname = 'P'\nradius = 300\nrelief = 20\n[[spawn]]\nframe = 'P'\nposition = "+position)
		p := b.Play("one", "")
		pawn := p.OnServer()
		if height := mgl64.Vec2(pawn.Body.State().Point()).Len() - 300; math.Abs(height) > 25 || !rules.Pawns.Get(face(pawn)).Grounded {
			t.Errorf("from %s the pawn is %v m up, and not standing", position, height)
		}
	}
}

// After a restart everybody joins in one tick, which must not take as long as all their spawns.
func TestACrowdThatJoinsAtOnceSharesEachTicksSpawns(t *testing.T) {
	const players, props = 12, 1500
	b := start(t, spawn("", 0, 0)+fmt.Sprintf("[[prop]]\nposition = [0, 60]\ncount = %d\nspread = [150, 60]\nasleep = true\n", props))
	var crowd []*testbed.Player
	for i := range players {
		crowd = append(crowd, b.Join(fmt.Sprint("player ", i), ""))
	}
	offered, most := 0, 0
	for range 60 {
		b.Run(b.Server.Period().Seconds())
		before := offered
		offered = 0
		for _, p := range crowd {
			offered += p.Gauges().Arrivals.Offered
		}
		most = max(most, offered-before)
	}
	if offered != players*(props+players) || most > 2200 {
		t.Errorf("%d spawns went in all, and up to %d between two ticks", offered, most)
	}
}
