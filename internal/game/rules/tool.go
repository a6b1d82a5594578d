package rules

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

const (
	// ToolReach is how far from a pawn's middle its tool works, in metres.
	ToolReach = 7.0
	// PointStep is the unit of [Input.Point], in metres.
	PointStep = 1.0 / 32

	plateTile = hull.Tile(scenario.Hull)
	roomTile  = hull.Tile(scenario.Room)
	seatTile  = hull.Tile(scenario.Seat)
	doorTile  = hull.Tile(scenario.Door)
	portTile  = hull.Tile(scenario.Port)
)

// Job is what a tool does at one place.
type Job uint8

// The jobs.
const (
	Idle    Job = iota
	Digging     // ground away
	Filling
	Cutting // a tile away
	Framing // a room on to a hull
	Plating // a room over
	Welding // two docked ships into one
	Blocked // by a body, or by a tile that cannot be cut
)

// seconds returns how long the tool must stay on a job.
func (j Job) seconds() float64 {
	switch j {
	case Digging, Filling, Framing:
		return 0.2
	case Cutting, Plating:
		return 0.4
	case Welding:
		return 2
	case Idle, Blocked:
	}
	return math.Inf(1)
}

// Tool is the state of a pawn's tool. Only pawns in a scenario that allows one have it.
type Tool struct {
	Job   Job
	Beam  [2]int16 // its end, as Input.Point
	Ship  sim.ID   // with Cell, the tile that it works on
	Cell  [2]int16
	Since uint64 // the tick in which it began, which unlike a count costs no traffic meanwhile
	// Earthwork says that it has dug or filled since its trigger was pulled. It then leaves ships alone,
	// so that a sweep of the drill harms none.
	Earthwork bool
}

// Progress returns the share of its job that a tool has done at a time in seconds.
func (t Tool) Progress(w *sim.World, seconds float64) float64 {
	return fmath.Clamp((seconds-w.Time(t.Since))/t.Job.seconds(), 0, 1)
}

// Stroke is a job that a tool has finished.
type Stroke struct {
	Job  Job
	Beam [2]int16
}

// A pawn's tool, and the effect of each job done.
var (
	Tools  = sim.NewComponent[Tool](Game, "tool").Predicted()
	Worked = sim.NewEffect[Stroke](Game, "work")
)

// Target is what a tool would do, and where.
type Target struct {
	Job  Job
	Beam mgl64.Vec2    // from the pawn's middle, in its axes
	In   *frames.Frame // that of the ground, or the ship's own
	At   frames.Local  // in that
	Ship *sim.Entity
	Cell hull.Cell
}

// PointOf returns the [Input.Point] for some metres from a pawn's middle, in its axes.
func PointOf(offset mgl64.Vec2) [2]int16 {
	offset = fmath.Limit(offset, ToolReach)
	return [2]int16{int16(math.Round(offset[0] / PointStep)), int16(math.Round(offset[1] / PointStep))}
}

// Offset undoes PointOf.
func Offset(point [2]int16) mgl64.Vec2 {
	return fmath.Limit(mgl64.Vec2{float64(point[0]) * PointStep, float64(point[1]) * PointStep}, ToolReach)
}

// Armed reports whether a pawn has a tool, and a hand free for it.
func Armed(e *sim.Entity) bool {
	return Tools.Get(e) != nil && e.In() != nil && !Pawns.Get(e).Seated && Pawns.Get(e).Carrying == 0
}

func allowed(w *sim.World, work scenario.Work) bool { return slices.Contains(Brief.Get(w).Tool, work) }

// TargetOf returns what an armed pawn's tool would do at a point, with the trigger that builds or the one that cuts.
// Ground that is in the way comes first, then a ship at the point, and then ground beyond it.
func TargetOf(e *sim.Entity, build bool, point [2]int16) Target {
	aim := Offset(point)
	ground := groundTarget(e, build, aim)
	if ground.Job != Idle && fmath.Len(ground.Beam) < fmath.Len(aim) || Tools.Get(e).Earthwork {
		return ground
	}
	if tile := tileTarget(e, build, aim); tile.Job != Idle {
		return tile
	}
	return ground
}

func tileTarget(e *sim.Entity, build bool, aim mgl64.Vec2) Target {
	w, at := e.World(), e.State().Compose(frames.Pose{Position: frames.Local(aim)})
	if build && !allowed(w, scenario.Build) || !build && !allowed(w, scenario.Cut) {
		return Target{Beam: aim}
	}
	var targets []Target
	for _, frame := range e.In().AppendNear(nil, at, 2) {
		ship := w.Owner(frame)
		if design := ShipKind.Data(ship); design == nil || design.Station != nil {
			continue
		}
		h := HullOf(ship)
		cell := h.CellAt(frames.Convert(frames.State{Pose: at}, e.In(), frame).Point())
		if job := JobAt(ship, h.Middle(cell), build); job != Idle {
			targets = append(targets, Target{Job: job, Beam: aim, In: frame, At: h.Middle(cell), Ship: ship, Cell: cell})
		}
	}
	if len(targets) == 0 {
		return Target{Beam: aim}
	}
	// A tile that is there comes before room for a new one, and a shuttle before the hangar behind it.
	rank := func(t Target) int {
		if HullOf(t.Ship).At(t.Cell) == hull.Empty {
			return math.MaxInt32
		}
		return HullOf(t.Ship).Count()
	}
	return slices.MinFunc(targets, func(a, b Target) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Ship.ID(), b.Ship.ID())) })
}

