package client

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// guess is an entity that the prediction has spawned or despawned, and of which the server has yet to say the same.
type guess struct {
	born, died uint64 // ticks, or zero
	confirmed  bool   // the server has sent its spawn

	// These bring it back, drawn as it was.
	kind    *world.Kind
	data    reflect.Value
	replica *world.Replica
	track   prediction.Track
}

// side is the client as its world sees it.
type side struct{ *Client }

func (s side) Spawning(id world.ID) {
	s.drop(id)
	if e := s.World.Entity(id); e != nil {
		s.setAside(e)
	}
}

func (s side) Spawned(e, _ *world.Entity) {
	g := s.predictor.guesses[e.ID]
	if g == nil || g.kind != e.Kind {
		g = &guess{}
		s.predictor.guesses[e.ID] = g
	}
	g.born, g.died, g.kind, g.data = s.World.Step.Tick, 0, e.Kind, e.Data
	s.putBack(e, g)
	s.startPredicting(e, world.Own)
	e.Replica.Ahead.Lead = 1
	s.predictor.hold.Begin(e.In(), e.In().Origin())
}

func (s side) Despawn(e *world.Entity) { s.setAside(e).died = s.World.Step.Tick }

func (s side) Teleported(e *world.Entity) { s.holdFrame(e) }

func (side) Control(*world.Player, *world.Entity) error { return world.ErrServerOnly }
func (side) GlobalSet(*world.Declaration)               {}

func (s side) Send(m *world.Message, to *world.Player, data []byte) error {
	switch {
	case to != nil:
		return world.ErrServerOnly
	case len(data) > wire.MaxMessage:
		return fmt.Errorf("%s takes %d bytes, and one from a client may take %d", m, len(data), wire.MaxMessage)
	case s.link != nil && !s.World.Step.Replaying:
		s.link.request(wire.Request{Message: &wire.Value{Index: m.Index, Data: data}})
	}
	return nil
}

func (s side) Fire(effect *world.Declaration, e *world.Entity, data []byte) {
	if w := s.World; s.link != nil && e.In() != nil {
		s.link.predicted(wire.Fired{
			Value: wire.Value{Index: effect.Index, Data: data}, Tick: w.Step.Tick, Entity: e.ID, In: w.FrameID(e.In()), Pose: e.State().Pose,
		})
	}
}

func (s side) BeforeSystem()                   { s.nextStep() }
func (s side) Commanded(command world.Command) { s.note(journal.Event{Command: &command}) }

// setAside takes an entity out of the world, so that it can be put back.
func (c *Client) setAside(e *world.Entity) *guess {
	g := c.predictor.guesses[e.ID]
	if g == nil {
		g = &guess{confirmed: true, kind: e.Kind, data: e.Data}
		c.predictor.guesses[e.ID] = g
	}
	c.noteGuess(e.ID, true)
	g.replica, g.track = e.Replica, e.Track
	c.takeDown(e)
	c.World.Despawn(e)
	return g
}

func (c *Client) putBack(e *world.Entity, g *guess) {
	c.noteGuess(e.ID, false)
	e.Replica, e.Track = g.replica, g.track
	if e.Replica == nil {
		e.Replica = newReplica(e.In(), e.Update(world.Interpolated))
		e.Replica.Arrived, e.Replica.Latest.Tick = c.World.Scene.Now, 0
	}
	e.Replica.Active = false
	if bake := c.Bakers[&e.Kind.Declaration]; bake != nil {
		e.Replica.Picture = bake(world.Cell{}, e.Data)
		attach(e.Replica.Picture, cmp.Or(e.Frame, e.In()))
	}
	c.World.Scene.Show(e)
	c.activate(e)
}

func attach(picture world.Picture, frame *frames.Frame) {
	for done := picture == nil; !done; {
		done = picture.Attach(frame)
	}
}

// revive puts back what was set aside, where the server last had it.
func (c *Client) revive(id world.ID, g *guess) {
	g.died = 0
	if c.World.Entity(id) != nil {
		return
	}
	var last world.Update
	if g.replica != nil {
		last = g.replica.Latest
	}
	e, err := c.World.Spawn(id, g.kind, g.data, world.Birth{In: c.World.Frame(last.In), State: last.State})
	if err == nil {
		c.putBack(e, g)
		err = e.Load(last.Shared, world.Interpolated, world.Predicted)
	}
	if err != nil {
		c.log.Warn("cannot bring an entity back", "entity", id, "cause", err)
	}
}

// reviveIfAlive believes an update from after the tick in which the prediction despawned its entity.
func (c *Client) reviveIfAlive(u *world.Update) {
	if g := c.predictor.guesses[u.ID]; g != nil && g.confirmed && u.Tick >= g.died {
		c.revive(u.ID, g)
	}
}

func (c *Client) confirmGuess(u *world.Update) error {
	g := c.predictor.guesses[u.ID]
	if g == nil {
		return nil
	}
	g.confirmed = true
	if e := c.present(u.ID); e != nil {
		return errors.Join(e.Load(u.Shared, world.Once, world.Once), c.update(u))
	}
	return nil
}

// settleGuesses makes the entities that exist those of the tick that the prediction goes back to.
func (c *Client) settleGuesses(to *journal.Rewind) {
	guesses := c.predictor.guesses
	for _, id := range slices.Sorted(maps.Keys(guesses)) {
		g, e := guesses[id], c.present(id)
		switch {
		case find(to.Records, id) != nil, g.confirmed && g.born <= to.Tick && (g.died == 0 || g.died > to.Tick):
			c.revive(id, g)
			g.born = 0
			if g.confirmed {
				delete(guesses, id)
			}
		case g.born > to.Tick || g.died == 0: // the replay may spawn it again
			if e != nil {
				c.setAside(e)
			}
			g.died = 0
		}
		if !g.confirmed && c.present(id) == nil && max(g.born, g.died)+prediction.HistoryTicks < to.Tick {
			delete(guesses, id)
		}
	}
}
