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
type side struct{ *shared }

func (s side) Spawning(id world.ID) {
	s.store.drop(id)
	if e := s.World.Entity(id); e != nil {
		s.predictor.setAside(e)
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
	s.predictor.putBack(e, g)
	if !e.Simulated { // it has no body
		s.predictor.keepWrite(e, nil)
		return
	}
	s.predictor.startPredicting(e, world.Own)
	e.Replica.Ahead.Lead = 1
	s.predictor.hold.Begin(e.In(), e.In().Origin())
}

func (s side) Despawn(e *world.Entity) { s.predictor.setAside(e).died = s.World.Step.Tick }

func (s side) Teleported(e *world.Entity) { s.predictor.holdFrame(e) }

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
		s.link.effects.predicted(wire.Fired{
			Value: wire.Value{Index: effect.Index, Data: data}, Tick: w.Step.Tick, Entity: e.ID, In: w.FrameID(e.In()), Pose: e.State().Pose,
		})
	}
}

func (s side) BeforeSystem()                   { s.tape.nextStep() }
func (s side) Commanded(command world.Command) { s.tape.note(journal.Event{Command: &command}) }

// setAside takes an entity out of the world, so that it can be put back.
func (p *predictor) setAside(e *world.Entity) *guess {
	g := p.guesses[e.ID]
	if g == nil {
		g = &guess{confirmed: true, record: e.Record(world.AtSpawn)}
		p.guesses[e.ID] = g
	}
	p.tape.noteGuess(e.ID, true)
	g.replica, g.track = e.Replica, e.Track
	g.record.Update = e.Update(world.AtSpawn)
	if e.Frame != nil {
		p.store.activateRiders(e.Frame)
	}
	p.store.takeDown(e)
	p.World.Despawn(e)
	return g
}

func (p *predictor) putBack(e *world.Entity, g *guess) {
	p.tape.noteGuess(e.ID, false)
	e.Replica, e.Track = g.replica, g.track
	if e.Replica == nil {
		e.Replica = newReplica(e.In(), e.Update(world.Changing))
		e.Replica.Arrived, e.Replica.Latest.Tick = p.World.Scene.Now, 0
	}
	e.Replica.Active = false
	p.store.bake(e)
	p.World.Scene.Show(e)
	p.poser.activate(e)
}

// bake makes an entity's picture at once, if its kind has one.
func (st *store) bake(e *world.Entity) {
	bake, r := st.Bakers[&e.Kind.Declaration], e.Replica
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
func (st *store) showReshaped() {
	scene := &st.World.Scene
	st.World.Guard.Settle()
	scene.Reshaped = slices.DeleteFunc(scene.Reshaped, func(e *world.Entity) bool {
		r := e.Replica
		if e.In() != nil && !r.Shown && !r.Retired { // its first picture is still being hung
			return false
		}
		if e.In() != nil && r.Shown {
			if r.Rebuilt {
				st.bake(e)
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
func (p *predictor) revive(id world.ID, g *guess) {
	g.died = 0
	if p.World.Entity(id) != nil {
		return
	}
	err := p.respawn(g)
	if err != nil {
		p.log.Warn("cannot bring an entity back", "entity", id, "cause", err)
	}
}

func (p *predictor) respawn(g *guess) error {
	record := g.record
	if g.replica != nil {
		p.World.Game.Apply(&record, g.replica.Latest)
	}
	kind := p.World.Game.Kinds[record.Kind]
	data, err := kind.Decode(record.Data)
	if err != nil {
		return err
	}
	e, err := p.World.Spawn(record.ID, kind, data, world.Birth{In: p.World.Frame(record.In), State: record.State})
	if err != nil {
		return err
	}
	p.putBack(e, g)
	return e.Load(record.Sections, world.AtSpawn)
}

// reviveIfAlive believes an update from after the tick in which the prediction despawned its entity.
func (p *predictor) reviveIfAlive(u *world.Update) {
	if g := p.guesses[u.ID]; g != nil && g.confirmed && u.Tick >= g.died {
		p.revive(u.ID, g)
	}
}

func (p *predictor) confirmGuess(u *world.Update) error {
	g := p.guesses[u.ID]
	if g == nil {
		return nil
	}
	g.confirmed = true
	if e := p.present(u.ID); e != nil {
		return errors.Join(e.Load(u.Sections, world.Only(world.Once)), p.store.update(u))
	}
	return nil
}

// settleGuesses makes the entities that exist those of the tick that the prediction goes back to.
func (p *predictor) settleGuesses(to *journal.Rewind) {
	guesses := p.guesses
	for _, id := range slices.Sorted(maps.Keys(guesses)) {
		g, e := guesses[id], p.present(id)
		switch {
		case find(to.Records, id) != nil, g.confirmed && g.born <= to.Tick && (g.died == 0 || g.died > to.Tick):
			p.revive(id, g)
			g.born = 0
			if g.confirmed {
				delete(guesses, id)
			}
		case g.born > to.Tick || g.died == 0: // the replay may spawn it again
			if e != nil {
				p.setAside(e)
			}
			g.died = 0
		}
		if !g.confirmed && p.present(id) == nil && max(g.born, g.died)+prediction.HistoryTicks < to.Tick {
			delete(guesses, id)
		}
	}
}
