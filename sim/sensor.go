package sim

import (
	"iter"

	"github.com/orrery/orrery/physics"
)

// SensorEvent says that a shape has entered or left a sensor.
type SensorEvent struct {
	// Sensor has the sensor, and Visitor the other shape. Either is nil if it has been despawned, or is a blob's body.
	Sensor, Visitor *Entity
	// The ids are there for one that has been despawned too. A blob's is zero.
	SensorID, VisitorID       ID
	SensorShape, VisitorShape int // indices into their bodies' shapes
	Entered                   bool
}

// Sensed yields the entries and exits of the last step, in every frame and across their edges. Read them in PostTick.
// Each entry is reported once, and is followed by one exit: when the shapes part, or one of them goes. A replay
// repeats the events of the ticks that it runs again, and a resumed world repeats none. One of the two bodies must be dynamic.
func (w *World) Sensed() iter.Seq[SensorEvent] {
	return func(yield func(SensorEvent) bool) {
		for _, e := range w.open().Frames.AppendSensed(nil) {
			sensor, visitor := e.Sensor.Key(), e.Visitor.Key()
			event := SensorEvent{
				Sensor: w.Of(sensor), SensorID: idOf(sensor), SensorShape: e.SensorShape,
				Visitor: w.Of(visitor), VisitorID: idOf(visitor), VisitorShape: e.VisitorShape, Entered: e.Entered,
			}
			if !yield(event) {
				return
			}
		}
	}
}

// idOf returns the id of the entity that a body with a key belongs to, or zero.
func idOf(key physics.Key) ID {
	if key > physics.Key(^ID(0)) {
		return 0
	}
	return ID(key)
}

// Visitors yields the entities that are in one of the entity's sensors, by the index of its shape, as the last step left them.
func (e *Entity) Visitors(shape int) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		body := e.open().Body
		if body == nil {
			return
		}
		var last *Entity
		for _, overlap := range body.AppendOverlaps(nil) {
			visitor := e.World().Of(overlap.Other)
			if overlap.Shape != shape || visitor == nil || visitor == last {
				continue
			}
			if !yield(visitor) {
				return
			}
			last = visitor
		}
	}
}
