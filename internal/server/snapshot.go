package server

import (
	"slices"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

// leastRoom is the bytes that a pawn and its ship may need. Under a tight cap,
// snapshots are skipped until that much has been saved up.
const leastRoom = 500

// scratch is memory that the tick reuses.
type scratch struct {
	inputs        [wire.RepeatedInputs]game.Input
	words         []uint64
	exactWords    []uint64
	bytes         []byte
	keys          []terrain.Key
	bodies        []*frames.Body
	frames        []*frames.Frame
	records       []replica.Record
	exact         replica.Exact
	predicted     []*game.Entity
	rosterChanged bool
	lastTickAt    time.Duration
}

func (s *Server) sendSnapshots() {
	rate := s.options.Settings.Tick.Rate
	share := s.options.Settings.Server.Bandwidth * wire.SnapshotInterval / rate
	s.eachPlaying(func(p *player) {
		// Clients take turns, so that each tick has a like share of the work.
		if (s.tick+uint64(p.pawn.ID))%wire.SnapshotInterval != 0 {
			return
		}
		s.changes.touch(p)
		if p.allowance = min(p.allowance+share, transport.MaxDatagram); p.allowance >= leastRoom {
			s.sendSnapshot(p)
		}
	})
	s.countSent()
}

func (s *Server) sendSnapshot(p *player) {
	t := &s.scratch
	header := p.header
	header.Tick, header.Held, header.TickTime = s.tick, s.options.Clock()-p.echoAt, slices.Max(s.slowTicks[:])
	header.Spawns, header.Chunks = p.spawnsSent+uint32(len(p.unsent)), p.chunksSent+uint32(len(p.unsentChunks))
	p.header.WorstInput = 0

	t.bytes = p.sender.Append(header.Append(t.bytes[:0]), p.allowance, s.exactRecords(p), viewer{s, p})
	p.allowance -= len(t.bytes)
	p.send(transport.Datagram, t.bytes)
}

func (s *Server) exactRecords(p *player) []replica.Record {
	t := &s.scratch
	t.records = t.records[:0]
	words := t.exactWords[:0]
	for _, e := range s.predictedBy(p) {
		frame := s.World.FrameID(e.In())
		if !s.sendSpawn(p, e) {
			p.lookAt = min(p.lookAt, s.tick+1)
		}
		if !p.has(e.ID) || !p.has(frame) {
			continue
		}
		t.exact.Frame, t.exact.Origin = replica.ID(frame), e.In().Origin()
		t.exact.Extra, t.exact.Teleports, t.exact.Guessed = s.World.Extra(e), e.Teleports, s.steeredByAnother(p, e)
		t.exact.Barred = replica.ID(e.Barred)
		e.Remember(&t.exact.Memory)
		start := len(words)
		words = t.exact.AppendWords(words)
		t.records = append(t.records, replica.Record{ID: replica.ID(e.ID), Words: words[start:]})
	}
	t.exactWords = words
	return t.records
}

// AppendCoarse implements replica.Source for the player whose snapshot is being written.
func (v viewer) AppendCoarse(dst []uint64, id replica.ID) ([]uint64, bool) {
	if record := v.server.changes.published[game.ID(id)]; record != nil && record.changedAt == v.server.tick {
		return append(dst, record.words...), v.player.has(game.ID(id)) && v.player.has(record.frame)
	}
	e := v.server.World.Entity(game.ID(id))
	if !v.player.has(e.ID) || !v.player.has(v.server.World.FrameID(e.In())) {
		return dst, false
	}
	return v.server.appendCoarse(dst, e), true
}

type viewer struct {
	server *Server
	player *player
}
