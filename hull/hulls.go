package hull

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// Why tiles are refused.
var (
	ErrOccupied = errors.New("hull: a body is in the way")
	ErrTooLarge = errors.New("hull: the cell is too far from the hull's middle")
	ErrNotAHull = errors.New("hull: the entity has no tiles")
)

// Hulls is the tiles of a game's entities.
type Hulls struct {
	// Spawn makes the entity of a piece that has been cut from another, with [sim.Kind.SpawnBy].
	// Without it, loose pieces vanish.
	Spawn func(by, from *sim.Entity, plan Plan, at sim.Place) (*sim.Entity, error)
	// Fit, if it is set, amends what the tiles give, as by adding doors. The result must follow from the tiles and
	// the entity's predicted components alone. Call [Hulls.Refit] when one of those components changes it.
	// It must not keep the structure's list of shapes, which is used again.
	Fit func(e *sim.Entity, grid *Grid, structure *physics.Structure, bounds *frames.Bounds)

	edits *sim.Component[edits]
}

// Declare adds to a game the predicted component, of a name, that holds the changes to hulls.
func Declare(g *sim.Game, name string) *Hulls {
	h := &Hulls{}
	h.edits = sim.NewComponent[edits](g, name).Predicted().Builds(h.load)
	return h
}

// Build is for a kind's builder. It makes the entity a hull that begins as a grid, and returns its parts:
// a body, and a frame to which the game may give gravity. Any number of entities may begin as one grid.
func (h *Hulls) Build(e *sim.Entity, grid *Grid) sim.Parts {
	h.edits.Set(e, edits{first: grid, grid: grid})
	structure, bounds := h.fit(e, grid, grid.Structure())
	return sim.Parts{Body: new(physics.BodyDef{}.With(structure)), Frame: &frames.FrameDef{Bounds: bounds}, Reach: grid.Reach()}
}

// Grid returns an entity's tiles as they are now, or nil if it is no hull.
func (h *Hulls) Grid(e *sim.Entity) *Grid {
	if state := h.edits.Get(e); state != nil {
		return state.grid
	}
	return nil
}

// fit amends the structure that a grid gives, and adds its bounds.
func (h *Hulls) fit(e *sim.Entity, grid *Grid, structure physics.Structure) (physics.Structure, frames.Bounds) {
	if grid.Mass().Mass == 0 {
		return physics.Structure{Mass: 1, Inertia: 1}, frames.Bounds{} // until it is despawned
	}
	bounds := grid.Bounds()
	if h.Fit != nil {
		h.Fit(e, grid, &structure, &bounds)
	}
	return structure, bounds
}

// shapeLists holds lists for Refit. A body copies its shapes, so a new list at each edit would only be garbage.
var shapeLists = sync.Pool{New: func() any { return new([]physics.Shape) }}

// Refit makes a hull's colliders, mass and bounds those that its tiles and [Hulls.Fit] give now.
// It panics if Fit gives what no body can have.
func (h *Hulls) Refit(e *sim.Entity) {
	grid := h.Grid(e)
	if grid == nil || e.In() == nil {
		return
	}
	list := shapeLists.Get().(*[]physics.Shape)
	defer shapeLists.Put(list)
	structure := grid.structureIn(*list)
	*list = structure.Shapes
	structure, bounds := h.fit(e, grid, structure)
	if body := e.Body(); body.Kind() == physics.Kinematic { // a script turns it about its origin
		shapes := structure.Shapes
		structure = body.Structure()
		structure.Shapes = shapes
	}
	e.Derive(func() {
		if err := errors.Join(e.Body().SetStructure(structure), e.Frame().SetBounds(bounds)); err != nil {
			panic(fmt.Errorf("hull: fitting %q: %w", e.Name(), err))
		}
	})
}

// load brings the grid and the body up to the edits, from whatever they were before.
func (h *Hulls) load(e *sim.Entity, state *edits) {
	if state != nil && state.first != nil && state.layOut() {
		h.Refit(e)
	}
}

