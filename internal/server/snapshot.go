package server

import (
	"slices"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/fmath"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/terrain"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

// scratch is memory that the tick reuses.
type scratch struct {
	inputs        [wire.RepeatedInputs]game.Input
	words         []uint64
	bytes         []byte
	keys          []terrain.Key
	bodies        []*frames.Body
	frames        []*frames.Frame
	records       []replica.Record
	exact         replica.Exact
	predicted     []*game.Entity
	viewer        viewer
	rosterChanged bool
	lastTickAt    time.Duration
}

func (s *Server) sendSnapshots() {
	rate := s.options.Settings.Tick.Rate
	limit := min(s.options.Settings.Server.Bandwidth*wire.SnapshotInterval/rate, transport.MaxDatagram)
	s.eachPlaying(func(p *player) {
		// Clients take turns, so that each tick has a like share of the work.
		if (s.tick+uint64(p.pawn.ID))%wire.SnapshotInterval == 0 {
			s.sendSnapshot(p, limit)
		}
	})
	s.countSent()
}

func (s *Server) sendSnapshot(p *player, limit int) {
	t := &s.scratch
	s.changes.touch(p)
	header := p.header
	header.Tick, header.Held, header.TickTime = s.tick, s.options.Clock()-p.echoAt, slices.Max(s.slowTicks[:])
	header.Spawns, header.Chunks = p.spawnsSent+uint32(len(p.unsent)), p.chunksSent+uint32(len(p.unsentChunks))
	p.header.WorstInput = 0

	t.viewer.reset(s, p)
	t.bytes = p.sender.Append(header.Append(t.bytes[:0]), limit, s.exactRecords(p), &t.viewer)
	p.send(transport.Datagram, t.bytes)
}

func (s *Server) exactRecords(p *player) []replica.Record {
	t := &s.scratch
	t.records = t.records[:0]
	var words []uint64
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
	return t.records
}

// viewer ranks entities by how much they matter to one player.
type viewer struct {
	server *Server
	player *player
	eye    *game.Entity
	eyeIn  map[*frames.Frame]sight
}

type sight struct {
	eye   frames.Local
	known bool // the client has the frame
}

func (v *viewer) reset(s *Server, p *player) {
	if v.eyeIn == nil {
		v.eyeIn = map[*frames.Frame]sight{}
	}
	clear(v.eyeIn)
	eyes := p.eyes()
	v.server, v.player, v.eye = s, p, eyes[len(eyes)-1]
}

// Priority implements replica.Source.
func (v *viewer) Priority(id replica.ID) float64 {
	const (
		nearby  = 15 // m within which distance hardly matters
		notable = 12 // how much more a pawn or a ship matters than a prop
	)
	world := v.server.World
	e := world.Entity(game.ID(id))
	if e == nil || !v.player.has(e.ID) {
		return 0
	}
	in := e.In()
	from, ok := v.eyeIn[in]
	if !ok {
		from = sight{frames.ConvertPoint(v.eye.Body.State().Point(), v.eye.In(), in), v.player.has(world.FrameID(in))}
		v.eyeIn[in] = from
	}
	if !from.known {
		return 0
	}
	worth := 1 / (nearby + fmath.Len(fmath.Sub(in.ToSim(from.eye), e.Body.SimState().Position)))
	if e.Kind != game.KindProp {
		worth *= notable
	}
	return worth
}

// AppendCoarse implements replica.Source.
func (v *viewer) AppendCoarse(dst []uint64, id replica.ID) []uint64 {
	return v.server.appendCoarse(dst, v.server.World.Entity(game.ID(id)))
}
