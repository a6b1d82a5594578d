package game

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
)

// Birth is where and how an entity starts.
type Birth struct {
	In     *frames.Frame
	State  frames.State
	Asleep bool
	Extra  Extra
	Hull   *Hull // a ship's, if it has been laid out already
}

// Spawn adds an entity. Its components appear when the phase ends.
func (w *World) Spawn(def Def, birth Birth) (*Entity, error) {
	switch {
	case def.ID == 0 || w.byID[def.ID] != nil:
		return nil, fmt.Errorf("entity id %d is not free", def.ID)
	case def.Detail == nil && def.Kind <= KindShip:
		return nil, fmt.Errorf("entity %d lacks its details", def.ID)
	}
	e := &Entity{Def: def, Simulated: !w.client || def.Scripted()}
	if err := w.build(e, birth); err != nil {
		return nil, fmt.Errorf("entity %d %q: %w", def.ID, def.Name, err)
	}
	e.Handle, w.byID[e.ID] = w.ECS.Create(), e
	w.Entities.Set(e.Handle, e)
	if e.Body != nil {
		w.Poses.Set(e.Handle, w.poseOf(e.Body))
	}
	switch e.Kind {
	case KindPawn:
		w.Pawns.Set(e.Handle, unpackPawn(birth.Extra))
	case KindShip:
		ship := unpackShip(birth.Extra)
		w.Ships.Set(e.Handle, ship)
		e.placeDoors(&ship)
	}
	if e.Frame != nil {
		w.owners[e.Frame] = e
		w.Places.Set(e.Handle, e.place())
		w.Events.FrameCreated.Emit(systems.FrameCreated{Frame: systems.FrameID(e.ID), Parent: systems.FrameID(w.FrameID(birth.In))})
	}
	return e, nil
}

func (w *World) build(e *Entity, birth Birth) (err error) {
	switch e.Kind {
	case KindPlace, KindPlanet:
		def := frames.FrameDef{Name: e.Name, Script: e.Script.At, Gravity: e.gravity()}
		def.Bounds.Radius = e.Size + e.Detail.Reach
		e.Frame, err = birth.In.NewFrame(def)
	case KindStar, KindMarker:
		e.home = birth.In
	case KindShip:
		err = w.buildShip(e, birth)
	case KindProp:
		err = w.addBody(e, birth, propBody(e.Prop, e.Size))
	case KindPawn:
		err = w.addBody(e, birth, pawnBody())
	default:
		err = errors.New("it is of no known kind")
	}
	return err
}

func (w *World) buildShip(e *Entity, birth Birth) (err error) {
	if e.Hull = w.hulls[e.Tiles]; e.Hull == nil {
		if e.Hull = birth.Hull; e.Hull == nil {
			e.Hull = NewHull(e.Tiles)
		}
		w.hulls[e.Tiles] = e.Hull
	}
	body := physics.BodyDef{Mass: e.Hull.mass, Shapes: e.Hull.shapes}
	// Or it would depend on how far the doors were open when the ship last crossed, or began to be predicted.
	body.Inertia = body.Moment()
	if e.Station {
		body.Shapes = slices.Concat(body.Shapes, e.Hull.doorSensors())
	}
	if err := w.addBody(e, birth, body); err != nil {
		return err
	}
	if e.Frame, err = e.Body.Carry(frames.FrameDef{Name: e.Name, Bounds: e.Hull.Bounds, Gravity: e.gravity()}); err != nil {
		e.Body.Despawn()
	}
	return err
}

func (w *World) addBody(e *Entity, birth Birth, def physics.BodyDef) (err error) {
	def.Key, def.Kind = physics.Key(e.ID), e.bodyKind()
	def.Position, def.Angle = mgl64.Vec2(birth.State.Point()), birth.State.Angle
	if e.Simulated {
		def.Velocity, def.Spin, def.Asleep = birth.State.Velocity, birth.State.Spin, birth.Asleep
	}
	if e.Body, err = birth.In.Spawn(def); err == nil && e.Inertial {
		e.Body.FeelFictitious(true)
	}
	return err
}

func (e *Entity) bodyKind() physics.Kind {
	switch {
	case !e.Simulated:
		return physics.Static
	case e.Scripted():
		return physics.Kinematic
	}
	return physics.Dynamic
}

// SetSimulated says whether the rules move an entity with a body on this side.
func (e *Entity) SetSimulated(simulated bool) error {
	e.Simulated = simulated || e.Scripted()
	return e.Body.SetKind(e.bodyKind())
}

// Despawn removes an entity. Whatever rides in it moves to the enclosing frame.
func (w *World) Despawn(e *Entity) { w.remove(e, (*frames.Frame).Dissolve) }

// Withdraw removes an entity, and the bodies and frames of whatever rides in
// it. Each rider is then still to be withdrawn itself.
func (w *World) Withdraw(e *Entity) { w.remove(e, (*frames.Frame).Withdraw) }

func (w *World) remove(e *Entity, removeFrame func(*frames.Frame)) {
	if w.byID[e.ID] != e {
		return
	}
	if e.Frame != nil {
		removeFrame(e.Frame)
		delete(w.owners, e.Frame)
	}
	if e.Body != nil {
		e.Body.Despawn()
	}
	e.home = nil
	delete(w.byID, e.ID)
	w.ECS.Destroy(e.Handle)
}

func propBody(kind scenario.PropKind, size float64) physics.BodyDef {
	half := size / 2
	shape := physics.NewBox(mgl64.Vec2{-half, -half}, mgl64.Vec2{half, half})
	density := 50.0 // kg/m²
	switch kind {
	case scenario.Ball:
		shape, density = physics.NewCircle(mgl64.Vec2{}, half), 10
		shape.Restitution = 0.6
	case scenario.Rock:
		shape.Points, density = RockOutline(size), 200
	case scenario.Crate:
	}
	shape.Friction, shape.Category = 0.7, GroupProp
	return physics.BodyDef{Mass: density * size * size, Shapes: []physics.Shape{shape}}
}

// RockOutline returns the corners of a rock of a width, counter-clockwise.
func RockOutline(size float64) []mgl64.Vec2 {
	corners := []mgl64.Vec2{{0.5, -0.1}, {0.36, 0.3}, {-0.04, 0.46}, {-0.46, 0.2}, {-0.42, -0.3}, {0.16, -0.44}}
	for i, corner := range corners {
		corners[i] = fmath.Scale(corner, size)
	}
	return corners
}

// Remember fills memory with what an entity's body carries from tick to tick.
// A station carries nothing but its place.
func (e *Entity) Remember(memory *physics.Memory) {
	if e.Body.Kind() == physics.Dynamic {
		e.Body.Remember(memory)
		return
	}
	*memory = physics.Memory{Body: e.Body.Key(), State: e.Body.SimState(), Impulses: memory.Impulses[:0]}
}
