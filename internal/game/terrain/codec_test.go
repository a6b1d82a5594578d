package terrain

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/zstd"
)

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body))
}

func sample(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/plain-v1.chunk")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestStoredSampleStillDecodes(t *testing.T) {
	c, err := NewCodec().Decode(sample(t))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(c.Key, Build(c).Outlines); got != "{-1 3203} [[[64 8] [0 8]]]" {
		t.Fatal(got)
	}
}

func TestRoundTripFromSeveralGoroutines(t *testing.T) {
	f, codec := mustField(t, hilly()), NewCodec()
	var all sync.WaitGroup
	for _, key := range f.AppendChunks(nil, mgl64.Vec2{-500, 204.9e3}, mgl64.Vec2{500, 205.1e3}) {
		all.Go(func() {
			c := f.Generate(key)
			if got, err := codec.Decode(codec.Encode([]byte{7}, c)[1:]); err != nil || *got != *c {
				t.Errorf("chunk %v changed: %v", key, err)
			}
		})
	}
	all.Wait()
}

func TestDamageIsRefusedWithItsCause(t *testing.T) {
	codec, good := NewCodec(), sample(t)
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		for _, data := range [][]byte{flipped, good[:i]} {
			if _, err := codec.Decode(data); err == nil {
				t.Fatalf("damage at byte %d went unseen", i)
			}
		}
	}
	holding := func(planes []byte) []byte {
		return sealed(codec.encoder.EncodeAll(planes, bytes.Clone(good[:headerSize])))
	}
	// A streamed frame does not say how large it is.
	streamed := bytes.NewBuffer(bytes.Clone(good[:headerSize]))
	writer, _ := zstd.NewWriter(streamed, zstd.WithWindowSize(zstdWindow))
	if _, err := writer.Write(make([]byte, 8<<20)); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{holding(make([]byte, MaxInflated+1)), "past the limit"},
		{holding(make([]byte, 1<<20)), "past the limit"},
		{sealed(streamed.Bytes()), "past the limit"},
		{holding(make([]byte, 10)), "inflates to 10 bytes"},
		{holding(bytes.Repeat([]byte{9}, MaxInflated)), "impossible voxel"},
		{sealed(append([]byte{2}, good[1:]...)), "version 2"},
	} {
		if _, err := codec.Decode(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// FuzzDecode mends the checksum, so that its changes reach zstd and Build.
func FuzzDecode(f *testing.F) {
	codec, good := NewCodec(), sample(f)
	f.Add(good[:len(good)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		c, err := codec.Decode(sealed(body))
		if err != nil {
			return
		}
		Build(c)
		if again, err := codec.Decode(codec.Encode(nil, c)); err != nil || *again != *c {
			t.Fatalf("it changed when encoded again: %v", err)
		}
	})
}

// The digest was taken on amd64. Any processor that fuses a product changes it.
func TestSameBitsOnEveryProcessor(t *testing.T) {
	p, digest := Planet{Radius: 2000.3, Seed: 5, Relief: 37, Plain: 90}, sha256.New()
	f := mustField(t, p, Asteroid{mgl64.Vec2{100.1, 2100.7}, 41.3, 9})
	for _, key := range f.AppendChunks(nil, mgl64.Vec2{-600, 1850}, mgl64.Vec2{600, 2200}) {
		c := f.Generate(key)
		fmt.Fprint(digest, *c, Build(c).Outlines, Build(c).Mesh)
	}
	for i := range 5000 {
		fmt.Fprint(digest, math.Float64bits(p.Height(float64(i)/700, float64(i%9))))
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)[:8]); got != "8d66a5cbb20b5291" {
		t.Fatalf("the digest is %s", got)
	}
}
