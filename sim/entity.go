package sim

import (
	"errors"
	"iter"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// ID names an entity on the server and all its clients. Zero is none.
type ID uint32

// Entity is one thing in the world. Keep its ID rather than the pointer: a client makes
// an entity anew each time that it comes into sight.
type Entity opaque.Of[world.Entity]

func (e *Entity) open() *world.Entity { return opaque.Open((*opaque.Of[world.Entity])(e)) }
func hide(e *world.Entity) *Entity    { return (*Entity)(opaque.Hide(e)) }

func hideAll(all iter.Seq[*world.Entity]) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		all(func(e *world.Entity) bool { return yield(hide(e)) })
	}
}

// ID returns the entity's id, or zero for nil.
func (e *Entity) ID() ID {
	if e == nil {
		return 0
	}
	return ID(e.open().ID)
}

// Name returns the name in the entity's [Parts].
func (e *Entity) Name() string { return e.open().Name }

// World returns the world that the entity is in.
func (e *Entity) World() *World { return hideWorld(e.open().World) }

// In returns the frame that the entity is in, or nil once it is gone.
func (e *Entity) In() *frames.Frame { return e.open().In() }

// Frame returns the entity's own frame, or nil. A rule may set its bounds and its gravity, which are then sent, rewound and saved.
func (e *Entity) Frame() *frames.Frame { return e.open().Frame }

// Body returns the entity's body, or nil. Its key is the entity's id. A rule may change its shapes and its mass,
// which are then sent, rewound and saved. What a record cannot hold, such as Body.Despawn, is refused by name.
func (e *Entity) Body() *frames.Body { return e.open().Body }

// Reach returns the radius about the entity's origin that holds it, in metres.
func (e *Entity) Reach() float64 { return e.open().Reach }

// Simulated reports whether the rules move the entity here: always on the server, and on a client
// while it is predicted. A client ignores what its rules do to the motion of any other.
func (e *Entity) Simulated() bool { return e.open().Simulated }

// State returns the entity's simulated pose and velocity, in the coordinates of the frame that it is in.
func (e *Entity) State() frames.State { return e.open().State() }

// Drawn returns where a client draws the entity now. On the server it is where the entity is.
func (e *Entity) Drawn() (in *frames.Frame, state frames.State) {
	if r := e.open().Replica; r != nil {
		return r.In, r.State
	}
	return e.In(), e.State()
}

// Motion returns a body's pose and velocity in its frame's physics scene, whose numbers are small however far out it is.
// It panics for an entity that has no body, whose place [Entity.State] gives.
func (e *Entity) Motion() physics.State {
	if e.open().Body == nil {
		panic("sim: " + e.open().String() + " has no body, and so no Motion: its State gives its place")
	}
	return e.open().Body.SimState()
}

// SetMotion moves a body, in the coordinates of [Entity.Motion]. Given numbers that are not finite, or beyond
// 1e15 m/s, it stops the body where it is, and the log names it.
// For a body that is static or scripted it does nothing, and the log names the rule.
func (e *Entity) SetMotion(state physics.State) {
	if err := e.open().SetMotion(state); err != nil && !errors.As(err, new(world.Mistake)) {
		panic("sim: the motion of a " + e.open().Kind.Name + ": " + err.Error())
	}
}

// Derive runs work that changes the entity's shapes, mass or bounds to follow a component. See [Component.Builds].
func (e *Entity) Derive(work func()) { e.open().Derive(work) }

// Revision returns how often the entity has been given new data with [Kind.Rebuild].
func (e *Entity) Revision() int { return int(e.open().Revision()) }

// Teleport sets a body down somewhere, in a move that is not drawn as motion. The dynamic bodies that are tied to it, or
// to its riders, come along. A joint to what cannot come is removed: to a body that is not dynamic, or whose frame it is set down in.
func (e *Entity) Teleport(in *frames.Frame, state frames.State) error {
	return e.open().Teleport(in, state)
}

// Despawn removes the entity when PostTick next ends. Whatever rides in it moves to the enclosing frame,
// but what has neither a body nor a frame goes with it.
// What a client despawns by prediction comes back if the server disagrees.
func (e *Entity) Despawn() { e.open().World.DespawnLater(e.open()) }

// Player returns the player who controls the entity, or nil.
func (e *Entity) Player() *Player { return hidePlayer(e.open().World.PlayerOf(e.open())) }

// SetDriver says which player's entity steers this one, or none for nil. Whoever predicts this one then predicts its driver too.
func (e *Entity) SetDriver(driver *Entity) { e.open().SetDriver(world.ID(driver.ID())) }

// Driver returns the id given to SetDriver.
func (e *Entity) Driver() ID { return ID(e.open().Driver) }

// Random returns numbers that follow from the scenario's seed, the tick, the running rule and the entity alone.
func (e *Entity) Random() *rand.Rand { return e.open().World.Random(e.open().ID) }

// Hit is where a cast met something, in the frame of the entity that cast.
type Hit struct {
	Entity   *Entity // nil for a blob
	Shape    int     // index into its body's shapes
	Point    frames.Local
	Normal   mgl64.Vec2
	Fraction float64 // of the way along the line
}

// CastAsSeen finds the first solid shape between two points of the frame that the entity is in, looking
// into every frame. Everything stands where the entity's player saw it on giving this tick's input,
// as far back as [Game.Compensate] allows. The entity itself is passed over.
func (e *Entity) CastAsSeen(from, to frames.Local, mask physics.Category) (Hit, bool) {
	hit, found := e.open().World.Past.CastAsSeen(e.open(), from, to, mask)
	return Hit{hide(hit.Entity), hit.Shape, hit.Point, hit.Normal, hit.Fraction}, found
}
