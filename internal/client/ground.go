package client

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/arrival"
)

// ground is a chunk that has been admitted.
type ground struct {
	data    []byte // as it came, for a recording's keyframes
	costume stage.Costume
}

func (c *Client) readChunk(data []byte) error {
	chunk, err := wire.ReadChunk(data)
	if err != nil {
		return err
	}
	c.unload(chunk.Key)
	if len(chunk.Data) > 0 {
		c.chunksRead++
		c.offerChunk(chunk)
	}
	return nil
}

func (c *Client) unload(key game.GroundKey) {
	c.queue.Cancel(chunkKey(key))
	if g := c.grounds[key]; g != nil {
		delete(c.grounds, key)
		c.remove(chunkKey(key), groundKind, func() { c.takeDown(key, g) })
	}
}

func (c *Client) takeDown(key game.GroundKey, g *ground) {
	if c.World.RemoveGround(key); g.costume != nil {
		g.costume.Remove()
	}
}

func (c *Client) offerChunk(chunk wire.Chunk) {
	key, dresser := chunk.Key, c.Dresser
	var (
		g       ground
		built   terrain.Ground
		started bool
	)
	c.queue.Defer(c.taped(offer{
		Key: chunkKey(key), Parent: entityKey(key.Frame), Kind: groundKind,
		Position: fmath.Add(key.Corner(), mgl64.Vec2{terrain.ChunkSize / 2, terrain.ChunkSize / 2}),
		Prepare: func(payload []byte) error {
			voxels, err := c.codec.Decode(payload)
			if err != nil {
				return err
			}
			if voxels.Key != key.Key {
				return errors.New("it holds another chunk's voxels")
			}
			if g.data, built = payload, terrain.Build(voxels); dresser != nil {
				g.costume = dresser.Ground(key.Key, &built)
			}
			return nil
		},
		Admit: func(*wire.Spawn) (bool, error) {
			if !started {
				if err := c.World.AddGround(key, built.Shapes); err != nil {
					return false, err
				}
				started = true
			}
			if g.costume != nil && !g.costume.Wear(c.World.Frame(key.Frame)) {
				return false, nil
			}
			c.grounds[key] = &ground{g.data, g.costume}
			return true, nil
		},
		Done: func(outcome arrival.Outcome, _ error) {
			if outcome != arrival.Admitted && started {
				c.takeDown(key, &g)
			}
			if outcome == arrival.Failed {
				c.request(wire.Request{Resend: &key}) // the server bounds how often
			}
		},
	}, chunk.Data), arrival.Bytes(chunk.Data))
}

// requireGround lets no budget keep a floor from under something predicted.
func (c *Client) requireGround() {
	if c.queue.Stats().PendingLoads == 0 {
		return
	}
	for _, t := range c.predicted {
		for key := range c.World.GroundNear(t.Entity) {
			if c.queue.Value(chunkKey(key)) != nil {
				_ = c.queue.Require(chunkKey(key)) // the queue reports a failure itself
			}
		}
	}
}
