package rules

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// sensorReach is how many metres from a station's door a pawn makes it open.
const sensorReach = 4

// doorSensors returns a sensor for each door, to follow a station's own shapes.
func (h *Hull) doorSensors() (sensors []physics.Shape) {
	for _, door := range h.Doors {
		low, high := door.Box(0)
		side := mgl64.Vec2{sensorReach, 0}
		sensor := physics.NewBox(fmath.Sub(low, side), fmath.Add(high, side))
		sensor.Sensor = true
		sensor.Category = GroupHull
		sensor.Ignores = ^GroupPawn
		sensors = append(sensors, sensor)
	}
	return sensors
}

// senseDoors opens a station's door when a pawn comes near, and shuts it when the last one has gone.
func senseDoors(w *sim.World) {
	for event := range w.Sensed() {
		station := event.Sensor
		if station == nil || Ships.Get(station) == nil || ShipKind.Data(station).Station == nil {
			continue
		}
		door := event.SensorShape - (len(station.Body().Structure().Shapes) - len(HullOf(station).Doors))
		if door < 0 {
			continue
		}
		ship := Ships.Get(station)
		ship.Opening &^= 1 << door
		for range station.Visitors(event.SensorShape) {
			ship.Opening |= 1 << door
		}
	}
}
