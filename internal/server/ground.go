package server

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/physics"
)

const (
	jobsAtOnce = 256
	// keptTicks is how long a chunk that nothing needs is kept, and how often that is looked at.
	keptTicks = 120
)

// ground generates chunks: at once for a body that is about to touch one, and
// on a worker for a client that will want it.
type ground struct {
	world  *game.World
	fields map[game.ID]*terrain.Field
	order  []game.ID // of the fields
	codec  *terrain.Codec
	chunks map[game.GroundKey]*chunk

	queue   chan game.GroundKey
	results chan encoded
	running int
	jobs    sync.WaitGroup
	worker  sync.WaitGroup
	bodies  []*frames.Body
}

type chunk struct {
	data      []byte // encoded; nil until a worker has made it
	ordered   bool
	supported bool // its colliders, if it has any, are in the world
	claims    int  // clients that have it, or wait for it
	neededAt  uint64
}

type encoded struct {
	key  game.GroundKey
	data []byte
}

func newGround(world *game.World, s *scenario.Scenario) (*ground, error) {
	g := &ground{
		world: world, fields: map[game.ID]*terrain.Field{}, codec: terrain.NewCodec(), chunks: map[game.GroundKey]*chunk{},
		queue: make(chan game.GroundKey, jobsAtOnce), results: make(chan encoded, jobsAtOnce),
	}
	asteroids := map[game.ID][]terrain.Asteroid{}
	for _, planet := range s.Planets {
		asteroids[world.FrameID(world.FrameNamed(planet.Name))] = nil
	}
	for i, a := range s.Asteroids {
		frame := world.FrameID(world.FrameNamed(a.Frame))
		for n, centre := range a.Positions(a.Position, 3*a.Radius, s.Seed+int64(i)) {
			asteroids[frame] = append(asteroids[frame], terrain.Asteroid{Centre: centre, Radius: a.Radius, Seed: uint64(s.Seed) + uint64(i)<<32 + uint64(n)})
		}
	}
	g.order = slices.Sorted(maps.Keys(asteroids))
	for _, frame := range g.order {
		var planet terrain.Planet
		if owner := world.Entity(frame); owner != nil && owner.Kind == game.KindPlanet {
			planet = owner.Planet()
		}
		field, err := terrain.NewField(planet, asteroids[frame])
		if err != nil {
			return nil, fmt.Errorf("the ground of %q: %w", world.Frame(frame).Name(), err)
		}
		g.fields[frame] = field
	}
	g.worker.Go(func() {
		for key := range g.queue {
			g.results <- encoded{key, g.codec.Encode(nil, g.fields[key.Frame].Generate(key.Key))}
			g.jobs.Done()
		}
	})
	return g, nil
}

func (g *ground) close() {
	if g.queue != nil {
		close(g.queue)
		g.worker.Wait()
		g.queue = nil
	}
}

func (g *ground) chunk(key game.GroundKey) *chunk {
	c := g.chunks[key]
	if c == nil {
		c = &chunk{}
		g.chunks[key] = c
	}
	return c
}

// request has a worker encode a chunk, unless that is done or the workers are full.
func (g *ground) request(key game.GroundKey, c *chunk) {
	if !c.ordered && g.running < jobsAtOnce {
		c.ordered = true
		g.running++
		g.jobs.Add(1)
		g.queue <- key
	}
}

func (g *ground) collect() {
	for range len(g.results) {
		result := <-g.results
		if g.running--; g.chunks[result.key] != nil {
			g.chunks[result.key].data = result.data
		}
	}
}

// support gives every moving body the ground that it could reach in the next few ticks.
func (g *ground) support(tick uint64) {
	for _, id := range g.order {
		frame := g.world.Frame(id)
		if frame == nil {
			continue
		}
		g.bodies = frame.AppendMoving(g.bodies[:0])
		for _, body := range g.bodies {
			if body.Frame() == frame && body.Kind() == physics.Dynamic {
				g.supportAround(g.world.Of(body), tick)
			}
		}
	}
	if tick%keptTicks == 0 {
		g.evict(tick)
	}
}

func (g *ground) supportAround(e *game.Entity, tick uint64) {
	for key := range g.world.GroundNear(e) {
		c := g.chunk(key)
		if field := g.fields[key.Frame]; !c.supported && field.HasSurface(key.Key) {
			if err := g.world.AddGround(key, terrain.Colliders(field.Generate(key.Key))); err != nil {
				panic(err) // generated ground is always a valid chain
			}
		}
		c.supported, c.neededAt = true, tick
	}
}

func (g *ground) evict(tick uint64) {
	for key, c := range g.chunks {
		if c.claims > 0 || tick-c.neededAt < keptTicks {
			continue
		}
		if frame := g.world.Frame(key.Frame); frame != nil && g.world.HasGround(key) {
			// What sleeps on it must find it there on waking.
			low := frames.Local(fmath.Sub(key.Corner(), mgl64.Vec2{1, 1}))
			high := fmath.Add(low, mgl64.Vec2{terrain.ChunkSize + 2, terrain.ChunkSize + 2})
			if g.bodies = frame.AppendInBox(g.bodies[:0], low, high, ^game.GroupGround); len(g.bodies) > 0 {
				continue
			}
		}
		g.world.RemoveGround(key)
		delete(g.chunks, key)
	}
}
