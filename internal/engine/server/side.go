package server

import (
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// news is what the rules have done in this tick, that clients are yet to hear of.
type news struct {
	spawned []*world.Entity
	gone    []*world.Entity
	fired   []wire.Fired
	globals []*world.Declaration
}

// side is the server as its world sees it.
type side struct{ *Server }

func (s side) Spawning(id world.ID) {
	// The ids of a block have come round again.
	if old := s.World.Entity(id); old != nil {
		s.Despawn(old)
		s.sendNews()
	}
}

func (s side) Spawned(e, by *world.Entity) {
	if e.Body == nil {
		s.landmarks = append(s.landmarks, e)
	}
	if s.tick == 0 {
		return
	}
	s.news.spawned = append(s.news.spawned, e)
	s.blobs.supportAround(e)
	if p := s.playerOf(by); p != nil && e.Body != nil {
		p.own = append(p.own, e)
	}
}

func (s side) Despawn(e *world.Entity) {
	// What has no body and no frame cannot be moved out, and would be left in no frame at all.
	if e.Frame != nil {
		for _, fixture := range slices.Clone(s.landmarks) {
			if fixture.Frame == nil && fixture.In() == e.Frame {
				s.Despawn(fixture)
			}
		}
	}
	if e.NextSpawn != 0 {
		delete(s.lobby.blocks, e.NextSpawn.Block())
	}
	if e.Body == nil {
		s.landmarks = slices.DeleteFunc(s.landmarks, func(other *world.Entity) bool { return other == e })
	}
	s.World.Despawn(e)
	s.news.gone = append(s.news.gone, e)
}

func (s side) Teleported(e *world.Entity) {
	s.blobs.supportAround(e)
	if p := s.playerOf(e); p != nil {
		p.lookSoon(s.tick)
	}
}

func (s side) Control(who *world.Player, e *world.Entity) error {
	p := s.find(who)
	switch {
	case p == nil:
		return fmt.Errorf("%s has left", who.Name)
	case e == nil || e.In() == nil || !e.Movable():
		return errors.New("a player can control only an entity with a body that no script moves")
	case e.ID != p.Pawn && s.World.PlayerOf(e) != nil:
		return fmt.Errorf("entity %d already has a player", e.ID)
	}
	if e.NextSpawn == 0 {
		block, err := s.lobby.takeBlock(e.ID)
		if err != nil {
			return err
		}
		e.NextSpawn = world.BlockStart(block)
	}
	s.letGo(p.Entity())
	e.ResetInput(p.input)
	p.Pawn, s.lobby.changed = e.ID, true
	p.lookSoon(s.tick)
	s.World.Touch(e)
	return nil
}

func (s side) Send(m *world.Message, to *world.Player, data []byte) error {
	notice := wire.Notice{Message: &wire.Value{Index: m.Index, Data: data}}
	switch p := s.find(to); {
	case len(data) > transport.MaxMessage/2:
		return fmt.Errorf("%s takes %d bytes, and may take %d", m, len(data), transport.MaxMessage/2)
	case to == nil:
		s.broadcast(notice)
	case p != nil:
		p.notify(notice)
	}
	return nil
}

func (s side) Fire(effect *world.Declaration, e *world.Entity, data []byte) {
	if e.In() != nil && s.tick > 0 {
		s.news.fired = append(s.news.fired, wire.Fired{
			Value: wire.Value{Index: effect.Index, Data: data}, Tick: s.tick, Entity: e.ID, In: s.World.FrameID(e.In()), Pose: e.State().Pose,
		})
	}
}

func (s side) GlobalSet(global *world.Declaration) {
	if !slices.Contains(s.news.globals, global) {
		s.news.globals = append(s.news.globals, global)
	}
}

func (s side) BeforeSystem() {
	s.catchUp()
	s.tape.Step++
}

func (s side) Commanded(command world.Command) { s.note(journal.Event{Command: &command}) }

// sendNews tells each client of what has happened in its sight.
func (s *Server) sendNews() {
	n := &s.news
	s.noteNews(n)
	for _, global := range n.globals {
		s.broadcast(wire.Notice{Global: &wire.Value{Index: global.Index, Data: s.encodeGlobal(global)}})
	}
	s.eachPlaying(func(p *player) {
		for _, e := range n.spawned {
			s.sendFresh(p, e)
		}
		for i := range n.fired {
			if _, sent := p.known[n.fired[i].Entity]; sent || s.playerOf(s.World.Entity(n.fired[i].Entity)) == p {
				p.stream(wire.Item{Fired: &n.fired[i]})
			}
		}
		for _, e := range n.gone {
			p.forget(e.ID, s.tick)
		}
	})
	*n = news{}
}

func (s *Server) encodeGlobal(global *world.Declaration) []byte {
	return global.Codec.Append(nil, s.World.Globals[global.Index])
}
