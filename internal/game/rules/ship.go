package rules

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// Design is what a ship is built from.
type Design struct {
	Name      string
	Tiles     string
	Gravity   float64    // towards the deck, m/s²
	Station   *Script    // what it follows, if it is a station
	Manoeuvre float64    // m/s² with which it weaves while nobody flies it
	Piece     *hull.Plan // in place of Tiles, if it was cut from another ship
	First     *Hull      `sim:"-"` // as it began; HullOf gives it as it is now
}

// Prepare lays out the tiles.
func (d *Design) Prepare() (err error) {
	if d.Piece != nil {
		grid, err := hull.NewGrid(style, *d.Piece)
		if err == nil {
			d.First = newHull(grid)
		}
		return err
	}
	if grid := (scenario.Ship{Tiles: d.Tiles}).Grid(); max(grid.Width, grid.Height) > scenario.MaxShipSide {
		return fmt.Errorf("the ship %q is over %d tiles across", d.Name, scenario.MaxShipSide)
	}
	d.First, err = parseHull(d.Tiles)
	return err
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

	Docked  uint8   // a bit for each port that holds another ship
	Parting float64 // s for which it does not dock again

	placed [scenario.MaxDoors]uint8 `sim:"-"` // how far open its body's door colliders are
	hull   *Hull                    `sim:"-"` // the last that HullOf gave
}

// What a ship is.
var (
	ShipKind = sim.NewKind(Game, "ship", buildShip)
	Ships    = sim.NewComponent[Ship](Game, "ship").Predicted()
	Hulls    = hull.Declare(Game, "tiles")
)

// The kind's builder needs the components, and these need the kind.
func init() {
	Ships.OnLoad(placeDoors)
	Hulls.Fit, Hulls.Spawn = fitDoors, spawnPiece
}

func buildShip(e *sim.Entity, d *Design) sim.Parts {
	Ships.Set(e, Ship{})
	parts := Hulls.Build(e, d.First.Grid)
	parts.Name, parts.Frame.Gravity.Uniform = d.Name, mgl64.Vec2{0, -d.Gravity}
	if d.Station != nil {
		parts.Script = d.Station.At
	}
	return parts
}

// HullOf returns a ship's tiles and fittings as they are now. It is nil for anything else.
func HullOf(e *sim.Entity) *Hull {
	if ShipKind.Data(e) == nil {
		return nil
	}
	return hullFor(e, Hulls.Grid(e))
}

func hullFor(e *sim.Entity, grid *hull.Grid) *Hull {
	first, ship := ShipKind.Data(e).First, Ships.Get(e)
	if grid == first.Grid || grid == nil || ship == nil {
		return first
	}
	if ship.hull == nil || ship.hull.Grid != grid {
		ship.hull = newHull(grid)
	}
	return ship.hull
}

// fitDoors puts the doors before a hull's own shapes, and a station's sensors after them.
func fitDoors(e *sim.Entity, grid *hull.Grid, structure *physics.Structure, bounds *frames.Bounds) {
	h, ship := hullFor(e, grid), cmp.Or(Ships.Get(e), &Ship{})
	var doors, sensors []physics.Shape
	for i, door := range h.Doors {
		doors = append(doors, doorShape(door, ship.Doors[i]))
	}
	if ShipKind.Data(e).Station != nil {
		sensors = h.doorSensors()
	}
	structure.Shapes, *bounds = slices.Concat(doors, structure.Shapes, sensors), h.bounds()
	ship.placed = ship.Doors
}

func spawnPiece(by, from *sim.Entity, plan hull.Plan, at sim.Place) (*sim.Entity, error) {
	whole := ShipKind.Data(from)
	design := Design{Name: whole.Name, Gravity: whole.Gravity, Piece: &plan}
	if whole.Piece == nil {
		design.Name = "Piece of " + whole.Name
	}
	return ShipKind.SpawnBy(by, design, at)
}

// EditShip changes a ship's tiles on behalf of a pawn. Doors stay as open as they were, and a pilot
// stays in the seat, on whichever piece they end up.
func EditShip(by, e *sim.Entity, changes ...hull.Change) error {
	before, was := HullOf(e), *Ships.Get(e)
	pieces, err := Hulls.Set(by, e, changes...)
	Ships.Get(e).Opening, Ships.Get(e).Doors = 0, [scenario.MaxDoors]uint8{}
	for _, piece := range append(pieces, e) {
		inherit(piece, before, was, hull.Cell{})
	}
	pilot := e.World().Entity(was.Pilot)
	if pilot == nil || Piloted(pilot) == e {
		return err
	}
	ship := Ships.Get(e)
	ship.Pilot = 0
	ship.Controls = Held{}
	ship.Flying = false
	e.SetDriver(nil)
	if piece := e.World().Owner(pilot.In()); slices.Contains(pieces, piece) && HullOf(piece).Seat != nil {
		Ships.Get(piece).Pilot, Ships.Get(piece).Flying = was.Pilot, was.Flying
		piece.SetDriver(pilot)
	}
	return err
}

// inherit gives a ship's doors the state that they had in another hull, whose cells lie a shift away from its own.
func inherit(e *sim.Entity, from *Hull, was Ship, shift hull.Cell) {
	h, ship := HullOf(e), Ships.Get(e)
	for i, door := range h.Doors {
		old := slices.IndexFunc(from.Doors, func(old Door) bool { return from.CellAt(old.Foot).Add(shift) == h.CellAt(door.Foot) })
		if old >= 0 {
			ship.Doors[i] = was.Doors[old]
			ship.Opening |= was.Opening >> old & 1 << i
		}
	}
	placeDoors(e, ship)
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
		for i := range HullOf(e).Doors {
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
	if ship.placed != ship.Doors {
		Hulls.Refit(e)
	}
}
