package server

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/transport"
)

const (
	// claimEvery is the ticks between a client's changes of ground. It grows by
	// one for every claimEveryPer chunks.
	claimEvery    = 10
	claimEveryPer = 50
	// Ground is sent along lookAhead seconds of a player's path, in at most mostStops boxes.
	lookAhead = 3.0
	mostStops = 8
	// keepMargin is how many metres beyond the radius a chunk stays loaded.
	keepMargin  = 1.5 * terrain.ChunkSize
	mostResends = 3
)

// chunkClaim is a chunk that a client has, or waits for.
type chunkClaim struct {
	chunk    *chunk
	seenAt   uint64
	distance float64
	sent     bool
	resends  int
}

// course is the stretch of one frame that an eye will cover next, to a coarse grid.
type course struct {
	frame       game.ID
	from, ahead mgl64.Vec2
}

func (s *Server) courses(p *player) (list []course) {
	const grid = 16 // m
	snap := func(v mgl64.Vec2) mgl64.Vec2 {
		return mgl64.Vec2{math.Round(v[0]/grid) * grid, math.Round(v[1]/grid) * grid}
	}
	for _, id := range s.ground.order {
		frame := s.World.Frame(id)
		if _, known := p.known[id]; frame == nil || id != 0 && !known {
			continue
		}
		for _, eye := range p.eyes() {
			state := frames.Convert(eye.Body.State(), eye.In(), frame)
			point := mgl64.Vec2(state.Point())
			ahead := fmath.Limit(fmath.Scale(state.Velocity, lookAhead), mostStops*s.options.Scenario.Interest.Ground)
			if fmath.Len(ahead) < terrain.ChunkSize {
				ahead = mgl64.Vec2{}
			}
			list = append(list, course{id, snap(point), snap(ahead)})
		}
	}
	return list
}

func (s *Server) claimGround(p *player) {
	p.groundAt = s.tick + claimEvery + uint64(len(p.chunks)/claimEveryPer)
	courses := s.courses(p)
	if slices.Equal(courses, p.courses) {
		return
	}
	p.courses = courses
	for _, c := range courses {
		s.claimAlong(p, c)
	}
	p.unsentChunks = p.unsentChunks[:0]
	var left []game.GroundKey
	for key, claim := range p.chunks {
		switch {
		case claim.seenAt != s.tick:
			claim.chunk.claims--
			delete(p.chunks, key)
			if claim.sent {
				left = append(left, key)
			}
		case !claim.sent:
			p.unsentChunks = append(p.unsentChunks, key)
		}
	}
	slices.SortFunc(left, compareKeys)
	for _, key := range left {
		p.send(transport.Ground, wire.Chunk{Key: key}.Append(s.scratch.bytes[:0]))
	}
	slices.SortFunc(p.unsentChunks, func(a, b game.GroundKey) int {
		return cmp.Or(cmp.Compare(p.chunks[a].distance, p.chunks[b].distance), compareKeys(a, b))
	})
}

func compareKeys(a, b game.GroundKey) int {
	return cmp.Or(cmp.Compare(a.Frame, b.Frame), cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
}

// claimAlong claims the chunks around an eye and ahead of it.
func (s *Server) claimAlong(p *player, c course) {
	radius := s.options.Scenario.Interest.Ground
	stops := math.Round(fmath.Len(c.ahead) / radius)
	half := mgl64.Vec2{radius + keepMargin, radius + keepMargin}
	for stop := 0.0; stop <= stops; stop++ {
		centre := fmath.AddScaled(c.from, c.ahead, stop/max(stops, 1))
		s.scratch.keys = s.ground.fields[c.frame].AppendChunks(s.scratch.keys[:0], fmath.Sub(centre, half), fmath.Add(centre, half))
		for _, at := range s.scratch.keys {
			key := game.GroundKey{Frame: c.frame, Key: at}
			middle := fmath.Add(at.Corner(), mgl64.Vec2{terrain.ChunkSize / 2, terrain.ChunkSize / 2})
			claim := p.chunks[key]
			if claim == nil {
				if max(math.Abs(middle[0]-centre[0]), math.Abs(middle[1]-centre[1])) > radius+terrain.ChunkSize/2 {
					continue
				}
				claim = &chunkClaim{chunk: s.ground.chunk(key)}
				claim.chunk.claims++
				p.chunks[key] = claim
			}
			claim.seenAt, claim.distance = s.tick, fmath.Len(fmath.Sub(middle, c.from))
		}
	}
}

// sendGround sends the nearest chunks that are ready, and has the next ones made.
func (s *Server) sendGround(p *player) {
	for _, key := range p.unsentChunks[:min(len(p.unsentChunks), jobsAtOnce)] {
		s.ground.request(key, p.chunks[key].chunk)
	}
	for len(p.unsentChunks) > 0 && p.chunksSent < p.chunkLimit && p.conn.Queued(transport.Ground) < streamRoom {
		key := p.unsentChunks[0]
		claim := p.chunks[key]
		if claim.chunk.data == nil {
			return
		}
		s.scratch.bytes = wire.Chunk{Key: key, Data: claim.chunk.data}.Append(s.scratch.bytes[:0])
		p.send(transport.Ground, s.scratch.bytes)
		p.chunksSent++
		claim.sent, p.unsentChunks = true, p.unsentChunks[1:]
	}
}

func (p *player) resend(key game.GroundKey) {
	if claim := p.chunks[key]; claim != nil && claim.sent && claim.resends < mostResends {
		claim.sent, claim.resends = false, claim.resends+1
		p.unsentChunks = append(p.unsentChunks, key)
	}
}

func (p *player) releaseGround() {
	for _, claim := range p.chunks {
		claim.chunk.claims--
	}
	p.chunks = nil
}
