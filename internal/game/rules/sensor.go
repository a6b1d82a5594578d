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
		sensor.Sensor, sensor.Category, sensor.Ignores = true, GroupHull, ^GroupPawn
		sensors = append(sensors, sensor)
	}
	return sensors
}

// senseDoors opens a station's door when a pawn comes near, and shuts it when
// the last one has gone. Only the server does, since a replay repeats contacts.
func senseDoors(w *sim.World) {
	var contacts []physics.Contact
	for e, ship := range Ships.Each(w) {
		if ShipKind.Data(e).Station == nil {
			continue
		}
		contacts = e.Frame().AppendContacts(e.In().AppendContacts(contacts[:0]))
		for _, contact := range contacts {
			sense(e, ship, contact)
		}
	}
}

func sense(e *sim.Entity, ship *Ship, contact physics.Contact) {
	shape := contact.ShapeA
	if key := e.Body().Key(); contact.B == key {
		shape = contact.ShapeB
	} else if contact.A != key {
		return
	}
	door := shape - (len(e.Body().Structure().Shapes) - len(HullOf(e).Doors))
	switch {
	case door < 0:
	case contact.Began:
		ship.waiting[door]++
		ship.Opening |= 1 << door
	default:
		ship.waiting[door]--
		if ship.waiting[door] == 0 {
			ship.Opening &^= 1 << door
		}
	}
}
