package server

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

const (
	// leastRoom is the bytes that a player's entity and its carrier may need. Under a tight cap,
	// snapshots are skipped until that much has been saved up.
	leastRoom = 500
	// burstTime is the seconds for which a burst of exact records may fill a link.
	burstTime = 0.15
	// A record of more bytes than these travels on the spawn stream, where it holds up no other.
	largestCoarse = 200
	largestExact  = 700
	// longestSilence is the most ticks that a member goes without a record. It bounds the harm of a lost datagram.
	longestSilence = 8 * world.SnapshotInterval
	// largestWords is as long as package replica takes a record.
	largestWords = 256
)

// snapshots is the state of one client's datagrams.
type snapshots struct {
	relaying
	pacing
	riders
	sender     replica.Sender
	header     wire.Header
	members    []member
	pickAt     uint64          // the tick from which those are picked afresh
	pickedIn   *world.Entity   // whose frame its entity was then in
	own        []*world.Entity // what its entity has spawned
	diverged   bool
	passedOver bool // at its last turn
	// written is what its rules have changed without simulating it, and missing those of them that the server does not have.
	written, missing []world.ID
	dissolved        []wire.Gone // carriers that it predicted, and that have lately gone
	turn             uint64
	exact            []world.ID // the members that are sent exact records
	pushingRound     int        // the next in which what pushes on its entity is among those
	// The bytes that its next snapshot may take, and that further datagrams for exact records may.
	allowance, burst int

	// The snapshot that is being written: its exact records, whose members those are, and reused memory.
	records      []replica.Record
	order        []*member
	memberWords  []uint64
	datagrams    []byte // end to end
	datagramEnds []int
}

// scratch is memory that the tick reuses.
type scratch struct {
	picker     picker
	byPawn     map[world.ID]*player
	players    []*player
	members    []member
	awake      []*member
	candidates []candidate
	words      []uint64
	bytes      []byte
	cells      []world.Cell
	bodies     []*frames.Body
	frames     []*frames.Frame
}

// playersPerHelper is how many players make it worth waking another core to write their snapshots.
const playersPerHelper = 96

// snapshotter works out what each client should predict, and writes its datagrams.
type snapshotter struct {
	*shared

	// Players who stand together predict the same things, and share this work.
	encoded       map[*world.Entity][]uint64 // this tick's exact records
	encodedWords  []uint64
	neighbours    map[*world.Entity][]candidate // what each may touch
	neighbourRoom []candidate
}

func newSnapshotter(s *shared) *snapshotter {
	return &snapshotter{shared: s, encoded: map[*world.Entity][]uint64{}, neighbours: map[*world.Entity][]candidate{}}
}

// forgetShared drops what has gone stale.
func (s *snapshotter) forgetShared() {
	clear(s.encoded)
	s.encodedWords = s.encodedWords[:0]
	clear(s.neighbours)
	s.neighbourRoom = s.neighbourRoom[:0]
}

// exactRecord returns an entity's, before it is tailored to a player.
func (s *snapshotter) exactRecord(e *world.Entity) []uint64 {
	record, known := s.encoded[e]
	if !known {
		start := len(s.encodedWords)
		s.encodedWords = e.AppendExact(s.encodedWords, world.Exactly)
		record = s.encodedWords[start:]
		s.encoded[e] = record
	}
	return record
}

