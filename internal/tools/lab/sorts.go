package lab

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// The lab knows no game, so it tells entities apart by their parts.

// isMarker reports whether an entity is no more than a place to look at.
func isMarker(e *world.Entity) bool { return e.Body == nil && e.Frame == nil && e.Reach < 10 }

// isPlanet reports whether an entity's frame pulls towards its middle.
func isPlanet(e *world.Entity) bool {
	return e.Body == nil && e.Frame != nil && e.Frame.Gravity().Surface != 0
}

// isRegion reports whether an entity is a frame with nothing of its own to see, such as a star system.
func isRegion(e *world.Entity) bool { return e.Body == nil && e.Frame != nil && !isPlanet(e) }

func isCarrier(e *world.Entity) bool { return e.Body != nil && e.Frame != nil }

// appendGround appends the bodies of the blobs in a box.
func appendGround(dst []*frames.Body, w *world.World, f *frames.Frame, low, high frames.Local) []*frames.Body {
	return slices.DeleteFunc(f.AppendInBox(dst, low, high, ^physics.Category(0)), func(b *frames.Body) bool { return w.Of(b.Key()) != nil })
}

// extent returns the box that holds an entity's shapes, in its own coordinates.
func extent(e *world.Entity) (low, high mgl64.Vec2) {
	if e.Body == nil {
		return low, high
	}
	for _, shape := range e.Body.AppendShapes(nil) {
		for _, point := range shape.Points {
			for i := range point {
				low[i], high[i] = min(low[i], point[i]-shape.Radius), max(high[i], point[i]+shape.Radius)
			}
		}
	}
	return low, high
}
