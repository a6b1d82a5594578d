package world

import (
	"reflect"
	"slices"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/prediction"
)

// PoseSource says what a drawn pose was worked out from. It is stored in recordings.
type PoseSource uint8

// The sources.
const (
	FromSnapshots     PoseSource = iota
	FromExtrapolation            // the last snapshot, carried on
	FromPrediction
	FromHandover // a time between that of the snapshots and that of the prediction
	FromScript
)

// String returns the word that the motion file has for it. A script is a perfect prediction.
func (s PoseSource) String() string {
	return [...]string{"interpolated", "extrapolated", "predicted", "blended", "predicted"}[min(s, FromScript)]
}

// Cause is why a drawn pose would have jumped, and is being faded instead. It is stored in recordings.
type Cause uint8

// The causes.
const (
	NoJump Cause = iota
	Correction
	Handover
	Extrapolation
)

// Picture is a retained picture that a worker has baked. Its methods run on the client's goroutine.
type Picture interface {
	// Attach does one short slice of hanging it in a frame, and is called until it is done.
	Attach(frame *frames.Frame) (done bool)
	// Remove takes it down, however far Attach got.
	Remove()
}

// Drawn is where an entity stands in one drawn frame.
type Drawn struct {
	In     *frames.Frame
	State  frames.State
	Source PoseSource
	Fade   prediction.Fade // the part of State that hides a jump
	Cause  Cause           // of the last jump that went into Fade
}

// SectionsAt is an entity's sections from a tick on.
type SectionsAt struct {
	Tick  uint64
	Words []uint64
}

// Replica is what a client keeps about an entity to draw it.
type Replica struct {
	Drawn
	Shown   bool
	Retired bool          // it is hidden for good, and waits for its teardown
	Arrived time.Duration // when it was first shown, on the Scene's clock
	Picture Picture

	// Words has the sections that are drawn, and then those still to come. Share is the way to the second.
	Words []SectionsAt
	Share float64

	Sighted uint64 // the tick of its first sample, if it was under way before that
	Latest  Update // the server's last word
	Active  bool   // its drawn pose may change without news

	// Written says that the rules have changed its predicted sections, and the picture has yet to reach the server's word on that.
	Written bool
	// Reshaped says that its structure has changed since it was last drawn, and Rebuilt that its data has.
	Reshaped, Rebuilt bool
	Baked             uint32 // the checksum of the data that its Picture shows
	// Ahead is nil unless it is predicted, or has lately been.
	Ahead *Ahead
	// At is the time, in ticks, that it was last drawn at. News is why the pose for that time may have changed since.
	At     float64
	News   Cause
	Jumped bool // the news is a teleport, and is not to be faded

	filedActive bool // as it was last put in its square
	listed      bool // among the Scene's notables
	cell        *Square
	slot        int
}

// Role is why a client predicts an entity.
type Role uint8

// The roles.
const (
	Near    Role = iota // it may touch what the player controls
	Own                 // it is that, or carries it, or was spawned by it
	Leaving             // it is on its way back to being interpolated
	Written             // the client's rules have changed its sections, and do not move it
	Missing             // the client says that it has written to it, and the server has no such entity
)

// Ahead is the part of a Replica that only a predicted entity has.
type Ahead struct {
	Role      Role
	Ticks     []prediction.Sample // consecutive
	Teleports uint8               // as of the last of those
	// Lead runs from 0, at the time of what is interpolated, to 1, at that of the prediction.
	Lead float64
}

// Firing is an effect that has lately fired.
type Firing struct {
	Effect *Declaration
	Entity ID
	In     *frames.Frame
	Pose   frames.Pose
	Value  reflect.Value
	At     time.Duration // on the Scene's clock
}

// Scene is what a client has to show in this drawn frame.
type Scene struct {
	// Self is the player. Focus is the content anchor: their entity, or that of a player
	// whom they watch. It is nil until that has arrived.
	Self     Player
	Focus    *Entity
	Now      time.Duration // the client's clock
	Seconds  float64       // the game time being shown
	Firings  []Firing      // the oldest first
	Fresh    int           // how many of those are new in this drawn frame
	Len      int           // entities
	Reshaped []*Entity     // those whose replicas say so

	notables []*Entity
	grids    map[*frames.Frame]*grid
}

// Notables returns the entities that are not loose, in order of arrival. The slice is not to be changed.
func (s *Scene) Notables() []*Entity { return s.notables }

// Show puts an entity in the picture, where its replica says.
func (s *Scene) Show(e *Entity) {
	e.Replica.Shown = true
	s.Len++
	s.Moved(e)
}

// Hide takes an entity out of the picture.
func (s *Scene) Hide(e *Entity) {
	r := e.Replica
	if !r.Shown {
		return
	}
	r.Shown = false
	s.Len--
	if r.listed {
		r.listed = false
		s.notables = slices.DeleteFunc(s.notables, func(other *Entity) bool { return other == e })
	}
	r.leaveCell()
	delete(s.grids, e.Frame)
	if s.Focus == e {
		s.Focus = nil
	}
}

// Refile has whatever is drawn from an entity's square drawn afresh.
func (s *Scene) Refile(e *Entity) {
	e.Replica.leaveCell()
	s.Moved(e)
}

// Moved files an entity where it is now drawn.
func (s *Scene) Moved(e *Entity) {
	r := e.Replica
	switch {
	case !r.Shown || r.listed:
	case !e.Loose():
		r.leaveCell()
		r.listed, s.notables = true, append(s.notables, e)
	default:
		s.grid(r.In).put(e)
	}
}

func (s *Scene) grid(frame *frames.Frame) *grid {
	if s.grids[frame] == nil {
		if s.grids == nil {
			s.grids = map[*frames.Frame]*grid{}
		}
		s.grids[frame] = &grid{cells: map[Cell]*Square{}}
	}
	return s.grids[frame]
}

// AppendLoose appends the loose entities of a frame that may reach into a box. Its cost
// follows what is in the box, and not what is in the frame.
func (s *Scene) AppendLoose(dst []*Entity, frame *frames.Frame, low, high frames.Local) []*Entity {
	for _, square := range s.Squares(frame, low, high) {
		dst = append(dst, square.Entities...)
	}
	return dst
}
