package app

import (
	"fmt"
	"io"
	"math"
	"time"

	"github.com/orrery/orrery/internal/tools/speaker"
	"github.com/orrery/orrery/sound"
	"github.com/orrery/orrery/sound/synth"
)

// volumeSample is heard when the volume is changed, since the world is silent behind the menu.
var volumeSample = synth.Sine(660).Envelope(0.004, 0.05).Once(0.25).Volume(0.3)

// audio sends what the game plays to the speaker and to a file. Each has its own mixer, since the speaker
// keeps the device's time and the file the game's. With neither, nothing is mixed.
type audio struct {
	volume float64 // the setting

	speaker      *speaker.Speaker
	speakerMixer *sound.Mixer

	file      *sound.WAVWriter
	fileMixer *sound.Mixer
	elapsed   time.Duration
	written   int64 // frames
}

// amplitude makes even steps of the setting sound even.
func amplitude(volume float64) float64 { return volume * volume }

func newAudio(title string, volume float64, headless bool, file io.Writer) *audio {
	au := &audio{volume: volume}
	if !headless {
		au.speakerMixer = sound.NewMixer(amplitude(volume))
		au.speaker = speaker.New(title, au.speakerMixer)
	}
	if file != nil {
		au.fileMixer = sound.NewMixer(amplitude(volume))
		au.file = sound.NewWAVWriter(file)
	}
	return au
}

// playSounds hands on what the game has asked for since the last call.
func (a *App) playSounds() {
	au, d := a.audio, a.Display
	if au.speaker == nil && au.file == nil || a.Client == nil || a.Client.Loading() {
		d.DropSounds()
	}
	cues := d.TakeCues()
	if volume := a.settings.Sound.Volume; volume != au.volume {
		au.volume = volume
		cues = append(cues, sound.Cue{Sound: volumeSample})
	}
	if au.volume == 0 {
		cues = nil
	}
	if au.file != nil {
		au.write(a.Elapsed) // the time up to this drawn frame
		au.fileMixer.SetVolume(amplitude(au.volume))
		au.fileMixer.Update(cues, d.Locate)
	}
	if au.speaker != nil && au.speaker.Listening() {
		au.speakerMixer.SetVolume(amplitude(au.volume))
		au.speakerMixer.Update(cues, d.Locate)
		if err := au.speaker.Update(a.Elapsed); err != nil {
			a.log.Info("there is no audio device, so the game goes on in silence")
			a.log.Debug("the audio device", "error", err)
		}
	}
}

func (au *audio) write(elapsed time.Duration) {
	au.elapsed += elapsed
	due := int64(math.Round(au.elapsed.Seconds() * sound.Rate))
	var buffer [2048]float32
	for au.written < due {
		frames := min(due-au.written, int64(len(buffer)/2))
		au.fileMixer.Read(buffer[:2*frames])
		au.file.Write(buffer[:2*frames])
		au.written += frames
	}
}

func (au *audio) close() error {
	if au.speaker != nil {
		au.speaker.Close()
	}
	if au.file == nil {
		return nil
	}
	if err := au.file.Finish(); err != nil {
		return fmt.Errorf("cannot write the sound: %w", err)
	}
	return nil
}
