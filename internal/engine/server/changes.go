package server

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/net/replica"
)

// ring is how many ticks of changes lie between two of a client's snapshots.
const ring = world.SnapshotInterval

// coastTurns is the ticks between two looks at a body in free flight.
const coastTurns = 16

// changes lists the entities whose coarse records, encoded once for all clients, have lately changed.
type changes struct {
	*shared

	recent [ring][]change
	// The newest of each entity in recent, by whether it has only just begun to change.
	begun, ongoing []change
	// coasting is what moves and yet does not change, by the tick in which it was listed. coasts has the ids of all those.
	coasting [coastTurns][]change
	coasts   table.Table[world.ID, struct{}]
	words    []uint64
}

// change says where an entity changed. Its frame is nil once there is a later one.
type change struct {
	id        replica.ID
	frame     *frames.Frame
	point     frames.Local
	velocity  mgl64.Vec2
	reach     float64
	placeless bool // it has no body, and may be shown from anywhere
	weight    float64
	began     uint64 // the first tick since it last stood still from one snapshot to the next
}

func (c *changes) noteChanges() {
	w := c.World
	clear(c.recent[c.tick%ring])
	c.recent[c.tick%ring] = c.recent[c.tick%ring][:0]
	c.dropCoasting()
	keepsPast := w.Past.Compensates()
	w.EachMoved(func(body *frames.Body) {
		turn := (c.tick+uint64(body.Key()))%coastTurns == 0
		if !turn && !keepsPast && body.Flies() && c.coasts.Has(world.ID(body.Key())) {
			return
		}
		if e := w.Of(body.Key()); e != nil {
			c.noteMoved(e, turn)
		}
	})
	for _, e := range w.Touched {
		w.Past.Sample(e)
		if e.Coasts() && e.In() != nil { // it may have been put elsewhere since the step
			c.keepsCoasting(e)
		}
		c.noteChange(e)
	}
	w.Touched = nil
	w.Past.KeepPast()
	// Rules write components through pointers, so only a look shows whether one has changed.
	for _, component := range w.Game.Components {
		if component.Sharing >= world.Interpolated {
			for e := range component.Holders(w, false) {
				c.noteChange(e)
			}
		}
	}
	c.begun, c.ongoing = c.begun[:0], c.ongoing[:0]
	for _, list := range c.recent {
		for _, change := range list {
			switch {
			case change.frame == nil:
			case c.tick-change.began < ring:
				c.begun = append(c.begun, change)
			default:
				c.ongoing = append(c.ongoing, change)
			}
		}
	}
}

// dropCoasting empties the oldest list. One that has fallen asleep since is in no list of what moved.
func (c *changes) dropCoasting() {
	list := &c.coasting[c.tick%coastTurns]
	for i := range *list {
		id := world.ID((*list)[i].id)
		switch e := c.World.Entity(id); {
		case e == nil || e.In() == nil:
			c.coasts.Delete(id)
		case e.Coasts() && !e.Body.Flies() && e.Body.Asleep():
			c.World.Touch(e)
		}
	}
	clear(*list)
	*list = (*list)[:0]
}

// noteMoved lists a body that coasts as it begins to, and then at its turns.
func (c *changes) noteMoved(e *world.Entity, turn bool) {
	c.World.Past.Sample(e)
	keeps := e.Published != nil && c.keepsCoasting(e)
	if e.Coasts() && (turn || !keeps) {
		state, list := e.State(), &c.coasting[c.tick%coastTurns]
		*list = append(*list, change{id: replica.ID(e.ID), frame: e.In(), point: state.Point(), velocity: state.Velocity, reach: e.Reach})
	}
	if !keeps {
		c.noteChange(e)
	}
}

func (c *changes) keepsCoasting(e *world.Entity) bool {
	keeps := e.KeepsCoasting()
	if e.Coasts() {
		c.coasts.Put(e.ID)
	} else {
		c.coasts.Delete(e.ID)
	}
	return keeps
}

// mayRound reports whether an entity's pose can go in a snapshot. Predictions collide with what is fixed, so that must not be rounded.
func mayRound(e *world.Entity) bool { return e.Body == nil || e.Script != nil || e.Movable() }

// publish brings an entity's record up to date, and reports whether it has changed.
func (c *changes) publish(e *world.Entity) bool {
	if e.Published == nil {
		e.Published = &world.Published{}
	}
	record := e.Published
	record.Suffices = e.CoarseSuffices()
	c.words = e.AppendCoarse(c.words[:0])
	if slices.Equal(c.words, record.Words) {
		return false
	}
	// In a crowd most of what is awake is only settling. Its last place is sent once it sleeps.
	if c.isCrowd() && record.Suffices && world.Creeps(record.Words, c.words) && !e.Body.Asleep() {
		return false
	}
	record.Words = slices.Clone(c.words)
	record.Frame, record.Point = c.World.FrameID(e.In()), e.State().Point()
	record.Plain = mayRound(e)
	sections := world.SectionsOf(record.Words)
	tailored := len(sections) > 0 && (c.World.Game.HasSecrets() || wire.HasBulk(sections))
	record.Common = record.Plain && !tailored && fits(record.Words, largestCoarse)
	return true
}

func (c *changes) noteChange(e *world.Entity) {
	if e.In() == nil || e.Published != nil && e.Published.SeenAt == c.tick {
		return
	}
	changed := c.publish(e)
	record := e.Published
	record.SeenAt = c.tick
	if !changed {
		return
	}
	began := c.tick
	if last := c.lastChange(e); last != nil {
		began, last.frame = last.began, nil
	}
	weight, list := 12.0, &c.recent[c.tick%ring]
	if e.Loose() {
		weight = 1
	}
	// The faster a thing, the sooner it is drawn far from where it is.
	state := e.State()
	weight *= 1 + min(fmath.Len(state.Velocity)/5, 10)
	record.ChangedAt, record.Index = c.tick, len(*list)
	*list = append(*list, change{replica.ID(e.ID), e.In(), state.Point(), state.Velocity, e.Reach, e.Body == nil, weight, began})
}

// lastChange returns an entity's newest, or nil if it has none since the last snapshots.
func (c *changes) lastChange(e *world.Entity) *change {
	if record := e.Published; record != nil && record.ChangedAt != 0 && c.tick-record.ChangedAt < ring {
		return &c.recent[record.ChangedAt%ring][record.Index]
	}
	return nil
}

// eachNear visits what has lately moved in a frame, in a square about a point, with the way to it from there. That passes over all that sleeps there.
func (c *changes) eachNear(frame *frames.Frame, centre frames.Local, half float64, visit func(at *change, way mgl64.Vec2)) {
	search := func(list []change, age float64) {
		for i := range list {
			if list[i].frame != frame {
				continue
			}
			at := &list[i]
			x := at.point[0] + at.velocity[0]*age - centre[0]
			y := at.point[1] + at.velocity[1]*age - centre[1]
			if room := half + at.reach; math.Abs(x) < room && math.Abs(y) < room {
				visit(at, mgl64.Vec2{x, y})
			}
		}
	}
	search(c.begun, 0)
	search(c.ongoing, 0)
	for age := range uint64(coastTurns) {
		search(c.coasting[(c.tick-age)%coastTurns], c.World.Time(age))
	}
}
