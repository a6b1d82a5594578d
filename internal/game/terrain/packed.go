package terrain

import "fmt"

// Packed is a chunk as it travels, laid out to compress well.
type Packed struct {
	Key Key
	// Misses has the low bytes, then the high ones, of each density's zigzagged difference from its prediction.
	Misses    []byte
	Materials []byte
	// Chunk is there once Prepare has run.
	Chunk *Chunk `sim:"-"`
	// Untouched is the chunk as it was generated, if Chunk has been edited since.
	Untouched *Chunk `sim:"-"`
}

// Pack returns a chunk ready to travel.
func Pack(c *Chunk) Packed {
	p := packedIn(c.Key, make([]byte, 3*samples))
	p.fill(c)
	p.Chunk = c
	return p
}

func packedIn(key Key, room []byte) Packed {
	return Packed{Key: key, Misses: room[: 2*samples : 2*samples], Materials: room[2*samples:]}
}

func (p *Packed) fill(c *Chunk) {
	for i, density := range c.density {
		miss := density - c.predict(i)
		zigzag := uint16(miss<<1 ^ miss>>15)
		p.Misses[i], p.Misses[samples+i], p.Materials[i] = byte(zigzag), byte(zigzag>>8), byte(c.material[i])
	}
}

// Prepare undoes Pack, or says what is wrong with the voxels.
func (p *Packed) Prepare() error {
	if p.Chunk != nil {
		return nil
	}
	if len(p.Misses) != 2*samples || len(p.Materials) != samples {
		return fmt.Errorf("chunk %v has %d voxels, and should have %d", p.Key, len(p.Materials), samples)
	}
	c := &Chunk{Key: p.Key}
	for i := range c.density {
		zigzag := uint16(p.Misses[i]) | uint16(p.Misses[samples+i])<<8
		density, material := c.predict(i)+(int16(zigzag>>1)^-int16(zigzag&1)), Material(p.Materials[i])
		if density < -maxAltitude*densityPerMetre || density > MaxDepth*densityPerMetre ||
			material >= MaterialCount || (material == Air) != (density <= 0) {
			return fmt.Errorf("chunk %v has an impossible voxel: density %d of material %d", c.Key, density, material)
		}
		c.density[i], c.material[i] = density, material
	}
	p.Chunk = c
	return nil
}

// predict continues the plane through the three samples before this one.
func (c *Chunk) predict(i int) int16 {
	switch {
	case i > side:
		return c.density[i-1] + c.density[i-side] - c.density[i-side-1]
	case i > 0:
		return c.density[i-1]
	}
	return 0
}
