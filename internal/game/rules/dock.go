package rules

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

const (
	// Ports catch each other within dockReach metres, dockTilt radians and dockSpeed m/s.
	dockReach, dockTilt = 1.5, 0.2
	dockSpeed           = 4.0
	// LineUpRange is how far in front of a port, in metres, the brake lines a ship up with it.
	LineUpRange = 60.0

	partingSpeed = 1.0 // m/s
	partingTime  = 3.0 // s
)

// port returns the place on a ship's skin at which a door that is a port meets another. That is at its sill, so the floors are level.
func (d Door) port(ship *sim.Entity) hull.Port {
	port := hull.Port{Of: ship, At: mgl64.Vec2{d.Foot[0] + float64(d.Outward/2), d.Foot[1]}}
	if d.Outward < 0 {
		port.Facing = math.Pi
	}
	return port
}

// Docked returns a ship and all that are docked or welded to it, directly or not, in the order of their ids.
func Docked(e *sim.Entity) []*sim.Entity {
	return slices.DeleteFunc(hull.Docked(e), func(other *sim.Entity) bool { return Ships.Get(other) == nil })
}

// DockedAt returns the ship that is docked at a door, or nil.
func DockedAt(e *sim.Entity, door Door) *sim.Entity {
	if door.Outward == 0 {
		return nil
	}
	at, key := door.port(e).At, e.Body().Key()
	for _, joint := range e.Body().AppendJoints(nil) {
		switch def := joint.Def(); {
		case def.Kind != physics.Weld:
		case def.B == key && def.AnchorB == at:
			return e.World().Of(def.A)
		case def.A == key && fmath.Len(fmath.Sub(def.AnchorA, at)) <= dockReach:
			return e.World().Of(def.B)
		}
	}
	return nil
}

// Berth is two free ports that could meet.
type Berth struct {
	Own, Other hull.Port
	Gap        frames.State // of Own, in the axes of Other's ship
}

// Ahead returns how far the own port is in front of the other, in metres.
func (b Berth) Ahead() float64 {
	return fmath.Rotate(b.Gap.Point(), -b.Other.Facing)[0]
}

// NearestBerth returns the nearest pair of free ports, between two lists of ships, that face opposite ways.
func NearestBerth(own, others []*sim.Entity) (best Berth, found bool) {
	for _, e := range own {
		for _, door := range freePorts(e) {
			for _, other := range others {
				for _, theirs := range freePorts(other) {
					berth := Berth{Own: door.port(e), Other: theirs.port(other)}
					berth.Gap = berth.Other.Gap(berth.Own)
					if theirs.Outward != door.Outward && (!found || fmath.Len(berth.Gap.Point()) < fmath.Len(best.Gap.Point())) {
						best, found = berth, true
					}
				}
			}
		}
	}
	return best, found
}

func freePorts(e *sim.Entity) (ports []Door) {
	for _, door := range HullOf(e).Doors {
		if door.Outward != 0 && DockedAt(e, door) == nil {
			ports = append(ports, door)
		}
	}
	return ports
}

// berthNear returns the nearest berth for some of a group's ships, at a ship of the same frame that is within some metres of one.
func berthNear(own []*sim.Entity, within float64) (Berth, bool) {
	var others []*sim.Entity
	for _, e := range own {
		if len(freePorts(e)) == 0 {
			continue
		}
		group := Docked(e)
		for _, frame := range e.In().AppendNear(nil, e.State().Pose, HullOf(e).Reach()+within) {
			other := e.World().Owner(frame)
			if design := ShipKind.Data(other); design != nil && other.In() == e.In() && !slices.Contains(group, other) && (other.Simulated() || design.Station != nil) {
				others = append(others, other)
			}
		}
	}
	slices.SortFunc(others, func(a, b *sim.Entity) int { return int(int64(a.ID()) - int64(b.ID())) })
	berth, found := NearestBerth(own, others)
	return berth, found && fmath.Len(berth.Gap.Point()) < within
}

func dockShips(w *sim.World) {
	for e, ship := range Ships.Each(w) {
		ship.Parting = max(ship.Parting-w.Delta(), 0)
		ship.Docked = 0
		for i, door := range HullOf(e).Doors {
			if DockedAt(e, door) != nil {
				ship.Docked |= 1 << i
			}
		}
		if ShipKind.Data(e).Station != nil {
			continue
		}
		for _, def := range e.Joints() {
			drawIn(e, def)
		}
		if ship.Parting > 0 || e.Body().Asleep() {
			continue
		}
		berth, found := berthNear([]*sim.Entity{e}, dockReach)
		if found && Ships.Get(berth.Other.Of).Parting == 0 && math.Abs(berth.Gap.Angle) < dockTilt && fmath.Len(berth.Gap.Velocity) < dockSpeed {
			_, _ = hull.Dock(berth.Own, berth.Other, hull.FreeKey(e)) // a ship that has no joint to spare stays free
		}
	}
}