// sendSnapshots picks each client's exact records, which takes the physics scenes for itself.
// Writing a snapshot only reads the world, so other cores do that meanwhile.
func (s *snapshotter) sendSnapshots() {
	s.forgetShared()
	picked := make(chan *player, len(s.players))
	write := func() {
		for p := range picked {
			s.touchChanged(p)
			if !p.passedOver {
				s.writeSnapshot(p)
			}
			p.sendDatagrams()
		}
	}
	var helpers sync.WaitGroup
	for range min(len(s.players)/playersPerHelper, runtime.GOMAXPROCS(0)-1) {
		helpers.Go(write)
	}
	due := s.scratch.players[:0]
	for _, p := range s.players {
		// Clients take turns, so that each tick has a like share of the work.
		if p.playing() && !s.repeating && (s.tick+p.turn)%world.SnapshotInterval == 0 {
			due = append(due, p)
		}
	}
	// Lists that still hold are quick, and keep the other cores busy while the rest are picked.
	slices.SortStableFunc(due, func(a, b *player) int { return cmp.Compare(b.pickAt, a.pickAt) })
	for _, p := range due {
		share, spare := s.shares(p)
		p.allowance, p.burst = min(p.allowance+share, transport.MaxDatagram), min(p.burst+spare, p.maxBurst())
		// A crowded server that is behind sends every other snapshot, so that the world keeps its pace.
		p.passedOver = p.allowance < leastRoom || s.behind && s.isCrowd() && !p.passedOver
		if !p.passedOver {
			s.streamer.reviewSight(p)
			s.updateMembers(p)
			s.markRough(p)
			s.exactRecords(p)
		}
		picked <- p
	}
	close(picked)
	write()
	helpers.Wait()
	clear(due)
	s.scratch.players = due
	s.countSent()
}

func (p *player) sendDatagrams() {
	p.flush()
	start := 0
	for _, end := range p.datagramEnds {
		p.send(transport.Datagram, p.datagrams[start:end])
		start = end
	}
	p.datagrams, p.datagramEnds = p.datagrams[:0], p.datagramEnds[:0]
}

// shares returns the bytes that a client's turn adds to its allowance and to its burst.
// While the streams have something to send, they are left half of the link, unless that would starve the player's own entity.
func (s *snapshotter) shares(p *player) (allowance, burst int) {
	rate := p.link.rate
	if len(p.unsent)+len(p.unsentBlobs) > 0 || p.link.credit < -p.link.rate/4 {
		rate = max(rate/2, leastCapacity)
	}
	bytes := min(rate, 1.5*float64(s.options.Settings.Server.Bandwidth)) * world.SnapshotInterval * s.World.Step.Delta
	return int(bytes * 2 / 3), int(bytes / 3)
}

// maxBurst returns the bytes of further datagrams in which one tick's exact records may all go.
func (p *player) maxBurst() int { return int(min(p.link.rate*burstTime, 16*transport.MaxDatagram)) }

func (s *snapshotter) writeSnapshot(p *player) {
	records, order := p.records, p.order
	header := p.header
	header.Tick, header.Pawn = s.tick, p.Pawn
	header.Held, header.TickTime = wire.InMicros(s.options.Clock()-p.echoAt), wire.Measure(slices.Max(s.meters.slowTicks[:]))
	header.Spawns, header.Blobs = p.spawnsSent+uint32(len(p.unsent)), p.blobsSent+uint32(len(p.unsentBlobs))
	p.header.WorstInput = 0
	header.Relays = slices.DeleteFunc(s.relaysFor(p, func(*player) bool { return true }), func(r wire.Relay) bool { return r.Tick <= s.tick })

	header.Crowd, header.Fired = s.isCrowd(), p.riding
	send := func(room int) (size int) {
		start := len(p.datagrams)
		p.datagrams = slices.Grow(p.datagrams, transport.MaxDatagram+16)
		p.datagrams = append(p.datagrams, p.sender.Append(wire.Headers.Append(p.datagrams[start:], &header), room, records, viewer{s, p})...)
		for _, m := range order[:p.sender.ExactSent()] {
			if m != nil {
				m.sentAt, m.slept = s.tick, m.Body != nil && m.Body.Asleep()
			}
		}
		records, order = records[p.sender.ExactSent():], order[p.sender.ExactSent():]
		header.Relays, header.Fired = nil, nil
		p.noteRidden()
		p.datagramEnds = append(p.datagramEnds, len(p.datagrams))
		return len(p.datagrams) - start
	}
	// While a prediction is right, records can take turns. Otherwise bodies that touch must be set right together.
	whole := p.diverged || slices.ContainsFunc(p.members, func(m member) bool { return m.sentAt == 0 && !m.rough && (m.Body == nil || !m.Body.Asleep()) })
	p.allowance -= send(p.allowance)
	if whole && p.burst >= min(p.maxBurst(), 2*packedSize(records)) {
		for len(records) > 0 && p.burst > 0 {
			p.burst -= send(transport.MaxDatagram)
		}
	}
}
