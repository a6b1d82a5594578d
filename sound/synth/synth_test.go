package synth

import (
	"math"
	"testing"

	"github.com/orrery/orrery/sound"
)

func amplitude(w Wave) (peak float64) {
	for _, sample := range w(rate / 2)[rate/4:] {
		peak = max(peak, math.Abs(sample))
	}
	return peak
}

func TestFiltersPassWhatTheirFormulasSay(t *testing.T) {
	for _, hertz := range []float64{50, 190, 700} {
		ratio := hertz / 190
		low, band := 1/math.Sqrt(1+math.Pow(ratio, 4)), 1/math.Hypot(1, 3*(ratio-1/ratio))
		if got := amplitude(Sine(hertz).LowPass(190)); math.Abs(got/low-1) > 0.01 {
			t.Errorf("the low pass gives %v at %v Hz, want %v", got, hertz, low)
		}
		if got := amplitude(Sine(hertz).BandPass(190, 3)); math.Abs(got/band-1) > 0.01 {
			t.Errorf("the band pass gives %v at %v Hz, want %v", got, hertz, band)
		}
	}
}

func TestEndsAndSeamsDoNotClick(t *testing.T) {
	// It neither starts nor ends near zero, and is cut off within a turn.
	wave := Formula(func(t float64) float64 { return math.Cos(2 * math.Pi * 52 * t) })
	for _, cue := range []sound.Cue{{Sound: wave.Once(0.2)}, {Sound: wave.Loop(0.2), Loop: true}} {
		mixer, mix := sound.NewMixer(1), make([]float32, sound.Rate)
		cue.Sound = cue.Sound.Volume(0.5)
		mixer.Update([]sound.Cue{cue}, nil)
		mixer.Read(mix)
		var peak, step float64
		for i := 2; i < len(mix); i++ {
			peak, step = max(peak, float64(mix[i])), max(step, math.Abs(float64(mix[i]-mix[i-2])))
		}
		if math.Abs(peak-0.5) > 0.01 || step > 0.02 {
			t.Errorf("as a loop %v: a peak of %v, and a step of %v", cue.Loop, peak, step)
		}
	}
}
