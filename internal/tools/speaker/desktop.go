//go:build !js

package speaker

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/orrery/orrery/sound"
)

const (
	frameBytes = 8 // two floats
	// The device's buffer, and the queue before it, which must hold all that the device takes at once.
	// A sound is heard after the two together.
	deviceBuffer = 40 * time.Millisecond
	queueBytes   = 45 * sound.Rate / 1000 * frameBytes
)

// Speaker is the audio device. A process can have one.
type Speaker struct {
	title   string
	mixer   *sound.Mixer
	context *oto.Context // nil until there is something to play
	player  *oto.Player
	failed  bool
}

// New returns a speaker that shows in the system's volume control under a title.
func New(title string, mixer *sound.Mixer) *Speaker { return &Speaker{title: title, mixer: mixer} }

// Listening reports whether the mixer is being read, or will be as soon as it has a voice.
func (s *Speaker) Listening() bool { return !s.failed }

// Update is for each drawn frame, after the mixer's. It returns an error once, when the device is found missing or is lost.
func (s *Speaker) Update(time.Duration) (err error) {
	switch {
	case s.failed:
	case s.context != nil:
		err = s.context.Err()
	case s.mixer.Voices() > 0: // a game without sounds never opens the device
		err = s.open()
	}
	s.failed = s.failed || err != nil
	return err
}

func (s *Speaker) open() (err error) {
	quietenDrivers()
	options := oto.NewContextOptions{
		SampleRate: sound.Rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: deviceBuffer, ApplicationName: s.title,
	}
	// The device opens in the background, and the player waits for it.
	s.context, _, err = oto.NewContext(&options)
	if err != nil {
		return err
	}
	s.player = s.context.NewPlayer(&stream{mixer: s.mixer})
	s.player.SetBufferSize(queueBytes)
	s.player.Play()
	return nil
}

// Close stops the sound.
func (s *Speaker) Close() {
	if s.player != nil {
		s.player.PauseAndStopReading()
	}
}

// stream is a mix as bytes.
type stream struct {
	mixer *sound.Mixer
	// Oto asks for a whole queue's worth whenever there is any room. Short reads keep the queue from doubling.
	samples [512]float32
}

func (s *stream) Read(data []byte) (int, error) {
	samples := s.samples[:min(len(s.samples), len(data)/frameBytes*2)]
	s.mixer.Read(samples)
	for i, sample := range samples {
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(sample))
	}
	return 4 * len(samples), nil
}
