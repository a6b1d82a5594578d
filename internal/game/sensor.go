package game

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// sensorReach is how many metres from a station's door a pawn makes it open.
const sensorReach = 4

// doorSensors returns a sensor for each door, to follow a station's own shapes.
func (h *Hull) doorSensors() (sensors []physics.Shape) {
	for _, door := range h.Doors {
		low, high := door.Box(0)
		side := mgl64.Vec2{sensorReach, 0}
		sensor := physics.NewBox(fmath.Sub(low, side), fmath.Add(high, side))
		sensor.Sensor, sensor.Category, sensor.Ignores = true, GroupHull, ^GroupPawn
		sensors = append(sensors, sensor)
	}
	return sensors
}

// SenseDoors opens a station's door when a pawn comes near, and shuts it when
// the last one has gone. Only the server does, since a replay repeats contacts.
func (w *World) SenseDoors() {
	w.eachShip(func(e *Entity, ship *Ship) {
		if !e.Station {
			return
		}
		for _, frame := range [...]*frames.Frame{e.In(), e.Frame} {
			w.contacts = frame.AppendContacts(w.contacts[:0])
			for _, contact := range w.contacts {
				e.sense(ship, contact)
			}
		}
	})
}

func (e *Entity) sense(ship *Ship, contact physics.Contact) {
	shape := contact.ShapeA
	if contact.B == e.Body.Key() {
		shape = contact.ShapeB
	} else if contact.A != e.Body.Key() {
		return
	}
	door := shape - len(e.Hull.shapes)
	switch {
	case door < 0:
	case contact.Began:
		e.waiting[door]++
		ship.Opening |= 1 << door
	default:
		if e.waiting[door]--; e.waiting[door] == 0 {
			ship.Opening &^= 1 << door
		}
	}
}
