package rules

import (
	"fmt"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// gear is what the server knows of a ship that a goal wants landed.
type gear struct {
	Contacts  int     // with what is neither a pawn nor a prop
	Aloft     float64 // s since there was one
	Speed     float64 // in the tick before
	Touchdown float64 // the speed at which it landed in this tick, or else negative
	In        sim.ID  // the owner of the frame in which those were counted
}

var gears = sim.NewComponent[gear](Game, "gear")

// feelLandings finds when a ship that has been in the air touches something. A bounce is no new landing.
func feelLandings(w *sim.World) {
	const shortestFlight = 0.75 // s
	var contacts []physics.Contact
	for e, g := range gears.Each(w) {
		if in := w.Owner(e.In()).ID(); in != g.In {
			g.In, g.Contacts = in, 0
		}
		g.Touchdown, g.Aloft = -1, g.Aloft+w.Delta()
		contacts = e.In().AppendContacts(contacts[:0])
		for _, contact := range contacts {
			a, b := w.Of(contact.A), w.Of(contact.B)
			switch {
			case a != e && b != e || loose(a) || loose(b):
			case !contact.Began:
				g.Contacts = max(g.Contacts-1, 0)
			case g.Aloft > shortestFlight:
				g.Touchdown = g.Speed
				fallthrough
			default:
				g.Contacts++
			}
		}
		if g.Touchdown >= 0 && e.Driver() != 0 {
			touchdowns.Fire(e, fmt.Sprintf("at %.1f m/s", g.Touchdown))
		}
		if g.Contacts > 0 || g.Touchdown >= 0 {
			g.Aloft = 0
		}
		g.Speed = fmath.Len(e.State().Velocity)
	}
}

func loose(e *sim.Entity) bool { return PawnKind.Data(e) != nil || PropKind.Data(e) != nil }

func touchdown(ship *sim.Entity) (speed float64, landed bool) {
	if g := gears.Get(ship); g != nil {
		return g.Touchdown, g.Touchdown >= 0
	}
	return 0, false
}
