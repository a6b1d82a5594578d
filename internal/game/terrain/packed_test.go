package terrain

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

func TestPackingLosesNothing(t *testing.T) {
	f := mustField(t, hilly())
	for _, key := range f.AppendChunks(nil, mgl64.Vec2{-500, 204.9e3}, mgl64.Vec2{500, 205.1e3}) {
		c := f.Generate(key)
		p := Pack(c)
		p.Chunk = nil
		if err := p.Prepare(); err != nil || *p.Chunk != *c {
			t.Errorf("chunk %v changed: %v", key, err)
		}
		if shrunk := Shrink(c); *shrunk.Chunk() != *c || len(shrunk.data) > samples {
			t.Errorf("chunk %v changed, or took %d bytes, when it was shrunk", key, len(shrunk.data))
		}
	}
}

func FuzzPrepare(f *testing.F) {
	p := Pack(mustField(f, hilly()).Generate(KeyAt(mgl64.Vec2{0, 205e3})))
	f.Add(p.Misses, p.Materials)
	f.Fuzz(func(t *testing.T, misses, materials []byte) {
		p := Packed{Misses: misses, Materials: materials}
		if p.Prepare() != nil {
			return
		}
		for _, shape := range Build(p.Chunk).Shapes {
			if err := shape.Validate(physics.Static); err != nil {
				t.Error(err)
			}
		}
	})
}
