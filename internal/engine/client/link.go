package client

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/prediction"
)

// answerTime is how long the server may take to answer the hello.
const answerTime = 15 * time.Second

// link is the half of a client that talks to a server.
type link struct {
	*shared
	conn    transport.Conn
	helloAt time.Duration

	clock    *prediction.Clock
	playback *prediction.Playback
	lapses   uint32 // the server's, as of when the clocks were set
	receiver replica.Receiver
	unpacker unpacker
	moment   momentMeter
	header   wire.Header // of the newest snapshot

	pressed []uint64 // the input for the next tick
	inputs  wire.Inputs
	pace    wire.InputPace
	packet  []byte

	streamsEnded int
	vitals       vitals

	hosted
	pluginLink

	arrivals *arrivals // lets spawns and ground in, within a budget
	checker  *checker  // compares the prediction with the server's word
	effects  *effects  // shows each effect once, at its moment
	traffic  *traffic  // measures the connection
}

// Connect says hello. The secret leads back to the player's entity, and may be empty.
func (c *Client) Connect(conn transport.Conn, token, secret string) {
	c.connect(conn, hosted{hello: wire.Hello{
		Protocol: wire.Protocol, Token: token, Name: c.options.Settings.Player.Name, Game: wire.Sum(c.World.Game.Signature()), Secret: secret,
		Bot: c.options.Bot, Resuming: c.options.Resuming,
	}})
}

func (c *Client) connect(conn transport.Conn, h hosted) {
	l := &link{shared: c.shared, conn: conn, hosted: h, helloAt: c.options.Clock(), pressed: make([]uint64, c.World.Game.Input.Len())}
	l.arrivals = &arrivals{link: l}
	l.checker = &checker{link: l}
	l.effects = &effects{link: l}
	l.traffic = &traffic{link: l}
	c.link = l
	l.unpacker.waiting = map[world.ID]earlyRecord{}
	l.arrivals.startQueue()
	c.SetSettings(c.options.Settings)
	_ = conn.Send(transport.Control, h.hello.Encode()) // as in request
}

func (l *link) request(request wire.Request) {
	// An error means that the connection has ended, which the next receive finds.
	_ = l.conn.Send(transport.Control, wire.Requests.Append(nil, &request))
}

// nextPlan asks the clocks what this drawn frame has to do, once the server has answered.
func (l *link) nextPlan() (plan journal.Plan, started bool) {
	now := l.options.Clock()
	if l.Welcome == nil {
		l.plan.Now = now
		l.receive()
	}
	if l.Welcome == nil {
		return plan, false
	}
	lapsed := l.header.Lapses != l.lapses
	if lapsed {
		l.resetClocks(now)
	}
	plan = journal.Plan{Now: now, Steps: l.clock.Advance(now), Remote: l.playback.Advance(now)}
	plan.Resync = plan.Resync || lapsed
	if plan.Resync {
		l.checker.pending, l.checker.steeredAt = nil, 0
		l.moment.waiting = nil
	}
	return plan, true
}

// resetClocks takes the newest snapshot as a handshake.
func (l *link) resetClocks(now time.Duration) {
	const longestTrip = time.Second // a longer one has measured the stall itself
	l.clock = prediction.NewClock(l.Welcome.Rate, l.header.Tick, l.traffic.snapshotAt-min(l.traffic.roundTrip, longestTrip), now)
	l.playback = prediction.NewPlayback(l.Welcome.Rate, world.SnapshotInterval)
	l.playback.Observe(l.header.Tick, l.traffic.snapshotAt)
	l.lapses = l.header.Lapses
}

func (l *link) now() time.Duration { return l.plan.Now }

func (l *link) receive() {
	for l.err == nil {
		message, ok := l.conn.Receive()
		if !ok {
			break
		}
		l.traffic.countBytes(message)
		if err := l.read(message); err != nil {
			l.fail(fmt.Errorf("the server sent something that this client cannot read: %w", err))
		}
	}
	l.checker.check()
	if err := l.conn.Err(); err != nil {
		l.fail(err)
	}
	if l.Welcome == nil && l.now()-l.helloAt > answerTime {
		l.fail(errors.New("the server did not answer"))
	}
}

func (l *link) read(message transport.Message) error {
	switch {
	case message.Channel != transport.Datagram && len(message.Data) == 0:
		l.endStream()
	case message.Channel == transport.Control:
		return l.readNotice(message.Data)
	case message.Channel == transport.Spawns:
		return l.arrivals.readStream(message.Channel, func() error { return l.readItems(message.Data) })
	case message.Channel == transport.Ground:
		return l.arrivals.readStream(message.Channel, func() error { return l.arrivals.readBlob(message.Data) })
	case message.Channel == wire.PluginStream:
		return l.readPiece(message.Data)
	case message.Channel == transport.Datagram && l.Welcome != nil:
		return l.readSnapshot(message)
	}
	return nil
}

