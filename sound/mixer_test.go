package sound

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// sine is a second of a sine of amplitude 0.5, at a sample rate that is not the mix's.
func sine(hertz float64) Sound {
	const rate = 22050
	return New(rate, func() []float64 {
		samples := make([]float64, rate)
		for i := range samples {
			samples[i] = 0.5 * math.Sin(2*math.Pi*hertz*float64(i)/rate)
		}
		return samples
	})
}

// run mixes some drawn frames of 1/60 s.
func run(m *Mixer, frames int, cues func(frame int) []Cue) (mix []float32) {
	for frame := range frames {
		m.Update(cues(frame), nil)
		piece := make([]float32, 2*Rate/60)
		m.Read(piece)
		mix = append(mix, piece...)
	}
	return mix
}

// settled returns the amplitude in each ear of a sine that has looped for long enough.
func settled(cue Cue) (left, right float64) {
	cue.Loop = true
	mix := run(NewMixer(1), 30, func(int) []Cue { return []Cue{cue} })[Rate/2:]
	for i := 0; i < len(mix); i += 2 {
		left += float64(mix[i] * mix[i])
		right += float64(mix[i+1] * mix[i+1])
	}
	return math.Sqrt(4 * left / float64(len(mix))), math.Sqrt(4 * right / float64(len(mix)))
}

func at(s Sound, x, y float64) Cue {
	return Cue{Sound: s, Located: true, Location: Location{Offset: mgl64.Vec2{x, y}}}
}

func TestASoundIsPlayedOnceAtItsPitch(t *testing.T) {
	m := NewMixer(1)
	m.Update([]Cue{{Sound: sine(440).Pitch(2).Volume(0.5)}}, nil)
	mix := make([]float32, 2*Rate)
	m.Read(mix)
	for frame := 4; frame < Rate-blockFrames; frame++ {
		want := 0.25 * math.Sin(2*math.Pi*880*float64(frame)/Rate)
		if frame > Rate/2 {
			want = 0
		}
		if got := float64(mix[2*(frame+blockFrames)]); math.Abs(got-want) > 1e-4 && math.Abs(float64(frame-Rate/2)) > 4 {
			t.Fatalf("frame %d is %v, want %v", frame, got, want)
		}
	}
	if m.Voices() != 0 {
		t.Error("it still has its voice")
	}
}

func TestLoudnessAndDirectionFollowThePlace(t *testing.T) {
	s := sine(400).Range(40)
	for _, c := range []struct{ x, y, amplitude float64 }{{0, 0, 0.5}, {0, 20, 0.125}, {-20, 0, 0.125}, {8, 6, 0.28125}, {40, 0, 0}, {1e300, 0, 0}} {
		left, right := settled(at(s, c.x, c.y))
		if got := math.Hypot(left, right) / math.Sqrt2; math.Abs(got-c.amplitude) > 1e-3 {
			t.Errorf("at %v, %v the amplitude is %v, want %v", c.x, c.y, got, c.amplitude)
		}
		if c.amplitude > 0 && (c.x < 0 != (left > 1.5*right) || c.x > 0 != (right > 1.5*left)) {
			t.Errorf("at %v, %v the left has %v and the right %v", c.x, c.y, left, right)
		}
	}
}

func TestAMuffleTakesTheHighs(t *testing.T) {
	through := func(hertz float64) float64 {
		left, _ := settled(Cue{Sound: sine(hertz), Located: true, Location: Location{Muffle: 1}})
		return left / 0.5
	}
	// Two one-pole stages pass 1/(1 + (f/cutoff)²).
	for _, hertz := range []float64{100, 3000} {
		if got, want := through(hertz), 0.45/(1+hertz*hertz/(350*350)); math.Abs(got/want-1) > 0.03 {
			t.Errorf("%v Hz is let through by %v, want %v", hertz, got, want)
		}
	}
}

// steepest returns the largest second difference of either ear. A sine's is its amplitude times (2πf/Rate)², and a click's is its own size.
func steepest(mix []float32) (most float64) {
	for i := 4; i < len(mix); i++ {
		most = max(most, math.Abs(float64(mix[i]-2*mix[i-2]+mix[i-4])))
	}
	return most
}

func TestLoopsStartChangeAndStopWithoutAClick(t *testing.T) {
	random, s, m := rand.New(rand.NewPCG(3, 4)), sine(100), NewMixer(1)
	mix := run(m, 200, func(frame int) []Cue {
		m.SetVolume(random.Float64())
		if frame%20 > 15 || frame > 170 {
			return nil
		}
		cue := at(s.Volume(random.Float64()).Pitch(0.5+random.Float64()), 20*random.NormFloat64(), 0)
		cue.Loop, cue.Source, cue.Location.Muffle = true, 7, float64(frame/7%2)
		return []Cue{cue}
	})
	if got := steepest(mix); got == 0 || got > 2e-3 {
		t.Errorf("the steepest bend is %v", got)
	}
	if len(m.voices) != 0 {
		t.Error("the loop has not ended")
	}
}

func TestAStormKeepsToItsVoicesAndDoesNotClip(t *testing.T) {
	random, bang, m := rand.New(rand.NewPCG(5, 6)), sine(100), NewMixer(1)
	most := 0
	mix := run(m, 60, func(int) (cues []Cue) {
		most = max(most, m.Voices())
		if len(m.voices) > MaxVoices+maxFading {
			t.Fatalf("%d voices are mixed", len(m.voices))
		}
		for range 500 {
			cues = append(cues, at(bang.Volume(4*random.Float64()), 10*random.NormFloat64(), 0))
		}
		return append(cues, at(bang.Volume(math.NaN()), 0, 0), at(bang.Pitch(math.Inf(1)).Range(-1), math.NaN(), 0), Cue{})
	})
	var peak float64
	for _, sample := range mix {
		peak = max(peak, math.Abs(float64(sample)))
	}
	if most != MaxVoices || !(peak > 0.8 && peak <= Ceiling) {
		t.Errorf("%d voices, and a peak of %v", most, peak)
	}
	// Cutting the peaks off a mix this loud would bend it by over 0.1.
	if got := steepest(mix); got > 0.03 {
		t.Errorf("the steepest bend is %v", got)
	}
}

func TestTheLoudestLoopsHaveTheVoices(t *testing.T) {
	s, m := sine(200), NewMixer(1)
	run(m, 60, func(frame int) (cues []Cue) {
		for i := range min(frame*4, 100) { // louder ones keep coming
			cues = append(cues, Cue{Sound: s.Volume(math.Pow(1.01, float64(i*i)/10) / 7500), Loop: true, Source: uint64(i)})
		}
		return cues
	})
	for _, v := range m.voices {
		if v.cue.Source < 100-MaxVoices-2 {
			t.Errorf("loop %d of 100 is playing", v.cue.Source)
		}
	}
	if len(m.voices) != MaxVoices {
		t.Errorf("%d voices", len(m.voices))
	}
}

func BenchmarkEveryVoiceForADrawnFrame(b *testing.B) {
	s, m, mix := sine(200), NewMixer(1), make([]float32, 2*Rate/60)
	cues := make([]Cue, MaxVoices)
	for i := range cues {
		cues[i] = Cue{Sound: s, Loop: true, Source: uint64(i), Located: true, Location: Location{Muffle: float64(i % 2)}}
	}
	for b.Loop() {
		m.Update(cues, nil)
		m.Read(mix)
	}
}
