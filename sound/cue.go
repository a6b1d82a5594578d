package sound

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Location is where a sound is, as the listener has it.
type Location struct {
	Offset mgl64.Vec2 // m from the listener, with x to their right
	Radius float64    // m; distance is counted from the edge of a thing this large
	Muffle float64    // from 0, in the open, to 1, behind a thick wall
}

// Cue asks a [Mixer] for a sound.
type Cue struct {
	Sound Sound
	// Loop repeats the sound for as long as each update has a cue with the same recording and source.
	Loop bool
	// Located says that the sound comes from Location. Otherwise it is heard as it was recorded, as music is.
	Located  bool
	Location Location
	// Source names what makes the sound, or is zero.
	Source uint64
}

const (
	// widestPan leaves a little in the far ear, as a head does. A sound in one ear alone is tiring on headphones.
	widestPan = 0.8
	// loudest bounds a sound's own volume.
	loudest = 16
	// A full muffle leaves this share of the amplitude, and only what is under this frequency, in Hz.
	muffledGain   = 0.45
	muffledCutoff = 350
	openCutoff    = 20000
)

// levels returns the gain of each ear.
func (c *Cue) levels() (left, right float64) {
	gain := clamp(c.Sound.volume, 0, loudest)
	if !c.Located {
		return gain, gain
	}
	distance := c.Location.Offset.Len()
	share := max(distance-c.Location.Radius, 0) / c.Sound.reach
	if !(share >= 0 && share < 1) {
		return 0, 0
	}
	gain *= (1 - share) * (1 - share)
	gain *= 1 - (1-muffledGain)*c.muffle()

	// What is very near is in the middle, so it does not flip from ear to ear as it passes.
	near := c.Sound.reach/10 + c.Location.Radius
	pan := clamp(widestPan*c.Location.Offset[0]/math.Hypot(distance, near), -1, 1)
	// The two ears' power adds up to the same for any direction.
	return gain * math.Sqrt(1-pan), gain * math.Sqrt(1+pan)
}

func (c *Cue) muffle() float64 {
	if !c.Located {
		return 0
	}
	return clamp(c.Location.Muffle, 0, 1)
}
