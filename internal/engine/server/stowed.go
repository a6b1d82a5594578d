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
	Places []location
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

// storage takes the entities of players who stay away out of the world, and puts them back.
type storage struct{ *shared }

// stow takes a player's entity out of the world.
func (st *storage) stow(seat *Seat, pawn *world.Entity) {
	w := st.World
	theirs := append(slices.Clone(seat.Given), seat.Start.In) // version 1 saved only the second
	for in := pawn.In(); in != w.Frames.Root(); in = in.Parent() {
		theirs = append(theirs, w.FrameID(in))
	}
	// Nothing is lifted that is not theirs: another player may be aboard.
	seat.Stowed = []Stowed{st.pack(pawn)}
	side{st.shared}.Despawn(pawn)
	for id, earlier := range st.lobby.following {
		if earlier.until < st.tick {
			delete(st.lobby.following, id)
		}
	}
	for _, id := range theirs {
		st.lobby.following[id] = follower{seat, st.tick + followTicks}
	}
	st.log.Info("an absent player's entity has left the world, and is kept for them", "player", seat.Name)
}

// stowFollower comes before each despawn. A game that clears away a boat whose sailor has gone thus loses nobody their boat.
func (st *storage) stowFollower(e *world.Entity) {
	f, found := st.lobby.following[e.ID]
	if !found {
		return
	}
	delete(st.lobby.following, e.ID)
	if st.tick <= f.until && st.lobby.away[f.seat.Identity] == f.seat && e.In() != nil {
		f.seat.Stowed = append(slices.Clip(f.seat.Stowed), st.pack(e))
	}
}

// pack copies an entity, and the fixtures that a despawn takes with it.
func (st *storage) pack(e *world.Entity) Stowed {
	w := st.World
	together := []*world.Entity{e}
	for _, fixture := range st.landmarks {
		if e.Frame != nil && fixture.Frame == nil && fixture.In() == e.Frame {
			together = append(together, fixture)
		}
	}
	packed := Stowed{ID: e.ID, Records: *w.Saves.CopyOf(together)}
	for in := e.In(); in != nil; in = in.Parent() {
		packed.Places = append(packed.Places, location{w.FrameID(in), frames.Convert(e.State(), e.In(), in)})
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
func (st *storage) unstow(seat *Seat) error {
	inOrder := slices.Clone(seat.Stowed)
	slices.Reverse(inOrder) // so that the player's own entity looks for its place last
	slices.SortStableFunc(inOrder, func(a, b Stowed) int { return cmp.Compare(len(a.Places), len(b.Places)) })
	for i := range inOrder {
		err := st.setDown(&inOrder[i])
		if err == nil {
			continue
		}
		for _, back := range slices.Backward(inOrder[:i]) {
			if e := st.World.Entity(back.ID); e != nil {
				side{st.shared}.Despawn(e)
			}
		}
		st.log.Error("cannot give a player back what they had; it is kept", "player", seat.Name, "cause", err)
		return fmt.Errorf("this build cannot give you back what you had: %w", err)
	}
	for _, back := range inOrder {
		st.cutStretchedTies(back)
	}
	return nil
}

func (st *storage) setDown(stowed *Stowed) error {
	w := st.World
	records := stowed.Records
	records.Records = slices.Clone(records.Records)
	record := records.Find(stowed.ID)
	at := slices.IndexFunc(stowed.Places, func(place location) bool { return w.Frame(place.In) != nil })
	if record == nil || at < 0 {
		return fmt.Errorf("the record of entity %d is damaged", stowed.ID)
	}
	place := stowed.Places[at]
	record.In, record.State = place.In, place.State
	record.State.Pose = st.freePlace(w.Frame(place.In), place.State.Pose, stowed.Shapes)
	unplaced, err := w.Saves.SetDown(&records)
	st.noteUnplaced(unplaced)
	return err
}

// freePlace returns a pose or, if some shapes would overlap something there, the nearest at which they do not.
func (st *storage) freePlace(in *frames.Frame, pose frames.Pose, shapes []physics.Shape) frames.Pose {
	if len(shapes) == 0 {
		return pose
	}
	st.blobs.supportNear(in, pose, shapes)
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
func (st *storage) cutStretchedTies(back Stowed) {
	e := st.World.Entity(back.ID)
	if e == nil {
		return
	}
	for _, joint := range e.Joints {
		at := slices.IndexFunc(back.Ties, func(tie Tie) bool { return tie.Key == joint.Key })
		other := st.World.Of(joint.A)
		if at >= 0 && other != nil && fmath.Len(fmath.Sub(seenFrom(e, other), back.Ties[at].Other)) > samePlace {
			e.Unjoin(joint.Key)
		}
	}
}
