package wire

import (
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/world"
)

// Item is one part of a message of the spawn stream, with one field set.
type Item struct {
	Spawn  *world.Record
	Gone   *Gone
	Update *world.Update // one that is too large for a snapshot, or must not be rounded
	Exact  *Exact
	Patch  *Patch
	Fired  *Fired
}

// Gone takes an entity from a client.
type Gone struct {
	ID   world.ID
	Tick uint64 // in which it was despawned; zero if it has only passed out of sight
}

// Exact is a record that belongs to the snapshot of a tick, and is too large for it.
type Exact struct {
	Tick uint64
	world.Exact
}

// Fired is one firing of an effect.
type Fired struct {
	Value
	Tick       uint64
	Entity, In world.ID
	Pose       frames.Pose
}

// Blob is a message of the ground stream: a blob to load or, with no data, to unload.
type Blob struct {
	Key  world.BlobKey
	Data []byte // as world.PackBlob gives it
}

// The codecs of the two streams.
var (
	Items = codec.Of[Item]()
	Blobs = codec.Of[Blob]()
)
