package rules

import (
	"fmt"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// Design is what a ship is built from.
type Design struct {
	Name      string
	Tiles     string
	Gravity   float64 // towards the deck, m/s²
	Station   *Script // what it follows, if it is a station
	Manoeuvre float64 // m/s² with which it weaves while nobody flies it
	Hull      *Hull   `sim:"-"`
}

// Prepare lays out the tiles.
func (d *Design) Prepare() error {
	if grid := (scenario.Ship{Tiles: d.Tiles}).Grid(); max(grid.Width, grid.Height) > scenario.MaxShipSide {
		return fmt.Errorf("the ship %q is over %d tiles across", d.Name, scenario.MaxShipSide)
	}
	d.Hull = HullOf(d.Tiles)
	return nil
}

// Ship is the state of a ship's controls and doors.
type Ship struct {
	Pilot    sim.ID
	Controls Held
	Flying   bool                     // its lift cancels gravity: from the first upward thrust until the pilot stands up
	Matched  bool                     // it has braked or stood in the ring that it is in, so its lift cancels the spin too
	Thrust   [2]int8                  // what its engines did in the last tick, in its own axes; Full is full boost
	Opening  uint8                    // a bit for each door that is open or opening
	Doors    [scenario.MaxDoors]uint8 // ticks of its travel that each door is open by

	placed  [scenario.MaxDoors]uint8 `sim:"-"` // how far open its body's door colliders are
	waiting [scenario.MaxDoors]int16 `sim:"-"` // pawns in each door's sensor
}

// What a ship is.
var (
	ShipKind = sim.NewKind(Game, "ship", buildShip)
	Ships    = sim.NewComponent[Ship](Game, "ship").Predicted()
)

// The kind's builder needs the component, and this needs the kind.
func init() { Ships.OnLoad(placeDoors) }

func buildShip(e *sim.Entity, d *Design) sim.Parts {
	Ships.Set(e, Ship{})
	parts := sim.Parts{
		Name: d.Name, Reach: d.Hull.Reach, Body: &physics.BodyDef{Mass: d.Hull.mass, Inertia: d.Hull.inertia, Centre: d.Hull.Centre, Shapes: d.Hull.shapes},
		Frame: &frames.FrameDef{Bounds: d.Hull.Bounds, Gravity: physics.Gravity{Uniform: mgl64.Vec2{0, -d.Gravity}}},
	}
	if d.Station != nil {
		parts.Script, parts.Body.Shapes = d.Station.At, slices.Concat(d.Hull.shapes, d.Hull.doorSensors())
	}
	return parts
}

// shipsIn yields the ships directly in a frame, in no order that a rule may depend on.
func shipsIn(w *sim.World, frame *frames.Frame) iter.Seq2[*sim.Entity, *Design] {
	return func(yield func(*sim.Entity, *Design) bool) {
		var buffer [16]*frames.Frame
		for _, child := range frame.AppendChildren(buffer[:0]) {
			e := w.Owner(child)
			if design := ShipKind.Data(e); design != nil && !yield(e, design) {
				return
			}
		}
	}
}

// DoorOpen returns how far a door is open, from 0 to 1.
func (s Ship) DoorOpen(door int) float64 { return float64(s.Doors[door]) / doorTicks }

func slideDoors(w *sim.World) {
	for e, ship := range Ships.Each(w) {
		workDoors(e, ship)
		for i := range ShipKind.Data(e).Hull.Doors {
			if ship.Opening>>i&1 != 0 {
				ship.Doors[i] = min(ship.Doors[i]+1, doorTicks)
			} else {
				ship.Doors[i] = max(ship.Doors[i], 1) - 1
			}
		}
		placeDoors(e, ship)
	}
}

func placeDoors(e *sim.Entity, ship *Ship) {
	design := ShipKind.Data(e)
	if design == nil || ship.placed == ship.Doors {
		return
	}
	for i, door := range design.Hull.Doors {
		if ship.placed[i] != ship.Doors[i] {
			must(e.Body().SetShape(i, doorShape(door, min(ship.Doors[i], doorTicks))))
		}
	}
	ship.placed = ship.Doors
}
