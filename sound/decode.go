package sound

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"github.com/orrery/orrery/sound/internal/vorbis"
)

// maxSamples bounds a decoded file to 128 MiB, which is 11 minutes of stereo at 48 kHz.
const maxSamples = 1 << 26

var errTooLong = errors.New("it is too long: a sound has at most 67 million samples, which is 11 minutes of stereo at 48 kHz")

// Load reads a WAV or Ogg Vorbis file, such as one in an embed.FS. An error names the file.
func Load(files fs.FS, name string) (Sound, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return Sound{}, err
	}
	s, err := Decode(data)
	if err != nil {
		return Sound{}, fmt.Errorf("the sound %s: %w", name, err)
	}
	return s, nil
}

// Decode reads the bytes of a WAV or Ogg Vorbis file, of one or two channels at any sample rate.
// A WAV file may hold whole numbers of 8 to 32 bits, or floats.
func Decode(data []byte) (Sound, error) {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case len(data) == 0:
		return Sound{}, errors.New("the file is empty")
	case starts("RIFF"):
		return decodeWAV(data)
	case starts("OggS"):
		return decodeOgg(data)
	case starts("ID3"), starts("\xff\xfb"), starts("\xff\xf3"):
		return Sound{}, errors.New("it is an MP3 file: export it as WAV or Ogg Vorbis")
	case starts("fLaC"):
		return Sound{}, errors.New("it is a FLAC file: export it as WAV or Ogg Vorbis")
	case starts("version https://git-lfs"):
		return Sound{}, errors.New("it is a pointer of Git LFS, and not the sound: run git lfs pull")
	}
	return Sound{}, errors.New("it is neither a WAV nor an Ogg Vorbis file")
}

func decodeOgg(data []byte) (Sound, error) {
	decoder, err := vorbis.NewDecoder(data)
	if err != nil {
		return Sound{}, err
	}
	if err := checkFormat(decoder.Rate, decoder.Channels); err != nil {
		return Sound{}, err
	}
	var samples []int16
	for piece, err := range decoder.Pieces() {
		if err != nil {
			return Sound{}, err
		}
		if len(samples)+len(piece) > maxSamples {
			return Sound{}, errTooLong
		}
		for _, sample := range piece {
			samples = append(samples, toInt16(sample))
		}
	}
	return fromSamples(decoder.Rate, decoder.Channels, samples), nil
}

func checkFormat(rate, channels int) error {
	if channels != 1 && channels != 2 {
		return fmt.Errorf("it has %d channels: export it as mono or stereo", channels)
	}
	if rate < 1000 || rate > 384000 {
		return fmt.Errorf("its sample rate is %d Hz, and must be from 1,000 to 384,000", rate)
	}
	return nil
}

func fromSamples(rate, channels int, samples []int16) Sound {
	return fromClip(&clip{rate: float64(rate), channels: channels, samples: func() []int16 { return samples }})
}
