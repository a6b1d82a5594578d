package display

import (
	"math"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
)

// The limits of the zoom, in logical px/m.
const (
	MinZoom = 2e-10 // 30 AU across a window
	MaxZoom = 1e6   // 1 µm a pixel
)

// Camera is play.Camera.
type Camera struct {
	Anchor  anchor.Anchor
	Zoom    float64
	Centred bool
}

// Zoom is the player's zoom, in px/m, which eases towards what they have asked for.
type Zoom struct {
	// Held says that a tool has its own, and that this one is to stay as it is.
	Held bool

	wanted     float64
	gap, speed float64 // of its logarithm, from what is wanted
}

// Value returns the present zoom.
func (z *Zoom) Value() float64 { return z.wanted * math.Exp(z.gap) }

// Set changes the zoom at once.
func (z *Zoom) Set(zoom float64) { *z = Zoom{wanted: fmath.Clamp(zoom, MinZoom, MaxZoom)} }

// To starts to ease to a zoom.
func (z *Zoom) To(zoom float64) {
	if zoom > 0 && !z.Held {
		zoom = fmath.Clamp(zoom, MinZoom, MaxZoom)
		z.gap, z.wanted = z.gap+math.Log(z.wanted/zoom), zoom
	}
}

// By starts to ease by a factor; above 1 is closer.
func (z *Zoom) By(factor float64) { z.To(z.wanted * factor) }

// ease is a critically damped spring, solved exactly, so it takes the same time at any frame rate.
func (z *Zoom) ease(seconds float64) {
	const rate = 16 // 1/s
	decay, drift := math.Exp(-rate*seconds), (z.speed+rate*z.gap)*seconds
	z.gap, z.speed = (z.gap+drift)*decay, (z.speed-rate*drift)*decay
	if math.Abs(z.gap)+math.Abs(z.speed) < 1e-12 {
		z.gap, z.speed = 0, 0
	}
}
