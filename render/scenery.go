package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// Still is a mesh that stands still in a frame. Many stills may share one mesh.
type Still struct {
	Frame  *frames.Frame
	Pose   frames.Pose
	Mesh   *Mesh
	Layer  Layer
	Scale  float64 // zero means 1
	FadeIn float64 // seconds of Scenery.Advance
	// The still is whole from MinZoom to MaxZoom, in px/m, and fades away by half
	// the one and twice the other. Zero means no limit. Whatever its limits, it
	// fades away as it shrinks below a pixel.
	MinZoom, MaxZoom float64
}

// StillID names a still in a Scenery. The zero value names none.
type StillID struct {
	chunk  *chunk
	slot   int
	serial uint64
}

// Scenery keeps stills, indexed by frame and by chunk so that those out of view cost
// nothing. Within a layer, inner frames cover outer ones; stills of one frame
// keep an order, but not that in which they were added. The zero value is empty.
type Scenery struct {
	frames  []*frameScenery
	byFrame map[*frames.Frame]*frameScenery
	serial  uint64
	now     float64 // s
}

// kept is a still in its chunk. A free slot has serial zero.
type kept struct {
	serial           uint64
	middle           frames.Pose // of the circle that holds it
	radius           float64     // m
	origin           frames.Pose
	mesh             *Mesh
	scale            float64
	minZoom, maxZoom float64
	added, fadeIn    float64 // s
	tint             Color
	layer            Layer
}

// Add keeps a still until it is removed or its frame has gone. Its mesh may not change afterwards.
func (s *Scenery) Add(still Still) StillID {
	pose := still.Pose
	if still.Frame == nil || still.Mesh == nil || still.Scale < 0 ||
		!fmath.Finite(pose.Point()[0], pose.Point()[1], pose.Angle, still.Scale) {
		panic(fmt.Sprintf("render: a still needs a frame, a mesh, a finite pose and a positive scale, but was %+v", still))
	}
	still.Mesh.kept = true
	scale := cmp.Or(still.Scale, 1)
	middle, radius := still.Mesh.circle()
	s.serial++
	return s.in(still.Frame).add(kept{
		serial: s.serial, middle: pose.Moved(fmath.Rotate(middle.Mul(scale), pose.Angle)), radius: radius * scale,
		origin: pose, mesh: still.Mesh, scale: scale, minZoom: still.MinZoom, maxZoom: still.MaxZoom,
		added: s.now, fadeIn: still.FadeIn, tint: White(), layer: still.Layer,
	})
}

// Remove forgets a still. It does nothing if that has already happened.
func (s *Scenery) Remove(id StillID) {
	if id.find() != nil {
		id.chunk.remove(id.slot)
	}
}

// SetTint tints a still, which starts White. The zero Color hides it.
func (s *Scenery) SetTint(id StillID, tint Color) {
	if k := id.find(); k != nil {
		k.tint = tint
	}
}

// Advance moves the clock by which stills fade in, and lets go of frames that have gone.
func (s *Scenery) Advance(seconds float64) {
	s.now += seconds
	s.frames = slices.DeleteFunc(s.frames, func(f *frameScenery) bool {
		if f.frame.Gone() {
			delete(s.byFrame, f.frame)
		}
		return f.frame.Gone()
	})
}

// Len returns how many stills are kept.
func (s *Scenery) Len() (count int) {
	for _, f := range s.frames {
		if !f.frame.Gone() {
			count += f.count
		}
	}
	return count
}

func (s *Scenery) in(frame *frames.Frame) *frameScenery {
	f := s.byFrame[frame]
	if f == nil {
		if s.byFrame == nil {
			s.byFrame = map[*frames.Frame]*frameScenery{}
		}
		f = &frameScenery{frame: frame, bounds: emptyBox()}
		s.byFrame[frame], s.frames = f, append(s.frames, f)
	}
	return f
}

func (id StillID) find() *kept {
	if id.chunk == nil || id.chunk.stills[id.slot].serial != id.serial {
		return nil
	}
	return &id.chunk.stills[id.slot]
}

// smallest is the radius in logical pixels at which a still has faded away. It is whole at twice that.
const smallest = 0.25

// firstZoom returns the zoom at and below which the still does not show.
func (k *kept) firstZoom() float64 { return max(k.minZoom/2, smallest/k.radius) }

func (k *kept) opacity(zoom, now float64) float64 {
	opacity := min(zoom/k.firstZoom()-1, 1)
	if k.maxZoom > 0 {
		opacity = min(opacity, 2-zoom/k.maxZoom)
	}
	if k.fadeIn > 0 {
		opacity = min(opacity, (now-k.added)/k.fadeIn)
	}
	return opacity
}

func (k *kept) patternSpace() patternSpace {
	sin, cos := fmath.Sincos(k.origin.Angle)
	return patternSpace{k.origin, sin * k.scale, cos * k.scale}
}
