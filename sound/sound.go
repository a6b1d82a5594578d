package sound

import (
	"math"
	"sync"
)

// DefaultRange is how far a sound carries, in metres, until [Sound.Range] says otherwise.
const DefaultRange = 50.0

// Sound is a recording, and how to play it. Its methods return changed copies, which share the recording.
// The zero value is silence.
type Sound struct {
	clip          *clip
	volume, pitch float64
	reach         float64 // m
}

// clip is a recording. Samples are 16-bit, since a game's music would take twice the memory as floats.
type clip struct {
	rate     float64 // Hz
	channels int     // 1 or 2
	samples  func() []int16
}

// New returns a sound of one channel, with a sample rate in Hz and samples from -1 to 1.
// The function is called once, when the sound is first heard, so a run without sound pays nothing for it.
func New(rate int, samples func() []float64) Sound {
	return fromClip(&clip{rate: float64(max(rate, 1)), channels: 1, samples: sync.OnceValue(func() []int16 {
		made := samples()
		packed := make([]int16, len(made))
		for i, sample := range made {
			packed[i] = toInt16(sample)
		}
		return packed
	})})
}

func fromClip(c *clip) Sound { return Sound{clip: c, volume: 1, pitch: 1, reach: DefaultRange} }

// Volume returns the sound with its amplitude times a factor: 0 is silent, and 1 leaves it as it is.
func (s Sound) Volume(factor float64) Sound {
	s.volume *= factor
	return s
}

// Pitch returns the sound played faster by a factor: 2 is an octave higher. The result is kept from 1/8 to 8.
func (s Sound) Pitch(factor float64) Sound {
	s.pitch *= factor
	return s
}

// Range returns the sound with another distance, in metres, at which it has faded to nothing.
// At half of that it has a quarter of its amplitude.
func (s Sound) Range(metres float64) Sound {
	s.reach = metres
	return s
}

// Seconds returns how long the sound lasts at its pitch.
func (s Sound) Seconds() float64 {
	if s.clip == nil {
		return 0
	}
	return float64(len(s.clip.samples())/s.clip.channels) / (s.clip.rate * s.speed())
}

func (s Sound) speed() float64 { return clamp(s.pitch, 1.0/8, 8) }

// clamp gives low for NaN, so that no number from a game can spoil the mix.
func clamp(value, low, high float64) float64 {
	if value > low {
		return min(value, high)
	}
	return low
}

func toInt16(sample float64) int16 {
	if math.IsNaN(sample) {
		return 0
	}
	return int16(clamp(math.Round(sample*32768), math.MinInt16, math.MaxInt16))
}
