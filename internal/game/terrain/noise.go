package terrain

import "math"

func mix(h uint64) uint64 {
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

func hash(seed uint64, n int64) uint64 { return mix(seed + uint64(n)*0x9e3779b97f4a7c15) }

// share turns a hash into a number from 0 up to 1.
func share(h uint64) float64 { return float64(float64(int64(h>>11)) * 0x1p-53) }

// signed turns a hash into a number from -1 up to 1.
func signed(h uint64) float64 { return float64(float64(int64(h)>>11) * 0x1p-52) }

func lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

func ease(t float64) float64 { return float64(float64(t*t) * (3 - float64(2*t))) }

// ringNoise is smooth noise from -1 to 1 about a circle of this many cells.
func ringNoise(seed uint64, cells int64, turns float64) float64 {
	at := float64(turns*float64(cells)) + share(seed)
	floor := math.Floor(at)
	cell := int64(floor)
	wrap := func(n int64) int64 {
		if n >= cells {
			return n - cells
		}
		return n
	}
	return lerp(signed(hash(seed, wrap(cell))), signed(hash(seed, wrap(cell+1))), ease(at-floor))
}

// gridNoise is smooth noise from -1 to 1 over whole metres. It remembers the
// corners of the last cell, since samples come in rows.
type gridNoise struct {
	seed    uint64
	shift   uint // cells are 1<<shift metres wide
	known   bool
	x, y    int64
	corners [4]float64
}

func (n *gridNoise) at(x, y int64) float64 {
	if cx, cy := x>>n.shift, y>>n.shift; !n.known || cx != n.x || cy != n.y {
		n.known, n.x, n.y = true, cx, cy
		for i := range n.corners {
			n.corners[i] = signed(hash(hash(n.seed, cx+int64(i&1)), cy+int64(i>>1)))
		}
	}
	size := int64(1) << n.shift
	s, t := ease(float64(x&(size-1))/float64(size)), ease(float64(y&(size-1))/float64(size))
	return lerp(lerp(n.corners[0], n.corners[1], s), lerp(n.corners[2], n.corners[3], s), t)
}

// bearing is a cheap stand-in for a direction's angle, in turns from 0 to 1. It
// is smooth, always rises with the angle, and is within 0.004 rad of it.
func bearing(x, y float64) float64 {
	octant := func(t float64) float64 { return float64(t * (0.125 + float64(0.0434*(1-math.Abs(t))))) }
	switch steep := math.Abs(y) > math.Abs(x); {
	case steep && y > 0:
		return 0.25 - octant(x/y)
	case steep:
		return 0.75 - octant(x/y)
	case x < 0:
		return 0.5 + octant(y/x)
	case x == 0:
		return 0
	case y < 0:
		return 1 + octant(y/x)
	}
	return octant(y / x)
}
