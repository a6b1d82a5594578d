package world

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
)

// SnapshotInterval is the ticks from one of a client's snapshots to the next.
const SnapshotInterval = 3

// maxPast is how many moving entities have their past kept, before further loose ones are cast against where they are now.
const maxPast = 1024

// Past is the part of a world that compensates for lag. It holds what the entities' own tracks do not.
type Past struct {
	world *World

	moved  []*Entity                // those that have, while that is in reach
	scene  physics.Scene            // holds one body at a time, to cast against
	shapes map[*Entity][]pastShapes // the oldest first
	// forPlugins stays set, or a track would miss the moves between one plugin and the next.
	forPlugins bool
}

// pastShapes is what a body was made of before a tick.
type pastShapes struct {
	until  uint64
	shapes []physics.Shape
}

// keepShapes comes before a change to an entity's shapes.
func (e *Entity) keepShapes() {
	w := e.World
	if w.Past.rewind() == 0 || w.Client && (e.Simulated || e.Replica == nil) {
		return
	}
	tick := w.Step.Tick
	if w.Client {
		tick = e.Replica.Latest.Tick
	}
	if kept := w.Past.shapes[e]; len(kept) == 0 || kept[len(kept)-1].until < tick {
		w.Past.shapes[e] = append(kept, pastShapes{tick, e.Body.Structure().Shapes})
	}
}

// Compensates reports whether a cast may look into the past.
func (p *Past) Compensates() bool { return p.rewind() > 0 }

// rewind returns how far back a cast may look. A game that does not compensate pays for it only once it has had a plugin.
func (p *Past) rewind() time.Duration {
	if p.world.Game.Rewind == 0 && p.forPlugins {
		return 400 * time.Millisecond
	}
	return p.world.Game.Rewind
}

// Interpolator returns a reader of tracks, which goes on past their ends by at most some ticks.
func (w *World) Interpolator(extrapolation float64) prediction.Interpolator {
	reader := prediction.Interpolator{Delta: w.Step.Delta, Interval: SnapshotInterval, MaxExtrapolation: extrapolation}
	plain := reader // a carrier's own crossing is close enough with the frames as they are
	reader.FrameAt = func(frame *frames.Frame, tick uint64) (*frames.Frame, frames.State) {
		owner := w.owners[frame]
		if owner != nil && owner.Script != nil {
			return frame.Parent(), owner.Script(w.Time(tick))
		}
		if owner != nil {
			if in, state := plain.At(&owner.Track, float64(tick)); in != nil {
				return in, state
			}
		}
		return frame.Parent(), frame.State()
	}
	return reader
}

// Sample notes that an entity has moved, for casts into the past. A server also adds to its track.
func (p *Past) Sample(e *Entity) {
	w := p.world
	if p.rewind() == 0 || e.Body == nil || e.Script != nil {
		return
	}
	if !e.hasPast {
		if e.Loose() && len(p.moved) >= maxPast {
			return
		}
		e.hasPast, p.moved = true, append(p.moved, e)
	}
	e.movedAt = w.Step.Tick
	if _, has := e.Track.Last(); !has && !w.Client {
		e.Track.Add(prediction.Sample{Tick: w.Step.Tick, Frame: e.In(), State: e.State()})
	}
}

// KeepPastForPlugins makes casts look back from now on, in a game that does not ask for that itself.
func (p *Past) KeepPastForPlugins() { p.forPlugins = true }

// KeepPast runs after each tick's calls of Sample.
func (p *Past) KeepPast() {
	w := p.world
	if w.Step.Tick%SnapshotInterval != 0 {
		return
	}
	for e, kept := range p.shapes {
		kept = slices.DeleteFunc(kept, func(old pastShapes) bool { return w.Time(w.Step.Tick)-w.Time(old.until) > p.rewind().Seconds() })
		p.shapes[e] = kept
		if len(kept) == 0 || e.In() == nil {
			delete(p.shapes, e)
		}
	}
	p.moved = slices.DeleteFunc(p.moved, func(e *Entity) bool {
		e.hasPast = e.In() != nil && w.Time(w.Step.Tick)-w.Time(e.movedAt) <= p.rewind().Seconds()
		if e.hasPast && !w.Client {
			e.Track.Add(prediction.Sample{Tick: w.Step.Tick, Frame: e.In(), State: e.State(), Teleport: e.Teleports != e.sampledTeleports})
			e.sampledTeleports = e.Teleports
		}
		return !e.hasPast
	})
}

// Hit is where a cast met something.
type Hit struct {
	Entity   *Entity // nil for a blob
	Shape    int
	Point    frames.Local
	Normal   mgl64.Vec2
	Fraction float64
}

// sight is the world as one player saw it when they gave this tick's input.
type sight struct {
	*World
	player *Player // nil sees the present
	reader prediction.Interpolator
	tick   float64
}

// shapes returns what a body was seen to be made of.
func (s sight) shapes(body *frames.Body) []physics.Shape {
	e := s.Of(body.Key())
	if kept := s.Past.shapes[e]; len(kept) > 0 && s.player != nil && !s.player.Predicts(e) {
		if i := slices.IndexFunc(kept, func(p pastShapes) bool { return float64(p.until) > s.tick }); i >= 0 {
			return kept[i].shapes
		}
	}
	return body.Structure().Shapes
}