func (l *link) readNotice(data []byte) error {
	var n wire.Notice
	if err := wire.Notices.Read(data, &n); err != nil {
		return err
	}
	if n.Signature != nil {
		l.fail(cmp.Or(world.Differs(*n.Signature, l.World.Game.Signature()), errors.New("this client's game differs from the server's")))
		return nil
	}
	if l.readHosted(&n) {
		return nil
	}
	first := l.Welcome == nil
	l.emit(journal.Event{Welcome: n.Welcome, Players: n.Players, Altered: n.Altered, Global: n.Global, Message: n.Message})
	if first && l.Welcome != nil {
		l.clock = prediction.NewClock(l.Welcome.Rate, l.Welcome.Tick, l.helloAt, l.now())
		l.playback = prediction.NewPlayback(l.Welcome.Rate, world.SnapshotInterval)
	}
	return nil
}

func (l *link) readSnapshot(message transport.Message) error {
	header, body, err := wire.ReadHeader(message.Data)
	if err != nil || header.Round != l.hello.Round {
		return err
	}
	l.checker.readRelays(header.Relays)
	if header.Tick == 0 {
		return nil
	}
	records, err := l.receiver.Read(body)
	if errors.Is(err, replica.ErrStale) {
		return nil
	}
	if err != nil {
		return err
	}
	l.traffic.countDatagram(header, message.At)
	if header.Tick > l.header.Tick {
		l.playback.Observe(header.Tick, message.At)
		if header.WorstInput != 0 {
			l.steerClock(header.WorstInput, int(header.Early))
		}
	}
	l.header = header
	for _, fired := range header.Fired {
		l.effects.heardOf(fired)
	}
	if header.Pawn != l.World.Scene.Self.Pawn {
		l.emit(journal.Event{Control: &header.Pawn})
	}
	return l.readRecords(header.Tick, records)
}

// steerClock takes the server's word on how early an input came. With an input delay the clock runs that much less ahead,
// so that less is a guess, but it never falls behind the snapshots.
func (l *link) steerClock(input uint64, early int) {
	delay := l.options.Settings.Prediction.InputDelay
	spare := max(delay-int(l.ticksIn(l.traffic.roundTrip)), 0)
	l.clock.Observe(input-uint64(delay), early-spare)
}

// press takes the player's controls. With keep, no tick has seen the last ones, and a tap in them is not to be lost.
func (l *link) press(controls reflect.Value, keep bool) {
	if !l.arrivals.loaded {
		return
	}
	input, before := l.World.Game.Input, slices.Clone(l.pressed)
	input.Apply(l.pressed, controls, keep)
	if !input.Valid(l.pressed) { // a NaN, which the server would drop the player for
		copy(l.pressed, before)
	}
}

func (l *link) sampleInput() {
	if l.Pilot != nil && l.arrivals.loaded {
		l.press(l.Pilot(), false)
	}
	l.aim.Put(l.pressed, l.predictor.lastRemote)
	if !slices.Equal(l.pressed, l.predictor.controls) {
		l.emit(journal.Event{Input: new(slices.Clone(l.pressed))})
	}
}

func (l *link) sendInputs() {
	offers, loads := l.arrivals.queue.Room()
	var newest lag
	if kept := l.predictor.delays.At(l.predictor.committed); kept != nil {
		newest = *kept
	}
	l.inputs = wire.Inputs{
		Round: l.hello.Round, Tick: l.predictor.committed, Ack: l.receiver.Ack(), Stamp: wire.StampAt(l.now()), Lapses: l.lapses,
		Spawns: l.arrivals.spawnsRead, SpawnLimit: l.arrivals.spawnsRead + uint32(offers), BlobLimit: l.arrivals.blobsRead + uint32(loads),
		Received: l.traffic.received, Streamed: l.traffic.streamed, RoundTrip: wire.InMicros(l.traffic.roundTrip),
		Delay: uint16(newest.delay * wire.DelaySteps), Age: uint16(newest.age * wire.AgeSteps),
		View:     uint32(min(math.Ceil(l.View), math.MaxUint32)),
		Diverged: l.checker.diverged, Changes: l.inputs.Changes, Written: slices.Sorted(maps.Keys(l.predictor.writes)),
	}
	// A cast into the past needs each tick's delay.
	if !l.pace.Due(&l.inputs, &l.predictor.inputs, l.header.Crowd && !l.World.Past.Compensates()) {
		return
	}
	l.inputs.Fill(&l.predictor.inputs)
	l.packet = wire.InputPackets.Append(l.packet[:0], &l.inputs)
	_ = l.conn.Send(transport.Datagram, l.packet) // as in request
}
