package client

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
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
	record  world.Record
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
	if g == nil || g.record.Kind != e.Kind.Index {
		g = &guess{}
		s.predictor.guesses[e.ID] = g
	}
	g.born, g.died = s.World.Step.Tick, 0
	g.record = e.Record(world.AtSpawn)
	s.putBack(e, g)
	if !e.Simulated { // it has no body
		s.keepWrite(e, nil)
		return
	}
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
	case s.link != nil && !s.World.Step.Replaying && !s.World.ActsForOther():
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
		g = &guess{confirmed: true, record: e.Record(world.AtSpawn)}
		c.predictor.guesses[e.ID] = g
	}
	c.noteGuess(e.ID, true)
	g.replica, g.track = e.Replica, e.Track
	g.record.Update = e.Update(world.AtSpawn)
	if e.Frame != nil {
		c.activateRiders(e.Frame)
	}
	c.takeDown(e)
	c.World.Despawn(e)
	return g
}

func (c *Client) putBack(e *world.Entity, g *guess) {
	c.noteGuess(e.ID, false)
	e.Replica, e.Track = g.replica, g.track
	if e.Replica == nil {
		e.Replica = newReplica(e.In(), e.Update(world.Changing))
		e.Replica.Arrived, e.Replica.Latest.Tick = c.World.Scene.Now, 0
	}
	e.Replica.Active = false
	c.bake(e)
	c.World.Scene.Show(e)
	c.activate(e)
}

// bake makes an entity's picture at once, if its kind has one.
func (c *Client) bake(e *world.Entity) {
	bake, r := c.Bakers[&e.Kind.Declaration], e.Replica
	if bake == nil {
		return
	}
	sum := crc32.ChecksumIEEE(e.Kind.Codec.Append(nil, e.Data))
	if r.Picture != nil && r.Baked == sum {
		return
	}
	if r.Picture != nil {
		r.Picture.Remove()
	}
	r.Picture, r.Baked = bake(world.Cell{}, e.Data), sum
	attach(r.Picture, cmp.Or(e.Frame, e.In()))
}

// showReshaped brings the pictures of entities whose structure or data has changed up to date.
func (c *Client) showReshaped() {
	scene := &c.World.Scene
	c.World.Settle()
	scene.Reshaped = slices.DeleteFunc(scene.Reshaped, func(e *world.Entity) bool {
		r := e.Replica
		if e.In() != nil && !r.Shown && !r.Retired { // its first picture is still being hung
			return false
		}
		if e.In() != nil && r.Shown {
			if r.Rebuilt {
				c.bake(e)
			}
			scene.Refile(e)
		}
		r.Reshaped, r.Rebuilt = false, false
		return true
	})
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
	err := c.respawn(g)
	if err != nil {
		c.log.Warn("cannot bring an entity back", "entity", id, "cause", err)
	}
}

func (c *Client) respawn(g *guess) error {
	record := g.record
	if g.replica != nil {
		c.World.Game.Apply(&record, g.replica.Latest)
	}
	kind := c.World.Game.Kinds[record.Kind]
	data, err := kind.Decode(record.Data)
	if err != nil {
		return err
	}
	e, err := c.World.Spawn(record.ID, kind, data, world.Birth{In: c.World.Frame(record.In), State: record.State})
	if err != nil {
		return err
	}
	c.putBack(e, g)
	return e.Load(record.Sections, world.AtSpawn)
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
		return errors.Join(e.Load(u.Sections, world.Only(world.Once)), c.update(u))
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
