package server

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

const (
	jobsAtOnce = 256
	// keptTicks is how long a blob that nothing needs is kept, and how often that is looked at.
	keptTicks = 120
)

// blobs makes blobs: at once for a body that is about to touch one, and on a worker for a client that will want it.
type blobs struct {
	world *world.World
	known map[world.BlobKey]*blob
	err   error // of the last that could not be made
	// note is told of each that has been packed and, with no data, of its end.
	note func(key world.BlobKey, data []byte)

	queue   chan func()
	results chan packed
	running int
	due     int // those of them that were ordered before this tick
	jobs    sync.WaitGroup
	worker  sync.WaitGroup
	encoded []byte // the worker's alone

	bodies []*frames.Body
	frames []*frames.Frame
}

type blob struct {
	data      []byte // packed; nil until a worker has made it
	ordered   bool
	supported bool // its colliders, if it has any, are in the world
	claims    int  // clients that have it, or wait for it
	neededAt  uint64
}

type packed struct {
	key  world.BlobKey
	data []byte
}

func newBlobs(w *world.World) *blobs {
	return &blobs{world: w, known: map[world.BlobKey]*blob{}, results: make(chan packed, jobsAtOnce)}
}

func (b *blobs) close() {
	if b.queue != nil {
		close(b.queue)
		b.worker.Wait()
		b.queue = nil
	}
}

func (b *blobs) get(key world.BlobKey) *blob {
	found := b.known[key]
	if found == nil {
		found = &blob{}
		b.known[key] = found
	}
	return found
}

// request has a worker pack a blob, unless that is done or the workers are full.
func (b *blobs) request(key world.BlobKey, c *claim) {
	if c.blob.ordered || b.running >= jobsAtOnce {
		return
	}
	if b.queue == nil {
		queue := make(chan func(), jobsAtOnce)
		b.queue = queue
		b.worker.Go(func() {
			for job := range queue {
				job()
			}
		})
	}
	c.blob.ordered = true
	b.running++
	b.jobs.Add(1)
	source := c.source
	b.queue <- func() {
		b.encoded = source.Layer.Codec.Append(b.encoded[:0], source.Make(key.Cell))
		b.results <- packed{key, world.PackBlob(b.encoded)}
		b.jobs.Done()
	}
}

// collect leaves what was ordered in this tick for the next, so that a run on virtual time repeats.
func (b *blobs) collect() {
	defer func() { b.due = b.running }()
	for range min(len(b.results), b.due) {
		result := <-b.results
		b.running--
		if found := b.known[result.key]; found != nil {
			found.data = result.data
			b.note(result.key, result.data)
		}
	}
}

// supportBodies gives every moving body the blobs that it could reach in the next few ticks.
func (s *Server) supportBodies() {
	b := s.blobs
	for i := range s.World.Sources {
		source := &s.World.Sources[i]
		frame := s.World.Frame(source.Frame)
		if frame == nil || source.Layer.Shapes == nil {
			continue
		}
		// A body touches the ground of other frames too, as through a hatch.
		b.frames = frame.AppendNear(b.frames[:0], frames.Pose{}, source.Reach)
		for _, near := range b.frames {
			if carrier := near.Carrier(); near != frame && carrier != nil && carrier.Kind() == physics.Dynamic && !carrier.Asleep() && !near.Contains(frame) {
				continue // the ground under its carrier will do
			}
			b.supportIn(near, source, frame)
		}
	}
	if s.tick%keptTicks == 0 {
		b.evict(s.tick)
	}
	if b.err != nil {
		s.log.Error("a blob cannot be made", "cause", b.err)
		b.err = nil
	}
}

