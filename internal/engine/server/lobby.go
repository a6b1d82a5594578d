package server

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

const (
	// keptFor is how long an entity waits for its player to come back.
	keptFor    = time.Minute
	nameLength = 32
)

// identity is the hash of a player's secret, or zero if they have none.
type identity [sha256.Size]byte

// lobby is who may come in, and who may come back.
type lobby struct {
	signature []world.Clause
	away      map[identity]*absence
	blocks    map[int]world.ID // of ids for predicted spawns, and whose each is
	nextBlock int
	joins     uint64
	altered   []string
	changed   bool // the list of players
}

// absence is an entity whose player has left.
type absence struct {
	pawn   world.ID
	cancel func()
}

// takeBlock goes round, so that a block is reused as late as can be.
func (l *lobby) takeBlock(owner world.ID) (int, error) {
	for range world.Blocks {
		block := l.nextBlock
		l.nextBlock = (block + 1) % world.Blocks
		if l.blocks[block] == 0 {
			l.blocks[block] = owner
			return block, nil
		}
	}
	return 0, fmt.Errorf("at most %d entities that players have controlled can be in the world", world.Blocks)
}

func (s *Server) join(p *player, hello wire.Hello) error {
	if err := s.admit(p, hello); err != nil {
		return err
	}
	w := s.World
	p.Player = world.Player{World: w, Name: s.uniqueName(hello.Name), Predicts: p.predicts}
	p.heard, p.turn, p.input = s.tick, s.lobby.joins, make([]uint64, w.Game.Input.Len())
	p.known, p.fresh, p.blobs = map[world.ID]uint32{}, map[world.ID]bool{}, map[world.BlobKey]*claim{}
	w.Players = append(w.Players, &p.Player)
	s.lobby.joins++
	if err := s.givePawn(p); err != nil {
		return err
	}
	welcome := wire.Welcome{
		Tick: s.tick, Rate: s.options.Settings.Tick.Rate, Name: p.Name, Pawn: p.Pawn,
		Scenario: s.options.Scenario.Name, Seed: w.Seed, Engine: w.Engine.Name(),
	}
	for _, global := range w.Game.Globals {
		welcome.Globals = append(welcome.Globals, s.encodeGlobal(global))
	}
	p.welcomed = true
	p.notify(wire.Notice{Welcome: &welcome})
	if len(s.lobby.altered) > 0 {
		p.notify(wire.Notice{Altered: &s.lobby.altered})
	}
	for _, notice := range p.held {
		p.notify(notice)
	}
	p.held, s.lobby.changed = nil, true
	s.log.Info("joined", "player", p.Name)
	return nil
}

// admit says why a client may not come in, or makes room for it.
func (s *Server) admit(p *player, hello wire.Hello) error {
	switch {
	case hello.Protocol != wire.Protocol:
		return fmt.Errorf("the server speaks protocol version %d and this client %d: use builds of the same release", wire.Protocol, hello.Protocol)
	case subtle.ConstantTimeCompare([]byte(hello.Token), []byte(s.options.Token)) != 1:
		return errors.New("the invite's token is wrong: ask for the server's current invite")
	case hello.Game != wire.Sum(s.lobby.signature):
		p.send(transport.Control, wire.Notices.Append(nil, &wire.Notice{Signature: &s.lobby.signature}))
		return errors.New("the client's game differs from the server's")
	}
	p.bot = hello.Bot
	if hello.Secret != "" {
		p.identity = sha256.Sum256([]byte(hello.Secret))
		s.eachPlaying(func(old *player) {
			if old.identity == p.identity {
				s.drop(old, "you have joined again, from another window")
			}
		})
	}
	most := s.options.Settings.Server.MaxPlayers
	for _, other := range slices.Backward(s.players) {
		if len(s.World.Players) >= most && !p.bot && other.bot && other.playing() {
			s.drop(other, "a person needs the place")
		}
	}
	if len(s.World.Players) >= most {
		return fmt.Errorf("the server is full: it takes %d players", most)
	}
	return nil
}

// uniqueName returns a printable name that no other player has.
func (s *Server) uniqueName(typed string) string {
	letters := slices.DeleteFunc([]rune(strings.TrimSpace(typed)), func(r rune) bool { return !unicode.IsGraphic(r) })
	base := cmp.Or(string(letters[:min(len(letters), nameLength)]), "Pilot")
	name := base
	for number := 2; slices.ContainsFunc(s.World.Players, func(p *world.Player) bool { return p.Name == name }); number++ {
		name = fmt.Sprintf("%s %d", base, number)
	}
	return name
}

func (s *Server) givePawn(p *player) error {
	if back := s.lobby.away[p.identity]; back != nil {
		back.cancel()
		delete(s.lobby.away, p.identity)
		if (side{s}).Control(&p.Player, s.World.Entity(back.pawn)) == nil {
			return nil
		}
	}
	if s.World.Game.Join == nil {
		return nil
	}
	return s.World.Game.Join(&p.Player)
}

// drop ends a connection. The player's entity stays for a while, in case they come back.
func (s *Server) drop(p *player, reason string) {
	if p.dropped {
		return
	}
	p.dropped = true
	p.releaseBlobs()
	p.conn.Close(reason)
	s.World.Players = slices.DeleteFunc(s.World.Players, func(other *world.Player) bool { return other == &p.Player })
	if !p.welcomed {
		s.log.Info("turned a connection away", "cause", reason)
		return
	}
	s.log.Info("left", "player", p.Name, "cause", reason)
	s.lobby.changed = true
	if leave := s.World.Game.Leave; leave != nil {
		_ = leave(&p.Player) // it has no way to fail
	}
	if pawn := p.Entity(); pawn != nil {
		s.letGo(pawn)
		s.keep(pawn, p.identity)
	}
}

func (s *Server) keep(pawn *world.Entity, owner identity) {
	// Bounded, or a client that joins with ever new secrets could fill the world.
	if owner == (identity{}) || len(s.lobby.away) >= 4*s.options.Settings.Server.MaxPlayers {
		s.World.Doom(pawn)
		return
	}
	s.lobby.away[owner] = &absence{pawn.ID, s.World.Scheduler.After(keptFor, func() {
		delete(s.lobby.away, owner)
		if s.World.PlayerOf(pawn) == nil {
			s.World.Doom(pawn)
		}
	})}
}

// letGo releases the controls of an entity that has lost its player.
func (s *Server) letGo(e *world.Entity) {
	if e != nil {
		s.World.Game.Input.Release(e.Input)
		e.ResetInput(e.Input)
		s.World.Touch(e)
	}
}

func (s *Server) sendRoster() {
	if !s.lobby.changed {
		return
	}
	s.lobby.changed = false
	var roster []wire.Player
	for _, p := range s.World.Players {
		roster = append(roster, wire.Player{Name: p.Name, Pawn: p.Pawn})
	}
	s.broadcast(wire.Notice{Players: &roster})
}

// SetAltered tells the clients which predicted systems the server no longer runs as they do.
func (s *Server) SetAltered(names []string) {
	if !slices.Equal(names, s.lobby.altered) {
		s.lobby.altered = slices.Clone(names)
		s.broadcast(wire.Notice{Altered: &s.lobby.altered})
	}
}