// wasOtherwise reports whether an entity may have been seen where, or as, it is not now.
func (s sight) wasOtherwise(e *Entity) bool {
	return e != nil && (e.hasPast || e.Script != nil || len(s.Past.shapes[e]) > 0)
}

func (s sight) place(e *Entity) (*frames.Frame, frames.Pose) {
	if e.Script != nil && s.player != nil && s.player.Age > 0 {
		age := min(s.player.Age*s.Step.Delta, s.Past.rewind().Seconds())
		return e.In(), e.Script(s.Time(s.Step.Tick) - age).Pose
	}
	if e.hasPast && s.player != nil && !s.player.Predicts(e) {
		if in, state := s.reader.At(&e.Track, s.tick); in != nil && !in.Gone() {
			return in, state.Pose
		}
	}
	return e.In(), e.State().Pose
}

// convert is frames.Convert with each frame where it was seen.
func (s sight) convert(pose frames.Pose, from, to *frames.Frame) frames.Pose {
	reader := s.reader
	reader.FrameAt = func(frame *frames.Frame, _ uint64) (*frames.Frame, frames.State) {
		if owner := s.owners[frame]; owner != nil {
			in, pose := s.place(owner)
			return in, frames.State{Pose: pose}
		}
		return frame.Parent(), frame.State()
	}
	return reader.Convert(prediction.Sample{Frame: from, State: frames.State{Pose: pose}}, to)
}

// CastAsSeen finds the first solid shape between two points of an entity's frame, in every frame,
// with all where the entity's player saw it. The entity itself is passed over.
func (p *Past) CastAsSeen(by *Entity, from, to frames.Local, mask physics.Category) (first Hit, found bool) {
	w := p.world
	s := sight{World: w, player: w.PlayerOf(by), reader: w.Interpolator(SnapshotInterval)}
	if s.player != nil && s.player.Predicts == nil {
		s.player = nil // another client's
	}
	if s.player != nil {
		s.tick = float64(w.Step.Tick) - min(s.player.Delay, p.rewind().Seconds()/w.Step.Delta)
	}
	var key physics.Key
	try := func(body *frames.Body, pose frames.Pose, a, z frames.Pose) {
		hit, ok := p.castShapes(s.shapes(body), pose.Relative(a).Point(), pose.Relative(z).Point(), mask)
		if ok && body != by.Body && (!found || cmp.Or(cmp.Compare(hit.Fraction, first.Fraction), cmp.Compare(body.Key(), key)) < 0) {
			point := fmath.AddScaled(from, fmath.Sub(to, from), hit.Fraction)
			first = Hit{w.Of(body.Key()), hit.Shape, point, fmath.Rotate(hit.Normal, pose.Angle-a.Angle), hit.Fraction}
			found, key = true, body.Key()
		}
	}
	rays := map[*frames.Frame][2]frames.Pose{}
	for _, frame := range w.Frames.AppendFrames(nil) {
		a, z := s.convert(frames.Pose{Position: from}, by.In(), frame), s.convert(frames.Pose{Position: to}, by.In(), frame)
		rays[frame] = [2]frames.Pose{a, z}
		p, q := a.Point(), z.Point()
		low, high := frames.Local{min(p[0], q[0]), min(p[1], q[1])}, frames.Local{max(p[0], q[0]), max(p[1], q[1])}
		for _, body := range frame.AppendInBox(nil, low, high, mask) {
			if !s.wasOtherwise(w.Of(body.Key())) {
				try(body, body.State().Pose, a, z)
			}
		}
	}
	reshaped := slices.SortedFunc(maps.Keys(p.shapes), ByID)
	for _, e := range slices.Concat(p.moved, w.scripted, reshaped) {
		if e.In() == nil {
			continue
		}
		in, pose := s.place(e)
		if ray := rays[in]; len(p.shapes[e]) > 0 || passes(ray[0].From(pose), ray[1].From(pose), e.Reach) {
			try(e.Body, pose, ray[0], ray[1])
		}
	}
	return first, found
}

// passes reports whether the line from a to z comes within reach of zero.
func passes(a, z mgl64.Vec2, reach float64) bool {
	way := fmath.Sub(z, a)
	share := fmath.Clamp(-fmath.Dot(a, way)/max(fmath.Dot(way, way), 1e-18), 0, 1)
	return fmath.Len(fmath.AddScaled(a, way, share)) <= reach
}

// castShapes casts between two points of a body's own coordinates.
func (p *Past) castShapes(shapes []physics.Shape, from, to frames.Local, mask physics.Category) (physics.Hit, bool) {
	if p.scene == nil {
		p.scene = p.world.Engine.NewScene()
	}
	scene := p.scene
	id, err := scene.Add(physics.BodyDef{Key: 1, Kind: physics.Static, Shapes: shapes})
	must(err)
	defer scene.Remove(id)
	return scene.Raycast(mgl64.Vec2(from), mgl64.Vec2(to), mask)
}
