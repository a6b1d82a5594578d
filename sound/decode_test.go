package sound

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func load(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decoded(t *testing.T, data []byte) *clip {
	t.Helper()
	s, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return s.clip
}

// The samples are tones, silence and noise, so they have long and short blocks. They were encoded by oggenc 1.4.2,
// and the WAV file beside each is what oggdec makes of it.
func TestOggVorbisDecodesAsLibvorbisDoes(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.ogg")
	if len(names) < 2 {
		t.Fatal("the samples are missing")
	}
	for _, name := range names {
		name = filepath.Base(name)
		got, want := decoded(t, load(t, name)), decoded(t, load(t, name+".wav"))
		if got.rate != want.rate || got.channels != want.channels || len(got.samples()) != len(want.samples()) {
			t.Fatalf("%s has %d samples at %v Hz, want %d at %v", name, len(got.samples()), got.rate, len(want.samples()), want.rate)
		}
		for i, sample := range got.samples() {
			if math.Abs(float64(sample)-float64(want.samples()[i])) > 1 {
				t.Fatalf("%s: sample %d is %d, want %d", name, i, sample, want.samples()[i])
			}
		}
	}
}

func chunk(name string, parts ...any) []byte {
	var body []byte
	for _, part := range parts {
		body, _ = binary.Append(body, binary.LittleEndian, part)
	}
	data := binary.LittleEndian.AppendUint32([]byte(name), uint32(len(body)))
	return slices.Concat(data, body, make([]byte, len(body)%2))
}

func wav(chunks ...[]byte) []byte { return chunk("RIFF", []byte("WAVE"), slices.Concat(chunks...)) }

func format(encoding, channels, bits uint16, more ...any) []byte {
	return chunk("fmt ", append([]any{encoding, channels, uint32(8000), uint32(0), uint16(0), bits}, more...)...)
}

func TestWAVFilesAreReadAsProgramsSaveThem(t *testing.T) {
	plain := chunk("data", []int16{0, 16384, -32768})
	piped := slices.Concat([]byte("data\xff\xff\xff\xff"), plain[8:])
	for name, data := range map[string][]byte{
		"8 bits":      wav(format(1, 1, 8), chunk("data", []byte{128, 192, 0})),
		"16 bits":     wav(format(1, 1, 16), plain),
		"24 bits":     wav(format(1, 1, 24), chunk("data", []byte{0, 0, 0, 0, 0, 0x40, 0, 0, 0x80})),
		"32 bits":     wav(format(1, 1, 32), chunk("data", []int32{0, 1 << 30, -1 << 31})),
		"floats":      wav(format(3, 1, 32), chunk("fact", uint32(3)), chunk("data", []float32{float32(math.NaN()), 0.5, -7})),
		"doubles":     wav(format(3, 1, 64), chunk("data", []float64{0, 0.5, -1})),
		"extensible":  wav(format(0xfffe, 1, 16, uint16(22), uint16(16), uint32(4), uint16(1), [14]byte{}), plain),
		"with tags":   wav(chunk("JUNK", []byte("odd")), format(1, 1, 16), chunk("LIST", []byte("INFO!")), plain, chunk("id3 ", []byte("x"))),
		"from a pipe": wav(format(1, 1, 16), piped),
	} {
		if got := decoded(t, data); got.rate != 8000 || !slices.Equal(got.samples(), []int16{0, 16384, -32768}) {
			t.Errorf("%s: got %v at %v Hz", name, got.samples(), got.rate)
		}
	}
}

func TestBadFilesAreNamedWithTheirCause(t *testing.T) {
	ogg, whole := load(t, "stereo.ogg"), wav(format(1, 1, 16), chunk("data", make([]int16, 9)))
	flipped := bytes.Clone(ogg)
	flipped[len(flipped)-9]++
	for cause, data := range map[string][]byte{
		"empty":                 nil,
		"MP3":                   []byte("ID3\x04"),
		"Git LFS":               []byte("version https://git-lfs.github.com/spec/v1\n"),
		"neither":               []byte("<html>"),
		"WAV file is cut short": whole[:len(whole)-3],
		"compressed":            wav(format(17, 1, 4), chunk("data", []byte{1})),
		"6 channels":            wav(format(1, 6, 16), chunk("data", []byte{1})),
		"Ogg file is cut short": ogg[:len(ogg)-1],
		"damaged":               flipped,
	} {
		_, err := Load(fstest.MapFS{"bang.wav": {Data: data}}, "bang.wav")
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "bang.wav") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestAWrittenMixIsReadBack(t *testing.T) {
	var piped bytes.Buffer
	file, err := os.Create(filepath.Join(t.TempDir(), "mix.wav"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, w := range []*WAVWriter{NewWAVWriter(file), NewWAVWriter(&piped)} {
		w.Write([]float32{0.5, -0.25, 0, -1})
		if err := w.Finish(); err != nil {
			t.Fatal(err)
		}
	}
	stored, _ := os.ReadFile(file.Name())
	want := wav(
		chunk("fmt ", uint16(1), uint16(2), uint32(48000), uint32(192000), uint16(4), uint16(16)),
		chunk("LIST", []byte("INFO"), chunk("ISFT", []byte("Orrery\x00\x00"))),
		chunk("data", []int16{16384, -8192, 0, -32768}),
	)
	if !bytes.Equal(stored, want) {
		t.Errorf("got %q, want %q", stored, want)
	}
	if got := decoded(t, piped.Bytes()).samples(); !slices.Equal(got, decoded(t, want).samples()) {
		t.Errorf("through a pipe: %v", got)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(wav(format(1, 2, 16), chunk("data", make([]int16, 8))))
	f.Add(load(f, "mono.ogg"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Decode(data)
		if err == nil && len(s.clip.samples())%s.clip.channels != 0 {
			t.Error("a frame is not whole")
		}
	})
}