// drawIn goes on with the docking that one of a ship's joints is, if it is one. Once the ports have met, both open.
func drawIn(e *sim.Entity, def physics.JointDef) {
	other := e.World().Of(def.A)
	if def.Kind != physics.Weld || HullOf(other) == nil {
		return
	}
	own := slices.IndexFunc(HullOf(e).Doors, func(door Door) bool { return door.Outward != 0 && door.port(e).At == def.AnchorB })
	theirs := slices.IndexFunc(HullOf(other).Doors, func(door Door) bool { return DockedAt(other, door) == e })
	if own < 0 || theirs < 0 {
		return
	}
	if met, _ := hull.Dock(HullOf(e).Doors[own].port(e), HullOf(other).Doors[theirs].port(other), def.Key); met {
		Ships.Get(e).Opening |= 1 << own
		if other.Simulated() {
			Ships.Get(other).Opening |= 1 << theirs
		}
	}
}

// undock parts two ships. It shuts their ports, and pushes them gently apart.
func undock(e, other *sim.Entity) {
	var away mgl64.Vec2
	pair := [2]*sim.Entity{e, other}
	for side, ship := range pair {
		for i, door := range HullOf(ship).Doors {
			if DockedAt(ship, door) == pair[1-side] && ship.Simulated() {
				Ships.Get(ship).Opening &^= 1 << i
				Ships.Get(ship).Parting = partingTime
				away = frames.ConvertDirection(mgl64.Vec2{door.Outward * float64(2*side-1) * partingSpeed, 0}, ship.Frame(), e.In())
			}
		}
	}
	for side, ship := range pair {
		for _, def := range ship.Joints() {
			if def.Kind == physics.Weld && def.A == pair[1-side].Body().Key() {
				ship.Unjoin(def.Key)
			}
		}
	}
	own, theirs := Docked(e), Docked(other)
	share := 1.0 // of the speed that is the own side's, so that momentum is kept
	if helm(own) == nil {
		share = 0
	} else if helm(theirs) != nil {
		share = massOf(theirs) / (massOf(own) + massOf(theirs))
	}
	hull.Accelerate(own, e.In(), fmath.Scale(away, share), 0)
	hull.Accelerate(theirs, e.In(), fmath.Scale(away, share-1), 0)
}

func massOf(group []*sim.Entity) (mass float64) {
	for _, e := range group {
		mass += e.Body().MassData().Mass
	}
	return mass
}

// castOff is the pilot's way to undock: from a station if the ship is at one, and else from all that it tows.
func castOff(e *sim.Entity) {
	var partners []*sim.Entity
	for _, door := range HullOf(e).Doors {
		if other := DockedAt(e, door); other != nil {
			partners = append(partners, other)
		}
	}
	if i := slices.IndexFunc(partners, func(other *sim.Entity) bool { return ShipKind.Data(other).Station != nil }); i >= 0 {
		partners = partners[i : i+1]
	}
	for _, other := range partners {
		undock(e, other)
	}
}

// lineUp returns the motion that brings a ship, with its centre of mass at a point, in line with a port that it is in front of.
func lineUp(e *sim.Entity, centre frames.Local) (rest physics.State, near bool) {
	const rate, fastest = 1.5, 4 // 1/s and m/s, sideways
	if !Ships.Get(e).Controls.Brake {
		return rest, false
	}
	berth, found := berthNear(Docked(e), LineUpRange)
	if !found || berth.Ahead() < math.Abs(berth.Gap.Point()[1])/2 {
		return rest, false
	}
	other := berth.Other.Of.State()
	aside := mgl64.Vec2{0, fmath.Clamp(-rate*berth.Gap.Point()[1], -fastest, fastest)}
	velocity := fmath.AddScaled(other.Velocity, fmath.Perp(frames.Pose{Position: centre}.From(other.Pose)), other.Spin)
	return physics.State{Angle: other.Angle, Velocity: fmath.Add(velocity, fmath.Rotate(aside, other.Angle)), Spin: other.Spin}, true
}

// weld makes one ship of two that are docked. The one with a seat stays, or else the heavier.
func weld(e, other *sim.Entity) error {
	seats := func(ship *sim.Entity) bool { return HullOf(ship).Seat != nil }
	if seats(other) && !seats(e) || seats(e) == seats(other) && HullOf(other).Mass().Mass > HullOf(e).Mass().Mass {
		e, other = other, e
	}
	own := HullOf(e)
	theirs := HullOf(other)
	was := *Ships.Get(e)
	theirState := *Ships.Get(other)
	shift := own.CellAt(frames.ConvertPoint(theirs.Middle(hull.Cell{}), other.Frame(), e.Frame()))
	if err := Hulls.Merge(e, other); err != nil {
		return err
	}
	Ships.Get(other).Pilot = 0
	Ships.Get(e).Opening, Ships.Get(e).Doors = 0, [len(was.Doors)]uint8{}
	inherit(e, own, was, hull.Cell{})
	inherit(e, theirs, theirState, shift)

	// The ports that met become a passage, and a second seat a room.
	var changes []hull.Change
	for c, tile := range theirs.Tiles {
		c = c.Add(shift)
		if tile == seatTile && own.Seat != nil {
			changes = append(changes, hull.Change{Cell: c, Tile: roomTile})
		}
		for _, beside := range c.Neighbours() {
			if tile == portTile && own.At(beside) == portTile {
				changes = append(changes, hull.Change{Cell: c, Tile: roomTile}, hull.Change{Cell: beside, Tile: roomTile})
			}
		}
	}
	return EditShip(e, e, changes...)
}
