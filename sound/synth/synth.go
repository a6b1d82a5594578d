// Package synth makes sounds from formulas, so that a game needs no files for them, and a browser downloads none.
//
// A [Wave] is a signal. Build one from [Noise] and [Sine], shape it with its methods, add waves with [Mix],
// and make a sound of it with [Wave.Once] or [Wave.Loop]. The same formula always gives the same sound.
package synth

import (
	"math"
	"math/rand/v2"

	"github.com/orrery/orrery/sound"
)

// rate is the sample rate, in Hz.
const rate = 32000

// Wave returns a signal's first samples. There are 32,000 a second.
type Wave func(count int) []float64

// Formula returns the wave that a function of the time in seconds gives.
func Formula(at func(seconds float64) float64) Wave {
	return func(count int) []float64 {
		samples := make([]float64, count)
		for i := range samples {
			samples[i] = at(float64(i) / rate)
		}
		return samples
	}
}

// Noise returns white noise from -1 to 1. Each seed gives another.
func Noise(seed uint64) Wave {
	return func(count int) []float64 {
		random := rand.New(rand.NewPCG(seed, 0))
		return Formula(func(float64) float64 { return 2*random.Float64() - 1 })(count)
	}
}

// Sine returns a pure tone.
func Sine(hertz float64) Wave {
	return Formula(func(t float64) float64 { return math.Sin(2 * math.Pi * hertz * t) })
}

// Sweep returns a tone that starts at one frequency and settles on another, two thirds of the way in some seconds.
func Sweep(from, to, seconds float64) Wave {
	return Formula(func(t float64) float64 {
		turns := to*t + (from-to)*seconds*(1-math.Exp(-t/seconds))
		return math.Sin(2 * math.Pi * turns)
	})
}

// Mix returns the sum of some waves.
func Mix(waves ...Wave) Wave {
	return func(count int) []float64 {
		sum := make([]float64, count)
		for _, wave := range waves {
			for i, sample := range wave(count) {
				sum[i] += sample
			}
		}
		return sum
	}
}

// Shape returns the wave times a function of the time in seconds.
func (w Wave) Shape(gain func(seconds float64) float64) Wave {
	return func(count int) []float64 {
		samples := w(count)
		for i := range samples {
			samples[i] *= gain(float64(i) / rate)
		}
		return samples
	}
}

// Gain returns the wave times a factor.
func (w Wave) Gain(factor float64) Wave { return w.Shape(func(float64) float64 { return factor }) }

// Envelope returns the wave swelling for some seconds, and then falling to a third in each span of decay seconds.
func (w Wave) Envelope(attack, decay float64) Wave {
	return w.Shape(func(t float64) float64 {
		if t < attack {
			return smoothstep(t / attack)
		}
		return math.Exp((attack - t) / decay)
	})
}

// Tremolo returns the wave with its loudness dipping by a depth from 0 to 1, some times a second.
func (w Wave) Tremolo(hertz, depth float64) Wave {
	return w.Shape(func(t float64) float64 { return 1 - depth*(1+math.Cos(2*math.Pi*hertz*t))/2 })
}

// Delay returns the wave after some seconds of silence.
func (w Wave) Delay(seconds float64) Wave {
	return func(count int) []float64 {
		gap := min(max(int(seconds*rate), 0), count)
		return append(make([]float64, gap, count), w(count-gap)...)
	}
}

// LowPass returns the wave without what is above a frequency. Noise becomes a rumble.
func (w Wave) LowPass(hertz float64) Wave { return w.filter(hertz, math.Sqrt2/2, false) }

// BandPass returns what is near a frequency. A sharpness of 1 leaves a broad hiss of noise, and one of 20 nearly a tone.
func (w Wave) BandPass(hertz, sharpness float64) Wave { return w.filter(hertz, sharpness, true) }

// filter is a state-variable filter integrated by the trapezoid rule, which is stable at any frequency.
func (w Wave) filter(hertz, sharpness float64, bandOnly bool) Wave {
	step := math.Tan(math.Pi * min(hertz/rate, 0.49))
	damping := 1 / sharpness
	return func(count int) []float64 {
		samples := w(count)
		var bandState, lowState float64
		for i, sample := range samples {
			band := (bandState + step*(sample-lowState)) / (1 + step*(step+damping))
			low := lowState + step*band
			bandState, lowState = 2*band-bandState, 2*low-lowState
			samples[i] = low
			if bandOnly {
				samples[i] = damping * band
			}
		}
		return samples
	}
}

// Once returns the wave's first seconds as a sound with a peak of 1. Its ends are faded, so that they do not click.
func (w Wave) Once(seconds float64) sound.Sound {
	const fadeIn = 0.001 // s
	fadeOut := seconds / 4
	faded := w.Shape(func(t float64) float64 { return smoothstep(t/fadeIn) * smoothstep((seconds-t)/fadeOut) })
	return sound.New(rate, func() []float64 { return normalise(faded(max(int(seconds*rate), 0))) })
}

// Loop returns some seconds of the wave as a sound with a peak of 1, whose end runs on into its start.
// A tone in it should make a whole number of turns in that time, or it will waver at the seam.
func (w Wave) Loop(seconds float64) sound.Sound {
	return sound.New(rate, func() []float64 {
		count := max(int(math.Round(seconds*rate)), 0)
		seam := count / 8
		samples := w(count + seam)
		for i, beyond := range samples[count:] {
			share := smoothstep(float64(i) / float64(seam))
			samples[i] = share*samples[i] + (1-share)*beyond
		}
		return normalise(samples[:count])
	})
}

func smoothstep(x float64) float64 {
	x = min(max(x, 0), 1)
	return x * x * (3 - 2*x)
}

func normalise(samples []float64) []float64 {
	peak := 1e-9
	for _, sample := range samples {
		peak = max(peak, math.Abs(sample))
	}
	for i := range samples {
		samples[i] /= peak
	}
	return samples
}
