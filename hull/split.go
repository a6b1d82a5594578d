package hull

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// spawnPiece makes an entity of some of a hull's cells. They stay where they are and move as they did,
// which keeps momentum and angular momentum.
func (h *Hulls) spawnPiece(by, e *sim.Entity, grid *Grid, cells []Cell) (*sim.Entity, error) {
	plan := grid.planOf(cells)
	origin := frames.Local(fmath.Sub(grid.corner, plan.corner()))
	state := e.State()
	state.Velocity = state.VelocityAt(origin)
	state.Pose = state.Compose(frames.Pose{Position: origin})
	piece, err := h.Spawn(by, e, plan, sim.Place{In: e.In(), State: state})
	if err == nil && h.Grid(piece) == nil {
		return nil, ErrNotAHull
	}
	return piece, err
}

// share gives the pieces that were cut from a hull the riders and the joints that are on them.
func (h *Hulls) share(e *sim.Entity, pieces []*sim.Entity) error {
	corner := h.Grid(e).corner
	nearest := func(point frames.Local) *sim.Entity {
		found, least := e, h.Grid(e).distance(point)
		for _, piece := range pieces {
			grid := h.Grid(piece)
			if distance := grid.distance(fmath.Add(point, fmath.Sub(grid.corner, corner))); distance < least {
				found, least = piece, distance
			}
		}
		return found
	}
	riders := moveRiders(e, func(point frames.Local) *frames.Frame {
		piece := nearest(point)
		if piece.Frame().Bounds().IsZero() {
			return e.In()
		}
		return piece.Frame()
	})
	joints := moveJoints(e, func(anchor mgl64.Vec2) (*sim.Entity, mgl64.Vec2) {
		piece := nearest(frames.Local(anchor))
		return piece, fmath.Add(anchor, fmath.Sub(h.Grid(piece).corner, corner))
	})
	return errors.Join(riders, joints)
}

// distance returns how far a point is from the middle of the nearest tile.
func (g *Grid) distance(point frames.Local) float64 {
	if c := g.CellAt(point); g.At(c) != Empty {
		return fmath.Len(fmath.Sub(point, g.Middle(c)))
	}
	least := math.Inf(1)
	for c := range g.Tiles {
		way := fmath.Sub(point, g.Middle(c))
		least = min(least, fmath.Dot(way, way))
	}
	return math.Sqrt(least)
}

// moveRiders moves each body in a hull's frame, and each absent player's, to the frame that its place there belongs to. It keeps its pose and velocity.
func moveRiders(e *sim.Entity, destination func(frames.Local) *frames.Frame) (err error) {
	e.World().MoveAbsent(e.Frame(), destination)
	riders := e.Frame().AppendBodies(nil)
	slices.SortFunc(riders, func(a, b *frames.Body) int { return cmp.Compare(a.Key(), b.Key()) })
	for _, body := range riders {
		if rider := e.World().Of(body.Key()); rider != nil && rider.Simulated() {
			err = errors.Join(err, body.MoveTo(destination(body.State().Point())))
		}
	}
	return err
}

// moveJoints moves the hull's end of each of its joints to the entity, and the anchor there, that its anchor belongs to.
func moveJoints(e *sim.Entity, destination func(anchor mgl64.Vec2) (*sim.Entity, mgl64.Vec2)) (err error) {
	key := physics.Key(e.ID())
	for _, other := range joined(e, func(physics.JointDef) bool { return true }) {
		for _, def := range other.Joints() {
			if def.A != key {
				continue
			}
			to, anchor := destination(def.AnchorA)
			def.A, def.AnchorA = physics.Key(to.ID()), anchor
			if to == other {
				other.Unjoin(def.Key)
			} else if to != e {
				err = errors.Join(err, other.Join(def))
			}
		}
	}
	for _, def := range e.Joints() {
		to, anchor := destination(def.AnchorB)
		if to == e {
			continue
		}
		e.Unjoin(def.Key)
		if def.A == physics.Key(to.ID()) {
			continue
		}
		if hasJoint(to, def.Key) {
			def.Key = FreeKey(to)
		}
		def.AnchorB = anchor
		err = errors.Join(err, to.Join(def))
	}
	return err
}

// joined returns the entities at the other ends of some of an entity's joints, whichever end has the joint, by id.
func joined(e *sim.Entity, counts func(physics.JointDef) bool) (others []*sim.Entity) {
	for _, joint := range e.Body().AppendJoints(nil) {
		def := joint.Def()
		key := def.A
		if key == e.Body().Key() {
			key = def.B
		}
		if other := e.World().Of(key); other != nil && counts(def) {
			others = append(others, other)
		}
	}
	slices.SortFunc(others, byID)
	return slices.Compact(others)
}

func byID(a, b *sim.Entity) int { return cmp.Compare(a.ID(), b.ID()) }

func hasJoint(e *sim.Entity, key physics.Key) bool {
	return slices.ContainsFunc(e.Joints(), func(def physics.JointDef) bool { return def.Key == key })
}

// FreeKey returns the lowest key that none of an entity's joints has.
func FreeKey(e *sim.Entity) physics.Key {
	key := physics.Key(1)
	for hasJoint(e, key) {
		key++
	}
	return key
}

// ErrMisaligned says that two hulls' tiles do not lie on one grid, or that they overlap.
var ErrMisaligned = errors.New("hull: the hulls' tiles do not line up")

// Merge gives a hull all the tiles, riders and joints of another, which is despawned. They must lie on one grid,
// the same way up, as hulls do that have docked. Momentum and angular momentum are kept.
func (h *Hulls) Merge(e, other *sim.Entity) error {
	const slack, tilt = 0.05, 0.01 // m and rad by which they may be out of line
	grid, added := h.Grid(e), h.Grid(other)
	if grid == nil || added == nil || e == other || e.In() == nil || other.In() == nil {
		return ErrNotAHull
	}
	pose := frames.Convert(other.State(), other.In(), e.Frame()).Pose
	middle := pose.Compose(frames.Pose{Position: added.Middle(added.box.Low)}).Point()
	low := grid.CellAt(middle)
	if math.Abs(fmath.Wrap(pose.Angle)) > tilt || fmath.Len(fmath.Sub(middle, grid.Middle(low))) > slack {
		return ErrMisaligned
	}
	shift := Cell{low.X - added.box.Low.X, low.Y - added.box.Low.Y}
	var gained, lost []Change
	for c, tile := range added.Tiles {
		switch to := c.Add(shift); {
		case !to.inRange():
			return ErrTooLarge
		case grid.At(to) != Empty:
			return ErrMisaligned
		default:
			gained = append(gained, Change{to, tile})
			lost = append(lost, Change{c, Empty})
		}
	}

	unite([]*sim.Entity{e, other})
	h.write(e, gained, grid.With(gained...))
	h.write(other, lost, added.With(lost...))
	offset := fmath.Sub(grid.Corner(shift), added.corner)
	riders := moveRiders(other, func(frames.Local) *frames.Frame { return e.Frame() })
	joints := moveJoints(other, func(anchor mgl64.Vec2) (*sim.Entity, mgl64.Vec2) { return e, fmath.Add(anchor, offset) })
	other.Despawn()
	return errors.Join(riders, joints)
}
