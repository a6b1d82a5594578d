package server

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

// news is what the rules have done in this tick, that clients are yet to hear of.
type news struct {
	spawned []*world.Entity
	gone    []*world.Entity
	fired   []firing
	globals []*world.Declaration
}

// firing is one of an effect, and the players who are to see it.
type firing struct {
	wire.Fired
	audience []*player
}

// side is the server as its world sees it.
type side struct{ *shared }

func (s side) Spawning(id world.ID) {
	// The ids of a block have come round again.
	if old := s.World.Entity(id); old != nil {
		s.Despawn(old)
		s.streamer.sendNews()
	}
}

func (s side) Spawned(e, by *world.Entity) {
	if e.Body == nil {
		s.landmarks = append(s.landmarks, e)
	}
	if e.NextSpawn != 0 {
		s.lobby.keepBlock(e)
	}
	if s.tick == 0 {
		return
	}
	s.streamer.news.spawned = append(s.streamer.news.spawned, e)
	s.blobs.supportAround(e)
	if p := s.playerOf(by); p != nil && e.Body != nil {
		p.own = append(p.own, e)
	}
}

func (s side) Despawn(e *world.Entity) {
	s.storage.stowFollower(e)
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
	s.streamer.news.gone = append(s.streamer.news.gone, e)
}

func (s side) Teleported(e *world.Entity) {
	s.blobs.supportAround(e)
	if p := s.playerOf(e); p != nil {
		p.lookSoon(s.tick)
		s.streamer.earshot.tick = 0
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
	s.lobby.letGo(p.Entity())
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
	if e.In() == nil || s.tick == 0 {
		return
	}
	fired := firing{Fired: wire.Fired{
		Value: wire.Value{Index: effect.Index, Data: data}, Tick: s.tick, Entity: e.ID, In: s.World.FrameID(e.In()), Pose: e.State().Pose,
	}}
	// What has only just been spawned may be gone before any client has it, as a shot at close range is.
	fresh := slices.Contains(s.streamer.news.spawned, e)
	for _, p := range s.streamer.playersNear(e, effect.Range) {
		near := p.playing() && (p.known.Has(e.ID) || e.ID == p.Pawn || fresh && (e.Body == nil || p.inSight(e)))
		near = near && (effect.Range == 0 || p.within(effect.Range+e.Reach, e))
		if near && p.Sees(e) && (effect.Audience == nil || effect.Audience(&p.Player, e)) {
			fired.audience = append(fired.audience, p)
		}
	}
	if s.isCrowd() {
		fired.Pose = replica.Rounded(fired.Pose) // which halves its bytes
	}
	s.streamer.news.fired = append(s.streamer.news.fired, fired)
}

func (s side) GlobalSet(global *world.Declaration) {
	if !slices.Contains(s.streamer.news.globals, global) {
		s.streamer.news.globals = append(s.streamer.news.globals, global)
	}
}

func (s side) BeforeSystem() {
	s.tape.catchUp()
	s.tape.Step++
}

func (s side) Commanded(command world.Command) { s.tape.note(journal.Event{Command: &command}) }

// sendNews tells each client of what has happened in its sight.
func (s *streamer) sendNews() {
	n := &s.news
	s.tape.noteNews(n)
	s.sendGlobals()
	for _, e := range n.spawned {
		s.eachPlaying(func(p *player) { s.sendFresh(p, e) })
	}
	for i := range n.fired {
		for _, p := range n.fired[i].audience {
			if p.playing() {
				s.sendEffect(p, &n.fired[i].Fired)
			}
		}
	}
	for _, e := range n.gone {
		s.eachPlaying(func(p *player) { p.forget(e.ID, s.tick) })
	}
	*n = news{}
}

// sendGlobals sends those that have been set. Now and then it looks at the rest, which a rule may have changed through a pointer.
func (s *streamer) sendGlobals() {
	const lookEvery = 15 // ticks
	w := s.World
	for i, global := range w.Game.Globals {
		if global.ServerOnly || s.tick%lookEvery != 0 && !slices.Contains(s.news.globals, global) {
			continue
		}
		if data := w.EncodeGlobal(global); !bytes.Equal(data, s.globals[i]) {
			s.globals[i] = data
			s.broadcast(wire.Notice{Global: &wire.Value{Index: i, Data: data}})
		}
	}
}
