package sound

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// The encodings of a WAV file.
const (
	wavWhole      = 1
	wavFloat      = 3
	wavExtensible = 0xfffe // the real one follows
)

// unknownSize is what a program writes for a size when it cannot go back to fill it in.
const unknownSize = math.MaxUint32

func decodeWAV(data []byte) (Sound, error) {
	if len(data) < 12 || string(data[8:12]) != "WAVE" {
		return Sound{}, errors.New("it is a RIFF file, but not a WAV file")
	}
	var format []byte
	for rest := data[12:]; len(rest) >= 8; {
		name, size := string(rest[:4]), uint64(binary.LittleEndian.Uint32(rest[4:]))
		rest = rest[8:]
		// Programs that write to a pipe give various huge sizes, and mean all that follows.
		if name == "data" && size >= 0x7fff0000 {
			size = uint64(len(rest))
		}
		if size > uint64(len(rest)) {
			return Sound{}, errors.New("the WAV file is cut short")
		}
		switch name {
		case "fmt ":
			format = rest[:size]
		case "data":
			return decodePCM(format, rest[:size])
		}
		rest = rest[min(size+size%2, uint64(len(rest))):] // chunks start at even offsets
	}
	return Sound{}, errors.New("the WAV file is cut short before its samples")
}

func decodePCM(format, data []byte) (Sound, error) {
	if len(format) < 16 {
		return Sound{}, errors.New("the WAV file does not say what format it has")
	}
	encoding := binary.LittleEndian.Uint16(format)
	channels := int(binary.LittleEndian.Uint16(format[2:]))
	rate := int(binary.LittleEndian.Uint32(format[4:]))
	bits := int(binary.LittleEndian.Uint16(format[14:]))
	if encoding == wavExtensible && len(format) >= 26 {
		encoding = binary.LittleEndian.Uint16(format[24:])
	}
	if err := checkFormat(rate, channels); err != nil {
		return Sound{}, err
	}
	width := (bits + 7) / 8
	read := sampleReader(encoding, width)
	if read == nil {
		return Sound{}, fmt.Errorf("the WAV file is compressed (encoding %d, %d bits): export it as PCM", encoding, bits)
	}
	count := len(data) / (width * channels) * channels
	if count > maxSamples {
		return Sound{}, errTooLong
	}
	samples := make([]int16, count)
	for i := range samples {
		samples[i] = toInt16(read(data[i*width:]))
	}
	return fromSamples(rate, channels, samples), nil
}

// sampleReader returns what reads a sample of some bytes as a number from -1 to 1, or nil.
func sampleReader(encoding uint16, width int) func([]byte) float64 {
	switch {
	case encoding == wavWhole && width == 1: // the only one without a sign
		return func(b []byte) float64 { return float64(b[0])/128 - 1 }
	case encoding == wavWhole && width >= 2 && width <= 4:
		return func(b []byte) float64 {
			var word [4]byte
			copy(word[4-width:], b)
			return float64(int32(binary.LittleEndian.Uint32(word[:]))) / (1 << 31)
		}
	case encoding == wavFloat && width == 4:
		return func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }
	case encoding == wavFloat && width == 8:
		return func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }
	}
	return nil
}

// WAVWriter writes a mix as a WAV file of 16-bit stereo PCM.
type WAVWriter struct {
	file     io.Writer
	buffered *bufio.Writer
	size     int64 // bytes of samples
}

// NewWAVWriter starts a file. That can be played as far as it goes even if Finish is never called.
func NewWAVWriter(file io.Writer) *WAVWriter {
	w := &WAVWriter{file: file, buffered: bufio.NewWriterSize(file, 1<<16)}
	_, _ = w.buffered.Write(wavHeader(unknownSize)) // it keeps its first error for Finish
	return w
}

// Write adds samples from [Mixer.Read]. A failure is reported by Finish.
func (w *WAVWriter) Write(samples []float32) {
	data := w.buffered.AvailableBuffer()
	for _, sample := range samples {
		data = binary.LittleEndian.AppendUint16(data, uint16(toInt16(float64(sample))))
	}
	_, _ = w.buffered.Write(data)
	w.size += int64(len(data))
}

// Finish writes what is left, and then the length if the file can seek. It does not close the file.
func (w *WAVWriter) Finish() error {
	if err := w.buffered.Flush(); err != nil {
		return err
	}
	seeker, seeks := w.file.(io.Seeker)
	if !seeks {
		return nil
	}
	if _, err := seeker.Seek(0, io.SeekStart); err != nil {
		return nil //nolint:nilerr // it is a pipe, whose reader goes on to the end
	}
	_, err := w.file.Write(wavHeader(w.size))
	return err
}

func wavHeader(size int64) []byte {
	const frameBytes = 4
	// This tells the file from a game's own sounds, which --sound must not replace.
	const software = "LIST\x14\x00\x00\x00INFOISFT\x08\x00\x00\x00Orrery\x00\x00"
	order := binary.LittleEndian
	header := order.AppendUint32([]byte("RIFF"), uint32(min(size+36+int64(len(software)), unknownSize)))
	header = order.AppendUint32(append(header, "WAVEfmt "...), 16)
	header = order.AppendUint16(header, wavWhole)
	header = order.AppendUint16(header, 2) // channels
	header = order.AppendUint32(header, Rate)
	header = order.AppendUint32(header, Rate*frameBytes)
	header = order.AppendUint16(header, frameBytes)
	header = order.AppendUint16(header, 16) // bits
	header = append(header, software...)
	return order.AppendUint32(append(header, "data"...), uint32(min(size, unknownSize)))
}
