package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

const (
	// followTicks is how soon after an absent player's entity the rules may despawn something of theirs, for it to be stowed too.
	followTicks = 3
	// searchReach is how far from its place a free one is looked for, in m.
	searchReach = 200
	// samePlace is the metres within which a body has not moved. One that rests on another overlaps it a little.
	samePlace = 0.05
)

// Stowed is an entity that is out of the world while its player is away. It does not change.
type Stowed struct {
	ID      world.ID
	Records world.Saved // without Layouts in a Saved, where Layout gives them
	Layout  int
	// Places is where it was in its frame, and then in each frame around that, for when those have gone.
	Places []Place
	Shapes []physics.Shape
	Ties   []Tie
}

// Tie is one of a stowed entity's joints, and where the other body was, in the entity's own coordinates.
type Tie struct {
	Key   physics.Key
	Other frames.Local
}

// follower is something of a player's that the rules may clear away, now that their entity has gone.
type follower struct {
	seat  *Seat
	until uint64 // the tick
}

// stow takes a player's entity out of the world.
func (s *Server) stow(seat *Seat, pawn *world.Entity) {
	w := s.World
	theirs := append(slices.Clone(seat.Given), seat.Start.In) // version 1 saved only the second
	for in := pawn.In(); in != w.Frames.Root(); in = in.Parent() {
		theirs = append(theirs, w.FrameID(in))
	}
	// Nothing is lifted that is not theirs: another player may be aboard.
	seat.Stowed = []Stowed{s.pack(pawn)}
	side{s}.Despawn(pawn)
	for id, earlier := range s.lobby.following {
		if earlier.until < s.tick {
			delete(s.lobby.following, id)
		}
	}
	for _, id := range theirs {
		s.lobby.following[id] = follower{seat, s.tick + followTicks}
	}
	s.log.Info("an absent player's entity has left the world, and is kept for them", "player", seat.Name)
}

// stowFollower comes before each despawn. A game that clears away a boat whose sailor has gone thus loses nobody their boat.
func (s *Server) stowFollower(e *world.Entity) {
	f, found := s.lobby.following[e.ID]
	if !found {
		return
	}
	delete(s.lobby.following, e.ID)
	if s.tick <= f.until && s.lobby.away[f.seat.Identity] == f.seat && e.In() != nil {
		f.seat.Stowed = append(slices.Clip(f.seat.Stowed), s.pack(e))
	}
}

// pack copies an entity, and the fixtures that a despawn takes with it.
func (s *Server) pack(e *world.Entity) Stowed {
	w := s.World
	together := []*world.Entity{e}
	for _, fixture := range s.landmarks {
		if e.Frame != nil && fixture.Frame == nil && fixture.In() == e.Frame {
			together = append(together, fixture)
		}
	}
	packed := Stowed{ID: e.ID, Records: *w.CopyOf(together)}
	for in := e.In(); in != nil; in = in.Parent() {
		packed.Places = append(packed.Places, Place{w.FrameID(in), frames.Convert(e.State(), e.In(), in)})
	}
	if e.Movable() {
		packed.Shapes = slices.DeleteFunc(e.Body.AppendShapes(nil), func(shape physics.Shape) bool { return shape.Sensor })
	}
	for _, joint := range e.Joints {
		if other := w.Of(joint.A); other != nil {
			packed.Ties = append(packed.Ties, Tie{joint.Key, seenFrom(e, other)})
		}
	}
	return packed
}

// seenFrom returns where an entity is in another's own coordinates.
func seenFrom(viewer, e *world.Entity) frames.Local {
	from := viewer.State().Pose
	return frames.Local(fmath.Rotate(frames.Convert(e.State(), e.In(), viewer.In()).From(from), -from.Angle))
}

// unstow puts back what a player had, the outermost first. After an error the world and the seat are as they were.
func (s *Server) unstow(seat *Seat) error {
	inOrder := slices.Clone(seat.Stowed)
	slices.Reverse(inOrder) // so that the player's own entity looks for its place last
	slices.SortStableFunc(inOrder, func(a, b Stowed) int { return cmp.Compare(len(a.Places), len(b.Places)) })
	for i := range inOrder {
		err := s.setDown(&inOrder[i])
		if err == nil {
			continue
		}
		for _, back := range slices.Backward(inOrder[:i]) {
			if e := s.World.Entity(back.ID); e != nil {
				side{s}.Despawn(e)
			}
		}
		s.log.Error("cannot give a player back what they had; it is kept", "player", seat.Name, "cause", err)
		return fmt.Errorf("this build cannot give you back what you had: %w", err)
	}
	for _, back := range inOrder {
		s.cutStretchedTies(back)
	}
	return nil
}

func (s *Server) setDown(stowed *Stowed) error {
	w := s.World
	records := stowed.Records
	records.Records = slices.Clone(records.Records)
	record := records.Find(stowed.ID)
	at := slices.IndexFunc(stowed.Places, func(place Place) bool { return w.Frame(place.In) != nil })
	if record == nil || at < 0 {
		return fmt.Errorf("the record of entity %d is damaged", stowed.ID)
	}
	place := stowed.Places[at]
	record.In, record.State = place.In, place.State
	record.State.Pose = s.freePlace(w.Frame(place.In), place.State.Pose, stowed.Shapes)
	unplaced, err := w.SetDown(&records)
	s.noteUnplaced(unplaced)
	return err
}

// freePlace returns a pose or, if some shapes would overlap something there, the nearest at which they do not.
func (s *Server) freePlace(in *frames.Frame, pose frames.Pose, shapes []physics.Shape) frames.Pose {
	if len(shapes) == 0 {
		return pose
	}
	s.blobs.supportNear(in, pose, shapes)
	free, err := in.FreePlace(shapes, pose, searchReach)
	if err != nil || fmath.Len(free.From(pose)) < samePlace {
		return pose
	}
	return free
}

// supportNear loads the ground around some shapes, which nothing may have stood on for a long time.
func (b *blobs) supportNear(in *frames.Frame, pose frames.Pose, shapes []physics.Shape) {
	const margin = 8 // m
	reach := 0.0
	for _, shape := range shapes {
		for _, point := range shape.Points {
			reach = max(reach, fmath.Len(point)+shape.Radius)
		}
	}
	half := frames.Local{reach + margin, reach + margin}
	for i := range b.world.Sources {
		source := &b.world.Sources[i]
		frame := b.world.Frame(source.Frame)
		if frame == nil || source.Layer.Shapes == nil {
			continue
		}
		point := frames.Convert(frames.State{Pose: pose}, in, frame).Point()
		if fmath.Len(point) > source.Reach+half[0] {
			continue
		}
		for _, cell := range source.AppendCells(nil, [2]float64(fmath.Sub(point, half)), [2]float64(fmath.Add(point, half))) {
			b.supportCell(source, source.Key(cell))
		}
	}
}

// cutStretchedTies removes each joint whose other body has moved meanwhile, since it would drag the two together.
func (s *Server) cutStretchedTies(back Stowed) {
	e := s.World.Entity(back.ID)
	if e == nil {
		return
	}
	for _, joint := range e.Joints {
		at := slices.IndexFunc(back.Ties, func(tie Tie) bool { return tie.Key == joint.Key })
		other := s.World.Of(joint.A)
		if at >= 0 && other != nil && fmath.Len(fmath.Sub(seenFrom(e, other), back.Ties[at].Other)) > samePlace {
			e.Unjoin(joint.Key)
		}
	}
}