// JobAt returns what one of the triggers does at a point of a ship.
func JobAt(ship *sim.Entity, at frames.Local, build bool) Job {
	h := HullOf(ship)
	cell := h.CellAt(at)
	tile, beside := h.At(cell), cell.Neighbours()
	switch {
	case !build && tile == hull.Empty:
		return Idle
	case !build && (tile == seatTile || tile == portTile):
		return Blocked
	case !build:
		return Cutting
	case tile == portTile && weldable(ship, cell) != nil:
		return Welding
	case tile == hull.Empty && !slices.ContainsFunc(beside[:], func(c hull.Cell) bool { return h.At(c) != hull.Empty }):
		return Idle
	case tile == hull.Empty && Hulls.Check(ship, hull.Change{Cell: cell, Tile: roomTile}) == nil:
		return Framing
	case h.Part(cell).Form != hull.Open || tile == seatTile || tile == portTile || tile == doorTile:
		return Idle
	case Hulls.Check(ship, hull.Change{Cell: cell, Tile: plateTile}) != nil:
		return Blocked
	}
	return Plating
}

// weldable returns the ship that is docked at the port in a cell, unless that is a station.
func weldable(ship *sim.Entity, cell hull.Cell) *sim.Entity {
	h := HullOf(ship)
	for _, door := range h.Doors {
		foot := h.CellAt(door.Foot)
		if other := DockedAt(ship, door); other != nil && ShipKind.Data(other).Station == nil && foot.X == cell.X && cell.Y >= foot.Y && cell.Y < foot.Y+int(door.Height) {
			return other
		}
	}
	return nil
}

func useTools(w *sim.World) {
	for e := range Tools.Each(w) {
		input := Controls.Of(e)
		if !Armed(e) || !input.Cut && !input.Build {
			*Tools.Get(e) = Tool{}
			continue
		}
		target := TargetOf(e, input.Build, input.Point)
		if target.Job == Blocked && Tools.Get(e).Job != Blocked {
			blockings.Fire(e, "")
		}
		if Tools.Get(e).follow(w, target) {
			finish(e, target)
		}
	}
}

// follow keeps a tool on a target for one tick, and reports whether that ends the job.
func (t *Tool) follow(w *sim.World, target Target) (done bool) {
	cell := [2]int16{int16(target.Cell.X), int16(target.Cell.Y)}
	if t.Job != target.Job || t.Ship != target.Ship.ID() || t.Cell != cell {
		t.Since = w.Tick()
	}
	t.Job, t.Beam = target.Job, PointOf(target.Beam)
	t.Ship, t.Cell = target.Ship.ID(), cell
	if float64(w.Tick()-t.Since) < math.Round(t.Job.seconds()/w.Delta()) {
		return false
	}
	t.Since, t.Earthwork = w.Tick(), t.Ship == 0
	return true
}

// finish does a job. One that the engine refuses, as when a client lacks a joint's far end, is left undone.
func finish(e *sim.Entity, target Target) {
	var err error
	switch target.Job {
	case Digging, Filling:
		err = Carve(e.World(), e, target.In, brush(target.At, target.Job == Filling))
	case Cutting:
		err = EditShip(e, target.Ship, cutAt(HullOf(target.Ship), target.Cell)...)
	case Framing:
		err = EditShip(e, target.Ship, hull.Change{Cell: target.Cell, Tile: roomTile})
	case Plating:
		err = EditShip(e, target.Ship, hull.Change{Cell: target.Cell, Tile: plateTile})
	case Welding:
		err = weld(target.Ship, weldable(target.Ship, target.Cell))
	case Idle, Blocked:
	}
	if err == nil {
		Worked.Fire(e, Stroke{target.Job, PointOf(target.Beam)})
		jobsDone[target.Job].Fire(e, "")
	}
}

// cutAt returns the changes that cutting a cell makes. A door comes out whole.
func cutAt(h *Hull, cell hull.Cell) []hull.Change {
	changes := []hull.Change{{Cell: cell}}
	for _, step := range [...]hull.Cell{{Y: 1}, {Y: -1}} {
		for c := cell.Add(step); h.At(cell) == doorTile && h.At(c) == doorTile; c = c.Add(step) {
			changes = append(changes, hull.Change{Cell: c})
		}
	}
	return changes
}

// Spots returns the places, in the frame of a goal's zone, where the tool still has work to do for it.
func (g *Goal) Spots(w *sim.World) (spots []frames.Local) {
	frame := g.At.Frame(w)
	if frame == nil || !g.Do.Worked() {
		return nil
	}
	h, reach := HullOf(w.Owner(frame)), math.Ceil(max(g.At.Radius, fmath.Len(g.At.Half)))
	// Ground is looked at where its samples are, and a hull in the middles of its cells.
	middle := frames.Local{math.Round(g.At.Pose.Position[0]), math.Round(g.At.Pose.Position[1])}
	if g.Do == scenario.CutAway || g.Do == scenario.Patch {
		middle = h.Middle(h.CellAt(g.At.Pose.Position))
	}
	left := func(at frames.Local) bool {
		switch g.Do {
		case scenario.CutAway:
			return h.At(h.CellAt(at)) != hull.Empty
		case scenario.Patch:
			return h.Part(h.CellAt(at)).Form == hull.Open
		default:
			return (GroundDepth(w, frame, at) > 0) == (g.Do == scenario.DigOut)
		}
	}
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			if at := fmath.Add(middle, mgl64.Vec2{x, y}); g.At.covers(frames.Pose{Position: at}) && left(at) {
				spots = append(spots, at)
			}
		}
	}
	return spots
}
