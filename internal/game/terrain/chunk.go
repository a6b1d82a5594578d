// Package terrain makes the ground of planets and asteroids out of voxels.
//
// The server makes a [Field] with [NewField], finds chunks with AppendChunks,
// calls Generate, and sends what [Pack] gives. Both sides call [Build] for
// colliders, outlines and a mesh, and get the same bits. [Planet.Height] is the
// same surface without the voxels. Everything is safe from several goroutines.
package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// ChunkSize is a chunk's side in metres, and in voxels.
	ChunkSize = 64
	// MaxDepth is the depth in metres beyond which all ground counts the same.
	MaxDepth = 16

	// A chunk's samples run from -1 to 65. The cell beyond each side says how an
	// outline goes on.
	side    = ChunkSize + 3
	samples = side * side

	densityPerMetre = 1024
	maxAltitude     = 4 // m; all air above counts the same
)

// Key names the chunk whose lower left corner is at (X, Y) × ChunkSize, frame-local.
type Key struct{ X, Y int64 }

// KeyAt returns the key of the chunk that holds a point.
func KeyAt(point mgl64.Vec2) Key {
	// Converting a float beyond an int64 differs between processors.
	const limit = 1 << 55
	index := func(x float64) int64 { return int64(min(max(math.Floor(x/ChunkSize), -limit), limit)) }
	return Key{index(point[0]), index(point[1])}
}

// Corner returns the chunk's lower left corner.
func (k Key) Corner() mgl64.Vec2 {
	return mgl64.Vec2{float64(float64(k.X) * ChunkSize), float64(float64(k.Y) * ChunkSize)}
}

// Material is what a voxel is made of.
type Material uint8

// The materials of a planet from the top down, and the crust of an asteroid.
const (
	Air Material = iota
	Topsoil
	Soil
	Rock
	Ore
	Regolith

	// MaterialCount is the length of a table indexed by Material.
	MaterialCount = iota
)

// Chunk is a square of voxels, sampled at whole metres.
type Chunk struct {
	Key      Key
	density  [samples]int16 // depth below the surface, in 1/1024 m; solid above zero
	material [samples]Material
}

// sampleAt returns the index of the sample x and y metres from the corner.
func sampleAt(x, y int) int { return (y+1)*side + x + 1 }
