// Package game holds the rules that the server and the client both run: what
// pawns, ships and props are, and how they move.
package game

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems/ecs"
)

// ID names an entity on the server and all its clients. It is also the key of
// the entity's body, and the name of its frame. Zero is none, and the root.
type ID uint32

// Kind is what an entity is.
type Kind uint8

// The kinds of entity.
const (
	KindPlace  Kind = iota // an empty scripted frame
	KindPlanet             // a scripted frame with ground
	KindStar
	KindMarker
	KindShip // a body that carries a frame
	KindProp
	KindPawn
	Kinds // how many there are
)

// Collision groups.
const (
	GroupGround physics.Category = 1 << iota
	GroupHull
	GroupProp
	GroupPawn
)

// Def is all about an entity that never changes. Each kind reads only its own fields.
type Def struct {
	ID   ID
	Kind Kind
	Name string

	Prop     scenario.PropKind
	Inertial bool    // a prop feels its frame's acceleration and turning
	Size     float64 // a prop's width; the radius of a star, a planet's ground or a place's bounds

	*Detail // nil for props and pawns, of which there may be very many
}

// Detail is the rest of a Def.
type Detail struct {
	Script  Script     // for all but a ship that is no station
	Gravity mgl64.Vec2 // uniform, in a place or a ship

	Surface                   float64 // a planet's gravity, m/s²
	Relief, Plain, Sky, Reach float64
	Seed                      int64

	Tiles     string
	Station   bool
	Manoeuvre float64
}

// Script is motion that both sides work out from the time alone.
type Script struct {
	scenario.Motion
	Orbit float64 // rad/s at which Position circles the parent's origin
}

// At returns the state in the enclosing frame at a time.
func (s Script) At(seconds float64) frames.State {
	position := fmath.Rotate(s.Position, s.Orbit*seconds)
	start := frames.State{Pose: frames.Pose{Position: frames.Local(position), Angle: s.Angle}, Velocity: s.Velocity, Spin: s.Spin}
	state := start.After(seconds)
	state.Velocity = fmath.AddScaled(s.Velocity, fmath.Perp(position), s.Orbit)
	return state
}

// Scripted reports whether the entity follows Script and not physics.
func (d Def) Scripted() bool { return d.Kind < KindShip || d.Kind == KindShip && d.Station }

// Entity is one thing in the world.
type Entity struct {
	Def
	Handle ecs.ID
	Body   *frames.Body  // nil for places, planets, stars and markers
	Frame  *frames.Frame // its own: a place's, a planet's, or a ship's inside
	Hull   *Hull         // a ship's

	// Simulated says that the rules move it here: always on the server, and on
	// a client if it is scripted or predicted. Otherwise its body is a static stand-in.
	Simulated bool
	// Teleports counts, modulo 256, the moves that must not be drawn as motion.
	Teleports uint8
	// Barred is the frame whose edge the server's policy last kept it from crossing, or zero.
	Barred ID

	home    *frames.Frame            // where a star or a marker is
	doors   [scenario.MaxDoors]uint8 // how far open its body's door colliders are
	waiting [scenario.MaxDoors]int16 // pawns in each door's sensor
}

// In returns the frame that the entity is in, or nil once it is gone.
func (e *Entity) In() *frames.Frame {
	switch {
	case e.Body != nil:
		return e.Body.Frame()
	case e.Frame != nil && !e.Frame.Gone():
		return e.Frame.Parent()
	}
	return e.home
}

// Reach returns the radius about the entity's origin that holds it.
func (e *Entity) Reach() float64 {
	switch e.Kind {
	case KindShip:
		return e.Hull.Reach
	case KindPawn:
		return PawnHeight / 2
	case KindProp:
		return e.Size * 0.75
	}
	return e.Size
}

// Pose is where an entity with a body is, in its frame's own coordinates. The
// rules keep it for plugins to read.
type Pose struct {
	Frame              uint64
	Position, Velocity [2]float64
	Angle, Spin        float64
}
