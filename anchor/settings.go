package anchor

import (
	"cmp"
	"fmt"
	"math"
)

// Mode is a way of getting from a frame's coordinates to the screen.
type Mode uint8

const (
	// Shifted uses render origins and shifts children by them in float64. It does not shake.
	Shifted Mode = iota
	// Origin uses render origins without child shifting: a thing and its chunk
	// are summed in float32 before the origin is taken off.
	Origin
	// Float64 composes through the root in float64, and subtracts the camera last.
	Float64
	// Float32 composes through the root in float32, from the leaf up.
	Float32
)

// Modes returns every mode, from the crudest to the best.
func Modes() [4]Mode { return [4]Mode{Float32, Float64, Origin, Shifted} }

// String returns the mode's name in lower case.
func (m Mode) String() string {
	if m > Float32 {
		return fmt.Sprintf("Mode(%d)", uint8(m))
	}
	return [...]string{"shifted", "origin", "float64", "float32"}[m]
}

// ParseMode returns the mode that has a name.
func ParseMode(name string) (Mode, error) {
	for _, m := range Modes() {
		if m.String() == name {
			return m, nil
		}
	}
	return 0, fmt.Errorf("unknown mode %q: the modes are float32, float64, origin and shifted", name)
}

// UsesOrigins reports whether the mode draws frames about render origins.
func (m Mode) UsesOrigins() bool { return m <= Origin }

// ChunkSize is the side, in metres, of the squares into which a frame's content is grouped.
const ChunkSize = 64

// Settings tune a Rig. Lengths are given at 64 px/m, and halve or double with
// zoom. The zero value is the default.
type Settings struct {
	// Threshold is how far the anchor gets from a frame's render origin before
	// that moves: 256 m if zero. Infinity turns render origins off.
	Threshold float64
	// Step is the grid that render origins snap to: 128 m if zero.
	Step float64
	Mode Mode
}

// atZoom fills in the defaults and scales the lengths, so that the default
// threshold is always over 8,192 px and at most 16,384.
func (s Settings) atZoom(zoom float64) Settings {
	if !(zoom > 0 && s.Threshold >= 0 && s.Step >= 0) || math.IsInf(zoom+s.Step, 0) || s.Mode > Float32 {
		panic(fmt.Sprintf("anchor: zoom, threshold and step must be positive and the mode known, but were %v and %+v", zoom, s))
	}
	fraction, octaves := math.Frexp(zoom / 64)
	if fraction == 0.5 {
		octaves--
	}
	return Settings{math.Ldexp(cmp.Or(s.Threshold, 256), -octaves), math.Ldexp(cmp.Or(s.Step, 128), -octaves), s.Mode}
}
