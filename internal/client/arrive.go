package client

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/arrival"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems"
)

// mostPending is the backlog at which the server is told to stop sending spawns.
const mostPending = 2048

// arrivalKey names an entity, or a chunk of its frame's ground.
type arrivalKey struct {
	Entity game.ID
	Ground bool
	Chunk  terrain.Key
}

type offer = arrival.Offer[arrivalKey, wire.Spawn]

func entityKey(id game.ID) arrivalKey { return arrivalKey{Entity: id} }

func chunkKey(key game.GroundKey) arrivalKey { return arrivalKey{key.Frame, true, key.Key} }

func (k arrivalKey) String() string {
	if k.Ground {
		return fmt.Sprintf("chunk (%d, %d) of frame %d", k.Chunk.X, k.Chunk.Y, k.Entity)
	}
	return fmt.Sprintf("entity %d", k.Entity)
}

const groundKind = arrival.Kind(game.Kinds)

func arrivalKind(kind game.Kind) arrival.Kind { return arrival.Kind(kind) }

func (c *Client) newQueue() *arrival.Queue[arrivalKey, wire.Spawn] {
	queue := arrival.New[arrivalKey, wire.Spawn](arrival.Host[arrivalKey]{
		Present: func(key arrivalKey) bool {
			if key.Ground {
				return c.grounds[game.GroundKey{Frame: key.Entity, Key: key.Chunk}] != nil
			}
			return c.things[key.Entity] != nil
		},
		Distance: c.distanceFromAnchor,
		Report: func(key arrivalKey, err error) {
			c.counters.lastFailure = fmt.Sprintf("%s did not arrive: %v", key, err)
			c.log.Warn("an arrival failed", "what", key, "cause", err)
		},
		GameTime:  func() time.Duration { return c.plan.Now },
		Stopwatch: c.options.Stopwatch,
	}, arrival.Options{MaxPending: mostPending})
	queue.SetLoading(true)
	return queue
}

func (c *Client) distanceFromAnchor(parent arrivalKey, position [2]float64) float64 {
	frame, focus := c.World.Frame(parent.Entity), c.Stage.Focus
	if frame == nil || frame.Gone() || focus == nil || focus.In() == nil {
		return math.Inf(1)
	}
	anchor, known := c.anchors[frame]
	if !known {
		anchor = frames.ConvertPoint(focus.Body.State().Point(), focus.In(), frame)
		c.anchors[frame] = anchor
	}
	return fmath.Len(fmath.Sub(anchor, position))
}

func (c *Client) admitArrivals() {
	clear(c.anchors)
	c.require(c.Welcome.Pawn)
	c.require(c.watching)
	c.pump()
	c.World.ECS.Flush()
	c.finishLoading()
}

// require admits an entity now, with the frames around it, and reports whether it is in the world.
func (c *Client) require(id game.ID) bool {
	if id == 0 || c.things[id] != nil {
		return true
	}
	if c.queue.Value(entityKey(id)) == nil {
		return false
	}
	err := c.queue.Require(entityKey(id))
	c.World.ECS.Flush()
	return err == nil
}

func (c *Client) readSpawns(data []byte) error {
	for len(data) > 0 {
		spawn, rest, err := wire.ReadSpawn(data)
		if err != nil {
			return err
		}
		data = rest
		if t := c.things[spawn.Def.ID]; t != nil {
			c.hide(t)
		}
		if spawn.Gone {
			c.queue.Cancel(entityKey(spawn.Def.ID))
		} else {
			c.spawnsRead++
			c.offerEntity(spawn)
		}
	}
	return nil
}

// building is an entity on its way into the world.
type building struct {
	detail  *game.Detail
	hull    *game.Hull
	costume stage.Costume
	entity  *game.Entity
}

func (c *Client) offerEntity(spawn wire.Spawn) {
	b := &building{}
	o := offer{
		Key: entityKey(spawn.Def.ID), Parent: entityKey(game.ID(spawn.State.Frame)), Kind: arrivalKind(spawn.Def.Kind),
		Position: spawn.State.Point(), Value: spawn,
		Admit: func(spawn *wire.Spawn) (bool, error) { return c.build(b, spawn) },
	}
	if detail, kind, dresser := spawn.Detail, spawn.Def.Kind, c.Dresser; detail != nil {
		o.Prepare = func([]byte) (err error) {
			if b.detail, err = wire.ReadDetail(detail); err != nil || kind != game.KindShip {
				return err
			}
			if b.hull = game.NewHull(b.detail.Tiles); dresser != nil {
				b.costume = dresser.Hull(b.hull)
			}
			return nil
		}
		o.Done = func(outcome arrival.Outcome, _ error) {
			if outcome != arrival.Admitted && b.entity != nil {
				c.abandon(b)
			}
		}
	}
	c.queue.Offer(c.taped(o, nil))
}

// build does one slice of admitting an entity. A ship's colliders are the
// first, and its picture the rest; it goes on stage only when it is whole.
func (c *Client) build(b *building, spawn *wire.Spawn) (done bool, err error) {
	frame := c.World.Frame(game.ID(spawn.State.Frame))
	if frame == nil || frame.Gone() {
		return false, errors.New("what it is in has no inside")
	}
	if b.entity == nil {
		def, state := spawn.Def, spawn.State.State
		if def.Detail = b.detail; def.Detail != nil && def.Scripted() {
			state = def.Script.At(c.World.Time(c.Tick()))
		}
		if b.entity, err = c.World.Spawn(def, game.Birth{In: frame, State: state, Extra: spawn.State.Extra, Hull: b.hull}); err != nil {
			return false, err
		}
		if b.costume != nil {
			return false, nil
		}
	} else if !b.costume.Wear(b.entity.Frame) {
		return false, nil
	}
	c.show(b, frame, spawn)
	return true, nil
}

func (c *Client) abandon(b *building) {
	if b.costume != nil {
		b.costume.Remove()
	}
	c.World.Despawn(b.entity)
}

func (c *Client) show(b *building, frame *frames.Frame, spawn *wire.Spawn) {
	t := &thing{costume: b.costume, latest: spawn.State}
	t.Thing = stage.Thing{Entity: b.entity, Where: frame, State: spawn.State.State, Extra: spawn.State.Extra}
	t.Teleports = spawn.State.Teleports
	t.track.Add(prediction.Sample{Tick: spawn.Tick, Frame: frame, State: spawn.State.State})
	if b.costume != nil {
		c.World.ECS.Flush()
		c.placeStandIn(t) // updates may have come between the slices
	}
	c.things[t.ID] = t
	c.Stage.Add(&t.Thing)
	if t.Kind != game.KindProp || !atRest(t.State) {
		c.activate(t)
	}
	if t.ID == c.Welcome.Pawn && t.Kind == game.KindPawn {
		c.Stage.Pawn, c.Stage.Focus = &t.Thing, &t.Thing
	}
	c.World.Events.Arrived.Emit(systems.Arrived{Entity: t.Handle, Frame: systems.FrameID(spawn.State.Frame)})
}