// supportIn passes over the bodies that will stay well within what was loaded for them lately.
func (b *blobs) supportIn(near *frames.Frame, source *world.Source, frame *frames.Frame) {
	const slack = 1 // m, of the margin of World.BlobsNear
	w, base := b.world, frames.Convert(frames.State{}, near, frame)
	origin, drift := base.Point(), fmath.Len(base.Velocity)
	sin, cos := fmath.Sincos(base.Angle)
	b.bodies = near.AppendMoving(b.bodies[:0])
	for _, body := range b.bodies {
		if body.Frame() != near || body.Kind() != physics.Dynamic {
			continue
		}
		velocity := body.SimState().Velocity
		speed := math.Abs(velocity[0]) + math.Abs(velocity[1]) + drift
		if base.Spin != 0 {
			speed += float64(math.Abs(base.Spin) * fmath.Len(body.State().Position))
		}
		// One that drifts slowly, in free flight, takes turns.
		ticksAhead := 2.0
		if body.Flies() && w.Time(coastTurns)*speed < slack/4.0 {
			if (w.Step.Tick+uint64(body.Key()))%coastTurns != 0 {
				continue
			}
			ticksAhead += coastTurns
		}
		e := w.Of(body.Key())
		if e.Published == nil {
			continue
		}
		last, point := &e.Published.Footing, fmath.Add(origin, fmath.Turn(body.State().Position, sin, cos))
		if last.Source != source || w.Step.Tick-last.Tick > keptTicks/2 || fmath.Len(fmath.Sub(point, last.Point))+float64(ticksAhead*w.Step.Delta*speed) > slack {
			*last = world.Footing{Source: source, Point: point, Tick: w.Step.Tick}
			b.support(source, frame, e)
		}
	}
}

// supportAround does the same for an entity that has just come to where it is.
func (b *blobs) supportAround(e *world.Entity) {
	if e.Body == nil || e.Body.Kind() != physics.Dynamic || e.Body.Asleep() {
		return
	}
	for i := range b.world.Sources {
		if source := &b.world.Sources[i]; source.Layer.Shapes != nil && b.world.Frame(source.Frame) != nil {
			b.support(source, b.world.Frame(source.Frame), e)
		}
	}
}

func (b *blobs) support(source *world.Source, frame *frames.Frame, e *world.Entity) {
	state := frames.Convert(e.Body.State(), e.In(), frame)
	if fmath.Len(state.Point()) > source.Reach+e.Reach+source.Layer.Size+2*b.world.Step.Delta*fmath.Len(state.Velocity) {
		return
	}
	for key := range b.world.Ground.BlobsNear(source.Layer, frame, e) {
		b.supportCell(source, key)
	}
}

// supportSaved loads the colliders of a blob that had them when the world was saved.
func (b *blobs) supportSaved(key world.BlobKey) {
	for i := range b.world.Sources {
		if source := &b.world.Sources[i]; source.Key(key.Cell) == key && source.Layer.Shapes != nil && b.world.Frame(key.Frame) != nil {
			b.supportCell(source, key)
		}
	}
}

func (b *blobs) supportCell(source *world.Source, key world.BlobKey) {
	found := b.get(key)
	if middle := source.Layer.Middle(key.Cell); !found.supported && slices.Contains(source.AppendCells(nil, middle, middle), key.Cell) {
		b.addColliders(source, key)
	}
	found.supported, found.neededAt = true, b.world.Step.Tick
}

func (b *blobs) addColliders(source *world.Source, key world.BlobKey) {
	value := source.Make(key.Cell)
	err := world.Prepare(value)
	if err == nil {
		_, err = b.world.Ground.AddBlob(key, source.Layer.Shapes(key.Cell, value), nil)
	}
	if err != nil {
		b.err = fmt.Errorf("%s at %v: %w", source.Layer, key.Cell, err)
	}
}

func (b *blobs) evict(tick uint64) {
	var unneeded []world.BlobKey
	for key, found := range b.known {
		if (found.claims == 0 || found.supported) && tick-found.neededAt >= keptTicks && !b.bears(key) {
			unneeded = append(unneeded, key)
		}
	}
	slices.SortFunc(unneeded, world.BlobKey.Compare) // so that a run repeats
	for _, key := range unneeded {
		// Colliders come and go by the bodies alone, so that the rules never depend on who is looking.
		found := b.known[key]
		b.world.Ground.RemoveBlob(key)
		found.supported = false
		if found.claims > 0 {
			continue
		}
		delete(b.known, key)
		if found.data != nil {
			b.note(key, nil)
		}
	}
}

// bears reports whether an entity is on a blob. What sleeps there must find it on waking.
func (b *blobs) bears(key world.BlobKey) bool {
	frame, layer := b.world.Frame(key.Frame), b.world.Game.Layers[key.Layer]
	if frame == nil || b.world.Ground.Blob(key) == nil {
		return false
	}
	low := frames.Local(fmath.Sub(layer.Corner(key.Cell), mgl64.Vec2{1, 1}))
	b.bodies = frame.AppendInBox(b.bodies[:0], low, fmath.Add(low, mgl64.Vec2{layer.Size + 2, layer.Size + 2}), physics.All)
	return slices.ContainsFunc(b.bodies, func(body *frames.Body) bool { return b.world.Of(body.Key()) != nil })
}
