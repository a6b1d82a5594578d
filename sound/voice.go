package sound

import "math"

// glide is the share of the way to a new level, pitch or muffle that a voice goes in each block.
// That is a time constant of 17 ms, which hides the steps between drawn frames.
const glide = 0.15

// inaudible is a gain at which the loudest sample is under half a step of 16 bits.
const inaudible = 1.0 / 65536

// voice is a sound that is playing.
type voice struct {
	cue     Cue
	samples []int16
	length  int     // frames
	at      float64 // frames into the clip

	wanted, now tone
	low         [2]float32 // the two stages of the muffle's filter
	cued        bool       // a loop has been asked for in this update
	fading      bool       // it has been let go
}

// tone is what glides.
type tone struct {
	left, right float64
	step        float64 // frames of the clip for each frame of the mix
	muffle      float64
}

func newVoice(cue Cue) voice {
	samples := cue.Sound.clip.samples()
	v := voice{samples: samples, length: len(samples) / cue.Sound.clip.channels, cued: true}
	v.aim(cue)
	v.now = v.wanted
	if cue.Loop {
		v.now.left, v.now.right = 0, 0
		// Like engines that start together would sound as one, through a comb filter.
		_, phase := math.Modf(float64(cue.Source%4096) * math.Phi)
		v.at = phase * float64(v.length)
	}
	return v
}

func (v *voice) aim(cue Cue) {
	v.cue = cue
	v.wanted.left, v.wanted.right = cue.levels()
	v.wanted.step = cue.Sound.speed() * cue.Sound.clip.rate / Rate
	v.wanted.muffle = cue.muffle()
}

func (v *voice) release() {
	v.fading = true
	v.wanted.left, v.wanted.right = 0, 0
}

// worth says how much the voice would be missed. Most sounds die away, so one is worth less as it goes on.
func (v *voice) worth() float64 {
	level := v.wanted.left + v.wanted.right
	if v.cue.Loop {
		return level
	}
	left := 1 - v.at/float64(v.length)
	return level * left * left
}

func (v *voice) ended() bool {
	if v.fading && v.now.left+v.now.right < inaudible {
		return true
	}
	return !v.cue.Loop && v.at >= float64(v.length)
}

// addTo adds the voice's next block to a mix.
func (v *voice) addTo(mix *block) {
	from := v.now
	v.now.left += (v.wanted.left - from.left) * glide
	v.now.right += (v.wanted.right - from.right) * glide
	v.now.step += (v.wanted.step - from.step) * glide
	v.now.muffle += (v.wanted.muffle - from.muffle) * glide

	var first, second [blockFrames]float32
	v.resample(&first, 0)
	other := &first // the channel for the right ear
	if v.cue.Sound.clip.channels == 2 {
		v.resample(&second, 1)
		other = &second
	}
	if v.cue.Located && other != &first { // a place is a point, which has one channel
		for i := range first {
			first[i] = (first[i] + second[i]) / 2
		}
		other = &first
	}
	v.filter(&first)

	const scale = 1.0 / 32768
	left, leftSlope := float32(scale*from.left), float32(scale*(v.now.left-from.left)/blockFrames)
	right, rightSlope := float32(scale*from.right), float32(scale*(v.now.right-from.right)/blockFrames)
	for i := range first {
		left += leftSlope
		right += rightSlope
		mix[2*i] += first[i] * left
		mix[2*i+1] += other[i] * right
	}

	v.at += blockFrames * v.now.step
	if v.cue.Loop {
		v.at = math.Mod(v.at, float64(v.length))
	}
}

// resample reads a block of one channel at the voice's pitch, on a Catmull-Rom curve through the samples.
func (v *voice) resample(out *[blockFrames]float32, channel int) {
	stride := v.cue.Sound.clip.channels
	for i := range out {
		at := v.at + float64(i)*v.now.step
		frame := int(at)
		var near [4]float32
		if frame >= 1 && frame+2 < v.length {
			row := v.samples[(frame-1)*stride+channel:]
			near = [4]float32{float32(row[0]), float32(row[stride]), float32(row[2*stride]), float32(row[3*stride])}
		} else {
			for j := range near {
				near[j] = v.sampleAt(frame-1+j, channel)
			}
		}
		t := float32(at - float64(frame))
		cubic := 3*(near[1]-near[2]) + near[3] - near[0]
		square := 2*near[0] - 5*near[1] + 4*near[2] - near[3]
		out[i] = near[1] + 0.5*t*(near[2]-near[0]+t*(square+t*cubic))
	}
}

// sampleAt also reads past the ends, where a loop goes round and any other sound is silent.
func (v *voice) sampleAt(frame, channel int) float32 {
	if v.cue.Loop {
		frame = (frame + v.length) % v.length
	}
	if frame < 0 || frame >= v.length {
		return 0
	}
	return float32(v.samples[frame*v.cue.Sound.clip.channels+channel])
}

// filter takes the highs from a muffled voice, with two one-pole stages.
func (v *voice) filter(samples *[blockFrames]float32) {
	if v.now.muffle < 1e-3 {
		last := samples[blockFrames-1]
		v.low = [2]float32{last, last} // so that the filter can come in without a step
		return
	}
	cutoff := openCutoff * math.Pow(float64(muffledCutoff)/openCutoff, v.now.muffle)
	share := float32(1 - math.Exp(-2*math.Pi*cutoff/Rate))
	// The small term keeps silence from decaying into denormal numbers, which are very slow.
	const floor = 1e-6
	for i, sample := range samples {
		v.low[0] += (sample + floor - v.low[0]) * share
		v.low[1] += (v.low[0] - v.low[1]) * share
		samples[i] = v.low[1]
	}
}