// write notes changes, which give a grid, and fits the body to that.
func (h *Hulls) write(e *sim.Entity, changes []Change, grid *Grid) {
	h.edits.Get(e).note(changes, grid)
	h.Refit(e)
}

// Set changes some of a hull's tiles, on behalf of a player's entity, or of the hull itself in a rule of the server's.
// The colliders, the mass and the bounds follow at once. The hull's coordinates stay, and so does the velocity of every
// point of it. If any change is refused, none is made.
//
// What no longer hangs together comes apart. The heaviest piece stays this entity, and the others are returned.
// Each leaves with the velocity that it had, and with the riders and joints that are on it.
// A piece that weighs nothing vanishes, and a hull with no mass left is despawned.
func (h *Hulls) Set(by, e *sim.Entity, changes ...Change) (pieces []*sim.Entity, err error) {
	if err := h.Check(e, changes...); err != nil {
		return nil, err
	}
	before := h.Grid(e)
	grid := before.With(changes...)
	var made []Change
	var emptied []Cell
	for _, change := range changes {
		tile := grid.At(change.Cell)
		if tile == before.At(change.Cell) {
			continue
		}
		made = append(made, Change{change.Cell, tile})
		if tile == Empty {
			emptied = append(emptied, change.Cell)
		}
	}
	if len(made) == 0 {
		return nil, nil
	}

	var removed []Change
	for _, loose := range grid.loosePieces(emptied) {
		if loose.mass > 0 && h.Spawn != nil {
			piece, refusal := h.spawnPiece(by, e, grid, loose.cells)
			if refusal != nil { // so it stays attached
				err = errors.Join(err, refusal)
				continue
			}
			pieces = append(pieces, piece)
		}
		for _, c := range loose.cells {
			removed = append(removed, Change{c, Empty})
		}
	}
	if len(removed) > 0 {
		grid = grid.With(removed...)
	}
	h.write(e, append(made, removed...), grid)
	if len(pieces) > 0 {
		err = errors.Join(err, h.share(e, pieces))
	}
	if e.Frame().Bounds().IsZero() && !before.Bounds().IsZero() {
		err = errors.Join(err, moveRiders(e, func(frames.Local) *frames.Frame { return e.In() }))
	}
	if grid.Mass().Mass == 0 {
		e.Despawn()
	}
	return pieces, err
}

// Check returns the error with which [Hulls.Set] would refuse some changes, or nil.
func (h *Hulls) Check(e *sim.Entity, changes ...Change) error {
	grid := h.Grid(e)
	if grid == nil || e.In() == nil {
		return ErrNotAHull
	}
	for _, change := range changes {
		if !change.Cell.inRange() {
			return ErrTooLarge
		}
		form, was := grid.style.Parts[change.Tile].Form, grid.Part(change.Cell).Form
		if form != Open && form != was && was != Full && occupied(e, grid, change.Cell, form) {
			return ErrOccupied
		}
	}
	return nil
}

// occupied reports whether a solid tile would overlap a body of any frame.
func occupied(e *sim.Entity, grid *Grid, c Cell, form Form) bool {
	// What merely rests against the tile's place, pressed in as a solver leaves it, is not in the way.
	const shrink = 0.94
	centre, _ := form.balance()
	shape := physics.Shape{Geometry: physics.Polygon, Points: form.corners()}
	for i, corner := range shape.Points {
		shape.Points[i] = fmath.Scale(fmath.Sub(corner, centre), shrink)
	}
	at := frames.Pose{Position: frames.Local(fmath.Add(grid.Corner(c), centre))}
	found, err := e.Frame().AppendOverlapping(nil, shape, at, ^grid.style.Surface.Ignores)
	return err != nil || slices.ContainsFunc(found, func(b *frames.Body) bool {
		solid := slices.ContainsFunc(b.Structure().Shapes, func(s physics.Shape) bool { return !s.Sensor })
		return b != e.Body() && solid
	})
}
