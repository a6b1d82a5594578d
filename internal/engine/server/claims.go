package server

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

const (
	// claimEvery is the ticks between a client's changes of blobs. It grows by one for every claimEveryPer of them.
	claimEvery    = 10
	claimEveryPer = 50
	// Blobs are sent along lookAhead seconds of a player's path, in at most maxStops boxes.
	lookAhead = 3.0
	maxStops  = 8
	// keepMargin is how many cells beyond the radius a blob stays loaded.
	keepMargin = 1.5
	maxResends = 3
)

// claims is the blobs that a client has, or waits for.
type claims struct {
	blobs                map[world.BlobKey]*claim
	courses              []course // that those were claimed along
	unsentBlobs          []world.BlobKey
	blobsSent, blobLimit uint32
	groundLead           int    // bytes of spawns that go before the next blob
	claimAt              uint64 // the tick of its next change of blobs
}

type claim struct {
	blob     *blob
	source   *world.Source
	seenAt   uint64
	distance float64
	sent     bool
	resends  int
}

// course is the stretch of one frame that an eye will cover next, to a coarse grid.
type course struct {
	source      *world.Source
	from, ahead mgl64.Vec2
	radius      float64 // m
}

func (s *streamer) courses(p *player) (list []course) {
	for i := range s.World.Sources {
		source := &s.World.Sources[i]
		frame, size := s.World.Frame(source.Frame), source.Layer.Size
		if frame == nil || source.Frame != 0 && !p.known.Has(source.Frame) {
			continue
		}
		snap := func(v mgl64.Vec2) mgl64.Vec2 {
			grid := size / 4
			return mgl64.Vec2{math.Round(v[0]/grid) * grid, math.Round(v[1]/grid) * grid}
		}
		for _, eye := range p.eyes() {
			state := frames.Convert(eye.State(), eye.In(), frame)
			ahead := fmath.Limit(fmath.Scale(state.Velocity, lookAhead), maxStops*s.World.Sight.Blobs)
			if fmath.Len(ahead) < size {
				ahead = mgl64.Vec2{}
			}
			list = append(list, course{source, snap(mgl64.Vec2(state.Point())), snap(ahead), max(s.World.Sight.Blobs, rideSpan(eye)+size/2)})
		}
	}
	return list
}

// rideSpan returns how far from an entity the carriers around it can touch the ground, in metres.
func rideSpan(e *world.Entity) (span float64) {
	for frame := e.In(); frame != nil; frame = frame.Parent() {
		if owner := e.World.Owner(frame); owner != nil && owner.Movable() {
			span = max(span, 2*owner.Reach)
		}
	}
	return span
}

func (s *streamer) claimBlobs(p *player) {
	p.claimAt = s.tick + claimEvery + uint64(len(p.blobs)/claimEveryPer)
	courses := s.courses(p)
	if slices.Equal(courses, p.courses) || len(p.eyes()) == 0 {
		return
	}
	p.courses = courses
	for _, c := range courses {
		s.claimAlong(p, c)
	}
	p.unsentBlobs = p.unsentBlobs[:0]
	var left []world.BlobKey
	for key, claim := range p.blobs {
		switch {
		case claim.seenAt != s.tick:
			claim.blob.claims--
			delete(p.blobs, key)
			if claim.sent {
				left = append(left, key)
			}
		case !claim.sent:
			p.unsentBlobs = append(p.unsentBlobs, key)
		}
	}
	slices.SortFunc(left, world.BlobKey.Compare)
	for _, key := range left {
		p.send(transport.Ground, wire.Blobs.Append(s.scratch.bytes[:0], &wire.Blob{Key: key}))
	}
	slices.SortFunc(p.unsentBlobs, func(a, b world.BlobKey) int {
		return cmp.Or(cmp.Compare(p.blobs[a].distance, p.blobs[b].distance), a.Compare(b))
	})
}

// claimAlong claims the blobs around an eye and ahead of it.
func (s *streamer) claimAlong(p *player, c course) {
	layer, radius := c.source.Layer, c.radius
	stops := math.Round(fmath.Len(c.ahead) / max(radius, 1))
	half := mgl64.Vec2{radius + keepMargin*layer.Size, radius + keepMargin*layer.Size}
	for stop := 0.0; stop <= stops; stop++ {
		centre := fmath.AddScaled(c.from, c.ahead, stop/max(stops, 1))
		s.scratch.cells = c.source.AppendCells(s.scratch.cells[:0], fmath.Sub(centre, half), fmath.Add(centre, half))
		for _, cell := range s.scratch.cells {
			key, middle := c.source.Key(cell), layer.Middle(cell)
			wanted := p.blobs[key]
			if wanted == nil {
				if max(math.Abs(middle[0]-centre[0]), math.Abs(middle[1]-centre[1])) > radius+layer.Size/2 {
					continue
				}
				wanted = &claim{blob: s.blobs.get(key), source: c.source}
				wanted.blob.claims++
				p.blobs[key] = wanted
			}
			wanted.seenAt, wanted.distance = s.tick, fmath.Len(fmath.Sub(middle, c.from))
		}
	}
}

// requestBlobs has the nearest blobs that are yet to be sent made.
func (s *streamer) requestBlobs(p *player) {
	for _, key := range p.unsentBlobs[:min(len(p.unsentBlobs), jobsAtOnce)] {
		s.blobs.request(key, p.blobs[key])
	}
}

// sendBlob sends the nearest blob, and reports whether that was ready, and there was room for it.
func (s *streamer) sendBlob(p *player) bool {
	if len(p.unsentBlobs) == 0 || p.blobsSent >= p.blobLimit || p.blobs[p.unsentBlobs[0]].blob.data == nil {
		return false
	}
	p.flush()
	if !p.streamRoom(transport.Ground) {
		return false
	}
	key := p.unsentBlobs[0]
	claim := p.blobs[key]
	s.scratch.bytes = wire.Blobs.Append(s.scratch.bytes[:0], &wire.Blob{Key: key, Data: claim.blob.data})
	p.send(transport.Ground, s.scratch.bytes)
	p.blobsSent++
	claim.sent = true
	p.unsentBlobs = p.unsentBlobs[1:]
	p.groundLead = len(s.scratch.bytes)
	return true
}

// hasBlobsUnder reports whether a client has been sent all the blobs that an entity may touch.
func (s *streamer) hasBlobsUnder(p *player, e *world.Entity) bool {
	for _, layer := range s.World.Game.Layers {
		for key := range s.World.Ground.BlobsNear(layer, e.In(), e) {
			if blob, claim := s.World.Ground.Blob(key), p.blobs[key]; blob != nil && !blob.Bare && (claim == nil || !claim.sent) {
				return false
			}
		}
	}
	return true
}

func (p *player) resend(key world.BlobKey) {
	if claim := p.blobs[key]; claim != nil && claim.sent && claim.resends < maxResends {
		claim.sent, claim.resends = false, claim.resends+1
		p.unsentBlobs = append(p.unsentBlobs, key)
	}
}

func (p *player) releaseBlobs() {
	for _, claim := range p.blobs {
		claim.blob.claims--
	}
	p.blobs = nil
}
