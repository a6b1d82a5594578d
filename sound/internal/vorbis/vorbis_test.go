package vorbis

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func TestTheTransformIsTheSumOfCosines(t *testing.T) {
	const size = 64
	random := rand.New(rand.NewPCG(1, 2))
	spectrum, block := make([]float64, size/2), make([]float64, size)
	for k := range spectrum {
		spectrum[k] = random.NormFloat64()
	}
	newTransform(size).inverse(spectrum, block)
	for n, got := range block {
		want := 0.0
		for k, value := range spectrum {
			want += value * math.Cos(2*math.Pi/size*(float64(n)+0.5+size/4)*(float64(k)+0.5))
		}
		if math.Abs(got-want) > 1e-12 {
			t.Fatalf("sample %d is %v, want %v", n, got, want)
		}
	}
}

// reseal mends the checksums of a file's pages, so that damage gets past them.
func reseal(data []byte) {
	for len(data) >= headerSize && len(data) >= headerSize+int(data[segmentsAt]) {
		end := headerSize + int(data[segmentsAt])
		for _, size := range data[headerSize:end] {
			end += int(size)
		}
		if end > len(data) {
			return
		}
		binary.LittleEndian.PutUint32(data[checksumAt:], checksum(data[:end]))
		data = data[end:]
	}
}

func sample(t testing.TB) []byte {
	data, err := os.ReadFile("../../testdata/stereo.ogg")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestOpusIsNamed(t *testing.T) {
	data := sample(t)
	copy(data[headerSize+1:], "OpusHead")
	reseal(data)
	if _, err := NewDecoder(data); err == nil || !strings.Contains(err.Error(), "Opus") {
		t.Errorf("got %v", err)
	}
}

func FuzzDamagedPackets(f *testing.F) {
	f.Add(uint16(200), byte(1), uint16(4000), byte(0x55))
	f.Fuzz(func(t *testing.T, first uint16, firstBits byte, second uint16, secondBits byte) {
		data := sample(t)
		data[int(first)%len(data)] ^= firstBits
		data[int(second)%len(data)] ^= secondBits
		reseal(data)
		d, err := NewDecoder(data)
		if err != nil {
			return
		}
		for piece, err := range d.Pieces() {
			if err == nil && len(piece)%d.Channels != 0 {
				t.Fatal("a frame is not whole")
			}
		}
	})
}
