package sound

import (
	"cmp"
	"slices"
	"sync"
)

const (
	// Rate is the mix's sample rate, in Hz.
	Rate = 48000
	// MaxVoices is how many sounds play at once. Past that, the quietest give way.
	MaxVoices = 32
	// Ceiling is the largest sample in a mix, 1 dB under full scale.
	Ceiling = 0.89

	// maxFading bounds the voices that are fading out beside those, since to cut one off would click.
	maxFading = 16
	// maxStarts is how many sounds start in one update. The ear takes more for one loud noise, and they would leave no room for the next.
	maxStarts = 8
	// stealMargin is how much louder a sound must be to take another's voice, so that two loops do not take turns.
	stealMargin = 1.25

	blockFrames = 128
	// recovery is the share of the way back to full gain that the limiter goes in each block: a time constant of 0.27 s.
	recovery = 0.01
)

// block is 2.7 ms of the mix, left and right in turn.
type block [2 * blockFrames]float32

// Mixer plays sounds together. One goroutine may update it while another reads it.
type Mixer struct {
	starts []start // for Update alone

	mutex          sync.Mutex
	voices         []voice
	volume, wanted float64
	// The limiter looks one block ahead, and so has turned down before a peak comes.
	ahead     block
	aheadGain float64 // the most that keeps it under the ceiling
	gain      float64
	ready     block
	unread    []float32 // of ready
}

// start is a cue that has no voice yet.
type start struct {
	cue   Cue
	level float64
}

// NewMixer returns a silent mixer with a volume from 0 to 1.
func NewMixer(volume float64) *Mixer {
	volume = clamp(volume, 0, 1)
	return &Mixer{volume: volume, wanted: volume, aheadGain: 1, gain: 1}
}

// SetVolume changes the amplitude of the whole mix, from 0 to 1.
func (m *Mixer) SetVolume(volume float64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.wanted = clamp(volume, 0, 1)
}

// Voices returns how many sounds are playing, without those that are fading out.
func (m *Mixer) Voices() int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.playing()
}

func (m *Mixer) playing() (count int) {
	for i := range m.voices {
		if !m.voices[i].fading {
			count++
		}
	}
	return count
}

// Update takes the cues of one drawn frame. It starts their sounds, and fades out the loops that are not among them.
// Cues that differ only in volume and pitch count as one.
//
// Locate, if not nil, says where a source is now, so that its sounds follow it. They stay where they were if it is not found.
func (m *Mixer) Update(cues []Cue, locate func(source uint64) (Location, bool)) {
	m.gather(cues)

	m.mutex.Lock()
	defer m.mutex.Unlock()
	for i := range m.voices {
		v := &m.voices[i]
		v.cued = false
		if locate == nil || v.fading || v.cue.Loop || v.cue.Source == 0 {
			continue
		}
		if place, found := locate(v.cue.Source); found {
			v.cue.Location = place
			v.aim(v.cue)
		}
	}
	m.starts = slices.DeleteFunc(m.starts, m.continueLoop)
	for i := range m.voices {
		if v := &m.voices[i]; v.cue.Loop && !v.cued {
			v.release()
		}
	}
	started := 0
	for i, s := range m.starts {
		if started == maxStarts {
			break
		}
		if slices.ContainsFunc(m.starts[:i], s.repeats) {
			continue
		}
		if !m.makeRoom(s.level) {
			break
		}
		m.voices = append(m.voices, newVoice(s.cue))
		started++
	}
}

// gather lists the cues that could be heard, the loudest first.
func (m *Mixer) gather(cues []Cue) {
	m.starts = m.starts[:0]
	for i := range cues {
		cue := &cues[i]
		left, right := cue.levels()
		// This is where a sound is first made, so the reader does not wait for that.
		if left+right > inaudible && cue.Sound.Seconds() > 0 {
			m.starts = append(m.starts, start{*cue, left + right})
		}
	}
	slices.SortStableFunc(m.starts, func(a, b start) int { return cmp.Compare(b.level, a.level) })
}

func (s start) repeats(other start) bool {
	return sameVoice(&s.cue, &other.cue) && s.cue.Location == other.cue.Location
}

func sameVoice(a, b *Cue) bool {
	return a.Sound.clip == b.Sound.clip && a.Source == b.Source && a.Loop == b.Loop && a.Located == b.Located
}

// continueLoop gives a cue to the loop that it is for, and reports whether there is one.
func (m *Mixer) continueLoop(s start) bool {
	if !s.cue.Loop {
		return false
	}
	for i := range m.voices {
		v := &m.voices[i]
		if !sameVoice(&v.cue, &s.cue) || v.fading && m.playing() == MaxVoices {
			continue
		}
		if !v.cued {
			v.cued, v.fading = true, false
			v.aim(s.cue)
		}
		return true
	}
	return false
}

// makeRoom reports whether there is a voice for a sound of some level, once a quieter one has been let go.
func (m *Mixer) makeRoom(level float64) bool {
	if len(m.voices) == MaxVoices+maxFading {
		return false
	}
	if m.playing() < MaxVoices {
		return true
	}
	var least *voice
	for i := range m.voices {
		if v := &m.voices[i]; !v.fading && (least == nil || v.worth() < least.worth()) {
			least = v
		}
	}
	if level < stealMargin*least.worth() {
		return false
	}
	least.release()
	return true
}

// Read fills a slice with what comes next, left and right in turn. No sample is beyond [Ceiling].
func (m *Mixer) Read(samples []float32) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for len(samples) > 0 {
		if len(m.unread) == 0 {
			m.mixBlock()
		}
		n := copy(samples, m.unread)
		samples, m.unread = samples[n:], m.unread[n:]
	}
}

func (m *Mixer) mixBlock() {
	m.ready = m.ahead
	readyGain := m.aheadGain

	m.ahead = block{}
	for i := range m.voices {
		m.voices[i].addTo(&m.ahead)
	}
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return v.ended() })
	var peak float32
	for _, sample := range m.ahead {
		if sample > peak {
			peak = sample
		} else if -sample > peak {
			peak = -sample
		}
	}
	const rounding = 0.9999
	m.aheadGain = min(rounding*Ceiling/float64(peak), 1)

	// The gain at both ends of the ready block is low enough for it, and so is all of the ramp between them.
	from := m.gain * m.volume
	m.gain = min(m.gain+(1-m.gain)*recovery, readyGain, m.aheadGain)
	m.volume += (m.wanted - m.volume) * glide
	if m.wanted == 0 && m.volume < inaudible {
		m.volume = 0
	}
	slope := (m.gain*m.volume - from) / blockFrames
	for i := range blockFrames {
		gain := float32(from + slope*float64(i+1))
		m.ready[2*i] *= gain
		m.ready[2*i+1] *= gain
	}
	m.unread = m.ready[:]
}
