package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// lobby is who may come in, and who may come back.
type lobby struct {
	signature []world.Clause
	away      map[Identity]*Seat
	nextDue   uint64 // no entity stops waiting for its player before this tick
	following map[world.ID]follower
	blocks    map[int]world.ID // of ids for predicted spawns, and whose each is
	nextBlock int
	joins     uint64
	visitors  int // connections so far
	altered   []string
	changed   bool // the list of players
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
	p.typed, p.header.Round = cmp.Or(wire.Printable(hello.Name, wire.NameLength), "Pilot"), hello.Round
	p.name = s.uniqueName(p)
	return s.enter(p)
}

// enter puts a player who has been admitted and named in the game.
func (s *Server) enter(p *player) error {
	s.noteServed(p, journal.Served{Join: &journal.Join{Name: p.name, Typed: p.typed, Identity: string(p.identity), Bot: p.bot}})
	s.addPlayer(p)
	if err := s.givePawn(p); err != nil {
		return err
	}
	s.greet(p)
	return nil
}

func (s *Server) addPlayer(p *player) {
	w := s.World
	p.Player = world.Player{World: w, Name: p.name, Predicts: func(e *world.Entity) bool { return s.saw(p, e) }}
	p.heard, p.turn, p.input = s.tick, s.lobby.joins, make([]uint64, w.Game.Input.Len())
	p.known, p.fresh, p.blobs = map[world.ID]uint32{}, map[world.ID]bool{}, map[world.BlobKey]*claim{}
	p.shown, p.concealed = map[world.ID]world.Secrets{}, map[world.ID]bool{}
	w.Players = append(w.Players, &p.Player)
	s.lobby.joins++
}

func (s *Server) greet(p *player) {
	p.welcomed, p.invited = true, true
	p.notify(wire.Notice{Welcome: s.welcome(p)})
	p.notify(wire.Notice{Offer: &wire.Offer{Lasting: s.options.Lasting, Reports: s.options.TakeReport != nil}})
	if len(s.lobby.altered) > 0 {
		p.notify(wire.Notice{Altered: &s.lobby.altered})
	}
	for _, notice := range p.held {
		p.notify(notice)
	}
	p.held, s.lobby.changed = nil, true
	s.log.Info("joined", "player", p.Name)
}

func (s *Server) welcome(p *player) *wire.Welcome {
	w := s.World
	welcome := &wire.Welcome{
		Tick: s.tick, Rate: s.options.Settings.Tick.Rate, Name: p.Name, Pawn: p.Pawn,
		Scenario: s.options.Scenario.Name, Seed: w.Seed, Engine: w.Engine.Name(), Run: s.run,
	}
	welcome.Globals = slices.Clone(s.globals) // as the others have them, so that all get the same changes
	return welcome
}

// admit says why a client may not come in, or makes room for it.
func (s *Server) admit(p *player, hello wire.Hello) error {
	if !p.invited {
		p.identity, p.bot = identityOf(hello.Secret), hello.Bot
	}
	switch uninvited := s.checkDoor(p, hello); {
	case hello.Protocol != wire.Protocol:
		return fmt.Errorf("the server speaks protocol version %d and this client %d: use builds of the same release", wire.Protocol, hello.Protocol)
	case uninvited != nil:
		return uninvited
	case hello.Game != wire.Sum(s.lobby.signature):
		p.send(transport.Control, wire.Notices.Append(nil, &wire.Notice{Signature: &s.lobby.signature}))
		return errors.New("the client's game differs from the server's")
	}
	for _, old := range s.players {
		if old != p && old.invited && old.identity == p.identity && p.identity != "" {
			s.drop(old, wire.Replaced)
		}
	}
	most := s.options.Settings.Server.MaxPlayers
	for _, other := range slices.Backward(s.players) {
		if len(s.World.Players) >= most && !p.bot && other.bot && other.playing() {
			s.drop(other, wire.GaveWay)
		}
	}
	if len(s.World.Players) >= most {
		return fmt.Errorf("the server is full: it takes %d players", most)
	}
	return nil
}

// uniqueName returns a name that no other player has, here or away.
func (s *Server) uniqueName(p *player) string {
	taken := map[string]bool{}
	for _, other := range s.players {
		taken[other.name] = taken[other.name] || other != p && !other.dropped
	}
	name := cmp.Or(p.name, p.typed)
	own := s.lobby.seatFor(p)
	for _, away := range s.lobby.away {
		if away != own {
			taken[away.Name] = true
		} else if away.Typed == p.typed || away.Open {
			name = away.Name
		}
	}
	for number := 2; taken[name]; number++ {
		suffix := fmt.Sprint(" ", number)
		name = wire.Printable(p.typed, wire.NameLength-len(suffix)) + suffix
	}
	return name
}

// drop ends a connection. The player's entity stays for a while, in case they come back.
func (s *Server) drop(p *player, reason string) {
	if p.dropped {
		return
	}
	p.dropped = true
	s.noteServed(p, journal.Served{Leave: true})
	s.noteLeft(p, reason)
	p.releaseBlobs()
	p.conn.Close(reason)
	s.World.Players = slices.DeleteFunc(s.World.Players, func(other *world.Player) bool { return other == &p.Player })
	if !p.welcomed {
		s.log.Info("turned a connection away", "cause", reason)
		return
	}
	s.log.Info("left", "player", p.Name, "cause", reason)
	s.lobby.changed = true
	s.leave(&p.Player, p.seat(), keptFor)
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

// keepBlock notes the block of an entity that has come from a record, or gives it another if that one has been taken since.
func (l *lobby) keepBlock(e *world.Entity) {
	if block := e.NextSpawn.Block(); l.blocks[block] == 0 {
		l.blocks[block] = e.ID
		return
	}
	e.NextSpawn = 0 // Control takes one
}
