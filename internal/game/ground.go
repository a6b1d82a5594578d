package game

import (
	"fmt"
	"iter"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/physics"
)

// GroundKey names one chunk of one frame's ground.
type GroundKey struct {
	Frame ID
	terrain.Key
}

// chunk is ground that is in the world.
type chunk struct{ body *frames.Body } // nil if it has no surface

// Planet returns the shape of a planet's ground.
func (d Def) Planet() terrain.Planet {
	return terrain.Planet{Radius: d.Size, Seed: uint64(d.Seed), Relief: d.Relief, Plain: d.Plain}
}

// HasGround reports whether a chunk is in the world.
func (w *World) HasGround(key GroundKey) bool { return w.grounds[key] != nil }

// AddGround puts a chunk's colliders in the world.
func (w *World) AddGround(key GroundKey, shapes []physics.Shape) error {
	frame := w.Frame(key.Frame)
	if frame == nil || frame.Gone() {
		return fmt.Errorf("ground for frame %d, which is not there", key.Frame)
	}
	w.RemoveGround(key)
	ground := &chunk{}
	if len(shapes) > 0 {
		def := physics.BodyDef{Key: key.bodyKey(), Kind: physics.Static}
		def.Position = key.Corner()
		for _, shape := range shapes {
			shape.Category, shape.Restitution = GroupGround, 0.9
			def.Shapes = append(def.Shapes, shape)
		}
		var err error
		if ground.body, err = frame.Spawn(def); err != nil {
			return err
		}
	}
	w.grounds[key] = ground
	return nil
}

// RemoveGround takes a chunk out, if it is there.
func (w *World) RemoveGround(key GroundKey) {
	if ground := w.grounds[key]; ground != nil && ground.body != nil {
		ground.body.Despawn()
	}
	delete(w.grounds, key)
}

// bodyKey is a hash, so that both sides name a chunk's body alike whenever they load it.
func (k GroundKey) bodyKey() physics.Key {
	hash := uint64(k.Frame)
	for _, part := range [...]int64{0, k.X, k.Y} {
		hash = (hash ^ uint64(part)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	return physics.Key(hash>>2 | 1<<62) // above every entity's
}

// GroundNear yields the chunks of its frame that an entity's body could touch within two ticks.
func (w *World) GroundNear(e *Entity) iter.Seq[GroundKey] {
	const (
		margin   = 2    // m
		farthest = 1024 // m; what goes farther than this in two ticks may miss the ground
	)
	return func(yield func(GroundKey) bool) {
		frame, state, reach := w.FrameID(e.In()), e.Body.State(), e.Reach()+margin
		here := mgl64.Vec2(state.Point())
		ahead := fmath.Add(here, fmath.Limit(fmath.Scale(state.Velocity, 2*w.Delta), farthest))
		first := terrain.KeyAt(mgl64.Vec2{min(here[0], ahead[0]) - reach, min(here[1], ahead[1]) - reach})
		last := terrain.KeyAt(mgl64.Vec2{max(here[0], ahead[0]) + reach, max(here[1], ahead[1]) + reach})
		for y := first.Y; y <= last.Y; y++ {
			for x := first.X; x <= last.X; x++ {
				if !yield(GroundKey{frame, terrain.Key{X: x, Y: y}}) {
					return
				}
			}
		}
	}
}
