// Package stage is what a client has to show: where each thing stands in this
// drawn frame. The client fills it, and the view, the overlays and the lab read it.
package stage

import (
	"slices"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/terrain"
)

// Thing is an entity as it is drawn.
type Thing struct {
	*game.Entity
	// Where and State are its interpolated place. A thing with a frame of its
	// own has also shown that frame there.
	Where *frames.Frame
	State frames.State
	// Extra is a pawn's or a ship's controls, flames and doors.
	Extra   game.Extra
	Arrived time.Duration // on the stage's clock, for fading in

	cell *cell
	slot int
}

// Stage holds the things of one client.
type Stage struct {
	World *game.World
	// Pawn is the player's. Focus is the content anchor: the pawn, or the player
	// being watched. Both are nil until the pawn has arrived.
	Pawn, Focus *Thing
	Now         time.Duration // the client's clock at this drawn frame
	Seconds     float64       // the game time being shown

	things   map[game.ID]*Thing
	notables []*Thing
	props    map[*frames.Frame]*grid
}

// Dresser makes the retained pictures of ground and hulls. Its methods run on
// worker goroutines, several at once.
type Dresser interface {
	Ground(key terrain.Key, ground *terrain.Ground) Costume
	Hull(hull *game.Hull) Costume
}

// Costume is a picture that is ready to hang in a frame. Its methods run on the tick thread.
type Costume interface {
	// Wear does one short slice of hanging it, and is called until it is done.
	// It shows nothing before then, and fades in afterwards.
	Wear(frame *frames.Frame) (done bool)
	// Remove takes it down, however far Wear got.
	Remove()
}

// New returns an empty stage.
func New(world *game.World) *Stage {
	return &Stage{World: world, things: map[game.ID]*Thing{}, props: map[*frames.Frame]*grid{}}
}

// Thing returns the thing with an id, or nil.
func (s *Stage) Thing(id game.ID) *Thing { return s.things[id] }

// Len returns how many things there are.
func (s *Stage) Len() int { return len(s.things) }

// Notables returns everything but the props, in order of arrival. The slice is not to be changed.
func (s *Stage) Notables() []*Thing { return s.notables }

// Add shows a thing where it says that it is.
func (s *Stage) Add(t *Thing) {
	s.things[t.ID], t.Arrived = t, s.Now
	if t.Kind != game.KindProp {
		s.notables = append(s.notables, t)
	}
	s.Place(t, t.Where, t.State)
}

// Remove hides a thing.
func (s *Stage) Remove(t *Thing) {
	delete(s.things, t.ID)
	if t.Kind != game.KindProp {
		s.notables = slices.DeleteFunc(s.notables, func(other *Thing) bool { return other == t })
	}
	t.leaveCell()
	delete(s.props, t.Frame)
	if s.Pawn == t {
		s.Pawn = nil
	}
	if s.Focus == t {
		s.Focus = s.Pawn
	}
}

// Place moves a thing.
func (s *Stage) Place(t *Thing, where *frames.Frame, state frames.State) {
	t.Where, t.State = where, state
	if t.Kind != game.KindProp {
		return
	}
	g := s.props[where]
	if g == nil {
		g = &grid{cells: map[terrain.Key]*cell{}}
		s.props[where] = g
	}
	g.put(t)
}

// AppendProps appends the props of a frame that may reach into a box. Its cost
// follows what is in the box, and not what is in the frame.
func (s *Stage) AppendProps(dst []*Thing, frame *frames.Frame, low, high frames.Local) []*Thing {
	if g := s.props[frame]; g != nil {
		return g.appendIn(dst, low, high)
	}
	return dst
}
